//! Typed names for registers, and access to one through tock-registers' interfaces.

use super::{RegisterDef, Revision};
use crate::hw::bus::Bus;
use core::cell::Cell;
use core::marker::PhantomData;
use tock_registers::interfaces::{Readable, Writeable};
use tock_registers::{LocalRegisterCopy, RegisterLongName, fields};

/// A field of register `R`. Its `val` drops high bits, so check a value's range first.
pub type Field<R> = fields::Field<u64, R>;
/// Values for some fields of register `R`.
pub type FieldValue<R> = fields::FieldValue<u64, R>;
/// A value read from register `R`.
pub type Value<R> = LocalRegisterCopy<u64, R>;

/// The marker type of a register.
pub trait Register: RegisterLongName + Copy {
    /// Everything that is known about it.
    #[doc(hidden)]
    const DEF: RegisterDef;
}

/// A register that takes writes.
pub trait Writable: Register {}

/// The name of the field that has a reserved value in `value`, if there is one. It is for a register
/// with just one field whose higher values are reserved.
pub(crate) fn reserved_field<R: Register>(value: Value<R>) -> Option<&'static str> {
    let field = const {
        let mut index = 0;
        while R::DEF.fields[index].highest == 0 {
            index += 1;
        }
        R::DEF.fields[index]
    };
    (value.get() >> field.low & field.max() > field.highest.into()).then_some(field.name)
}

/// The place of one register in its node.
#[derive(Clone, Copy, Debug)]
pub struct Reg<R> {
    index: u16,
    register: PhantomData<R>,
}

impl<R: Register> Reg<R> {
    pub(super) const DEFINED: Self = Self { index: 0, register: PhantomData };

    /// The offset from the node's base.
    #[inline]
    pub const fn offset(self) -> u16 {
        const { R::DEF.place }.offset(self.index)
    }

    /// Whether the register is known to exist in `revision`.
    #[inline]
    pub const fn exists_in(self, revision: Revision) -> bool {
        self.index < RegArray::<R>::DEFINED.len(revision)
    }

    /// The value after reset.
    #[inline]
    pub const fn reset_value(self, revision: Revision) -> u64 {
        match revision {
            Revision::R0 => const { R::DEF.reset_value(Revision::R0) },
            Revision::R3 => const { R::DEF.reset_value(Revision::R3) },
            _ => const { R::DEF.reset_value(Revision::R1) },
        }
    }
}

/// The place of an array of like registers.
#[derive(Clone, Copy, Debug)]
pub struct RegArray<R>(PhantomData<R>);

impl<R: Register> RegArray<R> {
    pub(super) const DEFINED: Self = Self(PhantomData);

    /// Register `index`. [`Cmn::register`](crate::Cmn::register) refuses one past the end.
    #[inline]
    pub const fn at(self, index: u16) -> Reg<R> {
        Reg { index, register: PhantomData }
    }

    /// How many registers are known in `revision`.
    #[inline]
    pub const fn len(self, revision: Revision) -> u16 {
        match revision {
            Revision::R0 => const { R::DEF.count(Revision::R0) },
            Revision::R1 => const { R::DEF.count(Revision::R1) },
            Revision::R2 => const { R::DEF.count(Revision::R2) },
            Revision::R3 => const { R::DEF.count(Revision::R3) },
        }
    }
}

/// Returns copy `number` of a field that repeats across its register. Each copy is a *lane*.
#[inline]
pub const fn lane<R: Register>(field: Field<R>, number: u16) -> Field<R> {
    let step = const { &R::DEF.steps() }[field.shift % 64];
    Field::new(field.mask, (field.shift + number as usize * step as usize) % 64)
}

/// Whether two registers have a field in the same place.
pub(crate) const fn alike<A: Register, B: Register>(a: Field<A>, b: Field<B>) -> bool {
    a.mask == b.mask && a.shift == b.shift
}

/// One register of one node, with tock-registers' `Readable` and `Writeable` methods.
pub struct Handle<'a, B, R> {
    /// tock-registers' traits take `&self`. A `Cell` lends the bus out, and unlike a `RefCell` it
    /// cannot panic.
    bus: Cell<Option<&'a mut B>>,
    offset: u32,
    register: PhantomData<R>,
}

impl<'a, B: Bus, R: Register> Handle<'a, B, R> {
    #[inline]
    pub(crate) fn new(bus: &'a mut B, offset: u32) -> Self {
        Self { bus: Cell::new(Some(bus)), offset, register: PhantomData }
    }

    #[inline]
    fn with_bus<T: Default>(&self, access: impl FnOnce(&mut B) -> T) -> T {
        let mut bus = self.bus.take();
        let result = bus.as_deref_mut().map(access);
        self.bus.set(bus);
        result.unwrap_or_default()
    }
}

impl<B: Bus, R: Register> Readable for Handle<'_, B, R> {
    type T = u64;
    type R = R;

    #[inline]
    fn get(&self) -> u64 {
        self.with_bus(|bus| match const { R::DEF.bits } {
            32 => bus.read32(self.offset).into(),
            _ => bus.read64(self.offset),
        })
    }
}

impl<B: Bus, R: Writable> Writeable for Handle<'_, B, R> {
    type T = u64;
    type R = R;

    #[inline]
    fn set(&self, value: u64) {
        self.with_bus(|bus| match const { R::DEF.bits } {
            32 => bus.write32(self.offset, value as u32),
            _ => bus.write64(self.offset, value),
        });
    }
}
