//! One field, with its place in every revision and without its name.

use super::catalogue::DEFINITIONS;
use super::field::stem;
use super::{Block, Blocks, FieldDef, Owner, RegisterDef, Revision};

/// A field of a register, wherever each revision has it. [`control!`](crate::control) makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Control {
    /// The field's place in each revision.
    places: [BitRange; 4],
    /// The register layouts that have the field.
    blocks: Blocks,
    /// The highest value that has a meaning, or 0 if all values have one.
    highest: u8,
    /// For a register of a crosspoint's port, how many ports the crosspoint must have. Otherwise 0.
    pub(crate) ports: u8,
    owner: Owner,
}

/// Adjacent bits of one register of a node. A width of 0 means that the revision lacks the field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BitRange {
    pub offset: u16,
    pub low: u8,
    width: u8,
}

impl BitRange {
    pub const fn max(self) -> u64 {
        !u64::MAX.unbounded_shl(self.width as u32)
    }
}

/// The [`Control`](crate::regs::Control) for a field in [`regs`](crate::regs). It is worked out
/// while compiling, so no name reaches the image.
///
/// ```
/// use cmn700::{control, regs::Control};
///
/// const NO_ALLOCATION: Control = control!(hnf_aux::por_hnf_aux_ctl.no_wu_alloc);
/// const QOS_OF_PORT_1: Control = control!(xp::por_mxp_p_qos_control[1].qos_override);
/// ```
#[macro_export]
macro_rules! control {
    ($module:ident::$register:ident $([$index:expr])? . $field:ident) => {
        const {
            use $crate::regs::$module::$register;
            let _: ($crate::regs::Reg<_>, _) = ($register $(.at($index))?, $register::$field);
            $crate::regs::Control::named(stringify!($register), 0 $(+ $index)?, stringify!($field))
                .expect("no register with this index has the field")
        }
    };
}

impl Control {
    /// Looks a field up by the name of its register's module, the register's index and its own
    /// name. A field that moves between revisions is found in each of them, whichever of its names
    /// is given. A call at run time links every definition.
    #[doc(hidden)]
    pub const fn named(register: &str, index: u16, field: &str) -> Option<Self> {
        let (mut found, mut files) = (None, DEFINITIONS);
        while let [file, later_files @ ..] = files {
            let mut defs = *file;
            while let [def, later_defs @ ..] = defs {
                let mut fields = if is_same_name(def.ident, register) { def.fields } else { &[] };
                while let [it, later_fields @ ..] = fields {
                    if is_same_name(it.name, field)
                        && it.first_index <= index
                        && index <= it.last_index
                    {
                        Self::add_places(&mut found, def, index, it);
                    }
                    fields = later_fields;
                }
                defs = later_defs;
            }
            files = later_files;
        }
        found
    }

    /// Adds the places that one definition gives to those `found` so far.
    const fn add_places(found: &mut Option<Self>, def: &RegisterDef, index: u16, field: &FieldDef) {
        let mut revisions = Revision::ALL.as_slice();
        while let &[revision, ref later @ ..] = revisions {
            if index < def.count(revision) && field.revisions.contains(revision) {
                let mut control = match *found {
                    Some(control) => control,
                    None => Self::without_places(def, index, field),
                };
                let (offset, low, width) = (def.place.offset(index), field.low, field.width);
                control.places[revision as usize] = BitRange { offset, low, width };
                *found = Some(control);
            }
            revisions = later;
        }
    }

    /// Returns a control with the properties of `field`, and no place in any revision yet.
    const fn without_places(def: &RegisterDef, index: u16, field: &FieldDef) -> Self {
        let is_by_port = matches!(def.block, Block::Xp) && def.count(Revision::R3) > 1;
        Self {
            places: [BitRange { offset: 0, low: 0, width: 0 }; 4],
            blocks: def.blocks(),
            highest: field.highest,
            ports: if is_by_port { index as u8 + 1 } else { 0 },
            owner: def.owner_of(field),
        }
    }

    /// Limits the control to the nodes that have this register layout.
    #[doc(hidden)]
    pub const fn within(self, block: Block) -> Self {
        Self { blocks: Blocks(self.blocks.0 & 1 << block as u32), ..self }
    }

    /// Returns which part of the driver sets the field. A configuration can set it by name only if
    /// that is [`Owner::Nobody`].
    pub const fn owner(&self) -> Owner {
        self.owner
    }

    pub(crate) const fn blocks(&self) -> Blocks {
        self.blocks
    }

    pub(crate) const fn place(&self, revision: Revision) -> Option<BitRange> {
        let bits = self.places[revision as usize];
        if bits.width == 0 { None } else { Some(bits) }
    }

    /// Returns the highest value that the field takes, in a revision where it has these `bits`.
    pub(crate) const fn highest(&self, bits: BitRange) -> u64 {
        if self.highest == 0 { bits.max() } else { self.highest as u64 }
    }

    /// Encodes the control as the C header has it. The owner is left out, because the header has
    /// only fields that have none.
    #[doc(hidden)]
    pub fn to_words(self) -> [u32; 5] {
        let [r0, r1, r2, r3] = self.places.map(|BitRange { offset, low, width }| {
            u32::from(offset) << 16 | u32::from(low) << 8 | u32::from(width)
        });
        [
            r0,
            r1,
            r2,
            r3,
            u32::from(self.highest) << 28 | u32::from(self.ports) << 24 | self.blocks.0,
        ]
    }

    /// Decodes the result of [`Self::to_words`]. It fails if the words name no bits, or bits that
    /// no register could have.
    #[doc(hidden)]
    pub fn from_words([r0, r1, r2, r3, rest]: [u32; 5]) -> Option<Self> {
        let bits = |word| BitRange {
            offset: (word >> 16) as u16,
            low: (word >> 8) as u8,
            width: word as u8,
        };
        let places: [BitRange; 4] = [bits(r0), bits(r1), bits(r2), bits(r3)];
        let fits =
            |it: &BitRange| it.offset.is_multiple_of(8) && it.low < 64 && it.width <= 64 - it.low;
        (places.iter().all(fits) && places.iter().any(|it| it.width != 0)).then_some(Self {
            places,
            blocks: Blocks(rest & 0xff_ffff),
            highest: (rest >> 28) as u8,
            ports: (rest >> 24) as u8 & 0xf,
            owner: Owner::Nobody,
        })
    }
}

/// Whether two names are the same, but for a suffix that marks an older position.
const fn is_same_name(one: &str, other: &str) -> bool {
    stem(one).eq_ignore_ascii_case(stem(other))
}
