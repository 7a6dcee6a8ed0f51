/* The bring-up as a plan: every check ran on the host, when this image was built. */

#include <cmn700.h>
#include <stdio.h>

#include "rdn2.h"

static const cmn700_window window = { .address = 0x60000000, .size = 0x40000000 };

int main(void)
{
    static uint64_t storage[RDN2_PLAN_NODES];
    cmn700_error error;

    if (cmn700_run_plan(&window, rdn2_plan, sizeof rdn2_plan, storage, sizeof storage, &error)) {
        /* A ROM seldom has room for the messages. cmn700.h lists the codes. */
        printf("error %d at node %d\n", error.code, cmn700_error_node(&error));
        return 1;
    }
    puts("A plan has brought the mesh up");
    return 0;
}
