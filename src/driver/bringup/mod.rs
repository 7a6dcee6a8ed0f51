//! Taking a mesh from reset to running: address maps, links and power.

pub mod board;
pub mod cxl;
pub mod link;
pub mod power;
pub mod reach;
pub mod sam;
pub mod suspend;
