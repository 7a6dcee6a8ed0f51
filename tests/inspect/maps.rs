//! Faults in the address maps.

use crate::fixture::*;
use crate::support::design;
use cmn700::NodeId;
use cmn700::Revision::{R1, R3};
use cmn700::mesh::NodeKind::{self, HnF, RnSam};
use cmn700::model::design::RegionFormat;
use cmn700::model::{Image, Model};
use cmn700::sam::{AddressMap, Dram, Io, Memory, Stripe, Target};

const FIRST: (NodeKind, u16) = (RnSam, 0x4);
const HOME: (NodeKind, u16) = (HnF, 0x28);

#[test]
fn a_map_that_is_not_in_use_gets_one_finding_whatever_it_holds() {
    let good = one_chip(R1);
    let half_written = |flow| {
        spoil(&good).bits(FIRST, 0x1100, 3, flow).set(FIRST, 0xc08, 0).bits(
            FIRST,
            0xe90,
            0xffff_0000,
            0x1234_0000,
        )
    };
    half_written(0).finds(&[
        "error: RN-SAM 0x4 rnsam_status: requests are still stalled, so a call that changed the maps may have been cut off",
    ]);
    half_written(1).finds(&[
        "error: RN-SAM 0x4 rnsam_status: use_default_node is still set, so a call that wrote the maps may have been cut off",
    ]);
}

#[test]
fn the_odd_map_out_is_blamed_even_if_it_comes_first() {
    let good = one_chip(R1);
    let dram = "error: RN-SAM 0x4 sys_cache_grp_region0: 0x0..0x400000000000 is not mapped as in node 0x10";
    // Two members swapped, then a bit less hashed, then an I/O range missing.
    spoil(&good).bits(FIRST, 0xf00, 0xff_ffff, 0x2_8048).finds(&[dram]);
    spoil(&good).bits(FIRST, 0xe80, 1 << 6, 0).finds(&[dram]);
    spoil(&good).set(FIRST, 0xc00, 0).finds(&[
        "error: RN-SAM 0x4 non_hash_mem_region_reg0: 0x8000000..0x10000000 is not mapped as in node 0x10",
    ]);
}

#[test]
fn the_minority_is_blamed_even_if_it_comes_last() {
    let good = one_chip(R1);
    let last = good.mesh().all(RnSam).skip(5).map(|sam| (RnSam, sam.id().0));
    let blamed = last.clone().map(|(_, id)| {
        format!("error: RN-SAM {id:#x} non_hash_mem_region_reg0: 0x8000000..0x10000000 is not mapped as in node 0x4")
    });
    let found = last.fold(spoil(&good), |it, sam| it.set(sam, 0xc00, 0)).findings();
    assert_eq!((found.len(), found), (3, Vec::from_iter(blamed)));
}

#[test]
fn the_same_ranges_in_other_slots_agree() {
    let good = one_chip(R1);
    spoil(&good)
        .set(FIRST, 0xc00, 0)
        .set(FIRST, 0xc28, 0x800_0005)
        .set(FIRST, 0xce8, 0xfff_0000)
        .finds(&[]);
}

#[test]
fn regions_that_overlap_or_run_backwards() {
    let good = one_chip(R1);
    spoil(&good).in_all(RnSam, 0xd80, 0x4_4044).in_all(RnSam, 0xcc0, 0x1_4000_0000).finds_in(
        8,
        "error: RN-SAM 0x4 non_hash_mem_region_reg1: 0x140000000..0x180000000 overlaps 0x8000000..0x140010000, of the same priority",
    );
    spoil(&good).in_all(RnSam, 0xe40, 0x2000_0000_0001).in_all(RnSam, 0x3300, 0x4000_0000_0000).finds_in(
        8,
        "error: RN-SAM 0x4 sys_cache_grp_secondary_reg0: 0x200000000000..0x400000010000 overlaps 0x0..0x400000000000, of the same priority",
    );
    // The secondary region of the last group is examined too.
    let last =
        spoil(&good).in_all(RnSam, 0xe58, 0x2000_0000_0001).in_all(RnSam, 0x3318, 0x4000_0000_0000);
    let in_each = good.mesh().all(RnSam).flat_map(|sam| [
        format!("error: {sam} sys_cache_grp_secondary_reg3: 0x200000000000..0x400000010000 overlaps 0x0..0x400000000000, of the same priority"),
        format!("error: {sam} hashed_target_grp_hash_cntl_reg3: the hash for 0x200000000000..0x400000010000 cannot serve its 0 table entries"),
    ]);
    assert_eq!(last.findings(), Vec::from_iter(in_each));
    assert_eq!(
        spoil(&good).in_all(RnSam, 0xe58, 0x2000_0000_0001).findings()[0],
        "error: RN-SAM 0x4 sys_cache_grp_secondary_reg3: the region at 0x200000000000 ends before it starts",
    );
    spoil(&good).in_all(RnSam, 0xcc0, 0).finds_in(
        8,
        "error: RN-SAM 0x4 non_hash_mem_region_reg0: the region at 0x8000000 ends before it starts",
    );
}

