/* Firmware on QEMU's virt board. */
MEMORY { RAM : ORIGIN = 0x40200000, LENGTH = 256M }
ENTRY(_start)
INCLUDE sections.ld
