//! The section that divides the requesters among the DNs.

use cmn700::dvm::{Area, Domain, Domains};
use cmn700::{AnyTuning, NodeId};

use super::{Settings, cmn700_tuning_kind};
use crate::error::{Misuse, Name};
use crate::scratch::Scratch;
use crate::values::{cmn700_list, cmn700_optional, cmn700_rectangle, either, required};

/// A DVM node (DN), and the crosspoints whose RN-Fs, RN-Ds and gateways it serves.
#[repr(C)]
pub struct cmn700_domain {
    /// The DN's node ID.
    pub dn: u16,
    /// The crosspoints. Together they must be in one piece, and include the DN's own.
    pub area: cmn700_list<cmn700_rectangle>,
}

impl cmn700_domain {
    fn get(&self) -> Result<Domain, Misuse> {
        let rectangles = self.area.all(Name::DomainArea)?.iter();
        let area =
            rectangles.fold(Area::NONE, |area, it| area.rectangle(it.from.into(), it.to.into()));
        Ok(Domain { dn: NodeId(self.dn), area })
    }
}

/// How the requesters are divided among the DNs.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum cmn700_division {
    /// The DN in the HN-D serves every requester.
    CMN700_DOMAINS_SINGLE = 2,
    /// Each crosspoint goes to a DN near it, and all gateways go to the same DN.
    CMN700_DOMAINS_NEAREST,
}

/// Which DN passes DVM operations on to which requesters. Set either `division` or `list`.
#[repr(C)]
pub struct cmn700_domains {
    pub division: cmn700_optional<cmn700_division>,
    /// A DN that is not in this list serves nobody.
    pub list: cmn700_list<cmn700_domain>,
}

impl Settings for cmn700_domains {
    fn section<'s>(&'s self, scratch: &mut Scratch<'s>) -> Result<AnyTuning<'s>, Misuse> {
        let by_rule = choose!(self.division, Name::DomainsDivision, cmn700_division {
            CMN700_DOMAINS_SINGLE => Domains::Single,
            CMN700_DOMAINS_NEAREST => Domains::Nearest,
        });
        let listed =
            scratch.table(&self.list, Name::DomainsList, |it, _| it.get())?.map(Domains::List);
        let domains = either(by_rule, listed, Name::DivisionAndList)?;
        let domains = required(domains, Name::DomainsList)?;
        scratch.keep(domains).map(AnyTuning::from)
    }
}

#[unsafe(no_mangle)]
pub static cmn700_domains_kind: cmn700_tuning_kind = cmn700_tuning_kind::of::<cmn700_domains>();