#[test]
fn targets_of_the_wrong_kind() {
    let good = one_chip(R3);
    spoil(&good).in_all(RnSam, 0xd80, 0x4_4020).finds_in(
        8,
        "error: RN-SAM 0x4 non_hash_mem_region_reg0: 0x8000000..0x10000000 goes to node 0x20, which is not an HN-I or HN-P",
    );
    spoil(&good).in_all(RnSam, 0xf00, 0x500_3002_c028).finds_in(
        8,
        "error: RN-SAM 0x4 sys_cache_grp_region0: 0x0..0x400000000000 goes to node 0x2c, which is not a working HN-F or HN-S",
    );
    spoil(&good).in_all(RnSam, 0x11a0, 1).in_all(RnSam, 0x1208, 0).finds_in(
        8,
        "error: RN-SAM 0x4 non_hash_mem_region_reg0: 0x8000000..0x10000000 goes to aggregation group 0, which is not valid or is too wide",
    );
}

#[test]
fn unstalling_that_wipes_the_status_register() {
    spoil(&one_chip(R1)).set(FIRST, 0x1100, 2).finds(&[
        "warning: RN-SAM 0x4 rnsam_status: its default target is not that of node 0x10",
        "error: RN-SAM 0x4 rnsam_status: its default target is node 0x0, which is not a working HN-F or HN-S",
        "error: RN-SAM 0x4 rnsam_status: DVM operations go to node 0x0, which is not this requester's DN",
    ]);
}

#[test]
fn three_members_under_the_power_of_two_hash() {
    spoil(&one_chip(R1)).in_all(RnSam, 0xea0, 3).finds_in(
        8,
        "error: RN-SAM 0x4 hashed_target_grp_hash_cntl_reg0: the hash for 0x0..0x400000000000 cannot serve its 3 table entries",
    );
}

#[test]
fn more_members_than_the_table_holds() {
    // This table has room for only two of the four pairs of homes.
    let found = spoil(&one_chip(R1)).bits(FIRST, 0x900, 0xff, 2).findings();
    let unsound = "error: RN-SAM 0x4 hashed_target_grp_hash_cntl_reg0: the hash for 0x0..0x400000000000 cannot serve its 4 table entries";
    let unlike = "error: RN-SAM 0x4 sys_cache_grp_region0: 0x0..0x400000000000 is not mapped as in node 0x10";
    assert_eq!(found, [unsound, unlike]);
}

#[test]
fn the_window_in_a_hashed_range() {
    let good = one_chip(R1);
    let hashed = "error: RN-SAM 0x4 sys_cache_grp_region0: the mesh's own registers lie in the hashed range 0x0..0x400000000000, with no I/O range over them";
    spoil(&good).in_all(RnSam, 0xc08, 0).finds_in(8, hashed);
    // An I/O range over only the first 16 MiB, and then a second one over the rest.
    let partly = || spoil(&good).in_all(RnSam, 0xcc8, 0x1_40ff_0000);
    partly().finds_in(8, hashed);
    partly()
        .in_all(RnSam, 0xd80, 0x4404_4000)
        .in_all(RnSam, 0xc10, 0x1_4100_0005)
        .in_all(RnSam, 0xcd0, 0x1_7fff_0000)
        .finds(&[]);
}

