/* What firmware for a Raspberry Pi does. HOW names the function that main calls. */

#include "guest.h"

static inline void greet(void)
{
    for (const char *text = "Hello.\n"; *text; text++) {
        while (!(REG32(0x20215054) & 0x20)) {}
        REG32(0x20215040) = *text;
    }
}

static inline void greet_and_park(void)
{
    greet();
    for (;;) {}
}

/* Its name is that of `board::step(int)` in C++. */
__attribute__((noinline)) void _ZN5board4stepEi(int turns)
{
    for (volatile int turn = 0; turn < turns; turn++) {}
}

static inline void greet_and_work(void)
{
    greet();
    for (;;)
        _ZN5board4stepEi(100);
}

/* It prints on the Versatile board's UART from its own SWI vector. */
static inline void move_vectors(void)
{
    __asm__ volatile("adr r0, 1f; mcr p15, 0, r0, c12, c0, 0; svc #0; b 2f;"
                     ".balign 32; 1: nop; nop; str %1, [%0]; movs pc, lr; 2:"
                     : : "r"(0x101f1000), "r"('!') : "r0", "lr");
}

static inline void use_vfp(void)
{
    __asm__ volatile(".inst 0xee000a10"); /* vmov s0, r0 */
}

int main(void)
{
    HOW();
    return 0;
}
