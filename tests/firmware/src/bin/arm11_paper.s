@ Each program runs at any address, from reset. tests/target/branches.rs has the sums.

    .section .text.paper, "axR"

.macro program name
    .ltorg
    .balign 8
    .global \name
\name:
.endm

@ Three instructions: SYS_EXIT with ADP_Stopped_ApplicationExit.
.macro exit call=0x123456
    movs    r0, #0x18
    ldr     r1, =0x20026
    svc     #\call
.endm

program counted_loop
    mov     r2, #1000
1:  subs    r2, r2, #1
    bne     1b
    exit

program aligned_loop
    mov     r2, #1000
    mov     r0, r0
1:  subs    r2, r2, #1
    bne     1b
    exit

program early_flags
    mov     r2, #1000
1:  subs    r2, r2, #1
    mov     r0, r0
    mov     r0, r0
    bne     1b
    exit

program alternating
    mov     r2, #1000
1:  tst     r2, #1
    beq     2f
    mov     r0, r0
2:  subs    r2, r2, #1
    bne     1b
    exit

program one_slot
    mov     r2, #1000
1:  cmp     r0, r0
first:
    beq     2f
    .org    first + 512 - 4
2:  cmp     r0, r0
second:
    beq     3f
    .org    first + 1024 - 4
3:  cmp     r0, r0
third:
    beq     4f
    mov     r0, r0
4:  subs    r2, r2, #1
    bne     1b
    exit

program nested_calls
    adr     sp, 3f
    mov     r2, #100
1:  bl      depth1
    subs    r2, r2, #1
    bne     1b
    exit
    .skip   16
3:
depth1:
    push    {lr}
    bl      depth2
    pop     {pc}
depth2:
    push    {lr}
    bl      depth3
    pop     {pc}
depth3:
    push    {lr}
    bl      depth4
    pop     {pc}
depth4:
    push    {lr}
    bl      depth5
    pop     {pc}
depth5:
    bx      lr

.macro long_loop skips
    mov     r2, #10
1:
    .rept \skips
    cmp     r2, #0
    beq     2f
    .endr
    subs    r2, r2, #1
    bne     1b
2:  exit
.endm

program fills_the_btac
    long_loop 127

program outgrows_the_btac
    long_loop 128

@ The small loop is left from its middle, so its jump back is always taken.
program small_loop_in_a_large_one
    mov     r2, #10
1:  mov     r3, #2
2:  subs    r3, r3, #1
    beq     3f
    b       2b
3:
    .rept 130
    cmp     r2, #0
    beq     4f
    .endr
    subs    r2, r2, #1
    bne     1b
4:  exit

@ The jump back is alone in its block, and its bits also spell a Thumb call.
program thumb_lookalike
    mov     r2, #100
1:  subs    r2, r2, #1
    bne     2f
    exit
    .ltorg
    .skip   12 * 1024
2:  b       1b

@ A device access just before the label, where newer QEMUs start a new block.
program device_access
    ldr     r1, =0x101f1018
    mov     r2, #50
    ldr     r0, [r1]
1:  subs    r2, r2, #1
    bne     1b
    exit

