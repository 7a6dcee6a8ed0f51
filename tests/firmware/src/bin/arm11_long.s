    .section .text.long, "axR"

@ Runs what stands between the two macros this many times, and exits. It asks for the caches and
@ prediction, so that every store is checked.
.macro repeat name, turns
    .global \name
\name:
    ldr     sp, =0x800000
    ldr     r2, =0x5187c
    mcr     p15, 0, r2, c1, c0, 0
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

repeat copying, 100
    mov     r0, #0x1000000
    mov     r1, #0x2000000
    mov     r3, #0x40000
2:  ldr     r4, [r0], #4
    str     r4, [r1], #4
    subs    r3, r3, #1
    bne     2b
finish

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
