//! A program in which `cmn700 branches` finds a BTAC clash and a loop worth unrolling.

#![no_std]
#![no_main]

mod pixels;

core::arch::global_asm!(include_str!("pixels.s"), shift = const 0, unroll = const 0);
