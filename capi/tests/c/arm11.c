/* The predictor switches, and the IMB calls from User mode through a handler. It prints arm11.txt. */

#include "support.h"

/* It builds a cmn700_arm11_swi on the stack, below the caller's other registers. */
__asm__(
    "swi_vector:\n"
    "    push {r2, r3, r12, lr}\n"
    "    mrs r2, spsr\n"
    "    push {r2}\n"
    "    push {r0, r1, lr}\n"
    "    mov r0, sp\n"
    "    bl on_swi\n"
    "    pop {r0, r1}\n"
    "    add sp, #8\n"
    "    ldm sp!, {r2, r3, r12, pc}^\n"
    "enter_user_mode:\n"
    "    mov r1, lr\n"
    "    msr cpsr_c, #0xd0\n"
    "    mov sp, r0\n"
    "    bx r1\n");
void swi_vector(void);
void enter_user_mode(void *stack_top);

static bool owns(void *limit, size_t start, size_t end)
{
    print_hex("asked about ", start);
    print_hex("..", end);
    print("\n");
    return end <= *(size_t *)limit;
}

void on_swi(const cmn700_arm11_swi *swi)
{
    size_t limit = 0x2000;
    int32_t other;

    show("handler", cmn700_arm11_handle_swi(swi, owns, &limit, &other, &error));
    if (other != -1) {
        print_hex("left to the firmware: ", (uint32_t)other);
        print("\n");
    }
}

static void print_predictors(void)
{
    cmn700_arm11_predictors now;
    uint32_t sctlr;

    must(cmn700_arm11_get_predictors(&now, &error));
    __asm__ volatile("mrc p15, 0, %0, c1, c0, 0" : "=r"(sctlr));
    print_hex("SCTLR.Z ", sctlr >> 11 & 1);
    print(CMN700_GET(now, enabled) ? ": enabled" : ": disabled");
    print(CMN700_GET(now, return_stack) && CMN700_GET(now, folding) ? ", the rest on\n" : "\n");
}

/* A word that CMN700_SET did not make is refused, in whichever field, and changes nothing. */
static void nonsense(void)
{
    uint32_t seed = 1, refused = 0;

    for (unsigned n = 0; n < 500; n++) {
        cmn700_arm11_predictors it = { .CMN700_SET(enabled, false) };
        uint64_t *fields = (uint64_t *)&it;

        seed = seed * 1664525 + 1013904223;
        fields[n % 5] = seed >> n % 32 | 4;
        refused += cmn700_arm11_set_predictors(&it, &error) == CMN700_E_NOT_BY_MACRO;
    }
    print(refused == 500 ? "all nonsense is refused\n" : "some nonsense is accepted\n");
    print_predictors();
}

static void as_user(void)
{
    cmn700_arm11_swi_imb();
    show("own range", cmn700_sync_code((void *)0x1000, (void *)0x1040, &error));
    cmn700_sync_code((void *)0x1000, (void *)0x3000, NULL);
    __asm__ volatile("svc #0x77");
    show("imb in User mode", cmn700_arm11_imb(&error));
}

int main(void)
{
    static uint64_t user_stack[0x200];
    typedef cmn700_arm11_predictors switches;
    int32_t other;

    print_predictors();
    show("enable", cmn700_arm11_set_predictors(&(switches){ .CMN700_SET(enabled, true) }, &error));
    print_predictors();
    show("keep", cmn700_arm11_set_predictors(&(switches){ 0 }, &error));
    print_predictors();
    show("no folding", cmn700_arm11_set_predictors(&(switches){ .CMN700_SET(folding, false) }, &error));
    nonsense();
    show("disable", cmn700_arm11_set_predictors(&(switches){ .CMN700_SET(enabled, false) }, &error));
    print_predictors();
    show("null", cmn700_arm11_set_predictors(NULL, &error));
    show("flush", cmn700_arm11_flush_btac(&error));
    show("imb", cmn700_arm11_imb(&error));
    show("no check", cmn700_arm11_handle_swi(&(cmn700_arm11_swi){ 0 }, NULL, NULL, &other, &error));

    /* The SWI vector becomes `ldr pc, [pc, #-4]`, with the handler's address after it. */
    __asm__ volatile("str %1, [%0]\n str %2, [%0, #4]"
        : : "r"(8), "r"(0xe51ff004), "r"(swi_vector) : "memory");
    must(cmn700_sync_code((void *)8, (void *)16, &error));
    enter_user_mode(user_stack + CMN700_COUNT(user_stack));
    as_user();
    finish(0);
    return 1;
}
