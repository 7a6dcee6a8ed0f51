//! The typed register blocks, under the hardware's names.
//!
//! Each register is a constant that locates it and a module of the same name that holds its
//! fields. [`Cmn::register`](crate::Cmn::register) joins one to a node. Homes keep r1's prefix
//! `por_hnf`, which r3 spells `cmn_hns`.
//!
//! Beside its bits, a field's page shows `only(..)` where it is not known in every revision, and
//! `lanes(count, step)` where it repeats; [`lane`] picks one. At this level nothing stops a write
//! to a field that the revision lacks. The calls on [`Cmn`](crate::Cmn) do.

#[macro_use]
mod define;
mod block;
mod catalogue;
mod control;
mod definition;
mod field;
mod instance;
mod outline;
mod owner;
mod revision;
mod typed;

pub mod ccg_ha;
pub mod ccg_la;
pub mod ccg_ra;
pub mod dn;
pub mod dtc;
pub mod hnf;
pub mod hnf_aux;
pub mod hnf_qos;
pub mod hnf_sam;
pub mod hni;
pub mod mpam;
pub mod mtu;
pub mod node;
pub mod pmu;
pub mod ras;
pub mod rnd;
pub mod rni;
pub mod rnsam;
pub mod root;
pub mod sbsx;
pub mod xp;

pub use block::{Block, Blocks};
pub use catalogue::{instances, instances_in};
pub(crate) use control::BitRange;
pub use control::Control;
pub use definition::{Access, Place, RegisterDef};
pub use field::FieldDef;
pub use instance::Instance;
pub(crate) use outline::each_readable;
pub use owner::Owner;
pub use revision::{Revision, Revisions};
pub use tock_registers::interfaces::{ReadWriteable, Readable, Writeable};
pub use typed::{Field, FieldValue, Handle, Reg, RegArray, Register, Value, Writable, lane};
pub(crate) use typed::{alike, reserved_field};
