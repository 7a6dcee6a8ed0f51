//! Reading the user's files, for the command and for build scripts alike. It needs `std`.

pub mod board;
mod dump;
pub mod fields;
pub mod input;
pub mod mesh;
