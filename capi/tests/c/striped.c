/* Every field of an address map. striped.toml says the same. */

#include "support.h"

static const cmn700_rectangle west = { .from = { 1, 1 }, .to = { 2, 4 } };
static const cmn700_rectangle east = { .from = { 3, 1 }, .to = { 4, 4 } };
static const uint16_t few[] = { 0x108, 0xc8, 0xc9, 0xd0 };

static const cmn700_dram dram[] = {
    {
        .base = 0x80000000,
        .size = 0x80000000,
        .secondary = { .base = 0x8000000000, .size = 0x8000000000 },
        .homes.rectangle = &west,
        .CMN700_SET(clusters, 2),
    },
    {
        .base = 0x1000000000,
        .size = 0x1000000000,
        .homes.ids = CMN700_LIST(few),
        .CMN700_SET(cal, false),
        .CMN700_SET(hash, CMN700_HASH_NON_POWER_OF_TWO),
    },
};
static const cmn700_io io[] = { { .base = 0x10000000, .size = 0x10000000, .target = 0x144 } };
static const cmn700_io gic[] = { { .base = 0x30000000, .size = 0x20000, .target = 0x104 } };

static const cmn700_target three[] = {
    {
        .id = 0x40,
        .CMN700_SET(properties, CMN700_MEMORY_NARROW | CMN700_MEMORY_WITHHOLD_PERSISTENCE |
            CMN700_MEMORY_CHI_C | CMN700_MEMORY_CHI_E | CMN700_MEMORY_NO_METADATA),
    },
    {
        .id = 0x80,
        .CMN700_SET(properties, CMN700_MEMORY_FORWARD_MAINTENANCE | CMN700_MEMORY_CHI_E |
            CMN700_MEMORY_WITHHOLD_PERSISTENCE | CMN700_MEMORY_ORDERED_DATA),
    },
    {
        .id = 0xc0,
        .CMN700_SET(properties, CMN700_MEMORY_PLAIN_PERSISTENCE | CMN700_MEMORY_CHI_C |
            CMN700_MEMORY_ORDERED_DATA | CMN700_MEMORY_CHI_E),
    },
};
static const cmn700_target two[] = { { .id = 0x6c }, { .id = 0xac } };
static const cmn700_stripe stripes[] = {
    {
        .homes.rectangle = &west,
        .targets = CMN700_LIST(three),
        .top_bits = { 30, 36 },
        .invert = true,
        .shift = 2,
    },
    { .homes.rectangle = &east, .targets = CMN700_LIST(two) },
};
static const cmn700_subregion subregions[] = { {
    .base = 0x80000000,
    .size = 0x8000000,
    .target.id = 0xc4,
    .target.CMN700_SET(properties, CMN700_MEMORY_SECOND_GROUP | CMN700_MEMORY_NO_METADATA),
} };

static const cmn700_map map = {
    .offset = 0x10000000000,
    .dram = CMN700_LIST(dram),
    .io = CMN700_LIST(io),
    .gic = CMN700_LIST(gic),
    .stripes = CMN700_LIST(stripes),
    .subregions = CMN700_LIST(subregions),
    .power = { .CMN700_SET(cache, CMN700_CACHE_HALF), .CMN700_SET(dynamic_retention, false) },
};

int main(void)
{
    cmn700_handle cmn = discover();

    must(cmn700_apply(cmn, &map, NULL, 0, &error));
    must(cmn700_verify(cmn, &map, NULL, 0, &error));
    return 0;
}
