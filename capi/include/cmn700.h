/*
 * A driver for the Arm CMN-700 mesh. docs/c.md is its manual.
 *
 * SPDX-License-Identifier: MIT OR Apache-2.0
 * Made by cbindgen from capi/src. To change it, change that, and run
 *     UPDATE_HEADER=1 cargo test --package cmn700-capi
 *
 * To bring a mesh up from a compiled plan, call cmn700_run_plan. To do it with the run-time driver,
 * call cmn700_discover and then cmn700_apply. These rules hold throughout:
 *
 * - A call returns CMN700_OK or the code of an error. Its last argument is a cmn700_error for the
 *   details, or null.
 * - Start each struct from zero, as an initialiser with field names does, and leave out the fields
 *   that you do not need. Later releases add fields on the same terms.
 * - A field that is CMN700_OPTIONAL is written with CMN700_SET, and a list with CMN700_LIST.
 * - A bring-up runs in Secure state. Non-secure software can reach only a few of the registers.
 * - "Take care" marks a duty of the caller's that the library cannot check.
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
 * How many uint64_t words of storage are enough for cmn700_discover and the calls after it. `nodes`
 * is the number of nodes of all kinds, as cmn700_get_mesh counts them. `structs` is the number of
 * structs in the lists of the largest call, in which a tuning section counts twice, plus any that
 * cmn700_discover_with is given. A call that has too little storage fails with
 * CMN700_E_STORAGE_TOO_SMALL, and says how much it needs.
 */
#define CMN700_STORAGE_WORDS(nodes, structs) (24 + (nodes) + 10 * (structs))

/**
 * An optional field. If it is left out, the mesh keeps that setting, unless the field's comment gives
 * a default. Write it after a dot or an arrow, in an initialiser or as a statement:
 *
 *     cmn700_dvm dvm = { .CMN700_SET(early_completion, false) };
 *     dvm.CMN700_SET(open_filters, true);
 *
 * A plain `.early_completion = false` does not compile. C could not tell it from leaving the field out.
 */
#define CMN700_OPTIONAL(type, field) uint64_t field##_needs_CMN700_SET
#define CMN700_SET(field, value) field##_needs_CMN700_SET = ((uint64_t)(value) | 1ULL << 63)

/** The value of an optional field that is set, as in CMN700_GET(dvm, open_filters). */
#define CMN700_GET(settings, field) ((settings).field##_needs_CMN700_SET & ~(1ULL << 63))

/** The values of a cmn700_levels, as in .CMN700_SET(limits, CMN700_LEVELS(8, 16, 24)). */
#define CMN700_LEVELS(a, b, c) ((uint64_t)(a) | (uint64_t)(b) << 20 | (uint64_t)(c) << 40 | 1ULL << 62)
#define CMN700_SHARED_LIMITS (1ULL << 61)

/**
 * Lists. CMN700_LIST(array) is all of an array, and CMN700_ITEMS(pointer, count) is any number of
 * items. CMN700_ITEMS(NULL, 0) is an empty list, which is not the same as one that is left out. To
 * assign a list in C, name its type: map.io = (cmn700_list_io)CMN700_ITEMS(io, count).
 *
 * CMN700_COUNT(array) is the length of an array.
 *
 * The rest of this block keeps two mistakes from compiling: a pointer in place of an array, and a
 * list such as { NULL, 0 } that is written without a macro.
 */
#define CMN700_LIST(array) CMN700_ITEMS(array, CMN700_COUNT(array))

#ifdef __cplusplus
enum cmn700_count : size_t {};
extern "C++" template <typename cmn700_item, size_t cmn700_length>
char (&cmn700_as_long_as(cmn700_item (&)[cmn700_length]))[cmn700_length];
#define CMN700_COUNT(array) sizeof(cmn700_as_long_as(array))
#define CMN700_ITEMS(pointer, count) { cmn700_count(~size_t(count)), (pointer) }
#else
typedef size_t cmn700_count;
#define CMN700_ITEMS(pointer, count) { .inverted_count = ~(size_t)(count), .items = (pointer) }
#ifdef __GNUC__
#define CMN700_COUNT(array) (sizeof(array) / sizeof((array)[0]) + 0 * sizeof(struct { \
    int needs_an_array : !__builtin_types_compatible_p(__typeof__(array), __typeof__(&(array)[0])); }))
#else
#define CMN700_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#endif
#endif

#if !defined(__cplusplus) && defined(__GNUC__) && __GNUC__ >= 5
#pragma GCC diagnostic error "-Wdesignated-init"
#define CMN700_BY_NAME __attribute__((designated_init))
#else
#define CMN700_BY_NAME
#endif

#define CMN700_DEFINE_LIST(name, item) \
    typedef struct CMN700_BY_NAME name { cmn700_count inverted_count; const item *items; } name

