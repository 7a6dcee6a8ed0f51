/*
 * A driver for the Arm CMN-700 mesh. docs/c.md is its manual.
 *
 * SPDX-License-Identifier: MIT OR Apache-2.0
 * Made by cbindgen from capi/src. To change it, change that, and run
 *     UPDATE_HEADER=1 cargo test --package cmn700-capi
 *
 * - A call returns CMN700_OK or the code of an error. Its last argument is null, or gets the details.
 * - Start each struct from zero, as an initialiser with field names does. A field that is zero keeps
 *   what the mesh holds, or takes the default. Later releases add fields on the same terms.
 * - The library keeps no pointer to settings, and has no variables of its own.
 * - Use this header only with the libcmn700.a that it came with.
 */

#ifndef CMN700_H
#define CMN700_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__ARM_ARCH) && __ARM_ARCH == 6 && defined(__ARM_ARCH_ISA_ARM)
#define CMN700_ARM11 1
#endif

/**
 * Storage for a driver, in uint64_t words: for a mesh of so many nodes, and for calls whose lists
 * have so many structs in all. It is an upper bound, and a call that lacks storage says how much.
 */
#define CMN700_STORAGE_WORDS(nodes, structs) (24 + (nodes) + 10 * (structs))

/** The length of an array. A pointer in its place does not compile with -Wall -Werror. */
#define CMN700_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/** A list of all of an array. */
#define CMN700_LIST(array) { (array), CMN700_COUNT(array) }

/** A cmn700_number or cmn700_levels that is named even if it is zero. */
#define CMN700_NAMED(...) { __VA_ARGS__, true }

