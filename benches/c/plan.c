/* Runs a plan, and does nothing else. It is only linked. */

#include <cmn700.h>

#include "board.h"

static const cmn700_window window = { .address = 0x60000000, .size = 0x40000000 };

void run(void)
{
    static uint64_t storage[BOARD_PLAN_NODES];
    cmn700_error error;

    cmn700_run_plan(&window, board_plan, sizeof board_plan, storage, sizeof storage, &error);
    for (;;) {
    }
}
