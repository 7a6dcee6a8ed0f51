/* The sections of a program that is loaded where it runs. The including script defines RAM. */
SECTIONS {
    .text : { KEEP(*(.text.start)) *(.text .text.*) } > RAM
    .rodata : { *(.rodata .rodata.*) } > RAM
    /* With it, `cmn700 run` can say where the driver was called. */
    .eh_frame : { *(.eh_frame) } > RAM
    .data : { *(.data .data.*) *(.got) } > RAM
    .bss (NOLOAD) : ALIGN(16) {
        __bss_start = .;
        *(.bss .bss.* COMMON)
        . = ALIGN(16);
        __bss_end = .;
    } > RAM
    .stacks (NOLOAD) : ALIGN(16) { *(.stacks) } > RAM
    PROVIDE(__heap_start = .);
    PROVIDE(__heap_end = ORIGIN(RAM) + LENGTH(RAM));
    /DISCARD/ : { *(.ARM.exidx .ARM.exidx.*) }
}
