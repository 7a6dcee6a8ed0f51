//! A block of straight-line code, as QEMU translated it.

use anyhow::{Context, Result};
use cmn700::model::arm11::{Branch, Instruction};
use rustc_hash::FxHashMap;

use super::profile::{Profile, SiteId};
use crate::wire::blocks as wire;

/// A block runs from `start` up to `end`. Only its last instruction can be a branch.
#[derive(Clone, Copy)]
pub struct Block {
    pub start: u32,
    pub end: u32,
    pub instructions: u32,
    /// 2 in Thumb state and 4 in ARM state.
    stride: u32,
    pub branch: Option<SiteId>,
    /// A block of one 32-bit instruction does not show its state. If that can be read as a Thumb
    /// call, this is the call, and where the program goes next decides.
    pub thumb_call: Option<SiteId>,
    /// It makes no decision and changes no memory, so a loop of such blocks never ends.
    pub is_inert: bool,
    /// It ends by waiting for an interrupt.
    pub sleeps: bool,
}

impl Block {
    /// How many of its instructions lie before `address`, if it holds that.
    #[inline]
    pub fn before(&self, address: u32) -> Option<u32> {
        (self.start..self.end).contains(&address).then(|| (address - self.start) / self.stride)
    }
}

#[derive(Default)]
pub struct Decoder {
    /// The first halves of Thumb calls that QEMU split at a page boundary, by the address after them.
    call_prefixes: FxHashMap<u32, u16>,
}

impl Decoder {
    /// `code` has each instruction's size and bits.
    pub fn block(
        &mut self,
        start: u32,
        code: &[(u32, u32)],
        profile: &mut Profile,
    ) -> Result<Block> {
        let thumb = code.iter().any(|&(size, _)| size == 2);
        let pair = |bits: u32| Instruction::ThumbPair(bits as u16, (bits >> 16) as u16);
        let decode = |&(size, bits): &(u32, u32)| match size {
            2 => Instruction::Thumb(bits as u16),
            _ if thumb => pair(bits),
            _ => Instruction::Arm(bits),
        };
        let mut backwards = code.iter().rev().map(decode);
        let last = backwards.next().context("the plugin sent an empty block")?;
        let end = start.wrapping_add(code.iter().map(|&(size, _)| size).sum());
        let address = end.wrapping_sub(last.size());

        let mut branch = last.branch(address);
        if let (Instruction::Thumb(half), None) = (last, branch) {
            branch = self.join_call(address, half);
        }
        let follows_link = backwards.clone().next().is_some_and(Instruction::links);
        // Without a flag setter in the block, the distance is at least the block's length.
        let flag_distance =
            backwards.take(2).take_while(|before| !before.sets_flags()).count() as u8;
        let thumb_call = match code {
            &[(4, bits)] => pair(bits).branch(start),
            _ => None,
        };
        Ok(Block {
            start,
            end,
            // A split call counts once, with its second half.
            instructions: code.len() as u32 - u32::from(is_call_prefix(last)),
            stride: if thumb { 2 } else { 4 },
            branch: branch.map(|it| profile.site(Branch { flag_distance, ..it }, follows_link)),
            thumb_call: thumb_call.map(|call| profile.site(call, false)),
            is_inert: code.iter().map(decode).all(is_inert),
            sleeps: matches!(last, Instruction::Arm(bits) if wire::sleeps(bits)),
        })
    }

    /// Notes `half` if it starts a split Thumb call, and gives the call if it ends one.
    fn join_call(&mut self, address: u32, half: u16) -> Option<Branch> {
        if is_call_prefix(Instruction::Thumb(half)) {
            self.call_prefixes.insert(address.wrapping_add(2), half);
        }
        let prefix = *self.call_prefixes.get(&address)?;
        Instruction::ThumbPair(prefix, half).branch(address.wrapping_sub(2))
    }
}

fn is_call_prefix(instruction: Instruction) -> bool {
    matches!(instruction, Instruction::Thumb(0xf000..=0xf7ff))
}

/// Whether `instruction` is of a kind that idle loops consist of, and changes no memory.
fn is_inert(instruction: Instruction) -> bool {
    match instruction {
        // `B`, `MOV r0, r0`, the hints, `CPSID`, a constant into r0 to r12, and the barriers in c7.
        Instruction::Arm(bits) => {
            matches!(
                bits,
                0xea00_0000..=0xeaff_ffff
                    | 0xe1a0_0000
                    | 0xe320_f000..=0xe320_f004
                    | 0xf10c_0000..=0xf10c_01c0
                    | 0xe3a0_0000..=0xe3a0_cfff
            ) || bits & 0xffff_0f10 == 0xee07_0f10
        }
        // `B`, `MOV r8, r8` and `CPSID`.
        Instruction::Thumb(half) => matches!(half, 0xe000..=0xe7ff | 0x46c0 | 0xb670..=0xb677),
        Instruction::ThumbPair(..) => false,
    }
}
