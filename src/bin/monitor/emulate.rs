//! Carries out the load or store that trapped.

use aarch64_cpu::registers::{FAR_EL2, Readable};
use tock_registers::{LocalRegisterCopy, register_bitfields};

use crate::decode::{Addressing, LoadStore, Operation, decode};
use crate::guest::{self, Frame};
use crate::host;
use crate::requester::atomic;
use crate::window::{self, Backing};
use crate::wire::event::Site;

register_bitfields![u64,
    /// ESR_EL2 after a data abort.
    Abort [
        /// The next four fields describe the access.
        VALID OFFSET(24) NUMBITS(1) [],
        SIZE OFFSET(22) NUMBITS(2) [],
        SIGNED OFFSET(21) NUMBITS(1) [],
        REGISTER OFFSET(16) NUMBITS(5) [],
        WIDE OFFSET(15) NUMBITS(1) [],
        TABLE_WALK OFFSET(7) NUMBITS(1) [],
        WRITE OFFSET(6) NUMBITS(1) [],
    ],
];

/// Handles the guest's access to the guest-physical `address`, and steps over it.
pub fn data_abort(frame: &mut Frame, esr: u64, address: u64) {
    let abort = LocalRegisterCopy::<u64, Abort::Register>::new(esr);
    let site = frame.site();
    if abort.is_set(Abort::VALID) {
        let operation = match [Abort::WRITE, Abort::SIGNED, Abort::WIDE].map(|f| abort.is_set(f)) {
            [true, ..] => Operation::Store,
            [_, false, _] => Operation::Load,
            [_, true, false] => Operation::LoadSigned32,
            [_, true, true] => Operation::LoadSigned64,
        };
        let register = &mut frame.x[abort.read(Abort::REGISTER) as usize];
        transfer(site, operation, address, 1 << abort.read(Abort::SIZE), register);
    } else if abort.is_set(Abort::TABLE_WALK) {
        host::stop(site, format_args!("the guest crashed: its page tables lie outside its memory"));
    } else {
        return without_syndrome(frame, address);
    }
    frame.step();
}

/// Pairs, writeback, SIMD and atomics: the instruction itself has to be read.
#[inline(never)]
fn without_syndrome(frame: &mut Frame, address: u64) {
    let site = frame.site();
    let backing = window::backing(site, address);
    let Some(word) = guest::instruction(site.pc) else {
        host::stop(site, format_args!("cannot read the instruction that accessed {address:#x}"));
    };
    if backing == Backing::Memory && atomic::emulate(frame, word, address) {
        return;
    }
    let Some(LoadStore { operation, bytes, vector, first, second, base, addressing }) =
        decode(word)
    else {
        host::stop(
            site,
            format_args!(
                "cannot emulate instruction {word:#010x} on {address:#x}: structure and cache \
                 operations need RAM, and the window takes no exclusives or atomics either"
            ),
        );
    };

    let from_base = |offset| frame.base(base).wrapping_add_signed(offset);
    let (start, written_back) = match addressing {
        Addressing::Offset(offset) => (from_base(offset), None),
        Addressing::PreIndex(offset) => (from_base(offset), Some(from_base(offset))),
        Addressing::PostIndex(offset) => (from_base(0), Some(from_base(offset))),
        Addressing::Indexed => (FAR_EL2.get(), None),
    };
    if start != FAR_EL2.get() {
        host::stop(site, format_args!("cannot emulate an access that begins before {address:#x}"));
    }

    let registers = [Some(first), second].into_iter().flatten().map(usize::from);
    let elements = registers.zip((address..).step_by(bytes.into()));
    if vector {
        guest::with_vectors(|vectors| {
            for (register, address) in elements {
                transfer_vector(site, operation, address, bytes, &mut vectors[register]);
            }
        });
    } else {
        for (register, address) in elements {
            transfer(site, operation, address, bytes, &mut frame.x[register]);
        }
    }
    if let Some(value) = written_back {
        frame.set_base(base, value);
    }
    frame.step();
}

#[inline]
fn transfer(site: Site, operation: Operation, address: u64, bytes: u8, register: &mut u64) {
    let unused = 64 - 8 * u32::from(bytes);
    let stored = (operation == Operation::Store).then_some(*register << unused >> unused);
    let at_top = window::access(site, address, bytes, stored) << unused;
    let signed = (at_top.cast_signed() >> unused).cast_unsigned();
    *register = match operation {
        Operation::Store => return,
        Operation::Load => at_top >> unused,
        Operation::LoadSigned32 => signed & 0xffff_ffff,
        Operation::LoadSigned64 => signed,
    };
}

/// A 128-bit register is two 64-bit accesses, the lower first.
fn transfer_vector(site: Site, operation: Operation, address: u64, bytes: u8, vector: &mut u128) {
    let (mut low, mut high) = (*vector as u64, (*vector >> 64) as u64);
    transfer(site, operation, address, bytes.min(8), &mut low);
    if bytes == 16 {
        transfer(site, operation, address + 8, 8, &mut high);
    } else if operation != Operation::Store {
        high = 0;
    }
    *vector = u128::from(high) << 64 | u128::from(low);
}
