/* ARM11 firmware, at the address where a Raspberry Pi starts its kernel. QEMU's Versatile board
   has RAM there too. */
MEMORY { RAM : ORIGIN = 0x8000, LENGTH = 64M }
ENTRY(_start)
INCLUDE sections.ld
PROVIDE(on_swi = unexpected_exception);
PROVIDE(on_undefined = unexpected_exception);
PROVIDE(on_irq = unexpected_exception);
