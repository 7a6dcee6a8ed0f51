//! AArch64: a function that is rewritten and run.

#![no_std]
#![no_main]

use cmn700::cpu::{Error, sync_code};
use defmt::{assert_eq, unwrap};

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    let mut code;
    for addend in [2, 60] {
        // add w0, w0, #addend; ret
        code = [0x1100_0000 | addend << 10, 0xd65f_03c0];
        let written = code.as_ptr_range();
        unwrap!(sync_code(written.start.expose_provenance()..written.end.addr()));
        // SAFETY: the words are a whole function of this type, and are synchronised.
        let add: extern "C" fn(u32) -> u32 = unsafe { core::mem::transmute(written.start) };
        assert_eq!(add(40), 40 + addend);
    }
    let (start, end) = (usize::MAX - 3, 4);
    assert_eq!(sync_code(start..end), Err(Error::ReversedRange { start, end }));
    rt::exit(0)
}
