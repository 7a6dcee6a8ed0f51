//! The TOML description of a mesh, which a person can type.

use super::{BUILT_IN, FileError, built_in, parse_toml};
use crate::hw::mesh::{DiscoveryError, Geometry, NodeId, PortType};
use crate::hw::regs::Revision;
use crate::model::design::{
    Crosspoint, Design, DesignError, Extra, Parameters, Port, RegionFormat,
};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserializer};
use toml::Spanned;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    like: Option<Spanned<String>>,
    size: Option<Spanned<String>>,
    revision: Option<Spanned<u8>>,
    base: Option<Spanned<u64>>,
    mpam: Option<bool>,
    keeps_mpam_pages: Option<bool>,
    rn_sam: Option<RegionFormat>,
    hn_sam: Option<RegionFormat>,
    parameters: Option<Parameters>,
    #[serde(default)]
    harvested: Vec<Spanned<u16>>,
    #[serde(default)]
    crosspoints: BTreeMap<Spanned<String>, Vec<PortEntry>>,
    #[serde(default)]
    dtc: BTreeMap<Spanned<String>, u8>,
}

/// Only the places of the parameters.
#[derive(Deserialize)]
struct ParameterSpans {
    parameters: BTreeMap<String, Spanned<de::IgnoredAny>>,
}

/// Reads and checks a description.
pub fn read_toml(text: &str) -> Result<Design, FileError> {
    let file: File = parse_toml(text)?;
    let mut design = outline(text, &file)?;
    design.base = file.base.as_ref().map_or(design.base, |base| *base.get_ref());
    design.mpam = file.mpam.unwrap_or(design.mpam);
    design.keeps_mpam_pages = file.keeps_mpam_pages.unwrap_or(design.keeps_mpam_pages);
    design.rn_sam = file.rn_sam.unwrap_or(design.rn_sam);
    design.hn_sam = file.hn_sam.unwrap_or(design.hn_sam);
    design.parameters = file.parameters.unwrap_or(design.parameters);
    design.harvested = file.harvested.iter().map(|id| NodeId(*id.get_ref())).collect();
    let mut places = BTreeMap::new();
    for (key, ports) in file.crosspoints {
        let xy = convert(text, &key, |key| coordinates(key))?;
        if places.insert(xy, key.span().start).is_some() {
            let message = format!("crosspoint ({},{}) is listed twice", xy.0, xy.1);
            return Err(FileError::at(text, key.span().start, message));
        }
        design.crosspoints.insert(xy, Crosspoint::new(ports.into_iter().map(|entry| entry.0)));
    }
    let mut dtc_places = BTreeMap::new();
    for (key, dtc) in file.dtc {
        let xy = convert(text, &key, |key| coordinates(key))?;
        design.crosspoints.entry(xy).or_default().dtc = Some(dtc);
        dtc_places.insert(xy, key.span().start);
    }
    let Err(error) = design.check() else { return Ok(design) };
    let place = match error {
        DesignError::Base(_) => file.base.map(|base| base.span().start),
        DesignError::Parameter { name, .. } | DesignError::NoPowerOfTwo { name, .. } => {
            parameter_place(text, name)
        }
        DesignError::CacheSize { .. } => parameter_place(text, "cache_kib"),
        DesignError::Undiscoverable(DiscoveryError::NotHarvestable(NodeId(id))) => {
            file.harvested.iter().find(|it| *it.get_ref() == id).map(|it| it.span().start)
        }
        DesignError::NoSuchDtc { x, y, .. } => dtc_places.get(&(x, y)).copied(),
        _ => error.crosspoint().and_then(|xy| places.get(&xy).or(dtc_places.get(&xy))).copied(),
    };
    Err(place.map_or(error.into(), |place| FileError::at(text, place, error)))
}

