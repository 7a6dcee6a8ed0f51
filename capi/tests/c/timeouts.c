/* Each bound on a wait, on a mesh that takes 1000 polls to answer. It prints timeouts.txt. */

#include "support.h"

static uint64_t now;

static uint64_t tick(void)
{
    return now++;
}

static void wait(const char *what, cmn700_timeout timeout, cmn700_cache cache)
{
    cmn700_handle cmn = discover();

    must(cmn700_set_timeout(cmn, &timeout, &error));
    show(what, cmn700_set_power(cmn, &(cmn700_power){ .CMN700_SET(cache, cache) }, &error));
}

int main(void)
{
    wait("no polls", (cmn700_timeout){ .CMN700_SET(polls, 0) }, CMN700_CACHE_FULL);
    wait("few polls", (cmn700_timeout){ .CMN700_SET(polls, 50) }, CMN700_CACHE_FULL);
    wait("enough polls", (cmn700_timeout){ .CMN700_SET(polls, UINT32_MAX) }, CMN700_CACHE_FULL);
    wait("few ticks", (cmn700_timeout){ .clock = tick, .ticks = 50 }, CMN700_CACHE_HALF);
    wait("enough ticks", (cmn700_timeout){ .clock = tick, .ticks = 5000 }, CMN700_CACHE_HALF);
    wait("the default", (cmn700_timeout){ 0 }, CMN700_CACHE_FULL);
    return 0;
}
