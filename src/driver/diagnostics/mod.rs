//! Finding out what a mesh is doing, and what is wrong with it.

pub mod audit;
pub mod capture;
pub mod pmu;
pub mod ras;
