/* Four cores start at EL3. Each in turn goes to another state, and reads a Secure register. */

#include "guest.h"

/* The root's por_cfgm_secure_access. With 2 there, only Secure accesses reach any register. */
#define SECURE_REGISTER (WINDOW + 0x980)

enum { SCR_NS = 1, SCR_RW = 1 << 10, EL1H = 0x3c5, EL2H = 0x3c9 };

static volatile int turn;

static void look(const char *state)
{
    show(state, REG32(SECURE_REGISTER));
}

_Noreturn static void end_turn(void)
{
    static const long exit[] = { 0x20026, 0 };
    if (turn == 3)
        semihost(0x20, exit);
    turn++;
    for (;;)
        __asm__("wfi");
}

static void secure_el1(void) { look("Secure EL1"); end_turn(); }
static void non_secure_el2(void) { look("Non-secure EL2"); end_turn(); }
static void non_secure_el1(void) { look("Non-secure EL1"); end_turn(); }

static void drop_to(void (*entry)(void), long scr, long spsr)
{
    __asm__ volatile("mov x9, sp; msr sp_el1, x9; msr sp_el2, x9; msr hcr_el2, %0; msr scr_el3, %1;"
                     "msr spsr_el3, %2; msr elr_el3, %3; eret"
                     : : "r"(1l << 31), "r"(scr | SCR_RW), "r"(spsr), "r"(entry) : "x9");
}

/* Maps each GiB to itself, and the window a second time, as Non-secure, in the GiB after it. */
static void enable_mmu(void)
{
    enum { BLOCK = 0x401, NS = 1 << 5 };
    static uint64_t table[512] __attribute__((aligned(4096)));
    for (uint64_t gib = 0; gib < 8; gib++)
        table[gib] = gib << 30 | BLOCK;
    table[(WINDOW >> 30) + 1] = WINDOW | BLOCK | NS;
    __asm__ volatile("msr ttbr0_el3, %0; msr tcr_el3, %1; msr mair_el3, %2; isb;"
                     "mrs x9, sctlr_el3; orr x9, x9, #1; msr sctlr_el3, x9; isb"
                     : : "r"(table), "r"(2l << 16 | 25), "r"(0xffl) : "x9", "memory");
}

int main(long core)
{
    while (turn != core) {}
    if (core == 1)
        drop_to(secure_el1, 0, EL1H);
    if (core == 2)
        drop_to(non_secure_el2, SCR_NS, EL2H);
    if (core == 3)
        drop_to(non_secure_el1, SCR_NS, EL1H);

    REG32(SECURE_REGISTER) = 2;
    look("EL3");
    enable_mmu();
    look("EL3 with the MMU on");
    show("EL3 by a Non-secure page", REG32(SECURE_REGISTER + (1 << 30)));
    end_turn();
}
