/* The calls of a running system, on the mesh small.toml. It prints calls.txt. */

#include "support.h"

#define GIB(n) ((uint64_t)(n) << 30)

static cmn700_handle cmn;

static const cmn700_dram dram[] = { { .base = GIB(2), .size = GIB(2) } };
static const cmn700_io io[] = { { .base = 0x10000000, .size = 0x10000000, .target = 0x34 } };
static const cmn700_target memory[] = { { .id = 0x20 }, { .id = 0x44 } };
static const cmn700_map map = {
    .dram = CMN700_LIST(dram),
    .io = CMN700_LIST(io),
    .memory_targets = CMN700_LIST(memory),
};
static const cmn700_gateway gateways[] = { {
    .logical_id = 1, .haid = 1, .remote_haid = 2, .remote_chip = 1,
    .base = GIB(1024), .size = GIB(1024), .direct_link = true,
} };
static const cmn700_links links = { .chips = 2, .gateways = CMN700_LIST(gateways) };

static void topology(void)
{
    cmn700_mesh mesh;
    cmn700_node node;

    must(cmn700_get_mesh(cmn, &mesh, &error));
    print_hex("mesh: width ", mesh.width);
    print_hex(", height ", mesh.height);
    print_hex(", revision ", mesh.revision);
    print_hex(", homes ", mesh.homes);
    for (uint16_t index = 0; index < mesh.nodes; index++) {
        must(cmn700_get_node(cmn, index, &node, &error));
        if (node.kind != CMN700_NODE_HN_F && node.kind != CMN700_NODE_RN_F)
            continue;
        print_hex(node.kind == CMN700_NODE_HN_F ? "\nHN-F " : "\nRN-F ", node.id);
        print_hex(" number ", node.logical_id);
        print_hex(" at ", node.x);
        print_hex(",", node.y);
        if (node.has_registers)
            print_hex(" offset ", node.offset);
        print(node.harvested ? " harvested" : "");
    }
    print("\n");
}

static void print_finding(void *context, const cmn700_finding *finding)
{
    char message[400];

    print_hex(context, finding->severity);
    print_hex(", kind ", finding->kind);
    print_hex(", node ", finding->node);
    print_hex(", offset ", finding->offset);
    cmn700_finding_message(finding, message, sizeof message);
    print("\n");
    print(message);
    print("\n");
}

static void audit(void)
{
    cmn700_severity worst;

    must(cmn700_audit(cmn, print_finding, "finding: severity ", &worst, &error));
    print_hex("worst ", worst);
    print("\n");
}

static void list_io(void)
{
    cmn700_io ranges[3];
    size_t count;

    must(cmn700_io_ranges(cmn, ranges, CMN700_COUNT(ranges), &count, &error));
    for (size_t n = 0; n < count; n++) {
        print_hex("  io ", ranges[n].base);
        print_hex(" size ", ranges[n].size);
        print_hex(" to ", ranges[n].target);
        print("\n");
    }
}

static void io_ranges(void)
{
    show("add", cmn700_add_io(cmn, GIB(8), GIB(1), 0x34, &error));
    show("resize", cmn700_resize_io(cmn, GIB(8), GIB(2), &error));
    show("add in DRAM", cmn700_add_io(cmn, GIB(3), GIB(1), 0x00, &error));
    show("remap in DRAM", cmn700_remap_io(cmn, GIB(3), GIB(1), 0x00, &error));
    list_io();
    cmn700_io first[2] = { 0 };
    size_t count;
    show("room for one", cmn700_io_ranges(cmn, first, 1, &count, &error));
    print_hex("  count ", count);
    print(first[0].size != 0 && first[1].size == 0 ? ", one written\n" : "\n");
    show("remove", cmn700_remove_io(cmn, GIB(8), &error));
    show("remove again", cmn700_remove_io(cmn, GIB(8), &error));
    show("verify", cmn700_verify(cmn, &map, NULL, 0, &error));
    show("keep every table", cmn700_apply(cmn, &(cmn700_map){ 0 }, NULL, 0, &error));
    list_io();
    const cmn700_map no_io = { .io = CMN700_ITEMS(NULL, 0) };
    show("empty list", cmn700_apply(cmn, &no_io, NULL, 0, &error));
    list_io();
}

static void remapping(void)
{
    const cmn700_map one_node = { .memory_targets = CMN700_ITEMS(memory, 1) };
    const cmn700_links none = { .chips = 1 };

    show("apply other memory", cmn700_apply(cmn, &one_node, NULL, 0, &error));
    show("remap it", cmn700_remap(cmn, &one_node, NULL, 0, &error));
    show("apply no links", cmn700_apply_linked(cmn, &one_node, &none, NULL, 0, &error));
    show("remap them", cmn700_remap_linked(cmn, &map, &none, NULL, 0, &error));
}

static void poll(const char *label, cmn700_result (*call)(cmn700_handle, const cmn700_links *,
    uint16_t, cmn700_link_state *, cmn700_error *))
{
    static const char *const names[] = {
        [CMN700_LINK_DONE] = " done\n",
        [CMN700_LINK_WAITING] = "",
        [CMN700_LINK_MEET_DIRECT] = " direct",
        [CMN700_LINK_MEET_ANSWERED] = " answered",
        [CMN700_LINK_MEET_DOWN] = " down",
    };
    cmn700_link_state state;

    print(label);
    do {
        must(call(cmn, &links, 1, &state, &error));
        print(names[state]);
    } while (state != CMN700_LINK_DONE);
}