/** Each of these makes a cmn700_tuning from a pointer to its settings. No other pointer compiles. */
#define CMN700_TUNING(kind, settings) \
    { &cmn700_##kind##_kind, (settings) + 0 * sizeof((settings) - (const cmn700_##kind *)(settings)) }
#define CMN700_DVM(settings) CMN700_TUNING(dvm, settings)
#define CMN700_DOMAINS(settings) CMN700_TUNING(domains, settings)
#define CMN700_CXL(settings) CMN700_TUNING(cxl, settings)
#define CMN700_CBUSY(settings) CMN700_TUNING(cbusy, settings)
#define CMN700_MPAM(settings) CMN700_TUNING(mpam, settings)
#define CMN700_REGISTERS(settings) CMN700_TUNING(registers, settings)

/**
 * A cmn700_field, by Arm's names for the register and the field. The end of this file lists them all.
 * A home's registers start with por_hnf_ on every revision, also where Arm has cmn_hns_.
 */
#define CMN700_FIELD(name, field) { { CMN700_F_##name##_##field } }

/**
 * The values of a cmn700_result. No number ever changes its meaning.
 *
 * The comment beside a code says what cmn700_error_node and cmn700_error_value return for it.
 * If a plan fails in a step, they return the node and the step that `cmn700 show` lists as
 * part.step, with the part in bits 31:16 and the step in bits 15:0.
 */
enum {
    CMN700_OK = 0,
    CMN700_E_NULL = 1,
    CMN700_E_MISALIGNED = 2,
    CMN700_E_BAD_VALUE = 3, /* value: the number at fault */
    CMN700_E_CONFLICT = 4,
    CMN700_E_STORAGE_TOO_SMALL = 5, /* value: bytes needed */
    CMN700_E_NOT_FILLED = 6,
    CMN700_E_BUSY = 7,
    CMN700_E_NOT_BY_MACRO = 8,
    CMN700_E_WINDOW_TOO_SMALL = 100, /* value: size */
    CMN700_E_NO_ROOT = 101, /* value: node type */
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
    CMN700_E_OUT_OF_RANGE = 202, /* node: id, value: the number at fault */
    CMN700_E_NOT_ALLOWED = 203, /* value: the number at fault */
    CMN700_E_NOT_RISING = 204,
    CMN700_E_NOT_FALLING = 205,
    CMN700_E_REPEATED = 206, /* value: the number at fault */
    CMN700_E_REPEATED_NODE = 207, /* node: id */
    CMN700_E_NO_SUCH_NODE = 208, /* node: id */
    CMN700_E_NO_SUCH_TARGET = 209, /* value: logical id */
    CMN700_E_NO_NODE_FOR = 210,
    CMN700_E_OUTSIDE_MESH = 211,
    CMN700_E_NO_HOMES = 212,
    CMN700_E_NO_SUCH_REGISTER = 213, /* node: register's node, value: register's offset */
    CMN700_E_SECTION_TWICE = 214,
    CMN700_E_FIELD_OWNED = 230, /* value: field's offset */
    CMN700_E_NO_SUCH_FIELD = 231, /* value: field's offset */
    CMN700_E_FIELD_TOO_SMALL = 232, /* value: field's offset */
    CMN700_E_FIELD_IN_NO_NODE = 233, /* value: field's offset */
    CMN700_E_FIELD_NOT_IN_NODE = 234, /* node: id, value: field's offset */
    CMN700_E_STREAMS_WRITES = 235, /* node: requester */
    CMN700_E_MISALIGNED_REGION = 236, /* node: home, value: region */
    CMN700_E_NO_TARGETS = 300, /* value: vmid */
    CMN700_E_NO_SUCH_FILTER = 301, /* node: dn, value: vmid */
    CMN700_E_FILTERS_OFF = 302, /* node: dn */
    CMN700_E_WOULD_LOSE_COHERENCY = 303,
    CMN700_E_DOMAIN_OUTSIDE = 304, /* node: dn */
    CMN700_E_DOMAINS_OVERLAP = 305, /* node: dn, value: other dn */
    CMN700_E_UNSERVED = 306, /* value: logical id */
    CMN700_E_DOMAIN_SCATTERED = 307, /* node: dn */
    CMN700_E_SPLIT_GATEWAYS = 308, /* node: dn, value: other dn */
    CMN700_E_NODES_DISAGREE = 309, /* node: id, value: other id */
    CMN700_E_MONITOR_STOPPED = 310, /* node: home, value: monitor */
    CMN700_E_NO_EVENT_SOURCE = 311,
    CMN700_E_NOT_COUNTING = 312,
    CMN700_E_NO_FREE_COUNTER = 313, /* node: id */
    CMN700_E_FILTER_IN_USE = 314, /* node: id */
    CMN700_E_UNCONFIRMED = 315, /* node: home, value: bytes */
    CMN700_E_WOULD_THROTTLE = 316, /* node: home */
    CMN700_E_BAD_RANGE = 400, /* node: id, value: range's base */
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
    CMN700_E_WOULD_REMAP = 420, /* value: base or home or gateway */
    CMN700_E_WOULD_HIDE_WINDOW = 421, /* node: root, value: window's base */
    CMN700_E_LINK_TO_SELF = 500, /* value: gateway */
    CMN700_E_NO_LINK_TO = 501, /* value: chip */
    CMN700_E_SAME_HAID = 502, /* value: gateway */
    CMN700_E_FIXED_PORT_GROUPS = 503, /* value: gateway */
    CMN700_E_UNLIKE_AGGREGATE = 504, /* value: gateway */
    CMN700_E_CARRIES_SNOOPS = 505, /* value: other gateway */
    CMN700_E_GATEWAY_NOT_APPLIED = 506, /* value: gateway */
    CMN700_E_UNKNOWN_RNF_TABLE = 507, /* node: home */
    CMN700_E_RENUMBERED_RNF = 508, /* node: id */
    CMN700_E_GATEWAY_TAKEN = 509, /* value: gateway */
    CMN700_E_OUTSIDE_DRAM = 510, /* value: base */
    CMN700_E_BAD_INTERLEAVE = 511, /* value: bytes */
    CMN700_E_RESERVED_FOR_LINK = 512, /* value: gateway */
    CMN700_E_RESET_WHILE_SUSPENDED = 600,
    CMN700_E_FLUSH_ABORTED = 601, /* node: home, value: status */
    CMN700_E_ACCESS_DENIED = 602, /* node: register's node, value: register's offset */
    CMN700_E_WRITE_IGNORED = 603, /* node: register's node, value: register's offset */
    CMN700_E_MISMATCH = 604, /* node: register's node, value: register's offset */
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
    CMN700_E_PLAN_OTHER_OFFSETS = 814,
    CMN700_E_PLAN_WINDOW_TOO_SMALL = 815,
};

/**
 * How grave a finding of the audit is.
 */
typedef uint32_t cmn700_severity;
enum {
    /**
     * The audit found nothing.
     */
    CMN700_SEVERITY_NONE,
    /**
     * The setting may be intended, the rule rests on an assumption, or something could not be
     * examined.
     */
    CMN700_SEVERITY_WARNING,
    /**
     * The system can hang or lose data, or the hardware forbids the setting.
     */
    CMN700_SEVERITY_ERROR,
};

/**
 * The kind of a node, by Arm's name for it.
 */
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
     * An HN-I, or the I/O home inside an HN-D, HN-T or HN-V.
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
     * A node outside the mesh's power domain, which discovery has not read.
     */
    CMN700_NODE_EXTERNAL,
};

/**
 * How far a polled link has come. Each MEET state is a point at which the two chips must meet:
 * poll again only once the chip at the far end has reached the same state. No register shows that,
 * so the chips must tell each other by some other means.
 */
typedef uint32_t cmn700_link_state;
enum {
    /**
     * The link is up, or down, as was asked.
     */
    CMN700_LINK_DONE,
    /**
     * The hardware has not answered yet. Poll again.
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
 * How much of a home's cache has power.
 */
typedef uint32_t cmn700_cache;
enum {
    /**
     * The home works with its snoop filter alone.
     */
    CMN700_CACHE_OFF = 0,
    CMN700_CACHE_HALF = 2,
    CMN700_CACHE_FULL,
};

/**
 * How the requesters are divided among the DNs.
 */
typedef uint32_t cmn700_division;
enum {
    /**
     * The DN in the HN-D serves every requester.
     */
    CMN700_DOMAINS_SINGLE = 2,
    /**
     * Each crosspoint goes to a DN near it, and all gateways go to the same DN.
     */
    CMN700_DOMAINS_NEAREST,
};

/**
 * The hash by which an address chooses its home.
 */
typedef uint32_t cmn700_hash;
enum {
    CMN700_HASH_POWER_OF_TWO = 2,
    CMN700_HASH_NON_POWER_OF_TWO,
};

/**
 * What the third bit of CBusy means.
 */
typedef uint32_t cmn700_multi_source;
enum {
    /**
     * The home's queue holds requests from more than one requester.
     */
    CMN700_MULTI_SOURCE_ALL = 2,
    /**
     * The home's queue holds requests from more than one requester that is not an RN-I.
     */
    CMN700_MULTI_SOURCE_EXCLUDE_RNI,
};

/**
 * What the homes need to know about a memory node. Combine the flags with `|`.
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
    /**
     * It speaks issue C of CHI.
     */
    CMN700_MEMORY_CHI_C = 16,
    /**
     * It never interleaves the data of two reads.
     */
    CMN700_MEMORY_ORDERED_DATA = 32,
    /**
     * It speaks issue E of CHI.
     */
    CMN700_MEMORY_CHI_E = 64,
    /**
     * Its CBusy is judged in group 1, not group 0.
     */
    CMN700_MEMORY_SECOND_GROUP = 128,
    /**
     * It takes no metadata.
     */
    CMN700_MEMORY_NO_METADATA = 256,
};

/**
 * How far software needs its invalidations to reach.
 */
typedef uint32_t cmn700_scope;
enum {
    /**
     * They must reach every chip behind a coherent link. Settings that would prevent that are
     * refused.
     */
    CMN700_SCOPE_SYSTEM = 2,
    /**
     * Software does not need other chips to see what these settings keep on this chip.
     */
    CMN700_SCOPE_CHIP,
};

/**
 * Whose CBusy level a home reports to its requesters: its own, its memory node's, or the higher of
 * the two.
 */
typedef uint32_t cmn700_source;
enum {
    CMN700_SOURCE_HOME = 2,
    CMN700_SOURCE_MEMORY,
    CMN700_SOURCE_HIGHEST,
};

/**
 * How a home chooses its limit on outstanding requests to a memory node.
 */
