/*
 * A plan whose variants are one_node.toml and two_nodes.toml, on the mesh small.toml. It prints
 * plan.txt, and leaves the second.
 */

#include "board.h"
#include "support.h"

#define PLAN board_plan, sizeof board_plan
#define REST storage, sizeof storage, &error
#define WITH(...) \
    show(#__VA_ARGS__, \
        cmn700_run_plan_with(&window, PLAN, &(cmn700_plan_options){ __VA_ARGS__ }, REST))

static uint64_t storage[BOARD_PLAN_NODES];

int main(void)
{
    const size_t size = sizeof storage;

    show("no window", cmn700_run_plan(NULL, PLAN, REST));
    show("no plan", cmn700_run_plan(&window, NULL, sizeof board_plan, REST));
    show("no storage", cmn700_run_plan(&window, PLAN, NULL, size, &error));
    show("odd storage", cmn700_run_plan(&window, PLAN, (char *)storage + 1, size - 1, &error));
    show("small storage", cmn700_run_plan(&window, PLAN, storage, size - 1, &error));
    show("small window", cmn700_run_plan(&(cmn700_window){ WINDOW_ADDRESS, 1 << 24, 0 }, PLAN, REST));
    show("cut short", cmn700_run_plan(&window, board_plan, sizeof board_plan - 1, REST));
    WITH(.timeout.ticks = 9);
    WITH(.variant = 2);
    show("a size", cmn700_run_plan_with_dram(&window, PLAN, NULL, 1u << 30, REST));

    WITH(.variant = 1);
    show("verify", cmn700_verify_plan(&window, PLAN, &(cmn700_plan_options){ .variant = 1 }, REST));

    /* The number of a step is the compiler's choice, so these are not printed whole. */
    print(cmn700_run_plan(&window, PLAN, REST) == CMN700_E_PLAN_WOULD_REMAP ? "refused" : "?");
    print(cmn700_verify_plan(&window, PLAN, NULL, REST) == CMN700_E_PLAN_MISMATCH ? ", differs" : "?");
    print_hex(cmn700_error_value(&error) >> 16 ? " in a step at " : "?", (uint64_t)cmn700_error_node(&error));
    print("\n");
    return 0;
}
