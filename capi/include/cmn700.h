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
#define CMN700_CXL(settings) CMN700_TUNING(cxl, settings)
#define CMN700_CBUSY(settings) CMN700_TUNING(cbusy, settings)
#define CMN700_MPAM(settings) CMN700_TUNING(mpam, settings)
#define CMN700_REGISTERS(settings) CMN700_TUNING(registers, settings)

/** A cmn700_field. The end of this file lists them, with r1's prefix for the homes' registers. */
#define CMN700_FIELD(name, field) { { CMN700_F_##name##_##field } }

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
    CMN700_E_FIELD_OWNED = 230, /* value: field.offset */
    CMN700_E_NO_SUCH_FIELD = 231, /* value: field.offset */
    CMN700_E_FIELD_TOO_SMALL = 232, /* value: field.offset */
    CMN700_E_FIELD_IN_NO_NODE = 233, /* value: field.offset */
    CMN700_E_FIELD_NOT_IN_NODE = 234, /* node: id, value: field.offset */
    CMN700_E_STREAMS_WRITES = 235, /* node: requester */
    CMN700_E_MISALIGNED_REGION = 236, /* node: home, value: region */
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
    CMN700_E_WOULD_THROTTLE = 316, /* node: home */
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
    CMN700_E_WOULD_REMAP = 420, /* value: base_or_id(cause) */
    CMN700_E_WOULD_HIDE_WINDOW = 421, /* node: root, value: window.base */
    CMN700_E_LINK_TO_SELF = 500, /* value: gateway */
    CMN700_E_NO_LINK_TO = 501, /* value: chip */
    CMN700_E_SAME_HAID = 502, /* value: gateway */
    CMN700_E_FIXED_PORT_GROUPS = 503, /* value: gateway */
    CMN700_E_UNLIKE_AGGREGATE = 504, /* value: gateway */
    CMN700_E_CARRIES_SNOOPS = 505, /* value: other_gateway */
    CMN700_E_GATEWAY_NOT_APPLIED = 506, /* value: gateway */
    CMN700_E_UNKNOWN_RNF_TABLE = 507, /* node: home */
    CMN700_E_RENUMBERED_RNF = 508, /* node: id */
    CMN700_E_GATEWAY_TAKEN = 509, /* value: gateway */
    CMN700_E_OUTSIDE_DRAM = 510, /* value: base */
    CMN700_E_BAD_INTERLEAVE = 511, /* value: bytes */
    CMN700_E_RESERVED_FOR_LINK = 512, /* value: gateway */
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
 * A section of tuning. Write CMN700_DVM, CMN700_DOMAINS, CMN700_CBUSY, CMN700_MPAM or
 * CMN700_REGISTERS.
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
     * The addresses behind it, with no chip offset added. For several ranges, list it once for each.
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
     * The gateways to one chip that say this have the same ranges, and share the snoops.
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
 * Which DN serves which requesters.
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

/**
 * A field of a register, wherever each revision has it. Write CMN700_FIELD(register, field).
 */
typedef struct cmn700_field {
    uint32_t words[5];
} cmn700_field;

/**
 * A value for one field.
 */
typedef struct cmn700_assignment {
    struct cmn700_field field;
    uint64_t value;
    /**
     * By default, every working node that has the field.
     */
    struct cmn700_list_u16 nodes;
} cmn700_assignment;

/**
 * An array and its length, as from CMN700_LIST. Where a list is a table of the mesh, null `items`
 * keep that table. Any others replace it whole, even with a `count` of 0.
 */
typedef struct cmn700_list_assignment {
    const struct cmn700_assignment *items;
    size_t count;
} cmn700_list_assignment;

/**
 * Fields that no other section sets, for errata workarounds and a vendor's tuning.
 */
typedef struct cmn700_registers {
    /**
     * Where two set one field of one node, the later holds.
     */
    struct cmn700_list_assignment assignments;
} cmn700_registers;

/**
 * A part of DRAM whose memory lies behind gateways.
 */
typedef struct cmn700_cxl_range {
    uint64_t base;
    uint64_t size;
    /**
     * The logical IDs of 1, 2, 4, 8 or 16 gateways.
     */
    struct cmn700_list_u16 gateways;
    /**
     * How many bytes go to one gateway before the next: 64, the default, to 2 MiB.
     */
    uint32_t interleave;
    /**
     * Any of cmn700_property.
     */
    struct cmn700_number properties;
} cmn700_cxl_range;

/**
 * An array and its length, as from CMN700_LIST. Where a list is a table of the mesh, null `items`
 * keep that table. Any others replace it whole, even with a `count` of 0.
 */
typedef struct cmn700_list_cxl_range {
    const struct cmn700_cxl_range *items;
    size_t count;
} cmn700_list_cxl_range;

/**
 * All of a chip's CXL memory. It goes in a call that takes a map, even if that names nothing.
 */
typedef struct cmn700_cxl {
    /**
     * Added to every range, as in the map.
     */
    uint64_t offset;
    struct cmn700_list_cxl_range ranges;
} cmn700_cxl;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

extern const struct cmn700_tuning_kind cmn700_cbusy_kind;

extern const struct cmn700_tuning_kind cmn700_cxl_kind;

extern const struct cmn700_tuning_kind cmn700_domains_kind;

extern const struct cmn700_tuning_kind cmn700_dvm_kind;

extern const struct cmn700_tuning_kind cmn700_mpam_kind;

extern const struct cmn700_tuning_kind cmn700_registers_kind;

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

