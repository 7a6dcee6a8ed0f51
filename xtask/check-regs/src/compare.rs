//! The comparison. Each difference is one line that names the register or field.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use cmn700::mesh::NodeKind;
use cmn700::regs::{Access, Block, FieldDef, Instance};

use crate::regdefs::{Field, Group, Register};

/// Arm's groups, less their prefix, and the kind of node that each describes.
const KINDS: [(&str, NodeKind); 24] = [
    ("apb", NodeKind::Other),
    ("ccg_ha", NodeKind::CcgHa),
    ("ccg_ra", NodeKind::CcgRa),
    ("ccla", NodeKind::CcgLa),
    ("cfgm", NodeKind::Root),
    ("cxg_ha", NodeKind::CxHa),
    ("cxg_ra", NodeKind::CxRa),
    ("cxla", NodeKind::CxLa),
    ("dn", NodeKind::Dn),
    ("dt", NodeKind::Dtc),
    ("hnf", NodeKind::HnF),
    ("hnf_mpam_ns", NodeKind::MpamNonSecure),
    ("hnf_mpam_s", NodeKind::MpamSecure),
    ("hni", NodeKind::HnI),
    ("hni", NodeKind::HnP),
    ("hns", NodeKind::HnS),
    ("hns_mpam_ns", NodeKind::MpamNonSecure),
    ("hns_mpam_s", NodeKind::MpamSecure),
    ("mtu", NodeKind::Mtsx),
    ("mxp", NodeKind::Xp),
    ("rnd", NodeKind::RnD),
    ("rni", NodeKind::RnI),
    ("rnsam", NodeKind::RnSam),
    ("sbsx", NodeKind::Sbsx),
];

/// Every difference between `ours`, which are all of one revision, and Arm's groups.
pub fn all(ours: &[Instance], groups: &BTreeMap<String, Group>) -> Vec<String> {
    let mut found = Differences::default();
    let mut compared = Vec::new();
    for (name, group) in groups {
        let stem = name.split_once('_').map(|(_, stem)| stem);
        for &(_, kind) in KINDS.iter().filter(|(known, _)| Some(*known) == stem) {
            found.group(ours, name, group, kind);
            compared.extend([kind.block(), Block::Any]);
        }
    }
    for register in ours.iter().filter(|register| !compared.contains(&register.block)) {
        found.0.insert(format!("{:?}: Arm has no group for this block", register.block));
    }
    found.0.into_iter().collect()
}

#[derive(Default)]
struct Differences(BTreeSet<String>);

impl Differences {
    fn expect<T: PartialEq + Debug>(&mut self, name: &str, what: &str, ours: T, arms: T) {
        if ours != arms {
            self.0.insert(format!("{name}: {what} is {ours:?}, but Arm's is {arms:?}"));
        }
    }

    fn expect_hex(&mut self, name: &str, what: &str, ours: u64, arms: u64) {
        if ours != arms {
            self.0.insert(format!("{name}: {what} is {ours:#x}, but Arm's is {arms:#x}"));
        }
    }

    fn group(&mut self, ours: &[Instance], prefix: &str, group: &Group, kind: NodeKind) {
        // Where the type is a build parameter, Arm's placeholder is 0.
        let node_type = group.get(&format!("{prefix}_node_info")).map(|info| info.reset as u16);
        if let Some(node_type @ 1..) = node_type {
            let what = format!("node type {node_type:#x}");
            self.expect(prefix, &what, NodeKind::from_type(node_type), kind);
        }
        let own: Vec<_> =
            ours.iter().filter(|it| it.block == kind.block() && it.block != Block::Any).collect();
        let names: BTreeSet<_> = own.iter().map(ToString::to_string).collect();
        let mut offsets = BTreeSet::new();
        for &register in &own {
            let name = register.to_string();
            if !offsets.insert(register.offset()) {
                self.0.insert(format!("{name}: another register has its offset"));
            }
            if let Some(arms) = self.register(register, &name, group) {
                let reset = register.def.reset_value(register.revision);
                self.expect_hex(&name, "the reset value", reset, arms.reset);
                self.fields(register, &name, arms);
            }
            let next = Instance { index: register.index + 1, ..*register }.to_string();
            if group.contains_key(&next) && !names.contains(&next) {
                self.0.insert(format!("{name}: the array ends here, but Arm's goes on to {next}"));
            }
        }
        for register in ours.iter().filter(|register| register.block == Block::Any) {
            let name = format!("{prefix}_{register}");
            // A block may define its own variety of such a register, with more fields.
            if let Some(arms) = self.register(register, &name, group)
                && !names.contains(&name)
            {
                self.fields(register, &name, arms);
            }
        }
    }

