//! Sound meshes of each shape that the driver knows, and the settings that firmware has for them.

use cmn700::cbusy::{CBusy, Limits, Throttle};
use cmn700::cxl::{Cxl, CxlRange};
use cmn700::dvm::{Dvm, Filter, Targets};
use cmn700::link::{Gateway, Links};
use cmn700::mesh::{NodeKind, PortType};
use cmn700::model::design::{Port, RegionFormat};
use cmn700::model::{Design, Model};
use cmn700::mpam::{Mpam, Partition};
use cmn700::registers::{Assignment, Registers};
use cmn700::sam::{AddressMap, Dram, Hash, Io, Memory, Stripe, Subregion, Target};
use cmn700::{AddressRange, Config, Node, NodeId, Revision, control};

use crate::board::{DRAM, GIB, STRIDE, board};

pub const FILTER: Filter = Filter::new(5, Targets::NONE.rnf(&[0]));
pub const PARTITION: Partition = Partition { portions: Some(0xff), ..Partition::new(1) };

/// One board in every revision, and in r1 and r3 also with clustered RN-Fs, with tables in the other
/// formats, with nodes fused off, and with an external RN-SAM.
pub fn designs() -> Vec<Design> {
    let changes: [fn(&mut Design); 5] = [
        |it| {
            let ports = [PortType::CCG, PortType::RN_F, PortType::RN_F, PortType::RN_F];
            *it = it.clone().with(2, 1, ports.map(Port::one));
            it.parameters.rnf_cluster_size = Some(2);
        },
        |it| (it.rn_sam, it.hn_sam) = (RegionFormat::Size, RegionFormat::Range),
        |it| it.harvested = vec![NodeId(0x5)],
        |it| it.harvested = vec![NodeId(0x21), NodeId(0x5)],
        |it| {
            let ports = [Port::one(PortType::RN_D).external(), Port::one(PortType::HN_I)];
            *it = it.clone().with(0, 1, ports);
        },
    ];
    let mut designs = Vec::from(Revision::ALL.map(board));
    for (revision, change) in changes.iter().flat_map(|it| [(Revision::R1, it), (Revision::R3, it)])
    {
        change(designs.push_mut(board(revision)));
    }
    designs
}

/// The settings and the nodes that firmware would have for one sound mesh.
pub struct Firmware {
    pub map: AddressMap<'static>,
    pub links: Links<'static>,
    /// More DRAM than `map` has, with CXL memory in the new addresses if a gateway is spare.
    pub growth: (AddressMap<'static>, Option<Cxl<'static>>),
    /// Other maps, which only `remap` can change to.
    pub striped: AddressMap<'static>,
    pub hierarchical: AddressMap<'static>,
    pub home: Node,
    pub rnf: Node,
    pub dn: Node,
    pub external: Option<NodeId>,
    revision: Revision,
    has_mpam: bool,
}

impl Firmware {
    /// It also gives power to the external RN-SAM of `model`, if that has one.
    pub fn new(design: &Design, model: &mut Model) -> Self {
        let external = model.mesh().all(NodeKind::External).next().map(|node| node.id());
        external.inspect(|&id| model.set_power(id, true));
        let (mesh, is_r2) = (model.mesh(), design.revision == Revision::R2);
        let first = |kind| mesh.all(kind).next().unwrap();
        let (memory, hn_d) = (first(NodeKind::SnF).id(), mesh.root().id());
        let targets = vec![Target::new(memory.0)].leak();
        let map = AddressMap {
            dram: Some(const { &[Dram::new(DRAM, 4 * GIB)] }),
            io: Some(vec![Io::new(GIB, GIB, hn_d), Io::new(5 * GIB, GIB, hn_d)].leak()),
            gic: Some(Some(Io::new(3 * GIB, 1 << 16, hn_d))),
            memory: Some(Memory::Spread(targets)),
            subregions: (!is_r2).then(|| &*vec![Subregion::new(DRAM, GIB, memory)].leak()),
            ..AddressMap::KEEP
        };

        let built = mesh.all(NodeKind::CcgRa).count();
        let linked = built.min(if is_r2 { 1 } else { 2 }) as u16;
        let gateways = (0..linked).flat_map(|id| {
            [(STRIDE, 64 * GIB), (3 * STRIDE / 2, STRIDE / 2)].map(|(base, size)| Gateway {
                haid: id,
                remote_haid: 8 + id,
                direct_link: true,
                aggregated: linked > 1,
                ..Gateway::new(id, 1, AddressRange::new(base, size))
            })
        });
        let gateways = Vec::from_iter(gateways).leak();

        const SECONDARY: AddressRange = AddressRange::new(2 * DRAM, 4 * GIB);
        const GROWN: &[Dram] = &[Dram { secondary: Some(SECONDARY), ..Dram::new(DRAM, 8 * GIB) }];
        const EXPANDER: Cxl = Cxl::new(&[CxlRange::new(DRAM + 4 * GIB, GIB, &[2])]);
        const CLUSTERS: Option<Hash> = Some(Hash::Hierarchical { clusters: 2 });
        const CLUSTERED: &[Dram] =
            &[Dram { hash: CLUSTERS, cal: Some(false), ..Dram::new(DRAM, 4 * GIB) }];
        let stripes = Memory::Striped(vec![Stripe::new(targets)].leak());
        Self {
            map,
            links: Links { chips: 1 + u8::from(linked > 0), gateways, ..Links::NONE },
            growth: (
                AddressMap { dram: Some(GROWN), ..map },
                (built > 2 && !is_r2).then_some(EXPANDER),
            ),
            striped: AddressMap { memory: Some(stripes), io: Some(&[]), ..map },
            hierarchical: AddressMap { dram: Some(CLUSTERED), ..map },
            home: mesh.homes().next().unwrap(),
            rnf: first(NodeKind::RnF),
            dn: first(NodeKind::Dn),
            external,
            revision: design.revision,
            has_mpam: design.mpam,
        }
    }

    /// The first bring-up, which every sound mesh accepts.
    pub fn sections(&self) -> impl Config + use<> {
        (self.map, self.links, self.tuning())
    }

    pub fn tuning(&self) -> impl Config + use<> {
        let early_completion = (self.revision != Revision::R2).then_some(true);
        let dvm = Dvm { early_completion, filters: Some(&[FILTER]), ..Dvm::KEEP };
        let (limits, throttle) = (Limits([4, 8, 12]), Throttle::Dynamic { step: Some(4) });
        let cbusy = CBusy { limits: Some(limits), throttle: Some(throttle), ..CBusy::KEEP };
        let mpam = self.has_mpam.then_some(Mpam { partitions: &[PARTITION], ..Mpam::KEEP });
        let fields = vec![
            Assignment::new(control!(hnf::por_hnf_cfg_ctl.ncdevcmo_mc_comp), 0)
                .in_nodes(vec![self.home.id()].leak()),
            Assignment::new(control!(hni::por_hni_sam_addrregion_cfg[0].valid), 1),
            Assignment::new(control!(xp::por_mxp_p_qos_control[0].qos_override), 9),
        ];
        (dvm, cbusy, mpam, Registers(fields.leak()))
    }
}
