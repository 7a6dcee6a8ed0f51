//! Which memory nodes each home gets, and what it is told of them.

use super::striping::Striping;
use super::{Memory, Properties, Stripe, Target};
use crate::driver::{Session, check_range, one_of};
use crate::error::{Error, Setting};
use crate::mesh::{Mesh, Node, NodeId, NodeKind};
use crate::regs::hnf_sam::{
    por_hnf_sam_sn_properties as basic, por_hnf_sam_sn_properties1 as extended,
    por_hnf_sam_sn_properties2 as last_two,
};
use crate::regs::{Field, FieldValue, Register, lane};

pub(super) fn is_memory(mesh: Mesh, id: NodeId) -> bool {
    [NodeKind::SnF, NodeKind::Sbsx, NodeKind::Mtsx]
        .into_iter()
        .any(|kind| mesh.find(kind, id).is_some())
}

impl Target {
    pub(super) fn check(&self, mesh: Mesh, setting: Setting) -> Result<(), Error> {
        match self.properties {
            _ if !is_memory(mesh, self.id) => Err(Error::NotMemory { setting, id: self.id }),
            Some(it) if it.withhold_persistence && it.plain_persistence => {
                Err(Error::ContraryProperties { id: self.id })
            }
            _ => Ok(()),
        }
    }

    /// Writes its properties to lane `number` of the two registers that hold eight nodes'.
    pub(super) fn write_properties(&self, session: &mut Session, home: Node, number: u16) {
        if let Some(properties) = self.properties {
            session.set(home, basic, properties.bits(0..6, lane(basic::_128b, number)));
            session.set(home, extended, properties.bits(6..9, lane(extended::is_chie, number)));
        }
    }
}

impl Properties {
    /// Some of the nine, as adjacent bits from `first` up. Every register has them in this order.
    #[inline(always)]
    pub(super) fn bits<R: Register>(
        self,
        which: core::ops::Range<u8>,
        first: Field<R>,
    ) -> FieldValue<R> {
        FieldValue::<R>::new(
            (1 << which.len()) - 1,
            first.shift,
            (self.packed() >> which.start).into(),
        )
    }

    fn packed(self) -> u16 {
        let Self {
            narrow,
            forward_maintenance,
            withhold_persistence,
            plain_persistence,
            chi_c,
            ordered_data,
            chi_e,
            second_group,
            no_metadata,
        } = self;
        let flags = [
            narrow,
            forward_maintenance,
            withhold_persistence,
            plain_persistence,
            chi_c,
            ordered_data,
            chi_e,
            second_group,
            no_metadata,
        ];
        flags.into_iter().rev().fold(0, |bits, flag| bits << 1 | u16::from(flag))
    }
}

impl Stripe<'_> {
    fn check(&self, mesh: Mesh) -> Result<(), Error> {
        self.homes.check(mesh)?;
        one_of(
            Setting::Stripe,
            self.targets.len().min(u16::MAX.into()) as u16,
            &[1, 2, 3, 4, 5, 6, 8],
        )?;
        for (index, target) in self.targets.iter().enumerate() {
            target.check(mesh, Setting::Stripe)?;
            if self.targets.iter().take(index).any(|earlier| earlier.id == target.id) {
                return Err(Error::RepeatedNode { setting: Setting::Stripe, id: target.id });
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
            return Err(Error::BadTopBits { ways: self.targets.len() as u8, needed });
        }
        check_range(
            mesh.root(),
            Setting::StripeShift,
            self.shift.into(),
            0,
            if needed == 0 { 0 } else { 5 },
        )
    }
}

impl<'a> Memory<'a> {
    pub(super) fn check(&self, mesh: Mesh) -> Result<(), Error> {
        match *self {
            Self::Spread(targets) => {
                let homes = mesh.built_homes().len();
                if targets.is_empty() || !homes.is_multiple_of(targets.len()) {
                    return Err(Error::UnevenSpread {
                        targets: targets.len() as u16,
                        homes: homes as u16,
                    });
                }
                targets.iter().try_for_each(|target| target.check(mesh, Setting::Memory))?;
                let last = (homes as u32).saturating_sub(1);
                mesh.homes().try_for_each(|home| {
                    check_range(home, Setting::HomeLogicalId, home.logical_id().into(), 0, last)
                })
            }
            Self::Striped(stripes) => {
                stripes.iter().try_for_each(|stripe| stripe.check(mesh))?;
                let astray = mesh.homes().find(|home| {
                    stripes.iter().filter(|it| it.homes.contains(mesh, home.id())).count() != 1
                });
                astray.map_or(Ok(()), |home| Err(Error::NotInOneStripe { home: home.id() }))
            }
        }
    }

    /// The stripe of `home`, which for a spread has one target.
    fn stripe(&self, mesh: Mesh, home: Node) -> Stripe<'a> {
        let found = match *self {
            Self::Spread(targets) => (usize::from(home.logical_id()) * targets.len())
                .checked_div(mesh.built_homes().len())
                .and_then(|index| targets.get(index))
                .map(|target| Stripe::new(core::slice::from_ref(target))),
            Self::Striped(stripes) => {
                stripes.iter().find(|stripe| stripe.homes.contains(mesh, home.id())).copied()
            }
        };
        found.unwrap_or(Stripe::new(&[]))
    }

    pub(super) fn striping(&self, mesh: Mesh, home: Node) -> Striping {
        let Stripe { targets, top_bits, invert, shift, .. } = self.stripe(mesh, home);
        let mut striping =
            Striping { ways: targets.len() as u8, invert, shift, ..Striping::direct(NodeId(0)) };
        striping.nodes.iter_mut().zip(targets).for_each(|(node, target)| *node = target.id.0);
        striping.top_bits.iter_mut().zip(top_bits).for_each(|(held, &bit)| *held = bit);
        striping
    }

    pub(super) fn write(&self, session: &mut Session, home: Node) {
        self.striping(session.mesh, home).write(session, home);
        for (number, target) in (0..).zip(self.stripe(session.mesh, home).targets) {
            match (number, target.properties) {
                (..6, _) => target.write_properties(session, home, number),
                (_, Some(properties)) => session.set(
                    home,
                    last_two,
                    properties.bits(0..9, lane(last_two::_128b, number - 6)),
                ),
                _ => {}
            }
        }
    }
}
