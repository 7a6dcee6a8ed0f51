//! Boot firmware for an application core, at EL1 or at EL3. The same binary would run on silicon.
//!
//! The first core brings the mesh up. At EL1 each further core then joins the virtual machine's filter,
//! through the one driver that they share.

#![no_std]
#![no_main]

mod board;
mod rdn2;

use core::sync::atomic::{AtomicU16, Ordering};

use cmn700::dvm::{Filter, Targets};
use cmn700::{Cmn, Error, Mmio, Node};
use cortex_a::asm::{sev, wfe};
use spin::{Mutex, MutexGuard};

const CMN_BASE: usize = 0x1_4000_0000;
const CMN_SIZE: usize = 1 << 30;

static NODES: Mutex<[Node; board::NODES]> = Mutex::new([Node::EMPTY; board::NODES]);
static CMN: Mutex<Option<Cmn<Mmio>>> = Mutex::new(None);
/// How many cores are in the filter. On this board, core `n` is the RN-F with logical ID `n`.
static JOINED: AtomicU16 = AtomicU16::new(1);

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    rt::finish(boot())
}

fn boot() -> Result<(), Error> {
    // SAFETY: the start-up code maps the window as Device memory, and only this driver uses it.
    let bus = unsafe { Mmio::new(CMN_BASE, CMN_SIZE) };
    let nodes = MutexGuard::leak(NODES.lock());
    *CMN.lock() = Some(board::bring_up(bus, nodes)?);

    for core in (1..).take_while(|&core| rt::start_core(core.into(), join)) {
        while JOINED.load(Ordering::Acquire) == core {
            wfe();
        }
    }
    Ok(())
}

extern "C" fn join() {
    let core = JOINED.load(Ordering::Acquire);
    let filter = Filter::new(board::VMID, Targets::NONE.rnf(&[core]));
    if let Some(Err(error)) = CMN.lock().as_mut().map(|cmn| cmn.widen_filter(&filter)) {
        rt::finish(Err(error));
    }
    defmt::info!("core {} joined the filter of VMID {}", core, board::VMID);
    JOINED.store(core + 1, Ordering::Release);
    sev();
}