static void polled_links(void)
{
    cmn700_links polled = links;

    polled.polled = true;
    show("polled links", cmn700_apply_linked(cmn, &map, &polled, NULL, 0, &error));
    show("verify as up", cmn700_verify_linked(cmn, &map, &links, NULL, 0, &error));
    poll("up:", cmn700_poll_link_up);
    show("verify as up", cmn700_verify_linked(cmn, &map, &links, NULL, 0, &error));
    poll("down:", cmn700_poll_link_down);
    poll("up:", cmn700_poll_link_up);
    show("link down", cmn700_link_down(cmn, &links, 1, &error));
    show("verify as up", cmn700_verify_linked(cmn, &map, &links, NULL, 0, &error));
}

static void power(void)
{
    const cmn700_map half = { .power.CMN700_SET(cache, CMN700_CACHE_HALF) };
    cmn700_running running;

    show("enter coherency", cmn700_enter_coherency(cmn, 0x2c, &error));
    show("flush", cmn700_flush(cmn, GIB(2), 0x1000, true, &error));
    show("flush half a line", cmn700_flush(cmn, GIB(2), 0x20, false, &error));
    show("half the cache", cmn700_set_power(cmn, &half.power, &error));
    show("running", cmn700_get_running(cmn, &links, &running, &error));
    show("suspend", cmn700_suspend(cmn, &links, &error));
    show("verify", cmn700_verify(cmn, &half, NULL, 0, &error));
    show("resume", cmn700_resume(cmn, &links, &running, &error));
    show("verify", cmn700_verify_linked(cmn, &half, &links, NULL, 0, &error));
    show("leave coherency", cmn700_leave_coherency(cmn, 0x2c, &error));
    show("power down", cmn700_external_powering_down(cmn, 0x50, &error));
    show("power up a home", cmn700_external_powered_up(cmn, 0x28, &error));
}

static void filters(void)
{
    static const uint16_t rnfs[] = { 0, 1 };
    const cmn700_filter first = { .vmid = 7, .rnf = CMN700_ITEMS(rnfs, 1) };
    const cmn700_filter second = { .vmid = 7, .rnf = CMN700_ITEMS(rnfs + 1, 1) };
    const cmn700_dvm dvm = { .filters = CMN700_ITEMS(&second, 1) };
    const cmn700_tuning only_second = CMN700_DVM(&dvm);

    show("add filter", cmn700_add_filter(cmn, &first, &error));
    show("widen", cmn700_widen_filter(cmn, &second, &error));
    show("verify", cmn700_verify_tuning(cmn, &only_second, 1, &error));
    show("narrow", cmn700_narrow_filter(cmn, &first, &error));
    show("verify", cmn700_verify_tuning(cmn, &only_second, 1, &error));
    show("remove", cmn700_remove_filter(cmn, &first, &error));
    show("remove again", cmn700_remove_filter(cmn, &first, &error));
}

static void domains(void)
{
    const cmn700_domains nearest = { .CMN700_SET(division, CMN700_DOMAINS_NEAREST) };
    const cmn700_domains single = { .CMN700_SET(division, CMN700_DOMAINS_SINGLE) };
    const cmn700_tuning sections[] = { CMN700_DOMAINS(&nearest), CMN700_DOMAINS(&single) };

    show("both divisions", cmn700_apply_tuning(cmn, sections, 2, &error));
    show("nearest", cmn700_apply_tuning(cmn, sections, 1, &error));
    show("verify as single", cmn700_verify_tuning(cmn, sections + 1, 1, &error));
}

static void partitions(void)
{
    const cmn700_partition partition = { .id = 3, .CMN700_SET(portions, 0x0f0f) };
    const cmn700_mpam mpam = {
        .partitions = CMN700_ITEMS(&partition, 1), .CMN700_SET(enforce_portions, false),
    };
    const cmn700_tuning section = CMN700_MPAM(&mpam);
    cmn700_mpam_features features;
    uint64_t bytes = 1;

    must(cmn700_get_mpam_features(cmn, false, &features, &error));
    print_hex("mpam: partid ", features.max_partid);
    print_hex(", pmg ", features.max_pmg);
    print_hex(", portions ", features.portions);
    print_hex(", capacity bits ", features.capacity_bits);
    print_hex(", monitors ", features.monitors);
    print("\n");
    show("set partition", cmn700_set_partition(cmn, &partition, &error));
    show("verify", cmn700_verify_tuning(cmn, &section, 1, &error));
    show("watch", cmn700_set_monitor(cmn, false, 1, &(cmn700_watch){ .partid = 3 }, &error));
    show("occupancy", cmn700_get_occupancy(cmn, false, 1, &bytes, &error));
    print_hex("bytes ", bytes);
    print("\n");
    show("a Secure one", cmn700_get_occupancy(cmn, true, 1, &bytes, &error));
    show("no such group", cmn700_set_monitor(
        cmn, false, 1, &(cmn700_watch){ .partid = 3, .CMN700_SET(pmg, 200) }, &error));
    show("stop", cmn700_set_monitor(cmn, false, 1, NULL, &error));
    show("occupancy", cmn700_get_occupancy(cmn, false, 1, &bytes, &error));
}

int main(void)
{
    static uint64_t storage[CMN700_STORAGE_WORDS(80, 8)];
    static const uint16_t fused_off[] = { 0x28, 0x29, 0x2c };

    must(cmn700_discover_harvested(&window, fused_off, 3, storage, sizeof storage, &cmn, &error));
    topology();
    cmn = discover();
    audit();
    show("apply", cmn700_apply_linked(cmn, &map, &links, NULL, 0, &error));
    audit();
    io_ranges();
    power();
    filters();
    domains();
    partitions();
    remapping();
    polled_links();
    return 0;
}
