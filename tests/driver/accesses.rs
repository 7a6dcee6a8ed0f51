//! What a bring-up from reset may spare itself: it reads no table that is known to be at reset.

use crate::board::*;
use crate::support::*;
use cmn700::mesh::NodeKind::{self, CcgHa, CcgRa, HnF, RnSam};
use cmn700::model::Model;
use cmn700::model::design::RegionFormat;
use cmn700::sam::{AddressMap, Subregion};
use cmn700::{Config, Error, Revision::R3};
use std::collections::BTreeSet;

/// Lists the offset of every 64-bit access.
#[derive(Default)]
struct Listed {
    reads: Vec<u32>,
    writes: Vec<u32>,
}

impl Watcher for Listed {
    fn reading64(&mut self, offset: u32) {
        self.reads.push(offset);
    }

    fn writing64(&mut self, offset: u32, _: u64) {
        self.writes.push(offset);
    }
}

fn accesses(model: Model, config: &impl Config) -> Watched<Listed> {
    let mut cmn = discover(Watched { model, watcher: Listed::default() });
    cmn.bus().watcher.reads.clear();
    cmn.apply(config).unwrap();
    cmn.into_bus()
}

/// The registers of one node that are among `offsets`, as often as they are.
fn within(model: &Model, kind: NodeKind, id: u16, offsets: &[u32]) -> Vec<u32> {
    let page = at(node(model, kind, id), 0);
    let own = offsets.iter().filter(|&offset| offset & !0xffff == page);
    let mut own: Vec<_> = own.map(|offset| offset - page).collect();
    own.sort_unstable();
    own
}

const SUBREGIONS: [Subregion; 1] = [Subregion::new(DRAM, GIB, SBSX)];

#[test]
fn from_reset_only_the_first_word_of_a_table_is_read() {
    let config = (AddressMap { subregions: Some(&SUBREGIONS), ..MAP }, config(0, 2).1);
    let Watched { model, watcher: Listed { reads, writes } } = accesses(board_model(R3), &config);
    for (kind, id, expected) in [
        // The remote range is entered later, so the registers that its slot shares are read.
        (RnSam, 0x48, &[0x900, 0x908, 0xc00, 0xd80, 0xe00, 0x1100, 0x11a0][..]),
        (HnF, 0x25, &[0x908, 0xd00, 0xd08, 0xd48, 0x5400]),
        (CcgRa, 0x40, &[0x900, 0xa00, 0xc00, 0x1c00, 0x1c08]),
        (CcgHa, 0x40, &[0x1c00, 0x1c08]),
    ] {
        let read = BTreeSet::from_iter(within(&model, kind, id, &reads));
        assert!(read.iter().eq(expected), "{kind}: {read:x?}");
    }
    assert_eq!(within(&model, HnF, 0x25, &writes), [0xd00, 0xd08, 0x3c40, 0x3c60]);
}

#[test]
fn a_map_in_size_format_has_no_end_registers_to_touch() {
    let mut design = board(R3);
    design.rn_sam = RegionFormat::Size;
    let live = applied(design.model().unwrap(), &MAP).model().clone();
    let Watched { model, watcher: Listed { reads, .. } } = accesses(live, &MAP);
    let read = within(&model, RnSam, 0x4, &reads);
    assert!([0xcc0, 0x3100, 0x3300].iter().all(|end| !read.contains(end)), "{read:x?}");
}

#[test]
fn verify_takes_nothing_for_granted() {
    let mut model = board_model(R3);
    write_all(&mut model, HnF, 0x24, &[(0xd10, 1 << 63)]);
    let none = AddressMap { subregions: Some(&[]), ..AddressMap::KEEP };
    let Err(Error::Mismatch { register, expected, found }) = driver(model).verify(&none) else {
        panic!("the second sub-region was overlooked");
    };
    assert_eq!((register.node.0, register.offset, expected, found), (0x24, 0xd10, 0, 1 << 63));
}
