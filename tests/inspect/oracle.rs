//! What one node's registers mean for routes and links, by literal offsets and bit positions.
//!
//! It shares no code with the crate. A node's meaning is a list of numbers, and two states of the
//! node route alike if their lists are equal.

use std::ops::Range;

/// One node's registers, by offset.
pub type Read<'a> = &'a dyn Fn(u32) -> u64;
pub type Meaning = Vec<u64>;

/// What the rest of the good board asks of the node.
pub struct Surroundings {
    pub r3: bool,
    /// The ranges that requesters send to it.
    pub sent: Vec<Range<u64>>,
    /// The logical IDs of the RN-Fs of all chips.
    pub rnfs: Range<u32>,
    /// How many RN-Fs share a cluster of a home's table.
    pub cluster_size: u32,
    /// How many RN-Fs, RN-Ds and RN-Is this chip has.
    pub requesters: [u32; 3],
    /// For a gateway, the IDs of the requesters at its far end.
    pub far_agents: Range<u32>,
}

fn bits(word: u64, high: u32, low: u32) -> u64 {
    word << (63 - high) >> (63 - high + low)
}

/// Entry `n` of a table with `lanes` entries of `width` bits in each register from `first` on.
fn lane(read: Read, first: u32, lanes: u32, width: u32, n: u32) -> u64 {
    let low = n % lanes * width;
    bits(read(first + n / lanes * 8), low + width - 1, low)
}

/// Entry `n` of a table of node IDs, 12 bits apart.
fn id(read: Read, first: u32, lanes: u32, n: u32) -> u64 {
    lane(read, first, lanes, 12, n) & 0x7ff
}

/// Register `n` of a table that has `split` registers from `first` on, and the rest in a second bank.
fn banked(first: u32, split: u32, second: u32, n: u32) -> u32 {
    8 * n + if n < split { first } else { second }
}

/// The aligned block of `1 << power` bytes around the address in bits 51 to `low` of `word`.
fn block(word: u64, low: u32, power: u64) -> Range<u64> {
    let size = 1 << power.min(52);
    let base = (bits(word, 51, low) << low) & !(size - 1);
    base..base + size
}

/// How a table bounds its regions.
#[derive(Clone, Copy)]
struct Format {
    /// In range format, log2 of the granule.
    granule: Option<u64>,
    lowest_bit: u32,
}

impl Format {
    fn range(self, read: Read, word: u64, size: u64, end: u32) -> Range<u64> {
        let low = self.lowest_bit;
        match self.granule.map(|granule| granule.max(low.into())) {
            Some(power) => block(word, low, power).start..block(read(end), low, power).end,
            None => block(word, low, 26 + size),
        }
    }
}

/// The gateways of an aggregation group. `control` returns a group's 12 bits.
fn ports(
    group: u32,
    flexible: bool,
    control: &dyn Fn(u32) -> u64,
    id: &dyn Fn(u32) -> u64,
) -> Meaning {
    let size = |group| {
        [1, 2, 4, 8, 16, 32, 3, 0][control(group) as usize & 7] * (control(group) as u32 >> 3 & 1)
    };
    let first = if flexible { (0..group).map(size).sum() } else { 2 * group };
    (first..(first + size(group)).min(65)).map(id).collect()
}

/// A stripe over `nodes`, with only those of its parameters that it uses.
fn stripe(nodes: Meaning, top_bits: [u64; 3], invert: u64, shift: u64) -> Meaning {
    let used: &[u64] = match nodes.len() {
        3 => &[top_bits[0], top_bits[1], invert, shift],
        5 | 6 => &[top_bits[0], top_bits[1], top_bits[2], invert, shift],
        _ => &[],
    };
    [&[nodes.len() as u64], &nodes[..], used].concat()
}

const WAYS: [u32; 8] = [1, 3, 6, 5, 2, 4, 8, 0];

