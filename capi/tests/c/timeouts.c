/* Each bound on a wait, against a link that never answers. It prints timeouts.txt. */

#include "support.h"

static const cmn700_gateway gateways[] = { {
    .logical_id = 1, .haid = 1, .remote_haid = 2, .remote_chip = 1,
    .base = 0x10000000000, .size = 0x10000000000,
} };
static const cmn700_links links = { .chips = 2, .gateways = CMN700_LIST(gateways) };
static const cmn700_dram dram[] = { { .base = 0x80000000, .size = 0x80000000 } };
static const cmn700_target memory[] = { { .id = 0x20 } };
static const cmn700_map map = { .dram = CMN700_LIST(dram), .memory_targets = CMN700_LIST(memory) };

static uint64_t now;

static uint64_t tick(void)
{
    return now++;
}

int main(void)
{
    cmn700_handle cmn = discover();

    must(cmn700_set_timeout(cmn, &(cmn700_timeout){ .polls = 50 }, &error));
    show("polls", cmn700_apply_linked(cmn, &map, &links, NULL, 0, &error));
    must(cmn700_set_timeout(cmn, &(cmn700_timeout){ .clock = tick, .ticks = 500 }, &error));
    show("clock", cmn700_apply_linked(cmn, &map, &links, NULL, 0, &error));
    print(now > 500 && now < 600 ? "it waited for the ticks\n" : "it ignored the clock\n");
    return 0;
}