/* For CMN700_FIELD. */
#define CMN700_F_por_ccg_ha_aux_ctl_cg_disable 0xa080001, 0xa080001, 0xa080001, 0xa080001, 0x2000
#define CMN700_F_por_ccg_ha_aux_ctl_cxl_rspvhitv_force_uc 0x0, 0x0, 0x0, 0xa081601, 0x2000
#define CMN700_F_por_ccg_ha_aux_ctl_cxl_upd_snpcurr2snpdata 0x0, 0x0, 0x0, 0xa081901, 0x2000
#define CMN700_F_por_ccg_ha_aux_ctl_disable_cg_flopen 0xa080501, 0xa080501, 0xa080501, 0xa080501, 0x2000
#define CMN700_F_por_ccg_ha_aux_ctl_disable_chic_dmt 0xa080601, 0xa080601, 0xa080601, 0xa080601, 0x2000
#define CMN700_F_por_ccg_ha_aux_ctl_disable_cxl_hw_snoopdomain_reqack 0x0, 0x0, 0x0, 0xa081701, 0x2000
#define CMN700_F_por_ccg_ha_aux_ctl_disable_secure_access 0xa080401, 0xa080401, 0x0, 0x0, 0x2000
#define CMN700_F_por_ccg_ha_aux_ctl_early_compack_en 0xa080301, 0xa080301, 0xa080301, 0xa080301, 0x2000
#define CMN700_F_por_ccg_ha_aux_ctl_earlycomp_dis 0x0, 0x0, 0x0, 0xa081801, 0x2000
#define CMN700_F_por_ccg_ha_aux_ctl_max_dat_rspout_msgs 0x0, 0xa081402, 0xa081402, 0xa081402, 0x2000
#define CMN700_F_por_ccg_ha_aux_ctl_max_nd_rspout_msgs 0x0, 0xa081202, 0xa081202, 0xa081202, 0x2000
#define CMN700_F_por_ccg_ha_aux_ctl_num_copyback_crds 0xa080807, 0xa080807, 0x0, 0x0, 0x2000
#define CMN700_F_por_ccg_ha_aux_ctl_passive_buf_force_ue 0xa081101, 0xa081101, 0xa081101, 0xa081101, 0x2000
#define CMN700_F_por_ccg_ha_aux_ctl_remote_chia_rnf_present 0xa080201, 0xa080201, 0xa080201, 0xa080201, 0x2000
#define CMN700_F_por_ccg_ha_aux_ctl_snoop_dataret_disable 0xa080101, 0xa080101, 0xa080101, 0xa080101, 0x2000
#define CMN700_F_por_ccg_ha_aux_ctl_snpreq_copyback_haz_en 0xa081001, 0xa081001, 0xa081001, 0xa081001, 0x2000
#define CMN700_F_por_ccg_ha_aux_ctl_spcl_copyback_crd_en 0xa080f01, 0xa080f01, 0x0, 0x0, 0x2000
#define CMN700_F_por_ccg_ha_cfg_ctl_ns_override 0x0, 0x0, 0x0, 0xa000601, 0x2000
#define CMN700_F_por_ccg_ha_cfg_ctl_ns_override_en 0x0, 0x0, 0x0, 0xa000501, 0x2000
#define CMN700_F_por_ccg_ha_cfg_ctl_qos_override 0xa000104, 0xa000104, 0xa000104, 0xa000104, 0x2000
#define CMN700_F_por_ccg_ha_cfg_ctl_qos_override_en 0xa000001, 0xa000001, 0xa000001, 0xa000001, 0x2000
#define CMN700_F_por_ccg_ha_secure_register_groups_override_cfg_ctl 0x9800301, 0x9800301, 0x9800301, 0x9800301, 0x2000
#define CMN700_F_por_ccg_ha_secure_register_groups_override_ldid_ctl 0x9800001, 0x9800001, 0x9800001, 0x9800001, 0x2000
#define CMN700_F_por_ccg_ha_secure_register_groups_override_linkid_ctl 0x9800101, 0x9800101, 0x9800101, 0x9800101, 0x2000
#define CMN700_F_por_ccg_ha_secure_register_groups_override_mpam_ctl 0x9800201, 0x9800201, 0x9800201, 0x9800201, 0x2000
#define CMN700_F_por_ccg_ha_secure_register_groups_override_ras_secure_access_override 0x9800701, 0x0, 0x0, 0x0, 0x2000
#define CMN700_F_por_ccg_ra_aux_ctl_cg_disable 0xa080001, 0xa080001, 0xa080001, 0xa080001, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_cxsa_send_pftchtgt_useful 0x0, 0x0, 0x0, 0xa081f01, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_devnr_ord_wfc 0xa080301, 0xa080301, 0xa080301, 0xa080301, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_dis_3hop_dbid_order 0x0, 0x0, 0x0, 0xa081101, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_dis_cxl_typ3_snpop 0xa081201, 0xa081201, 0xa081201, 0xa081201, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_dis_cxsa_early_write_comp 0xa080a01, 0xa080a01, 0xa080a01, 0xa080a01, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_dis_dbiddispq_rsp 0xa080901, 0xa080901, 0xa080901, 0xa080901, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_dis_rdreqchain 0xa080701, 0xa080701, 0xa080701, 0xa080701, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_dis_rem_secure_access 0xa080501, 0xa080501, 0xa080501, 0xa080501, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_dis_rnid_early_wrcomp 0xa080f01, 0xa080f01, 0xa080f01, 0xa080f01, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_dis_rnid_tnl_retry_trk 0xa080e01, 0xa080e01, 0xa080e01, 0xa080e01, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_dis_sep_pcie_rd_chain 0xa081101, 0xa081101, 0x0, 0x0, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_dis_sep_pcie_wr_chain 0xa081001, 0xa081001, 0x0, 0x0, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_dis_stash_prop 0xa081401, 0xa081401, 0xa081401, 0xa081401, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_dis_stash_sep_prop 0xa081501, 0xa081501, 0xa081501, 0xa081501, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_dis_wrreqchain 0xa080801, 0xa080801, 0xa080801, 0xa080801, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_disable_3hop_wr_flow 0x0, 0x0, 0x0, 0xa081d01, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_disable_backsnoop_hns 0x0, 0x0, 0x0, 0xa082001, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_disables_combined_wcmo 0x0, 0x0, 0x0, 0xa081e01, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_dwngrd_chie_snps 0xa081b01, 0xa081b01, 0xa081b01, 0xa081b01, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_early_compack_en 0xa080201, 0xa080201, 0xa080201, 0xa080201, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_early_rdrcpt_en 0xa080101, 0xa080101, 0xa080101, 0xa080101, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_ignore_likyshared_weore 0xa081a01, 0xa081a01, 0xa081a01, 0xa081a01, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_max_dat_reqout_msgs 0xa081802, 0xa081802, 0xa081802, 0xa081802, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_max_nd_reqout_msgs 0xa081602, 0xa081602, 0xa081602, 0xa081602, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_owo_stream_dis 0xa080b01, 0xa080b01, 0xa080b01, 0xa080b01, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_prst_sepresp_en 0xa080d01, 0xa080d01, 0xa080d01, 0xa080d01, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_r2byp_en 0xa080601, 0xa080601, 0xa080601, 0xa080601, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_remote_rni_present 0xa081301, 0xa081301, 0xa081301, 0xa081301, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_sameaddr_ord_wfc 0xa080401, 0xa080401, 0xa080401, 0xa080401, 0x1000
#define CMN700_F_por_ccg_ra_aux_ctl_set_all_pcie_wr_wlast 0xa081c01, 0xa081c01, 0xa081c01, 0xa081c01, 0x1000
#define CMN700_F_por_ccg_ra_cfg_ctl_ccix_writeevict_or_evict 0xa000a01, 0xa000a01, 0xa000a01, 0xa000a01, 0x1000
#define CMN700_F_por_ccg_ra_cfg_ctl_num_outstanding_hns_snp 0x0, 0x0, 0x0, 0xa000b07, 0x1000
#define CMN700_F_por_ccg_ra_cfg_ctl_pcie_nonqos15_entry_rsv_en 0xa000201, 0xa000201, 0xa000201, 0xa000201, 0x1000
#define CMN700_F_por_ccg_ra_cfg_ctl_pcie_qos15_entry_rsv_en 0xa000001, 0xa000001, 0xa000001, 0xa000001, 0x1000
#define CMN700_F_por_ccg_ra_cfg_ctl_qos15_entry_rsv_en 0xa000101, 0xa000101, 0xa000101, 0xa000101, 0x1000
#define CMN700_F_por_ccg_ra_secure_register_groups_override_cfg_ctl 0x9800001, 0x9800001, 0x9800001, 0x9800001, 0x1000
#define CMN700_F_por_ccg_ra_secure_register_groups_override_ldid_ctl 0x9800301, 0x9800301, 0x9800301, 0x9800301, 0x1000
#define CMN700_F_por_ccg_ra_secure_register_groups_override_linkid_ctl 0x9800201, 0x9800201, 0x9800201, 0x9800201, 0x1000
#define CMN700_F_por_ccg_ra_secure_register_groups_override_rasam_ctl 0x9800101, 0x9800101, 0x9800101, 0x9800101, 0x1000
#define CMN700_F_por_ccla_aux_ctl_cg_disable 0xb080001, 0xb080001, 0xb080001, 0xb080001, 0x4000
#define CMN700_F_por_ccla_aux_ctl_crdgnt_crd_count_th 0xb082803, 0xb082803, 0xb082803, 0xb082803, 0x4000
#define CMN700_F_por_ccla_aux_ctl_crdgnt_cycle_count_th 0xb082c03, 0xb082c03, 0xb082c03, 0xb082c03, 0x4000
#define CMN700_F_por_ccla_aux_ctl_disable_byteen_parity_err 0xb080101, 0xb080101, 0xb080101, 0xb080101, 0x4000
#define CMN700_F_por_ccla_aux_ctl_disable_viral_err_report 0x0, 0xb080201, 0xb080201, 0xb080201, 0x4000
#define CMN700_F_por_ccla_aux_ctl_enable_cxl_regs_apb_access 0x0, 0x0, 0x0, 0xb080301, 0x4000
#define CMN700_F_por_ccla_aux_ctl_lcrdgnt_cycle_count_th 0x0, 0xb083003, 0xb083003, 0xb083003, 0x4000
#define CMN700_F_por_ccla_aux_ctl_misc_starv_th 0xb082403, 0x0, 0x0, 0x0, 0x4000
#define CMN700_F_por_ccla_aux_ctl_req_starv_th 0xb081c03, 0x0, 0x0, 0x0, 0x4000
#define CMN700_F_por_ccla_aux_ctl_reqrsp_starv_th 0xb081003, 0x0, 0x0, 0x0, 0x4000
#define CMN700_F_por_ccla_aux_ctl_rspdat_starv_th 0xb080c03, 0x0, 0x0, 0x0, 0x4000
#define CMN700_F_por_ccla_aux_ctl_snp_starv_th 0xb082003, 0x0, 0x0, 0x0, 0x4000
#define CMN700_F_por_ccla_aux_ctl_snpdat_starv_th 0xb081403, 0x0, 0x0, 0x0, 0x4000
#define CMN700_F_por_ccla_aux_ctl_snprsp_starv_th 0xb081803, 0x0, 0x0, 0x0, 0x4000
#define CMN700_F_por_ccla_cfg_ctl_cxl_cache_en 0xb000501, 0xb000501, 0xb000501, 0xb000501, 0x4000
#define CMN700_F_por_ccla_cfg_ctl_cxl_mem_en 0xb000401, 0xb000401, 0xb000401, 0xb000401, 0x4000
#define CMN700_F_por_ccla_cfg_ctl_cxl_type 0xb000202, 0xb000202, 0xb000202, 0xb000202, 0x4000
#define CMN700_F_por_ccla_cfg_ctl_ha_cxl_type 0x0, 0x0, 0x0, 0xb001902, 0x4000
#define CMN700_F_por_ccla_cfg_ctl_la_device_mode_en 0xb000101, 0xb000101, 0xb000101, 0xb000101, 0x4000
#define CMN700_F_por_ccla_cfg_ctl_link0_weight 0xb001003, 0xb001003, 0xb001003, 0xb001003, 0x4000
#define CMN700_F_por_ccla_cfg_ctl_link1_weight 0xb001303, 0xb001303, 0xb001303, 0xb001303, 0x4000
#define CMN700_F_por_ccla_cfg_ctl_link2_weight 0xb001603, 0xb001603, 0xb001603, 0xb001603, 0x4000
#define CMN700_F_por_ccla_cfg_ctl_linkend_arb_cnt 0x0, 0x0, 0x0, 0xb001b08, 0x4000
#define CMN700_F_por_ccla_cfg_ctl_smp_link0_viral_prop_en 0x0, 0x0, 0x0, 0xb000801, 0x4000
#define CMN700_F_por_ccla_cfg_ctl_smp_link1_viral_prop_en 0x0, 0x0, 0x0, 0xb000901, 0x4000
#define CMN700_F_por_ccla_cfg_ctl_smp_link2_viral_prop_en 0x0, 0x0, 0x0, 0xb000a01, 0x4000
#define CMN700_F_por_ccla_secure_register_groups_override_cfg_ctl 0x9880001, 0x9880001, 0x9880001, 0x9880001, 0x4000
#define CMN700_F_por_ccla_secure_register_groups_override_cxlerrinj_ctl 0x0, 0x9880601, 0x9880601, 0x9880601, 0x4000
#define CMN700_F_por_ccla_secure_register_groups_override_cxllink_ctl 0x0, 0x9880401, 0x9880401, 0x9880401, 0x4000
#define CMN700_F_por_ccla_secure_register_groups_override_linkid_ctl 0x9880201, 0x9880201, 0x9880201, 0x9880201, 0x4000
#define CMN700_F_por_ccla_secure_register_groups_override_portid_ctl 0x9880301, 0x9880301, 0x9880301, 0x9880301, 0x4000
#define CMN700_F_por_ccla_secure_register_groups_override_ras_secure_access_override 0x0, 0x9880701, 0x9880701, 0x9880701, 0x4000
#define CMN700_F_por_ccla_secure_register_groups_override_ull_ctl 0x0, 0x9880501, 0x9880501, 0x9880501, 0x4000
#define CMN700_F_por_cfgm_secure_access_configure_secure_access 0x9800002, 0x9800002, 0x9800002, 0x9800002, 0x20000002
#define CMN700_F_por_cfgm_secure_register_groups_override_ras_secure_access_override 0x9880701, 0x9880701, 0x9880701, 0x9880701, 0x2
#define CMN700_F_por_cxg_ha_secure_register_groups_override_cfg_ctl 0x9800301, 0x9800301, 0x9800301, 0x9800301, 0x40000
#define CMN700_F_por_cxg_ha_secure_register_groups_override_ldid_ctl 0x9800001, 0x9800001, 0x9800001, 0x9800001, 0x40000
#define CMN700_F_por_cxg_ha_secure_register_groups_override_linkid_ctl 0x9800101, 0x9800101, 0x9800101, 0x9800101, 0x40000
#define CMN700_F_por_cxg_ha_secure_register_groups_override_mpam_ctl 0x9800201, 0x9800201, 0x9800201, 0x9800201, 0x40000
#define CMN700_F_por_cxg_ha_secure_register_groups_override_ras_secure_access_override 0x9800701, 0x9800701, 0x9800701, 0x9800701, 0x40000
#define CMN700_F_por_dn_aux_ctl_disable_clk_gating 0xa080101, 0xa080101, 0xa080101, 0xa080101, 0x8
#define CMN700_F_por_dn_aux_ctl_disable_rxreq_crd_stealing 0xa080501, 0xa080501, 0xa080501, 0xa080501, 0x8
#define CMN700_F_por_dn_cfg_ctl_rxsnp_starv_cnt 0xa000105, 0xa000105, 0xa000105, 0xa000105, 0x8
#define CMN700_F_por_dn_cfg_ctl_txsnp_pend_cnt 0x0, 0x0, 0x0, 0xa000802, 0x20000008
#define CMN700_F_por_dn_secure_register_groups_override_cfg_ctl 0x9800101, 0x9800101, 0x9800101, 0x9800101, 0x8
#define CMN700_F_por_hnf_aux_ctl_1_always_dbidcomp_ha_en 0x0, 0x0, 0x0, 0xa102601, 0x10
#define CMN700_F_por_hnf_aux_ctl_1_be_all_ones_opt_dis 0xa101901, 0xa101901, 0xa101901, 0xa101901, 0x10
#define CMN700_F_por_hnf_aux_ctl_1_chic_rdnosnpsep_dis 0xa100001, 0xa100001, 0xa100001, 0xa100001, 0x10
#define CMN700_F_por_hnf_aux_ctl_1_class_based_pocq_arb_dis 0x0, 0xa101d07, 0xa101d07, 0xa101d07, 0x10
#define CMN700_F_por_hnf_aux_ctl_1_force_flush_ewa0_en 0xa100201, 0xa100201, 0xa100201, 0xa100201, 0x10
#define CMN700_F_por_hnf_aux_ctl_1_force_flush_pcmo_deep_en 0xa100401, 0xa100401, 0xa100401, 0xa100401, 0x10
#define CMN700_F_por_hnf_aux_ctl_1_force_flush_pcmo_en 0xa100301, 0xa100301, 0xa100301, 0xa100301, 0x10
#define CMN700_F_por_hnf_aux_ctl_1_l3_replay_slow_mode_cnt_limit 0xa101702, 0xa101702, 0xa101702, 0xa101702, 0x10
#define CMN700_F_por_hnf_aux_ctl_1_l3_replay_slow_mode_en 0xa101601, 0xa101601, 0xa101601, 0xa101601, 0x10
#define CMN700_F_por_hnf_aux_ctl_1_max_snoops_per_ha 0x0, 0x0, 0x0, 0xa10280a, 0x10
#define CMN700_F_por_hnf_aux_ctl_1_mc_wr_l3byp_dis 0x0, 0xa102401, 0xa102401, 0xa102401, 0x10
#define CMN700_F_por_hnf_aux_ctl_1_mpam_softlim_value 0xa100502, 0xa100502, 0xa100502, 0xa100502, 0x10
#define CMN700_F_por_hnf_aux_ctl_1_mte_memattr_cache_mode_en 0xa101001, 0xa101001, 0xa101001, 0xa101001, 0x10
#define CMN700_F_por_hnf_aux_ctl_1_mte_memattr_nc_tag_drop_en 0xa101401, 0xa101401, 0xa101401, 0xa101401, 0x10
#define CMN700_F_por_hnf_aux_ctl_1_mte_wrnosnp_txr_tag_drop_en 0x0, 0xa101101, 0xa101101, 0xa101101, 0x10
#define CMN700_F_por_hnf_aux_ctl_1_nc_cmo_atomics_snpme_en 0xa101c01, 0xa101b01, 0xa101b01, 0xa101b01, 0x10
#define CMN700_F_por_hnf_aux_ctl_1_nonalloc_wr_snpclninv_dis 0xa101a01, 0xa101a01, 0xa101a01, 0xa101a01, 0x10
#define CMN700_F_por_hnf_aux_ctl_1_sf_precise_setway_en 0xa101501, 0xa101501, 0xa101501, 0xa101501, 0x10
#define CMN700_F_por_hnf_aux_ctl_1_slc_repl_hint_use_en 0xa100701, 0xa100701, 0xa100701, 0xa100701, 0x10
#define CMN700_F_por_hnf_aux_ctl_1_txrsp_comp_bypass_dis 0xa101d01, 0xa101c01, 0xa101c01, 0xa101c01, 0x10
#define CMN700_F_por_hnf_aux_ctl_cg_disable 0xa080c01, 0xa080c01, 0xa080c01, 0xa080c01, 0x10
#define CMN700_F_por_hnf_aux_ctl_class_l3_arb_disable 0xa083e01, 0x0, 0x0, 0x0, 0x10
#define CMN700_F_por_hnf_aux_ctl_class_mc_arb_disable 0xa083f01, 0x0, 0x0, 0x0, 0x10
#define CMN700_F_por_hnf_aux_ctl_cu_excl_opt_en 0xa082401, 0xa082401, 0xa082401, 0xa082401, 0x10
#define CMN700_F_por_hnf_aux_ctl_dct_disable 0xa080f01, 0xa080f01, 0xa080f01, 0xa080f01, 0x10
#define CMN700_F_por_hnf_aux_ctl_dis_likelysh 0xa080801, 0xa080801, 0xa080801, 0xa080801, 0x10
#define CMN700_F_por_hnf_aux_ctl_dis_seqreq_coll 0xa080901, 0xa080901, 0xa080901, 0xa080901, 0x10
#define CMN700_F_por_hnf_aux_ctl_dis_snp_once 0xa080601, 0xa080601, 0xa080601, 0xa080601, 0x10
#define CMN700_F_por_hnf_aux_ctl_frz_mon_on_ovfl 0xa080a01, 0xa080a01, 0xa080a01, 0xa080a01, 0x10
#define CMN700_F_por_hnf_aux_ctl_honor_ewa 0xa080101, 0xa080101, 0xa080101, 0xa080101, 0x10
#define CMN700_F_por_hnf_aux_ctl_io_read_no_alloc 0xa080401, 0xa080401, 0xa080401, 0xa080401, 0x10
#define CMN700_F_por_hnf_aux_ctl_mru_excl_lsc_ctl 0x0, 0xa083e02, 0xa083e02, 0xa083e02, 0x10
#define CMN700_F_por_hnf_aux_ctl_no_wu_alloc 0xa080201, 0xa080201, 0xa080201, 0xa080201, 0x10
#define CMN700_F_por_hnf_aux_ctl_non_sh_no_alloc 0xa080501, 0xa080501, 0xa080501, 0xa080501, 0x10
#define CMN700_F_por_hnf_aux_ctl_ord_stash_datapull_en 0xa083801, 0x0, 0x0, 0x0, 0x10
#define CMN700_F_por_hnf_aux_ctl_ord_stash_disable 0x0, 0xa083801, 0xa083801, 0xa083801, 0x10
#define CMN700_F_por_hnf_aux_ctl_poc_atomic_fwd_dis 0xa083901, 0xa083901, 0xa083901, 0xa083901, 0x10
#define CMN700_F_por_hnf_aux_ctl_poison_intr_en 0xa081001, 0xa081001, 0xa081001, 0xa081001, 0x10
#define CMN700_F_por_hnf_aux_ctl_rd_excl_opt_en 0xa082001, 0xa082001, 0xa082001, 0xa082001, 0x10
#define CMN700_F_por_hnf_aux_ctl_rpu_to_rnsd_enable 0xa083c01, 0xa083c01, 0xa083c01, 0xa083c01, 0x10
#define CMN700_F_por_hnf_aux_ctl_sf_snp_vec_disable 0xa082801, 0xa082801, 0xa082801, 0xa082801, 0x10
#define CMN700_F_por_hnf_aux_ctl_shared_intv_disable 0xa083701, 0xa083701, 0xa083701, 0xa083701, 0x10
#define CMN700_F_por_hnf_aux_ctl_slc_ecc_pipe_mode_dis 0xa083d01, 0xa083d01, 0xa083d01, 0xa083d01, 0x10
#define CMN700_F_por_hnf_aux_ctl_slc_lru_dualmode_insert_value 0xa083302, 0xa083302, 0xa083302, 0xa083302, 0x10
#define CMN700_F_por_hnf_aux_ctl_slc_lru_sel_cnt_value 0xa082d02, 0xa082d02, 0xa082d02, 0xa082d02, 0x10
#define CMN700_F_por_hnf_aux_ctl_slc_lru_set_groups 0xa082b02, 0xa082b02, 0xa082b02, 0xa082b02, 0x10
#define CMN700_F_por_hnf_aux_ctl_slc_lru_slcsrc_insert_value 0xa082f02, 0xa082f02, 0xa082f02, 0xa082f02, 0x10
#define CMN700_F_por_hnf_aux_ctl_slc_lru_staticmode_insert_value 0xa083102, 0xa083102, 0xa083102, 0xa083102, 0x10
#define CMN700_F_por_hnf_aux_ctl_slc_lru_victim_disable 0xa082a01, 0xa082a01, 0xa082a01, 0xa082a01, 0x10
#define CMN700_F_por_hnf_aux_ctl_slc_mpamid_as_lru_thread 0xa083601, 0xa083601, 0xa083601, 0xa083601, 0x10
#define CMN700_F_por_hnf_aux_ctl_slc_por_init_disable 0xa080b01, 0xa080b01, 0xa080b01, 0xa080b01, 0x10
#define CMN700_F_por_hnf_aux_ctl_slc_ta_lru_enable 0xa083501, 0xa083501, 0xa083501, 0xa083501, 0x10
#define CMN700_F_por_hnf_aux_ctl_slc_victim_qos_high 0xa082901, 0xa082901, 0xa082901, 0xa082901, 0x10
#define CMN700_F_por_hnf_aux_ctl_stash_datapull_disable 0xa082701, 0x0, 0x0, 0x0, 0x10
#define CMN700_F_por_hnf_aux_ctl_stash_disable 0xa080701, 0xa080701, 0xa080701, 0xa080701, 0x10
#define CMN700_F_por_hnf_aux_ctl_wlu_alloc_on_hit 0xa080e01, 0xa080e01, 0xa080e01, 0xa080e01, 0x10
#define CMN700_F_por_hnf_cfg_ctl_alloc_on_pcie_wr_ptl 0x0, 0x0, 0x0, 0xa002b01, 0x10
#define CMN700_F_por_hnf_cfg_ctl_data_ecc_scrub_disable 0x0, 0x0, 0x0, 0xa000701, 0x10
#define CMN700_F_por_hnf_cfg_ctl_delay_cacheable_wns_comp 0x0, 0x0, 0x0, 0xa002c01, 0x10
#define CMN700_F_por_hnf_cfg_ctl_dmt_disable 0xa000b01, 0xa000b01, 0xa000b01, 0xa000b01, 0x10
#define CMN700_F_por_hnf_cfg_ctl_ecc_disable 0xa000001, 0xa000001, 0xa000001, 0xa000001, 0x10
#define CMN700_F_por_hnf_cfg_ctl_lbt_honor_wr_alloc_on_hit 0x0, 0x0, 0x0, 0xa002a01, 0x10
#define CMN700_F_por_hnf_cfg_ctl_metadata_mode_dis 0xa002401, 0xa002401, 0xa002401, 0xa002401, 0x10
#define CMN700_F_por_hnf_cfg_ctl_mte_mode_dis 0xa001801, 0xa001801, 0xa001801, 0xa001801, 0x10
#define CMN700_F_por_hnf_cfg_ctl_mte_no_sn_match 0x0, 0x0, 0x0, 0xa003001, 0x10
#define CMN700_F_por_hnf_cfg_ctl_ncdevcmo_mc_comp 0xa000801, 0xa000801, 0xa000801, 0xa000801, 0x10
#define CMN700_F_por_hnf_cfg_ctl_ocm_allways_en 0xa000a01, 0xa000a01, 0xa000a01, 0xa000a01, 0x10
#define CMN700_F_por_hnf_cfg_ctl_ocm_en 0xa000901, 0xa000901, 0xa000901, 0xa000901, 0x10
#define CMN700_F_por_hnf_cfg_ctl_pcmo_pop_en 0xa000c01, 0xa000c01, 0xa000c01, 0xa000c01, 0x10
#define CMN700_F_por_hnf_cfg_ctl_pois_dis 0xa000201, 0xa000201, 0xa000201, 0xa000201, 0x10
#define CMN700_F_por_hnf_cfg_ctl_poison_on_mem_addr_dec_err_en 0x0, 0x0, 0x0, 0xa002e01, 0x10
#define CMN700_F_por_hnf_cfg_ctl_rd_migrate_on_sfmiss 0x0, 0x0, 0x0, 0xa002f01, 0x10
#define CMN700_F_por_hnf_cfg_ctl_rnf_wr_alloc_on_hit 0x0, 0x0, 0x0, 0xa002801, 0x10
#define CMN700_F_por_hnf_cfg_ctl_rni_wr_alloc_on_hit 0x0, 0x0, 0x0, 0xa002901, 0x10
#define CMN700_F_por_hnf_cfg_ctl_sf_ecc_scrub_disable 0xa000601, 0xa000601, 0xa000601, 0xa000601, 0x10
#define CMN700_F_por_hnf_cfg_ctl_sf_rnf_vec_precise_mode_en 0xa002201, 0xa002201, 0xa002201, 0xa002201, 0x10
#define CMN700_F_por_hnf_cfg_ctl_slc_tag_ecc_scrub_disable 0xa000401, 0xa000401, 0xa000401, 0xa000401, 0x10
#define CMN700_F_por_hnf_cfg_ctl_slc_victim_clean_tag_transfer_en 0x0, 0x0, 0x0, 0xa003301, 0x10
#define CMN700_F_por_hnf_cfg_ctl_stash_snp_dis 0x0, 0xa002601, 0xa002601, 0xa002601, 0x10
#define CMN700_F_por_hnf_cfg_ctl_ue_on_mem_addr_dec_err 0x0, 0x0, 0x0, 0xa002d01, 0x10
#define CMN700_F_por_hnf_cfg_ctl_use_excl_mon_snoopable_en 0x0, 0x0, 0x0, 0xa003201, 0x10
#define CMN700_F_por_hnf_class_ctl_rxreq_class_sel 0x10380003, 0x10380003, 0x0, 0x10400003, 0x10
#define CMN700_F_por_hnf_class_pocq_arb_weight_ctl_pocq_arb_class0_weight 0x10500005, 0x10500005, 0x10500005, 0x10500005, 0x10
#define CMN700_F_por_hnf_class_pocq_arb_weight_ctl_pocq_arb_class1_weight 0x10500805, 0x10500805, 0x10500805, 0x10500805, 0x10
#define CMN700_F_por_hnf_class_pocq_arb_weight_ctl_pocq_arb_class2_weight 0x10501005, 0x10501005, 0x10501005, 0x10501005, 0x10
#define CMN700_F_por_hnf_class_pocq_arb_weight_ctl_pocq_arb_class3_weight 0x10501805, 0x10501805, 0x10501805, 0x10501805, 0x10
#define CMN700_F_por_hnf_class_pocq_arb_weight_ctl_pocq_arb_other_weight 0x10502805, 0x10502805, 0x10502805, 0x10502805, 0x10
#define CMN700_F_por_hnf_class_pocq_arb_weight_ctl_pocq_arb_seq_weight 0x10502005, 0x10502005, 0x10502005, 0x10502005, 0x10
#define CMN700_F_por_hnf_class_retry_weight_ctl_retry_class0_weight 0x10580005, 0x10580005, 0x10580005, 0x10580005, 0x10
#define CMN700_F_por_hnf_class_retry_weight_ctl_retry_class1_weight 0x10580805, 0x10580805, 0x10580805, 0x10580805, 0x10
#define CMN700_F_por_hnf_class_retry_weight_ctl_retry_class2_weight 0x10581005, 0x10581005, 0x10581005, 0x10581005, 0x10
#define CMN700_F_por_hnf_class_retry_weight_ctl_retry_class3_weight 0x10581805, 0x10581805, 0x10581805, 0x10581805, 0x10
#define CMN700_F_por_hnf_lbt_aux_ctl_cs_lcc_drop_enable 0x0, 0x0, 0x0, 0xa383601, 0x10
#define CMN700_F_por_hnf_lbt_aux_ctl_forwarding_snp_disable 0x0, 0x0, 0x0, 0xa380101, 0x10
#define CMN700_F_por_hnf_lbt_aux_ctl_lbt_dct_disable 0x0, 0x0, 0x0, 0xa380001, 0x10
#define CMN700_F_por_hnf_lbt_aux_ctl_lcc_clean_victim_disable 0x0, 0x0, 0x0, 0xa383301, 0x10
#define CMN700_F_por_hnf_lbt_aux_ctl_req_op_downgrade 0x0, 0x0, 0x0, 0xa38140a, 0x10
#define CMN700_F_por_hnf_lbt_aux_ctl_send_compack_aft_alldat 0x0, 0x0, 0x0, 0xa383901, 0x10
#define CMN700_F_por_hnf_lbt_aux_ctl_sf_victim_lcc_lookup_disable 0x0, 0x0, 0x0, 0xa383201, 0x10
#define CMN700_F_por_hnf_lbt_aux_ctl_sf_way_reserve_disable 0x0, 0x0, 0x0, 0xa383501, 0x10
#define CMN700_F_por_hnf_lbt_aux_ctl_slc_way_reserve_disable 0x0, 0x0, 0x0, 0xa383401, 0x10
#define CMN700_F_por_hnf_lbt_aux_ctl_snp_opcode_disable 0x0, 0x0, 0x0, 0xa38030a, 0x10
#define CMN700_F_por_hnf_lbt_aux_ctl_stashing_snp_disable 0x0, 0x0, 0x0, 0xa380201, 0x10
#define CMN700_F_por_hnf_lbt_aux_ctl_txreq_cu_full_be_disable 0x0, 0x0, 0x0, 0xa383801, 0x10
#define CMN700_F_por_hnf_lbt_aux_ctl_txreq_mru_disable 0x0, 0x0, 0x0, 0xa383001, 0x10
#define CMN700_F_por_hnf_lbt_cbusy_ctl_cbusy_lbt_mode_cnt 0x0, 0x0, 0x0, 0x10180002, 0x20000010
#define CMN700_F_por_hnf_lbt_cfg_ctl_dirty_victim_non_alloc_en 0x0, 0x0, 0x0, 0xa300401, 0x10
#define CMN700_F_por_hnf_lbt_cfg_ctl_ds_weoe_no_data_enable 0x0, 0x0, 0x0, 0xa300301, 0x10
#define CMN700_F_por_hnf_lbt_cfg_ctl_lbt_dmt_disable 0x0, 0x0, 0x0, 0xa300001, 0x10
#define CMN700_F_por_hnf_lbt_cfg_ctl_lbt_lb_pbha_downstream_rxdat_enable 0x0, 0x0, 0x0, 0xa300201, 0x10
#define CMN700_F_por_hnf_lbt_cfg_ctl_lcc_cmax_allowed 0x0, 0x0, 0x0, 0xa301007, 0x10
#define CMN700_F_por_hnf_lbt_cfg_ctl_slc_cmax_allowed 0x0, 0x0, 0x0, 0xa300807, 0x10
#define CMN700_F_por_hnf_mpam_s_secure_register_groups_override_mpam 0x9800601, 0x9800601, 0x9800601, 0x9800601, 0x20
#define CMN700_F_por_hnf_pocq_alloc_class_contended_min_pocq_contended_min_class0 0x10300008, 0x10300008, 0x10300008, 0x10300008, 0x10
#define CMN700_F_por_hnf_pocq_alloc_class_contended_min_pocq_contended_min_class1 0x10300808, 0x10300808, 0x10300808, 0x10300808, 0x10
#define CMN700_F_por_hnf_pocq_alloc_class_contended_min_pocq_contended_min_class2 0x10301008, 0x10301008, 0x10301008, 0x10301008, 0x10
#define CMN700_F_por_hnf_pocq_alloc_class_contended_min_pocq_contended_min_class3 0x10301808, 0x10301808, 0x10301808, 0x10301808, 0x10
#define CMN700_F_por_hnf_pocq_alloc_class_dedicated_pocq_dedciated_class0 0x10200008, 0x10200008, 0x10200008, 0x10200008, 0x10
#define CMN700_F_por_hnf_pocq_alloc_class_dedicated_pocq_dedciated_class1 0x10200808, 0x10200808, 0x10200808, 0x10200808, 0x10
#define CMN700_F_por_hnf_pocq_alloc_class_dedicated_pocq_dedciated_class2 0x10201008, 0x10201008, 0x10201008, 0x10201008, 0x10
#define CMN700_F_por_hnf_pocq_alloc_class_dedicated_pocq_dedciated_class3 0x10201808, 0x10201808, 0x10201808, 0x10201808, 0x10
#define CMN700_F_por_hnf_pocq_alloc_class_max_allowed_pocq_max_allowed_class0 0x10280008, 0x10280008, 0x10280008, 0x10280008, 0x10
#define CMN700_F_por_hnf_pocq_alloc_class_max_allowed_pocq_max_allowed_class1 0x10280808, 0x10280808, 0x10280808, 0x10280808, 0x10
#define CMN700_F_por_hnf_pocq_alloc_class_max_allowed_pocq_max_allowed_class2 0x10281008, 0x10281008, 0x10281008, 0x10281008, 0x10
#define CMN700_F_por_hnf_pocq_alloc_class_max_allowed_pocq_max_allowed_class3 0x10281808, 0x10281808, 0x10281808, 0x10281808, 0x10
#define CMN700_F_por_hnf_pocq_alloc_misc_max_allowed_pocq_max_allowed_seq 0x0, 0x0, 0x0, 0x10380808, 0x20000010
#define CMN700_F_por_hnf_pocq_alloc_misc_max_allowed_pocq_max_allowed_snpreq 0x0, 0x0, 0x0, 0x10380008, 0x10
#define CMN700_F_por_hnf_pocq_misc_retry_weight_ctl_pocq_l1_flushreq_weight 0x0, 0x0, 0x0, 0x10602005, 0x10
#define CMN700_F_por_hnf_pocq_misc_retry_weight_ctl_pocq_l1_otherreq_weight 0x0, 0x0, 0x0, 0x10602805, 0x10
#define CMN700_F_por_hnf_pocq_misc_retry_weight_ctl_pocq_l1_seq_hbtreq_weight 0x0, 0x0, 0x0, 0x10601005, 0x10
#define CMN700_F_por_hnf_pocq_misc_retry_weight_ctl_pocq_l1_seq_lbtreq_weight 0x0, 0x0, 0x0, 0x10601805, 0x10
#define CMN700_F_por_hnf_pocq_misc_retry_weight_ctl_pocq_l2_otherreq_weight 0x0, 0x0, 0x0, 0x10600805, 0x10
#define CMN700_F_por_hnf_pocq_misc_retry_weight_ctl_pocq_l2_snpreq_weight 0x0, 0x0, 0x0, 0x10600005, 0x10
#define CMN700_F_por_hnf_pocq_qos_class_ctl_pocq_class0_qos_max 0x10400404, 0x10400404, 0x0, 0x10480404, 0x10
#define CMN700_F_por_hnf_pocq_qos_class_ctl_pocq_class0_qos_min 0x10400004, 0x10400004, 0x0, 0x10480004, 0x10
#define CMN700_F_por_hnf_pocq_qos_class_ctl_pocq_class1_qos_max 0x10400c04, 0x10400c04, 0x0, 0x10480c04, 0x10
#define CMN700_F_por_hnf_pocq_qos_class_ctl_pocq_class1_qos_min 0x10400804, 0x10400804, 0x0, 0x10480804, 0x10
#define CMN700_F_por_hnf_pocq_qos_class_ctl_pocq_class2_qos_max 0x10401404, 0x10401404, 0x0, 0x10481404, 0x10
#define CMN700_F_por_hnf_pocq_qos_class_ctl_pocq_class2_qos_min 0x10401004, 0x10401004, 0x0, 0x10481004, 0x10
#define CMN700_F_por_hnf_pocq_qos_class_ctl_pocq_class3_qos_max 0x10401c04, 0x10401c04, 0x0, 0x10481c04, 0x10
#define CMN700_F_por_hnf_pocq_qos_class_ctl_pocq_class3_qos_min 0x10401804, 0x10401804, 0x0, 0x10481804, 0x10
#define CMN700_F_por_hnf_qos_reservation_seq_qos_max_cnt 0xa882007, 0xa882007, 0x0, 0x0, 0x10
#define CMN700_F_por_hnf_r2_aux_ctl_be_all_ones_opt_dis 0xa101901, 0xa101901, 0xa101901, 0xa101901, 0x10
#define CMN700_F_por_hnf_r2_aux_ctl_chic_rdnosnpsep_dis 0xa100001, 0xa100001, 0xa100001, 0xa100001, 0x10
#define CMN700_F_por_hnf_r2_aux_ctl_class_based_pocq_arb_dis 0x0, 0xa101d07, 0xa101d07, 0xa101d07, 0x10
#define CMN700_F_por_hnf_r2_aux_ctl_force_flush_ewa0_en 0xa100201, 0xa100201, 0xa100201, 0xa100201, 0x10
#define CMN700_F_por_hnf_r2_aux_ctl_force_flush_pcmo_deep_en 0xa100401, 0xa100401, 0xa100401, 0xa100401, 0x10
#define CMN700_F_por_hnf_r2_aux_ctl_force_flush_pcmo_en 0xa100301, 0xa100301, 0xa100301, 0xa100301, 0x10
#define CMN700_F_por_hnf_r2_aux_ctl_l3_replay_slow_mode_cnt_limit 0xa101702, 0xa101702, 0xa101702, 0xa101702, 0x10
#define CMN700_F_por_hnf_r2_aux_ctl_l3_replay_slow_mode_en 0xa101601, 0xa101601, 0xa101601, 0xa101601, 0x10
#define CMN700_F_por_hnf_r2_aux_ctl_mc_wr_l3byp_dis 0x0, 0xa102401, 0xa102401, 0xa102401, 0x10
#define CMN700_F_por_hnf_r2_aux_ctl_mpam_softlim_value 0xa100502, 0xa100502, 0xa100502, 0xa100502, 0x10
#define CMN700_F_por_hnf_r2_aux_ctl_mte_memattr_cache_mode_en 0xa101001, 0xa101001, 0xa101001, 0xa101001, 0x10
#define CMN700_F_por_hnf_r2_aux_ctl_mte_memattr_nc_tag_drop_en 0xa101401, 0xa101401, 0xa101401, 0xa101401, 0x10
#define CMN700_F_por_hnf_r2_aux_ctl_mte_wrnosnp_txr_tag_drop_en 0x0, 0xa101101, 0xa101101, 0xa101101, 0x10
#define CMN700_F_por_hnf_r2_aux_ctl_nc_cmo_atomics_snpme_en 0xa101c01, 0xa101b01, 0xa101b01, 0xa101b01, 0x10
#define CMN700_F_por_hnf_r2_aux_ctl_nonalloc_wr_snpclninv_dis 0xa101a01, 0xa101a01, 0xa101a01, 0xa101a01, 0x10
#define CMN700_F_por_hnf_r2_aux_ctl_sf_precise_setway_en 0xa101501, 0xa101501, 0xa101501, 0xa101501, 0x10
#define CMN700_F_por_hnf_r2_aux_ctl_slc_repl_hint_use_en 0xa100701, 0xa100701, 0xa100701, 0xa100701, 0x10
#define CMN700_F_por_hnf_r2_aux_ctl_txrsp_comp_bypass_dis 0xa101d01, 0xa101c01, 0xa101c01, 0xa101c01, 0x10
#define CMN700_F_por_hnf_r2_aux_ctl_txrsp_roundrobin_arb_en 0xa101b01, 0x0, 0x0, 0x0, 0x10
#define CMN700_F_por_hnf_secure_register_groups_override_cfg_ctl 0x9800101, 0x9800101, 0x9800101, 0x9800101, 0x10
#define CMN700_F_por_hnf_secure_register_groups_override_pa2setaddr_ctl 0x9800801, 0x9800801, 0x9800801, 0x9800801, 0x10
#define CMN700_F_por_hnf_secure_register_groups_override_partner_scratch_override 0x9800601, 0x9800601, 0x9800601, 0x9800601, 0x10
#define CMN700_F_por_hnf_secure_register_groups_override_ppu 0x9800201, 0x9800201, 0x9800201, 0x9800201, 0x10
#define CMN700_F_por_hnf_secure_register_groups_override_qos 0x9800001, 0x9800001, 0x9800001, 0x9800001, 0x10
#define CMN700_F_por_hnf_secure_register_groups_override_ras_secure_access_override 0x9800701, 0x9800701, 0x9800701, 0x9800701, 0x10
#define CMN700_F_por_hnf_secure_register_groups_override_sam_control 0x9800401, 0x9800401, 0x9800401, 0x9800401, 0x10
#define CMN700_F_por_hnf_secure_register_groups_override_slc_lock_ways 0x9800301, 0x9800301, 0x9800301, 0x9800301, 0x10
#define CMN700_F_por_hnf_secure_register_groups_override_slcsf_dbgrd 0x9800501, 0x9800501, 0x9800501, 0x9800501, 0x10
#define CMN700_F_por_hni_aux_ctl_cg_disable 0xa080001, 0xa080001, 0xa080001, 0xa080001, 0x80
#define CMN700_F_por_hni_aux_ctl_disable_axid_chaining_p2p_wr 0xa080d01, 0xa080d01, 0xa080d01, 0xa080d01, 0x80
#define CMN700_F_por_hni_aux_ctl_rni_intm_burst_early_comp_disable 0xa080c01, 0xa080c01, 0xa080c01, 0xa080c01, 0x80
#define CMN700_F_por_hni_aux_ctl_side_reader_for_phymem_present 0xa080401, 0xa080401, 0xa080401, 0xa080401, 0x80
#define CMN700_F_por_hni_aux_ctl_tnl_disable 0xa080801, 0xa080801, 0xa080801, 0xa080801, 0x80
#define CMN700_F_por_hni_cfg_ctl_crdgnt_priority_posted_en 0xa000101, 0xa000101, 0xa000101, 0xa000101, 0x80
#define CMN700_F_por_hni_cfg_ctl_disable_hnp_excl_err 0xa000201, 0xa000201, 0xa000201, 0xa000201, 0x80
#define CMN700_F_por_hni_cfg_ctl_reqerr_cohreq_en 0xa000001, 0xa000001, 0xa000001, 0xa000001, 0x80
#define CMN700_F_por_hni_sam_addrregion0_cfg_order_region_size 0xc000006, 0xc000006, 0xc000006, 0xc000006, 0x80
#define CMN700_F_por_hni_sam_addrregion0_cfg_physical_mem_en 0xc003a01, 0xc003a01, 0xc003a01, 0xc003a01, 0x80
#define CMN700_F_por_hni_sam_addrregion0_cfg_pos_early_rdack_en 0xc003d01, 0xc003d01, 0xc003d01, 0xc003d01, 0x80
#define CMN700_F_por_hni_sam_addrregion0_cfg_pos_early_wr_comp_en 0xc003e01, 0xc003e01, 0xc003e01, 0xc003e01, 0x80
#define CMN700_F_por_hni_sam_addrregion0_cfg_ser_all_wr 0xc003b01, 0xc003b01, 0xc003b01, 0xc003b01, 0x80
#define CMN700_F_por_hni_sam_addrregion0_cfg_ser_devne_wr 0xc003c01, 0xc003c01, 0xc003c01, 0xc003c01, 0x80
#define CMN700_F_por_hni_sam_addrregion1_cfg_addr_region_size 0xc080806, 0xc080806, 0xc080806, 0xc080806, 0x80
#define CMN700_F_por_hni_sam_addrregion1_cfg_base_addr 0xc081028, 0xc081028, 0xc081028, 0xc081028, 0x80
#define CMN700_F_por_hni_sam_addrregion1_cfg_order_region_size 0xc080006, 0xc080006, 0xc080006, 0xc080006, 0x80
#define CMN700_F_por_hni_sam_addrregion1_cfg_physical_mem_en 0xc083a01, 0xc083a01, 0xc083a01, 0xc083a01, 0x80
#define CMN700_F_por_hni_sam_addrregion1_cfg_pos_early_rdack_en 0xc083d01, 0xc083d01, 0xc083d01, 0xc083d01, 0x80
#define CMN700_F_por_hni_sam_addrregion1_cfg_pos_early_wr_comp_en 0xc083e01, 0xc083e01, 0xc083e01, 0xc083e01, 0x80
#define CMN700_F_por_hni_sam_addrregion1_cfg_ser_all_wr 0xc083b01, 0xc083b01, 0xc083b01, 0xc083b01, 0x80
#define CMN700_F_por_hni_sam_addrregion1_cfg_ser_devne_wr 0xc083c01, 0xc083c01, 0xc083c01, 0xc083c01, 0x80
#define CMN700_F_por_hni_sam_addrregion1_cfg_valid 0xc083f01, 0xc083f01, 0xc083f01, 0xc083f01, 0x80
#define CMN700_F_por_hni_sam_addrregion2_cfg_addr_region_size 0xc100806, 0xc100806, 0xc100806, 0xc100806, 0x80
#define CMN700_F_por_hni_sam_addrregion2_cfg_base_addr 0xc101028, 0xc101028, 0xc101028, 0xc101028, 0x80
#define CMN700_F_por_hni_sam_addrregion2_cfg_order_region_size 0xc100006, 0xc100006, 0xc100006, 0xc100006, 0x80
#define CMN700_F_por_hni_sam_addrregion2_cfg_physical_mem_en 0xc103a01, 0xc103a01, 0xc103a01, 0xc103a01, 0x80
#define CMN700_F_por_hni_sam_addrregion2_cfg_pos_early_rdack_en 0xc103d01, 0xc103d01, 0xc103d01, 0xc103d01, 0x80
#define CMN700_F_por_hni_sam_addrregion2_cfg_pos_early_wr_comp_en 0xc103e01, 0xc103e01, 0xc103e01, 0xc103e01, 0x80
#define CMN700_F_por_hni_sam_addrregion2_cfg_ser_all_wr 0xc103b01, 0xc103b01, 0xc103b01, 0xc103b01, 0x80
#define CMN700_F_por_hni_sam_addrregion2_cfg_ser_devne_wr 0xc103c01, 0xc103c01, 0xc103c01, 0xc103c01, 0x80
#define CMN700_F_por_hni_sam_addrregion2_cfg_valid 0xc103f01, 0xc103f01, 0xc103f01, 0xc103f01, 0x80
#define CMN700_F_por_hni_sam_addrregion3_cfg_addr_region_size 0xc180806, 0xc180806, 0xc180806, 0xc180806, 0x80
#define CMN700_F_por_hni_sam_addrregion3_cfg_base_addr 0xc181028, 0xc181028, 0xc181028, 0xc181028, 0x80
#define CMN700_F_por_hni_sam_addrregion3_cfg_order_region_size 0xc180006, 0xc180006, 0xc180006, 0xc180006, 0x80
#define CMN700_F_por_hni_sam_addrregion3_cfg_physical_mem_en 0xc183a01, 0xc183a01, 0xc183a01, 0xc183a01, 0x80
#define CMN700_F_por_hni_sam_addrregion3_cfg_pos_early_rdack_en 0xc183d01, 0xc183d01, 0xc183d01, 0xc183d01, 0x80
#define CMN700_F_por_hni_sam_addrregion3_cfg_pos_early_wr_comp_en 0xc183e01, 0xc183e01, 0xc183e01, 0xc183e01, 0x80
#define CMN700_F_por_hni_sam_addrregion3_cfg_ser_all_wr 0xc183b01, 0xc183b01, 0xc183b01, 0xc183b01, 0x80
#define CMN700_F_por_hni_sam_addrregion3_cfg_ser_devne_wr 0xc183c01, 0xc183c01, 0xc183c01, 0xc183c01, 0x80
#define CMN700_F_por_hni_sam_addrregion3_cfg_valid 0xc183f01, 0xc183f01, 0xc183f01, 0xc183f01, 0x80
#define CMN700_F_por_hni_secure_register_groups_override_cfg_ctl 0x9800001, 0x9800001, 0x9800001, 0x9800001, 0x80
#define CMN700_F_por_hni_secure_register_groups_override_ras_secure_access_override 0x9800701, 0x9800701, 0x9800701, 0x9800701, 0x80
#define CMN700_F_por_hni_secure_register_groups_override_sam 0x9800101, 0x9800101, 0x9800101, 0x9800101, 0x80
#define CMN700_F_por_mtu_aux_ctl_mtu_cg_disable 0xa080701, 0xa080701, 0xa080701, 0xa080701, 0x10000
#define CMN700_F_por_mtu_aux_ctl_mtu_nderr_disable 0xa080601, 0xa080601, 0xa080601, 0xa080601, 0x10000
#define CMN700_F_por_mtu_aux_ctl_no_fill_mode 0xa080101, 0xa080101, 0xa080101, 0xa080101, 0x10000
#define CMN700_F_por_mtu_aux_ctl_no_tc_mode 0xa080001, 0xa080001, 0xa080001, 0xa080001, 0x10000
#define CMN700_F_por_mtu_aux_ctl_prefetchtgt_tc_alloc_disable 0xa080501, 0xa080501, 0xa080501, 0xa080501, 0x10000
#define CMN700_F_por_mtu_aux_ctl_tc_flush_tcq_limit 0xa080202, 0xa080202, 0xa080202, 0xa080202, 0x10000
#define CMN700_F_por_mtu_aux_ctl_tdb_fwd_disable 0xa080401, 0xa080401, 0xa080401, 0xa080401, 0x10000
#define CMN700_F_por_mtu_cfg_ctl_mtu_axi_rd_qos_override_en 0xa000501, 0xa000501, 0xa000501, 0xa000501, 0x10000
#define CMN700_F_por_mtu_cfg_ctl_mtu_axi_rd_qos_override_value 0xa000604, 0xa000604, 0xa000604, 0xa000604, 0x10000
#define CMN700_F_por_mtu_cfg_ctl_mtu_axi_wr_qos_override_en 0xa000001, 0xa000001, 0xa000001, 0xa000001, 0x10000
#define CMN700_F_por_mtu_cfg_ctl_mtu_axi_wr_qos_override_value 0xa000104, 0xa000104, 0xa000104, 0xa000104, 0x10000
#define CMN700_F_por_mtu_cfg_ctl_mtu_cmo_late_comp_en 0xa000b01, 0xa000b01, 0xa000b01, 0xa000b01, 0x10000
#define CMN700_F_por_mtu_cfg_ctl_mtu_req_alloc_hint_en 0xa000c01, 0xa000c01, 0xa000c01, 0xa000c01, 0x10000
#define CMN700_F_por_mtu_cfg_ctl_mtu_tag_pa_out_of_range_chk_en 0xa000a01, 0xa000a01, 0xa000a01, 0xa000a01, 0x10000
#define CMN700_F_por_mtu_secure_register_groups_override_cfg_ctl 0x9800001, 0x9800001, 0x9800001, 0x9800001, 0x10000
#define CMN700_F_por_mtu_secure_register_groups_override_ras_secure_access_override 0x9800701, 0x9800701, 0x9800701, 0x9800701, 0x10000
#define CMN700_F_por_mtu_secure_register_groups_override_tc_dbgrd 0x9800101, 0x9800101, 0x9800101, 0x9800101, 0x10000
#define CMN700_F_por_mxp_aux_ctl_clkgate_disable 0xa000001, 0xa000001, 0xa000001, 0xa000001, 0x4
#define CMN700_F_por_mxp_p0_qos_control_lat_en 0xa800001, 0xa800001, 0xa800001, 0xa800001, 0x1000004
#define CMN700_F_por_mxp_p0_qos_control_pqv_mode 0xa800601, 0xa800601, 0xa800601, 0xa800601, 0x1000004
#define CMN700_F_por_mxp_p0_qos_control_qos_override 0xa801004, 0xa801004, 0xa801004, 0xa801004, 0x1000004
#define CMN700_F_por_mxp_p0_qos_control_qos_override_en 0xa800201, 0xa800201, 0xa800201, 0xa800201, 0x1000004
#define CMN700_F_por_mxp_p0_qos_control_reg_mode 0xa800401, 0xa800401, 0xa800401, 0xa800401, 0x1000004
#define CMN700_F_por_mxp_p0_qos_lat_range_lat_max_qos 0xa980804, 0xa980804, 0xa980804, 0xa980804, 0x1000004
#define CMN700_F_por_mxp_p0_qos_lat_range_lat_min_qos 0xa980004, 0xa980004, 0xa980004, 0xa980004, 0x1000004
#define CMN700_F_por_mxp_p0_qos_lat_scale_lat_scale 0xa900003, 0xa900003, 0xa900003, 0xa900003, 0x1000004
#define CMN700_F_por_mxp_p0_qos_lat_tgt_lat_tgt 0xa88000c, 0xa88000c, 0xa88000c, 0xa88000c, 0x1000004
#define CMN700_F_por_mxp_p1_qos_control_lat_en 0xaa00001, 0xaa00001, 0xaa00001, 0xaa00001, 0x2000004
#define CMN700_F_por_mxp_p1_qos_control_pqv_mode 0xaa00601, 0xaa00601, 0xaa00601, 0xaa00601, 0x2000004
#define CMN700_F_por_mxp_p1_qos_control_qos_override 0xaa01004, 0xaa01004, 0xaa01004, 0xaa01004, 0x2000004
#define CMN700_F_por_mxp_p1_qos_control_qos_override_en 0xaa00201, 0xaa00201, 0xaa00201, 0xaa00201, 0x2000004
#define CMN700_F_por_mxp_p1_qos_control_reg_mode 0xaa00401, 0xaa00401, 0xaa00401, 0xaa00401, 0x2000004
#define CMN700_F_por_mxp_p1_qos_lat_range_lat_max_qos 0xab80804, 0xab80804, 0xab80804, 0xab80804, 0x2000004
#define CMN700_F_por_mxp_p1_qos_lat_range_lat_min_qos 0xab80004, 0xab80004, 0xab80004, 0xab80004, 0x2000004
#define CMN700_F_por_mxp_p1_qos_lat_scale_lat_scale 0xab00003, 0xab00003, 0xab00003, 0xab00003, 0x2000004
#define CMN700_F_por_mxp_p1_qos_lat_tgt_lat_tgt 0xaa8000c, 0xaa8000c, 0xaa8000c, 0xaa8000c, 0x2000004
#define CMN700_F_por_mxp_p2_qos_control_lat_en 0xac00001, 0xac00001, 0xac00001, 0xac00001, 0x3000004
#define CMN700_F_por_mxp_p2_qos_control_pqv_mode 0xac00601, 0xac00601, 0xac00601, 0xac00601, 0x3000004
#define CMN700_F_por_mxp_p2_qos_control_qos_override 0xac01004, 0xac01004, 0xac01004, 0xac01004, 0x3000004
#define CMN700_F_por_mxp_p2_qos_control_qos_override_en 0xac00201, 0xac00201, 0xac00201, 0xac00201, 0x3000004
#define CMN700_F_por_mxp_p2_qos_control_reg_mode 0xac00401, 0xac00401, 0xac00401, 0xac00401, 0x3000004
#define CMN700_F_por_mxp_p2_qos_lat_range_lat_max_qos 0xad80804, 0xad80804, 0xad80804, 0xad80804, 0x3000004
#define CMN700_F_por_mxp_p2_qos_lat_range_lat_min_qos 0xad80004, 0xad80004, 0xad80004, 0xad80004, 0x3000004
#define CMN700_F_por_mxp_p2_qos_lat_scale_lat_scale 0xad00003, 0xad00003, 0xad00003, 0xad00003, 0x3000004
#define CMN700_F_por_mxp_p2_qos_lat_tgt_lat_tgt 0xac8000c, 0xac8000c, 0xac8000c, 0xac8000c, 0x3000004
#define CMN700_F_por_mxp_p3_qos_control_lat_en 0xae00001, 0xae00001, 0xae00001, 0xae00001, 0x4000004
#define CMN700_F_por_mxp_p3_qos_control_pqv_mode 0xae00601, 0xae00601, 0xae00601, 0xae00601, 0x4000004
#define CMN700_F_por_mxp_p3_qos_control_qos_override 0xae01004, 0xae01004, 0xae01004, 0xae01004, 0x4000004
#define CMN700_F_por_mxp_p3_qos_control_qos_override_en 0xae00201, 0xae00201, 0xae00201, 0xae00201, 0x4000004
#define CMN700_F_por_mxp_p3_qos_control_reg_mode 0xae00401, 0xae00401, 0xae00401, 0xae00401, 0x4000004
#define CMN700_F_por_mxp_p3_qos_lat_range_lat_max_qos 0xaf80804, 0xaf80804, 0xaf80804, 0xaf80804, 0x4000004
#define CMN700_F_por_mxp_p3_qos_lat_range_lat_min_qos 0xaf80004, 0xaf80004, 0xaf80004, 0xaf80004, 0x4000004
#define CMN700_F_por_mxp_p3_qos_lat_scale_lat_scale 0xaf00003, 0xaf00003, 0xaf00003, 0xaf00003, 0x4000004
#define CMN700_F_por_mxp_p3_qos_lat_tgt_lat_tgt 0xae8000c, 0xae8000c, 0xae8000c, 0xae8000c, 0x4000004
#define CMN700_F_por_mxp_p4_qos_control_lat_en 0xb000001, 0xb000001, 0xb000001, 0xb000001, 0x5000004
#define CMN700_F_por_mxp_p4_qos_control_pqv_mode 0xb000601, 0xb000601, 0xb000601, 0xb000601, 0x5000004
#define CMN700_F_por_mxp_p4_qos_control_qos_override 0xb001004, 0xb001004, 0xb001004, 0xb001004, 0x5000004
#define CMN700_F_por_mxp_p4_qos_control_qos_override_en 0xb000201, 0xb000201, 0xb000201, 0xb000201, 0x5000004
#define CMN700_F_por_mxp_p4_qos_control_reg_mode 0xb000401, 0xb000401, 0xb000401, 0xb000401, 0x5000004
#define CMN700_F_por_mxp_p4_qos_lat_range_lat_max_qos 0xb180804, 0xb180804, 0xb180804, 0xb180804, 0x5000004
#define CMN700_F_por_mxp_p4_qos_lat_range_lat_min_qos 0xb180004, 0xb180004, 0xb180004, 0xb180004, 0x5000004
#define CMN700_F_por_mxp_p4_qos_lat_scale_lat_scale 0xb100003, 0xb100003, 0xb100003, 0xb100003, 0x5000004
#define CMN700_F_por_mxp_p4_qos_lat_tgt_lat_tgt 0xb08000c, 0xb08000c, 0xb08000c, 0xb08000c, 0x5000004
#define CMN700_F_por_mxp_p5_qos_control_lat_en 0xb200001, 0xb200001, 0xb200001, 0xb200001, 0x6000004
#define CMN700_F_por_mxp_p5_qos_control_pqv_mode 0xb200601, 0xb200601, 0xb200601, 0xb200601, 0x6000004
#define CMN700_F_por_mxp_p5_qos_control_qos_override 0xb201004, 0xb201004, 0xb201004, 0xb201004, 0x6000004
#define CMN700_F_por_mxp_p5_qos_control_qos_override_en 0xb200201, 0xb200201, 0xb200201, 0xb200201, 0x6000004
#define CMN700_F_por_mxp_p5_qos_control_reg_mode 0xb200401, 0xb200401, 0xb200401, 0xb200401, 0x6000004
#define CMN700_F_por_mxp_p5_qos_lat_range_lat_max_qos 0xb380804, 0xb380804, 0xb380804, 0xb380804, 0x6000004
#define CMN700_F_por_mxp_p5_qos_lat_range_lat_min_qos 0xb380004, 0xb380004, 0xb380004, 0xb380004, 0x6000004
#define CMN700_F_por_mxp_p5_qos_lat_scale_lat_scale 0xb300003, 0xb300003, 0xb300003, 0xb300003, 0x6000004
#define CMN700_F_por_mxp_p5_qos_lat_tgt_lat_tgt 0xb28000c, 0xb28000c, 0xb28000c, 0xb28000c, 0x6000004
#define CMN700_F_por_mxp_secure_register_groups_override_ldid_override_ctl 0x9800501, 0x9800501, 0x9800501, 0x9800501, 0x4
#define CMN700_F_por_mxp_secure_register_groups_override_mpam_ctrl 0x9800201, 0x9800201, 0x9800201, 0x9800201, 0x4
#define CMN700_F_por_mxp_secure_register_groups_override_multi_mesh_ctl 0x9800301, 0x9800301, 0x9800301, 0x9800301, 0x4
#define CMN700_F_por_mxp_secure_register_groups_override_pa2setaddr_ctl 0x9800601, 0x9800601, 0x9800601, 0x9800601, 0x4
#define CMN700_F_por_mxp_secure_register_groups_override_qos 0x9800001, 0x9800001, 0x9800001, 0x9800001, 0x4
#define CMN700_F_por_mxp_secure_register_groups_override_ras_secure_access_override 0x9800701, 0x9800701, 0x9800701, 0x9800701, 0x4
#define CMN700_F_por_mxp_secure_register_groups_override_syscoreq_ctl 0x9800101, 0x9800101, 0x9800101, 0x9800101, 0x4
#define CMN700_F_por_mxp_secure_register_groups_override_xy_override_ctl 0x9800401, 0x9800401, 0x9800401, 0x9800401, 0x4
#define CMN700_F_por_rnd_aux_ctl_ar_byp_en 0xa080101, 0xa080101, 0xa080101, 0xa080101, 0x400
#define CMN700_F_por_rnd_aux_ctl_cg_disable 0xa080001, 0xa080001, 0xa080001, 0xa080001, 0x400
#define CMN700_F_por_rnd_aux_ctl_clstr_intlv_mask 0x0, 0x0, 0x0, 0xa081b06, 0x400
#define CMN700_F_por_rnd_aux_ctl_dis_be_all_ones_hint 0x0, 0xa081801, 0xa081801, 0xa081801, 0x400
#define CMN700_F_por_rnd_aux_ctl_dis_compack_on_writes 0xa080e01, 0xa080e01, 0xa080e01, 0xa080e01, 0x400
#define CMN700_F_por_rnd_aux_ctl_dis_data_chunking 0xa080d01, 0xa080d01, 0xa080d01, 0xa080d01, 0x400
#define CMN700_F_por_rnd_aux_ctl_dis_hnf_logical_tgt_2hop 0x0, 0x0, 0x0, 0xa082201, 0x400
#define CMN700_F_por_rnd_aux_ctl_dis_hni_wr_stream 0xa080601, 0xa080601, 0xa080601, 0xa080601, 0x400
#define CMN700_F_por_rnd_aux_ctl_dis_hnp_rd_burst 0xa081601, 0xa081601, 0xa081601, 0xa081601, 0x400
#define CMN700_F_por_rnd_aux_ctl_dis_hnp_wr_stream 0xa081401, 0xa081401, 0xa081401, 0xa081401, 0x400
#define CMN700_F_por_rnd_aux_ctl_dis_misc_wr_stream 0xa080801, 0xa080801, 0xa080801, 0xa080801, 0x400
#define CMN700_F_por_rnd_aux_ctl_dis_ncwr_stream 0x0, 0xa081901, 0xa081901, 0xa081901, 0x400
#define CMN700_F_por_rnd_aux_ctl_dis_pci_cxra_logical_tgt_2hop 0x0, 0x0, 0x0, 0xa082101, 0x400
#define CMN700_F_por_rnd_aux_ctl_dis_pci_cxra_rd_burst 0xa081501, 0xa081501, 0xa081501, 0xa081501, 0x400
#define CMN700_F_por_rnd_aux_ctl_dis_pci_cxra_wr_stream 0xa080701, 0xa080701, 0xa080701, 0xa080701, 0x400
#define CMN700_F_por_rnd_aux_ctl_dis_pcie_to_lcn 0x0, 0x0, 0x0, 0xa081a01, 0x400
#define CMN700_F_por_rnd_aux_ctl_dis_pcrdgnt_bank_starv_prot 0x0, 0x0, 0x0, 0xa081201, 0x400
#define CMN700_F_por_rnd_aux_ctl_dis_port_token 0xa081101, 0x0, 0x0, 0x0, 0x400
#define CMN700_F_por_rnd_aux_ctl_dis_ra_2hop_serial_wr_opt 0x0, 0x0, 0x0, 0xa081101, 0x400
#define CMN700_F_por_rnd_aux_ctl_dis_rdata_bypass 0xa081001, 0xa081001, 0xa081001, 0xa081001, 0x400
#define CMN700_F_por_rnd_aux_ctl_dis_readonce_rd_burst 0x0, 0x0, 0x0, 0xa082301, 0x400
#define CMN700_F_por_rnd_aux_ctl_dis_rreq_bypass 0xa080f01, 0xa080f01, 0xa080f01, 0xa080f01, 0x400
#define CMN700_F_por_rnd_aux_ctl_dis_size_optimization_for_32B_incr 0xa081301, 0xa081301, 0xa081301, 0xa081301, 0x400
#define CMN700_F_por_rnd_aux_ctl_dis_stash_wr_stream 0xa080501, 0xa080501, 0xa080501, 0xa080501, 0x400
#define CMN700_F_por_rnd_aux_ctl_dis_subcacheline_rdonce_conv 0x0, 0xa081701, 0xa081701, 0xa081701, 0x400
#define CMN700_F_por_rnd_aux_ctl_dis_tnl_burst_early_dealloc_opt 0xa080c01, 0xa080c01, 0xa080c01, 0xa080c01, 0x400
#define CMN700_F_por_rnd_aux_ctl_dis_wr_stream_on_tgttype_mismatch 0xa080a01, 0xa080a01, 0xa080a01, 0xa080a01, 0x400
#define CMN700_F_por_rnd_aux_ctl_en_wrstream_data_dispatch_on_prior_completions 0xa080901, 0xa080901, 0xa080901, 0xa080901, 0x400
#define CMN700_F_por_rnd_aux_ctl_never_send_wr_full_op 0xa080b01, 0xa080b01, 0xa080b01, 0xa080b01, 0x400
#define CMN700_F_por_rnd_aux_ctl_park_port_arb_ptr 0xa080201, 0xa080201, 0xa080201, 0xa080201, 0x400
#define CMN700_F_por_rnd_aux_ctl_rxdat_bp_en 0xa081201, 0xa081201, 0x0, 0x0, 0x400
#define CMN700_F_por_rnd_aux_ctl_upstrm_datcheck_en 0xa080401, 0xa080401, 0xa080401, 0xa080401, 0x400
#define CMN700_F_por_rnd_cfg_ctl_chip_id 0x0, 0x0, 0x0, 0xa002b04, 0x30000400
#define CMN700_F_por_rnd_cfg_ctl_dis_awid_to_hni_hnp_cxra 0xa002601, 0xa002601, 0xa002601, 0xa002601, 0x400
#define CMN700_F_por_rnd_cfg_ctl_dis_be_all_ones_hint 0xa002701, 0x0, 0x0, 0x0, 0x400
#define CMN700_F_por_rnd_cfg_ctl_dis_ncwr_stream 0xa000601, 0x0, 0x0, 0x0, 0x400
#define CMN700_F_por_rnd_cfg_ctl_dis_port_token 0x0, 0xa000601, 0xa000601, 0xa000601, 0x400
#define CMN700_F_por_rnd_cfg_ctl_dis_subcacheline_rdonce_conv 0xa002901, 0x0, 0x0, 0x0, 0x400
#define CMN700_F_por_rnd_cfg_ctl_dis_tunneled_req_throttling 0xa000701, 0xa000701, 0xa000701, 0xa000701, 0x400
#define CMN700_F_por_rnd_cfg_ctl_dis_wr_stream 0xa000201, 0xa000201, 0xa000201, 0xa000201, 0x400
#define CMN700_F_por_rnd_cfg_ctl_en_subcacheline_rdonce_conv_to_cxra 0xa002a01, 0xa002a01, 0xa002a01, 0xa002a01, 0x400
#define CMN700_F_por_rnd_cfg_ctl_force_prealloc_rdb 0xa000301, 0xa000301, 0xa000301, 0xa000301, 0x400
#define CMN700_F_por_rnd_cfg_ctl_local_wrdc_timeout 0x0, 0x0, 0x0, 0xa002f03, 0x40000400
#define CMN700_F_por_rnd_cfg_ctl_max_rrt_outstd_chitxn_cnt 0xa00100a, 0xa00100a, 0xa00100a, 0xa00100a, 0x400
#define CMN700_F_por_rnd_cfg_ctl_max_wrt_outstd_chitxn_cnt 0xa001c0a, 0xa001c0a, 0xa001c0a, 0xa001c0a, 0x400
#define CMN700_F_por_rnd_cfg_ctl_pcie_mstr_present 0xa000501, 0xa000501, 0xa000501, 0xa000501, 0x400
#define CMN700_F_por_rnd_cfg_ctl_qpc15_entry_rsv_en 0xa000401, 0xa000401, 0xa000401, 0xa000401, 0x400
#define CMN700_F_por_rnd_cfg_ctl_qpc_en 0xa000001, 0xa000001, 0xa000001, 0xa000001, 0x400
#define CMN700_F_por_rnd_cfg_ctl_rdata_64byt_nointv_en 0xa000b01, 0xa000b01, 0xa000b01, 0xa000b01, 0x400
#define CMN700_F_por_rnd_cfg_ctl_remote_wrdc_timeout 0x0, 0x0, 0x0, 0xa003203, 0x40000400
#define CMN700_F_por_rnd_cfg_ctl_rrt_crdgnt_weight 0xa000803, 0xa000803, 0xa000803, 0xa000803, 0x400
#define CMN700_F_por_rnd_cfg_ctl_wfc 0xa000101, 0xa000101, 0xa000101, 0xa000101, 0x400
#define CMN700_F_por_rnd_cfg_ctl_wrt_crdgnt_weight 0xa000c03, 0xa000c03, 0xa000c03, 0xa000c03, 0x400
#define CMN700_F_por_rnd_s0_port_control_dis_data_interleaving 0xa101901, 0xa101901, 0x0, 0xa101b01, 0x400
#define CMN700_F_por_rnd_s0_port_control_its_mstr_present 0x0, 0x0, 0x0, 0xa101e01, 0x400
#define CMN700_F_por_rnd_s0_port_control_lpid_mask 0xa10000b, 0xa10000b, 0xa10000b, 0xa10000b, 0x400
#define CMN700_F_por_rnd_s0_port_control_rd_token 0xa100b07, 0xa100b07, 0x0, 0xa100b08, 0x400
#define CMN700_F_por_rnd_s0_port_control_sends_ar_unq_id 0xa101a01, 0xa101a01, 0x0, 0xa101c01, 0x400
#define CMN700_F_por_rnd_s0_port_control_tablewalk_mstr_present 0xa101b01, 0xa101b01, 0x0, 0xa101d01, 0x400
#define CMN700_F_por_rnd_s0_port_control_wr_token 0xa101207, 0xa101207, 0x0, 0xa101308, 0x400
#define CMN700_F_por_rnd_s0_qos_control_ar_lat_en 0xa800101, 0xa800101, 0xa800101, 0xa800101, 0x400
#define CMN700_F_por_rnd_s0_qos_control_ar_pqv_mode 0xa800701, 0xa800701, 0xa800701, 0xa800701, 0x400
#define CMN700_F_por_rnd_s0_qos_control_ar_qos_override 0xa801404, 0xa801404, 0xa801404, 0xa801404, 0x400
#define CMN700_F_por_rnd_s0_qos_control_ar_qos_override_en 0xa800301, 0xa800301, 0xa800301, 0xa800301, 0x400
#define CMN700_F_por_rnd_s0_qos_control_ar_reg_mode 0xa800501, 0xa800501, 0xa800501, 0xa800501, 0x400
#define CMN700_F_por_rnd_s0_qos_control_aw_lat_en 0xa800001, 0xa800001, 0xa800001, 0xa800001, 0x400
#define CMN700_F_por_rnd_s0_qos_control_aw_pqv_mode 0xa800601, 0xa800601, 0xa800601, 0xa800601, 0x400
#define CMN700_F_por_rnd_s0_qos_control_aw_qos_override 0xa801004, 0xa801004, 0xa801004, 0xa801004, 0x400
#define CMN700_F_por_rnd_s0_qos_control_aw_qos_override_en 0xa800201, 0xa800201, 0xa800201, 0xa800201, 0x400
#define CMN700_F_por_rnd_s0_qos_control_aw_reg_mode 0xa800401, 0xa800401, 0xa800401, 0xa800401, 0x400
#define CMN700_F_por_rnd_s0_qos_lat_range_ar_lat_max_qos 0xa981804, 0xa981804, 0xa981804, 0xa981804, 0x400
#define CMN700_F_por_rnd_s0_qos_lat_range_ar_lat_min_qos 0xa981004, 0xa981004, 0xa981004, 0xa981004, 0x400
#define CMN700_F_por_rnd_s0_qos_lat_range_aw_lat_max_qos 0xa980804, 0xa980804, 0xa980804, 0xa980804, 0x400
#define CMN700_F_por_rnd_s0_qos_lat_range_aw_lat_min_qos 0xa980004, 0xa980004, 0xa980004, 0xa980004, 0x400
#define CMN700_F_por_rnd_s0_qos_lat_scale_ar_lat_scale 0xa900803, 0xa900803, 0xa900803, 0xa900803, 0x400
#define CMN700_F_por_rnd_s0_qos_lat_scale_aw_lat_scale 0xa900003, 0xa900003, 0xa900003, 0xa900003, 0x400
#define CMN700_F_por_rnd_s0_qos_lat_tgt_ar_lat_tgt 0xa88100c, 0xa88100c, 0xa88100c, 0xa88100c, 0x400
#define CMN700_F_por_rnd_s0_qos_lat_tgt_aw_lat_tgt 0xa88000c, 0xa88000c, 0xa88000c, 0xa88000c, 0x400
#define CMN700_F_por_rnd_s1_port_control_dis_data_interleaving 0xa181901, 0xa181901, 0x0, 0xa181b01, 0x400
#define CMN700_F_por_rnd_s1_port_control_its_mstr_present 0x0, 0x0, 0x0, 0xa181e01, 0x400
#define CMN700_F_por_rnd_s1_port_control_lpid_mask 0xa18000b, 0xa18000b, 0xa18000b, 0xa18000b, 0x400
#define CMN700_F_por_rnd_s1_port_control_rd_token 0xa180b07, 0xa180b07, 0x0, 0xa180b08, 0x400
#define CMN700_F_por_rnd_s1_port_control_sends_ar_unq_id 0xa181a01, 0xa181a01, 0x0, 0xa181c01, 0x400
#define CMN700_F_por_rnd_s1_port_control_tablewalk_mstr_present 0xa181b01, 0xa181b01, 0x0, 0xa181d01, 0x400
#define CMN700_F_por_rnd_s1_port_control_wr_token 0xa181207, 0xa181207, 0x0, 0xa181308, 0x400
#define CMN700_F_por_rnd_s1_qos_control_ar_lat_en 0xaa00101, 0xaa00101, 0xaa00101, 0xaa00101, 0x400
#define CMN700_F_por_rnd_s1_qos_control_ar_pqv_mode 0xaa00701, 0xaa00701, 0xaa00701, 0xaa00701, 0x400
#define CMN700_F_por_rnd_s1_qos_control_ar_qos_override 0xaa01404, 0xaa01404, 0xaa01404, 0xaa01404, 0x400
#define CMN700_F_por_rnd_s1_qos_control_ar_qos_override_en 0xaa00301, 0xaa00301, 0xaa00301, 0xaa00301, 0x400
#define CMN700_F_por_rnd_s1_qos_control_ar_reg_mode 0xaa00501, 0xaa00501, 0xaa00501, 0xaa00501, 0x400
#define CMN700_F_por_rnd_s1_qos_control_aw_lat_en 0xaa00001, 0xaa00001, 0xaa00001, 0xaa00001, 0x400
#define CMN700_F_por_rnd_s1_qos_control_aw_pqv_mode 0xaa00601, 0xaa00601, 0xaa00601, 0xaa00601, 0x400
#define CMN700_F_por_rnd_s1_qos_control_aw_qos_override 0xaa01004, 0xaa01004, 0xaa01004, 0xaa01004, 0x400
#define CMN700_F_por_rnd_s1_qos_control_aw_qos_override_en 0xaa00201, 0xaa00201, 0xaa00201, 0xaa00201, 0x400
#define CMN700_F_por_rnd_s1_qos_control_aw_reg_mode 0xaa00401, 0xaa00401, 0xaa00401, 0xaa00401, 0x400
#define CMN700_F_por_rnd_s1_qos_lat_range_ar_lat_max_qos 0xab81804, 0xab81804, 0xab81804, 0xab81804, 0x400
#define CMN700_F_por_rnd_s1_qos_lat_range_ar_lat_min_qos 0xab81004, 0xab81004, 0xab81004, 0xab81004, 0x400
#define CMN700_F_por_rnd_s1_qos_lat_range_aw_lat_max_qos 0xab80804, 0xab80804, 0xab80804, 0xab80804, 0x400
#define CMN700_F_por_rnd_s1_qos_lat_range_aw_lat_min_qos 0xab80004, 0xab80004, 0xab80004, 0xab80004, 0x400
#define CMN700_F_por_rnd_s1_qos_lat_scale_ar_lat_scale 0xab00803, 0xab00803, 0xab00803, 0xab00803, 0x400
#define CMN700_F_por_rnd_s1_qos_lat_scale_aw_lat_scale 0xab00003, 0xab00003, 0xab00003, 0xab00003, 0x400
#define CMN700_F_por_rnd_s1_qos_lat_tgt_ar_lat_tgt 0xaa8100c, 0xaa8100c, 0xaa8100c, 0xaa8100c, 0x400
#define CMN700_F_por_rnd_s1_qos_lat_tgt_aw_lat_tgt 0xaa8000c, 0xaa8000c, 0xaa8000c, 0xaa8000c, 0x400
#define CMN700_F_por_rnd_s2_port_control_dis_data_interleaving 0xa201901, 0xa201901, 0x0, 0xa201b01, 0x400
#define CMN700_F_por_rnd_s2_port_control_its_mstr_present 0x0, 0x0, 0x0, 0xa201e01, 0x400
#define CMN700_F_por_rnd_s2_port_control_lpid_mask 0xa20000b, 0xa20000b, 0xa20000b, 0xa20000b, 0x400
#define CMN700_F_por_rnd_s2_port_control_rd_token 0xa200b07, 0xa200b07, 0x0, 0xa200b08, 0x400
#define CMN700_F_por_rnd_s2_port_control_sends_ar_unq_id 0xa201a01, 0xa201a01, 0x0, 0xa201c01, 0x400
#define CMN700_F_por_rnd_s2_port_control_tablewalk_mstr_present 0xa201b01, 0xa201b01, 0x0, 0xa201d01, 0x400
#define CMN700_F_por_rnd_s2_port_control_wr_token 0xa201207, 0xa201207, 0x0, 0xa201308, 0x400
#define CMN700_F_por_rnd_s2_qos_control_ar_lat_en 0xac00101, 0xac00101, 0xac00101, 0xac00101, 0x400
#define CMN700_F_por_rnd_s2_qos_control_ar_pqv_mode 0xac00701, 0xac00701, 0xac00701, 0xac00701, 0x400
#define CMN700_F_por_rnd_s2_qos_control_ar_qos_override 0xac01404, 0xac01404, 0xac01404, 0xac01404, 0x400
#define CMN700_F_por_rnd_s2_qos_control_ar_qos_override_en 0xac00301, 0xac00301, 0xac00301, 0xac00301, 0x400
#define CMN700_F_por_rnd_s2_qos_control_ar_reg_mode 0xac00501, 0xac00501, 0xac00501, 0xac00501, 0x400
#define CMN700_F_por_rnd_s2_qos_control_aw_lat_en 0xac00001, 0xac00001, 0xac00001, 0xac00001, 0x400
#define CMN700_F_por_rnd_s2_qos_control_aw_pqv_mode 0xac00601, 0xac00601, 0xac00601, 0xac00601, 0x400
#define CMN700_F_por_rnd_s2_qos_control_aw_qos_override 0xac01004, 0xac01004, 0xac01004, 0xac01004, 0x400
#define CMN700_F_por_rnd_s2_qos_control_aw_qos_override_en 0xac00201, 0xac00201, 0xac00201, 0xac00201, 0x400
#define CMN700_F_por_rnd_s2_qos_control_aw_reg_mode 0xac00401, 0xac00401, 0xac00401, 0xac00401, 0x400
#define CMN700_F_por_rnd_s2_qos_lat_range_ar_lat_max_qos 0xad81804, 0xad81804, 0xad81804, 0xad81804, 0x400
#define CMN700_F_por_rnd_s2_qos_lat_range_ar_lat_min_qos 0xad81004, 0xad81004, 0xad81004, 0xad81004, 0x400
#define CMN700_F_por_rnd_s2_qos_lat_range_aw_lat_max_qos 0xad80804, 0xad80804, 0xad80804, 0xad80804, 0x400
#define CMN700_F_por_rnd_s2_qos_lat_range_aw_lat_min_qos 0xad80004, 0xad80004, 0xad80004, 0xad80004, 0x400
#define CMN700_F_por_rnd_s2_qos_lat_scale_ar_lat_scale 0xad00803, 0xad00803, 0xad00803, 0xad00803, 0x400
#define CMN700_F_por_rnd_s2_qos_lat_scale_aw_lat_scale 0xad00003, 0xad00003, 0xad00003, 0xad00003, 0x400
#define CMN700_F_por_rnd_s2_qos_lat_tgt_ar_lat_tgt 0xac8100c, 0xac8100c, 0xac8100c, 0xac8100c, 0x400
#define CMN700_F_por_rnd_s2_qos_lat_tgt_aw_lat_tgt 0xac8000c, 0xac8000c, 0xac8000c, 0xac8000c, 0x400
#define CMN700_F_por_rnd_secure_register_groups_override_cfg_ctl 0x9800001, 0x9800001, 0x9800001, 0x9800001, 0x400
#define CMN700_F_por_rnd_secure_register_groups_override_mpam_ctrl 0x9800201, 0x9800201, 0x9800201, 0x9800201, 0x400
#define CMN700_F_por_rnd_secure_register_groups_override_port_ctrl 0x9800101, 0x9800101, 0x9800101, 0x9800101, 0x400
#define CMN700_F_por_rnd_secure_register_groups_override_qos_ctrl 0x9800301, 0x9800301, 0x9800301, 0x9800301, 0x400
#define CMN700_F_por_rni_aux_ctl_ar_byp_en 0xa080101, 0xa080101, 0xa080101, 0xa080101, 0x200
#define CMN700_F_por_rni_aux_ctl_cg_disable 0xa080001, 0xa080001, 0xa080001, 0xa080001, 0x200
#define CMN700_F_por_rni_aux_ctl_clstr_intlv_mask 0x0, 0x0, 0x0, 0xa081b06, 0x200
#define CMN700_F_por_rni_aux_ctl_dis_be_all_ones_hint 0x0, 0xa081801, 0xa081801, 0xa081801, 0x200
#define CMN700_F_por_rni_aux_ctl_dis_compack_on_writes 0xa080e01, 0xa080e01, 0xa080e01, 0xa080e01, 0x200
#define CMN700_F_por_rni_aux_ctl_dis_data_chunking 0xa080d01, 0xa080d01, 0xa080d01, 0xa080d01, 0x200
#define CMN700_F_por_rni_aux_ctl_dis_hnf_logical_tgt_2hop 0x0, 0x0, 0x0, 0xa082201, 0x200
#define CMN700_F_por_rni_aux_ctl_dis_hni_wr_stream 0xa080601, 0xa080601, 0xa080601, 0xa080601, 0x200
#define CMN700_F_por_rni_aux_ctl_dis_hnp_rd_burst 0xa081601, 0xa081601, 0xa081601, 0xa081601, 0x200
#define CMN700_F_por_rni_aux_ctl_dis_hnp_wr_stream 0xa081401, 0xa081401, 0xa081401, 0xa081401, 0x200
#define CMN700_F_por_rni_aux_ctl_dis_misc_wr_stream 0xa080801, 0xa080801, 0xa080801, 0xa080801, 0x200
#define CMN700_F_por_rni_aux_ctl_dis_ncwr_stream 0x0, 0xa081901, 0xa081901, 0xa081901, 0x200
#define CMN700_F_por_rni_aux_ctl_dis_pci_cxra_logical_tgt_2hop 0x0, 0x0, 0x0, 0xa082101, 0x200
#define CMN700_F_por_rni_aux_ctl_dis_pci_cxra_rd_burst 0xa081501, 0xa081501, 0xa081501, 0xa081501, 0x200
#define CMN700_F_por_rni_aux_ctl_dis_pci_cxra_wr_stream 0xa080701, 0xa080701, 0xa080701, 0xa080701, 0x200
#define CMN700_F_por_rni_aux_ctl_dis_pcie_to_lcn 0x0, 0x0, 0x0, 0xa081a01, 0x200
#define CMN700_F_por_rni_aux_ctl_dis_pcrdgnt_bank_starv_prot 0x0, 0x0, 0x0, 0xa081201, 0x200
#define CMN700_F_por_rni_aux_ctl_dis_port_token 0xa081101, 0x0, 0x0, 0x0, 0x200
#define CMN700_F_por_rni_aux_ctl_dis_ra_2hop_serial_wr_opt 0x0, 0x0, 0x0, 0xa081101, 0x200
#define CMN700_F_por_rni_aux_ctl_dis_rdata_bypass 0xa081001, 0xa081001, 0xa081001, 0xa081001, 0x200
#define CMN700_F_por_rni_aux_ctl_dis_readonce_rd_burst 0x0, 0x0, 0x0, 0xa082301, 0x200
#define CMN700_F_por_rni_aux_ctl_dis_rreq_bypass 0xa080f01, 0xa080f01, 0xa080f01, 0xa080f01, 0x200
#define CMN700_F_por_rni_aux_ctl_dis_size_optimization_for_32B_incr 0xa081301, 0xa081301, 0xa081301, 0xa081301, 0x200
#define CMN700_F_por_rni_aux_ctl_dis_stash_wr_stream 0xa080501, 0xa080501, 0xa080501, 0xa080501, 0x200
#define CMN700_F_por_rni_aux_ctl_dis_subcacheline_rdonce_conv 0x0, 0xa081701, 0xa081701, 0xa081701, 0x200
#define CMN700_F_por_rni_aux_ctl_dis_tnl_burst_early_dealloc_opt 0xa080c01, 0xa080c01, 0xa080c01, 0xa080c01, 0x200
#define CMN700_F_por_rni_aux_ctl_dis_wr_stream_on_tgttype_mismatch 0xa080a01, 0xa080a01, 0xa080a01, 0xa080a01, 0x200
#define CMN700_F_por_rni_aux_ctl_en_wrstream_data_dispatch_on_prior_completions 0xa080901, 0xa080901, 0xa080901, 0xa080901, 0x200
#define CMN700_F_por_rni_aux_ctl_never_send_wr_full_op 0xa080b01, 0xa080b01, 0xa080b01, 0xa080b01, 0x200
#define CMN700_F_por_rni_aux_ctl_park_port_arb_ptr 0xa080201, 0xa080201, 0xa080201, 0xa080201, 0x200
#define CMN700_F_por_rni_aux_ctl_rxdat_bp_en 0xa081201, 0xa081201, 0x0, 0x0, 0x200
#define CMN700_F_por_rni_aux_ctl_upstrm_datcheck_en 0xa080401, 0xa080401, 0xa080401, 0xa080401, 0x200
#define CMN700_F_por_rni_cfg_ctl_chip_id 0x0, 0x0, 0x0, 0xa002b04, 0x30000200
#define CMN700_F_por_rni_cfg_ctl_dis_awid_to_hni_hnp_cxra 0xa002601, 0xa002601, 0xa002601, 0xa002601, 0x200
#define CMN700_F_por_rni_cfg_ctl_dis_be_all_ones_hint 0xa002701, 0x0, 0x0, 0x0, 0x200
#define CMN700_F_por_rni_cfg_ctl_dis_ncwr_stream 0xa000601, 0x0, 0x0, 0x0, 0x200
#define CMN700_F_por_rni_cfg_ctl_dis_port_token 0x0, 0xa000601, 0xa000601, 0xa000601, 0x200
#define CMN700_F_por_rni_cfg_ctl_dis_subcacheline_rdonce_conv 0xa002901, 0x0, 0x0, 0x0, 0x200
#define CMN700_F_por_rni_cfg_ctl_dis_tunneled_req_throttling 0xa000701, 0xa000701, 0xa000701, 0xa000701, 0x200
#define CMN700_F_por_rni_cfg_ctl_dis_wr_stream 0xa000201, 0xa000201, 0xa000201, 0xa000201, 0x200
#define CMN700_F_por_rni_cfg_ctl_en_subcacheline_rdonce_conv_to_cxra 0xa002a01, 0xa002a01, 0xa002a01, 0xa002a01, 0x200
#define CMN700_F_por_rni_cfg_ctl_force_prealloc_rdb 0xa000301, 0xa000301, 0xa000301, 0xa000301, 0x200
#define CMN700_F_por_rni_cfg_ctl_local_wrdc_timeout 0x0, 0x0, 0x0, 0xa002f03, 0x40000200
#define CMN700_F_por_rni_cfg_ctl_max_rrt_outstd_chitxn_cnt 0xa00100a, 0xa00100a, 0xa00100a, 0xa00100a, 0x200
#define CMN700_F_por_rni_cfg_ctl_max_wrt_outstd_chitxn_cnt 0xa001c0a, 0xa001c0a, 0xa001c0a, 0xa001c0a, 0x200
#define CMN700_F_por_rni_cfg_ctl_pcie_mstr_present 0xa000501, 0xa000501, 0xa000501, 0xa000501, 0x200
#define CMN700_F_por_rni_cfg_ctl_qpc15_entry_rsv_en 0xa000401, 0xa000401, 0xa000401, 0xa000401, 0x200
#define CMN700_F_por_rni_cfg_ctl_qpc_en 0xa000001, 0xa000001, 0xa000001, 0xa000001, 0x200
#define CMN700_F_por_rni_cfg_ctl_rdata_64byt_nointv_en 0xa000b01, 0xa000b01, 0xa000b01, 0xa000b01, 0x200
#define CMN700_F_por_rni_cfg_ctl_remote_wrdc_timeout 0x0, 0x0, 0x0, 0xa003203, 0x40000200
#define CMN700_F_por_rni_cfg_ctl_rrt_crdgnt_weight 0xa000803, 0xa000803, 0xa000803, 0xa000803, 0x200
#define CMN700_F_por_rni_cfg_ctl_wfc 0xa000101, 0xa000101, 0xa000101, 0xa000101, 0x200
#define CMN700_F_por_rni_cfg_ctl_wrt_crdgnt_weight 0xa000c03, 0xa000c03, 0xa000c03, 0xa000c03, 0x200
#define CMN700_F_por_rni_s0_port_control_dis_data_interleaving 0xa101901, 0xa101901, 0x0, 0xa101b01, 0x200
#define CMN700_F_por_rni_s0_port_control_its_mstr_present 0x0, 0x0, 0x0, 0xa101e01, 0x200
#define CMN700_F_por_rni_s0_port_control_lpid_mask 0xa10000b, 0xa10000b, 0xa10000b, 0xa10000b, 0x200
#define CMN700_F_por_rni_s0_port_control_rd_token 0xa100b07, 0xa100b07, 0x0, 0xa100b08, 0x200
#define CMN700_F_por_rni_s0_port_control_sends_ar_unq_id 0xa101a01, 0xa101a01, 0x0, 0xa101c01, 0x200
#define CMN700_F_por_rni_s0_port_control_tablewalk_mstr_present 0xa101b01, 0xa101b01, 0x0, 0xa101d01, 0x200
#define CMN700_F_por_rni_s0_port_control_wr_token 0xa101207, 0xa101207, 0x0, 0xa101308, 0x200
#define CMN700_F_por_rni_s0_qos_control_ar_lat_en 0xa800101, 0xa800101, 0xa800101, 0xa800101, 0x200
#define CMN700_F_por_rni_s0_qos_control_ar_pqv_mode 0xa800701, 0xa800701, 0xa800701, 0xa800701, 0x200
#define CMN700_F_por_rni_s0_qos_control_ar_qos_override 0xa801404, 0xa801404, 0xa801404, 0xa801404, 0x200
#define CMN700_F_por_rni_s0_qos_control_ar_qos_override_en 0xa800301, 0xa800301, 0xa800301, 0xa800301, 0x200
#define CMN700_F_por_rni_s0_qos_control_ar_reg_mode 0xa800501, 0xa800501, 0xa800501, 0xa800501, 0x200
#define CMN700_F_por_rni_s0_qos_control_aw_lat_en 0xa800001, 0xa800001, 0xa800001, 0xa800001, 0x200
#define CMN700_F_por_rni_s0_qos_control_aw_pqv_mode 0xa800601, 0xa800601, 0xa800601, 0xa800601, 0x200
#define CMN700_F_por_rni_s0_qos_control_aw_qos_override 0xa801004, 0xa801004, 0xa801004, 0xa801004, 0x200
#define CMN700_F_por_rni_s0_qos_control_aw_qos_override_en 0xa800201, 0xa800201, 0xa800201, 0xa800201, 0x200
#define CMN700_F_por_rni_s0_qos_control_aw_reg_mode 0xa800401, 0xa800401, 0xa800401, 0xa800401, 0x200
#define CMN700_F_por_rni_s0_qos_lat_range_ar_lat_max_qos 0xa981804, 0xa981804, 0xa981804, 0xa981804, 0x200
#define CMN700_F_por_rni_s0_qos_lat_range_ar_lat_min_qos 0xa981004, 0xa981004, 0xa981004, 0xa981004, 0x200
#define CMN700_F_por_rni_s0_qos_lat_range_aw_lat_max_qos 0xa980804, 0xa980804, 0xa980804, 0xa980804, 0x200
#define CMN700_F_por_rni_s0_qos_lat_range_aw_lat_min_qos 0xa980004, 0xa980004, 0xa980004, 0xa980004, 0x200
#define CMN700_F_por_rni_s0_qos_lat_scale_ar_lat_scale 0xa900803, 0xa900803, 0xa900803, 0xa900803, 0x200
#define CMN700_F_por_rni_s0_qos_lat_scale_aw_lat_scale 0xa900003, 0xa900003, 0xa900003, 0xa900003, 0x200
#define CMN700_F_por_rni_s0_qos_lat_tgt_ar_lat_tgt 0xa88100c, 0xa88100c, 0xa88100c, 0xa88100c, 0x200
#define CMN700_F_por_rni_s0_qos_lat_tgt_aw_lat_tgt 0xa88000c, 0xa88000c, 0xa88000c, 0xa88000c, 0x200
#define CMN700_F_por_rni_s1_port_control_dis_data_interleaving 0xa181901, 0xa181901, 0x0, 0xa181b01, 0x200
#define CMN700_F_por_rni_s1_port_control_its_mstr_present 0x0, 0x0, 0x0, 0xa181e01, 0x200
#define CMN700_F_por_rni_s1_port_control_lpid_mask 0xa18000b, 0xa18000b, 0xa18000b, 0xa18000b, 0x200
#define CMN700_F_por_rni_s1_port_control_rd_token 0xa180b07, 0xa180b07, 0x0, 0xa180b08, 0x200
#define CMN700_F_por_rni_s1_port_control_sends_ar_unq_id 0xa181a01, 0xa181a01, 0x0, 0xa181c01, 0x200
#define CMN700_F_por_rni_s1_port_control_tablewalk_mstr_present 0xa181b01, 0xa181b01, 0x0, 0xa181d01, 0x200
#define CMN700_F_por_rni_s1_port_control_wr_token 0xa181207, 0xa181207, 0x0, 0xa181308, 0x200
#define CMN700_F_por_rni_s1_qos_control_ar_lat_en 0xaa00101, 0xaa00101, 0xaa00101, 0xaa00101, 0x200
#define CMN700_F_por_rni_s1_qos_control_ar_pqv_mode 0xaa00701, 0xaa00701, 0xaa00701, 0xaa00701, 0x200
#define CMN700_F_por_rni_s1_qos_control_ar_qos_override 0xaa01404, 0xaa01404, 0xaa01404, 0xaa01404, 0x200
#define CMN700_F_por_rni_s1_qos_control_ar_qos_override_en 0xaa00301, 0xaa00301, 0xaa00301, 0xaa00301, 0x200
#define CMN700_F_por_rni_s1_qos_control_ar_reg_mode 0xaa00501, 0xaa00501, 0xaa00501, 0xaa00501, 0x200
#define CMN700_F_por_rni_s1_qos_control_aw_lat_en 0xaa00001, 0xaa00001, 0xaa00001, 0xaa00001, 0x200
#define CMN700_F_por_rni_s1_qos_control_aw_pqv_mode 0xaa00601, 0xaa00601, 0xaa00601, 0xaa00601, 0x200
#define CMN700_F_por_rni_s1_qos_control_aw_qos_override 0xaa01004, 0xaa01004, 0xaa01004, 0xaa01004, 0x200
#define CMN700_F_por_rni_s1_qos_control_aw_qos_override_en 0xaa00201, 0xaa00201, 0xaa00201, 0xaa00201, 0x200
#define CMN700_F_por_rni_s1_qos_control_aw_reg_mode 0xaa00401, 0xaa00401, 0xaa00401, 0xaa00401, 0x200
#define CMN700_F_por_rni_s1_qos_lat_range_ar_lat_max_qos 0xab81804, 0xab81804, 0xab81804, 0xab81804, 0x200
#define CMN700_F_por_rni_s1_qos_lat_range_ar_lat_min_qos 0xab81004, 0xab81004, 0xab81004, 0xab81004, 0x200
#define CMN700_F_por_rni_s1_qos_lat_range_aw_lat_max_qos 0xab80804, 0xab80804, 0xab80804, 0xab80804, 0x200
#define CMN700_F_por_rni_s1_qos_lat_range_aw_lat_min_qos 0xab80004, 0xab80004, 0xab80004, 0xab80004, 0x200
#define CMN700_F_por_rni_s1_qos_lat_scale_ar_lat_scale 0xab00803, 0xab00803, 0xab00803, 0xab00803, 0x200
#define CMN700_F_por_rni_s1_qos_lat_scale_aw_lat_scale 0xab00003, 0xab00003, 0xab00003, 0xab00003, 0x200
#define CMN700_F_por_rni_s1_qos_lat_tgt_ar_lat_tgt 0xaa8100c, 0xaa8100c, 0xaa8100c, 0xaa8100c, 0x200
#define CMN700_F_por_rni_s1_qos_lat_tgt_aw_lat_tgt 0xaa8000c, 0xaa8000c, 0xaa8000c, 0xaa8000c, 0x200
#define CMN700_F_por_rni_s2_port_control_dis_data_interleaving 0xa201901, 0xa201901, 0x0, 0xa201b01, 0x200
#define CMN700_F_por_rni_s2_port_control_its_mstr_present 0x0, 0x0, 0x0, 0xa201e01, 0x200
#define CMN700_F_por_rni_s2_port_control_lpid_mask 0xa20000b, 0xa20000b, 0xa20000b, 0xa20000b, 0x200
#define CMN700_F_por_rni_s2_port_control_rd_token 0xa200b07, 0xa200b07, 0x0, 0xa200b08, 0x200
#define CMN700_F_por_rni_s2_port_control_sends_ar_unq_id 0xa201a01, 0xa201a01, 0x0, 0xa201c01, 0x200
#define CMN700_F_por_rni_s2_port_control_tablewalk_mstr_present 0xa201b01, 0xa201b01, 0x0, 0xa201d01, 0x200
#define CMN700_F_por_rni_s2_port_control_wr_token 0xa201207, 0xa201207, 0x0, 0xa201308, 0x200
#define CMN700_F_por_rni_s2_qos_control_ar_lat_en 0xac00101, 0xac00101, 0xac00101, 0xac00101, 0x200
#define CMN700_F_por_rni_s2_qos_control_ar_pqv_mode 0xac00701, 0xac00701, 0xac00701, 0xac00701, 0x200
#define CMN700_F_por_rni_s2_qos_control_ar_qos_override 0xac01404, 0xac01404, 0xac01404, 0xac01404, 0x200
#define CMN700_F_por_rni_s2_qos_control_ar_qos_override_en 0xac00301, 0xac00301, 0xac00301, 0xac00301, 0x200
#define CMN700_F_por_rni_s2_qos_control_ar_reg_mode 0xac00501, 0xac00501, 0xac00501, 0xac00501, 0x200
#define CMN700_F_por_rni_s2_qos_control_aw_lat_en 0xac00001, 0xac00001, 0xac00001, 0xac00001, 0x200
#define CMN700_F_por_rni_s2_qos_control_aw_pqv_mode 0xac00601, 0xac00601, 0xac00601, 0xac00601, 0x200
#define CMN700_F_por_rni_s2_qos_control_aw_qos_override 0xac01004, 0xac01004, 0xac01004, 0xac01004, 0x200
#define CMN700_F_por_rni_s2_qos_control_aw_qos_override_en 0xac00201, 0xac00201, 0xac00201, 0xac00201, 0x200
#define CMN700_F_por_rni_s2_qos_control_aw_reg_mode 0xac00401, 0xac00401, 0xac00401, 0xac00401, 0x200
#define CMN700_F_por_rni_s2_qos_lat_range_ar_lat_max_qos 0xad81804, 0xad81804, 0xad81804, 0xad81804, 0x200
#define CMN700_F_por_rni_s2_qos_lat_range_ar_lat_min_qos 0xad81004, 0xad81004, 0xad81004, 0xad81004, 0x200
#define CMN700_F_por_rni_s2_qos_lat_range_aw_lat_max_qos 0xad80804, 0xad80804, 0xad80804, 0xad80804, 0x200
#define CMN700_F_por_rni_s2_qos_lat_range_aw_lat_min_qos 0xad80004, 0xad80004, 0xad80004, 0xad80004, 0x200
#define CMN700_F_por_rni_s2_qos_lat_scale_ar_lat_scale 0xad00803, 0xad00803, 0xad00803, 0xad00803, 0x200
#define CMN700_F_por_rni_s2_qos_lat_scale_aw_lat_scale 0xad00003, 0xad00003, 0xad00003, 0xad00003, 0x200
#define CMN700_F_por_rni_s2_qos_lat_tgt_ar_lat_tgt 0xac8100c, 0xac8100c, 0xac8100c, 0xac8100c, 0x200
#define CMN700_F_por_rni_s2_qos_lat_tgt_aw_lat_tgt 0xac8000c, 0xac8000c, 0xac8000c, 0xac8000c, 0x200
#define CMN700_F_por_rni_secure_register_groups_override_cfg_ctl 0x9800001, 0x9800001, 0x9800001, 0x9800001, 0x200
#define CMN700_F_por_rni_secure_register_groups_override_mpam_ctrl 0x9800201, 0x9800201, 0x9800201, 0x9800201, 0x200
#define CMN700_F_por_rni_secure_register_groups_override_port_ctrl 0x9800101, 0x9800101, 0x9800101, 0x9800101, 0x200
#define CMN700_F_por_rni_secure_register_groups_override_qos_ctrl 0x9800301, 0x9800301, 0x9800301, 0x9800301, 0x200
#define CMN700_F_por_rnsam_secure_register_groups_override_mem_range 0x9800001, 0x9800001, 0x9800001, 0x9800001, 0x800
#define CMN700_F_por_sbsx_aux_ctl_clkgate_disable 0xa080001, 0xa080001, 0xa080001, 0xa080001, 0x100
#define CMN700_F_por_sbsx_cfg_ctl_disable_cmo_prop 0xa000301, 0xa000301, 0xa000301, 0xa000301, 0x100
#define CMN700_F_por_sbsx_cfg_ctl_disable_early_cmo_comp 0xa000001, 0xa000001, 0xa000001, 0xa000001, 0x100
#define CMN700_F_por_sbsx_cfg_ctl_disable_prefetch 0xa000201, 0xa000201, 0xa000201, 0xa000201, 0x100
#define CMN700_F_por_sbsx_cfg_ctl_disable_wr_plus_cmo_prop 0x0, 0x0, 0x0, 0xa000401, 0x100
#define CMN700_F_por_sbsx_cfg_ctl_disable_write_zero 0xa000101, 0xa000101, 0xa000101, 0xa000101, 0x100
#define CMN700_F_por_sbsx_cfg_ctl_force_cacheable_ncpybk_wr_late_comp 0x0, 0x0, 0x0, 0xa000601, 0x100
#define CMN700_F_por_sbsx_cfg_ctl_force_cacheable_write_late_comp 0xa000501, 0xa000501, 0x0, 0x0, 0x100
#define CMN700_F_por_sbsx_cfg_ctl_force_ncacheable_ncpybk_wr_late_comp 0x0, 0x0, 0x0, 0xa000501, 0x100
#define CMN700_F_por_sbsx_cfg_ctl_force_ncacheable_write_late_comp 0xa000401, 0xa000401, 0x0, 0x0, 0x100
#define CMN700_F_por_sbsx_secure_register_groups_override_cfg_ctl 0x9800001, 0x9800001, 0x9800001, 0x9800001, 0x100
#define CMN700_F_por_sbsx_secure_register_groups_override_ras_secure_access_override 0x9800701, 0x9800701, 0x9800701, 0x9800701, 0x100

#endif  /* CMN700_H */
