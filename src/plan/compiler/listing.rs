//! A plan's steps, by register name.

use std::collections::BTreeMap;
use std::fmt;

use super::legend::Legend;
use crate::host::fields::fields;
use crate::hw::mesh::NodeKind;
use crate::hw::regs::{self, Block, Instance, Revision};
use crate::model::Model;
use crate::plan::format::{Fact, Part, Sizes};
use crate::plan::step::{Action, Reader, Step, field};
use crate::plan::{Cause, Error, Plan, Site};

/// The parts that every variant has, and what each is for.
const PARTS: [(Part, &str); 17] = [
    (Part::NonSecure, "Refused as Non-secure if"),
    (Part::Premises, "Refused unless"),
    (Part::Fresh, "The mesh is as reset left it if"),
    (Part::Unused, "The maps are unused if"),
    (Part::CanFinish, "A call that was cut off can be finished if"),
    (Part::NotCutOff, "No call was cut off if"),
    (Part::NoRemoteRanges, "The I/O ranges may change if"),
    (Part::LinksDown, "The gateways may change if"),
    (Part::Power, "Power"),
    (Part::BeginFirstMap, "Before the tables, if the maps are unused"),
    (Part::Stall, "Before the tables, if the maps are in use"),
    (Part::DramMap, "The map, which may change only while unused"),
    (Part::IoRanges, "The I/O ranges outside DRAM, and the other slots"),
    (Part::GatewayTables, "The gateways"),
    (Part::EndFirstMap, "After the tables, if the maps were unused"),
    (Part::Release, "After the tables, if the maps were in use"),
    (Part::Tuning, "Tuning"),
];

/// A plan as text.
pub struct Listing {
    /// Its variants.
    pub variants: Vec<VariantListing>,
}

/// One variant as text.
pub struct VariantListing {
    /// The revision that it is for.
    pub revision: Revision,
    legend: Legend,
    nodes: usize,
    sizes: Option<Sizes>,
    /// Each part's heading, and its steps.
    parts: Vec<(String, Vec<Line>)>,
}

struct Line {
    /// The number of the step's part, and of the step in that part.
    number: (u16, u16),
    nodes: String,
    /// What is done, and to which registers.
    text: String,
}

impl Listing {
    /// Lists the plan in `bytes`. It fails if they are damaged, or in another format.
    pub fn of(bytes: &[u8]) -> Result<Self, Error> {
        let plan = Plan::new(bytes);
        plan.check_bytes()?;
        // A damaged file can name one long part thousands of times, so the work is bounded.
        let mut budget = 1 << 20;
        let variants = (0..plan.variant_count())
            .map(|number| VariantListing::of(&plan.variant(number), &mut budget));
        Ok(Self { variants: variants.collect::<Option<_>>().ok_or(Cause::Damaged)? })
    }
}

impl VariantListing {
    /// Each entry and step that is read takes one from `budget`.
    fn of(plan: &Plan, budget: &mut usize) -> Option<Self> {
        let list =
            |at| (0..plan.array_item(at, 0).into()).map(move |n: usize| plan.array_item(at, 1 + n));
        let own = plan.fact(Fact::Legend);
        let common = plan.array_item(own, 1 + list(own).len());
        let entries = Vec::from_iter(list(common).chain(list(own)));
        let gateways = usize::from(plan.fact(Fact::GatewayCount));
        *budget = budget.checked_sub(entries.len() + gateways)?;
        let mut names =
            Names { legend: Legend::from_entries(&entries)?, registers: BTreeMap::new() };
        let links = (0..gateways).flat_map(|gateway| {
            [(Part::Handshake, "Link"), (Part::RemoteRange, "Range")]
                .map(|(part, what)| (part, gateway, format!("{what} of gateway {gateway}")))
        });
        let mut parts = Vec::new();
        for (part, gateway, heading) in
            PARTS.map(|(part, heading)| (part, 0, heading.into())).into_iter().chain(links)
        {
            let (entry, mut lines) = (part.number(gateway), Vec::new());
            let mut reader = Reader::new(plan, entry);
            for number in (1..u16::MAX).map(|step| (entry as u16, step)) {
                *budget = budget.checked_sub(1)?;
                match reader.next() {
                    Action::End => break,
                    Action::Barrier => {
                        lines.push(Line { number, nodes: String::new(), text: "barrier".into() })
                    }
                    action => lines.push(names.line(number, action, &reader.step, gateway)?),
                }
            }
            parts.push((heading, lines));
        }
        let legend = names.legend;
        Some(Self {
            revision: legend.revision,
            legend,
            nodes: plan.nodes(),
            sizes: plan.dram_sizes(),
            parts,
        })
    }

    /// Makes `mesh` into this variant's chip, with its address and its harvested and external nodes.
    pub fn prepare(&self, mesh: Model) -> Model {
        self.legend.prepare(mesh)
    }

    /// What the step at `site` does.
    pub fn step(&self, site: Site) -> Option<&str> {
        let mut lines = self.parts.iter().flat_map(|(_, lines)| lines);
        lines.find(|line| line.number == (site.part, site.step)).map(|line| &*line.text)
    }

