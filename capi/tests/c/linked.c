/* A harvested chip with links and tuning, in one call. linked.toml says the same. */

#include "support.h"

#define TIB(n) ((uint64_t)(n) << 40)

static const cmn700_unread fused_off[] = {
    { .id = 0x48, .offsets = { 0x24c0000, 0x27f0000, 0x27e0000 } },
    { .id = 0x49, .offsets = { 0x27d0000, 0x27c0000, 0x27b0000 } },
    { .id = 0x50, .external = true, .offsets = { 0x2880000 } },
};

static const cmn700_dram dram[] = {
    { .base = TIB(1), .size = TIB(1),
      .CMN700_SET(hash, CMN700_HASH_POWER_OF_TWO), .CMN700_SET(cal, true) },
};
static const cmn700_target memory[] = { { .id = 0x20 } };
static const cmn700_map map = {
    .dram = CMN700_LIST(dram),
    .memory_targets = CMN700_LIST(memory),
    .power.CMN700_SET(cache, CMN700_CACHE_OFF),
};

static const cmn700_gateway gateways[] = {
    { .logical_id = 0, .haid = 4, .remote_haid = 8, .remote_chip = 0,
      .base = TIB(2), .size = TIB(1), .aggregated = true },
    { .logical_id = 1, .haid = 5, .remote_haid = 9, .remote_chip = 0,
      .base = TIB(2), .size = TIB(1), .aggregated = true },
    { .logical_id = 2, .haid = 6, .remote_haid = 12, .remote_chip = 2,
      .base = TIB(4), .size = TIB(2), .direct_link = true },
    { .logical_id = 4, .haid = 7, .remote_haid = 20, .remote_chip = 5,
      .base = TIB(8), .size = 0x1000000000, .CMN700_SET(smp, false) },
    { .logical_id = 4, .haid = 7, .remote_haid = 20, .remote_chip = 5,
      .base = TIB(9), .size = 0x3000000000, .CMN700_SET(smp, false) },
};
static const cmn700_links links = { .chip = 1, .chips = 3, .gateways = CMN700_LIST(gateways) };

static const cmn700_domains domains = { .CMN700_SET(division, CMN700_DOMAINS_SINGLE) };
static const cmn700_dvm dvm = {
    .CMN700_SET(scope, CMN700_SCOPE_CHIP),
    .CMN700_SET(early_completion, false),
    .CMN700_SET(broadcast_inner, false),
    .CMN700_SET(local_on_filter_miss, true),
    .CMN700_SET(open_filters, true),
};
static const cmn700_cbusy cbusy = {
    .CMN700_SET(source, CMN700_SOURCE_MEMORY),
    .CMN700_SET(multi_source, CMN700_MULTI_SOURCE_EXCLUDE_RNI),
    .throttle = { .CMN700_SET(mode, CMN700_THROTTLE_DYNAMIC), .CMN700_SET(step, 8) },
};
static const uint16_t to_expander[] = { 3 };
static const cmn700_cxl_range expanders[] = {
    { .base = TIB(1), .size = 0x200000000, .gateways = CMN700_LIST(to_expander),
      .CMN700_SET(interleave, 256), .CMN700_SET(properties, CMN700_MEMORY_CHI_E) },
};
static const cmn700_cxl cxl = { .ranges = CMN700_LIST(expanders) };
static const cmn700_tuning tuning[] = {
    CMN700_CXL(&cxl),
    CMN700_DVM(&dvm),
    CMN700_DOMAINS(&domains),
    CMN700_CBUSY(&cbusy),
};

int main(void)
{
    static uint64_t storage[CMN700_STORAGE_WORDS(80, 16)];
    cmn700_handle cmn;

    must(cmn700_discover_with(
        &window, fused_off, CMN700_COUNT(fused_off), storage, sizeof storage, &cmn, &error));
    must(cmn700_apply_linked(cmn, &map, &links, tuning, CMN700_COUNT(tuning), &error));
    must(cmn700_verify_linked(cmn, &map, &links, tuning, CMN700_COUNT(tuning), &error));
    return 0;
}
