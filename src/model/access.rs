//! What every register access goes through: alignment, power, security and access type.

use super::layout::Spec;
use super::{Finding, Model, Rule};
use crate::hw::bus::{Bus, Window};
use crate::hw::mesh::Node;
use crate::hw::regs::root::{por_cfgm_secure_access, por_cfgm_secure_register_groups_override};
use crate::hw::regs::{self, Block, Instance, Reg, RegArray, Register, Value, ccg_la, dn};

/// The security state of an access.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    /// Reaches every register.
    #[default]
    Secure,
    /// Reaches the Non-secure registers, and the groups that Secure firmware has opened.
    NonSecure,
}

/// One load or store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    /// The offset from the root.
    pub offset: u32,
    /// The size.
    pub bytes: u8,
    /// The security state.
    pub view: View,
    /// The guest's program counter, for the report.
    pub pc: Option<u64>,
}

/// An access that has reached a defined register, for the modules that give it its behaviour.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub access: Access,
    pub node: Node,
    pub register: Instance,
    /// The register before and after. A read leaves them equal.
    pub old: u64,
    pub new: u64,
    /// The value as the firmware wrote it.
    pub written: Option<u64>,
}

impl Hit {
    /// The values before and after, if the access is to `register`.
    pub fn on<R: Register>(&self, register: Reg<R>) -> Option<(Value<R>, Value<R>)> {
        let here = const { R::DEF.blocks() }.contains(self.register.block)
            && self.register.offset() == register.offset();
        here.then_some((Value::new(self.old), Value::new(self.new)))
    }

    /// The index and the values before and after, if the access is to a register of `array`.
    pub fn within<R: Register>(&self, array: RegArray<R>) -> Option<(u16, Value<R>, Value<R>)> {
        let index = self.register.index;
        let (old, new) =
            self.on(array.at(index)).filter(|_| index < array.len(self.register.revision))?;
        Some((index, old, new))
    }
}

impl Model {
    /// Performs a load. One that breaks a rule reads 0.
    pub fn read(&mut self, access: Access) -> u64 {
        let Some((node, spec)) = self.admit(access, None) else { return 0 };
        let offset = access.offset as u16 & !7;
        if let Some(Spec { instance: register, .. }) = spec {
            let value = self.raw(node, offset);
            self.before_read(&Hit {
                access,
                node,
                register,
                old: value,
                new: value,
                written: None,
            });
        }
        (self.raw(node, offset) & lanes(access)) >> (access.offset % 8 * 8)
    }

    /// Performs a store. Whatever part of it breaks a rule of access has no effect.
    pub fn write(&mut self, access: Access, value: u64) {
        let written = Some(value);
        let Some((node, spec)) = self.admit(access, written) else { return };
        let offset = access.offset as u16 & !7;
        let (old, lanes) = (self.raw(node, offset), lanes(access));
        let value = value << (access.offset % 8 * 8) & lanes;
        let Some(Spec { instance: register, defined_bits }) = spec else {
            return self.set_raw(node, offset, old & !lanes | value);
        };
        let new = match register.def.access {
            regs::Access::ReadOnly => return self.flag_access(access, written, Rule::ReadOnly),
            regs::Access::ReadWrite => old & !(lanes & defined_bits) | value & defined_bits,
            regs::Access::WriteOneToClear => old & !(value & defined_bits),
            regs::Access::WriteOnly => value & defined_bits,
        };
        let hit = &Hit { access, node, register, old, new, written };
        // A reserved bit that already read 1 may be written as 1, as a read-modify-write does.
        if let Some(rule) = self.misplaced_bits(hit, value & !old & !defined_bits) {
            self.flag(hit, rule);
        }
        if register.def.access != regs::Access::WriteOnly {
            self.set_raw(node, offset, new);
        }
        self.after_write(hit);
    }

    /// The node and register that an access reaches, if it reaches one.
    #[inline]
    fn admit(&mut self, access: Access, written: Option<u64>) -> Option<(Node, Option<Spec>)> {
        let rule = match self.page(access.offset) {
            _ if !matches!(access.bytes, 4 | 8)
                || !access.offset.is_multiple_of(access.bytes.into()) =>
            {
                Rule::Misaligned(access.bytes)
            }
            None => Rule::Hole,
            Some(page) if !page.powered => Rule::Unpowered,
            Some(page) => {
                let (node, spec) = self.owner(page, access.offset as u16);
                if access.view == View::Secure || self.is_open(node, spec.map(|spec| spec.instance))
                {
                    if spec.is_none() {
                        self.flag_access(access, written, Rule::NotModelled);
                    }
                    return Some((node, spec));
                }
                Rule::Denied
            }
        };
        self.flag_access(access, written, rule);
        None
    }

    /// Whether a Non-secure access reaches `register`.
    fn is_open(&self, node: Node, register: Option<Instance>) -> bool {
        let mode = self.peek(self.mesh().root(), por_cfgm_secure_access);
        match (mode.read(por_cfgm_secure_access::configure_secure_access), register) {
            (1, _) => true,
            (2, _) => false,
            (_, Some(register)) if register.is_secure() => {
                let groups = match register.block {
                    Block::Root => por_cfgm_secure_register_groups_override.offset(),
                    Block::CcgLa => ccg_la::por_ccla_secure_register_groups_override.offset(),
                    // Every other kind of node has it where the DVM node does.
                    _ => dn::por_dn_secure_register_groups_override.offset(),
                };
                register.opened_by().is_some_and(|bit| self.raw(node, groups) >> bit & 1 != 0)
            }
            _ => true,
        }
    }

    #[cold]
    fn flag_access(&mut self, access: Access, written: Option<u64>, rule: Rule) {
        let site = self.describe(access.offset);
        self.report.add(Finding { rule, site, written, pc: access.pc, count: 1 });
    }

    /// Reports that the access behind `hit` broke `rule`.
    pub(super) fn flag(&mut self, hit: &Hit, rule: Rule) {
        self.flag_access(hit.access, hit.written, rule);
    }

    /// Reports that the access behind `hit` broke `rule`, if `broken` is set.
    pub(super) fn flag_if(&mut self, broken: bool, hit: &Hit, rule: Rule) {
        if broken {
            self.flag(hit, rule);
        }
    }

    /// Reports that traffic broke `rule`, and blames the register at `offset` from the root.
    pub(super) fn flag_traffic(&mut self, rule: Rule, offset: u32, pc: Option<u64>) {
        self.flag_access(Access { pc, ..self.bus_access(offset, 8) }, None, rule);
    }

    fn bus_access(&self, offset: u32, bytes: u8) -> Access {
        Access { offset, bytes, view: self.view, pc: None }
    }
}

/// The bits of its 64-bit register that an aligned access covers.
fn lanes(access: Access) -> u64 {
    u64::MAX >> (64 - 8 * access.bytes) << (access.offset % 8 * 8)
}

impl Bus for Model {
    fn window(&self) -> Window {
        Window { base: self.system_address.unwrap_or(self.base), size: Window::MAX_SIZE }
    }

    fn read32(&mut self, offset: u32) -> u32 {
        self.read(self.bus_access(offset, 4)) as u32
    }

    fn write32(&mut self, offset: u32, value: u32) {
        self.write(self.bus_access(offset, 4), value.into());
    }

    fn read64(&mut self, offset: u32) -> u64 {
        self.read(self.bus_access(offset, 8))
    }

    fn write64(&mut self, offset: u32, value: u64) {
        self.write(self.bus_access(offset, 8), value);
    }

    fn barrier(&mut self) {}
}
