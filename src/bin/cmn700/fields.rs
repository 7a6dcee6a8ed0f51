//! A register's fields, by the names that the command prints.

use cmn700::regs::Instance;

/// The name and the bits of each. A field that repeats has its place as an index.
pub fn fields(register: Instance) -> impl Iterator<Item = (String, u64)> {
    register.fields().flat_map(|field| {
        field.positions().enumerate().map(move |(lane, low)| match field.lanes {
            1 => (field.name.to_owned(), field.max() << low),
            _ => (format!("{}[{lane}]", field.name), field.max() << low),
        })
    })
}