typedef uint32_t cmn700_throttle_mode;
enum {
    /**
     * The home does not throttle. r0 lacks this mode.
     */
    CMN700_THROTTLE_OFF = 0,
    /**
     * Each CBusy level of the memory node has a fixed limit.
     */
    CMN700_THROTTLE_STATIC = 2,
    /**
     * The limit steps down while the memory node is at level 3, and up while it is at 0 or 1.
     */
    CMN700_THROTTLE_DYNAMIC,
};

/**
 * The driver's state, which is private. It lies at the front of the storage that discovery was
 * given.
 */
typedef struct cmn700_driver cmn700_driver;

/**
 * The code for one kind of section, which is private. Only the macros for a cmn700_tuning name
 * these, so firmware links just the kinds that it uses.
 */
typedef struct cmn700_tuning_kind cmn700_tuning_kind;

/**
 * What a call returns: CMN700_OK, or one of the CMN700_E_ codes.
 */
typedef int cmn700_result;

/**
 * A discovered mesh. Only one call at a time may use a handle, so put it behind a lock to share it
 * among cores. A call from inside a callback fails with CMN700_E_BUSY.
 */
typedef struct cmn700_driver *cmn700_handle;

/**
 * A range of addresses.
 */
typedef struct cmn700_range {
    uint64_t base;
    uint64_t size;
} cmn700_range;

CMN700_DEFINE_LIST(cmn700_list_u16, uint16_t);

/**
 * The crosspoints between two opposite corners, edges included. A corner is { x, y }.
 */
typedef struct cmn700_rectangle {
    uint8_t from[2];
    uint8_t to[2];
} cmn700_rectangle;

/**
 * A choice of homes (HN-Fs or HN-Ss). Set at most one of the fields. If both are left out, it is
 * every home.
 */
typedef struct cmn700_homes {
    /**
     * The homes with these node IDs.
     */
    struct cmn700_list_u16 ids;
    /**
     * The homes on the crosspoints of this rectangle.
     */
    const struct cmn700_rectangle *rectangle;
} cmn700_homes;

/**
 * A range of DRAM, whose cache lines are spread over homes by a hash of the address.
 */
typedef struct cmn700_dram {
    uint64_t base;
    uint64_t size;
    /**
     * A second range that is hashed over the same homes. Leave it out for none.
     */
    struct cmn700_range secondary;
    /**
     * The homes that share the range. By default all do.
     */
    struct cmn700_homes homes;
    /**
     * Whether one table entry stands for all the homes that share a crosspoint's port through a
     * component aggregation layer (CAL). By default it does if the homes fill such ports.
     */
    CMN700_OPTIONAL(bool, cal);
    /**
     * By default it is the one that the number of homes needs.
     */
    CMN700_OPTIONAL(cmn700_hash, hash);
    /**
     * Set this instead of `hash` for the hierarchical hash. It is the number of clusters of homes:
     * 2, 4, 8, 16 or 32.
     */
    CMN700_OPTIONAL(uint8_t, clusters);
} cmn700_dram;

CMN700_DEFINE_LIST(cmn700_list_dram, cmn700_dram);

/**
 * A range of peripherals.
 */
typedef struct cmn700_io {
    uint64_t base;
    uint64_t size;
    /**
     * The node ID of the I/O home that serves the range: an HN-I, HN-P, HN-D, HN-T or HN-V.
     */
    uint16_t target;
} cmn700_io;

CMN700_DEFINE_LIST(cmn700_list_io, cmn700_io);

/**
 * A memory node: an SN-F, SBSX or MTSX.
 */
typedef struct cmn700_target {
    /**
     * The node ID.
     */
    uint16_t id;
    /**
     * Flags of cmn700_property, which replace all those that the homes hold for this memory.
     */
    CMN700_OPTIONAL(uint16_t, properties);
} cmn700_target;

CMN700_DEFINE_LIST(cmn700_list_target, cmn700_target);

/**
 * A stripe: some homes, and the memory nodes over which each of those homes spreads its misses.
 */
typedef struct cmn700_stripe {
    /**
     * The homes that use this stripe. By default all do.
     */
    struct cmn700_homes homes;
    /**
     * The memory nodes. There can be 1, 2, 3, 4, 5, 6 or 8.
     */
    struct cmn700_list_target targets;
    /**
     * The numbers of the high address bits that tell the blocks of DRAM apart. Give two for 3
     * targets, three for 5 or 6, and otherwise none.
     */
    uint8_t top_bits[3];
    /**
     * Whether the last of `top_bits` is inverted.
     */
    bool invert;
    /**
     * How far up the low address bits of the hash are moved, from 0 to 5.
     */
    uint8_t shift;
} cmn700_stripe;

CMN700_DEFINE_LIST(cmn700_list_stripe, cmn700_stripe);

/**
 * A part of DRAM that every home sends to one memory node instead of its usual one, such as
 * on-chip RAM.
 */
typedef struct cmn700_subregion {
    uint64_t base;
    uint64_t size;
    struct cmn700_target target;
} cmn700_subregion;

CMN700_DEFINE_LIST(cmn700_list_subregion, cmn700_subregion);

/**
 * The homes' power policy. If only one field is set, `cache` defaults to full and
 * `dynamic_retention` to on.
 */
typedef struct cmn700_power {
    CMN700_OPTIONAL(cmn700_cache, cache);
    /**
     * Whether an idle home puts its RAMs into retention by itself.
     */
    CMN700_OPTIONAL(bool, dynamic_retention);
} cmn700_power;

/**
 * The address map. A list that is left out keeps that table of the mesh as it is. Any other list
 * replaces the whole table, so an empty one empties it.
 */
typedef struct cmn700_map {
    /**
     * This is added to the base of every range here, so that identical chips can share the lists.
     */
    uint64_t offset;
    struct cmn700_list_dram dram;
    /**
     * An I/O range wins over a DRAM range, and so may lie inside one.
     */
    struct cmn700_list_io io;
    /**
     * The interrupt controller's range, of 64 to 512 KiB. The list has one item, or none to remove
     * it.
     */
    struct cmn700_list_io gic;
    /**
     * The memory node of each home, in the order of the homes' logical IDs. A shorter list whose
     * length divides the number of homes is spread evenly over them.
     */
    struct cmn700_list_target memory_targets;
    /**
     * Give these instead of `memory_targets`. Each home must be in exactly one stripe.
     */
    struct cmn700_list_stripe stripes;
    struct cmn700_list_subregion subregions;
    /**
     * The homes' power policy. If the map has a `dram` range, the default is the full cache with
     * dynamic retention.
     */
    struct cmn700_power power;
} cmn700_map;

/**
 * One section of tuning. Write CMN700_DVM(&dvm), or likewise CMN700_DOMAINS, CMN700_CBUSY,
 * CMN700_MPAM, CMN700_REGISTERS or CMN700_CXL.
 */
typedef struct cmn700_tuning {
    const struct cmn700_tuning_kind *kind;
    const void *settings;
} cmn700_tuning;

/**
 * The details of a failure. Every call that is given one of these fills it, also on success. Read
 * it with cmn700_error_node, cmn700_error_value and cmn700_error_message. It may be copied.
 */
typedef struct cmn700_error {
    /**
     * What the call returned.
     */
    cmn700_result code;
    /**
     * Private to the library.
     */
    int mark;
    /**
     * Private to the library.
     */
    uint64_t details[4];
} cmn700_error;

/**
 * A gateway (CCG), and one range of addresses behind its link 0. For several ranges, list the
 * gateway once for each, with the other fields alike.
 */
