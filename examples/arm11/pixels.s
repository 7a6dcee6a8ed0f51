@ Adds up the brightness of r1 four-byte pixels at r0, with each pixel's capped at 1000.
@ It is assembly so that the layout is the same with every compiler.

    .section .text.pixels, "ax"
    .balign 1024
    .global total_brightness
total_brightness:
    push    {{r4-r6, lr}}
    mov     r4, r0
    mov     r5, r1
    mov     r6, #0
next_pixel:
    mov     r0, #0
.if {unroll}
    .rept 4
    ldrb    r1, [r4], #1
    add     r0, r0, r1
    .endr
.else
    @ Four turns: the exit is mispredicted for every pixel.
    mov     r2, #4
next_channel:
    ldrb    r1, [r4], #1
    add     r0, r0, r1
    subs    r2, r2, #1
    bne     next_channel
.endif
    mov     r1, #1000
    bl      cap
    add     r6, r6, r0
    subs    r5, r5, #1
pixel_done:
    bne     next_pixel
    mov     r0, r6
    pop     {{r4-r6, pc}}

    @ As if other code lay between. With no shift, the `bls` is 1 KiB after the `bne` above.
    .org    pixel_done + 1024 - 4 + {shift}
cap:
    cmp     r0, r1
    bls     1f
    mov     r0, r1
1:  bx      lr
