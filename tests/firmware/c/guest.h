/* Semihosting and printing, for every core. */

#include <stdint.h>

#define REG32(address) (*(volatile uint32_t *)(uintptr_t)(address))

enum {
    SYS_OPEN = 0x01,
    SYS_WRITE0 = 0x04,
    SYS_WRITE = 0x05,
    SYS_REMOVE = 0x0e,
    SYS_RENAME = 0x0f,
    SYS_SYSTEM = 0x12,
    SYS_GET_CMDLINE = 0x15,
};

static inline long semihost(long operation, const void *block)
{
#ifdef __aarch64__
    register long first __asm__("x0") = operation;
    register const void *second __asm__("x1") = block;
    __asm__ volatile("hlt #0xf000" : "+r"(first) : "r"(second) : "memory");
#else
    register long first __asm__("r0") = operation;
    register const void *second __asm__("r1") = block;
#if __ARM_ARCH_PROFILE == 'M'
    __asm__ volatile("bkpt #0xab" : "+r"(first) : "r"(second) : "memory");
#else
    __asm__ volatile("svc #0x123456" : "+r"(first) : "r"(second) : "memory", "lr");
#endif
#endif
    return first;
}

/* With UART defined, by the PL011 at that address. */
static inline void print(const char *text)
{
#ifdef UART
    for (; *text; text++) {
        while (REG32(UART + 0x18) & 0x20) {}
        REG32(UART) = *text;
    }
#else
    semihost(SYS_WRITE0, text);
#endif
}

/* Prints a line with `name` and `value`, in hex. */
static inline void show(const char *name, uint32_t value)
{
    char digits[] = " 00000000\n";
    for (int place = 8; value; place--, value >>= 4)
        digits[place] = "0123456789abcdef"[value & 15];
    print(name);
    print(digits);
}