typedef struct cmn700_gateway {
    /**
     * The gateway's number among this chip's gateways.
     */
    uint16_t logical_id;
    /**
     * The ID by which the other chips know this gateway's home agent.
     */
    uint16_t haid;
    /**
     * The ID of the home agent at the far end of the link.
     */
    uint16_t remote_haid;
    /**
     * The number of the chip at the far end.
     */
    uint8_t remote_chip;
    /**
     * The start of the range. It is a system address, so the map's `offset` is not added.
     */
    uint64_t base;
    uint64_t size;
    /**
     * Whether the far end is a chip of the same coherent system, which also takes DVM operations.
     * By default it is.
     */
    CMN700_OPTIONAL(bool, smp);
    /**
     * True if the two link agents are wired to each other, with no controller between them.
     */
    bool direct_link;
    /**
     * True if this gateway shares the traffic to its chip with others. All those gateways must set
     * this, and have the same ranges.
     */
    bool aggregated;
} cmn700_gateway;

CMN700_DEFINE_LIST(cmn700_list_gateway, cmn700_gateway);

/**
 * All of a chip's links to other chips. It replaces the mesh's whole table of gateways.
 */
typedef struct cmn700_links {
    /**
     * This chip's number, from 0.
     */
    uint8_t chip;
    /**
     * How many chips the system has.
     */
    uint8_t chips;
    /**
     * Every gateway that is in use. If the list is left out, none is.
     */
    struct cmn700_list_gateway gateways;
    /**
     * If true, the links are left down for cmn700_poll_link_up, and no call waits for them.
     */
    bool polled;
} cmn700_links;

/**
 * The range of addresses that holds the mesh's registers. It must be mapped as Device memory.
 */
typedef struct cmn700_window {
    /**
     * The address at which this processor sees the root node. It is a multiple of 8.
     */
    size_t address;
    /**
     * The window's size in bytes, usually 256 MiB or 1 GiB. The library accesses nothing beyond
     * it.
     */
    size_t size;
    /**
     * The address at which the mesh's own requesters see the window (PERIPHBASE). By default it is
     * `address`. A plan ignores it.
     */
    CMN700_OPTIONAL(uint64_t, system_address);
} cmn700_window;

/**
 * A node that discovery must not read, because it is fused off or may have no power. No register
 * says where such a node lies, so the board gives its offsets. `cmn700 show DUMP --offsets` lists
 * them from a dump of a complete part.
 */
typedef struct cmn700_unread {
    /**
     * The node ID.
     */
    uint16_t id;
    /**
     * True for a node outside the mesh's power domain, which has one offset. False for a home or
     * RN-F that is fused off.
     */
    bool external;
    /**
     * The offsets of the node's registers from the root. A home has its own and those of its two
     * MPAM pages, and an RN-F has that of its RN-SAM. Leave the rest at 0.
     */
    uint32_t offsets[3];
} cmn700_unread;

/**
 * The bound on each wait for the hardware. Set either `polls`, or `clock` and `ticks`. With no
 * field set, it is a million polls.
 */
typedef struct cmn700_timeout {
    /**
     * How many times a wait looks at the hardware before it gives up. It looks at least once.
     */
    CMN700_OPTIONAL(uint32_t, polls);
    /**
     * Returns a count that rises, such as that of a timer.
     */
    uint64_t (*clock)(void);
    /**
     * How far `clock` advances before a wait gives up. With a clock, it must not be 0.
     */
    uint64_t ticks;
} cmn700_timeout;

/**
 * One problem that the audit found, and the register that shows it. It is valid only until the
 * callback returns.
 */
typedef struct cmn700_finding {
    cmn700_severity severity;
    /**
     * The kind of node that has the register.
     */
    cmn700_node_kind kind;
    /**
     * That node's ID.
     */
    uint16_t node;
    /**
     * The register's offset within the node.
     */
    uint16_t offset;
    /**
     * Private to the library.
     */
    const void *details;
} cmn700_finding;

/**
 * How a plan is to run. With no field set, it runs its first variant with the default time-out.
 */
typedef struct cmn700_plan_options {
    /**
     * Which variant runs. They count from 0, in the order of the files that `cmn700 plan` was
     * given.
     */
    uint16_t variant;
    /**
     * The bound on the wait for the homes' power, and on the wait for the links.
     */
    struct cmn700_timeout timeout;
} cmn700_plan_options;

/**
 * A record of which RN-Fs, links and homes are running. cmn700_get_running fills it, and
 * cmn700_resume takes it. It may be copied, and its fields are private to the library.
 */
typedef struct cmn700_running {
    uint32_t mark;
    uint64_t details[6];
} cmn700_running;

/**
 * What discovery found, in summary.
 */
typedef struct cmn700_mesh {
    /**
     * The number of crosspoints from west to east.
     */
    uint8_t width;
    /**
     * The number of crosspoints from south to north.
     */
    uint8_t height;
    /**
     * The major revision: 0 to 3.
     */
    uint8_t revision;
    /**
     * How many homes (HN-Fs and HN-Ss) work.
     */
    uint16_t homes;
    /**
     * How many nodes cmn700_get_node lists, including any that are harvested.
     */
    uint16_t nodes;
} cmn700_mesh;

/**
 * One node of the mesh.
 */
typedef struct cmn700_node {
    cmn700_node_kind kind;
    /**
     * The node ID, which gives the node's position.
     */
    uint16_t id;
    /**
     * The node's number among the nodes of its kind. A home that is fused off has 0xffff.
     */
    uint16_t logical_id;
    /**
     * The offset of the node's registers from the root, or 0 if it has none.
     */
    uint32_t offset;
    /**
     * False for a node that has no registers in the window, or that is fused off.
     */
    bool has_registers;
    /**
     * True if the node is fused off.
     */
    bool harvested;
    /**
     * The column of the node's crosspoint.
     */
    uint8_t x;
    /**
     * The row of the node's crosspoint.
     */
    uint8_t y;
} cmn700_node;

/**
 * A VMID filter. The invalidations of a virtual machine that it matches go only to its targets.
 */
typedef struct cmn700_filter {
    uint16_t vmid;
    /**
     * The bits of the VMID that are compared. By default, all are.
     */
    CMN700_OPTIONAL(uint16_t, mask);
    /**
     * The RN-Fs that are targets, by logical ID.
     */
    struct cmn700_list_u16 rnf;
    /**
     * The RN-Ds that are targets, by logical ID.
     */
    struct cmn700_list_u16 rnd;
    /**
     * The gateways that are targets, by logical ID.
     */
    struct cmn700_list_u16 gateways;
} cmn700_filter;

/**
 * What the system cache offers to the partitions of one security state.
 */
typedef struct cmn700_mpam_features {
    uint16_t max_partid;
    /**
     * The highest number of a monitoring group.
     */
    uint8_t max_pmg;
    /**
     * How many portions the cache divides into, or 0 if it has none.
     */
    uint8_t portions;
    /**
     * How many bits a capacity limit has, or 0 if there is no such limit.
     */
    uint8_t capacity_bits;
    /**
     * How many occupancy monitors there are.
     */
    uint16_t monitors;
} cmn700_mpam_features;

/**
 * The limits of one MPAM partition on the system cache.
 */
typedef struct cmn700_partition {
    /**
     * The partition's PARTID.
     */
    uint16_t id;
    /**
     * True for a Secure PARTID. The two security states number their partitions separately.
     */
    bool secure;
    /**
     * A bit for each portion of the cache in which the partition may allocate.
     */
    CMN700_OPTIONAL(uint16_t, portions);
    /**
     * The most of the cache that the partition may fill, in percent.
     */
    CMN700_OPTIONAL(uint8_t, max_percent);
} cmn700_partition;

/**
 * The partition whose cache lines an occupancy monitor counts.
 */
typedef struct cmn700_watch {
    uint16_t partid;
    /**
     * One monitoring group of that partition. By default the lines of all its groups count.
     */
    CMN700_OPTIONAL(uint8_t, pmg);
} cmn700_watch;

#if defined(CMN700_ARM11)
/**
 * The switches of an ARM11's branch predictors.
 */
