//! The definitions cut down to what it takes to read every register, so that firmware which
//! writes a dump links no name and no field.

use super::catalogue::DEFINITIONS;
use super::definition::Security;
use super::{Access, Block, Blocks, Place, RegisterDef, Revision};

#[derive(Clone, Copy)]
struct Outline {
    blocks: Blocks,
    place: Place,
    /// How many registers the array has in each revision, or 0 if it cannot be read.
    count: [u16; 4],
    bits: u8,
    security: Security,
}

impl Outline {
    const fn of(def: &RegisterDef) -> Self {
        use Revision::*;
        let count = match def.access {
            Access::WriteOnly => [0; 4],
            _ => [def.count(R0), def.count(R1), def.count(R2), def.count(R3)],
        };
        Self {
            blocks: def.blocks(),
            place: def.place,
            count,
            bits: def.bits,
            security: def.security,
        }
    }
}

const LEN: usize = {
    let (mut len, mut files) = (0, DEFINITIONS);
    while let [file, rest @ ..] = files {
        (len, files) = (len + file.len(), rest);
    }
    len
};

static OUTLINES: [Outline; LEN] = {
    let (mut outlines, mut next) = ([Outline::of(&DEFINITIONS[0][0]); LEN], 0);
    let mut files = DEFINITIONS;
    while let [file, later_files @ ..] = files {
        let mut defs = *file;
        while let [def, rest @ ..] = defs {
            outlines[next] = Outline::of(def);
            (next, defs) = (next + 1, rest);
        }
        files = later_files;
    }
    outlines
};

/// Passes the offset and the width of each register of `block` to `visit`, until that fails. Secure
/// registers are left out unless the caller is `secure`.
pub(crate) fn each_readable<E>(
    block: Block,
    revision: Revision,
    secure: bool,
    visit: &mut dyn FnMut(u16, u8) -> Result<(), E>,
) -> Result<(), E> {
    let is_there =
        |it: &&Outline| it.blocks.contains(block) && it.security.is_present(block, revision);
    for outline in OUTLINES.iter().filter(is_there) {
        for index in 0..outline.count[revision as usize] {
            if secure || !outline.security.denies(block, index) {
                visit(outline.place.offset(index), outline.bits)?;
            }
        }
    }
    Ok(())
}
