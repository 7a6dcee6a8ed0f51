//! Whether the revision has a setting, and whether this caller's writes would take effect.

use super::Session;
use super::slot::Slot;
use crate::driver::error::{Error, Setting};
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::dn::por_dn_aux_ctl;
use crate::hw::regs::hnf::por_hnf_cbusy_limit_ctl;
use crate::hw::regs::{FieldValue, Reg, Revision, Writable};

impl Session<'_> {
    pub(crate) fn require(&self, supported: bool, setting: Setting) -> Result<(), Error> {
        if supported {
            Ok(())
        } else {
            Err(Error::Unsupported { setting, revision: self.revision() })
        }
    }

    /// Fails unless the revision's address maps, power and links are established, and the caller is Secure.
    pub(crate) fn require_bring_up(&mut self, setting: Setting) -> Result<(), Error> {
        self.require(matches!(self.revision(), Revision::R1 | Revision::R3), setting)?;
        self.require_secure()
    }

    /// Fails unless the caller reaches Secure registers that no override group opens.
    pub(crate) fn require_secure(&mut self) -> Result<(), Error> {
        if !self.known_secure {
            // A home's limits are hardly ever zero, which spares the write that `require_access` may need.
            let home = self.mesh.homes().next();
            if home.is_none_or(|home| self.read(home, por_hnf_cbusy_limit_ctl).get() == 0) {
                self.require_access(
                    self.main_dn()?,
                    por_dn_aux_ctl,
                    por_dn_aux_ctl::disable_clk_gating.val(1),
                )?;
            }
            self.known_secure = true;
        }
        Ok(())
    }

    /// Fails unless the caller reaches `register`. A denied access reads zero, so a register that
    /// does read zero has the `harmless` bits set for a moment, to tell the two apart.
    #[inline(always)]
    pub(crate) fn require_access<R: Writable>(
        &mut self,
        node: Node,
        register: Reg<R>,
        harmless: FieldValue<R>,
    ) -> Result<(), Error> {
        self.probe(Slot::of(node, register), harmless.value)
    }

    /// The DVM node in the HN-D, or failing that any.
    pub(crate) fn main_dn(&self) -> Result<Node, Error> {
        let (kind, id) = (NodeKind::Dn, self.mesh.root().id());
        self.mesh
            .find(kind, id)
            .or_else(|| self.mesh.all(kind).next())
            .ok_or(Error::NoSuchNode { kind, id })
    }

    fn probe(&mut self, slot: Slot, harmless: u64) -> Result<(), Error> {
        if self.known_secure || self.load(slot) != 0 {
            return Ok(());
        }
        self.store(slot, harmless);
        if self.load(slot) == 0 {
            return Err(Error::AccessDenied(self.name(slot)));
        }
        self.store(slot, 0);
        Ok(())
    }
}
