//! Sets of the requesters that receive DVM operations.

use crate::hw::mesh::{Mesh, Node, NodeKind};
use core::ops::Range;

/// A set has the hardware's layout: four words of RN-Fs, two of RN-Ds and one of gateways.
const WORDS: usize = 7;

/// The offset in a DN of each word of a set, or `None` for a word that the revision lacks.
pub type WordOffsets = [Option<u16>; WORDS];

/// Each kind of requester, with the words that hold its bits.
const CLASSES: [(NodeKind, Range<usize>); 3] =
    [(NodeKind::RnF, 0..4), (NodeKind::RnD, 4..6), (NodeKind::CcgRa, 6..7)];

/// A set of RN-Fs, RN-Ds and gateways, by logical ID.
///
/// ```
/// # use cmn700::dvm::Targets;
/// const TWO_CLUSTERS_AND_AN_SMMU: Targets = Targets::NONE.rnf(&[0, 1]).rnd(&[3]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Targets {
    words: [u64; WORDS],
    /// A member whose logical ID is too high for the registers. A `const` builder cannot fail, so
    /// the member is kept here until a call can refuse it.
    stray: Option<(NodeKind, u16)>,
}

impl Targets {
    /// The empty set.
    pub const NONE: Self = Self { words: [0; WORDS], stray: None };

    /// Adds the RN-Fs with these logical IDs.
    #[must_use]
    pub const fn rnf(self, logical_ids: &[u16]) -> Self {
        self.with(&CLASSES[0], logical_ids)
    }

    /// Adds the RN-Ds with these logical IDs.
    #[must_use]
    pub const fn rnd(self, logical_ids: &[u16]) -> Self {
        self.with(&CLASSES[1], logical_ids)
    }

    /// Adds the gateways with these logical IDs, and with them the chips that they lead to.
    #[must_use]
    pub const fn gateways(self, logical_ids: &[u16]) -> Self {
        self.with(&CLASSES[2], logical_ids)
    }

    const fn with(mut self, class: &(NodeKind, Range<usize>), mut logical_ids: &[u16]) -> Self {
        while let [id, rest @ ..] = logical_ids {
            if !self.insert(class, *id) {
                self.stray = Some((class.0, *id));
            }
            logical_ids = rest;
        }
        self
    }

    /// Adds one member. Returns false if the registers have no bit for it.
    const fn insert(&mut self, (_, words): &(NodeKind, Range<usize>), logical_id: u16) -> bool {
        let word = words.start + logical_id as usize / 64;
        let fits = word < words.end && word < WORDS;
        if fits {
            self.words[word] |= 1 << (logical_id % 64);
        }
        fits
    }

    /// Every working RN-F, RN-D and gateway of `mesh`.
    pub fn all(mesh: Mesh) -> Self {
        Self::chosen(mesh, &|_| true)
    }

    /// Returns the working RN-Fs, RN-Ds and gateways of `mesh` that `choose` accepts.
    pub(crate) fn chosen(mesh: Mesh, choose: &dyn Fn(Node) -> bool) -> Self {
        let mut chosen = Self::NONE;
        for class in &CLASSES {
            for node in mesh.all(class.0).filter(|&node| choose(node)) {
                chosen.insert(class, node.logical_id());
            }
        }
        chosen
    }

    /// The vectors, as the registers hold them.
    pub(crate) const fn words(&self) -> &[u64; WORDS] {
        &self.words
    }

    /// Returns the gateways in the set, as a bit for each logical ID.
    pub(crate) const fn gateway_bits(&self) -> u64 {
        self.words[CLASSES[2].1.start]
    }

    /// Whether there is nobody in it.
    pub fn is_empty(&self) -> bool {
        *self == Self::NONE
    }

    /// The members, as kind (`RnF`, `RnD` or `CcgRa`) and logical ID.
    pub fn iter(&self) -> impl Iterator<Item = (NodeKind, u16)> {
        self.places().filter_map(|place| {
            let (kind, words) = CLASSES.into_iter().find(|class| place / 64 < class.1.end)?;
            Some((kind, (place - 64 * words.start) as u16))
        })
    }

    /// Returns the index of each member's bit, counted across all words.
    pub(crate) fn places(&self) -> impl Iterator<Item = usize> {
        self.words.iter().enumerate().flat_map(|(index, &word)| {
            let mut rest = word;
            core::iter::from_fn(move || {
                let bit = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
                rest &= rest - 1;
                Some(64 * index + bit)
            })
        })
    }

    /// Whether the node of this kind with this logical ID is a member.
    pub fn contains(&self, kind: NodeKind, logical_id: u16) -> bool {
        let words = CLASSES
            .into_iter()
            .find(|class| class.0 == kind)
            .and_then(|class| self.words.get(class.1));
        let word = words.and_then(|words| words.get(usize::from(logical_id / 64)));
        word.is_some_and(|word| word >> (logical_id % 64) & 1 != 0)
    }

    /// The members of either set.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        Self { stray: self.stray.or(other.stray), ..self.combine(other, |a, b| a | b) }
    }

    /// The members that are not in `other`.
    #[must_use]
    pub fn without(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }

    /// The members of both sets.
    #[must_use]
    pub fn intersection(&self, other: &Self) -> Self {
        Self { stray: None, ..self.combine(other, |a, b| a & b) }
    }

    fn combine(mut self, other: &Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        self.words
            .iter_mut()
            .zip(other.words)
            .for_each(|(word, other)| *word = operation(*word, other));
        self
    }

    /// Returns the set without its harvested members.
    pub(crate) fn working(&self, mesh: Mesh) -> Self {
        Self::chosen(mesh, &|node| self.contains(node.kind(), node.logical_id()))
    }

    /// Finds a member that `mesh` was not built with.
    pub(crate) fn absent_from(&self, mesh: Mesh) -> Option<(NodeKind, u16)> {
        let is_absent = |&(kind, logical_id): &(NodeKind, u16)| {
            mesh.built(kind).iter().all(|node| node.logical_id() != logical_id)
        };
        self.stray.or_else(|| self.iter().find(is_absent))
    }

    /// Whether the registers at `offsets` have a bit for every member.
    pub(crate) fn fits(&self, offsets: WordOffsets) -> bool {
        offsets.iter().zip(&self.words).all(|(offset, &word)| offset.is_some() || word == 0)
    }

    /// Reads the set from the registers at `offsets`. `read` returns the register at an offset.
    pub(crate) fn decode(offsets: WordOffsets, mut read: impl FnMut(u16) -> u64) -> Self {
        Self { words: offsets.map(|offset| offset.map_or(0, &mut read)), stray: None }
    }
}