/// Where an RN-SAM sends requests, prefetch hints and DVM operations.
pub fn requester(read: Read) -> Meaning {
    let (status, info, info1, gic) = (read(0x1100), read(0x900), read(0x908), read(0x1108));
    let mut meaning = vec![status & 3, bits(status, 58, 48), bits(status, 18, 8), read(0xe90)];
    if gic & 1 == 1 {
        let range = block(gic, 16, 16 + bits(gic, 6, 4));
        meaning.extend([range.start, range.end, bits(gic, 62, 52)]);
    }
    let granule = (bits(info, 31, 31) == 1).then(|| bits(info1, 9, 5));
    for slot in 0..bits(info, 39, 32).min(64) as u32 {
        let word = read(banked(0xc00, 24, 0x2000, slot));
        if word & 1 == 0 {
            continue;
        }
        let end = banked(0xcc0, 24, 0x2400, slot);
        let range = Format { granule, lowest_bit: 16 }.range(read, word, bits(word, 62, 56), end);
        meaning.extend([range.start, range.end]);
        let mode = lane(read, banked(0x11a0, 4, 0x2a00, slot / 10), 10, 6, slot % 10) as u32;
        if mode & 1 == 0 {
            meaning.push(id(read, 0xd80, 4, slot));
        } else if u64::from(mode >> 1) < bits(info1, 16, 10) {
            let control = &|group| lane(read, 0x1208, 5, 12, group);
            let gateway = &|n| id(read, banked(0x11f0, 3, 0x2c00, n / 5), 5, n % 5);
            meaning.extend(ports(mode >> 1, bits(info, 56, 56) == 1, control, gateway));
            meaning.push(bits(control(mode >> 1), 5, 4));
        }
    }
    meaning.extend(groups(read, info, info1));
    meaning
}

fn groups(read: Read, info: u64, info1: u64) -> Meaning {
    let granule = (bits(info, 27, 27) == 1).then(|| bits(info1, 4, 0));
    let steered = bits(info, 29, 29) * bits(info1, 38, 38) * bits(info1, 22, 18);
    // The next free entry of the table of homes, and of that of HN-Ps.
    let (mut meaning, mut next) = (vec![], [0, 0]);
    for group in 0..bits(info, 15, 9).min(32) as u32 {
        let words =
            [(banked(0xe00, 8, 0x3000, group), 0x3100), (banked(0xe40, 8, 0x3200, group), 0x3300)];
        let words = words.map(|(word, ends)| (read(word), ends + 8 * group));
        for (word, end) in words.into_iter().filter(|(word, _)| word & 1 == 1) {
            let range =
                Format { granule, lowest_bit: 16 }.range(read, word, bits(word, 62, 56), end);
            meaning.extend([range.start, range.end]);
        }
        if (words[0].0 | words[1].0) & 1 == 0 {
            continue;
        } else if group > 0 && words[0].0 & 3 == 3 {
            meaning.push(id(read, 0xec0, 5, group - 1));
            continue;
        }
        let control = read(0x3400 + 8 * group);
        // An enable counts only if its hash was built, and the hierarchical one wins.
        meaning.push(
            match [(2, 25), (1, 24), (0, 26)].map(|(on, built)| control >> on & info >> built & 1) {
                [1, ..] => control & 0x1e3f_3f3c,
                [_, 1, _] => 2,
                [_, _, axi] => axi,
            },
        );
        let cal = lane(read, banked(0x1120, 4, 0x3780, group / 4), 4, 16, group % 4);
        meaning.extend([read(0xe80), (cal & 1) * cal]);
        let count = lane(read, banked(0xea0, 2, 0x3700, group / 8), 8, 8, group % 8) as u32;
        let pcie = bits(control, 24, 24) as usize;
        let (first, room) = (next[pcie], [bits(info, 7, 0).min(128) as u32, 64][pcie]);
        next[pcie] += count;
        // With a CAL, the hash replaces the low bits of the ID.
        let devices = (cal & 1) * (cal & 2 | 1);
        let entries = first..(first + count).min(room);
        meaning.extend(entries.map(|n| id(read, [0xf00, 0x3600][pcie], 4, n) & !devices));
        if pcie == 0 && u64::from(group) < steered {
            meaning.extend(hints(read, group, first..first + count));
        }
    }
    meaning
}

