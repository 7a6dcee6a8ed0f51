/*
 * Brings a chip up and reads it back: from board.h if VARIANT is defined, and otherwise with the
 * run-time driver, which maps DRAM over every home and the node MEMORY.
 */

#include "support.h"

static const cmn700_window mesh = {
    .address = WINDOW, .size = 0x40000000, .CMN700_SET(system_address, 0x140000000),
};

#ifdef VARIANT
#include "board.h"

int main(void)
{
    static uint64_t storage[BOARD_PLAN_NODES];
    const cmn700_plan_options options = { .variant = VARIANT };
    const size_t size = sizeof board_plan;

    must(cmn700_run_plan_with(&mesh, board_plan, size, &options, storage, sizeof storage, &error));
    must(cmn700_verify_plan(&mesh, board_plan, size, &options, storage, sizeof storage, &error));
    return 0;
}
#else
static const cmn700_dram dram[] = { { .base = 0x1000000000, .size = 0x1000000000 } };
static const cmn700_target memory[] = { { .id = MEMORY } };
static const cmn700_map map = { .dram = CMN700_LIST(dram), .memory_targets = CMN700_LIST(memory) };

int main(void)
{
    static uint64_t storage[CMN700_STORAGE_WORDS(2048, 2)];
    cmn700_handle cmn;

    must(cmn700_discover(&mesh, storage, sizeof storage, &cmn, &error));
    must(cmn700_apply(cmn, &map, NULL, 0, &error));
    must(cmn700_verify(cmn, &map, NULL, 0, &error));
    return 0;
}
#endif
