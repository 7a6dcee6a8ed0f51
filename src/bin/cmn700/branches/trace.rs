//! Turns the plugin's stream of blocks into branches and their outcomes.

use std::io::{BufRead, BufReader, ErrorKind, Read};

use anyhow::{Context, Result, bail, ensure};
use cmn700::model::arm11::{Kind, Outcome};

use super::block::{Block, Decoder};
use super::ending::{Activity, Ending, Limits, SharedActivity};
use super::profile::{Profile, SiteId};
use crate::progress::Progress;
use crate::wire::blocks as wire;

/// Bounds the memory that a program which keeps generating code can take.
const MAX_DISTINCT_INSTRUCTIONS: usize = 4_000_000;

#[derive(Clone, Copy)]
enum Exception {
    /// It came just before the instruction at this address.
    Before(u32),
    /// The instruction at this address caused it.
    In(u32),
}

pub struct Trace {
    profile: Profile,
    limits: Limits,
    decoder: Decoder,
    /// Each block, and if it is inert the value of `work` when it last ran.
    blocks: Vec<(Block, u64)>,
    distinct_instructions: usize,
    running: Option<usize>,
    /// The exception that leads to the next block, if the running block does not lead there itself.
    exception: Option<Exception>,
    /// Rises with each block that is not inert.
    work: u64,
    /// The program goes round a loop of inert blocks. Only the first turn is counted, since the
    /// number of turns depends on the host's speed alone.
    is_spinning: bool,
    ending: Option<Ending>,
}

