/* Mistakes that C allows, on the mesh small.toml. It prints misuse.txt, and writes no register. */

#include "support.h"

#define TRY(call) show(#call, cmn700_##call)
#define MAP(...) show(#__VA_ARGS__, cmn700_apply(cmn, &(cmn700_map){ __VA_ARGS__ }, NULL, 0, e))
#define DRAM(...) \
    show(#__VA_ARGS__, cmn700_apply(cmn, &(cmn700_map){ \
        .dram = CMN700_ITEMS((&(cmn700_dram){ .size = 1ULL << 31, __VA_ARGS__ }), 1), \
        .memory_targets = CMN700_ITEMS(&plain, 1) }, NULL, 0, e))
#define TUNE(kind, ...) \
    show(#__VA_ARGS__, cmn700_apply_tuning( \
        cmn, &(cmn700_tuning){ &cmn700_##kind##_kind, &(cmn700_##kind){ __VA_ARGS__ } }, 1, e))

static uint64_t stopped(void)
{
    return 0;
}

static cmn700_error *const e = &error;
static cmn700_handle cmn;
static uint64_t storage[CMN700_STORAGE_WORDS(80, 0) + 1];
static const cmn700_io io[40];
static const uint16_t ids[1];

static void discovery(void)
{
    const size_t size = sizeof storage;
    const cmn700_window nowhere = { .size = 0x10000 };
    const cmn700_window odd = { .address = WINDOW_ADDRESS + 4, .size = 0x10000 };
    const cmn700_window sizeless = { .address = WINDOW_ADDRESS };
    const cmn700_window by_position = { WINDOW_ADDRESS, 0x40000000, 0x140000000 };
    const cmn700_unread two = { .external = true, .offsets = { 0x10000, 0x20000 } };

    TRY(discover(NULL, storage, size, &cmn, e));
    TRY(discover(&nowhere, storage, size, &cmn, e));
    TRY(discover(&odd, storage, size, &cmn, e));
    TRY(discover(&sizeless, storage, size, &cmn, e));
    TRY(discover(&by_position, storage, size, &cmn, e));
    TRY(discover(&window, NULL, size, &cmn, e));
    TRY(discover(&window, (char *)storage + 4, size - 4, &cmn, e));
    TRY(discover(&window, storage, size, NULL, e));
    TRY(discover_with(&window, NULL, 1, storage, size, &cmn, e));
    TRY(discover_with(&window, &two, 1, storage, size, &cmn, e));
    TRY(discover_harvested(&window, NULL, 1, storage, size, &cmn, e));
    TRY(remove_io(cmn, 0, e));
}

static void check(const char *claim, bool holds)
{
    print(claim);
    print(holds ? "\n" : ": NOT SO\n");
}

/* The sizes differ between processors, so this goes by what each error asks for. */
static void small_storage(void)
{
    const cmn700_map many = { .io = CMN700_LIST(io) };
    size_t size = 0, rounds = 0;
    cmn700_handle second;
    cmn700_mesh mesh;

    for (size_t n = 0; n < CMN700_COUNT(storage); n++)
        storage[n] = 0x5555;
    while (cmn700_discover(&window, storage, size, &cmn, e) == CMN700_E_STORAGE_TOO_SMALL) {
        size = (size_t)cmn700_error_value(e);
        rounds++;
    }
    check("discovery asks for the handle, then for the nodes", rounds == 2 && e->code == CMN700_OK);
    check("a list needs more", cmn700_apply(cmn, &many, NULL, 0, e) == CMN700_E_STORAGE_TOO_SMALL);
    check("24 bytes for each I/O range", cmn700_error_value(e) == size + 40 * 24);
    check("nothing is written past the storage", storage[size / 8] == 0x5555);
    check("a byte less is refused",
        cmn700_discover(&window, storage, size - 1, &cmn, e) == CMN700_E_STORAGE_TOO_SMALL);

    must(cmn700_discover(&window, storage, size, &cmn, e));
    cmn700_discover(&(cmn700_window){ .address = WINDOW_ADDRESS }, storage, size, &second, e);
    show("a handle whose nodes a failed discovery has erased", cmn700_get_mesh(cmn, &mesh, e));

    must(cmn700_discover(&window, storage, size, &cmn, e));
    for (size_t n = 0; n < CMN700_COUNT(storage); n++)
        storage[n] = 0;
    TRY(remove_io(cmn, 0, e));
}

static void call_again(void *context, const cmn700_finding *finding)
{
    (void)context;
    if (finding->severity == CMN700_SEVERITY_ERROR)
        TRY(remove_io(cmn, 0, e));
}

static void arguments(void)
{
    const cmn700_map map = { 0 };
    const cmn700_links links = { .chips = 1 };
    const cmn700_running unfilled = { 0 };
    cmn700_node node;
    size_t count;

    TRY(apply(cmn, NULL, NULL, 0, e));
    TRY(apply(cmn, &map, NULL, 1, e));
    TRY(apply(cmn, &map, &(cmn700_tuning){ 0 }, (uint32_t)-1, e));
    TRY(apply_linked(cmn, &map, NULL, NULL, 0, e));
    TRY(apply_tuning(cmn, &(cmn700_tuning){ 0 }, 1, e));
    TRY(apply_tuning(cmn, &(cmn700_tuning){ .kind = &cmn700_dvm_kind }, 1, e));
    TUNE(cxl, .offset = 0);
    TRY(get_mesh(cmn, NULL, e));
    TRY(get_node(cmn, 0, NULL, e));
    TRY(get_node(cmn, 1000, &node, e));
    TRY(io_ranges(cmn, NULL, 1, &count, e));
    TRY(io_ranges(cmn, NULL, 0, NULL, e));
    TRY(poll_link_up(cmn, &links, 0, NULL, e));
    TRY(link_down(cmn, NULL, 0, e));
    TRY(set_power(cmn, NULL, e));
    TRY(get_running(cmn, NULL, NULL, e));
    TRY(resume(cmn, NULL, NULL, e));
    TRY(resume(cmn, NULL, &unfilled, e));
    TRY(set_timeout(cmn, NULL, e));
    TRY(set_timeout(cmn, &(cmn700_timeout){ .ticks = 5 }, e));
    TRY(set_timeout(cmn, &(cmn700_timeout){ .clock = stopped }, e));
    TRY(set_timeout(cmn, &(cmn700_timeout){ .clock = stopped, .CMN700_SET(polls, 0) }, e));
    TRY(add_filter(cmn, NULL, e));
    TRY(set_partition(cmn, NULL, e));
    TRY(get_mpam_features(cmn, false, NULL, e));
    TRY(get_occupancy(cmn, false, 0, NULL, e));
    TRY(dump(cmn, false, NULL, NULL, e));
    TRY(audit(cmn, NULL, NULL, NULL, e));
    TRY(audit(cmn, call_again, NULL, NULL, e));
}

static void fields(void)
{
    const cmn700_target target = { .CMN700_SET(properties, 0x201) };
    const cmn700_target plain = { .id = 0x20 };
    const cmn700_stripe stripe = { .targets = CMN700_ITEMS(&plain, 1) };
    const cmn700_dram over_window = { .base = 0x100000000, .size = 0x100000000 };
    const cmn700_rectangle corner = { .to = { 1, 1 } };
    const cmn700_domain domain = { .area = CMN700_ITEMS(&corner, 1) };
    const cmn700_assignment nowhere = {
        CMN700_FIELD(por_hnf_aux_ctl, no_wu_alloc), 1, CMN700_ITEMS(NULL, 0),
    };
    const cmn700_partition partition = { .CMN700_SET(max_percent, 306) };

    MAP(.io = CMN700_ITEMS(NULL, 2));
    MAP(.io = CMN700_ITEMS(io, (size_t)-1));
    MAP(.io.items = io);
    MAP(.gic = CMN700_ITEMS(io, 2));
    MAP(.memory_targets = CMN700_ITEMS(&target, 1));
    MAP(.memory_targets = CMN700_ITEMS(&plain, 1), .stripes = CMN700_ITEMS(&stripe, 1));
    MAP(.power.CMN700_SET(cache, 4));
    MAP(.power.CMN700_SET(cache, true));
    MAP(.power.dynamic_retention_needs_CMN700_SET = true);
    DRAM(.CMN700_SET(hash, 0));
    DRAM(.CMN700_SET(hash, CMN700_HASH_POWER_OF_TWO), .CMN700_SET(clusters, 2));
    DRAM(.CMN700_SET(clusters, 0));
    DRAM(.homes = { .ids = CMN700_LIST(ids), .rectangle = &corner });
    MAP(.dram = CMN700_ITEMS(&over_window, 1), .memory_targets = CMN700_ITEMS(&plain, 1));
    TUNE(dvm, .CMN700_SET(scope, false));
    TUNE(domains, .CMN700_SET(division, 0));
    TUNE(domains, .list.items = NULL);
    TUNE(domains, .CMN700_SET(division, CMN700_DOMAINS_SINGLE), .list = CMN700_ITEMS(&domain, 1));
    TUNE(cbusy, .CMN700_SET(source, 0));
    TUNE(cbusy, .CMN700_SET(multi_source, false));
    TUNE(cbusy, .throttle.CMN700_SET(mode, true));
    TUNE(cbusy, .throttle.CMN700_SET(step, 2));
    TUNE(cbusy, .throttle = { .CMN700_SET(mode, CMN700_THROTTLE_DYNAMIC),
        .CMN700_SET(limits, CMN700_LEVELS(3, 2, 1)) });
    TUNE(cbusy, .CMN700_SET(limits, CMN700_LEVELS(8, 16, 280)));
    TUNE(cbusy, .CMN700_SET(limits, CMN700_LEVELS(8, 16, 200)));
    TUNE(cbusy, .CMN700_SET(limits, CMN700_LEVELS(-1, 16, 24)));
    TUNE(cbusy, .CMN700_SET(limits, 0));
    TUNE(cbusy, .CMN700_SET(limits, CMN700_SHARED_LIMITS));
    TUNE(cbusy, .throttle.CMN700_SET(window, 0));
    TUNE(cbusy, .throttle = { .CMN700_SET(mode, CMN700_THROTTLE_DYNAMIC), .CMN700_SET(step, 0) });
    TUNE(cbusy, .CMN700_SET(watermark, ~0));
    TUNE(cbusy, .CMN700_SET(watermark, 0x100000002));
    TUNE(cbusy, .CMN700_SET(multi_source, CMN700_MULTI_SOURCE_ALL), .CMN700_SET(watermark, 2));
    TUNE(cbusy, .homes.ids = CMN700_ITEMS(NULL, 0), .CMN700_SET(watermark, 2));
    TUNE(registers, .assignments = CMN700_ITEMS(&nowhere, 1));
    TUNE(mpam, .partitions = CMN700_ITEMS(&partition, 1));
}

static void messages(void)
{
    char buffer[12] = "###########";
    char longer[60];

    check("the error may be null", cmn700_apply(cmn, NULL, NULL, 0, NULL) == CMN700_E_NULL);
    cmn700_apply(cmn, NULL, NULL, 0, e);
    check("a null buffer gets the length", cmn700_error_message(e, NULL, 99) == 21);
    check("an empty one is not written", cmn700_error_message(e, buffer, 0) && buffer[0] == '#');
    check("a short one is not overrun", cmn700_error_message(e, buffer, 7) == 21 && buffer[7] == '#');
    check(buffer, true);
    cmn700_error_message(e, longer, SIZE_MAX);
    check(longer, true);
    cmn700_error_message(NULL, buffer, sizeof buffer);
    check(buffer, cmn700_error_node(NULL) == -1 && cmn700_error_value(NULL) == 0);
    cmn700_error_message(&(cmn700_error){ .code = CMN700_E_TIMED_OUT }, longer, sizeof longer);
    check(longer, true);
    check("a null finding has no text", cmn700_finding_message(NULL, buffer, 5) == 0 && !buffer[0]);
}

int main(void)
{
    discovery();
    small_storage();
    cmn = discover();
    arguments();
    fields();
    messages();
    return 0;
}