#[test]
fn the_window_sent_to_another_node() {
    spoil(&one_chip(R1)).in_all(RnSam, 0xd80, 0).finds_in(
        8,
        "error: RN-SAM 0x4 non_hash_mem_region_reg1: the mesh's own registers lie in 0x140000000..0x180000000, which does not go to node 0x44",
    );
    // As in a dump from a control processor that sees its mesh at another chip's address.
    let mut image = Image::new(0x4001_4000_0000);
    three_chips(R1).image().values().for_each(|(offset, value)| image.set(offset, value));
    let model = Model::new(&image).unwrap();
    let expected = Vec::from_iter(model.mesh().all(RnSam).map(|sam| {
        format!("warning: {sam} non_hash_mem_region_reg1: the mesh's own registers lie in 0x400000000000..0x800000000000, which goes to another chip")
    }));
    assert_eq!(headlines(&findings(model)), expected);
}

#[test]
fn a_subregion_that_nothing_is_sent_to() {
    let good = one_chip(R1);
    // 64 MiB, just past the hashed range.
    let beyond = || spoil(&good).set(HOME, 0xd10, 1 << 63 | 0x4000_0000_0042);
    let unused = "warning: HN-F 0x28 por_hnf_sam_memregion1: no requester sends the sub-region 0x400000000000..0x400004000000 to this home";
    beyond().finds(&[unused]);
    // A third range that is not hashed lies over it, and goes to that home or to another.
    let sent_to = |home: u64| {
        let over =
            beyond().in_all(RnSam, 0xc10, 0x4000_0000_0001).in_all(RnSam, 0xcd0, 0x4000_03ff_0000);
        over.in_all(RnSam, 0xd80, home << 24 | 0x44 << 12)
    };
    sent_to(0x28).finds(&[]);
    sent_to(0x29).finds(&[unused]);
}

#[test]
fn a_homes_map() {
    let good = one_chip(R1);
    spoil(&good).set(HOME, 0xd00, 0x24).finds(&[
        "error: HN-F 0x28 por_hnf_sam_control: its default target is node 0x24, which is not a memory node or a gateway to CXL memory",
    ]);
    spoil(&good).bits(HOME, 0xd00, 0, 3 << 36).finds(&[
        "error: HN-F 0x28 por_hnf_sam_control: several ways of striping over memory nodes are enabled at once",
    ]);
    spoil(&good).set(HOME, 0xd08, 0).finds(&[
        "error: HN-F 0x28 por_hnf_sam_memregion0: 0x0..0x8000000 is not mapped as in node 0x48",
    ]);
    spoil(&good).in_all(HnF, 0xd10, 1 << 63 | 0x400_0042).finds_in(
        8,
        "error: HN-F 0x28 por_hnf_sam_memregion1: 0x4000000..0x8000000 overlaps 0x0..0x8000000, of the same priority",
    );
}

#[test]
fn a_home_needs_no_default_memory_if_its_own_regions_cover_its_dram() {
    let good = one_chip(R1);
    // Each home is built with one striped region and no default one.
    let region = |size: u64, node: u64| {
        let homes = good.mesh().homes().map(|home| (HnF, home.id().0));
        let built = homes.fold(spoil(&good), |it, home| it.bits(home, 0x908, 0x1f << 23, 1 << 23));
        let two_ways = built.in_all(HnF, 0xd00, 0).in_all(HnF, 0x5500, 4 << 25);
        two_ways.in_all(HnF, 0x5400, 1 << 63 | size << 56).in_all(HnF, 0x5600, node << 16 | 0x20)
    };
    region(20, 0x40).finds(&[]);
    region(19, 0x40).finds_in(
        8,
        "error: HN-F 0x28 por_hnf_sam_control: requesters send 0x0..0x400000000000 here, but the home has no memory node for some of it",
    );
    region(20, 0x24).finds_in(
        8,
        "error: HN-F 0x28 por_hnf_sam_htg_cfg1_memregion0: 0x0..0x400000000000 goes to node 0x24, which is not a memory node or a gateway to CXL memory",
    );
    region(20, 0x40).set(HOME, 0x5600, 0x20_0040).finds(&[
        "warning: HN-F 0x28 por_hnf_sam_htg_cfg1_memregion0: the striped region 0x0..0x400000000000 is not as in home 0x48",
    ]);
}

#[test]
fn a_home_without_power_matters_only_if_it_is_hashed_to() {
    let good = one_chip(R1);
    let off = "warning: HN-F 0x51 por_hnf_ppu_pwsr: the home is sent requests, but does not report its snoop filter as powered";
    spoil(&good).set((HnF, 0x51), 0x1c08, 0).finds(&[off]);
    spoil(&good).set((HnF, 0x51), 0x1c08, 0x08).finds(&[off]);
    spoil(&good).set((HnF, 0x51), 0x1c08, 0x137).finds(&[]);
    spoil(&good).set((HnF, 0x51), 0x1c08, 0).in_all(RnSam, 0xea0, 2).finds(&[]);
}

