//! Each core as an RN-F: what its instructions send into the mesh.

mod abort;
pub mod atomic;
mod invalidation;
pub mod memory;
pub mod stepping;
mod synchronising;
pub mod tlbi;

use core::sync::atomic::{AtomicU32, Ordering};

use aarch64_cpu::registers::{MPIDR_EL1, Readable};
use cmn700::Node;
use cmn700::mesh::NodeKind;
use cmn700::model::Model;

use crate::protocol::MAX_CORES;

/// The vendor-specific hypervisor call by which a core chooses its VMID, less the 64-bit flag.
pub const SET_VMID: u32 = 0x8600_0700;

const OFF: u32 = u32::MAX;

/// The VMID that each core runs, or `OFF`. It reaches the model only; stage 2 has one map.
static VMIDS: [AtomicU32; MAX_CORES] = [const { AtomicU32::new(OFF) }; MAX_CORES];

#[derive(Clone, Copy)]
pub struct Core(usize);

impl Core {
    pub fn this() -> Self {
        Self(MPIDR_EL1.get() as usize % MAX_CORES)
    }

    fn all() -> impl Iterator<Item = Self> {
        (0..MAX_CORES).map(Self)
    }

    /// Says which virtual machine it runs from now on, or with `None` that it is off.
    pub fn run(self, vmid: Option<u16>) {
        VMIDS[self.0].store(vmid.map_or(OFF, u32::from), Ordering::SeqCst);
    }

    fn vmid(self) -> Option<u16> {
        VMIDS[self.0].load(Ordering::SeqCst).try_into().ok()
    }

    /// The working RN-Fs are dealt out by logical ID, and shared if they run out.
    pub fn rnf(self, model: &Model) -> Option<Node> {
        model.mesh().all(NodeKind::RnF).cycle().nth(self.0)
    }
}

/// Serves [`SET_VMID`], and returns its status.
pub fn set_vmid(vmid: u64) -> u64 {
    const INVALID_PARAMETER: i64 = -3;
    let Ok(vmid) = vmid.try_into() else { return INVALID_PARAMETER.cast_unsigned() };
    Core::this().run(Some(vmid));
    0
}
