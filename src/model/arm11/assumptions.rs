//! What the manuals leave open about the predictors.

/// The address bits that choose a BTAC entry. All the others are its tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BtacIndex {
    /// Bits 9:3, which match the 8 bytes that a flush by address covers. Branches clash when they
    /// share a doubleword or lie a multiple of 1 KiB apart.
    Bits9To3,
    /// Bits 8:2. Branches clash when they share a word or lie a multiple of 512 bytes apart.
    Bits8To2,
}

impl BtacIndex {
    /// The entry for the branch at `address`.
    #[inline]
    pub fn slot(self, address: u32) -> usize {
        let shift = match self {
            Self::Bits9To3 => 3,
            Self::Bits8To2 => 2,
        };
        (address >> shift) as usize % super::BTAC_ENTRIES
    }
}

/// The model's parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assumptions {
    /// Default: bits 9:3.
    pub btac_index: BtacIndex,
    /// A new BTAC entry is strong, not weak, in the direction just seen. Default: no.
    pub new_entry_is_strong: bool,
    /// The static rule takes an unconditional forward `B`. Default: yes.
    pub forward_jump_is_taken: bool,
    /// `MOV pc, lr` uses the return stack, though the manual says both yes and no. Default: yes.
    pub mov_pc_lr_pops: bool,
    /// Thumb `POP {pc}` uses the return stack. Default: yes.
    pub thumb_pop_pops: bool,
    /// A conditional return, though never predicted, pops when it is taken. Default: no.
    pub conditional_return_pops: bool,
    /// A call whose condition fails pushes all the same. Default: no.
    pub failed_call_pushes: bool,
    /// An address that proved wrong goes back on the return stack. Default: no.
    pub wrong_return_is_restored: bool,
    /// Popping more than was kept goes round the ring and predicts old addresses, where otherwise
    /// the stack is empty and predicts nothing. Default: no.
    pub return_stack_wraps: bool,
}

impl Default for Assumptions {
    fn default() -> Self {
        Self {
            btac_index: BtacIndex::Bits9To3,
            new_entry_is_strong: false,
            forward_jump_is_taken: true,
            mov_pc_lr_pops: true,
            thumb_pop_pops: true,
            conditional_return_pops: false,
            failed_call_pushes: false,
            wrong_return_is_restored: false,
            return_stack_wraps: false,
        }
    }
}
