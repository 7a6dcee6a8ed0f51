//! Boots firmware under QEMU through the command. `cargo xtask test` sets the machine up for it.

mod arm11;
mod branches;
mod c_firmware;
mod c_image;
mod c_library;
mod chips;
mod damaged_images;
mod decoder;
mod guests;
mod instructions;
mod machines;
mod mesh;
mod pi;
mod plans;
mod rom;
mod runner;
mod single_step;
mod stale_code;
mod stored;
mod support;