fn hints(read: Read, group: u32, entries: Range<u32>) -> Meaning {
    let (mode, top) = (lane(read, 0xeb0, 4, 16, group), lane(read, 0x1140, 2, 24, group));
    let nodes =
        |entries: Range<u32>| entries.map(|n| id(read, 0x1000, 4, n.min(127))).collect::<Vec<_>>();
    let ways = nodes(entries.start..entries.start + WAYS[bits(mode, 6, 4) as usize]);
    let top_bits = [0, 8, 16].map(|low| bits(top, low + 5, low));
    [nodes(entries), stripe(ways, top_bits, mode & 1, bits(mode, 3, 1))].concat()
}

/// `target` for each part of `range` that is sent to the node.
fn where_sent(around: &Surroundings, range: Range<u64>, target: &[u64]) -> Meaning {
    let parts = around.sent.iter().map(|sent| sent.start.max(range.start)..sent.end.min(range.end));
    parts
        .filter(|part| !part.is_empty())
        .flat_map(|part| [&[part.start, part.end], target].concat())
        .collect()
}

/// Whether a home is on, and where it sends its misses and its snoops.
pub fn home(read: Read, around: &Surroundings) -> Meaning {
    // r3 has one more bit in the count of striped regions, which moves what follows.
    let (info, up) = (read(0x908), u32::from(around.r3));
    let granule = (info >> (28 + up) & 1 == 1).then(|| bits(info, 33 + up, 29 + up));
    let format = Format { granule, lowest_bit: 20 };
    let mut meaning = vec![matches!(read(0x1c08) & 0xf, 7 | 8).into()];
    for slot in 0..bits(info, 22, 16).min(64) as u32 {
        let word = read(banked(0xd08, 2, 0x5000, slot));
        if word >> 63 == 1 {
            let size = if slot < 2 { bits(word, 18, 12) } else { bits(word, 62, 56) };
            let range = format.range(read, word, size, banked(0xd38, 2, 0x5200, slot));
            meaning.extend(where_sent(around, range, &[word & 0x7ff]));
        }
    }
    let mut next = 0;
    for at in (0..bits(info, 26 + up, 23).min(16) as u32).map(|slot| 8 * slot) {
        let word = read(0x5400 + at);
        if word >> 63 == 1 {
            let (how, first) = (read(0x5500 + at), next);
            next += WAYS[bits(how, 27, 25) as usize];
            let nodes = (first..next).map(|n| lane(read, 0x5600, 4, 16, n) & 0x7ff).collect();
            let top_bits = [0, 8, 16].map(|low| bits(how, low + 5, low));
            let target = stripe(nodes, top_bits, bits(how, 24, 24), bits(how, 46, 44));
            let range = format.range(read, word, bits(word, 62, 56), 0x5480 + at);
            meaning.extend(where_sent(around, range, &target));
        }
    }
    if info >> (27 + up) & 1 == 1 && (!around.r3 || read(0xd48) >> 63 == 1) {
        let bound = || format.range(read, read(0xd48), bits(read(0xd48), 62, 56), 0xd50);
        let range = if around.r3 { bound() } else { 0..1 << 52 };
        meaning.extend(where_sent(around, range, &default_stripe(read)));
    }
    meaning.extend(around.rnfs.clone().flat_map(|rnf| snoops(read, around, rnf)));
    meaning
}

