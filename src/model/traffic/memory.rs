//! The contents of lines, and the memory behind the mesh. Zeroes take no room.

use super::{LINE, Map, Op, Request};
use crate::hw::mesh::NodeId;
use alloc::boxed::Box;

/// The bytes of one line.
#[derive(Clone, Default)]
pub(super) struct Data(Option<Box<[u8; LINE as usize]>>);

impl Data {
    pub fn load(&self, request: &Request) -> u128 {
        let Some(line) = &self.0 else { return 0 };
        let offset = (request.address % LINE) as usize;
        let chunk = u128::from_le_bytes(line.as_chunks().0[offset / 16]);
        chunk >> (offset % 16 * 8) & u128::MAX >> (128 - 8 * request.bytes.min(16))
    }

    /// Carries out a write or an atomic, and returns what the requester gets back.
    pub fn update(&mut self, request: &Request, op: &Op) -> u128 {
        let (stored, returned) = match *op {
            Op::Write(value) | Op::StoreExclusive(value) => (value, 0),
            Op::Atomic(atomic) => atomic.execute(self.load(request), request.bytes),
            Op::Read | Op::LoadExclusive | Op::Evict => unreachable!("{op:?} changes no data"),
        };
        if stored != 0 || self.0.is_some() {
            let line = self.0.get_or_insert_with(|| Box::new([0; _]));
            let bytes = &mut line[(request.address % LINE) as usize..][..request.bytes.into()];
            let stored = stored.to_le_bytes();
            match bytes.as_mut_array::<8>() {
                Some(word) if !request.is_sparse() => word.copy_from_slice(&stored[..8]),
                _ => {
                    let strobed =
                        bytes.iter_mut().enumerate().filter(|(n, _)| request.strobes >> n & 1 != 0);
                    strobed.for_each(|(n, byte)| *byte = stored[n % 16]);
                }
            }
        }
        returned
    }
}

/// What each memory node and I/O home holds. A line that the address map moves to another node
/// leaves its data behind, as on silicon.
#[derive(Clone, Default)]
pub(super) struct Memory(Map<(u16, u64), Data>);

impl Memory {
    pub fn line(&self, node: NodeId, line: u64) -> &Data {
        self.0.get(&(node.0, line)).unwrap_or(&Data(None))
    }

    pub fn take(&mut self, node: NodeId, line: u64) -> Data {
        self.0.remove(&(node.0, line)).unwrap_or_default()
    }

    pub fn put(&mut self, node: NodeId, line: u64, data: Data) {
        match data.0 {
            Some(_) => self.0.insert((node.0, line), data),
            None => self.0.remove(&(node.0, line)),
        };
    }
}
