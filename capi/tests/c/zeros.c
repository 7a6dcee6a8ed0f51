/* A zero that is set takes effect, and a field that is left out does not. It prints zeros.txt. */

#include "support.h"

static cmn700_handle cmn;

/* Applies `first`, and then a section with no field set, and then `zero`. */
static void tune(const char *what, cmn700_tuning first, const void *blank, const void *zero)
{
    const cmn700_tuning later[] = { { first.kind, blank }, { first.kind, zero } };

    print(what);
    must(cmn700_apply_tuning(cmn, &first, 1, &error));
    for (size_t n = 0; n < CMN700_COUNT(later); n++) {
        must(cmn700_apply_tuning(cmn, &later[n], 1, &error));
        must(cmn700_verify_tuning(cmn, &later[n], 1, &error));
        print(cmn700_verify_tuning(cmn, &first, 1, &error) == CMN700_E_MISMATCH ? " changed" : " kept");
    }
    print("\n");
}

/* The zero is assigned, since the other programs have it in initialisers. */
#define TUNE(kind, field, value, zero) do { \
        const cmn700_##kind first = { field(value) }, blank = { 0 }; \
        cmn700_##kind last = first; \
        last field(zero); \
        tune(#field ":", (cmn700_tuning)CMN700_TUNING(kind, &first), &blank, &last); \
    } while (0)

#define SWITCH(value) .CMN700_SET(rnd_icache_filter, value)
#define NUMBER(value) .CMN700_SET(watermark, value)
#define CHOICE(value) .throttle.CMN700_SET(mode, value)
#define LEVELS(value) .CMN700_SET(gateway_limits, CMN700_LEVELS(value, 2 * value, 3 * value))
#define LIST(count) .filters = (cmn700_list_filter)CMN700_ITEMS(count ? &filter : NULL, count)

int main(void)
{
    static uint64_t storage[CMN700_STORAGE_WORDS(80, 2)];
    static const uint16_t rnfs[] = { 0 };
    const cmn700_filter filter = { .vmid = 7, .rnf = CMN700_LIST(rnfs) };
    const cmn700_dram dram[] = { { .base = 0, .size = 0x80000000 } };
    const cmn700_target memory[] = { { .id = 0x20 } };
    const cmn700_map low = { .dram = CMN700_LIST(dram), .memory_targets = CMN700_LIST(memory) };
    cmn700_window at_zero = window;

    cmn = discover();
    TUNE(dvm, SWITCH, 0x100, false);
    TUNE(cbusy, NUMBER, 13, 0);
    TUNE(cbusy, CHOICE, CMN700_THROTTLE_DYNAMIC, false);
    TUNE(cbusy, LEVELS, 4, 0);
    TUNE(dvm, LIST, 1, 0);

    at_zero.CMN700_SET(system_address, 0);
    must(cmn700_discover(&at_zero, storage, sizeof storage, &cmn, &error));
    print(cmn700_apply(cmn, &low, NULL, 0, &error) == CMN700_E_WOULD_HIDE_WINDOW
        ? "a window at 0 is guarded\n" : "a window at 0 is hidden\n");
    return 0;
}
