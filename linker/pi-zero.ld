/* The same as a raw image: the kernel.img of a Raspberry Pi Zero or 1. */
INCLUDE arm11.ld
OUTPUT_FORMAT(binary)
