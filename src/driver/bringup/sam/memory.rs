//! Which memory nodes each home gets, and what it is told of them.

use super::{Memory, Properties, Stripe, Target};
use crate::driver::error::{Error, Setting};
use crate::driver::old::{Checked, Session, one_of};
use crate::hw::decode::Striping;
use crate::hw::mesh::{Mesh, Node, NodeId, NodeKind};
use crate::hw::regs::hnf_sam::{
    por_hnf_sam_sn_properties as basic, por_hnf_sam_sn_properties1 as extended,
    por_hnf_sam_sn_properties2 as last_two,
};
use crate::hw::regs::lane;

pub(super) fn is_memory(mesh: &Mesh, id: NodeId) -> bool {
    let is = |kind| mesh.find(kind, id).is_some();
    is(NodeKind::SnF) || is(NodeKind::Sbsx) || is(NodeKind::Mtsx)
}

impl Target {
    pub(super) fn check(&self, session: &mut Session, setting: Setting) -> Checked {
        match &self.properties {
            _ if !is_memory(&session.mesh, self.id) => {
                session.refuse(Error::NotMemory { setting, id: self.id })
            }
            Some(it) if it.withhold_persistence && it.plain_persistence => {
                session.refuse(Error::ContraryProperties { id: self.id })
            }
            _ => Ok(()),
        }
    }

    /// Writes its properties to lane `number` of the two registers that hold eight nodes'.
    pub(super) fn write_properties(&self, session: &mut Session, &home: &Node, number: u16) {
        if let Some(bits) = self.properties.as_ref().map(Properties::packed) {
            session.set_bits(home, basic, lane(basic::_128b, number), 6, bits);
            session.set_bits(
                home,
                extended,
                lane(extended::is_chie, number),
                Properties::BITS - 6,
                bits >> 6,
            );
        }
    }
}

impl Properties {
    pub(super) const BITS: u32 = 9;

    /// As adjacent bits. Every register has them in this order.
    pub(super) fn packed(&self) -> u32 {
        let flags = [
            self.narrow,
            self.forward_maintenance,
            self.withhold_persistence,
            self.plain_persistence,
            self.chi_c,
            self.ordered_data,
            self.chi_e,
            self.second_group,
            self.no_metadata,
        ];
        flags.iter().rfold(0, |bits, &flag| bits << 1 | u32::from(flag))
    }
}

impl Stripe<'_> {
    fn check(&self, session: &mut Session) -> Checked {
        session.check_homes(&self.homes)?;
        let ways = self.targets.len().min(u16::MAX.into()) as u16;
        session.adopt(one_of(Setting::Stripe, ways, &[1, 2, 3, 4, 5, 6, 8]))?;
        for (index, target) in self.targets.iter().enumerate() {
            target.check(session, Setting::Stripe)?;
            if self.targets.iter().take(index).any(|earlier| earlier.id == target.id) {
                return session
                    .refuse(Error::RepeatedNode { setting: Setting::Stripe, id: target.id });
            }
        }
        let needed = match self.targets.len() {
            3 => 2,
            5 | 6 => 3,
            _ => 0,
        };
        let rising = self
            .top_bits
            .iter()
            .try_fold(27, |below, &bit| (below < bit && bit <= 47).then_some(bit))
            .is_some();
        if self.top_bits.len() != usize::from(needed) || !rising || needed == 0 && self.invert {
            return session.refuse(Error::BadTopBits { ways: self.targets.len() as u8, needed });
        }
        session.mesh_at_most(
            Setting::StripeShift,
            self.shift.into(),
            if needed == 0 { 0 } else { 5 },
        )
    }
}

impl<'a> Memory<'a> {
    pub(super) fn check(&self, session: &mut Session) -> Checked {
        let mesh = session.mesh;
        match *self {
            Self::Spread(targets) => {
                let homes = mesh.built_homes().len();
                if targets.is_empty() || !homes.is_multiple_of(targets.len()) {
                    return session.refuse(Error::UnevenSpread {
                        targets: targets.len() as u16,
                        homes: homes as u16,
                    });
                }
                targets.iter().try_for_each(|target| target.check(session, Setting::Memory))?;
                mesh.homes().try_for_each(|home| {
                    session.at_most(
                        home,
                        Setting::HomeLogicalId,
                        home.logical_id().into(),
                        homes as u32 - 1,
                    )
                })
            }
            Self::Striped(stripes) => {
                stripes.iter().try_for_each(|stripe| stripe.check(session))?;
                mesh.homes().try_for_each(|home| {
                    match stripes.iter().filter(|it| it.homes.contains(mesh, home.id())).count() {
                        1 => Ok(()),
                        _ => session.refuse(Error::NotInOneStripe { home: home.id() }),
                    }
                })
            }
        }
    }

    /// The stripe of `home`, if there are stripes.
    fn stripe(&self, mesh: &Mesh, home: &Node) -> Option<&'a Stripe<'a>> {
        let Self::Striped(stripes) = self else { return None };
        stripes.iter().find(|stripe| stripe.homes.contains(*mesh, home.id()))
    }

    fn targets(&self, mesh: &Mesh, home: &Node) -> &'a [Target] {
        let found = match self {
            Self::Spread(targets) => (usize::from(home.logical_id()) * targets.len())
                .checked_div(mesh.built_homes().len())
                .and_then(|index| targets.get(index))
                .map(core::slice::from_ref),
            Self::Striped(_) => self.stripe(mesh, home).map(|stripe| stripe.targets),
        };
        found.unwrap_or_default()
    }

    pub(super) fn striping(&self, mesh: &Mesh, home: &Node) -> Striping {
        let targets = self.targets(mesh, home);
        let mut striping = Striping { ways: targets.len() as u8, ..Striping::NONE };
        striping.nodes.iter_mut().zip(targets).for_each(|(node, target)| *node = target.id);
        if let Some(stripe) = self.stripe(mesh, home) {
            let bit = |n: usize| stripe.top_bits.get(n).copied().unwrap_or(0);
            (striping.top_bits, striping.invert, striping.shift) =
                ([bit(0), bit(1), bit(2)], stripe.invert, stripe.shift);
        }
        striping
    }

    pub(super) fn write(&self, session: &mut Session, home: &Node) {
        self.striping(&session.mesh, home).write(session, home);
        for (number, target) in (0..).zip(self.targets(&session.mesh, home)) {
            match (number, &target.properties) {
                (..6, _) => target.write_properties(session, home, number),
                (_, Some(properties)) => {
                    let first = lane(last_two::_128b, number - 6);
                    session.set_bits(*home, last_two, first, Properties::BITS, properties.packed());
                }
                _ => {}
            }
        }
    }
}
