    .section .text.long, "axR"

@ Runs what stands between the two macros this many times, and exits.
.macro repeat name, turns
    .global \name
\name:
    ldr     sp, =0x800000
    ldr     r2, =\turns
    b       1f
    .ltorg
1:
.endm

.macro finish
    subs    r2, r2, #1
    bne     1b
    mov     r0, #0x18
    ldr     r1, =0x20026
    svc     #0x123456
.endm

repeat tight_loop, 100000000
finish

repeat nested_calls, 5000000
    bl      2f
finish
.rept 6
2:  push    {lr}
    bl      2f
    pop     {pc}
.endr
2:  bx      lr

@ Each branch is taken in every other turn.
.macro large_loop branches
repeat loop_of_\branches, 20000000 / \branches
.rept \branches
    tst     r2, #1
    beq     2f
    add     r0, r0, #1
2:
.endr
finish
.endm

large_loop 2000
large_loop 8000
large_loop 40000