typedef struct cmn700_arm11_predictors {
    /**
     * SCTLR.Z, the main switch. While it is off, the others have no effect.
     */
    CMN700_OPTIONAL(bool, enabled);
    /**
     * Returns are predicted from the last three calls.
     */
    CMN700_OPTIONAL(bool, return_stack);
    /**
     * Branches are predicted from their history in the branch target cache (BTAC).
     */
    CMN700_OPTIONAL(bool, dynamic);
    /**
     * Branches that the BTAC lacks are predicted from their direction.
     */
    CMN700_OPTIONAL(bool, static_rule);
    /**
     * A predicted branch leaves the instruction stream. The ARM1136 cannot turn this off.
     */
    CMN700_OPTIONAL(bool, folding);
} cmn700_arm11_predictors;
#endif

#if defined(CMN700_ARM11)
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

CMN700_DEFINE_LIST(cmn700_list_filter, cmn700_filter);

/**
 * How TLB and instruction-cache invalidations cross the mesh. Every DN gets these settings.
 */
typedef struct cmn700_dvm {
    /**
     * Whether an operation other than Sync completes before its snoops have. It is refused on r2.
     */
    CMN700_OPTIONAL(bool, early_completion);
    /**
     * Whether such an operation completes before its snoops to the gateways have.
     */
    CMN700_OPTIONAL(bool, gateway_early_completion);
    /**
     * Whether Inner Shareable operations go to other chips too. Only r3 has this.
     */
    CMN700_OPTIONAL(bool, broadcast_inner);
    /**
     * Whether Outer Shareable operations go to other chips too. Only r3 has this.
     */
    CMN700_OPTIONAL(bool, broadcast_outer);
    /**
     * Whether a virtual machine's operation that matches no filter stays on this chip. Only r3 has
     * this.
     */
    CMN700_OPTIONAL(bool, local_on_filter_miss);
    CMN700_OPTIONAL(cmn700_scope, scope);
    /**
     * Whether RN-Ds are spared instruction-cache and branch predictor operations. r0 lacks this.
     */
    CMN700_OPTIONAL(bool, rnd_icache_filter);
    /**
     * Whether Non-secure software, such as a hypervisor, can reach the filters.
     */
    CMN700_OPTIONAL(bool, open_filters);
    /**
     * The whole table of VMID filters. If the list is left out, the table is kept.
     */
    struct cmn700_list_filter filters;
} cmn700_dvm;

CMN700_DEFINE_LIST(cmn700_list_rectangle, cmn700_rectangle);

/**
 * A DVM node (DN), and the crosspoints whose RN-Fs, RN-Ds and gateways it serves.
 */
typedef struct cmn700_domain {
    /**
     * The DN's node ID.
     */
    uint16_t dn;
    /**
     * The crosspoints. Together they must be in one piece, and include the DN's own.
     */
    struct cmn700_list_rectangle area;
} cmn700_domain;

CMN700_DEFINE_LIST(cmn700_list_domain, cmn700_domain);

/**
 * Which DN passes DVM operations on to which requesters. Set either `division` or `list`.
 */
typedef struct cmn700_domains {
    CMN700_OPTIONAL(cmn700_division, division);
    /**
     * A DN that is not in this list serves nobody.
     */
    struct cmn700_list_domain list;
} cmn700_domains;

/**
 * How a home limits its requests to a busy memory node.
 */
typedef struct cmn700_throttle {
    CMN700_OPTIONAL(cmn700_throttle_mode, mode);
    /**
     * In the static mode, the limit at each level. Each is below the one before. Only r3 has
     * these.
     */
    CMN700_OPTIONAL(cmn700_levels, limits);
    /**
     * In the dynamic mode, how far the limit moves at a time: 2, 4 or 8, and on r3 also 1.
     */
    CMN700_OPTIONAL(uint8_t, step);
    /**
     * How many responses a home judges the memory node by: 128 or 256.
     */
    CMN700_OPTIONAL(uint16_t, window);
    /**
     * For each level, how many responses at that level in a window put the memory node there.
     */
    CMN700_OPTIONAL(cmn700_levels, thresholds);
} cmn700_throttle;

/**
 * The settings of CBusy, which is the load level that a node returns with each response. To give
 * different homes different settings, apply several of these sections.
 */
typedef struct cmn700_cbusy {
    /**
     * The homes that get these settings. By default all do.
     */
    struct cmn700_homes homes;
    /**
     * How many entries of a home's queue are in use when it reports each level.
     */
    CMN700_OPTIONAL(cmn700_levels, limits);
    /**
     * Separate limits for writes, which are then judged apart from reads. CMN700_SHARED_LIMITS
     * judges them together again.
     */
    CMN700_OPTIONAL(cmn700_levels, write_limits);
    CMN700_OPTIONAL(cmn700_source, source);
    /**
     * Whether each MPAM partition is told its own level. r0 lacks this.
     */
    CMN700_OPTIONAL(bool, per_partition);
    CMN700_OPTIONAL(cmn700_multi_source, multi_source);
    /**
     * Set this instead of `multi_source`, to make the third bit mean that the queue holds more
     * than this many entries. r0 lacks this.
     */
    CMN700_OPTIONAL(uint8_t, watermark);
    struct cmn700_throttle throttle;
    /**
     * The `limits` of every SBSX.
     */
    CMN700_OPTIONAL(cmn700_levels, sbsx_limits);
    /**
     * The `limits` of every gateway's request agent.
     */
    CMN700_OPTIONAL(cmn700_levels, gateway_limits);
} cmn700_cbusy;

CMN700_DEFINE_LIST(cmn700_list_partition, cmn700_partition);

/**
 * The partitions' shares of the system cache. Every home gets these settings.
 */
typedef struct cmn700_mpam {
    /**
     * A partition that is not in this list keeps its limits.
     */
    struct cmn700_list_partition partitions;
    /**
     * Whether the homes obey `portions`. By default it is turned on if some partition sets those.
     */
    CMN700_OPTIONAL(bool, enforce_portions);
    /**
     * Whether the homes obey `max_percent`. By default it is turned on if some partition sets
     * that.
     */
    CMN700_OPTIONAL(bool, enforce_capacity);
} cmn700_mpam;

/**
 * The name of a register's field, with its place in each revision. Write CMN700_FIELD(register,
 * field).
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
     * The IDs of the nodes in which the field is set. By default it is set in every working node
     * that has it.
     */
    struct cmn700_list_u16 nodes;
} cmn700_assignment;

CMN700_DEFINE_LIST(cmn700_list_assignment, cmn700_assignment);

/**
 * Fields that no other section sets, for errata workarounds and a vendor's tuning.
 */
typedef struct cmn700_registers {
    /**
     * If two assignments set the same field of a node, the later one holds.
     */
    struct cmn700_list_assignment assignments;
} cmn700_registers;

/**
 * A part of a DRAM range whose memory is a CXL device behind gateways.
 */
typedef struct cmn700_cxl_range {
    uint64_t base;
    uint64_t size;
    /**
     * The logical IDs of 1, 2, 4, 8 or 16 gateways.
     */
    struct cmn700_list_u16 gateways;
    /**
     * How many bytes go to one gateway before the next: a power of two from 64, which is the
     * default, to 2 MiB.
     */
    CMN700_OPTIONAL(uint32_t, interleave);
    /**
     * Flags of cmn700_property, which replace all those that the homes hold for this memory.
     */
    CMN700_OPTIONAL(uint16_t, properties);
} cmn700_cxl_range;

CMN700_DEFINE_LIST(cmn700_list_cxl_range, cmn700_cxl_range);

/**
 * All of a chip's CXL memory. Pass it as CMN700_CXL(&cxl) among the tuning of a call that takes a
 * map. That map may have no field set.
 */
typedef struct cmn700_cxl {
    /**
     * This is added to the base of every range, as the map's `offset` is.
     */
    uint64_t offset;
    /**
     * Every range that is in use. If the list is left out, none is.
     */
    struct cmn700_list_cxl_range ranges;
} cmn700_cxl;

