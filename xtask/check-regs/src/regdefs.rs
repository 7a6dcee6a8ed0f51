//! Arm's `.regdefs` format.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};

/// The registers of one kind of node, by name.
pub type Group = BTreeMap<String, Register>;

#[derive(Default)]
pub struct Register {
    pub offset: u16,
    pub bits: u8,
    pub read_only: bool,
    pub secure: bool,
    pub reset: u64,
    /// The override register and its field that open this one to Non-secure accesses.
    pub opened_by: Option<(String, String)>,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub name: String,
    pub low: u8,
    pub width: u8,
}

/// The groups of a file, by name without `_registers`.
pub fn parse(text: &str) -> Result<BTreeMap<String, Group>> {
    let mut groups = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        parse_line(line, &mut groups).with_context(|| format!("line {number}"))?;
    }
    Ok(groups.into_iter().map(|(name, registers)| (name, Group::from_iter(registers))).collect())
}

type Listing = Vec<(String, Vec<(String, Register)>)>;

fn parse_line(line: &str, groups: &mut Listing) -> Result<()> {
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["GROUP", name] => groups.push((name.trim_end_matches("_registers").into(), Vec::new())),
        ["R", offset, bits, access, security, name] => {
            let register = Register {
                offset: hex(offset)?.try_into()?,
                bits: bits.parse()?,
                read_only: access.starts_with("RO"),
                secure: security == "S",
                ..Register::default()
            };
            groups
                .last_mut()
                .context("a register outside a group")?
                .1
                .push((name.into(), register));
        }
        ["RESET", value, _known_bits] => latest(groups)?.reset = hex(value)?,
        ["SGO", path] => {
            let (register, field) = path.split_once('.').context("no field is named")?;
            latest(groups)?.opened_by = Some((register.into(), field.into()));
        }
        ["F", low, width, name] => {
            let field = Field { name: name.into(), low: low.parse()?, width: width.parse()? };
            latest(groups)?.fields.push(field);
        }
        [tag @ ("GROUP" | "R" | "RESET" | "SGO" | "F"), ..] => bail!("a malformed {tag} line"),
        _ => {}
    }
    Ok(())
}

fn latest(groups: &mut Listing) -> Result<&mut Register> {
    let register = groups.last_mut().and_then(|(_, registers)| registers.last_mut());
    Ok(&mut register.context("no register has been opened")?.1)
}

pub fn hex(word: &str) -> Result<u64> {
    Ok(u64::from_str_radix(word.trim_start_matches("0x"), 16)?)
}
