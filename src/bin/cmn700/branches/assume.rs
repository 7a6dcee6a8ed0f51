//! The model's parameters on the command line.

use cmn700::model::arm11::{Assumptions, BtacIndex};

/// A departure from the defaults.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Assume {
    /// Address bits 8:2 index the BTAC, not 9:3
    #[value(name = "index-8-2")]
    Index8To2,
    /// A new BTAC entry starts strong, not weak
    StrongNewEntry,
    /// The static rule does not take an unconditional forward jump
    ForwardJumpNotTaken,
    /// `MOV pc, lr` does not use the return stack
    MovPcLrUnpredicted,
    /// Thumb `POP {pc}` does not use the return stack
    ThumbPopUnpredicted,
    /// A conditional return pops the return stack when taken
    ConditionalReturnPops,
    /// A call pushes even when its condition fails
    FailedCallPushes,
    /// A wrong return address goes back on the return stack
    WrongReturnRestored,
    /// An emptied return stack goes round again
    ReturnStackWraps,
}

pub fn assumptions(departures: &[Assume]) -> Assumptions {
    let mut assumed = Assumptions::default();
    for departure in departures {
        match departure {
            Assume::Index8To2 => assumed.btac_index = BtacIndex::Bits8To2,
            Assume::StrongNewEntry => assumed.new_entry_is_strong = true,
            Assume::ForwardJumpNotTaken => assumed.forward_jump_is_taken = false,
            Assume::MovPcLrUnpredicted => assumed.mov_pc_lr_pops = false,
            Assume::ThumbPopUnpredicted => assumed.thumb_pop_pops = false,
            Assume::ConditionalReturnPops => assumed.conditional_return_pops = true,
            Assume::FailedCallPushes => assumed.failed_call_pushes = true,
            Assume::WrongReturnRestored => assumed.wrong_return_is_restored = true,
            Assume::ReturnStackWraps => assumed.return_stack_wraps = true,
        }
    }
    assumed
}

#[test]
fn each_departure_changes_something_of_its_own() {
    let mut seen = vec![Assumptions::default()];
    for &departure in <Assume as clap::ValueEnum>::value_variants() {
        let assumed = assumptions(&[departure]);
        assert!(!seen.contains(&assumed), "{assumed:?}");
        seen.push(assumed);
    }
}
