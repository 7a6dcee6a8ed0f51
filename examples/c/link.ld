/* The MPS2 AN500 board. Its code memory is RAM, so the image runs where it is loaded. */
ENTRY(reset)
SECTIONS {
    .text 0 : { KEEP(*(.vectors)) *(.text .text.* .rodata .rodata.*) }
    .ARM.exidx : { *(.ARM.exidx*) }
    .data 0x20000000 : { *(.data .data.*) }
    .bss : { bss_start = .; *(.bss .bss.* COMMON) end = .; }
    stack_top = 0x20040000;
}
