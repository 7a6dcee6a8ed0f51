/* Firmware on the MPS2 AN500 board, whose code memory is RAM. An image that links the model has
   its heap in the large PSRAM, where the others have the mesh's window. */
MEMORY { RAM : ORIGIN = 0, LENGTH = 4M }
ENTRY(_start)
__stack_top = 0x20400000;
PROVIDE(__heap_start = 0x60000000);
PROVIDE(__heap_end = 0x61000000);
INCLUDE sections.ld
