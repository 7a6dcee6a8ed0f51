//! What one variant is to do, and on which mesh.

use super::error::CompileError;
use crate::driver::config::{Section, Visit};
use crate::model::Model;
use crate::sam::AddressMap;
use crate::{Config, Error, NodeId};

/// The chip that one variant of a plan is for.
#[derive(Clone, Copy)]
pub struct Variant<'a> {
    /// Its mesh, usually as reset leaves it. [`Model::without`] gives a harvested part.
    pub mesh: &'a Model,
    /// Where requesters see the mesh's window, if that is not where `mesh` has it.
    pub system_address: Option<u64>,
    /// The external RN-SAMs that have power when the plan runs.
    pub external: &'a [NodeId],
    /// Makes the size of one DRAM range a parameter.
    pub dram_sizes: Option<DramSizes>,
}

impl<'a> Variant<'a> {
    /// A chip with this mesh, with no powered external RN-SAM and a fixed DRAM size.
    pub const fn on(mesh: &'a Model) -> Self {
        Self { mesh, system_address: None, external: &[], dram_sizes: None }
    }
}

/// The sizes that a DRAM range can have. The configuration gives the largest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DramSizes {
    /// The range's place in `dram`.
    pub group: usize,
    /// Whether the sizes are those of that entry's `secondary` range, and not of its main one.
    pub secondary: bool,
    /// The smallest size.
    pub least: u64,
    /// A power of two by which the sizes go up. Without it, each is twice the one before.
    pub step: Option<u64>,
}

/// The sections of a configuration of any type, so that the compiler need not be generic.
#[derive(Clone)]
pub struct Sections<'a>(Vec<Section<'a>>);

impl<'a> Sections<'a> {
    pub fn of(config: &'a (impl Config + ?Sized)) -> Self {
        let mut sections = Vec::new();
        _ = config.each_section(&mut |section| {
            sections.push(section);
            Ok(())
        });
        Self(sections)
    }

    fn map(&self) -> Option<&'a AddressMap<'a>> {
        self.0.iter().find_map(|it| if let Section::Map(map) = *it { Some(map) } else { None })
    }

    /// The size of the range that `sizes` is about, if there is such a range.
    pub fn dram_size(&self, sizes: &DramSizes) -> Option<u64> {
        let dram = self.map()?.dram?.get(sizes.group)?;
        Some(if sizes.secondary { dram.secondary? } else { dram.range }.size)
    }
}

impl Config for Sections<'_> {
    const HAS_MAP: bool = true;
    const HAS_LINKS: bool = true;

    fn each_section<'a>(&'a self, visit: Visit<'_, 'a>) -> Result<(), Error> {
        self.0.iter().try_for_each(|&section| visit(section))
    }
}

/// Everything that decides a variant's steps.
pub struct Recipe<'a> {
    pub mesh: &'a Model,
    pub external: &'a [NodeId],
    pub sections: Sections<'a>,
    pub dram_sizes: Option<DramSizes>,
}

impl Recipe<'_> {
    /// Calls `then` with the sections, after giving `size` to the DRAM range that is a parameter.
    pub fn with_dram_size<T>(
        &self,
        size: Option<u64>,
        then: impl FnOnce(&Sections) -> Result<T, Error>,
    ) -> Result<T, CompileError> {
        let (Some(map), Some(sizes), Some(size)) = (self.sections.map(), self.dram_sizes, size)
        else {
            return Ok(then(&self.sections)?);
        };
        let mut dram = map.dram.unwrap_or_default().to_vec();
        let group = &mut dram[sizes.group];
        group.secondary.as_mut().filter(|_| sizes.secondary).unwrap_or(&mut group.range).size =
            size;
        let resized = &AddressMap { dram: Some(&dram), ..*map };
        let replace = |&it| if let Section::Map(_) = it { Section::Map(resized) } else { it };
        let sections = Sections(self.sections.0.iter().map(replace).collect());
        then(&sections).map_err(|cause| CompileError::RefusedSize { size, cause })
    }
}