    /// The DRAM sizes that it takes, if that is a parameter.
    pub fn dram_sizes(&self) -> Option<String> {
        let Sizes { least, most, step, .. } = self.sizes?;
        Some(match step {
            0 => format!("from {least:#x} to {most:#x}, in powers of two"),
            _ => format!("from {least:#x} to {most:#x}, in steps of {step:#x}"),
        })
    }
}

/// Names the nodes and registers of one variant.
struct Names {
    legend: Legend,
    /// The registers of each kind of node that has been listed so far, by offset.
    registers: BTreeMap<NodeKind, BTreeMap<u16, Instance>>,
}

impl Names {
    /// The line for one step. It is `None` if the step names an unknown node or register.
    fn line(
        &mut self,
        number: (u16, u16),
        action: Action,
        step: &Step,
        gateway: usize,
    ) -> Option<Line> {
        let first = usize::from(step.u16(field::FIRST_NODE)) + gateway;
        let &(node_type, start) =
            self.legend.types.iter().rfind(|it| usize::from(it.1) <= first)?;
        let (kind, first) = (NodeKind::from_type(node_type), first - usize::from(start));
        let is_gap = |n: u8| step.u8(field::GAPS).unbounded_shr(n.into()) & 1 != 0;
        let places = Vec::from_iter(
            (0..step.u8(field::NODE_COUNT)).filter(|&n| !is_gap(n)).map(|n| first + usize::from(n)),
        );
        let rows = places.chunk_by(|place, next| place + 1 == *next).map(|row| match row {
            [first, .., last] => format!("{first}-{last}"),
            _ => row[0].to_string(),
        });
        let nodes = format!("{kind} {}", Vec::from_iter(rows).join(","));

        let revision = self.legend.revision;
        let registers = &*self.registers.entry(kind).or_insert_with(|| {
            let all = [kind.block(), Block::Any]
                .into_iter()
                .flat_map(|it| regs::instances_in(it, revision));
            all.map(|register| (register.offset(), register)).collect()
        });
        let at = |distance: u16| {
            registers.get(&(step.u16(field::FIRST_REGISTER).wrapping_add(distance) & !7)).copied()
        };
        let span = u16::from(step.u8(field::REGISTER_COUNT).saturating_sub(1))
            * u16::from(step.u8(field::STRIDE));
        let (register, last) = (at(0)?, at(span)?);
        let verb = match action {
            Action::Put => "put",
            Action::Restore => "restore",
            Action::Pass => "pass",
            Action::Select => "select",
            Action::Expect => "expect",
            _ => "set",
        };
        let mut text = format!("{verb} {register}");
        if span != 0 {
            text += &format!(" to {last}");
        }
        text += &values(register, step.u64(field::MASK), step.u64(field::VALUE));
        if step.u8(field::FOLLOWS_DRAM_SIZE) != 0 {
            text += ", for the least DRAM size";
        }
        if let mask @ 1.. = step.u32(field::UNLESS_MASK) {
            let distance = step.u16(field::UNLESS_DISTANCE);
            let other = at(distance)?;
            let name = if distance == 0 { String::new() } else { format!(" {other}") };
            text += &format!(
                ", unless{name}{}",
                values(other, mask.into(), step.u32(field::UNLESS_VALUE).into())
            );
        }
        Some(Line { number, nodes, text })
    }
}

/// Prints the fields of `register` that have bits in `mask`, each after a space. A field that is only
/// partly in the mask has those bits after a slash. If the mask has every field, zeros are left out.
fn values(register: Instance, mask: u64, value: u64) -> String {
    let shown = if register.defined_bits() & !mask == 0 { value & mask } else { mask };
    if shown == 0 {
        return " = 0".into();
    }
    let named = fields(register).filter(|(_, bits)| bits & shown != 0).map(|(name, bits)| {
        let of_field = |word: u64| (word & mask & bits) >> bits.trailing_zeros();
        let number = |it: u64| if it < 10 { it.to_string() } else { format!("{it:#x}") };
        let part =
            if bits & !mask == 0 { String::new() } else { format!("/{:#x}", of_field(mask)) };
        format!(" {name}={}{part}", number(of_field(value)))
    });
    named.collect()
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, variant) in self.variants.iter().enumerate() {
            let VariantListing { revision, legend, nodes, parts, .. } = variant;
            let gap = if number == 0 { "" } else { "\n" };
            writeln!(
                f,
                "{gap}Variant {number}: a mesh of revision {revision}, with {nodes} nodes to read"
            )?;
            for (what, ids) in
                [("Harvested", &legend.harvested), ("External, with power", &legend.external)]
            {
                if !ids.is_empty() {
                    writeln!(
                        f,
                        "{what}: {}",
                        Vec::from_iter(ids.iter().map(ToString::to_string)).join(", ")
                    )?;
                }
            }
            variant.dram_sizes().iter().try_for_each(|sizes| writeln!(f, "DRAM size: {sizes}"))?;
            for (heading, lines) in parts.iter().filter(|(_, lines)| !lines.is_empty()) {
                writeln!(f, "\n{heading}:")?;
                for Line { number: (part, step), nodes, text } in lines {
                    writeln!(f, "{part:4}.{step:<4} {nodes:15} {text}")?;
                }
            }
        }
        Ok(())
    }
}
