/* Calls main, and exits with its result by semihosting. It sets no exception vectors. */

    .global _start
_start:
    ldr x0, =stack_top
    mov sp, x0
    mov x0, #3 << 20            // Compilers use the SIMD registers freely.
    msr cpacr_el1, x0
    isb
    bl main
    ldr x1, =0x20026            // ADP_Stopped_ApplicationExit
    stp x1, x0, [sp, #-16]!
    mov x1, sp
    mov x0, #0x18               // SYS_EXIT
    hlt #0xf000

    .bss
    .balign 16
    .space 0x4000
stack_top:
