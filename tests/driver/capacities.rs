//! What the nodes report of themselves.

use crate::support::*;
use cmn700::cbusy::{CBusy, Limits};
use cmn700::mesh::NodeKind::{self, *};
use cmn700::model::Model;
use cmn700::{Capacities, Revision, Revision::*, Setting};

/// The capacities of the first node of a kind, whose register at `offset` holds `value`.
fn with(revision: Revision, kind: NodeKind, offset: u32, value: u64) -> Capacities {
    let model = small_model(revision);
    let (node, mut image) = (model.mesh().all(kind).next().unwrap(), model.image());
    image.set(at(node, offset), value);
    driver(Model::new(&image).unwrap()).capacities(node)
}

#[test]
fn cache_size_codes_differ_between_revisions() {
    let kib =
        |revision, code| with(revision, HnF, 0x900, code).cache_bytes.map(|bytes| bytes / 1024);
    assert_eq!([0, 4, 5, 6, 7].map(|code| kib(R1, code)), [0, 1024, 2048, 3072, 4096].map(Some));
    assert_eq!([4, 5, 6, 8, 9].map(|code| kib(R3, code)), [1024, 1536, 2048, 4096, 384].map(Some));
    assert_eq!([kib(R0, 4), kib(R2, 4), kib(R2, 5), kib(R3, 10)], [None, Some(1024), None, None]);
}

#[test]
fn a_home_reports_its_queue_filter_and_monitors() {
    let home = with(R1, HnF, 0x900, 12 << 54 | 64 << 31 | 16 << 8 | 2 << 4);
    assert_eq!((home.queue_depth, home.cache_ways), (Some(64), Some(16)));
    assert_eq!(home.snoop_filter_bytes, Some(128 * 1024 * 12));
    let monitors = |revision| with(revision, HnF, 0x908, 300 << 48).exclusive_monitors;
    assert_eq!([R0, R1, R2, R3].map(monitors), [Some(64), Some(300), Some(300), Some(300)]);
}

#[test]
fn r0_has_the_queue_depth_one_bit_higher_and_the_monitors_below_it() {
    let home = with(R0, HnF, 0x900, 0x20_8000_0000);
    assert_eq!((home.queue_depth, home.exclusive_monitors), (Some(32), Some(128)));
    let mut cmn = driver(small_model(R0));
    assert_eq!(cmn.uniform(HnF, 0x900) >> 24 & 0x7fff, 0x2040, "32 entries and 64 monitors");
    let above = CBusy { limits: Some(Limits([8, 16, 33])), ..CBusy::KEEP };
    assert_eq!(cmn.apply(&above), Err(too_high(0x20, Setting::Limits, 33, 32)));
}

#[test]
fn fields_that_move_are_read_where_the_revision_has_them() {
    let monitors = |revision| with(revision, HnI, 0x900, 0x320).exclusive_monitors;
    assert_eq!([R0, R1, R2, R3].map(monitors), [Some(0x20), Some(0x20), None, Some(0x320)]);
    let buffers = |revision| with(revision, RnI, 0x900, 8 << 54).atomic_buffers;
    assert_eq!([R0, R1, R3].map(buffers), [Some(32), Some(8), Some(8)]);
    let depth = |revision| with(revision, CcgRa, 0x900, 64 << 18).queue_depth;
    assert_eq!([R0, R1, R3].map(depth), [Some(256), Some(64), Some(64)]);
}