/**
 * A number for each of CBusy's levels 1, 2 and 3. Write CMN700_LEVELS(a, b, c).
 */
typedef uint64_t cmn700_levels;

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
 * Programs the address map and the `count` sections of `tuning`, which may be null. It checks them
 * all first, so a refusal leaves every register as it was. It refuses to move memory that is in
 * use. If the call is cut off, making it again finishes the work.
 *
 * Take care: The requesters are stalled while a table changes, so the code, its data and its stack
 * must not lie behind the mesh.
 */
cmn700_result cmn700_apply(cmn700_handle cmn,
                           const struct cmn700_map *map,
                           const struct cmn700_tuning *tuning,
                           size_t count,
                           struct cmn700_error *error);

/**
 * Programs the address map, the `links` to other chips and the tuning, with the checks of
 * cmn700_apply. The links come up last, side by side. If one fails, the chip runs with its own
 * memory and its other links, and making the call again retries the failed one.
 *
 * Take care: The requesters are stalled while a table changes, so the code, its data and its stack
 * must not lie behind the mesh.
 */
cmn700_result cmn700_apply_linked(cmn700_handle cmn,
                                  const struct cmn700_map *map,
                                  const struct cmn700_links *links,
                                  const struct cmn700_tuning *tuning,
                                  size_t count,
                                  struct cmn700_error *error);

/**
 * Checks the `count` sections of `tuning`, and then programs them. A refusal leaves every register
 * as it was. Firmware that calls only this links none of the code for address maps.
 *
 * Take care: `tuning` must be null, or point to `count` sections.
 */
cmn700_result cmn700_apply_tuning(cmn700_handle cmn,
                                  const struct cmn700_tuning *tuning,
                                  size_t count,
                                  struct cmn700_error *error);

/**
 * Reads back everything that cmn700_apply would set from these arguments, and fails with the first
 * difference.
 *
 * Take care: `tuning` must be null, or point to `count` sections.
 */
cmn700_result cmn700_verify(cmn700_handle cmn,
                            const struct cmn700_map *map,
                            const struct cmn700_tuning *tuning,
                            size_t count,
                            struct cmn700_error *error);

/**
 * Reads back everything that cmn700_apply_linked would set from these arguments, and fails with
 * the first difference.
 *
 * Take care: `tuning` must be null, or point to `count` sections.
 */
cmn700_result cmn700_verify_linked(cmn700_handle cmn,
                                   const struct cmn700_map *map,
                                   const struct cmn700_links *links,
                                   const struct cmn700_tuning *tuning,
                                   size_t count,
                                   struct cmn700_error *error);

/**
 * Reads back everything that cmn700_apply_tuning would set from these arguments, and fails with
 * the first difference.
 *
 * Take care: `tuning` must be null, or point to `count` sections.
 */
cmn700_result cmn700_verify_tuning(cmn700_handle cmn,
                                   const struct cmn700_tuning *tuning,
                                   size_t count,
                                   struct cmn700_error *error);

/**
 * Does what cmn700_apply does, but may also move or cover DRAM that is in use, and may send the
 * mesh's own window elsewhere.
 *
 * Take care: Nothing may use an address whose home or memory changes, and no cache may hold one. If
 * the window moves, this processor must reach it by some other way than the mesh. The requesters
 * are stalled while a table changes, so the code, its data and its stack must not lie behind the
 * mesh.
 */
cmn700_result cmn700_remap(cmn700_handle cmn,
                           const struct cmn700_map *map,
                           const struct cmn700_tuning *tuning,
                           size_t count,
                           struct cmn700_error *error);

/**
 * Does what cmn700_apply_linked does, but may also move or cover DRAM that is in use, take a live
 * link down, and send the mesh's own window elsewhere.
 *
 * Take care: Nothing may use an address whose home or memory changes, and no cache may hold one. If
 * the window moves, this processor must reach it by some other way than the mesh. The requesters
 * are stalled while a table changes, so the code, its data and its stack must not lie behind the
 * mesh.
 */
cmn700_result cmn700_remap_linked(cmn700_handle cmn,
                                  const struct cmn700_map *map,
                                  const struct cmn700_links *links,
                                  const struct cmn700_tuning *tuning,
                                  size_t count,
                                  struct cmn700_error *error);

/**
 * Finds the mesh's nodes, and sets `*cmn` to the handle that the other calls take. On failure it
 * sets `*cmn` to null. It writes no register.
 *
 * Take care: `storage` must be an array of uint64_t, of `size` bytes; CMN700_STORAGE_WORDS gives
 * its length. It belongs to the handle from now on, and must not be moved or reused.
 */
cmn700_result cmn700_discover(const struct cmn700_window *window,
                              void *storage,
                              size_t size,
                              cmn700_handle *cmn,
                              struct cmn700_error *error);

/**
 * Does what cmn700_discover does, on a part that has `count` nodes which must not be read. No
 * later call accesses, hashes to or waits for a node that is fused off.
 *
 * Take care: `storage` must be an array of uint64_t, of `size` bytes; CMN700_STORAGE_WORDS gives
 * its length. It belongs to the handle from now on, and must not be moved or reused.
 */
cmn700_result cmn700_discover_with(const struct cmn700_window *window,
                                   const struct cmn700_unread *unread,
                                   size_t count,
                                   void *storage,
                                   size_t size,
                                   cmn700_handle *cmn,
                                   struct cmn700_error *error);

/**
 * Does what cmn700_discover_with does, from only the node IDs of the `count` homes and RN-Fs that
 * are fused off. If it cannot tell from an ID which registers to avoid, it fails with
 * CMN700_E_NEEDS_OFFSETS before it reads any of them.
 *
 * Take care: `storage` must be an array of uint64_t, of `size` bytes; CMN700_STORAGE_WORDS gives
 * its length. It belongs to the handle from now on, and must not be moved or reused.
 */
cmn700_result cmn700_discover_harvested(const struct cmn700_window *window,
                                        const uint16_t *ids,
                                        size_t count,
                                        void *storage,
                                        size_t size,
                                        cmn700_handle *cmn,
                                        struct cmn700_error *error);

/**
 * Returns the ID of the node that the error is about, or -1 if it is about none.
 */
int cmn700_error_node(const struct cmn700_error *error);

/**
 * Returns the value that the error is about, or 0 if it has none. The list of CMN700_E_ codes says
 * what the value is for each.
 */
uint64_t cmn700_error_value(const struct cmn700_error *error);

/**
 * Writes the error's message into `buffer`, as snprintf would, and returns the length of the whole
 * message. Only firmware that calls this links the messages.
 *
 * Take care: `buffer` must be null, or hold `size` bytes.
 */
size_t cmn700_error_message(const struct cmn700_error *error, char *buffer, size_t size);

/**
 * Sets the bound on each wait of every later call with this handle.
 */
cmn700_result cmn700_set_timeout(cmn700_handle cmn,
                                 const struct cmn700_timeout *timeout,
                                 struct cmn700_error *error);

/**
 * Checks the mesh's registers for mistakes, whoever configured them. It writes only the homes' MPAM
 * partition selectors, and restores them. It calls `found` with `context` for each finding, and
 * sets `*worst` to the gravest severity. Either `found` or `worst` may be null, but not both.
 * Findings do not make the call fail.
 */
cmn700_result cmn700_audit(cmn700_handle cmn,
                           void (*found)(void *context, const struct cmn700_finding *finding),
                           void *context,
                           cmn700_severity *worst,
                           struct cmn700_error *error);

/**
 * Writes a finding's problem, effect and fix into `buffer`, as snprintf would, and returns the
 * length of the whole text. Call it from the audit's callback.
 *
 * Take care: `buffer` must be null, or hold `size` bytes.
 */
size_t cmn700_finding_message(const struct cmn700_finding *finding, char *buffer, size_t size);

