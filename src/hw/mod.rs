//! What the silicon is. Nothing here decides what to write.

pub mod bus;
pub mod decode;
pub mod events;
pub mod explained;
pub mod features;
pub mod mesh;
pub mod range;
pub mod regs;
pub mod rules;
