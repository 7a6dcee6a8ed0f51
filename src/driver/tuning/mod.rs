//! The controls that make a running mesh faster or fairer.

mod capacity;
pub mod cbusy;
pub mod dvm;
pub mod mpam;
mod register;
pub mod registers;
pub mod section;