@ The interrupt controller is made to raise an IRQ at a call, a return and a conditional jump.
program interrupted
    mov     r0, #0x18
    ldr     r1, =0xe51ff004     @ ldr pc, [pc, #-4]
    adr     r2, 3f
    stm     r0, {r1, r2}
    ldr     r4, =0x10140000
    mov     r5, #1
    str     r5, [r4, #0x10]
    mov     r2, #100
    cpsie   i
1:  str     r5, [r4, #0x18]
    bl      2f
    subs    r2, r2, #1
    str     r5, [r4, #0x18]
    bne     1b
    exit
2:  str     r5, [r4, #0x18]
    bx      lr
3:  str     r5, [r4, #0x1c]
    subs    pc, lr, #4

@ A misaligned load faults in the middle of a block, and the handler skips it.
program aborted
    mov     r0, #0x10
    ldr     r1, =0xe25ef004     @ subs pc, lr, #4
    str     r1, [r0]
    mrc     p15, 0, r0, c1, c0, 0
    orr     r0, r0, #2
    mcr     p15, 0, r0, c1, c0, 0
    mov     r2, #100
1:  mov     r1, #1
    ldr     r0, [r1]
    subs    r2, r2, #1
    bne     1b
    exit

@ Each of the three returns but the first lands on itself.
program returns_to_itself
    mov     sp, #0x100000
    mov     r2, #100
1:  mov     r3, #3
    bl      2f
    subs    r2, r2, #1
    bne     1b
    exit
2:  push    {lr}
    subs    r3, r3, #1
    blne    2b
    pop     {pc}

program disguised_call
    mov     sp, #0x100000
    mov     r2, #100
    adr     r3, 3f
1:  bl      2f
    subs    r2, r2, #1
    bne     1b
    exit
2:  push    {lr}
    mov     lr, pc
the_call:
    mov     pc, r3
    pop     {pc}
3:  bx      lr

@ The same loop with prediction off, on, with the BTAC off, and flushed on each turn.
.macro hundred_turns extra=
    mov     r2, #100
1:  \extra
    mov     r0, r0
    mov     r0, r0
    mov     r0, r0
    subs    r2, r2, #1
    bne     1b
.endm

program switches_its_predictors
    hundred_turns
    ldr     r1, =0x50878
    mcr     p15, 0, r1, c1, c0, 0
    hundred_turns
    mov     r3, #5
    mcr     p15, 0, r3, c1, c0, 1
    hundred_turns
    mrc     p15, 0, r3, c1, c0, 1   @ It reads 7, so there seems to be no need to write that.
    mcr     p15, 0, r1, c1, c0, 0
    hundred_turns
    mov     r0, #0
    hundred_turns "mcr p15, 0, r0, c7, c5, 6"
    exit

@ It sleeps with an interrupt pending but masked, so each wait ends at once.
program halts
    ldr     r4, =0x10140000
    mov     r5, #1
    str     r5, [r4, #0x10]
    str     r5, [r4, #0x18]
    b       1f
1:  mcr     p15, 0, r0, c7, c0, 4
    b       1b

program sleeps_for_ever
1:  mcr     p15, 0, r0, c7, c0, 4
    b       1b

program says_hello_and_fails
    mov     r0, #4
    adr     r1, 1f
    svc     #0x123456
    b       2f
1:  .asciz  "Hello.\n"
2:  mov     r0, #0x18
    mov     r1, #0
    svc     #0x123456

program crashes
    udf     #0

program makes_a_swi
    svc     #0xf00000

program calls_null
    mov     r0, #0
    blx     r0

program never_ends
    b       .

    .ltorg
    .balign 4096
page:
arm_leaf:
    bx      lr
    .thumb
    .org    page + 4096 - 16
    .global thumb_calls
    .thumb_func
thumb_calls:
    movs    r4, #100
1:  bl      thumb_leaf
    bl      thumb_leaf          @ alone in its block
    blx     arm_leaf
    bl      thumb_leaf          @ split by the page boundary
    subs    r4, r4, #1
    bne     1b
    exit    0xab
    .thumb_func
thumb_leaf:
    bx      lr
    .ltorg

    .balign 8
    .global thumb_neighbours
    .thumb_func
thumb_neighbours:
    movs    r4, #100
1:  subs    r4, r4, #1
    bmi     1b
    bne     1b
    exit    0xab
    .ltorg

    .org    page + 2 * 4096 - 8
    .global thumb_loop_at_page_end
    .thumb_func
thumb_loop_at_page_end:
    movs    r4, #100
1:  movs    r0, #0
    subs    r4, r4, #1
    bne     1b
    exit    0xab
    .ltorg
    .arm
