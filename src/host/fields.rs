//! Fields and offsets, as the user reads them.

use crate::regs::Instance;

/// The name and the bits of each field of `register`. A field that repeats has its place as an index.
pub fn fields(register: Instance) -> impl Iterator<Item = (String, u64)> {
    register.fields().flat_map(|field| {
        field.positions().enumerate().map(move |(lane, low)| match field.lanes {
            1 => (field.name.to_owned(), field.max() << low),
            _ => (format!("{}[{lane}]", field.name), field.max() << low),
        })
    })
}

/// Offsets of nodes, as a list that both TOML and Rust take.
pub fn offsets<'a>(offsets: impl IntoIterator<Item = &'a u32>) -> String {
    let texts = offsets.into_iter().map(|at| format!("{:#x}_{:04x}", at >> 16, at & 0xffff));
    format!("[{}]", texts.collect::<Vec<_>>().join(", "))
}