/// The 3x3 mesh with size-format RN-SAMs, and 2 GiB of DRAM striped three ways by bits 29 and 30.
fn sized() -> Model {
    let mut design = design("rdn2-cfg1");
    design.rn_sam = RegionFormat::Size;
    let targets = &[0x20, 0x40, 0x42].map(Target::new);
    let map = AddressMap {
        dram: Some(&[Dram::new(0x8000_0000, 0x8000_0000)]),
        io: Some(&[Io::new(0x1000_0000, 0x1000_0000, NodeId(0))]),
        memory: Some(Memory::Striped(&[Stripe { top_bits: &[29, 30], ..Stripe::new(targets) }])),
        ..AddressMap::KEEP
    };
    configured(design.model().unwrap(), &map)
}

#[test]
fn a_base_that_is_not_aligned_to_its_size() {
    let good = sized();
    spoil(&good).in_all(RnSam, 0xc00, 0x0200_0000_2000_0005).finds(&[]);
    spoil(&good).in_all(RnSam, 0xc00, 0x0200_0000_1800_0005).finds_in(
        8,
        "error: RN-SAM 0x4 non_hash_mem_region_reg0: the region 0x18000000..0x28000000 must start on a multiple of its size",
    );
    spoil(&good).in_all(HnF, 0xd08, 0x8000_0000_9800_2042).finds_in(
        8,
        "error: HN-F 0x28 por_hnf_sam_memregion0: the region 0x98000000..0xa8000000 must start on a multiple of its size",
    );
}

#[test]
fn a_region_past_the_address_bits() {
    let good = one_chip(R1);
    let with_bits =
        |bits: u64| spoil(&good).bits((NodeKind::Root, 0x44), 0x900, 0xff << 16, bits << 16);
    with_bits(46).finds(&[]);
    with_bits(44).finds_in(
        8,
        "warning: RN-SAM 0x4 sys_cache_grp_region0: the region 0x0..0x400000000000 ends past the mesh's 44 address bits",
    );
}

#[test]
fn an_end_address_in_a_home_that_takes_sizes() {
    let good = one_chip(R3);
    // Arm's firmware writes the last byte of 128 MiB, and no size.
    let written = |size: u64, end| {
        spoil(&good).in_all(HnF, 0xd08, 1 << 63 | size << 12 | 0x42).in_all(HnF, 0xd38, end)
    };
    for end in [0x7ff_ffff, 0x7f0_0000] {
        written(0, end).finds_in(
            8,
            "warning: HN-F 0x28 cmn_hns_sam_memregion0: an end address says that the region runs to 0x8000000, but this map is built for sizes and ignores it",
        );
    }
    written(1, 0x7ff_ffff).finds(&[]);
    written(0, 0x3ff_ffff).finds(&[]);
}

#[test]
fn low_ones_in_an_end_address_are_a_warning() {
    spoil(&one_chip(R1)).set(FIRST, 0xcc0, 0xfff_ffff).finds(&[
        "warning: RN-SAM 0x4 non_hash_mem_region_reg0: the end address of 0x8000000..0x10000000 has ones below the granule",
    ]);
}

#[test]
fn regions_that_trust_devices_on_r3() {
    let good = one_chip(R3);
    let trusted = "the secure field of this region is 0, and not 2 as after reset";
    spoil(&good)
        .bits(FIRST, 0xc08, 0xc0, 0)
        .finds(&[&format!("warning: RN-SAM 0x4 non_hash_mem_region_reg1: {trusted}")]);
    spoil(&good)
        .bits(FIRST, 0xe00, 0xc0, 0)
        .finds(&[&format!("warning: RN-SAM 0x4 sys_cache_grp_region0: {trusted}")]);
    // Slot 2 is not in use.
    spoil(&good).set(FIRST, 0xc10, 0).finds(&[]);
    spoil(&good).bits(FIRST, 0xc08, 0xc0, 0x40).finds(&[]);
    spoil(&good).bits(FIRST, 0xc08, 0xc0, 0xc0).finds(&[
        "error: RN-SAM 0x4 non_hash_mem_region_reg1: secure is 3, which is a reserved value",
    ]);
}

