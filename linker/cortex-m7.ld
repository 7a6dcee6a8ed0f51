/* Firmware on the MPS2 AN500 board, whose code memory is RAM. The heap has the large PSRAM. */
MEMORY { RAM : ORIGIN = 0, LENGTH = 4M }
ENTRY(_start)
INCLUDE sections.ld
__stack_top = 0x20400000;
__heap_start = 0x60000000;
__heap_end = 0x61000000;
