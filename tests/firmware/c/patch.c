/* Writes a function and runs it, three times over, on an ARM11, at EL1 or at EL3. HOW names what it does in
   between, CACHES is what it sets in SCTLR, and ATTRIBUTES describes the memory if the MMU is on.
   WITHOUT leaves out a step, ALIASED writes at another address, and SAME writes the same again. */

#include "guest.h"

#ifndef CACHES
#define CACHES 0x1005
#endif
#ifndef ATTRIBUTES
#define ATTRIBUTES WRITE_BACK
#endif
#ifndef WITHOUT
#define WITHOUT 0
#endif
#ifndef ALIASED
#define ALIASED 0
#endif
#ifndef SAME
#define SAME 0
#endif

/* It lies in two cache lines. */
static volatile uint32_t memory[32] __attribute__((aligned(64)));
static volatile uint32_t *const code = memory + 15;

#ifdef __aarch64__
#define MOVE(n) (0x52800000 | (n) << 5)
#define RETURN(n) (0xd65f0000 | ((n) & 1 ? 30 : 17) << 5)
#define CALL(result, to) __asm__ volatile("adr x17, 1f; blr %1; 1: mov %w0, w0" : "=r"(result) : "r"(to) : "x0", "x17", "x30", "memory")
#define WRITE_BACK 0xff
#define UNCACHED 0x44
#define ALIAS 0x40000000

static uint64_t table[512] __attribute__((aligned(4096)));

static inline int at_el3(void)
{
    uint64_t level;
    __asm__("mrs %0, currentel" : "=r"(level));
    return level >> 2 == 3;
}

/* Writes the system register of this name that belongs to the current exception level. */
#define SET(name, value) \
    if (at_el3()) __asm__ volatile("msr " name "_el3, %0; isb" : : "r"((uint64_t)(value)) : "memory"); \
    else __asm__ volatile("msr " name "_el1, %0; isb" : : "r"((uint64_t)(value)) : "memory")

static void set_up(void)
{
    table[1] = table[2] = 0x40000401;
    SET("mair", ATTRIBUTES);
    SET("tcr", 1 << 23 | 25);
    SET("ttbr0", table);
    SET("sctlr", 0x30c50830 | CACHES);
}

#define STEP(n, text, operand) if (WITHOUT != n) __asm__ volatile(text : : "r"(operand) : "memory")

static inline void by_line(int lines)
{
    for (int line = 0; line < lines; line++)
        STEP(1, "dc cvau, %0", code + line);
    STEP(2, "dsb ish", 0);
    for (int line = 0; line < 2; line++)
        STEP(3, "ic ivau, %0", code + line);
    STEP(5, "dsb ish", 0);
    STEP(6, "isb", 0);
}

static inline void builtin(void)
{
    __builtin___clear_cache((char *)code, (char *)(code + 2));
}

static inline void cache_type(void)
{
    uint64_t value;
    __asm__ volatile("mrs %0, ctr_el0" : "=r"(value));
    show("CTR_EL0", value);
    builtin();
}

static inline void exception_return(void)
{
    STEP(1, "dc cvau, %0", code);
    STEP(1, "dc cvau, %0; dsb ish; ic iallu; dsb ish", code + 1);
    if (at_el3())
        __asm__ volatile("adr x0, 1f; msr elr_el3, x0; msr spsr_el3, %0; eret; 1:" : : "r"(0x3cdl) : "x0");
    else
        __asm__ volatile("adr x0, 1f; msr elr_el1, x0; msr spsr_el1, %0; eret; 1:" : : "r"(0x3c5l) : "x0");
}

/* ERETAA, which the monitor's core has. With no key enabled, it is a plain return. */
static inline void authenticated_return(void)
{
    STEP(1, "dc cvau, %0", code);
    STEP(1, "dc cvau, %0; dsb ish; ic iallu; dsb ish", code + 1);
    __asm__ volatile("adr x0, 1f; msr elr_el1, x0; msr spsr_el1, %0; .inst 0xd69f0bff; 1:" : : "r"(0x3c5l) : "x0");
}

