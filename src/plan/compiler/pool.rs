//! The bytes after a plan's header, in which nothing is stored twice.

use super::error::CompileError;
use crate::plan::step::REPEAT;

/// How many bytes a reference to earlier steps takes.
const REPEAT_LEN: usize = 4;

pub struct Pool {
    /// The position of the first byte.
    pub start: usize,
    pub bytes: Vec<u8>,
}

impl Pool {
    /// Stores `bytes`, and returns their position. If they are there already, even as a piece of
    /// something else, they are not stored again.
    pub fn store(&mut self, bytes: &[u8]) -> Result<u16, CompileError> {
        if let Some(position) = self.find(bytes) {
            return Ok(position);
        }
        let position = self.start + self.bytes.len();
        self.bytes.extend(bytes);
        u16::try_from(position + bytes.len())
            .and(u16::try_from(position))
            .or(Err(CompileError::TooLarge))
    }

    /// Stores a part with these `steps`, and returns its position. Steps that are there already
    /// become a reference to them.
    pub fn store_steps(&mut self, mut steps: &[Vec<u8>]) -> Result<u16, CompileError> {
        if let Some(position) = self.find(&steps.concat()) {
            return Ok(position);
        }
        let mut bytes = Vec::new();
        while let [first, ..] = steps {
            let candidates = (1..=steps.len()).map(|count| (count, steps[..count].concat()));
            let found = candidates.map_while(|(count, it)| {
                Some((count, u8::try_from(it.len()).ok()?, self.find(&it)?))
            });
            match found.last().filter(|&(_, length, _)| usize::from(length) > REPEAT_LEN) {
                Some((count, length, position)) => {
                    let [low, high] = position.to_le_bytes();
                    bytes.extend([REPEAT, low, high, length]);
                    steps = &steps[count..];
                }
                None => {
                    bytes.extend(first);
                    steps = &steps[1..];
                }
            }
        }
        self.store(&bytes)
    }

    fn find(&self, bytes: &[u8]) -> Option<u16> {
        self.bytes
            .windows(bytes.len())
            .position(|it| it == bytes)
            .map(|at| (self.start + at) as u16)
    }
}
