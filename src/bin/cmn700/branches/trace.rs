//! Turns the plugin's stream of blocks into branches and their outcomes.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, ErrorKind, Read};

use anyhow::{Context, Result, ensure};
use cmn700::model::arm11::{Branch, Instruction, Kind, Outcome};
use rustc_hash::FxHashMap;

use super::profile::{Profile, SiteId};
use crate::progress::Progress;
use crate::wire::blocks as wire;

/// Bounds the memory that a program which keeps generating code can take.
const MAX_DISTINCT_INSTRUCTIONS: usize = 4_000_000;
/// Handlers that never return would otherwise pile up.
const MAX_NESTED_EXCEPTIONS: usize = 64;

/// Straight-line code, of which only the last instruction can be a branch.
#[derive(Clone, Copy, Default)]
struct Block {
    start: u32,
    end: u32,
    instructions: u32,
    /// 2 in Thumb state and 4 in ARM state.
    stride: u32,
    branch: Option<SiteId>,
    /// A block of one 32-bit instruction does not show its state. If that can be read as a Thumb
    /// call, this is the call, and where the program goes next decides.
    thumb_call: Option<SiteId>,
    /// It has run after a block that cannot lead to it, so it is an exception vector.
    is_vector: bool,
}

/// Where an exception came. The address to which its handler returns tells the rest.
#[derive(Clone, Copy)]
enum Interrupted {
    /// After this block's last instruction, and so before its branch was seen to go anywhere.
    After(usize),
    /// Somewhere inside this block.
    Inside(usize),
}

pub struct Trace {
    profile: Profile,
    blocks: Vec<Block>,
    distinct_instructions: usize,
    /// The first halves of Thumb calls that QEMU split at a page boundary, by the address after them.
    call_prefixes: FxHashMap<u32, u16>,
    running: Option<usize>,
    /// One for each exception being handled.
    interrupted: VecDeque<Interrupted>,
}

