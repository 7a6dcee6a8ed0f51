/* Calls main, and exits with its result by semihosting. It serves AArch64, the Cortex-M7 and the
   ARM11, and sets no exception vectors. */

#define APPLICATION_EXIT 0x20026
#define SYS_EXIT_EXTENDED 0x20

    .section .text.start, "ax"
    .global _start

#ifdef __aarch64__
_start:
    mrs x0, mpidr_el1           // At EL3 every core starts here, and main gets its number.
    and x0, x0, #7
    ldr x1, =stack_top
    sub x1, x1, x0, lsl #12
    mov sp, x1
    mov x1, #3 << 20            // Compilers use the SIMD registers freely.
    msr cpacr_el1, x1
    isb
    bl main
    ldr x1, =APPLICATION_EXIT
    stp x1, x0, [sp, #-16]!
    mov x1, sp
    mov x0, #SYS_EXIT_EXTENDED
    hlt #0xf000
#else
    .syntax unified
#if __ARM_ARCH_PROFILE == 'M'
    .word stack_top, _start
    .space 56
    .thumb_func
#endif
_start:
    ldr sp, =stack_top
    bl main
    mov r1, r0
    ldr r0, =APPLICATION_EXIT
    push {r0, r1}
    mov r1, sp
    mov r0, #SYS_EXIT_EXTENDED
#if __ARM_ARCH_PROFILE == 'M'
    bkpt #0xab
#else
    svc #0x123456
#endif
#endif

    .bss
    .balign 16
    .space 0x8000
stack_top:
