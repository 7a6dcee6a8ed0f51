/* Each function tries one thing on a machine, whose mesh is rdn2 at WINDOW. The build names one as
 * HOW. A test finds a line by the comment at its end. */

#include "guest.h"

enum { NODE_INFO = 0x0, SECURE_ACCESS = 0x980 };

#define NOTHING 0x1f000000
/* It stays in Thumb state, if that is the state. */
#define JUMP(address) ((void (*)(void))(address | ((uintptr_t)ignore & 1)))()

static void ignore(void) {}

void read_root(void)
{
    show("root", REG32(WINDOW + NODE_INFO));
}

static void put(uint32_t offset, uint32_t value)
{
    ignore(); /* Only the stack names the caller now. */
    REG32(WINDOW + offset) = value; /* the store */
}

void break_a_rule(void)
{
    put(NODE_INFO, 0x1234); /* the call */
}

void print_around_an_access(void)
{
    print("one ");
    REG32(WINDOW + SECURE_ACCESS) = 1;
    print("line\n");
}

void never_exit(void)
{
    print("ready: 1\nand more\n");
    for (;;) {}
}

void read_nothing(void) { REG32(NOTHING); } /* the read */
void write_nothing(void) { REG32(NOTHING) = 1; } /* the write */
void jump_to_nothing(void) { JUMP(NOTHING); } /* the jump */
void jump_to_the_mesh(void) { JUMP(WINDOW); } /* the jump to the mesh */
void undefined(void) { __asm__(".inst " UNDEFINED); } /* the undefined instruction */

#ifdef __aarch64__
void show_level(void)
{
    uint64_t level;
    __asm__("mrs %0, currentel" : "=r"(level));
    show("EL", level >> 2);
}
#endif

#ifdef DEVICES
/* The offsets are those of the test's machine file. */
void use_devices(void)
{
    show("storage", REG32(DEVICES + 0x100));
    REG32(DEVICES + 0x100) = 0x12345678;
    *(volatile uint8_t *)(DEVICES + 0x101) = 0xab;
    show("storage", REG32(DEVICES + 0x100));
    REG32(DEVICES + 0x200) = 1;
    show("constant", REG32(DEVICES + 0x200));
    show("wide constant", REG32(DEVICES + 0x20c));
    show("chip", REG32(DEVICES + 0x300));
    show("counter", REG32(DEVICES + 0x400));
    show("counter", REG32(DEVICES + 0x400));
    show("its high word", REG32(DEVICES + 0x404));
    read_root();
    REG32(DEVICES + 0x500) = 1;
    read_root();
    REG32(DEVICES + 0x500) = 2;
    read_root();
}
#endif

int main(void)
{
    HOW(); /* the probe */
    return 0;
}
