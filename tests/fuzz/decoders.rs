//! The instruction decoders over random words. What they return is used to index registers.

#[path = "../../src/bin/monitor/decode.rs"]
mod decode;
#[path = "../../src/bin/monitor/requester/invalidation.rs"]
mod invalidation;
#[path = "../../src/bin/monitor/requester/synchronising.rs"]
mod synchronising;

use cmn700::model::arm11::Instruction::{Arm, Thumb, ThumbPair};
use cmn700::model::dvm::Pages;
use synchronising::{Action, Instruction, Registers};

use crate::campaign::campaign;

const WORDS: u64 = 300_000;

#[test]
fn loads_and_stores_name_real_registers_and_sizes() {
    campaign(WORDS, |rng| {
        let Some(it) = decode::decode(rng.u32(..)) else { return false };
        assert!([it.first, it.second.unwrap_or(0), it.base].iter().all(|&x| x < 32), "{it:?}");
        assert!(it.bytes.is_power_of_two() && it.bytes <= if it.vector { 16 } else { 8 }, "{it:?}");
        true
    });
}

#[test]
fn atomics_name_real_registers_and_sizes() {
    campaign(WORDS, |rng| {
        let Some(it) = Instruction::decode(rng.u32(..)) else { return false };
        let operand = match it.action {
            Action::Combine(_, x) | Action::Swap(x) | Action::StoreExclusive(x) => {
                Registers(x, None)
            }
            Action::Compare(expected) => expected,
            Action::LoadExclusive => it.data,
        };
        for Registers(first, second) in [operand, it.data, Registers(it.base, None)] {
            assert!(first < 32 && second < Some(32), "{it:?}");
        }
        assert!(it.bytes <= 8 && [1, 2, 4, 8, 16].contains(&it.total_bytes()), "{it:?}");
        true
    });
}

#[test]
fn a_tlbi_never_covers_an_empty_range() {
    campaign(WORDS, |rng| {
        let Some((tlbi, x)) = invalidation::Tlbi::from_syndrome(rng.u64(..)) else { return false };
        assert!(x < 32);
        let pages = tlbi.operation(rng.u64(..), rng.u16(..)).map(|operation| operation.pages);
        assert!(!matches!(pages, Some(Pages::Range { first, last }) if first >= last), "{pages:?}");
        true
    });
}

#[test]
fn arm11_branches_have_aligned_targets_even_where_addresses_wrap() {
    campaign(WORDS, |rng| {
        let forms = [Arm(rng.u32(..)), Thumb(rng.u16(..)), ThumbPair(rng.u16(..), rng.u16(..))];
        let places = [0, 0xffff_fffc, rng.u32(..) & !3];
        let (it, address) = (rng.choice(forms).unwrap(), rng.choice(places).unwrap());
        it.sets_flags();
        let Some(branch) = it.branch(address) else { return false };
        assert!(branch.target().is_none_or(|target| target % 2 == 0), "{it:x?}: {branch:x?}");
        true
    });
}
