//! The MPAM registers that are banked by PARTID or by monitor.

use crate::support::*;
use cmn700::model::files::{Dump, read_dump};
use cmn700::model::{Model, Rule, View};
use cmn700::{Bus, Revision::*};

/// The second home's pages.
const SECURE: u32 = 0x13c_0000;
const PAGE: u32 = 0x13b_0000;

fn select_and_read(model: &mut Model, page: u32, partid: u64) -> [u64; 2] {
    model.write64(page + 0x1100, partid);
    [0x2000, 0x1108].map(|offset| model.read64(page + offset))
}

fn with_partid_3_set() -> Model {
    let mut model = small_model(R3);
    for (offset, value) in [(0x1100, 3), (0x2000, 0xf), (0x1108, 0), (0x1100, 4)] {
        model.write32(PAGE + offset, value);
    }
    model
}

#[test]
fn each_partid_and_each_page_has_its_own_bank() {
    let mut model = with_partid_3_set();
    assert_eq!(select_and_read(&mut model, PAGE, 4), [0xffff, 0xfe00]);
    assert_eq!(select_and_read(&mut model, SECURE, 3), [0xffff, 0xfe00]);
    assert_eq!(select_and_read(&mut model, PAGE, 3), [0xf, 0]);
    assert_eq!(select_and_read(&mut model, PAGE, 3), [0xf, 0]);
    assert_eq!(broken_rules(&mut model), []);
}

#[test]
fn hidden_banks_survive_a_dump_but_not_a_reset() {
    let text = Dump(&with_partid_3_set().image()).to_string();
    let mut model = Model::new(&read_dump(&text).unwrap()).unwrap();
    assert_eq!(select_and_read(&mut model.clone(), PAGE, 3), [0xf, 0]);
    model.reset();
    assert_eq!(select_and_read(&mut model, PAGE, 3), [0xffff, 0xfe00]);
}

#[test]
fn each_monitor_has_its_own_bank_and_a_fixed_type() {
    let mut model = small_model(R1);
    for (offset, value) in [(0x1800, 2), (0x1810, 7), (0x1818, 0x8001_0000), (0x1800, 1)] {
        model.write64(PAGE + offset, value);
    }
    assert_eq!([0x1810, 0x1818].map(|offset| model.read64(PAGE + offset)), [0, 0x43]);
    model.write64(PAGE + 0x1800, 2);
    assert_eq!([0x1810, 0x1818].map(|offset| model.read64(PAGE + offset)), [7, 0x8001_0043]);
}

#[test]
fn what_is_out_of_range_is_logged() {
    for (writes, status) in [
        (&[(0x1100, 16), (0x2000, 1)][..], 0x100_0010),
        (&[(0x1800, 4), (0x1818, 0)], 0x500_0004),
        (&[(0x1810, 0x2_0001)], 0x302_0001),
        (&[(0x1810, 16), (0x1810, 17)], 0x8300_0011),
    ] {
        let mut model = small_model(R1);
        model.write64(PAGE + 0x10f0, 1);
        writes.iter().for_each(|&(offset, value)| model.write64(PAGE + offset, value));
        assert!(matches!(broken_rules(&mut model)[..], [Rule::IllegalValue(_)]));
        assert_eq!([PAGE + 0x10f8, 0x1c38, 0x1c28].map(|at| model.read64(at)), [status, 0b10, 0]);
    }
}

#[test]
fn an_empty_bitmap_is_illegal() {
    let mut model = small_model(R1);
    model.write64(PAGE + 0x2000, 0);
    assert!(matches!(broken_rules(&mut model)[..], [Rule::IllegalValue(_)]));
}

#[test]
fn the_secure_page_shows_non_secure_callers_only_its_features() {
    let mut model = small_model(R1);
    model.set_view(View::NonSecure);
    let found = [SECURE + 0x1000, SECURE + 0x1008, SECURE + 0x2000, PAGE + 0x2000];
    assert_eq!(found.map(|offset| model.read64(offset)), [0x4301_000f, 0, 0, 0xffff]);
}