/// The mesh that `like`, `size` and `revision` give.
fn outline(text: &str, file: &File) -> Result<Design, FileError> {
    let like = (file.like.as_ref()).map(|name| {
        convert(text, name, |name| {
            let names = BUILT_IN.map(|(name, _)| name).join(", ");
            built_in(name).ok_or(format!("{name:?} is not a built-in mesh; those are {names}"))
        })
    });
    let size = (file.size.as_ref()).map(|size| {
        convert(text, size, |size| {
            (pair(size, &['x', 'X', '×']).and_then(|(width, height)| Geometry::new(width, height)))
                .ok_or(format!("size is {size:?}, but must be from \"1x1\" to \"12x12\""))
        })
    });
    let revision = (file.revision.as_ref()).map(|number| {
        convert(text, number, |&number| {
            Revision::from_number(number).ok_or(format!("revision is {number}, but must be 0 to 3"))
        })
    });
    match (like.transpose()?, size.transpose()?, revision.transpose()?) {
        (Some(mut design), size, revision) => {
            design.geometry = size.unwrap_or(design.geometry);
            design.revision = revision.unwrap_or(design.revision);
            Ok(design)
        }
        (None, Some(size), Some(revision)) => Ok(Design::new(size, revision)),
        _ => Err(String::from("a mesh needs `size` and `revision`, or `like`").into()),
    }
}

fn convert<T, U>(
    text: &str,
    value: &Spanned<T>,
    conversion: impl FnOnce(&T) -> Result<U, String>,
) -> Result<U, FileError> {
    conversion(value.get_ref()).map_err(|message| FileError::at(text, value.span().start, message))
}

fn parameter_place(text: &str, name: &str) -> Option<usize> {
    Some(parse_toml::<ParameterSpans>(text).ok()?.parameters.get(name)?.span().start)
}

fn pair(text: &str, separators: &[char]) -> Option<(u8, u8)> {
    let (first, second) = text.split_once(separators)?;
    first.trim().parse().ok().zip(second.trim().parse().ok())
}

fn coordinates(key: &str) -> Result<(u8, u8), String> {
    pair(key, &[',']).ok_or_else(|| format!("{key:?} is not a crosspoint's \"X,Y\""))
}

/// A port, as `"HN-F x2"` or as a table.
struct PortEntry(Port);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PortTable {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    logical_ids: Vec<u16>,
    #[serde(default)]
    external: bool,
    with: Option<Extra>,
}

impl<'de> Deserialize<'de> for PortEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PortVisitor).map(Self)
    }
}

struct PortVisitor;

impl<'de> de::Visitor<'de> for PortVisitor {
    type Value = Port;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a port such as \"HN-F\", \"RN-F x2\" or \"-\", or a table with `type`")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Port, E> {
        port(text).ok_or_else(|| {
            let names: Vec<_> = KINDS.iter().filter_map(|kind| kind.name()).collect();
            E::custom(format!(
                "{text:?} is not a port; write \"-\", or one of {}, with \" x2\" or \" x4\" for a CAL",
                names.join(", ")
            ))
        })
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Port, A::Error> {
        let table = PortTable::deserialize(MapAccessDeserializer::new(map))?;
        let mut port = self.visit_str(&table.kind)?;
        (port.logical_ids, port.external, port.extra) =
            (table.logical_ids, table.external, table.with);
        Ok(port)
    }
}

const KINDS: [PortType; 15] = [
    PortType::RN_F,
    PortType::RN_I,
    PortType::RN_D,
    PortType::HN_F,
    PortType::HN_S,
    PortType::HN_D,
    PortType::HN_I,
    PortType::HN_P,
    PortType::HN_T,
    PortType::HN_V,
    PortType::SN_F,
    PortType::SBSX,
    PortType::MTSX,
    PortType::CCG,
    PortType::CXRH,
];

fn port(text: &str) -> Option<Port> {
    let (name, devices) = match text.split_whitespace().collect::<Vec<_>>()[..] {
        [] | ["-"] => return Some(Port::EMPTY),
        [name] => (name, 1),
        [name, count] => (name, count.strip_prefix(['x', 'X', '×'])?.parse().ok()?),
        _ => return None,
    };
    let is_named = |kind: &PortType| kind.name().is_some_and(|own| own.eq_ignore_ascii_case(name));
    Some(Port::cal(KINDS.into_iter().find(is_named)?, devices))
}