/**
 * Dumps the mesh's registers as text, which the `cmn700` command can read out of a console log. It
 * calls `print` with `context` for each line, which has no line end. `with_partitions` adds each
 * MPAM partition's limits. To read those it writes the homes' partition selectors, and then
 * restores them.
 */
cmn700_result cmn700_dump(cmn700_handle cmn,
                          bool with_partitions,
                          void (*print)(void *context, const char *line),
                          void *context,
                          struct cmn700_error *error);

/**
 * Makes every requester send a range to the I/O home whose node ID is `target`. The range must not
 * overlap a DRAM range; cmn700_remap_io allows that. Addresses are the system's, so no map's
 * `offset` is added.
 *
 * Take care: Nothing may be using the addresses that change their target. The requesters are
 * stalled during the change, so the code, its data and its stack must not lie behind the mesh.
 */
cmn700_result cmn700_add_io(cmn700_handle cmn,
                            uint64_t base,
                            uint64_t size,
                            uint16_t target,
                            struct cmn700_error *error);

/**
 * Gives the I/O range that starts at `base` a new size. It must not grow into a DRAM range.
 * Addresses are the system's, so no map's `offset` is added.
 *
 * Take care: Nothing may be using the addresses that change their target. The requesters are
 * stalled during the change, so the code, its data and its stack must not lie behind the mesh.
 */
cmn700_result cmn700_resize_io(cmn700_handle cmn,
                               uint64_t base,
                               uint64_t size,
                               struct cmn700_error *error);

/**
 * Adds an I/O range, or resizes the one that has this `base` and `target`. The range may lie
 * inside a DRAM range, which is where most boards keep their PCIe windows. Addresses are the
 * system's, so no map's `offset` is added.
 *
 * Take care: The addresses that the range takes must hold no memory that is in use, and no cache
 * may hold one of them. The requesters are stalled during the change, so the code, its data and
 * its stack must not lie behind the mesh.
 */
cmn700_result cmn700_remap_io(cmn700_handle cmn,
                              uint64_t base,
                              uint64_t size,
                              uint16_t target,
                              struct cmn700_error *error);

/**
 * Removes the I/O range that starts at `base`. Addresses are the system's, so no map's `offset` is
 * added.
 *
 * Take care: Nothing may be using the addresses that change their target. The requesters are
 * stalled during the change, so the code, its data and its stack must not lie behind the mesh.
 */
cmn700_result cmn700_remove_io(cmn700_handle cmn, uint64_t base, struct cmn700_error *error);

/**
 * Copies the I/O ranges that are in force into `ranges`, and sets `*count` to their number. If
 * there are more than `capacity`, it copies that many and fails with CMN700_E_STORAGE_TOO_SMALL.
 *
 * Take care: `ranges` must have room for `capacity` ranges.
 */
cmn700_result cmn700_io_ranges(cmn700_handle cmn,
                               struct cmn700_io *ranges,
                               size_t capacity,
                               size_t *count,
                               struct cmn700_error *error);

/**
 * Takes a link as far up as it can go without waiting, and sets `*state`. Once the link is up, its
 * ranges enter the address map. `links` must be those that were applied, and `gateway` is the
 * logical ID of one of their gateways.
 */
cmn700_result cmn700_poll_link_up(cmn700_handle cmn,
                                  const struct cmn700_links *links,
                                  uint16_t gateway,
                                  cmn700_link_state *state,
                                  struct cmn700_error *error);

/**
 * Takes a link's ranges out of the address map, takes the link as far down as it can go without
 * waiting, and sets `*state`. `links` must be those that were applied, and `gateway` is the
 * logical ID of one of their gateways.
 *
 * Take care: Neither chip may use the other's memory through this link again, or hold any of that
 * memory in a cache.
 */
cmn700_result cmn700_poll_link_down(cmn700_handle cmn,
                                    const struct cmn700_links *links,
                                    uint16_t gateway,
                                    cmn700_link_state *state,
                                    struct cmn700_error *error);

/**
 * Takes a link's ranges out of the address map, takes the link down, and waits until it is down.
 * `links` must be those that were applied, and `gateway` is the logical ID of one of their
 * gateways.
 *
 * Take care: Neither chip may use the other's memory through this link again, or hold any of that
 * memory in a cache.
 */
cmn700_result cmn700_link_down(cmn700_handle cmn,
                               const struct cmn700_links *links,
                               uint16_t gateway,
                               struct cmn700_error *error);

/**
 * Brings the mesh up with a plan, as cmn700_run_plan does, but with a choice of variant and
 * time-out. `options` may be null.
 *
 * Take care: `storage` must be an array of uint64_t, of `size` bytes, with a word for each of the
 * plan's nodes. It is needed only during the call. The requesters are stalled while a table
 * changes, so the code, its data and its stack must not lie behind the mesh.
 */
cmn700_result cmn700_run_plan_with(const struct cmn700_window *window,
                                   const uint8_t *plan,
                                   size_t length,
                                   const struct cmn700_plan_options *options,
                                   void *storage,
                                   size_t size,
                                   struct cmn700_error *error);

/**
 * Reads back everything that a plan sets, and fails with the first difference. Give it the
 * `options` that the plan ran with.
 *
 * Take care: `storage` must be an array of uint64_t, of `size` bytes, with a word for each of the
 * plan's nodes. It is needed only during the call.
 */
cmn700_result cmn700_verify_plan(const struct cmn700_window *window,
                                 const uint8_t *plan,
                                 size_t length,
                                 const struct cmn700_plan_options *options,
                                 void *storage,
                                 size_t size,
                                 struct cmn700_error *error);

/**
 * Brings the mesh up with a variant whose DRAM size is a parameter. `dram_size` is in bytes, and
 * must be one of the sizes that the plan was compiled for. `options` may be null.
 *
 * Take care: `storage` must be an array of uint64_t, of `size` bytes, with a word for each of the
 * plan's nodes. It is needed only during the call. The requesters are stalled while a table
 * changes, so the code, its data and its stack must not lie behind the mesh.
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
 * Reads back everything that cmn700_run_plan_with_dram sets with these `options` and this
 * `dram_size`, and fails with the first difference.
 *
 * Take care: `storage` must be an array of uint64_t, of `size` bytes, with a word for each of the
 * plan's nodes. It is needed only during the call.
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
 * Changes every home's power policy, and waits until each home has reached it. A `power` with
 * no field set means the full cache with dynamic retention.
 */
cmn700_result cmn700_set_power(cmn700_handle cmn,
                               const struct cmn700_power *power,
                               struct cmn700_error *error);

/**
 * Makes every home write its dirty lines in a range back to memory, and waits for that. The range
 * must be whole lines of 64 bytes. With `invalidate`, the homes also drop their copies.
 */
cmn700_result cmn700_flush(cmn700_handle cmn,
                           uint64_t base,
                           uint64_t size,
                           bool invalidate,
                           struct cmn700_error *error);

/**
 * Starts sending snoops and DVM operations to the RN-F whose node ID is `rnf`. Only an RN-F that
 * does not use the hardware's own handshake needs this.
 *
 * Take care: The address map and the homes must be up, and the RN-F's caches and TLBs must be
 * empty.
 */
cmn700_result cmn700_enter_coherency(cmn700_handle cmn, uint16_t rnf, struct cmn700_error *error);

/**
 * Stops sending snoops and DVM operations to the RN-F whose node ID is `rnf`.
 *
 * Take care: The RN-F's caches must be clean and off, and must stay so until it enters coherency
 * again.
 */
cmn700_result cmn700_leave_coherency(cmn700_handle cmn, uint16_t rnf, struct cmn700_error *error);

/**
 * Tells the driver that the external RN-SAM with this node ID has power. The RN-SAM gets a copy of
 * the map that is in use, and every later change.
 */