#[test]
fn prefetch_hints_that_do_not_follow_the_homes() {
    let good = one_chip(R1);
    let hints = "warning: RN-SAM 0x4 sys_cache_grp_sn_nodeid_reg0: prefetch hints for home";
    let astray = |home| format!("{hints} {home} do not go where that home sends its misses");
    spoil(&good).set(FIRST, 0x1000, 0x040_040_040_020).finds(&[&astray("0x48")]);
    spoil(&good)
        .set(FIRST, 0x1000, 0x040_040_020_024)
        .finds(&[&format!("{hints} 0x28 go to node 0x24, which is not a memory node")]);
    // Two homes on one port share an entry.
    spoil(&good).set((HnF, 0x29), 0xd00, 0x40).finds_in(8, &astray("0x29"));
    spoil(&sized()).set(FIRST, 0x1140, 0x1f1d).finds(&[&astray("0x28")]);
    // An RN-SAM that steers no hints has no table to be wrong.
    spoil(&good).set(FIRST, 0x1000, 0).bits(FIRST, 0x900, 1 << 29, 0).finds(&[]);
}

#[test]
fn stripes_that_apply_would_refuse() {
    let good = sized();
    let top_bits = |low: u64, high: u64| {
        let control = high << 48 | low << 40 | 1 << 36 | 0x042_040_020;
        spoil(&good).in_all(HnF, 0xd00, control).in_all(RnSam, 0x1140, high << 8 | low)
    };
    top_bits(28, 30).finds(&[]);
    top_bits(30, 31).finds_in(
        8,
        "warning: HN-F 0x28 por_hnf_sam_control: the stripe tells blocks of DRAM apart by address bit 31, which never changes in its DRAM",
    );
    for (low, high) in [(27, 30), (30, 29)] {
        top_bits(low, high).finds_in(
            8,
            "warning: HN-F 0x28 por_hnf_sam_control: the stripe lists a node twice, or its top address bits or its shift are out of range",
        );
    }
}

#[test]
fn io_ranges_that_together_take_all_of_a_dram_range() {
    let good = sized();
    let halves = |second| {
        spoil(&good).in_all(RnSam, 0xc00, 0x0400_0000_8000_0005).in_all(RnSam, 0xc08, second)
    };
    halves(0x0300_0000_c000_0005).finds(&[]);
    halves(0x0400_0000_c000_0005).finds_in(
        8,
        "warning: RN-SAM 0x4 sys_cache_grp_region0: non-hashed ranges, such as 0x80000000..0xc0000000, hide all of the hashed range 0x80000000..0x100000000",
    );
}

#[test]
fn a_hierarchical_hash_that_drops_the_wrong_bits() {
    let good = one_chip(R1);
    spoil(&good).in_all(RnSam, 0x3400, 0x2_020c).finds(&[]);
    spoil(&good).in_all(RnSam, 0x3400, 0x2_0214).finds_in(
        8,
        "warning: RN-SAM 0x4 hashed_target_grp_hash_cntl_reg0: the hierarchical hash for 0x0..0x400000000000 skips more or fewer address bits than it takes to choose a cluster",
    );
}

#[test]
fn unequal_shares_matter_only_where_homes_are_fused_off() {
    let good = one_chip(R1);
    // Three pairs of homes are left, of which two have memory node 0x20.
    let three_pairs = || spoil(&good).in_all(RnSam, 0xea0, 3).in_all(RnSam, 0x3400, 2);
    three_pairs().finds(&[]);
    three_pairs().without(&[0x50, 0x51]).finds(&[
        "warning: RN-SAM 0x4 sys_cache_grp_region0: with homes fused off, memory node 0x20 gets more of this group's addresses than 0x40",
    ]);
}

#[test]
fn prefetch_entries_in_a_map_that_was_built_without_them() {
    let unbuilt = "warning: RN-SAM 0x4 sys_cache_grp_sn_nodeid_reg0: group 0 has prefetch entries, but the RN-SAM says that it was built to steer no hints for that group";
    for (offset, bits) in [(0x900, 1 << 29), (0x908, 1 << 38), (0x908, 0x1f << 18)] {
        let good = one_chip(R1);
        spoil(&good).bits(FIRST, offset, bits, 0).finds(&[unbuilt]);
        spoil(&good).bits(FIRST, offset, bits, 0).set(FIRST, 0x1000, 0).finds(&[]);
    }
}
