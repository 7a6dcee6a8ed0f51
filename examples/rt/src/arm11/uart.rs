//! The first PL011 UART: on a Raspberry Pi, header pin 8 at 115200 baud.

use core::{fmt, ptr};

const BASE: usize = if cfg!(feature = "pi-zero") { 0x2020_1000 } else { 0x101f_1000 };
const DATA: usize = BASE;
const FLAGS: usize = BASE + 0x18;
const INTEGER_DIVISOR: usize = BASE + 0x24;
const FRACTIONAL_DIVISOR: usize = BASE + 0x28;
const LINE_CONTROL: usize = BASE + 0x2c;
const CONTROL: usize = BASE + 0x30;
/// The Pi's function select register for GPIO 10 to 19.
const GPFSEL1: usize = 0x2020_0004;

const TRANSMIT_FIFO_FULL: u32 = 1 << 5;
const EIGHT_BITS_WITH_FIFO: u32 = 0x70;
const ENABLE_TRANSMITTER: u32 = 0x101;

fn read(register: usize) -> u32 {
    // SAFETY: this module passes only its own device registers.
    unsafe { ptr::with_exposed_provenance::<u32>(register).read_volatile() }
}

fn write(register: usize, value: u32) {
    // SAFETY: as in `read`.
    unsafe { ptr::with_exposed_provenance_mut::<u32>(register).write_volatile(value) }
}

pub(super) fn init() {
    if cfg!(feature = "pi-zero") {
        // Alternate function 0 of GPIO 14 is this UART's output.
        write(GPFSEL1, read(GPFSEL1) & !(0b111 << 12) | 0b100 << 12);
        // The BCM2835 needs a barrier between accesses to different peripherals.
        core::sync::atomic::fence(core::sync::atomic::Ordering::SeqCst);
    }
    write(CONTROL, 0);
    // The Pi's firmware clocks it at 48 MHz, which is 16 x 115200 x (26 + 3/64).
    write(INTEGER_DIVISOR, 26);
    write(FRACTIONAL_DIVISOR, 3);
    write(LINE_CONTROL, EIGHT_BITS_WITH_FIFO);
    write(CONTROL, ENABLE_TRANSMITTER);
}

/// Where [`println`](crate::println) writes.
pub struct Uart;

impl fmt::Write for Uart {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes() {
            while read(FLAGS) & TRANSMIT_FIFO_FULL != 0 {}
            write(DATA, byte.into());
        }
        Ok(())
    }
}

/// Prints a line on the UART.
#[macro_export]
macro_rules! println {
    ($($format:tt)*) => {
        _ = core::fmt::Write::write_fmt(
            &mut $crate::arm11::Uart,
            format_args!("{}\r\n", format_args!($($format)*)),
        )
    };
}
