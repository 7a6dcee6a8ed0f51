//! A copy of an RN-SAM's non-hashed table, to be judged or edited without further reads.

use super::ranges::Ranges;
use crate::hw::decode::{Region, RnSam, Target, TargetType};
use crate::hw::mesh::NodeId;
use crate::hw::range::AddressRange;
use crate::hw::regs::Revision;
use crate::hw::regs::rnsam::non_hash_mem_region_reg;
use tock_registers::{LocalRegisterCopy, register_bitfields};

register_bitfields![u32, Rest [
    BASE_HIGH OFFSET(0) NUMBITS(4) [],
    SIZE_HIGH OFFSET(4) NUMBITS(5) [],
    TARGET_TYPE OFFSET(9) NUMBITS(3) [],
    NODE OFFSET(12) NUMBITS(11) [],
    AGGREGATED OFFSET(23) NUMBITS(1) [],
    PORT_GROUP OFFSET(24) NUMBITS(5) [],
    VALID OFFSET(29) NUMBITS(1) [],
]];

/// One slot in twelve bytes, so that the whole table fits on a small stack. Addresses count in
/// units of 64 KiB, which is the finest that the registers hold.
#[derive(Clone, Copy)]
struct Packed {
    base: u32,
    size: u32,
    rest: LocalRegisterCopy<u32, Rest::Register>,
}

/// The non-hashed regions of one RN-SAM, by slot.
pub struct Regions([Packed; Self::SLOTS as usize]);

impl Regions {
    /// No RN-SAM has more slots.
    pub const SLOTS: u16 = non_hash_mem_region_reg.len(Revision::R1);

    const EMPTY_SLOT: Packed = Packed { base: 0, size: 0, rest: LocalRegisterCopy::new(0) };
    pub const EMPTY: Self = Self([Self::EMPTY_SLOT; Self::SLOTS as usize]);

    /// Replaces the copy with what `sam` holds.
    pub fn read(&mut self, sam: &RnSam) {
        for slot in 0..Self::SLOTS {
            self.clear(slot);
            if let Some(region) = &sam.region(slot) {
                self.set(region);
            }
        }
    }

    pub fn region(&self, slot: u16) -> Option<Region> {
        let &Packed { base, size, rest } = self.0.get(usize::from(slot))?;
        let address = |low: u32, high| u64::from(rest.read(high)) << 48 | u64::from(low) << 16;
        let node = NodeId(rest.read(Rest::NODE) as u16);
        rest.is_set(Rest::VALID).then(|| Region {
            slot: slot as u8,
            range: AddressRange::new(
                address(base, Rest::BASE_HIGH),
                address(size, Rest::SIZE_HIGH),
            ),
            target_type: TargetType(rest.read(Rest::TARGET_TYPE) as u8),
            node,
            target: match rest.is_set(Rest::AGGREGATED) {
                true => Target::Ports(rest.read(Rest::PORT_GROUP) as u8),
                false => Target::Node(node),
            },
        })
    }

    /// The first region that `wanted` accepts.
    pub fn find(&self, wanted: impl Fn(&Region) -> bool) -> Option<Region> {
        (0..Self::SLOTS).find_map(|slot| self.region(slot).filter(&wanted))
    }

    /// Puts a region in its slot. Its range and its node ID must fit the registers.
    pub fn set(&mut self, &Region { slot, range, target_type, node, target }: &Region) {
        let mut rest = Rest::VALID::SET
            + Rest::BASE_HIGH.val((range.base >> 48) as u32)
            + Rest::SIZE_HIGH.val((range.size >> 48) as u32)
            + Rest::TARGET_TYPE.val(target_type.0.into())
            + Rest::NODE.val(node.0.into());
        if let Target::Ports(group) = target {
            rest += Rest::AGGREGATED::SET + Rest::PORT_GROUP.val(group.into());
        }
        if let Some(place) = self.0.get_mut(usize::from(slot)) {
            let (base, size) = ((range.base >> 16) as u32, (range.size >> 16) as u32);
            *place = Packed { base, size, rest: LocalRegisterCopy::new(rest.value) };
        }
    }

    pub fn clear(&mut self, slot: u16) {
        if let Some(place) = self.0.get_mut(usize::from(slot)) {
            *place = Self::EMPTY_SLOT;
        }
    }
}

impl Ranges for Regions {
    fn slots(&self) -> usize {
        Self::SLOTS.into()
    }

    fn get(&self, index: usize) -> Option<AddressRange> {
        self.region(index as u16).map(|region| region.range)
    }
}
