//! What a DN's registers say of an operation: whom it goes to, and when it completes.

use super::{Kind, Operation, Pages, Shareability};
use crate::hw::decode::dvm::{self as decode, DnControls, FILTER_SLOTS, Targets};
use crate::hw::mesh::Node;
use crate::hw::regs::Value;
use crate::hw::regs::dn::*;
use crate::hw::regs::rnsam::rnsam_status;
use crate::model::Model;

/// One DN's registers.
pub(super) struct Dn<'a> {
    model: &'a Model,
    pub node: Node,
    cfg: Value<por_dn_cfg_ctl::Register>,
    aux: Value<por_dn_aux_ctl::Register>,
    controls: DnControls,
}

/// Whom a DN snoops for one operation, and whom it spares.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub targets: Targets,
    /// The first VMID filter that matched, if the filters left anybody out.
    pub filter: Option<u16>,
    pub spares_rnds: bool,
    pub stays_on_chip: bool,
}

impl<'a> Dn<'a> {
    pub fn new(model: &'a Model, node: Node) -> Self {
        let (cfg, aux) = (model.peek(node, por_dn_cfg_ctl), model.peek(node, por_dn_aux_ctl));
        let controls = decode::Dn::new(model.reader(node), model.revision()).controls();
        Self { model, node, cfg, aux, controls }
    }

    /// Returns the index of the DN that `sender` sends to, among the chip's DNs.
    pub fn serving(model: &Model, sender: Node) -> Option<usize> {
        let mut dns = model.dvm.dns.iter().map(|(dn, _)| *dn);
        if let Some(sam) = model.sam_of(sender.id()) {
            let id = model.peek(sam, rnsam_status).read(rnsam_status::dn_nodeid);
            return dns.position(|dn| u64::from(dn.id().0) == id);
        }
        // A sender with no RN-SAM in the mesh is taken to name the right DN.
        let serves = |dn| Dn::new(model, dn).domain().contains(sender.kind(), sender.logical_id());
        dns.clone()
            .position(serves)
            .or_else(|| dns.position(|dn| dn.id() == model.mesh().root().id()))
    }

    fn decoder(&self) -> decode::Dn<impl Fn(u16) -> u64> {
        decode::Dn::new(self.model.reader(self.node), self.model.revision())
    }

    pub fn is_alone(&self) -> bool {
        self.aux.is_set(por_dn_aux_ctl::disable_ddn)
    }

    pub fn domain(&self) -> Targets {
        let everyone = self.model.dvm.present;
        if self.is_alone() {
            return everyone;
        }
        self.decoder().members().intersection(&everyone)
    }

    pub fn completes_early(&self) -> bool {
        self.controls.early_completion == Some(true)
    }

    /// How many operations may have snoops in flight.
    pub fn snoop_limit(&self) -> u8 {
        let settable = self.model.revision().features().dvm_snoop_limit;
        4 << if settable { self.cfg.read(por_dn_cfg_ctl::txsnp_pend_cnt) } else { 0 }
    }

    pub fn terminates(&self, operation: &Operation) -> bool {
        matches!(operation.pages, Pages::Range { .. })
            && self.cfg.is_set(por_dn_cfg_ctl::enable_8_4_termination)
    }

    /// Chooses whom to snoop for `operation`. `None` stands for a Sync, which is never filtered.
    pub fn choose(&self, operation: Option<&Operation>) -> Choice {
        let targets = self.domain();
        let mut choice = Choice { targets, filter: None, spares_rnds: false, stays_on_chip: false };
        let Some(operation) = operation else { return choice };
        let broadcast = match operation.shareability {
            Shareability::Inner => self.controls.broadcast_inner,
            Shareability::Outer => self.controls.broadcast_outer,
        };
        choice.stays_on_chip = broadcast == Some(false);
        let filtering = !self.aux.is_set(por_dn_aux_ctl::disable_vmf);
        match operation.filterable_vmid().filter(|_| filtering).map(|vmid| self.filter(vmid)) {
            Some(Some((slot, matched))) if !matched.is_empty() => {
                choice.targets = targets.intersection(&matched);
                choice.filter = (choice.targets != targets).then_some(slot);
            }
            Some(None) => {
                choice.stays_on_chip |= self.controls.local_on_filter_miss == Some(true);
            }
            _ => {}
        }
        choice.spares_rnds = operation.kind != Kind::Tlbi
            && self.controls.rnd_icache_filter == Some(true)
            && !targets.intersection(&Targets::RNDS).is_empty();
        if choice.spares_rnds {
            choice.targets = choice.targets.without(&Targets::RNDS);
        }
        if choice.stays_on_chip {
            choice.targets = choice.targets.without(&Targets::GATEWAYS);
        }
        choice
    }

    /// The first filter that matches `vmid`, and the targets of all that do.
    fn filter(&self, vmid: u16) -> Option<(u16, Targets)> {
        let dn = self.decoder();
        let matching =
            (0..FILTER_SLOTS).filter(|&slot| dn.pattern(slot).is_some_and(|it| it.matches(vmid)));
        let targets = matching.map(|slot| (slot, dn.targets(slot)));
        targets.reduce(|(first, all), (_, more)| (first, all.union(&more)))
    }
}
