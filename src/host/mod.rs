//! Reading the user's files, for the command and for build scripts alike. It needs `std`.

pub mod board;
pub mod fields;
pub mod input;
pub mod mesh;
