//! The second fix: the loop over a pixel's four channels is written out as well.

#![no_std]
#![no_main]

mod pixels;

core::arch::global_asm!(include_str!("pixels.s"), shift = const 8, unroll = const 1);