/* The monitor returns from the trap with an ERET, which silicon would not have run. */
static inline void trap_for_isb(void)
{
    STEP(1, "dc cvau, %0", code);
    STEP(1, "dc cvau, %0; dsb ish; ic iallu; dsb ish; tlbi vmalle1", code + 1);
}
#else
#define MOVE(n) (0xe3a00000 | (n))
#define RETURN(n) ((n) & 1 ? 0xe12fff1e : 0xe1a0f00e)
#define CALL(result, to) result = ((int (*)(void))(to))()
#define WRITE_BACK 0xc
#define UNCACHED 0x1000
#define ALIAS 0x100000

static uint32_t table[4096] __attribute__((aligned(16384)));

static void set_up(void)
{
    table[0] = table[1] = 0xc02 | ATTRIBUTES;
    __asm__ volatile("mcr p15, 0, %0, c2, c0, 0" : : "r"(table) : "memory");
    __asm__ volatile("mcr p15, 0, %0, c3, c0, 0" : : "r"(1));
    __asm__ volatile("mcr p15, 0, %0, c1, c0, 0" : : "r"(0x850078 | CACHES));
}

#define STEP(n, text, operand) if (WITHOUT != n) __asm__ volatile("mcr p15, 0, %0, c7, " text : : "r"(operand) : "memory")

static inline void complete(void)
{
    STEP(5, "c10, 4", 0);
    STEP(6, "c5, 4", 0);
}

static inline void by_line(int lines)
{
    for (int line = 0; line < lines; line++)
        STEP(1, "c10, 1", code + line);
    STEP(2, "c10, 4", 0);
    for (int line = 0; line < 2; line++)
        STEP(3, "c5, 1", code + line);
    complete();
}

static inline void by_range(void)
{
    __asm__ volatile("mcrr p15, 0, %1, %0, c12" : : "r"(code), "r"(code + 1) : "memory");
    STEP(2, "c10, 4", 0);
    __asm__ volatile("mcrr p15, 0, %1, %0, c5" : : "r"(code), "r"(code + 1) : "memory");
    complete();
}

static inline void as_on_armv7(void)
{
    STEP(1, "c11, 1", code);
    STEP(1, "c11, 1", code + 1);
    by_line(0);
}

static inline void condition_fails(void)
{
    __asm__ volatile("cmp r0, r0; mcrne p15, 0, %0, c7, c10, 0" : : "r"(0) : "cc", "memory");
    by_line(0);
}

/* In these three, the register is written just before and just after its use. */
static inline void computed(void)
{
    __asm__ volatile("add r0, %0, #4; mcr p15, 0, r0, c7, c10, 1; mov r0, #0" : : "r"(code) : "r0", "memory");
    by_line(1);
}

static inline void computed_wrongly(void)
{
    __asm__ volatile("bic r0, %0, #31; mcr p15, 0, r0, c7, c10, 1; mov r0, #0" : : "r"(code) : "r0", "memory");
    by_line(1);
}

static inline void loaded(void)
{
    static volatile uint32_t *const second = memory + 16;
    __asm__ volatile("ldr r0, [%0]; mcr p15, 0, r0, c7, c10, 1; mov r0, #0" : : "r"(&second) : "r0", "memory");
    by_line(1);
}

static inline void exception_return(void)
{
    STEP(1, "c10, 0; mcr p15, 0, %0, c7, c10, 4; mcr p15, 0, %0, c7, c5, 0; mcr p15, 0, %0, c7, c10, 4", 0);
    __asm__ volatile("mrs lr, cpsr; msr spsr_fsxc, lr; adr lr, 1f; movs pc, lr; 1:" : : : "lr");
}
#endif

static inline void nothing(void) {}
static inline void all_steps(void) { by_line(2); }
static inline void one_line_short(void) { by_line(1); }

int main(void)
{
    int wrong = 0, result;
    set_up();
    for (int n = 1; n <= 3; n++) {
        volatile uint32_t *to = code + (ALIASED ? ALIAS / 4 : 0);
        to[0] = MOVE(SAME ? 1 : n), to[1] = RETURN(SAME ? 1 : n); /* the store */
        if (!SAME || n == 1)
            HOW();
        CALL(result, code); /* the call */
        wrong |= result != (SAME ? 1 : n);
    }
    return wrong;
}
