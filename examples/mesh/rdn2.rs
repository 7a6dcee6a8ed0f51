//! The address map of Arm's RD-N2 reference design.

use cmn700::NodeId;
use cmn700::mesh::Mesh;
use cmn700::sam::{AddressMap, Dram, Io, Memory, Subregion, Target};

const HN_D: NodeId = NodeId(0x104);
const HN_I: NodeId = NodeId(0x0);
const HN_P: [NodeId; 5] =
    [NodeId(0x144), NodeId(0x154), NodeId(0x15c), NodeId(0x16a), NodeId(0x16c)];
const SBSX: NodeId = NodeId(0xc4);

/// Whether `mesh` is the one that these node IDs belong to.
pub fn is(mesh: Mesh) -> bool {
    (mesh.geometry().width(), mesh.geometry().height(), mesh.root().id()) == (6, 6, HN_D)
}

pub const MAP: AddressMap = AddressMap {
    // All of the chip's space is hashed over the homes, except where an I/O range lies on top.
    dram: Some(&[Dram::new(0, 0x4000_0000_0000)]),
    memory: Some(Memory::Spread(&[
        Target::new(0x40),
        Target::new(0x80),
        Target::new(0xc0),
        Target::new(0x100),
        Target::new(0x6c),
        Target::new(0xac),
        Target::new(0xea),
        Target::new(0x12a),
    ])),
    // On-chip RAM.
    subregions: Some(&[Subregion::new(0, 0x800_0000, SBSX)]),
    io: Some(&[
        Io::new(0x800_0000, 0x800_0000, HN_I),
        Io::new(0x1000_0000, 0x1000_0000, HN_D),
        Io::new(0x2000_0000, 0x2000_0000, HN_D),
        Io::new(0x4000_0000, 0x200_0000, HN_P[0]),
        Io::new(0x4200_0000, 0x200_0000, HN_P[1]),
        Io::new(0x4400_0000, 0x200_0000, HN_P[2]),
        Io::new(0x4600_0000, 0x200_0000, HN_P[3]),
        Io::new(0x4800_0000, 0x200_0000, HN_P[4]),
        Io::new(0x6000_0000, 0x800_0000, HN_P[0]),
        Io::new(0x6800_0000, 0x800_0000, HN_P[1]),
        Io::new(0x7000_0000, 0x800_0000, HN_P[2]),
        Io::new(0x7800_0000, 0x800_0000, HN_P[3]),
        Io::new(0x10_1000_0000, 0x400_0000, HN_P[0]),
        Io::new(0x10_1400_0000, 0x400_0000, HN_P[1]),
        Io::new(0x10_1800_0000, 0x400_0000, HN_P[2]),
        Io::new(0x10_1c00_0000, 0x400_0000, HN_P[3]),
        Io::new(0x40_0000_0000, 0x10_0000_0000, HN_P[0]),
        Io::new(0x50_0000_0000, 0x10_0000_0000, HN_P[1]),
        Io::new(0x60_0000_0000, 0x10_0000_0000, HN_P[2]),
        Io::new(0x70_0000_0000, 0x10_0000_0000, HN_P[3]),
        Io::new(0x1_4000_0000, 0x4000_0000, HN_D),
        Io::new(0x10_5000_0000, 0x800_0000, HN_D),
        Io::new(0x10_5c00_0000, 0x400_0000, HN_D),
        Io::new(0x10_8000_0000, 0x4000_0000, HN_P[4]),
    ]),
    ..AddressMap::KEEP
};
