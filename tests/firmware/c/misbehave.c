/* Each function is a way for a guest to end badly. The build names one as HOW. */

#include <stdint.h>

#define ROOT ((volatile uint64_t *)0x140000000)

static void ignore(volatile char *bytes) {}

void undefined_instruction(void) { __asm__("udf #0"); }
void stray_access(void) { *(volatile uint64_t *)0x200000000 = 1; }
void monitor_memory(void) { *(volatile uint64_t *)0xc0000000 = 1; }
void wild_jump(void) { ((void (*)(void))ROOT)(); }
void exclusive(void) { __asm__ volatile("ldxr x0, %0" : : "Q"(*ROOT) : "x0"); }
void endless_poll(void) { while (*ROOT != 0) {} }
void absent_node(void) { *(volatile uint64_t *)0x0c000010 = 1; }
void reset(void) { __asm__("ldr x0, =0x84000009; smc #0"); }

/* Its link register no longer names its caller, and only x29 gives the size of its frame. */
void late_stray_access(void)
{
    volatile int size = 100;
    volatile char room[size];
    ignore(room);
    *(volatile uint64_t *)0x200000000 = 1;
}

int main(void)
{
    HOW();
    return 0;
}
