/* The fields of each tuning section. tuned.toml says the same. */

#include "support.h"

static const uint16_t zero[] = { 0 }, one[] = { 1 }, two_gateways[] = { 2, 4 };
static const cmn700_filter filters[] = {
    {
        .vmid = 5,
        .rnf = CMN700_LIST(one),
        .rnd = CMN700_LIST(zero),
        .gateways = CMN700_LIST(two_gateways),
    },
    { .vmid = 0x120, .CMN700_SET(mask, 0xfff0), .rnf = CMN700_LIST(zero) },
};
static const cmn700_dvm dvm = {
    .CMN700_SET(gateway_early_completion, false),
    .CMN700_SET(broadcast_outer, false),
    .CMN700_SET(local_on_filter_miss, true),
    .CMN700_SET(rnd_icache_filter, true),
    .filters = CMN700_LIST(filters),
};

static const cmn700_rectangle west[] = {
    { .from = { 0, 0 }, .to = { 0, 2 } },
    { .from = { 1, 1 }, .to = { 1, 2 } },
};
static const cmn700_rectangle east[] = { { .from = { 2, 0 }, .to = { 2, 2 } } };
static const cmn700_domain halves[] = {
    { .dn = 0x00, .area = CMN700_LIST(west) },
    { .dn = 0x40, .area = CMN700_LIST(east) },
};
static const cmn700_domains domains = { .list = CMN700_LIST(halves) };

static const cmn700_cbusy everywhere = {
    .CMN700_SET(limits, CMN700_LEVELS(4, 10, 20)),
    .CMN700_SET(write_limits, CMN700_LEVELS(5, 11, 21)),
    .CMN700_SET(source, CMN700_SOURCE_HIGHEST),
    .CMN700_SET(per_partition, true),
    .CMN700_SET(watermark, 13),
    .throttle = {
        .CMN700_SET(mode, CMN700_THROTTLE_STATIC),
        .CMN700_SET(limits, CMN700_LEVELS(16, 12, 8)),
        .CMN700_SET(window, 256),
        .CMN700_SET(thresholds, CMN700_LEVELS(70, 40, 20)),
    },
    .CMN700_SET(sbsx_limits, CMN700_LEVELS(20, 40, 60)),
    .CMN700_SET(gateway_limits, CMN700_LEVELS(0, 0, 0)),
};
static const uint16_t one_home[] = { 0x29 };
static const cmn700_cbusy exception = {
    .homes.ids = CMN700_LIST(one_home),
    .CMN700_SET(write_limits, CMN700_SHARED_LIMITS),
    .CMN700_SET(source, CMN700_SOURCE_HOME),
    .CMN700_SET(multi_source, CMN700_MULTI_SOURCE_ALL),
    .throttle.CMN700_SET(mode, CMN700_THROTTLE_OFF),
};

static const cmn700_partition partitions[] = {
    { .id = 1, .CMN700_SET(portions, 0x00ff), .CMN700_SET(max_percent, 50) },
    { .id = 2, .secure = true, .CMN700_SET(max_percent, 0) },
};
static const cmn700_mpam mpam = {
    .partitions = CMN700_LIST(partitions),
    .CMN700_SET(enforce_portions, false),
};

static const uint16_t first_crosspoint[] = { 0 };
static const cmn700_assignment assignments[] = {
    { .field = CMN700_FIELD(por_hnf_aux_ctl, no_wu_alloc), .value = 1 },
    { .field = CMN700_FIELD(por_hnf_pocq_qos_class_ctl, pocq_class3_qos_max), .value = 5 },
    { CMN700_FIELD(por_mxp_p1_qos_control, qos_override), 14, CMN700_LIST(first_crosspoint) },
};
static const cmn700_registers registers = { CMN700_LIST(assignments) };

static const cmn700_tuning tuning[] = {
    CMN700_DVM(&dvm),
    CMN700_DOMAINS(&domains),
    CMN700_CBUSY(&everywhere),
    CMN700_CBUSY(&exception),
    CMN700_MPAM(&mpam),
    CMN700_REGISTERS(&registers),
};

static const cmn700_io io[] = { { .base = 0x10000000, .size = 0x10000000, .target = 0x34 } };
static const cmn700_map map = { .io = CMN700_LIST(io) };

int main(void)
{
    cmn700_handle cmn = discover();

    must(cmn700_apply(cmn, &map, tuning, 2, &error));
    must(cmn700_verify(cmn, &map, tuning, 2, &error));
    must(cmn700_apply_tuning(cmn, tuning + 2, 4, &error));
    /* All of it would not verify, since one section overrules another. */
    must(cmn700_verify_tuning(cmn, tuning + 3, 3, &error));
    return 0;
}