fn default_stripe(read: Read) -> Meaning {
    let control = read(0xd00);
    let ways = match bits(control, 38, 36) << 3 | read(0xd28) & 7 {
        0 => 1,
        enable if enable.is_power_of_two() => [2, 4, 8, 3, 6, 5][enable.trailing_zeros() as usize],
        _ => 0,
    };
    let node = |n| if n < 3 { id(read, 0xd00, 3, n) } else { id(read, 0xd20, 5, n - 3) };
    let top_bits = [40, 48, 56].map(|low| bits(control, low + 5, low));
    stripe((0..ways).map(node).collect(), top_bits, control >> 63, bits(read(0xd20), 62, 60))
}

fn snoops(read: Read, around: &Surroundings, rnf: u32) -> Meaning {
    let (r3, cluster, slot) = (around.r3, rnf / around.cluster_size, rnf % around.cluster_size);
    let entry = lane(read, 0x3c00 + 32 * cluster, 2, 32, slot);
    // Before r3 a home's groups have no valid bit.
    let control =
        &|n| lane(read, banked(0xfd0, 1, 0x6200, n / 5), 5, 12, n % 5) | u64::from(!r3) << 3;
    let gateway = &|n| id(read, banked(0xfb0, 2, 0x6100, n / 5), 5, n % 5);
    let nodes = match bits(entry, 31, 30) {
        2 => vec![entry & 0x7ff],
        3 => ports(bits(entry, 21, 17) as u32, true, control, gateway),
        _ => return vec![u64::MAX],
    };
    [vec![bits(entry, 16, 16)], nodes].concat()
}

/// The link that an agent is behind, by the table at `links` with its valid bits at `valid`.
fn link_of(read: Read, (links, valid): (u32, u32), agent: u32) -> u64 {
    match read(valid) >> (agent % 64) & 1 {
        1 => lane(read, links, 8, 8, agent % 64) & 3,
        _ => u64::MAX,
    }
}

/// The requests and answers of each enabled link. A request agent has a domain only in SMP mode.
fn links(read: Read, is_home_agent: bool) -> Meaning {
    let state = |at| {
        let (control, status) = (read(at), read(at + 8));
        let has_domain = u64::from(is_home_agent) | bits(control, 16, 16);
        [control & (0x1_0007 | has_domain << 3), status & (3 | has_domain << 2)]
            .map(|it| it * (control & 1))
    };
    [0x1c00, 0x1c10, 0x1c20].into_iter().flat_map(state).collect()
}

/// Where a request agent sends each range, what it calls each requester, and the state of its links.
pub fn request_agent(read: Read, around: &Surroundings) -> Meaning {
    let mut meaning = links(read, false);
    meaning.push(bits(read(0xa00), 9, 9) & bits(read(0x1c00), 16, 16));
    for word in (0..(read(0x900) as u32 & 0x1f).min(8)).map(|slot| read(0xc00 + 8 * slot)) {
        if word >> 63 == 1 {
            let haid = bits(word, 61, 52);
            let target = [haid, link_of(read, (0xd10, 0xd00), haid as u32)];
            meaning.extend(where_sent(around, block(word, 16, 16 + (word & 0x3f)), &target));
        }
    }
    for (table, count) in [0x1000, 0xf00, 0xe00].into_iter().zip(around.requesters) {
        meaning.extend((0..count).map(|n| lane(read, table, 4, 16, n)));
    }
    meaning.extend(around.far_agents.clone().map(|agent| link_of(read, (0xd10, 0xd00), agent)));
    meaning
}

/// What a home agent is called, what it makes of each far requester, and the state of its links.
pub fn home_agent(read: Read, around: &Surroundings) -> Meaning {
    let mut meaning = links(read, true);
    meaning.push(read(0x8));
    for agent in around.far_agents.clone() {
        let entry = lane(read, 0xc00, 4, 16, agent);
        meaning.extend([
            link_of(read, (0x1f00, 0x1ff8), agent),
            if entry >> 14 == 3 { entry } else { 0 },
        ]);
    }
    meaning
}

/// The state of a direct link.
pub fn link_agent(read: Read) -> Meaning {
    let control = read(0xe20);
    vec![control, if control == 0 { 0 } else { read(0xe28) }]
}
