//! A trapped TLBI: carried out for real, and sent through the model as a DVM operation.

use core::arch::asm;
use core::sync::atomic::{AtomicU64, Ordering};

use cmn700::model::Model;
use cmn700::model::dvm::{Operation, Pages, Requester, Translation};

use super::Core;
use super::invalidation::Tlbi;
use crate::guest::Frame;
use crate::window;

/// The cycle at which the latest Sync completed. It changes only under the model's lock.
static CLOCK: AtomicU64 = AtomicU64::new(0);

/// Handles the system instruction that trapped with `esr`, if it is a TLBI.
pub fn emulate(frame: &mut Frame, esr: u64) -> bool {
    let Some((tlbi, register)) = Tlbi::from_syndrome(esr) else { return false };
    let (site, operand) = (frame.site(), frame.x[register]);
    execute(tlbi, operand);
    let vmid = Core::this().vmid().unwrap_or_default();
    if let Some(operation) = tlbi.operation(operand, vmid) {
        window::with_model(site, |model| broadcast(model, &operation, vmid, site.pc));
    }
    frame.step();
    true
}

/// At EL2 the same instruction still acts on the guest's translations.
fn execute(Tlbi { crm, op2 }: Tlbi, operand: u64) {
    // SAFETY: both fields are below 8, so the branch lands in the table. Invalidating is harmless.
    unsafe {
        asm!(
            "adr {entry}, 2f",
            "add {entry}, {entry}, {index}, lsl #3",
            "br {entry}",
            "2:",
            ".irp m, 0,1,2,3,4,5,6,7",
            ".irp op2, 0,1,2,3,4,5,6,7",
            "sys #0, c8, c\\m, #\\op2, {operand}",
            "b 3f",
            ".endr",
            ".endr",
            "3:",
            entry = out(reg) _,
            index = in(reg) u64::from(crm << 3 | op2),
            operand = in(reg) operand,
        );
    }
}

/// `None` on a mesh with no RN-F that can send it.
fn broadcast(model: &mut Model, operation: &Operation, vmid: u16, pc: u64) -> Option<()> {
    let requester = |model: &Model, core: Core| Some(Requester::rnf(core.rnf(model)?.logical_id()));
    let page = match operation.pages {
        Pages::All => 0,
        Pages::One(first) | Pages::Range { first, .. } => first,
    };
    // QEMU's TLBs cannot be seen, so take the worst case: each core of this machine has the entry.
    let translation = Translation { vmid, asid: operation.asid.unwrap_or_default(), page };
    for core in Core::all().filter(|core| core.vmid() == Some(vmid)) {
        let holder = requester(model, core)?;
        model.dvm().fill(holder, translation).ok()?;
    }
    let sender = requester(model, Core::this())?;
    let mut network = model.dvm().with_pc(pc);
    let sent = network.send(sender, operation, CLOCK.load(Ordering::Relaxed)).ok()?;
    // A DSB cannot be trapped, so every operation has a Sync of its own.
    CLOCK.store(network.sync(sender, sent.at).ok()?.at, Ordering::Relaxed);
    Some(())
}