/** A cmn700_tuning, from a pointer to its settings. The conditional checks the pointer's type. */
#define CMN700_TUNING(kind, settings) \
    { &cmn700_##kind##_kind, 1 ? (settings) : (const struct cmn700_##kind *)0 }
#define CMN700_DVM(settings) CMN700_TUNING(dvm, settings)
#define CMN700_DOMAINS(settings) CMN700_TUNING(domains, settings)
#define CMN700_CBUSY(settings) CMN700_TUNING(cbusy, settings)
#define CMN700_MPAM(settings) CMN700_TUNING(mpam, settings)

/**
 * The values of a cmn700_result. No number ever changes its meaning. The comments say what
 * cmn700_error_node and cmn700_error_value return. For a plan they are the node and the
 * step, if it has begun one. The step's part is in bits 31:16.
 */
enum {
    CMN700_OK = 0,
    CMN700_E_NULL = 1,
    CMN700_E_MISALIGNED = 2,
    CMN700_E_BAD_VALUE = 3, /* value: value */
    CMN700_E_CONFLICT = 4,
    CMN700_E_STORAGE_TOO_SMALL = 5, /* value: bytes_needed */
    CMN700_E_NOT_FILLED = 6,
    CMN700_E_BUSY = 7,
    CMN700_E_WINDOW_TOO_SMALL = 100, /* value: size */
    CMN700_E_NO_ROOT = 101, /* value: node_type */
    CMN700_E_WRONG_PART = 102, /* value: part */
    CMN700_E_UNKNOWN_REVISION = 103, /* value: revision */
    CMN700_E_BAD_CHILD_LIST = 104, /* value: offset */
    CMN700_E_BAD_POINTER = 105, /* value: offset */
    CMN700_E_BAD_NODE = 106, /* node: id, value: offset */
    CMN700_E_LISTED_TWICE = 107, /* value: offset */
    CMN700_E_BAD_PORT_COUNT = 108, /* node: xp, value: ports */
    CMN700_E_BAD_DEVICE_COUNT = 109, /* node: xp, value: port */
    CMN700_E_BAD_GEOMETRY = 110, /* value: crosspoints */
    CMN700_E_NOT_HARVESTABLE = 111, /* node: id */
    CMN700_E_NEEDS_OFFSETS = 112, /* node: id */
    CMN700_E_NO_SUCH_POINTER = 113, /* node: id, value: offset */
    CMN700_E_OFFSET_LEFT_OUT = 114, /* node: id, value: offset */
    CMN700_E_HOME_NOT_FOUND = 115, /* node: home */
    CMN700_E_NOT_EXTERNAL = 116, /* node: id, value: offset */
    CMN700_E_EXTERNAL_NEEDS_OFFSET = 117, /* node: id */
    CMN700_E_UNSUPPORTED = 200, /* value: revision */
    CMN700_E_NOT_BUILT = 201, /* node: id */
    CMN700_E_OUT_OF_RANGE = 202, /* node: id, value: value */
    CMN700_E_NOT_ALLOWED = 203, /* value: value */
    CMN700_E_NOT_RISING = 204,
    CMN700_E_NOT_FALLING = 205,
    CMN700_E_REPEATED = 206, /* value: value */
    CMN700_E_REPEATED_NODE = 207, /* node: id */
    CMN700_E_NO_SUCH_NODE = 208, /* node: id */
    CMN700_E_NO_SUCH_TARGET = 209, /* value: logical_id */
    CMN700_E_NO_NODE_FOR = 210,
    CMN700_E_OUTSIDE_MESH = 211,
    CMN700_E_NO_HOMES = 212,
    CMN700_E_NO_SUCH_REGISTER = 213, /* node: register.node, value: register.offset */
    CMN700_E_SECTION_TWICE = 214,
    CMN700_E_NO_TARGETS = 300, /* value: vmid */
    CMN700_E_NO_SUCH_FILTER = 301, /* node: dn, value: vmid */
    CMN700_E_FILTERS_OFF = 302, /* node: dn */
    CMN700_E_WOULD_LOSE_COHERENCY = 303,
    CMN700_E_DOMAIN_OUTSIDE = 304, /* node: dn */
    CMN700_E_DOMAINS_OVERLAP = 305, /* node: dn, value: other_dn */
    CMN700_E_UNSERVED = 306, /* value: logical_id */
    CMN700_E_DOMAIN_SCATTERED = 307, /* node: dn */
    CMN700_E_SPLIT_GATEWAYS = 308, /* node: dn, value: other_dn */
    CMN700_E_NODES_DISAGREE = 309, /* node: id, value: other_id */
    CMN700_E_MONITOR_STOPPED = 310, /* node: home, value: monitor */
    CMN700_E_NO_EVENT_SOURCE = 311,
    CMN700_E_NOT_COUNTING = 312,
    CMN700_E_NO_FREE_COUNTER = 313, /* node: id */
    CMN700_E_FILTER_IN_USE = 314, /* node: id */
    CMN700_E_UNCONFIRMED = 315, /* node: home, value: bytes */
    CMN700_E_BAD_RANGE = 400, /* node: id, value: range.base */
    CMN700_E_OVERLAP = 401, /* value: base */
    CMN700_E_DRAM_HIDDEN = 402, /* value: base */
    CMN700_E_NO_SUCH_RANGE = 403, /* value: base */
    CMN700_E_NOT_AN_IO_HOME = 404, /* node: id */
    CMN700_E_NOT_MEMORY = 405, /* node: id */
    CMN700_E_NO_MEMORY = 406, /* node: home */
    CMN700_E_NO_DEFAULT_REGION = 407, /* node: home */
    CMN700_E_UNEQUAL_SHARES = 408, /* node: more */
    CMN700_E_CONSTANT_TOP_BIT = 409, /* node: home, value: bit */
    CMN700_E_UNEVEN_SPREAD = 410, /* value: targets */
    CMN700_E_NOT_IN_ONE_STRIPE = 411, /* node: home */
    CMN700_E_BAD_TOP_BITS = 412, /* value: ways */
    CMN700_E_CONTRARY_PROPERTIES = 413, /* node: id */
    CMN700_E_UNLIKE_EXTERNAL = 414, /* node: external */
    CMN700_E_INCOMPLETE_CAL = 415, /* value: group */
    CMN700_E_UNSUITABLE_HASH = 416, /* value: group */
    CMN700_E_COMPACT_TABLES = 417,
    CMN700_E_HALF_PROGRAMMED = 418, /* node: id */
    CMN700_E_MASKED_ADDRESS_BITS = 419, /* node: id */
    CMN700_E_WOULD_REMAP = 420,
    CMN700_E_WOULD_HIDE_WINDOW = 421, /* node: root, value: window.base */
    CMN700_E_LINK_TO_SELF = 500, /* value: gateway */
    CMN700_E_NO_LINK_TO = 501, /* value: chip */
    CMN700_E_SAME_HAID = 502, /* value: gateway */
    CMN700_E_FIXED_PORT_GROUPS = 503, /* value: gateway */
    CMN700_E_UNLIKE_AGGREGATE = 504, /* value: gateway */
    CMN700_E_CARRIES_SNOOPS = 505, /* value: other_gateway */
    CMN700_E_GATEWAY_NOT_APPLIED = 506, /* value: gateway */
    CMN700_E_UNKNOWN_RNF_TABLE = 507, /* node: home */
    CMN700_E_RESET_WHILE_SUSPENDED = 600,
    CMN700_E_FLUSH_ABORTED = 601, /* node: home, value: status */
    CMN700_E_ACCESS_DENIED = 602, /* node: register.node, value: register.offset */
    CMN700_E_WRITE_IGNORED = 603, /* node: register.node, value: register.offset */
    CMN700_E_MISMATCH = 604, /* node: register.node, value: register.offset */
    CMN700_E_TIMED_OUT = 605, /* node: id */
    CMN700_E_LINK_TIMED_OUT = 606, /* node: id, value: gateway */
    CMN700_E_NOT_REACHED = 607, /* node: id */
    CMN700_E_REVERSED_RANGE = 700, /* value: start */
    CMN700_E_RANGE_NOT_OWNED = 701, /* value: start */
    CMN700_E_UNSUPPORTED_CORE = 702, /* value: midr */
    CMN700_E_USER_MODE = 703,
    CMN700_E_NO_FOLDING_SWITCH = 704,
    CMN700_E_NO_SUCH_EVENT = 705,
    CMN700_E_WHOLE_CACHE_CLEAN_DISABLED = 706,
    CMN700_E_PLAN_DAMAGED = 801,
    CMN700_E_PLAN_OTHER_VERSION = 802,
    CMN700_E_PLAN_NO_SUCH_VARIANT = 803,
    CMN700_E_PLAN_BAD_DRAM_SIZE = 804,
    CMN700_E_PLAN_STORAGE_TOO_SMALL = 805,
    CMN700_E_PLAN_OTHER_TOPOLOGY = 806,
    CMN700_E_PLAN_OTHER_BUILD = 807,
    CMN700_E_PLAN_NON_SECURE = 808,
    CMN700_E_PLAN_HALF_PROGRAMMED = 809,
    CMN700_E_PLAN_WOULD_REMAP = 810,
    CMN700_E_PLAN_WRITE_IGNORED = 811,
    CMN700_E_PLAN_TIMED_OUT = 812,
    CMN700_E_PLAN_MISMATCH = 813,
};

/**
 * A setting that is on or off. `true` is none of these, and is refused, because firmware that
 * wrote `false` would get CMN700_KEEP.
 */
typedef uint32_t cmn700_switch;
enum {
    CMN700_KEEP = 0,
    CMN700_OFF = 2,
    CMN700_ON = 3,
};

/**
 * How an address picks a home.
 */
typedef uint32_t cmn700_hash;
enum {
    /**
     * Hierarchical if there are `clusters`, and otherwise whichever the number of homes needs.
     */
    CMN700_HASH_DEFAULT,
    CMN700_HASH_POWER_OF_TWO,
    CMN700_HASH_NON_POWER_OF_TWO,
};

/**
 * How much of a home's cache has power.
 */
typedef uint32_t cmn700_cache;
enum {
    CMN700_CACHE_DEFAULT,
    CMN700_CACHE_OFF,
    CMN700_CACHE_HALF,
    CMN700_CACHE_FULL,
};

typedef uint32_t cmn700_severity;
enum {
    CMN700_SEVERITY_NONE,
    /**
     * It may be meant, it rests on an assumption, or something could not be examined.
     */
    CMN700_SEVERITY_WARNING,
    /**
     * The system can hang or lose data, or the hardware forbids it.
     */
    CMN700_SEVERITY_ERROR,
};

typedef uint32_t cmn700_node_kind;
enum {
    CMN700_NODE_OTHER,
    CMN700_NODE_ROOT,
    CMN700_NODE_XP,
    CMN700_NODE_HN_F,
    CMN700_NODE_HN_S,
    CMN700_NODE_MPAM_SECURE,
    CMN700_NODE_MPAM_NON_SECURE,
    /**
     * Also the I/O home in an HN-D, HN-T or HN-V.
     */
    CMN700_NODE_HN_I,
    CMN700_NODE_HN_P,
    CMN700_NODE_DN,
    CMN700_NODE_DTC,
    CMN700_NODE_RN_F,
    CMN700_NODE_RN_I,
    CMN700_NODE_RN_D,
    CMN700_NODE_RN_SAM,
    CMN700_NODE_SN_F,
    CMN700_NODE_SBSX,
    CMN700_NODE_MTSX,
    CMN700_NODE_CCG_RA,
    CMN700_NODE_CCG_HA,
    CMN700_NODE_CCG_LA,
    /**
     * Outside the mesh's power domain, so discovery has not read it.
     */
    CMN700_NODE_EXTERNAL,
};

/**
 * How far a polled link has come. At a meeting, poll again only once the chip at the far end has
 * come to the same one. No register shows that, so the chips must tell each other.
 */
typedef uint32_t cmn700_link_state;
enum {
    CMN700_LINK_DONE,
    /**
     * Poll again.
     */
    CMN700_LINK_WAITING,
    /**
     * This end has enabled its direct link.
     */
    CMN700_LINK_MEET_DIRECT,
    /**
     * This end has had its link request answered.
     */
    CMN700_LINK_MEET_ANSWERED,
    /**
     * This end shows that the link is down.
     */
    CMN700_LINK_MEET_DOWN,
};

/**
 * How far software needs its invalidations to reach.
 */
typedef uint32_t cmn700_scope;
enum {
    CMN700_SCOPE_KEEP,
    /**
     * Every chip behind a coherent link. Settings that would prevent that are refused.
     */
    CMN700_SCOPE_SYSTEM,
    /**
     * Whatever these settings keep on this chip is not needed elsewhere.
     */
    CMN700_SCOPE_CHIP,
};

typedef uint32_t cmn700_division;
enum {
    /**
     * As the `list` says. A DN that it does not name serves nobody.
     */
    CMN700_DOMAINS_LISTED,
    /**
     * The DN in the HN-D serves everyone.
     */
    CMN700_DOMAINS_SINGLE,
    /**
     * Each crosspoint goes to a DN near it, and all gateways to the same one.
     */
    CMN700_DOMAINS_NEAREST,
};

/**
 * Whose level a home tells its requesters.
 */
typedef uint32_t cmn700_source;
enum {
    CMN700_SOURCE_KEEP,
    CMN700_SOURCE_HOME,
    CMN700_SOURCE_MEMORY,
    CMN700_SOURCE_HIGHEST,
};

/**
 * What the third bit of CBusy means.
 */
typedef uint32_t cmn700_multi_source;
enum {
    CMN700_MULTI_SOURCE_KEEP,
    /**
     * The queue holds requests from more than one requester.
     */
    CMN700_MULTI_SOURCE_ALL,
    /**
     * The same, not counting RN-Is.
     */
    CMN700_MULTI_SOURCE_EXCLUDE_RNI,
};

typedef uint32_t cmn700_throttle_mode;
enum {
    CMN700_THROTTLE_KEEP,
    /**
     * Not on r0.
     */
    CMN700_THROTTLE_OFF,
    /**
     * Each level has a fixed limit on outstanding requests.
     */
    CMN700_THROTTLE_STATIC,
    /**
     * The limit steps down while memory is at level 3, and up while it is at 0 or 1.
     */
    CMN700_THROTTLE_DYNAMIC,
};

/**
 * What a home needs to know of a memory node. Join them with `|`.
 */
typedef uint16_t cmn700_property;
enum {
    /**
     * Its data is 128 bits wide, not 256.
     */
    CMN700_MEMORY_NARROW = 1,
    /**
     * Cache maintenance is passed on to it.
     */
    CMN700_MEMORY_FORWARD_MAINTENANCE = 2,
    /**
     * Persistent cache maintenance is withheld from it.
     */
    CMN700_MEMORY_WITHHOLD_PERSISTENCE = 4,
    /**
     * PersistSep is sent to it as Persist.
     */
    CMN700_MEMORY_PLAIN_PERSISTENCE = 8,
    CMN700_MEMORY_CHI_C = 16,
    /**
     * It never interleaves the data of two reads.
     */
    CMN700_MEMORY_ORDERED_DATA = 32,
    CMN700_MEMORY_CHI_E = 64,
    /**
     * Its CBusy is judged in group 1, not group 0.
     */
    CMN700_MEMORY_SECOND_GROUP = 128,
    CMN700_MEMORY_NO_METADATA = 256,
};

/**
 * It lies at the front of the storage that discovery was given.
 */
typedef struct cmn700_driver cmn700_driver;

typedef struct cmn700_tuning_kind cmn700_tuning_kind;

/**
 * CMN700_OK, or one of the CMN700_E_ codes.
 */
typedef int cmn700_result;

/**
 * A discovered mesh. One call at a time may use it: to share it among cores, put it behind a lock.
 */
typedef struct cmn700_driver *cmn700_handle;

typedef struct cmn700_range {
    uint64_t base;
    uint64_t size;
} cmn700_range;

/**
 * An array and its length, as from CMN700_LIST. Where a list is a table of the mesh, null `items`
 * keep that table. Any others replace it whole, even with a `count` of 0.
 */
typedef struct cmn700_list_u16 {
    const uint16_t *items;
    size_t count;
} cmn700_list_u16;

/**
 * The crosspoints between two opposite corners, edges included. A corner is { x, y }.
 */
typedef struct cmn700_rectangle {
    uint8_t from[2];
    uint8_t to[2];
} cmn700_rectangle;

/**
 * Some of the coherent homes, by one of these. Left at zero, it is all of them.
 */
typedef struct cmn700_homes {
    struct cmn700_list_u16 ids;
    const struct cmn700_rectangle *rectangle;
} cmn700_homes;

/**
 * A range that is hashed over coherent homes.
 */
typedef struct cmn700_dram {
    uint64_t base;
    uint64_t size;
    /**
     * More addresses, hashed over the same homes.
     */
    struct cmn700_range secondary;
    struct cmn700_homes homes;
    /**
     * Whether one table entry stands for all the homes on a port. By default it does if they fill
     * whole CAL ports.
     */
    cmn700_switch cal;
    cmn700_hash hash;
    /**
     * 2, 4, 8, 16 or 32, for the hierarchical hash.
     */
    uint8_t clusters;
} cmn700_dram;

/**
 * An array and its length, as from CMN700_LIST. Where a list is a table of the mesh, null `items`
 * keep that table. Any others replace it whole, even with a `count` of 0.
 */
typedef struct cmn700_list_dram {
    const struct cmn700_dram *items;
    size_t count;
} cmn700_list_dram;

/**
 * A range that goes to one HN-I, HN-P, HN-D, HN-T or HN-V.
 */
typedef struct cmn700_io {
    uint64_t base;
    uint64_t size;
    uint16_t target;
} cmn700_io;

/**
 * An array and its length, as from CMN700_LIST. Where a list is a table of the mesh, null `items`
 * keep that table. Any others replace it whole, even with a `count` of 0.
 */
typedef struct cmn700_list_io {
    const struct cmn700_io *items;
    size_t count;
} cmn700_list_io;

/**
 * A number for which 0 has a meaning. Write CMN700_NAMED(n). Left at zero, it is not named.
 */
typedef struct cmn700_number {
    uint16_t value;
    bool named;
} cmn700_number;

/**
 * A memory node: an SN-F, SBSX or MTSX.
 */
typedef struct cmn700_target {
    uint16_t id;
    /**
     * Any of cmn700_property.
     */
    struct cmn700_number properties;
} cmn700_target;

/**
 * An array and its length, as from CMN700_LIST. Where a list is a table of the mesh, null `items`
 * keep that table. Any others replace it whole, even with a `count` of 0.
 */
typedef struct cmn700_list_target {
    const struct cmn700_target *items;
    size_t count;
} cmn700_list_target;

/**
 * Some homes, and the memory nodes over which each of them stripes.
 */
typedef struct cmn700_stripe {
    struct cmn700_homes homes;
    /**
     * 1, 2, 3, 4, 5, 6 or 8 of them.
     */
    struct cmn700_list_target targets;
    /**
     * The address bits that tell the blocks of DRAM apart: two for 3 targets, three for 5 or 6.
     */
    uint8_t top_bits[3];
    /**
     * Inverts the last of them.
     */
    bool invert;
    /**
     * How far up the low hashed bits are moved: 0 to 5.
     */
    uint8_t shift;
} cmn700_stripe;

/**
 * An array and its length, as from CMN700_LIST. Where a list is a table of the mesh, null `items`
 * keep that table. Any others replace it whole, even with a `count` of 0.
 */
typedef struct cmn700_list_stripe {
    const struct cmn700_stripe *items;
    size_t count;
} cmn700_list_stripe;

/**
 * A range that every home sends to one memory node.
 */
typedef struct cmn700_subregion {
    uint64_t base;
    uint64_t size;
    struct cmn700_target target;
} cmn700_subregion;

/**
 * An array and its length, as from CMN700_LIST. Where a list is a table of the mesh, null `items`
 * keep that table. Any others replace it whole, even with a `count` of 0.
 */
typedef struct cmn700_list_subregion {
    const struct cmn700_subregion *items;
    size_t count;
} cmn700_list_subregion;

/**
 * The homes' power policy. If only one field is named, the other is full, or on.
 */
typedef struct cmn700_power {
    cmn700_cache cache;
    /**
     * An idle home puts its RAMs in retention by itself.
     */
    cmn700_switch dynamic_retention;
} cmn700_power;

/**
 * The address map, for r1 and r3.
 */
typedef struct cmn700_map {
    /**
     * Added to every range here, so that identical chips can share the lists.
     */
    uint64_t offset;
    struct cmn700_list_dram dram;
    /**
     * These win over `dram`, and so may lie inside it.
     */
    struct cmn700_list_io io;
    /**
     * The interrupt controller's range, of 64 to 512 KiB: one, or none.
     */
    struct cmn700_list_io gic;
    /**
     * Each home's memory node, by logical ID. A shorter list that divides the homes is spread evenly.
     */
    struct cmn700_list_target memory_targets;
    /**
     * In place of `memory_targets`. Each home must be in exactly one.
     */
    struct cmn700_list_stripe stripes;
    struct cmn700_list_subregion subregions;
    /**
     * With a `dram` range, the default is the full cache with dynamic retention.
     */
    struct cmn700_power power;
} cmn700_map;

/**
 * A section of tuning. Write CMN700_DVM, CMN700_DOMAINS, CMN700_CBUSY or CMN700_MPAM.
 */
typedef struct cmn700_tuning {
    const struct cmn700_tuning_kind *kind;
    const void *settings;
} cmn700_tuning;

/**
 * What a call found wrong. Every call that is given one sets it, also on success.
 */
typedef struct cmn700_error {
    /**
     * What the call returned.
     */
    cmn700_result code;
    /**
     * For the functions that take this struct.
     */
    uint64_t details[4];
} cmn700_error;

/**
 * A gateway (CCG), and what lies behind its link 0.
 */
typedef struct cmn700_gateway {
    uint16_t logical_id;
    /**
     * The system-wide IDs of its home agent, and of the one at the far end.
     */
    uint16_t haid;
    uint16_t remote_haid;
    uint8_t remote_chip;
    /**
     * The addresses behind it: a power of two, aligned to its size, with no chip offset added.
     */
    uint64_t base;
    uint64_t size;
    /**
     * The far end is not a chip of the same coherent system, and takes no DVM operations.
     */
    bool not_smp;
    /**
     * No controller lies between the two link agents.
     */
    bool direct_link;
    /**
     * The gateways to one chip that say this share one range and its snoops.
     */
    bool aggregated;
} cmn700_gateway;

/**
 * An array and its length, as from CMN700_LIST. Where a list is a table of the mesh, null `items`
 * keep that table. Any others replace it whole, even with a `count` of 0.
 */
typedef struct cmn700_list_gateway {
    const struct cmn700_gateway *items;
    size_t count;
} cmn700_list_gateway;

/**
 * All of a chip's links, for r1 and r3. It replaces the old table of gateways.
 */
typedef struct cmn700_links {
    /**
     * This chip's number, and how many there are.
     */
    uint8_t chip;
    uint8_t chips;
    struct cmn700_list_gateway gateways;
    /**
     * Leaves the links for cmn700_poll_link_up, instead of waiting for them.
     */
    bool polled;
} cmn700_links;

/**
 * The mesh's registers. They must be mapped as Device memory.
 */
typedef struct cmn700_window {
    /**
     * Where this processor sees the root node.
     */
    size_t address;
    size_t size;
    /**
     * Where requesters on the mesh see it (PERIPHBASE), if that is elsewhere. A plan needs none.
     */
    uint64_t system_address;
} cmn700_window;

/**
 * A node that discovery must not read. `cmn700 show DUMP --offsets` lists the offsets.
 */
typedef struct cmn700_unread {
    uint16_t id;
    /**
     * It is outside the mesh's power domain, and has one offset. Otherwise it is fused off.
     */
    bool external;
    /**
     * Those of its registers, from the root: a home's own and its MPAM pages', or that of an RN-F's
     * RN-SAM. Leave the rest at 0.
     */
    uint32_t offsets[3];
} cmn700_unread;

/**
 * The bound on each wait for the hardware: `polls`, or `ticks` of a `clock`. Left at zero, it is a
 * million polls.
 */
typedef struct cmn700_timeout {
    uint32_t polls;
    /**
     * A count that rises.
     */
    uint64_t (*clock)(void);
    uint64_t ticks;
} cmn700_timeout;

/**
 * One problem, at the register that shows it. It lasts until the callback returns.
 */
typedef struct cmn700_finding {
    cmn700_severity severity;
    cmn700_node_kind kind;
    uint16_t node;
    /**
     * That of the register, within the node.
     */
    uint16_t offset;
    /**
     * For cmn700_finding_message.
     */
    const void *details;
} cmn700_finding;

/**
 * How a plan is to run.
 */
typedef struct cmn700_plan_options {
    /**
     * Which of its configurations, counted from 0.
     */
    uint16_t variant;
    struct cmn700_timeout timeout;
} cmn700_plan_options;

/**
 * What cmn700_suspend stops and cmn700_resume starts again. It may be copied.
 */
typedef struct cmn700_running {
    uint32_t mark;
    uint64_t details[6];
} cmn700_running;

typedef struct cmn700_mesh {
    /**
     * In crosspoints.
     */
    uint8_t width;
    uint8_t height;
    /**
     * The major revision: 0 to 3.
     */
    uint8_t revision;
    /**
     * The HN-Fs and HN-Ss that work.
     */
    uint16_t homes;
    /**
     * All that cmn700_get_node lists, harvested ones too.
     */
    uint16_t nodes;
} cmn700_mesh;

typedef struct cmn700_node {
    cmn700_node_kind kind;
    uint16_t id;
    /**
     * Its number among the nodes of its kind.
     */
    uint16_t logical_id;
    /**
     * That of its registers, from the root, if it `has_registers`.
     */
    uint32_t offset;
    bool has_registers;
    bool harvested;
    /**
     * Its crosspoint.
     */
    uint8_t x;
    uint8_t y;
} cmn700_node;

/**
 * Sends the invalidations of the virtual machines that it matches to its targets alone.
 */
typedef struct cmn700_filter {
    uint16_t vmid;
    /**
     * The bits of the VMID that are compared. By default, all are.
     */
    struct cmn700_number mask;
    /**
     * The targets, by logical ID.
     */
    struct cmn700_list_u16 rnf;
    struct cmn700_list_u16 rnd;
    struct cmn700_list_u16 gateways;
} cmn700_filter;

/**
 * What the system cache can do, in one security state.
 */
typedef struct cmn700_mpam_features {
    uint16_t max_partid;
    uint8_t max_pmg;
    /**
     * The portions into which the cache divides, and the bits of a capacity limit. Either may be 0.
     */
    uint8_t portions;
    uint8_t capacity_bits;
    uint16_t monitors;
} cmn700_mpam_features;

/**
 * The limits of one PARTID.
 */
typedef struct cmn700_partition {
    uint16_t id;
    bool secure;
    /**
     * A bit for each portion of the cache that it may allocate in.
     */
    struct cmn700_number portions;
    /**
     * The most of the cache that it may fill.
     */
    struct cmn700_number max_percent;
} cmn700_partition;

/**
 * Whose lines a monitor counts.
 */
typedef struct cmn700_watch {
    uint16_t partid;
    /**
     * One of its monitoring groups. By default, all count.
     */
    struct cmn700_number pmg;
} cmn700_watch;

#if ((defined(__aarch64__) || defined(CMN700_ARM11)) && defined(CMN700_ARM11))
/**
 * Which predictors are on.
 */
typedef struct cmn700_arm11_predictors {
    /**
     * SCTLR.Z. While it is off, the others have no effect.
     */
    cmn700_switch enabled;
    /**
     * Returns are predicted from the last three calls.
     */
    cmn700_switch return_stack;
    /**
     * Branches are predicted from their history in the BTAC.
     */
    cmn700_switch dynamic;
    /**
     * Branches that the BTAC lacks are predicted from their direction.
     */
    cmn700_switch static_rule;
    /**
     * A predicted branch leaves the instruction stream. Always on in the ARM1136.
     */
    cmn700_switch folding;
} cmn700_arm11_predictors;
#endif

#if ((defined(__aarch64__) || defined(CMN700_ARM11)) && defined(CMN700_ARM11))
/**
 * The registers as the SWI exception left them.
 */
typedef struct cmn700_arm11_swi {
    uint32_t r0;
    uint32_t r1;
    const void *lr;
    uint32_t spsr;
} cmn700_arm11_swi;
#endif

/**
 * An array and its length, as from CMN700_LIST. Where a list is a table of the mesh, null `items`
 * keep that table. Any others replace it whole, even with a `count` of 0.
 */
typedef struct cmn700_list_filter {
    const struct cmn700_filter *items;
    size_t count;
} cmn700_list_filter;

/**
 * How TLB and instruction-cache invalidations cross the mesh. It goes to every DN.
 */
typedef struct cmn700_dvm {
    /**
     * An operation other than Sync completes before its snoops have. Not on r2.
     */
    cmn700_switch early_completion;
    /**
     * The same for the gateways alone.
     */
    cmn700_switch gateway_early_completion;
    /**
     * Operations of each shareability go to other chips too. r3 only.
     */
    cmn700_switch broadcast_inner;
    cmn700_switch broadcast_outer;
    /**
     * A virtual machine's operation that matches no filter stays on this chip. r3 only.
     */
    cmn700_switch local_on_filter_miss;
    cmn700_scope scope;
    /**
     * RN-Ds are spared instruction-cache and branch predictor operations. Not on r0.
     */
    cmn700_switch rnd_icache_filter;
    /**
     * Non-secure software, such as a hypervisor, can reach the filters.
     */
    cmn700_switch open_filters;
    struct cmn700_list_filter filters;
} cmn700_dvm;

/**
 * An array and its length, as from CMN700_LIST. Where a list is a table of the mesh, null `items`
 * keep that table. Any others replace it whole, even with a `count` of 0.
 */
typedef struct cmn700_list_rectangle {
    const struct cmn700_rectangle *items;
    size_t count;
} cmn700_list_rectangle;

/**
 * A DN, and the crosspoints whose RN-Fs, RN-Ds and gateways it serves.
 */
typedef struct cmn700_domain {
    uint16_t dn;
    /**
     * In one piece, with the DN's own crosspoint in it.
     */
    struct cmn700_list_rectangle area;
} cmn700_domain;

/**
 * An array and its length, as from CMN700_LIST. Where a list is a table of the mesh, null `items`
 * keep that table. Any others replace it whole, even with a `count` of 0.
 */
typedef struct cmn700_list_domain {
    const struct cmn700_domain *items;
    size_t count;
} cmn700_list_domain;

/**
 * Which DN serves which requesters. Not on r0.
 */
typedef struct cmn700_domains {
    cmn700_division division;
    struct cmn700_list_domain list;
} cmn700_domains;

/**
 * The same for CBusy's levels 1, 2 and 3. Write CMN700_NAMED({ a, b, c }).
 */
typedef struct cmn700_levels {
    uint16_t values[3];
    bool named;
} cmn700_levels;

/**
 * How a home limits its requests to a busy memory node.
 */
typedef struct cmn700_throttle {
    cmn700_throttle_mode mode;
    /**
     * For the static mode, on r3. They fall.
     */
    struct cmn700_levels limits;
    /**
     * For the dynamic mode: 2, 4 or 8, and on r3 also 1.
     */
    uint8_t step;
    /**
     * How many of memory's responses a home judges it by: 128 or 256.
     */
    uint16_t window;
    /**
     * How many responses at each level in a window put memory at that level.
     */
    struct cmn700_levels thresholds;
} cmn700_throttle;

/**
 * The load level that nodes return with each response, and a home's throttling towards memory.
 * For different settings in different homes, apply several sections.
 */
typedef struct cmn700_cbusy {
    struct cmn700_homes homes;
    /**
     * The entries in use in a home's queue at which it reports each level.
     */
    struct cmn700_levels limits;
    /**
     * Limits that judge writes apart from reads.
     */
    struct cmn700_levels write_limits;
    /**
     * In their place: writes are judged with reads again.
     */
    bool shared_write_limits;
    cmn700_source source;
    /**
     * Each MPAM partition is told its own level. Not on r0.
     */
    cmn700_switch per_partition;
    cmn700_multi_source multi_source;
    /**
     * In its place: the third bit means that the queue holds more entries than this. Not on r0.
     */
    struct cmn700_number watermark;
    struct cmn700_throttle throttle;
    /**
     * The limits of every SBSX, and of every gateway's request agent.
     */
    struct cmn700_levels sbsx_limits;
    struct cmn700_levels gateway_limits;
} cmn700_cbusy;

/**
 * An array and its length, as from CMN700_LIST. Where a list is a table of the mesh, null `items`
 * keep that table. Any others replace it whole, even with a `count` of 0.
 */
typedef struct cmn700_list_partition {
    const struct cmn700_partition *items;
    size_t count;
} cmn700_list_partition;

/**
 * Each PARTID's share of the system cache. It goes to every home.
 */
typedef struct cmn700_mpam {
    /**
     * The others keep their limits.
     */
    struct cmn700_list_partition partitions;
    /**
     * Whether the homes obey each kind of limit. One is turned on if a partition names such a limit.
     */
    cmn700_switch enforce_portions;
    cmn700_switch enforce_capacity;
} cmn700_mpam;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

extern const struct cmn700_tuning_kind cmn700_cbusy_kind;

extern const struct cmn700_tuning_kind cmn700_domains_kind;

extern const struct cmn700_tuning_kind cmn700_dvm_kind;

extern const struct cmn700_tuning_kind cmn700_mpam_kind;

/**
 * Checks the map and the `count` sections of `tuning`, and only then programs the mesh. A refusal
 * leaves every register as it was. If a call is cut off, the same call finishes it.
 *
 * Take care: Every requester is stalled while a table changes, so run from memory that is not behind
 * the mesh.
 */
cmn700_result cmn700_apply(cmn700_handle cmn,
                           const struct cmn700_map *map,
                           const struct cmn700_tuning *tuning,
                           size_t count,
                           struct cmn700_error *error);

/**
 * The same for one of several chips. The links come up last, side by side. If one fails, the chip
 * runs with its own memory and the others; call it again to retry.
 *
 * Take care: As for cmn700_apply.
 */
cmn700_result cmn700_apply_linked(cmn700_handle cmn,
                                  const struct cmn700_map *map,
                                  const struct cmn700_links *links,
                                  const struct cmn700_tuning *tuning,
                                  size_t count,
                                  struct cmn700_error *error);

/**
 * The same for tuning alone.
 *
 * Take care: `tuning` must point to `count` sections.
 */
cmn700_result cmn700_apply_tuning(cmn700_handle cmn,
                                  const struct cmn700_tuning *tuning,
                                  size_t count,
                                  struct cmn700_error *error);

/**
 * Reads back all that cmn700_apply would set, and fails with the first difference.
 *
 * Take care: `tuning` must point to `count` sections.
 */
cmn700_result cmn700_verify(cmn700_handle cmn,
                            const struct cmn700_map *map,
                            const struct cmn700_tuning *tuning,
                            size_t count,
                            struct cmn700_error *error);

/**
 * The same for cmn700_apply_linked.
 *
 * Take care: `tuning` must point to `count` sections.
 */
cmn700_result cmn700_verify_linked(cmn700_handle cmn,
                                   const struct cmn700_map *map,
                                   const struct cmn700_links *links,
                                   const struct cmn700_tuning *tuning,
                                   size_t count,
                                   struct cmn700_error *error);

/**
 * The same for cmn700_apply_tuning.
 *
 * Take care: `tuning` must point to `count` sections.
 */
cmn700_result cmn700_verify_tuning(cmn700_handle cmn,
                                   const struct cmn700_tuning *tuning,
                                   size_t count,
                                   struct cmn700_error *error);

/**
 * As cmn700_apply, but it may also move or cover DRAM that is in use, and send the mesh's own
 * window elsewhere.
 *
 * Take care: Nothing may use an address whose home or memory changes, and no cache may hold one. If
 * the window moves, this processor must reach it by some other way than the mesh.
 */
cmn700_result cmn700_remap(cmn700_handle cmn,
                           const struct cmn700_map *map,
                           const struct cmn700_tuning *tuning,
                           size_t count,
                           struct cmn700_error *error);

/**
 * The same for cmn700_apply_linked. It may also take a link down.
 *
 * Take care: As for cmn700_remap.
 */
cmn700_result cmn700_remap_linked(cmn700_handle cmn,
                                  const struct cmn700_map *map,
                                  const struct cmn700_links *links,
                                  const struct cmn700_tuning *tuning,
                                  size_t count,
                                  struct cmn700_error *error);

/**
 * Finds the mesh, and sets `*cmn` to a handle for it, or to null. It writes no register.
 *
 * Take care: `storage` is an array of uint64_t, of `size` bytes. It belongs to the handle from now on, and
 * cannot be moved.
 */
cmn700_result cmn700_discover(const struct cmn700_window *window,
                              void *storage,
                              size_t size,
                              cmn700_handle *cmn,
                              struct cmn700_error *error);

/**
 * The same, on a part with nodes that must not be read. No call ever accesses, hashes to or waits
 * for one that is fused off.
 *
 * Take care: As for cmn700_discover.
 */
cmn700_result cmn700_discover_with(const struct cmn700_window *window,
                                   const struct cmn700_unread *unread,
                                   size_t count,
                                   void *storage,
                                   size_t size,
                                   cmn700_handle *cmn,
                                   struct cmn700_error *error);

/**
 * The same, from just the IDs of the homes and RN-Fs that are fused off. Where that is not enough,
 * it fails with CMN700_E_NEEDS_OFFSETS.
 *
 * Take care: As for cmn700_discover.
 */
cmn700_result cmn700_discover_harvested(const struct cmn700_window *window,
                                        const uint16_t *ids,
                                        size_t count,
                                        void *storage,
                                        size_t size,
                                        cmn700_handle *cmn,
                                        struct cmn700_error *error);

/**
 * The ID of the node that the error is about, or -1 if there is none.
 */
int cmn700_error_node(const struct cmn700_error *error);

/**
 * The value that the error is about, or 0 if there is none.
 */
uint64_t cmn700_error_value(const struct cmn700_error *error);

/**
 * Writes the error's message as snprintf would, and returns its whole length.
 *
 * Take care: `buffer` must be null, or hold `size` bytes.
 */
size_t cmn700_error_message(const struct cmn700_error *error, char *buffer, size_t size);

/**
 * Bounds each later wait.
 */
cmn700_result cmn700_set_timeout(cmn700_handle cmn,
                                 const struct cmn700_timeout *timeout,
                                 struct cmn700_error *error);

/**
 * Finds what is wrong with the mesh, whoever configured it, and changes nothing. Each finding goes
 * to `found`, and the gravest severity to `*worst`. One of the two may be null.
 */
cmn700_result cmn700_audit(cmn700_handle cmn,
                           void (*found)(void *context, const struct cmn700_finding *finding),
                           void *context,
                           cmn700_severity *worst,
                           struct cmn700_error *error);

/**
 * Writes what is wrong, its effect and its fix, as snprintf would. It returns the whole length.
 *
 * Take care: `buffer` must be null, or hold `size` bytes.
 */
size_t cmn700_finding_message(const struct cmn700_finding *finding, char *buffer, size_t size);

/**
 * Gives `print` each line of a register dump, without its line end. The `cmn700` command reads
 * that out of a console log. `with_partitions` adds each MPAM partition's limits, which takes
 * writes to the selectors; they are put back.
 */
cmn700_result cmn700_dump(cmn700_handle cmn,
                          bool with_partitions,
                          void (*print)(void *context, const char *line),
                          void *context,
                          struct cmn700_error *error);

/**
 * Adds an I/O range to every requester. It may not lie in a hashed range. In this call and the
 * next four, addresses are the system's, with no chip offset added.
 */
cmn700_result cmn700_add_io(cmn700_handle cmn,
                            uint64_t base,
                            uint64_t size,
                            uint16_t target,
                            struct cmn700_error *error);

/**
 * Gives the I/O range that starts at `base` a new size. It may not grow into a hashed range.
 */
cmn700_result cmn700_resize_io(cmn700_handle cmn,
                               uint64_t base,
                               uint64_t size,
                               struct cmn700_error *error);

/**
 * Adds an I/O range, or resizes the one with its base and target, even inside a hashed range. That
 * is where most boards keep their PCIe windows.
 *
 * Take care: The addresses that it takes must hold no memory that is in use, and no cache may hold one.
 */
cmn700_result cmn700_remap_io(cmn700_handle cmn,
                              uint64_t base,
                              uint64_t size,
                              uint16_t target,
                              struct cmn700_error *error);

/**
 * Removes the I/O range that starts at `base`.
 */
cmn700_result cmn700_remove_io(cmn700_handle cmn, uint64_t base, struct cmn700_error *error);

/**
 * Lists the I/O ranges in force, and sets `*count` to their number. If that is more than
 * `capacity`, it fails with CMN700_E_STORAGE_TOO_SMALL.
 *
 * Take care: `ranges` must have room for `capacity` of them.
 */
cmn700_result cmn700_io_ranges(cmn700_handle cmn,
                               struct cmn700_io *ranges,
                               size_t capacity,
                               size_t *count,
                               struct cmn700_error *error);

/**
 * Takes a link as far up as it can go without waiting. Once it is up, its range enters the map.
 * `links` are those that were applied, and `gateway` is the logical ID of one of them.
 */
cmn700_result cmn700_poll_link_up(cmn700_handle cmn,
                                  const struct cmn700_links *links,
                                  uint16_t gateway,
                                  cmn700_link_state *state,
                                  struct cmn700_error *error);

/**
 * Withdraws a link's range, and takes the link as far down as it can go without waiting.
 *
 * Take care: Neither chip may use the other's memory through it again, or hold any in a cache.
 */
cmn700_result cmn700_poll_link_down(cmn700_handle cmn,
                                    const struct cmn700_links *links,
                                    uint16_t gateway,
                                    cmn700_link_state *state,
                                    struct cmn700_error *error);

/**
 * Withdraws a link's range, takes the link down and waits for that.
 *
 * Take care: As for cmn700_poll_link_down.
 */
cmn700_result cmn700_link_down(cmn700_handle cmn,
                               const struct cmn700_links *links,
                               uint16_t gateway,
                               struct cmn700_error *error);

/**
 * As cmn700_run_plan, with `options`, which may be null.
 *
 * Take care: As for cmn700_run_plan.
 */
cmn700_result cmn700_run_plan_with(const struct cmn700_window *window,
                                   const uint8_t *plan,
                                   size_t length,
                                   const struct cmn700_plan_options *options,
                                   void *storage,
                                   size_t size,
                                   struct cmn700_error *error);

/**
 * Reads back all that the plan sets, and fails with the first difference.
 *
 * Take care: As for cmn700_run_plan.
 */
cmn700_result cmn700_verify_plan(const struct cmn700_window *window,
                                 const uint8_t *plan,
                                 size_t length,
                                 const struct cmn700_plan_options *options,
                                 void *storage,
                                 size_t size,
                                 struct cmn700_error *error);

/**
 * As cmn700_run_plan_with, for a variant whose DRAM size is a parameter.
 *
 * Take care: As for cmn700_run_plan.
 */
cmn700_result cmn700_run_plan_with_dram(const struct cmn700_window *window,
                                        const uint8_t *plan,
                                        size_t length,
                                        const struct cmn700_plan_options *options,
                                        uint64_t dram_size,
                                        void *storage,
                                        size_t size,
                                        struct cmn700_error *error);

/**
 * As cmn700_verify_plan, for such a variant.
 *
 * Take care: As for cmn700_run_plan.
 */
cmn700_result cmn700_verify_plan_with_dram(const struct cmn700_window *window,
                                           const uint8_t *plan,
                                           size_t length,
                                           const struct cmn700_plan_options *options,
                                           uint64_t dram_size,
                                           void *storage,
                                           size_t size,
                                           struct cmn700_error *error);

/**
 * Changes every home's power policy, and waits until each has reached it. A policy that is left at
 * zero is the full cache with dynamic retention.
 */
cmn700_result cmn700_set_power(cmn700_handle cmn,
                               const struct cmn700_power *power,
                               struct cmn700_error *error);

/**
 * Writes a range of whole 64-byte lines back from every home. With `invalidate`, no copy stays.
 */
cmn700_result cmn700_flush(cmn700_handle cmn,
                           uint64_t base,
                           uint64_t size,
                           bool invalidate,
                           struct cmn700_error *error);

/**
 * Makes an RN-F that does not use the hardware's handshake receive snoops and DVM operations.
 *
 * Take care: The address map and the homes must be up, and the RN-F's caches and TLBs must be empty.
 */
cmn700_result cmn700_enter_coherency(cmn700_handle cmn, uint16_t rnf, struct cmn700_error *error);

/**
 * Stops them.
 *
 * Take care: The RN-F's caches must be clean and off, and stay so until it enters again.
 */
cmn700_result cmn700_leave_coherency(cmn700_handle cmn, uint16_t rnf, struct cmn700_error *error);

/**
 * Says that an external RN-SAM has power. It gets a copy of the map in use, and every later change.
 */
cmn700_result cmn700_external_powered_up(cmn700_handle cmn,
                                         uint16_t id,
                                         struct cmn700_error *error);

/**
 * Says that it is about to lose power. Nothing accesses it afterwards.
 */
cmn700_result cmn700_external_powering_down(cmn700_handle cmn,
                                            uint16_t id,
                                            struct cmn700_error *error);

/**
 * Notes what is running. Taken before cmn700_suspend, it also undoes one that fails halfway.
 * In this call and the next two, `links` are those that were applied, or null if none were.
 */
cmn700_result cmn700_get_running(cmn700_handle cmn,
                                 const struct cmn700_links *links,
                                 struct cmn700_running *running,
                                 struct cmn700_error *error);

/**
 * Takes the RN-Fs out of coherency, takes the links down, flushes the homes and turns them off.
 *
 * Take care: Until it resumes, nothing may use DRAM or another chip. Every RN-F's caches must be clean
 * and off, and one that uses the hardware's handshake must have left coherency.
 */
cmn700_result cmn700_suspend(cmn700_handle cmn,
                             const struct cmn700_links *links,
                             struct cmn700_error *error);

/**
 * The reverse, as far as each was `running`. Links that are `polled` stay down.
 *
 * Take care: The caches and TLBs of those RN-Fs must be empty.
 */
cmn700_result cmn700_resume(cmn700_handle cmn,
                            const struct cmn700_links *links,
                            const struct cmn700_running *running,
                            struct cmn700_error *error);

cmn700_result cmn700_get_mesh(cmn700_handle cmn,
                              struct cmn700_mesh *mesh,
                              struct cmn700_error *error);

/**
 * The nodes are in order of kind, and then of logical ID. `index` is below the mesh's `nodes`.
 */
cmn700_result cmn700_get_node(cmn700_handle cmn,
                              uint16_t index,
                              struct cmn700_node *node,
                              struct cmn700_error *error);

/**
 * Puts a filter in the first free slot of every DN. This call and the next three are safe under
 * traffic, and need only the registers that `open_filters` opens.
 */
cmn700_result cmn700_add_filter(cmn700_handle cmn,
                                const struct cmn700_filter *filter,
                                struct cmn700_error *error);

/**
 * Removes the filter with this VMID and mask, whatever its targets are.
 */
cmn700_result cmn700_remove_filter(cmn700_handle cmn,
                                   const struct cmn700_filter *filter,
                                   struct cmn700_error *error);

/**
 * Adds these targets to the filter with this VMID and mask. Call it before a vCPU first runs on one.
 */
cmn700_result cmn700_widen_filter(cmn700_handle cmn,
                                  const struct cmn700_filter *filter,
                                  struct cmn700_error *error);

/**
 * Takes these targets out of it. Call it once their TLBs have been flushed of that VMID.
 */
cmn700_result cmn700_narrow_filter(cmn700_handle cmn,
                                   const struct cmn700_filter *filter,
                                   struct cmn700_error *error);

cmn700_result cmn700_get_mpam_features(cmn700_handle cmn,
                                       bool secure,
                                       struct cmn700_mpam_features *features,
                                       struct cmn700_error *error);

/**
 * Sets one partition's limits. It leaves the homes' enables alone, so Non-secure software can call it.
 */
cmn700_result cmn700_set_partition(cmn700_handle cmn,
                                   const struct cmn700_partition *partition,
                                   struct cmn700_error *error);

/**
 * Points an occupancy monitor at `watch` in every home, or with null stops it.
 */
cmn700_result cmn700_set_monitor(cmn700_handle cmn,
                                 bool secure,
                                 uint16_t monitor,
                                 const struct cmn700_watch *watch,
                                 struct cmn700_error *error);

/**
 * The bytes of system cache that a monitor counts, summed over the homes.
 */
cmn700_result cmn700_get_occupancy(cmn700_handle cmn,
                                   bool secure,
                                   uint16_t monitor,
                                   uint64_t *bytes,
                                   struct cmn700_error *error);

#if (defined(__aarch64__) || defined(CMN700_ARM11))
/**
 * Makes the instructions just written from `start` up to `end` safe to run on this core. On AArch64,
 * each other core must still run an `isb`. On an ARM11, a caller in User mode goes through SWI
 * 0xF00001, and so needs cmn700_arm11_handle_swi.
 */
cmn700_result cmn700_sync_code(const void *start,
                               const void *end,
                               struct cmn700_error *error);
#endif

#if ((defined(__aarch64__) || defined(CMN700_ARM11)) && defined(CMN700_ARM11))
/**
 * Reads the switches. This call and the next four need a privileged mode.
 */
cmn700_result cmn700_arm11_get_predictors(struct cmn700_arm11_predictors *predictors,
                                          struct cmn700_error *error);
#endif

#if ((defined(__aarch64__) || defined(CMN700_ARM11)) && defined(CMN700_ARM11))
/**
 * Sets the switches that are named. They apply on return, with the BTAC flushed.
 */
cmn700_result cmn700_arm11_set_predictors(const struct cmn700_arm11_predictors *predictors,
                                          struct cmn700_error *error);
#endif

#if ((defined(__aarch64__) || defined(CMN700_ARM11)) && defined(CMN700_ARM11))
/**
 * Forgets every branch. Needed after turning the MMU on or off, or changing a mapping.
 */
cmn700_result cmn700_arm11_flush_btac(struct cmn700_error *error);
#endif

#if ((defined(__aarch64__) || defined(CMN700_ARM11)) && defined(CMN700_ARM11))
/**
 * Makes instructions written anywhere safe to run. For a range, there is cmn700_sync_code.
 */
cmn700_result cmn700_arm11_imb(struct cmn700_error *error);
#endif

#if ((defined(__aarch64__) || defined(CMN700_ARM11)) && defined(CMN700_ARM11))
/**
 * Serves SWI 0xF00000 (IMB) and 0xF00001 (IMB of the range from r0 to r1). Call it from the SWI
 * vector. `*other` becomes the number of any other SWI, for the firmware to serve, or else -1.
 * `caller_owns` vets each range, since an unmapped one would abort in the handler.
 *
 * Take care: The code that made the call must be readable.
 */
cmn700_result cmn700_arm11_handle_swi(const struct cmn700_arm11_swi *swi,
                                      bool (*caller_owns)(void *context, size_t start, size_t end),
                                      void *context,
                                      int32_t *other,
                                      struct cmn700_error *error);
#endif

#if ((defined(__aarch64__) || defined(CMN700_ARM11)) && defined(CMN700_ARM11))
/**
 * The IMB for any mode, through SWI 0xF00000. It needs cmn700_arm11_handle_swi in the vector.
 */
void cmn700_arm11_swi_imb(void);
#endif

/**
 * Brings the mesh up by a plan of `length` bytes, from `cmn700 plan`. It writes nothing until it has
 * confirmed that this is the plan's mesh. If it is cut off, or a link fails, running it again
 * finishes the work.
 *
 * This is the smallest way to run a plan. It has its own copy of the executor, so firmware that also
 * verifies should use cmn700_run_plan_with.
 *
 * Take care: `storage` is an array of uint64_t, of `size` bytes, with a word for each of the plan's
 * nodes. Run from memory that is not behind the mesh.
 */
cmn700_result cmn700_run_plan(const struct cmn700_window *window,
                              const uint8_t *plan,
                              size_t length,
                              void *storage,
                              size_t size,
                              struct cmn700_error *error);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* CMN700_H */