cmn700_result cmn700_external_powered_up(cmn700_handle cmn,
                                         uint16_t id,
                                         struct cmn700_error *error);

/**
 * Tells the driver that the external RN-SAM with this node ID is about to lose power. No later
 * call accesses it until cmn700_external_powered_up.
 */
cmn700_result cmn700_external_powering_down(cmn700_handle cmn,
                                            uint16_t id,
                                            struct cmn700_error *error);

/**
 * Records in `*running` what cmn700_suspend will stop. Call it before that, so that cmn700_resume
 * can also undo a suspend that fails halfway. `links` must be those that were applied, or null if
 * none were.
 */
cmn700_result cmn700_get_running(cmn700_handle cmn,
                                 const struct cmn700_links *links,
                                 struct cmn700_running *running,
                                 struct cmn700_error *error);

/**
 * Takes the RN-Fs out of coherency, takes the links down, flushes the homes and turns them off.
 * `links` must be those that were applied, or null if none were.
 *
 * Take care: Until cmn700_resume, nothing may use DRAM or another chip. Every RN-F's caches must be
 * clean and off, and an RN-F that uses the hardware's handshake must have left coherency.
 */
cmn700_result cmn700_suspend(cmn700_handle cmn,
                             const struct cmn700_links *links,
                             struct cmn700_error *error);

/**
 * Starts the homes, links and RN-Fs again that `running` records. Links that are `polled` stay
 * down for cmn700_poll_link_up. `links` must be those that were applied, or null if none were.
 *
 * Take care: The caches and TLBs of the RN-Fs that re-enter coherency must be empty.
 */
cmn700_result cmn700_resume(cmn700_handle cmn,
                            const struct cmn700_links *links,
                            const struct cmn700_running *running,
                            struct cmn700_error *error);

/**
 * Sets `*mesh` to the mesh's size, revision and number of nodes. It accesses no register.
 */
cmn700_result cmn700_get_mesh(cmn700_handle cmn,
                              struct cmn700_mesh *mesh,
                              struct cmn700_error *error);

/**
 * Sets `*node` to one of the mesh's nodes. `index` runs from 0 to below the `nodes` of
 * cmn700_get_mesh, in the order of kinds and then of logical IDs. It accesses no register.
 */
cmn700_result cmn700_get_node(cmn700_handle cmn,
                              uint16_t index,
                              struct cmn700_node *node,
                              struct cmn700_error *error);

/**
 * Puts a filter in the first free slot of every DN. It is safe under traffic, and Non-secure
 * software can call it once `open_filters` is on.
 */
cmn700_result cmn700_add_filter(cmn700_handle cmn,
                                const struct cmn700_filter *filter,
                                struct cmn700_error *error);

/**
 * Removes the filter that has this VMID and mask, whatever its targets are. It is safe under
 * traffic, and Non-secure software can call it once `open_filters` is on.
 */
cmn700_result cmn700_remove_filter(cmn700_handle cmn,
                                   const struct cmn700_filter *filter,
                                   struct cmn700_error *error);

/**
 * Adds these targets to the filter that has this VMID and mask. Call it before a vCPU first runs
 * on one of them. It is safe under traffic, and Non-secure software can call it once
 * `open_filters` is on.
 */
cmn700_result cmn700_widen_filter(cmn700_handle cmn,
                                  const struct cmn700_filter *filter,
                                  struct cmn700_error *error);

/**
 * Takes these targets out of the filter that has this VMID and mask. Call it once their TLBs have
 * been flushed of that VMID. At least one target must remain. It is safe under traffic, and
 * Non-secure software can call it once `open_filters` is on.
 */
cmn700_result cmn700_narrow_filter(cmn700_handle cmn,
                                   const struct cmn700_filter *filter,
                                   struct cmn700_error *error);

/**
 * Sets `*features` to what the system cache offers to Secure or to Non-secure partitions.
 */
cmn700_result cmn700_get_mpam_features(cmn700_handle cmn,
                                       bool secure,
                                       struct cmn700_mpam_features *features,
                                       struct cmn700_error *error);

/**
 * Sets one partition's limits in every home. Non-secure software can call it. The limits act only
 * once a CMN700_MPAM section has turned their enforcement on.
 */
cmn700_result cmn700_set_partition(cmn700_handle cmn,
                                   const struct cmn700_partition *partition,
                                   struct cmn700_error *error);

/**
 * Makes the occupancy monitor with the number `monitor` count the lines of `watch`, in every home.
 * A null `watch` stops the monitor.
 */
cmn700_result cmn700_set_monitor(cmn700_handle cmn,
                                 bool secure,
                                 uint16_t monitor,
                                 const struct cmn700_watch *watch,
                                 struct cmn700_error *error);

/**
 * Sets `*bytes` to how much of the system cache an occupancy monitor counts, summed over the
 * homes. On some parts a monitor never says that it is ready. The call then waits for the time-out
 * and fails with CMN700_E_UNCONFIRMED, whose value is the sum.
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

#if defined(CMN700_ARM11)
/**
 * Sets every field of `*predictors` as the core has it, for CMN700_GET to read. It needs a
 * privileged mode.
 */
cmn700_result cmn700_arm11_get_predictors(struct cmn700_arm11_predictors *predictors,
                                          struct cmn700_error *error);
#endif

#if defined(CMN700_ARM11)
/**
 * Changes the switches that `predictors` sets, and flushes the branch target cache. The new
 * settings are in force on return. It needs a privileged mode.
 */
cmn700_result cmn700_arm11_set_predictors(const struct cmn700_arm11_predictors *predictors,
                                          struct cmn700_error *error);
#endif

#if defined(CMN700_ARM11)
/**
 * Makes the core forget every branch. Call it after turning the MMU on or off, or changing a
 * mapping. It needs a privileged mode.
 */
cmn700_result cmn700_arm11_flush_btac(struct cmn700_error *error);
#endif

#if defined(CMN700_ARM11)
/**
 * Runs an instruction memory barrier (IMB), which makes instructions that were written anywhere
 * safe to run. cmn700_sync_code does so for one range. It needs a privileged mode.
 */
cmn700_result cmn700_arm11_imb(struct cmn700_error *error);
#endif

#if defined(CMN700_ARM11)
/**
 * Serves SWI 0xF00000, which is an IMB, and SWI 0xF00001, which is an IMB of the range from r0 to
 * r1. Call it from the SWI vector. For any other SWI it sets `*other` to the SWI's number, for the
 * firmware to serve, and otherwise to -1.
 *
 * An unmapped range would abort inside the handler. So `caller_owns` is called with `context` for
 * each range, and must return whether the caller may use it.
 *
 * Take care: The instruction before `swi->lr` must be readable.
 */
cmn700_result cmn700_arm11_handle_swi(const struct cmn700_arm11_swi *swi,
                                      bool (*caller_owns)(void *context, size_t start, size_t end),
                                      void *context,
                                      int32_t *other,
                                      struct cmn700_error *error);
#endif

#if defined(CMN700_ARM11)
/**
 * Runs an IMB from any mode, through SWI 0xF00000. The SWI vector must call
 * cmn700_arm11_handle_swi.
 */
void cmn700_arm11_swi_imb(void);
#endif

/**
 * Brings the mesh up with the first variant of a plan, which `cmn700 plan` compiled into `length`
 * bytes. It writes nothing until it has confirmed that this is the plan's mesh. If it is cut off,
 * or a link fails, running it again finishes the work.
 *
 * This is the smallest way to run a plan, because it has its own copy of the executor. Firmware
 * that also verifies its plan is smaller with cmn700_run_plan_with.
 *
 * Take care: `storage` must be an array of uint64_t, of `size` bytes, with a word for each of the
 * plan's nodes. It is needed only during the call. The requesters are stalled while a table
 * changes, so the code, its data and its stack must not lie behind the mesh.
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
