/* An image that starts with its first byte, and so can be flat too. The build defines BASE. */
ENTRY(_start)
SECTIONS {
    . = BASE;
    .text : { *(.text.start) *(.text .text.*) }
    .rodata : { *(.rodata .rodata.*) }
    .data : { *(.data .data.*) }
    .bss : { *(.bss .bss.* COMMON) }
}
