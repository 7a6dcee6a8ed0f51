//! `[dvm]`

use crate::NodeId;
use crate::dvm::{Area, Domain, Domains, Dvm, Filter, Scope, Targets};
use anyhow::Result;
use serde::Deserialize;

use super::homes::Rectangle;
use super::values::{Never, Number, Shaped, each, list, optional};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Table {
    early_completion: Option<bool>,
    gateway_early_completion: Option<bool>,
    broadcast_inner: Option<bool>,
    broadcast_outer: Option<bool>,
    local_on_filter_miss: Option<bool>,
    scope: Option<ScopeWord>,
    rnd_icache_filter: Option<bool>,
    open_filters: Option<bool>,
    filter: Option<Vec<FilterTable>>,
    domains: Option<Shaped<DomainsWord, Vec<DomainTable>, Never>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum DomainsWord {
    Single,
    Nearest,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DomainTable {
    dn: Number,
    area: Vec<Rectangle>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ScopeWord {
    System,
    Chip,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FilterTable {
    vmid: Number,
    mask: Option<Number>,
    #[serde(default)]
    rnf: Vec<Number>,
    #[serde(default)]
    rnd: Vec<Number>,
    #[serde(default)]
    gateways: Vec<Number>,
}

impl Table {
    pub fn section(&self) -> Result<(Dvm<'static>, Option<Domains<'static>>)> {
        let filters = self.filter.as_ref().map(|filters| each(filters, FilterTable::filter));
        let dvm = Dvm {
            early_completion: self.early_completion,
            gateway_early_completion: self.gateway_early_completion,
            broadcast_inner: self.broadcast_inner,
            broadcast_outer: self.broadcast_outer,
            local_on_filter_miss: self.local_on_filter_miss,
            scope: self.scope.map(|scope| match scope {
                ScopeWord::System => Scope::System,
                ScopeWord::Chip => Scope::Chip,
            }),
            rnd_icache_filter: self.rnd_icache_filter,
            open_filters: self.open_filters,
            filters: filters.transpose()?,
        };
        let domains = match &self.domains {
            None => None,
            Some(Shaped::Word(DomainsWord::Single)) => Some(Domains::Single),
            Some(Shaped::Word(DomainsWord::Nearest)) => Some(Domains::Nearest),
            Some(Shaped::List(tables)) => Some(Domains::List(each(tables, DomainTable::domain)?)),
            Some(Shaped::Table(never)) => match *never {},
        };
        Ok((dvm, domains))
    }
}

impl DomainTable {
    fn domain(&self) -> Result<Domain> {
        let rectangles = each(&self.area, |rectangle| rectangle.corners("dvm.domains.area"))?;
        let area = rectangles.iter().fold(Area::NONE, |area, &[from, to]| area.rectangle(from, to));
        Ok(Domain { dn: NodeId(self.dn.fit("dvm.domains.dn")?), area })
    }
}

impl FilterTable {
    fn filter(&self) -> Result<Filter> {
        Ok(Filter {
            vmid: self.vmid.fit("dvm.filter.vmid")?,
            mask: optional(self.mask, "dvm.filter.mask")?.unwrap_or(u16::MAX),
            targets: (Targets::NONE.rnf(list(&self.rnf, "dvm.filter.rnf")?))
                .rnd(list(&self.rnd, "dvm.filter.rnd")?)
                .gateways(list(&self.gateways, "dvm.filter.gateways")?),
        })
    }
}
