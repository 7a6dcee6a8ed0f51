//! One field, with its place in every revision and without its name.

use super::catalogue::DEFINITIONS;
use super::field::stem;
use super::{Block, Blocks, FieldDef, Owner, RegisterDef, Revision};

/// A field of a register, wherever each revision has it. [`control!`](crate::control) makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Control {
    /// By revision.
    places: [Bits; 4],
    blocks: Blocks,
    /// As in [`FieldDef`].
    highest: u8,
    /// The ports that a crosspoint needs to have the register.
    pub(crate) ports: u8,
    owner: Owner,
}

/// Some adjacent bits of a node's register, or with no width none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits {
    pub offset: u16,
    pub low: u8,
    width: u8,
}

impl Bits {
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
    /// The field of register `index` in the module called `register`. One that moves between
    /// revisions is found in each, under any of its names. At run time this links every definition.
    #[doc(hidden)]
    pub const fn named(register: &str, index: u16, field: &str) -> Option<Self> {
        let (mut found, mut files) = (None, DEFINITIONS);
        while let [file, later_files @ ..] = files {
            let mut defs = *file;
            while let [def, later_defs @ ..] = defs {
                let mut fields = if is_same(def.ident, register) { def.fields } else { &[] };
                while let [it, later_fields @ ..] = fields {
                    if is_same(it.name, field) && it.first_index <= index && index <= it.last_index
                    {
                        Self::add(&mut found, def, index, it);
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
    const fn add(found: &mut Option<Self>, def: &RegisterDef, index: u16, field: &FieldDef) {
        let mut revisions = Revision::ALL.as_slice();
        while let &[revision, ref later @ ..] = revisions {
            if index < def.count(revision) && field.revisions.contains(revision) {
                let mut control = match *found {
                    Some(control) => control,
                    None => Self::nowhere(def, index, field),
                };
                let (offset, low, width) = (def.place.offset(index), field.low, field.width);
                control.places[revision as usize] = Bits { offset, low, width };
                *found = Some(control);
            }
            revisions = later;
        }
    }

    const fn nowhere(def: &RegisterDef, index: u16, field: &FieldDef) -> Self {
        let is_by_port = matches!(def.block, Block::Xp) && def.count(Revision::R3) > 1;
        Self {
            places: [Bits { offset: 0, low: 0, width: 0 }; 4],
            blocks: def.blocks(),
            highest: field.highest,
            ports: if is_by_port { index as u8 + 1 } else { 0 },
            owner: def.owner_of(field),
        }
    }

    /// The same in the nodes of one block alone.
    #[doc(hidden)]
    pub const fn within(self, block: Block) -> Self {
        Self { blocks: Blocks(self.blocks.0 & 1 << block as u32), ..self }
    }

    /// Who sets it. A configuration can name it only if that is [`Owner::Nobody`].
    pub const fn owner(&self) -> Owner {
        self.owner
    }

    pub(crate) const fn blocks(&self) -> Blocks {
        self.blocks
    }

    pub(crate) const fn place(&self, revision: Revision) -> Option<Bits> {
        let bits = self.places[revision as usize];
        if bits.width == 0 { None } else { Some(bits) }
    }

    /// The highest value that it takes, where it has these `bits`.
    pub(crate) const fn highest(&self, bits: Bits) -> u64 {
        if self.highest == 0 { bits.max() } else { self.highest as u64 }
    }

    /// As the C header has it. The owner is left out, since the header has only the free ones.
    #[doc(hidden)]
    pub fn to_words(self) -> [u32; 5] {
        let [r0, r1, r2, r3] = self.places.map(|Bits { offset, low, width }| {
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

    /// The reverse, unless the words name no bits, or bits that no register could have.
    #[doc(hidden)]
    pub fn from_words([r0, r1, r2, r3, rest]: [u32; 5]) -> Option<Self> {
        let bits =
            |word| Bits { offset: (word >> 16) as u16, low: (word >> 8) as u8, width: word as u8 };
        let places: [Bits; 4] = [bits(r0), bits(r1), bits(r2), bits(r3)];
        let fits =
            |it: &Bits| it.offset.is_multiple_of(8) && it.low < 64 && it.width <= 64 - it.low;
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
const fn is_same(one: &str, other: &str) -> bool {
    stem(one).eq_ignore_ascii_case(stem(other))
}
