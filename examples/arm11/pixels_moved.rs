//! The first fix: one function moves by a BTAC slot, which ends the clash.

#![no_std]
#![no_main]

mod pixels;

core::arch::global_asm!(include_str!("pixels.s"), shift = const 8, unroll = const 0);