impl Trace {
    /// Follows `stream` to its end.
    pub fn follow(stream: impl Read, profile: Profile, mut progress: Progress) -> Result<Profile> {
        let mut stream = BufReader::with_capacity(64 * 1024, stream);
        let mut trace = Self {
            profile,
            blocks: Vec::new(),
            distinct_instructions: 0,
            call_prefixes: FxHashMap::default(),
            running: None,
            interrupted: VecDeque::new(),
        };
        loop {
            // The bulk goes straight from the buffer; `read_word` copes with its ragged end.
            let words =
                stream.fill_buf()?.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word));
            let mut used = 0;
            for word in words.take_while(|&word| word != wire::DEFINE) {
                trace.run(word)?;
                used += size_of::<u32>();
            }
            stream.consume(used);
            progress.show(trace.profile.instructions);
            match read_word(&mut stream)? {
                Some(wire::DEFINE) => match read_definition(&mut stream)? {
                    Some((start, code)) => trace.define(start, &code)?,
                    None => break,
                },
                Some(word) => trace.run(word)?,
                None => break,
            }
        }
        Ok(trace.profile.finish())
    }

    fn define(&mut self, start: u32, code: &[(u32, u32)]) -> Result<()> {
        self.distinct_instructions += code.len();
        ensure!(
            self.distinct_instructions <= MAX_DISTINCT_INSTRUCTIONS,
            "the program has run more than {MAX_DISTINCT_INSTRUCTIONS} different instructions"
        );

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
        // Without a flag setter in the block, the distance is at least the block's length.
        let flag_distance =
            backwards.take(2).take_while(|before| !before.sets_flags()).count() as u8;
        let thumb_call = match code {
            &[(4, bits)] => pair(bits).branch(start),
            _ => None,
        };
        self.blocks.push(Block {
            start,
            end,
            // A split call counts once, with its second half.
            instructions: code.len() as u32 - u32::from(is_call_prefix(last)),
            stride: if thumb { 2 } else { 4 },
            branch: branch.map(|branch| self.profile.site(Branch { flag_distance, ..branch })),
            thumb_call: thumb_call.map(|call| self.profile.site(call)),
            is_vector: false,
        });
        Ok(())
    }

    /// Notes `half` if it starts a split Thumb call, and gives the call if it ends one.
    fn join_call(&mut self, address: u32, half: u16) -> Option<Branch> {
        if is_call_prefix(Instruction::Thumb(half)) {
            self.call_prefixes.insert(address.wrapping_add(2), half);
        }
        let prefix = *self.call_prefixes.get(&address)?;
        Instruction::ThumbPair(prefix, half).branch(address.wrapping_sub(2))
    }

    #[inline]
    fn run(&mut self, word: u32) -> Result<()> {
        let number = (word & !wire::CUT_SHORT) as usize;
        let block = self.blocks.get(number).context("the plugin named an unknown block")?;
        self.profile.instructions += u64::from(block.instructions);
        let Some(previous) = self.running.replace(number) else { return Ok(()) };
        if word & wire::CUT_SHORT != 0 {
            if !self.resume(previous, number) {
                self.enter_exception(Interrupted::Inside(previous), number);
            }
        } else if !self.leave(previous, number) {
            self.enter_exception(Interrupted::After(previous), number);
        }
        Ok(())
    }

    /// QEMU abandons a block at a fault, and newer versions also at each device access. Takes back
    /// the instructions that did not run. False if `to` does not carry on from there.
    #[cold]
    fn resume(&mut self, abandoned: usize, to: usize) -> bool {
        let Block { start, end, instructions, stride, .. } = self.blocks[abandoned];
        let next = self.blocks[to].start;
        let carries_on = (start..end).contains(&next);
        if carries_on {
            let not_run = instructions.saturating_sub((next - start) / stride);
            self.profile.instructions -= u64::from(not_run);
        }
        carries_on
    }

    #[cold]
    fn enter_exception(&mut self, interrupted: Interrupted, vector: usize) {
        self.blocks[vector].is_vector = true;
        if self.interrupted.len() == MAX_NESTED_EXCEPTIONS {
            self.interrupted.pop_front();
        }
        self.interrupted.push_back(interrupted);
    }

    /// Records the branch that led from one block to the next. False if `from` cannot lead there.
    #[inline]
    fn leave(&mut self, from: usize, to: usize) -> bool {
        let (from, to) = (&self.blocks[from], &self.blocks[to]);
        let leads_there = |&site: &SiteId| {
            let branch = self.profile.branch(site);
            match branch.target() {
                Some(target) => to.start == target || !branch.was_taken(to.start),
                // Coming back to the branch itself means that its load faulted.
                None => !to.is_vector && to.start != branch.address,
            }
        };
        let Some(site) = from.thumb_call.filter(leads_there).or(from.branch.filter(leads_there))
        else {
            return to.start == from.end;
        };
        let lands_on_branch = to.instructions == 1 && to.branch.or(to.thumb_call).is_some();
        self.profile.record(site, Outcome { next: to.start, lands_on_branch });

        let branch = self.profile.branch(site);
        if matches!(branch.kind, Kind::ExceptionReturn { .. }) && branch.was_taken(to.start) {
            self.return_from_exception();
        }
        true
    }

    #[cold]
    fn return_from_exception(&mut self) {
        // A handler that switches tasks returns elsewhere, and a direct branch then goes uncounted.
        match (self.interrupted.pop_back(), self.running) {
            (Some(Interrupted::After(block)), Some(to)) => _ = self.leave(block, to),
            (Some(Interrupted::Inside(block)), Some(to)) => _ = self.resume(block, to),
            _ => {}
        }
    }
}

fn is_call_prefix(instruction: Instruction) -> bool {
    matches!(instruction, Instruction::Thumb(0xf000..=0xf7ff))
}

/// Gives `None` at the end of the stream.
fn read_word(stream: &mut impl Read) -> Result<Option<u32>> {
    let mut bytes = [0; 4];
    match stream.read_exact(&mut bytes) {
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => Ok(None),
        result => Ok(Some(result.map(|()| u32::from_ne_bytes(bytes))?)),
    }
}

/// An address, and each instruction's size and bits.
type Definition = (u32, Vec<(u32, u32)>);

/// Gives `None` if the stream ends first, as when QEMU is stopped.
fn read_definition(stream: &mut impl Read) -> Result<Option<Definition>> {
    let mut read_pair = || anyhow::Ok(read_word(stream)?.zip(read_word(stream)?));
    let Some((start, count)) = read_pair()? else { return Ok(None) };
    let code: Option<Vec<_>> = (0..count).map(|_| read_pair()).collect::<Result<_>>()?;
    Ok(code.map(|code| (start, code)))
}
