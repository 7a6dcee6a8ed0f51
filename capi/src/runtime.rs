//! What compiled Rust expects around it, taken from the C firmware where that has it.

/// Nothing in the library panics, so this is never linked. A test holds it to that.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}

// On 32-bit Arm, LLVM calls the EABI's forms of the memory functions, which firmware without a C
// library lacks. These are local to the library, and lead to the forms that GCC itself requires.
#[cfg(target_arch = "arm")]
core::arch::global_asm!(
    ".macro eabi_forms name",
    "    .section .text.cmn700_\\name, \"ax\", %progbits",
    "    .balign 4",
    "    .irp form, \\name, \\name\\()4, \\name\\()8",
    "        .type __aeabi_\\form, %function",
    "        __aeabi_\\form:",
    "    .endr",
    ".endm",
    "eabi_forms memcpy",
    "    b memcpy",
    "eabi_forms memmove",
    "    b memmove",
    "eabi_forms memclr",
    "    mov r2, r1",
    "    movs r1, #0",
    "    b memset",
    // The EABI has the length before the value.
    "eabi_forms memset",
    "    mov r3, r1",
    "    mov r1, r2",
    "    mov r2, r3",
    "    b memset",
    // No float crosses the interface, so it suits both ways of passing one (Tag_ABI_VFP_args).
    ".eabi_attribute 28, 3",
);
