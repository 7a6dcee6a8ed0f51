//! Whether the revision has a setting, and whether this caller's writes would take effect.

use super::address::Address;
use super::chip::Chip;
use crate::driver::error::{Error, Setting};
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::dn::por_dn_aux_ctl;
use crate::hw::regs::hnf::por_hnf_cbusy_limit_ctl;
use crate::hw::regs::{FieldValue, Reg, Writable};

impl Chip<'_> {
    /// Fails unless `supported` is true, which says that the mesh's revision has `setting`.
    pub fn require(&self, supported: bool, setting: Setting) -> Result<(), Error> {
        if supported {
            Ok(())
        } else {
            Err(Error::Unsupported { setting, revision: self.revision() })
        }
    }

    /// Fails unless the caller has Secure access. It tries registers that no override can open to a
    /// Non-secure caller.
    pub fn require_secure(&self) -> Result<(), Error> {
        // A denied read gives zero. A home's CBusy limits hardly ever are zero, so one read of them
        // usually settles the question without a write.
        let home = self.mesh.homes().next();
        if home.is_some_and(|home| self.read(home, por_hnf_cbusy_limit_ctl).get() != 0) {
            return Ok(());
        }
        let harmless = por_dn_aux_ctl::disable_clk_gating.val(1);
        self.require_access(self.main_dn()?, por_dn_aux_ctl, harmless)
    }

    /// Fails unless the caller can access `register`.
    ///
    /// A denied read gives zero. So if the register reads zero, this sets its `harmless` bits for a
    /// moment, and looks whether they stay.
    pub fn require_access<R: Writable>(
        &self,
        node: Node,
        register: Reg<R>,
        harmless: FieldValue<R>,
    ) -> Result<(), Error> {
        let register = Address::of(node, register);
        if self.load(register) == 0 {
            self.store(register, harmless.value);
            if self.load(register) == 0 {
                return Err(Error::AccessDenied(self.register_id(register)));
            }
            self.store(register, 0);
        }
        Ok(())
    }

    /// The DVM node in the HN-D, or the first one if the HN-D has none.
    pub fn main_dn(&self) -> Result<Node, Error> {
        let (kind, id) = (NodeKind::Dn, self.mesh.root().id());
        self.mesh
            .find(kind, id)
            .or_else(|| self.mesh.all(kind).next())
            .ok_or(Error::NoSuchNode { kind, id })
    }
}
