//! Memory that only the model backs.

use cmn700::mesh::NodeKind;
use cmn700::sam::{AddressMap, Dram, Io, Memory, Target};
use cmn700::{Cmn, Mmio, Node};

use crate::own_map::{self, GIB};

/// Write-back memory behind the HN-Fs.
pub const CACHED: u64 = 64 * GIB;
/// Device memory behind the HN-Fs.
pub const UNCACHED: u64 = 65 * GIB;
/// Device memory behind an HN-I.
pub const IO: u64 = 66 * GIB;

/// Maps the three in the mesh.
pub fn bring_up(nodes: &mut [Node]) -> Cmn<'_, Mmio> {
    // SAFETY: the window is Device memory, and only this core uses it.
    let bus = unsafe { Mmio::new(0x1_4000_0000, 1 << 30) };
    let mut cmn = defmt::unwrap!(Cmn::discover(bus, nodes));
    let first = |kind| defmt::unwrap!(cmn.mesh().all(kind).next()).id();
    let map = AddressMap {
        dram: Some(&[Dram::new(CACHED, 2 * GIB)]),
        io: Some(&[Io::new(IO, GIB, first(NodeKind::HnI))]),
        memory: Some(Memory::Spread(&[Target::new(first(NodeKind::SnF).0)])),
        ..AddressMap::KEEP
    };
    defmt::unwrap!(cmn.apply(&map));
    cmn
}

/// Gives `CACHED` the attributes of RAM, on this core.
pub fn map_cached() {
    own_map::install(CACHED, CACHED);
}
