//! Faults in the address maps.

use crate::fixture::*;
use cmn700::Revision::{R1, R3};
use cmn700::mesh::NodeKind::{self, HnF, RnSam};
use cmn700::model::{Image, Model};

const FIRST: (NodeKind, u16) = (RnSam, 0x4);
const HOME: (NodeKind, u16) = (HnF, 0x28);

#[test]
fn a_map_that_is_not_in_use() {
    let good = one_chip(R1);
    spoil(&good)
        .bits(FIRST, 0x1100, 3, 0)
        .finds(&["error: RN-SAM 0x4 rnsam_status: requests are still stalled"]);
    spoil(&good)
        .bits(FIRST, 0x1100, 3, 1)
        .finds(&["error: RN-SAM 0x4 rnsam_status: use_default_node is still set"]);
    // What such a map holds does not matter yet.
    assert_eq!(spoil(&good).bits(FIRST, 0x1100, 3, 1).set(FIRST, 0xc00, 0).findings().len(), 1);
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
    let found = last.fold(spoil(&good), |it, sam| it.set(sam, 0xc00, 0)).findings();
    assert_eq!(found.len(), 3, "{found:#?}");
    assert!(found.iter().all(|it| it.ends_with("is not mapped as in node 0x4")), "{found:#?}");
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
        "error: RN-SAM 0x4 non_hash_mem_region_reg0: 0x8000000..0x10000000 goes to aggregation group 0, which is not valid",
    );
}

#[test]
fn unstalling_that_wipes_the_status_register() {
    spoil(&one_chip(R1)).set(FIRST, 0x1100, 2).finds(&[
        "error: RN-SAM 0x4 rnsam_status: 0x0..0x10000000000000 goes to node 0x0, which is not a working HN-F or HN-S",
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
    assert_eq!(found.last().unwrap(), unsound);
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
    let found = headlines(&findings(Model::new(&image).unwrap()));
    let remote = "lie in 0x400000000000..0x800000000000, which goes to another chip";
    assert!(
        !found.is_empty()
            && found.iter().all(|it| it.starts_with("warning") && it.ends_with(remote)),
        "{found:#?}"
    );
}

#[test]
fn a_subregion_that_nothing_is_sent_to() {
    let good = one_chip(R1);
    // 64 MiB, just past the hashed range.
    let beyond = || spoil(&good).set(HOME, 0xd10, 1 << 63 | 0x4000_0000_0042);
    beyond().finds(&[
        "warning: HN-F 0x28 por_hnf_sam_memregion1: no requester sends the sub-region 0x400000000000..0x400004000000 to this home",
    ]);
    // A third range that is not hashed lies over it, and goes to that home or to another.
    let sent_to = |home: u64| {
        let over =
            beyond().in_all(RnSam, 0xc10, 0x4000_0000_0001).in_all(RnSam, 0xcd0, 0x4000_03ff_0000);
        over.in_all(RnSam, 0xd80, home << 24 | 0x44 << 12).findings().len()
    };
    assert_eq!([0x28, 0x29].map(sent_to), [0, 1]);
}

#[test]
fn a_homes_map() {
    let good = one_chip(R1);
    spoil(&good).set(HOME, 0xd00, 0x24).finds(&[
        "error: HN-F 0x28 por_hnf_sam_control: 0x0..0x10000000000000 goes to node 0x24, which is not a memory node or a gateway",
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
fn a_home_with_a_region_of_its_own_needs_no_default_memory() {
    let good = one_chip(R1);
    // One such region is built, and sends the first 64 MiB to one node.
    let region_to = |node| {
        let built = spoil(&good).bits(HOME, 0x908, 0xf << 23, 1 << 23).set(HOME, 0xd00, 0);
        built.set(HOME, 0x5400, 1 << 63).set(HOME, 0x5600, node)
    };
    region_to(0x20).finds(&[]);
    region_to(0x24).finds(&[
        "error: HN-F 0x28 por_hnf_sam_htg_cfg1_memregion0: 0x0..0x4000000 goes to node 0x24, which is not a memory node or a gateway",
    ]);
}

#[test]
fn a_home_without_power_matters_only_if_it_is_hashed_to() {
    let good = one_chip(R1);
    let off = "warning: HN-F 0x51 por_hnf_ppu_pwsr: the home is in a hashed group, but does not report its snoop filter as powered";
    spoil(&good).set((HnF, 0x51), 0x1c08, 0).finds(&[off]);
    spoil(&good).set((HnF, 0x51), 0x1c08, 0x08).finds(&[off]);
    spoil(&good).set((HnF, 0x51), 0x1c08, 0x137).finds(&[]);
    spoil(&good).set((HnF, 0x51), 0x1c08, 0).in_all(RnSam, 0xea0, 2).finds(&[]);
}
