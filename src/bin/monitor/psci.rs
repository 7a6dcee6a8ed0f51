//! PSCI calls. QEMU implements them, but each new core has to start in the monitor.

use core::arch::asm;

use spin::Mutex;

use crate::guest::{Frame, Start};
use crate::host;
use crate::protocol::MAX_CORES;
use crate::requester::{self, Core};

/// Set in the 64-bit form of a function ID.
const SMC64: u32 = 1 << 30;
const CPU_OFF: u32 = 0x8400_0002;
const CPU_ON: u32 = 0x8400_0003;
const SYSTEM_RESET: u32 = 0x8400_0009;

static STARTS: Mutex<[Start; MAX_CORES]> = Mutex::new([Start { entry: 0, argument: 0 }; MAX_CORES]);

/// Where the guest asked `core` to start.
pub fn requested_start(core: usize) -> Start {
    STARTS.lock()[core]
}

pub fn call(frame: &mut Frame) {
    let [function, core, entry, argument, ..] = frame.x;
    frame.x[0] = match function as u32 & !SMC64 {
        CPU_ON => {
            // Held across the call, so that the new core waits and a refused call changes nothing.
            let mut starts = STARTS.lock();
            let status = firmware(function, core, crate::_start as *const () as u64, 0);
            if status == 0 {
                starts[core as usize % MAX_CORES] = Start { entry, argument };
            }
            status
        }
        CPU_OFF => {
            Core::this().run(None);
            firmware(function, 0, 0, 0)
        }
        requester::SET_VMID => requester::set_vmid(frame.x[1]),
        SYSTEM_RESET => host::stop(frame.site(), format_args!("the guest reset the machine")),
        _ => firmware(function, core, entry, argument),
    };
}

fn firmware(function: u64, a: u64, b: u64, c: u64) -> u64 {
    let result;
    // SAFETY: QEMU answers the call itself and touches no memory.
    unsafe {
        asm!(
            "smc #0",
            inout("x0") function => result,
            in("x1") a,
            in("x2") b,
            in("x3") c,
            clobber_abi("C"),
        );
    }
    result
}
