//! The built-in meshes, and the files that describe a mesh. All of it works without `std`.
//!
//! | Format | Read | Write |
//! |---|---|---|
//! | Register dump, as Arm's `cmn_devmem.py --dump` prints | [`read_dump`] | [`Dump`] |
//! | Topology, as Arm's `cmn_discover.py` writes | [`read_json`] | [`write_json`] |
//! | Description in TOML | [`read_toml`] | |

mod console;
mod description;
mod dump;
mod error;
mod silent;
mod stated;
mod topology;

pub use description::read_toml;
pub use dump::{Dump, has_dump_header, read_dump, read_last_dump};
pub use error::{Cause, FileError, parse_toml};
pub use silent::{SetAside, set_aside_silent_nodes};
pub use stated::Stated;
pub use topology::{
    is_linux_map, port_name, read_json, read_linux_map, read_topologies, write_json, write_topology,
};

use super::Design;

/// The name and the TOML description of each built-in mesh.
#[doc(hidden)]
pub const BUILT_IN: [(&str, &str); 7] = [
    ("rdn2", include_str!("meshes/rdn2.toml")),
    ("rdn2-r3", include_str!("meshes/rdn2-r3.toml")),
    ("rdn2-cfg1", include_str!("meshes/rdn2-cfg1.toml")),
    ("rdn2-cfg2", include_str!("meshes/rdn2-cfg2.toml")),
    ("hns-r3", include_str!("meshes/hns-r3.toml")),
    ("server-r3", include_str!("meshes/server-r3.toml")),
    ("max12x12", include_str!("meshes/max12x12.toml")),
];

/// The built-in mesh of this name.
///
/// ```
/// let model = cmn700::model::files::built_in("rdn2").unwrap().model().unwrap();
/// assert_eq!(model.mesh().homes().count(), 32);
/// ```
pub fn built_in(name: &str) -> Option<Design> {
    let (_, text) = BUILT_IN.iter().find(|(known, _)| *known == name)?;
    Some(read_toml(text).expect("the built-in meshes are valid"))
}

fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}
