//! One field written through its type, and with a mask by hand.

#![no_std]
#![no_main]

use cmn700::bus::Window;
use cmn700::regs::ReadWriteable;
use cmn700::regs::dn::por_dn_cfg_ctl;
use cmn700::{Bus, Cmn, Mmio, Node};
use cmn700_rom::unknown;
use core::hint::black_box;

/// A bus with no cost of its own.
struct Pointer(*mut u8);

// SAFETY, throughout: no image runs.
#[allow(clippy::undocumented_unsafe_blocks)]
impl Bus for Pointer {
    fn window(&self) -> Window {
        *unknown()
    }

    fn read32(&mut self, offset: u32) -> u32 {
        self.read64(offset) as u32
    }

    fn write32(&mut self, offset: u32, value: u32) {
        self.write64(offset, value.into());
    }

    fn read64(&mut self, offset: u32) -> u64 {
        unsafe { self.0.add(offset as usize).cast::<u64>().read_volatile() }
    }

    fn write64(&mut self, offset: u32, value: u64) {
        unsafe { self.0.add(offset as usize).cast::<u64>().write_volatile(value) }
    }

    fn barrier(&mut self) {}
}

#[inline(always)]
fn typed(cmn: &mut Cmn<impl Bus>, dn: Node, count: u64) {
    if let Ok(register) = cmn.register(dn, por_dn_cfg_ctl) {
        register.modify(por_dn_cfg_ctl::rxsnp_starv_cnt.val(count));
    }
}

/// With the same check that the node has the register.
#[inline(always)]
fn by_hand(cmn: &mut Cmn<impl Bus>, dn: Node, count: u64) {
    if let (true, Some(node)) = (cmn.register(dn, por_dn_cfg_ctl).is_ok(), dn.offset()) {
        let others = cmn.bus().read64(node | 0xa00) & !(0x1f << 1);
        cmn.bus().write64(node | 0xa00, others | (count & 0x1f) << 1);
    }
}

macro_rules! measured {
    ($($name:ident = $write:ident over $bus:ty;)+) => {
        $(
            #[unsafe(no_mangle)]
            fn $name(cmn: &mut Cmn<$bus>, dn: Node, count: u64) {
                $write(cmn, dn, count);
            }
        )+

        #[unsafe(no_mangle)]
        extern "C" fn _start() {
            black_box([$($name as *const ()),+]);
        }
    };
}

measured! {
    typed_pointer = typed over Pointer;
    by_hand_pointer = by_hand over Pointer;
    typed_mmio = typed over Mmio;
    by_hand_mmio = by_hand over Mmio;
}
