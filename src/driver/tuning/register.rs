//! Access to any one register, for the bits that no section sets.

use crate::driver::engine::Cmn;
use crate::driver::error::{Error, RegisterId};
use crate::hw::bus::Bus;
use crate::hw::mesh::Node;
use crate::hw::regs::{Block, Handle, Reg, Register};

impl<B: Bus> Cmn<'_, B> {
    /// Returns a handle that reads and writes one register of one node. It fails unless that kind of
    /// node has the register in this revision.
    ///
    /// ```
    /// # use cmn700::{Bus, Cmn, Error, mesh::NodeKind};
    /// use cmn700::regs::{ReadWriteable, dn::por_dn_aux_ctl};
    ///
    /// # fn example(cmn: &mut Cmn<impl Bus>) -> Result<(), Error> {
    /// for dn in cmn.mesh().all(NodeKind::Dn) {
    ///     cmn.register(dn, por_dn_aux_ctl)?.modify(por_dn_aux_ctl::disable_clk_gating.val(1));
    /// }
    /// # Ok(()) }
    /// ```
    #[inline]
    pub fn register<R: Register>(
        &mut self,
        node: Node,
        register: Reg<R>,
    ) -> Result<Handle<'_, B, R>, Error> {
        let blocks = const { R::DEF.blocks() };
        let (block, revision) = (node.kind().block(), self.mesh().revision());
        match node.offset() {
            Some(_)
                if (blocks.contains(Block::Any) || blocks.contains(block))
                    && register.exists_in(revision) =>
            {
                Ok(Handle::new(self.bus(), node.address(register.offset())))
            }
            _ => Err(Error::NoSuchRegister(RegisterId::new(node, register.offset(), revision))),
        }
    }
}
