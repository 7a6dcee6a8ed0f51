//! Every register that the crate defines.

use super::{
    Block, Instance, RegisterDef, Revision, ccg_ha, ccg_la, ccg_ra, dn, dtc, hnf, hnf_aux, hnf_qos,
    hnf_sam, hni, mpam, mtu, node, pmu, ras, rnd, rni, rnsam, root, sbsx, xp,
};

pub(super) static DEFINITIONS: &[&[RegisterDef]] = &[
    ccg_ha::DEFINITIONS,
    ccg_la::DEFINITIONS,
    ccg_ra::DEFINITIONS,
    dn::DEFINITIONS,
    dtc::DEFINITIONS,
    hnf::DEFINITIONS,
    hnf_aux::DEFINITIONS,
    hnf_qos::DEFINITIONS,
    hnf_sam::DEFINITIONS,
    hni::DEFINITIONS,
    mpam::DEFINITIONS,
    mtu::DEFINITIONS,
    node::DEFINITIONS,
    pmu::DEFINITIONS,
    ras::DEFINITIONS,
    rnd::DEFINITIONS,
    rni::DEFINITIONS,
    rnsam::DEFINITIONS,
    root::DEFINITIONS,
    sbsx::DEFINITIONS,
    xp::DEFINITIONS,
];

/// Every register that the crate defines for `revision`, with arrays spelled out.
#[doc(hidden)]
pub fn instances(revision: Revision) -> impl Iterator<Item = Instance> {
    instances_where(revision, |_| true)
}

/// Every register that the crate defines for one block in `revision`, with arrays spelled out.
#[doc(hidden)]
pub fn instances_in(block: Block, revision: Revision) -> impl Iterator<Item = Instance> {
    instances_where(revision, move |it| *it == block)
}

fn instances_where(
    revision: Revision,
    wanted: impl Fn(&Block) -> bool + Copy,
) -> impl Iterator<Item = Instance> {
    DEFINITIONS.iter().copied().flatten().flat_map(move |def| {
        let blocks = def.each_block().filter(move |&it| def.security.is_present(it, revision));
        blocks.filter(wanted).flat_map(move |block| {
            (0..def.count(revision)).map(move |index| Instance { def, block, revision, index })
        })
    })
}
