#include "support.h"

int main(void);

const cmn700_window window = {
    .address = WINDOW_ADDRESS,
    .size = 0x40000000,
    .CMN700_SET(system_address, 0x140000000),
};
cmn700_error error;

static void semihost(uintptr_t operation, const void *argument)
{
#if defined(__aarch64__)
    register uintptr_t first __asm__("x0") = operation;
    register const void *second __asm__("x1") = argument;
    __asm__ volatile("hlt #0xf000" : "+r"(first) : "r"(second) : "memory");
#else
    register uintptr_t first __asm__("r0") = operation;
    register const void *second __asm__("r1") = argument;
#if defined(CMN700_ARM11)
    __asm__ volatile("svc #0x123456" : "+r"(first) : "r"(second) : "memory");
#else
    __asm__ volatile("bkpt #0xab" : "+r"(first) : "r"(second) : "memory");
#endif
#endif
}

void finish(int status)
{
    const uintptr_t application_exit[] = { 0x20026, (uintptr_t)status };
    semihost(0x20, application_exit);
}

void run(void)
{
    finish(main());
}

uint64_t stack[0x800] __attribute__((aligned(16)));

#if defined(__aarch64__)
__asm__(".global _start\n_start: ldr x0, =stack + 0x4000\n mov sp, x0\n b run");
#elif defined(CMN700_ARM11)
__asm__(".global _start\n_start: ldr sp, =stack + 0x4000\n b run\n .ltorg");
#else
__attribute__((section(".vectors"))) const struct {
    void *stack_top;
    void (*reset)(void);
} vectors = { stack + CMN700_COUNT(stack), run };
#endif

void print(const char *text)
{
    semihost(0x04, text);
}

static void print_number(uint64_t value, unsigned base)
{
    if (value >= base)
        print_number(value / base, base);
    print((char[]){ "0123456789abcdef"[value % base], 0 });
}

void print_hex(const char *label, uint64_t value)
{
    print(label);
    print("0x");
    print_number(value, 16);
}

void show(const char *what, cmn700_result result)
{
    char message[300];

    print(what);
    print(result == error.code ? ": " : ": the error's code differs from ");
    if (result == CMN700_OK) {
        print("ok\n");
        return;
    }
    print_number((uint64_t)result, 10);
    if (cmn700_error_node(&error) >= 0)
        print_hex(", node ", (uint64_t)cmn700_error_node(&error));
    if (cmn700_error_value(&error) != 0)
        print_hex(", value ", cmn700_error_value(&error));
    cmn700_error_message(&error, message, sizeof message);
    print(": ");
    print(message);
    print("\n");
}

void must(cmn700_result result)
{
    if (result != CMN700_OK) {
        show("failed", result);
        finish(1);
    }
}

cmn700_handle discover(void)
{
    static uint64_t storage[CMN700_STORAGE_WORDS(300, 40)];
    cmn700_handle cmn;

    must(cmn700_discover(&window, storage, sizeof storage, &cmn, &error));
    return cmn;
}