impl Trace {
    /// Follows `stream` to its end, or to one of the `limits`.
    pub fn follow(
        stream: impl Read,
        profile: Profile,
        limits: Limits,
        latest: &SharedActivity,
    ) -> Result<(Profile, Option<Ending>)> {
        let mut stream = BufReader::with_capacity(64 * 1024, stream);
        let mut progress = Progress::start("Followed", "instructions".into());
        let mut trace = Self {
            profile,
            limits,
            decoder: Decoder::default(),
            blocks: Vec::new(),
            distinct_instructions: 0,
            running: None,
            exception: None,
            work: 1,
            is_spinning: false,
            ending: None,
        };
        while trace.ending.is_none() {
            if stream.buffer().is_empty() {
                latest.set(trace.activity());
                progress.show(trace.profile.instructions);
            }
            // The bulk goes straight from the buffer.
            let words =
                stream.fill_buf()?.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word));
            let mut used = 0;
            for word in words.take_while(|&word| word < wire::FIRST_TAG) {
                trace.run(word)?;
                used += size_of::<u32>();
                if trace.ending.is_some() {
                    break;
                }
            }
            stream.consume(used);
            if used == 0 && trace.read_item(&mut stream)?.is_none() {
                break;
            }
        }
        Ok((trace.profile.finish(), trace.ending))
    }

    /// The address of the code that ran last, and what it was doing.
    fn activity(&self) -> Activity {
        let instructions = self.profile.instructions;
        match self.running.map(|number| self.blocks[number].0) {
            Some(block) if self.is_spinning && !block.sleeps => {
                Activity::Spinning { at: block.start, instructions }
            }
            Some(block) if block.sleeps => Activity::Asleep { at: block.start, instructions },
            _ => Activity::Working,
        }
    }

    /// Takes a tag with its words, or a word that the buffer's end split. Gives `None` if the
    /// stream ends first.
    fn read_item(&mut self, stream: &mut impl Read) -> Result<Option<()>> {
        let Some(tag) = read_word(stream)? else { return Ok(None) };
        if tag < wire::FIRST_TAG {
            return self.run(tag).map(Some);
        }
        let Some(word) = read_word(stream)? else { return Ok(None) };
        match tag {
            wire::DEFINE => {
                let Some(code) = read_code(stream)? else { return Ok(None) };
                self.distinct_instructions += code.len();
                ensure!(
                    self.distinct_instructions <= MAX_DISTINCT_INSTRUCTIONS,
                    "the program has run more than {MAX_DISTINCT_INSTRUCTIONS} different instructions"
                );
                self.blocks.push((self.decoder.block(word, &code, &mut self.profile)?, 0));
            }
            wire::INTERRUPT => self.exception = Some(Exception::Before(word)),
            wire::ABORT => self.exception = Some(Exception::In(word)),
            wire::SCTLR => self.profile.control(|controls, now| controls.write_sctlr(word, now)),
            wire::ACTLR => self.profile.control(|controls, _| controls.write_actlr(word)),
            wire::ACTLR_READ => self.profile.control(|controls, now| controls.read_actlr(now)),
            wire::FLUSH_BTAC => self.profile.predictor.flush_btac(),
            wire::FLUSH_BTAC_ENTRY => self.profile.predictor.flush_btac_entry(word),
            _ => bail!("the plugin sent an unknown tag"),
        }
        Ok(Some(()))
    }

    #[inline]
    fn run(&mut self, word: u32) -> Result<()> {
        let number = (word & !wire::CUT_SHORT) as usize;
        let (block, last_work) =
            self.blocks.get_mut(number).context("the plugin named an unknown block")?;
        let was_spinning = self.is_spinning;
        self.is_spinning = block.is_inert && std::mem::replace(last_work, self.work) == self.work;
        self.work += u64::from(!block.is_inert);
        let (start, instructions) = (block.start, block.instructions);
        let before_stop = self.limits.address.and_then(|address| block.before(address));
        let is_branch = instructions == 1 && block.branch.or(block.thumb_call).is_some();

        let (previous, exception) = (self.running.replace(number), self.exception.take());
        if let Some(previous) = previous.filter(|_| !was_spinning) {
            let finished = word & wire::CUT_SHORT == 0;
            match exception {
                None => {
                    self.go(previous, finished, Outcome { next: start, lands_on_branch: is_branch })
                }
                Some(exception) => self.take(exception, previous, finished, start),
            }
        }
        if !self.is_spinning {
            self.profile.instructions += u64::from(before_stop.unwrap_or(instructions));
        }
        if self.profile.instructions >= self.limits.instructions {
            self.profile.instructions = self.limits.instructions;
            self.ending = Some(Ending::Instructions);
        } else if before_stop.is_some() {
            self.ending = Some(Ending::Address);
        }
        Ok(())
    }

    /// Notes where the block `from` had got to when the core went to `vector`.
    #[cold]
    fn take(&mut self, exception: Exception, from: usize, finished: bool, vector: u32) {
        let (block, _) = self.blocks[from];
        // A handler may come back to its own vector, which is then no new exception.
        let target = block.branch.and_then(|site| self.profile.branch(site).target());
        let next = match exception {
            _ if finished && (block.end == vector || target == Some(vector)) => vector,
            Exception::Before(next) => next,
            Exception::In(address) => {
                // The instruction counts each time that it is tried.
                self.profile.instructions += 1;
                return self.take_back(from, address);
            }
        };
        self.go(from, finished, Outcome { next, lands_on_branch: self.profile.loops.knows(next) });
    }

    /// Notes that the program went on from the block `from`, which may not have `finished`.
    #[inline]
    fn go(&mut self, from: usize, finished: bool, outcome: Outcome) {
        let (block, next) = (&self.blocks[from].0, outcome.next);
        let leads_there = |&site: &SiteId| {
            let branch = self.profile.branch(site);
            match branch.target() {
                Some(target) => next == target || !branch.was_taken(next),
                // QEMU is repeating a load from a device.
                None => branch.kind != Kind::Loaded || next != branch.address,
            }
        };
        match block.thumb_call.filter(leads_there).or(block.branch.filter(leads_there)) {
            Some(site) if finished => self.profile.record(site, outcome),
            _ => self.take_back(from, next),
        }
    }

    /// QEMU abandons a block at a fault, and newer versions also at each device access. If `next`
    /// lies in the block, this takes back the instructions from there on.
    #[inline]
    fn take_back(&mut self, abandoned: usize, next: u32) {
        let (block, _) = &self.blocks[abandoned];
        if let Some(run) = block.before(next) {
            self.profile.instructions -= u64::from(block.instructions.saturating_sub(run));
        }
    }
}

/// Gives `None` at the end of the stream.
fn read_word(stream: &mut impl Read) -> Result<Option<u32>> {
    let mut bytes = [0; 4];
    match stream.read_exact(&mut bytes) {
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => Ok(None),
        result => Ok(Some(result.map(|()| u32::from_ne_bytes(bytes))?)),
    }
}

/// The size and bits of each instruction of a block. Gives `None` if the stream ends first.
fn read_code(stream: &mut impl Read) -> Result<Option<Vec<(u32, u32)>>> {
    let Some(count) = read_word(stream)? else { return Ok(None) };
    (0..count).map(|_| Ok(read_word(stream)?.zip(read_word(stream)?))).collect()
}