    /// Compares all but the reset value and the fields.
    fn register<'g>(
        &mut self,
        ours: &Instance,
        name: &str,
        group: &'g Group,
    ) -> Option<&'g Register> {
        let Some(arms) = group.get(name) else {
            let there = group.iter().find(|(_, register)| register.offset == ours.offset());
            let there = there.map_or("nothing", |(name, _)| name);
            self.0.insert(format!("{name}: Arm has no such register; at its offset is {there}"));
            return None;
        };
        self.expect_hex(name, "the offset", ours.offset().into(), arms.offset.into());
        self.expect(name, "the width", ours.def.bits, arms.bits);
        self.expect(name, "read-only", ours.def.access == Access::ReadOnly, arms.read_only);
        self.expect(name, "Secure", ours.is_secure(), arms.secure);
        let bit = arms.opened_by.as_ref().filter(|_| arms.secure).and_then(|(register, field)| {
            Some(group.get(register)?.fields.iter().find(|it| it.name == *field)?.low)
        });
        self.expect(name, "the override bit", ours.opened_by(), bit);
        Some(arms)
    }

    fn fields(&mut self, ours: &Instance, name: &str, arms: &Register) {
        let lanes = ours.fields().flat_map(|field| field.positions().map(move |low| (field, low)));
        // A DTC has its domain where other nodes have their logical ID, and an APB node has nothing.
        let apart =
            ours.block == Block::Any && ["por_dt_node_info", "por_apb_node_info"].contains(&name);
        let is_compared = |low| !(apart && low == 32);
        let lanes: Vec<_> = lanes.filter(|&(_, low)| is_compared(low)).collect();
        for &(field, low) in &lanes {
            if !arms.fields.iter().any(|arms| is_same(field, low, arms)) {
                let namesakes = arms.fields.iter().filter(|arms| arms.name.contains(field.stem()));
                let nearest = namesakes.min_by_key(|arms| arms.low.abs_diff(low));
                let arms = nearest.map_or("no such field".into(), |arms| {
                    format!("{} at {}", arms.name, bits(arms.low, arms.width))
                });
                let at = bits(low, field.width);
                self.0.insert(format!("{name}.{}: is at {at}, but Arm has {arms}", field.name));
            }
        }
        for arms in arms.fields.iter().filter(|arms| is_compared(arms.low)) {
            if !lanes.iter().any(|&(field, low)| is_same(field, low, arms)) {
                let at = bits(arms.low, arms.width);
                self.0.insert(format!(
                    "{name}.{}: Arm has it at {at}, and the crate does not",
                    arms.name
                ));
            }
        }
    }
}

fn is_same(ours: &FieldDef, low: u8, arms: &Field) -> bool {
    // Arm may put a lane's number inside its name, as in `sn3_group`.
    let unnumbered = || arms.name.replace(|c: char| c.is_ascii_digit(), "");
    (low, ours.width) == (arms.low, arms.width)
        && (arms.name.contains(ours.stem()) || ours.lanes > 1 && unnumbered().contains(ours.stem()))
}

fn bits(low: u8, width: u8) -> String {
    if width > 1 {
        format!("[{}:{low}]", u16::from(low) + u16::from(width) - 1)
    } else {
        format!("[{low}]")
    }
}

#[cfg(test)]
mod tests {
    use cmn700::{Revision, regs};

    const DN: &str = "\
        GROUP por_dn_registers
        R 0x0 64 RO - por_dn_node_info
        RESET 0x1 0xffffffffffff
        F 0 16 node_type
        F 16 16 node_id
        F 32 16 logical_id
        R 0x980 64 - S por_dn_secure_register_groups_override
        F 0 1 vmf
        F 1 1 cfg_ctl
        R 0xa00 64 - S por_dn_cfg_ctl
        RESET 0x10 0x3f
        SGO por_dn_secure_register_groups_override.cfg_ctl
        F 0 1 enable_8_4_termination
        F 1 5 rxsnp_starv_cnt
        R 0xf98 64 - S por_dn_domain_rnf3
        F 0 64 domain_rnf3
        ENDGROUP";

    fn differences(arms: &str) -> Vec<String> {
        let names = ["node_info", "por_dn_cfg_ctl", "por_dn_domain_rnf3"];
        let ours = regs::instances(Revision::R1).filter(|it| names.contains(&&*it.to_string()));
        super::all(&ours.collect::<Vec<_>>(), &crate::regdefs::parse(arms).unwrap())
    }

    #[test]
    fn equal_definitions_have_no_difference() {
        assert_eq!(differences(DN), [""; 0]);
    }

    #[test]
    fn each_change_is_named() {
        for (from, to, expected) in [
            (
                "F 1 5 rx",
                "F 2 5 rx",
                "rxsnp_starv_cnt: is at [5:1], but Arm has rxsnp_starv_cnt at [6:2]",
            ),
            ("F 1 5 rx", "F 1 4 rx", "por_dn_cfg_ctl.rxsnp_starv_cnt: is at [5:1]"),
            ("F 1 5 rx", "F 9 1 new\nF 1 5 rx", "por_dn_cfg_ctl.new: Arm has it at [9]"),
            (
                "enable_8_4_t",
                "disable_8_4_t",
                "enable_8_4_termination: is at [0], but Arm has no such",
            ),
            ("F 32 16", "F 33 16", "por_dn_node_info.logical_id: is at [47:32]"),
            ("0xa00 64", "0xa10 64", "the offset is 0xa00, but Arm's is 0xa10"),
            ("0xa00 64", "0xa00 32", "the width is 64, but Arm's is 32"),
            ("0xa00 64 -", "0xa00 64 ROV", "read-only is false"),
            ("0xf98 64 - S", "0xf98 64 - -", "por_dn_domain_rnf3: Secure is true"),
            ("RESET 0x10 ", "RESET 0x12 ", "the reset value is 0x10, but Arm's is 0x12"),
            (
                "override.cfg_ctl",
                "override.vmf",
                "the override bit is Some(1), but Arm's is Some(0)",
            ),
            ("S por_dn_cfg_ctl", "S por_dn_ctl", "no such register; at its offset is por_dn_ctl"),
            ("ENDGROUP", "R 0xfa0 64 - S por_dn_domain_rnf4", "goes on to por_dn_domain_rnf4"),
            ("RESET 0x1 ", "RESET 0x3 ", "node type 0x3 is Dtc, but Arm's is Dn"),
            ("GROUP por_dn_", "GROUP por_dvm_", "Dn: Arm has no group for this block"),
        ] {
            let found = differences(&DN.replace(from, to));
            assert!(found.iter().any(|line| line.contains(expected)), "{to}: {found:#?}");
        }
    }
}
