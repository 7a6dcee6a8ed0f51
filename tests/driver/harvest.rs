//! Parts on which some homes or processors are fused off. Touching one would hang.

use crate::support::*;
use cmn700::capture::Contents;
use cmn700::cbusy::{CBusy, Limits};
use cmn700::mesh::DiscoveryError::{self, *};
use cmn700::mesh::{Geometry, NodeKind, PortType};
use cmn700::model::design::Port;
use cmn700::model::{Design, Image, Model, Recorder, Severity, files};
use cmn700::mpam::{Mpam, Partition};
use cmn700::{Cmn, Error, Homes, Node, NodeId, Revision::R1, Revision::R3, Unread};
use fastrand::Rng;

/// In `small`: the pages of the two homes, and the RN-SAM of RN-Fs 0x4 and 0x5.
const HOME_20: [u32; 3] = [0x10c_0000, 0x13f_0000, 0x13e_0000];
const HOME_21: [u32; 3] = [0x13d_0000, 0x13c_0000, 0x13b_0000];
const RN_SAM: [u32; 1] = [0x1a_0000];

/// Why discovery refuses `unread` on `small` without the nodes `off`, none of which it may read.
#[track_caller]
fn refused(off: &[u16], unread: &[Unread]) -> DiscoveryError {
    let mut part = harvested(&small_model(R3), off).into_bus();
    let error = Cmn::discover_with(&mut part, storage(), unread).err().unwrap();
    assert_clean(&part);
    error
}

/// The nodes that discovery finds from the IDs `off` alone, none of which it may read.
#[track_caller]
fn by_ids(complete: &Model, off: &[u16]) -> Result<&'static [Node], DiscoveryError> {
    let mut part = harvested(complete, off).into_bus();
    let ids = part.harvested();
    let found = Cmn::discover_harvested(&mut part, storage(), &ids).map(|cmn| cmn.mesh().nodes());
    assert_clean(&part);
    found
}

#[test]
fn plain_discovery_touches_a_dead_home() {
    let mut model = small_model(R3);
    model.set_power(NodeId(0x20), false);
    assert!(Cmn::discover(&mut model, storage()).is_err());
    assert_eq!(model.report().count(Severity::Violation), 1);
}

#[test]
fn a_harvested_home_is_never_accessed() {
    let part = small_model(R3).without(&[NodeId(0x20)]).unwrap();
    let unread = [Unread::harvested(NodeId(0x20), HOME_20)];
    let mut cmn = Cmn::discover_with(part, storage(), &unread).unwrap();
    let mesh = cmn.mesh();
    assert_eq!(mesh.homes().map(|home| home.id().0).collect::<Vec<_>>(), [0x21]);
    assert_eq!(mesh.built_homes().len(), 2);
    let cbusy = CBusy { limits: Some(Limits([1, 2, 3])), ..CBusy::KEEP };
    let partitions = [Partition { portions: Some(1), ..Partition::new(1) }];
    cmn.apply(&(cbusy, Mpam { partitions: &partitions, ..Mpam::KEEP })).unwrap();
    let dead = *mesh.built_homes().iter().find(|home| home.is_harvested()).unwrap();
    assert_eq!(cmn.capacities(dead).queue_depth, None);
    assert!(cmn.cbusy(dead).is_err());
    let only_dead = CBusy { homes: Homes::List(&[NodeId(0x20)]), ..cbusy };
    assert_eq!(cmn.apply(&only_dead), Err(Error::NoHomes));
    assert_clean(cmn.bus());
    let image = cmn.bus().image();
    assert_eq!([0x10c_0a18, 0x13d_0a18].map(|at| image.get(at)), [0x18_1008, 0x03_0201]);
}

#[test]
fn a_shared_rn_sam_lives_as_long_as_one_of_its_rnfs() {
    let unread = [0x4, 0x5].map(|id| Unread::harvested(NodeId(id), RN_SAM));
    for (count, sam) in [(1, Some(RN_SAM[0])), (2, None)] {
        let part = harvested(&small_model(R3), &[0x4, 0x5][..count]).into_bus();
        let mut cmn = Cmn::discover_with(part, storage(), &unread[..count]).unwrap();
        assert_eq!(cmn.mesh().find(NodeKind::RnSam, NodeId(4)).and_then(Node::offset), sam);
        assert_clean(cmn.bus());
    }
}

#[test]
fn a_complete_part_gives_the_offsets() {
    let model = small_model(R3);
    let offsets = |id| model.mesh().as_harvested(NodeId(id)).map(|it| it.offsets().to_vec());
    let expected = [Some(&HOME_20[..]), Some(&HOME_21), Some(&RN_SAM), Some(&RN_SAM), None, None];
    assert_eq!(
        [0x20, 0x21, 0x4, 0x5, 0x0, 0x24].map(offsets),
        expected.map(|it| it.map(Vec::from))
    );
}

#[test]
fn only_homes_and_rnfs_can_be_harvested() {
    for id in [0x0, 0x6, 0x8, 0x22, 0x24, 0x7ff].map(NodeId) {
        let error = Cmn::discover_harvested(small_model(R3), storage(), &[id]).err();
        assert_eq!(error, Some(NotHarvestable(id)));
    }
    let memory = NodeId(0x24);
    assert_eq!(refused(&[0x20], &[Unread::harvested(memory, HOME_20)]), NotHarvestable(memory));
}

#[test]
fn an_offset_that_the_crosspoint_does_not_hold_is_refused_before_any_of_its_nodes_is_read() {
    let node = NodeId(0x20);
    // No node, the root, the crosspoint itself, a register, and a node of an earlier crosspoint.
    for offset in [0x110_0000, 0, 0x102_0000, 0x10c_0008, RN_SAM[0]] {
        let unread = [Unread::harvested(node, [offset, HOME_20[1], HOME_20[2]])];
        assert_eq!(refused(&[0x20], &unread), NoSuchPointer { node, offset });
    }
}

#[test]
fn offsets_that_belong_to_another_node_are_refused() {
    let [first, second] = [0x20, 0x21].map(NodeId);
    // These nodes still answer, as ones that are only left unused do.
    let short = Unread::harvested(first, [HOME_20[0], HOME_20[1]]);
    assert_eq!(refused(&[], &[short]), OffsetLeftOut { node: first, offset: HOME_20[2] });
    let swapped = Unread::harvested(first, HOME_21);
    assert_eq!(refused(&[], &[swapped]), OffsetLeftOut { node: first, offset: HOME_20[0] });
    let both = [Unread::harvested(first, HOME_20), swapped];
    assert_eq!(refused(&[0x20], &both), HomeNotFound(second));
}

#[test]
fn ids_alone_serve_only_where_no_pointer_has_to_be_told_from_another() {
    let model = small_model(R3);
    // An RN-F whose RN-SAM stays, and a crosspoint that is left with just a memory node.
    for off in [&[0x4][..], &[0x5], &[0x20, 0x21], &[0x5, 0x20, 0x21]] {
        assert_eq!(by_ids(&model, off), Ok(harvested(&model, off).mesh().nodes()), "{off:x?}");
    }
    assert_eq!(by_ids(&model, &[0x21]), Err(NeedsOffsets(NodeId(0x21))));
    assert_eq!(by_ids(&model, &[0x4, 0x5]), Err(NeedsOffsets(NodeId(0x4))));
    // An RN-F that holds its own RN-SAM has no registers in the mesh.
    let design = small(R3).with(0, 0, [PortType::HN_D, PortType(0x18)].map(Port::one));
    let nodes = by_ids(&design.model().unwrap(), &[0x4]).unwrap();
    assert_eq!(nodes.iter().filter(|node| node.id() == NodeId(0)).count(), 5);
}

#[test]
fn a_node_whose_pointers_are_hidden_needs_no_offsets() {
    let mut image = small(R3).image().unwrap();
    image.set(0x102_0080, 0x100_0003);
    let unread = [Unread::harvested(NodeId(0x21), [])];
    let mesh = Cmn::discover_with(image, storage(), &unread).unwrap().mesh();
    assert_eq!((mesh.homes().count(), mesh.built_homes().len()), (1, 2));
}

#[test]
fn harvesting_reads_only_the_sizes_of_the_cals_beside_a_harvested_node() {
    let mut complete = discover(Recorder::new(model("rdn2")));
    let unread = [complete.mesh().as_harvested(NodeId(0x49)).unwrap()];
    let mut part = Cmn::discover_with(Recorder::new(model("rdn2")), storage(), &unread).unwrap();
    assert_eq!(part.bus().reads, complete.bus().reads + 1 - 3);
}

/// A generated mesh at shuffled addresses, with some external RN-SAMs, and the nodes to fuse off.
fn random_part(seed: u64) -> (Model, Vec<NodeId>) {
    let rng = &mut Rng::with_seed(seed);
    let geometry = Geometry::new(rng.u8(1..=4), rng.u8(1..=4)).unwrap();
    let mut design = Design::from_seed_sized(seed, geometry, [R1, R3][rng.usize(..2)]);
    for port in design.crosspoints.values_mut().flat_map(|xp| &mut xp.ports) {
        port.external = [PortType::RN_F, PortType::RN_D].contains(&port.kind) && rng.u8(..4) == 0;
    }
    let complete = design.shuffled(rng.u64(..)).model().unwrap();
    let (mesh, percent) = (complete.mesh(), rng.u8(10..90));
    let devices = mesh.homes().chain(mesh.all(NodeKind::RnF)).map(Node::id);
    let off = devices.filter(|_| rng.u8(..100) < percent).collect();
    (complete, off)
}

/// The nodes of `complete` that work without the devices `off`, by the IDs in their own registers.
fn survivors(complete: &Model, off: &[NodeId]) -> Vec<Node> {
    let mesh = complete.mesh();
    let port = |id| mesh.locate(id).map(|at| (at.x, at.y, at.port));
    let works = |node: &&Node| match node.kind() {
        NodeKind::Root | NodeKind::Xp => true,
        NodeKind::RnSam | NodeKind::External if node.port_type() == PortType::RN_F => mesh
            .all(NodeKind::RnF)
            .any(|it| port(it.id()) == port(node.id()) && !off.contains(&it.id())),
        _ => !off.contains(&node.id()),
    };
    mesh.nodes().iter().filter(works).copied().collect()
}

fn working(nodes: &[Node]) -> Vec<Node> {
    nodes.iter().copied().filter(|node| !node.is_harvested()).collect()
}

#[test]
fn at_any_addresses_just_the_working_nodes_are_read_and_found() {
    let (mut served, mut needing_offsets) = (0, 0);
    for seed in 0..150 {
        let (complete, off) = random_part(seed);
        let expected = survivors(&complete, &off);
        let mut unread: Vec<_> =
            off.iter().map(|&id| complete.mesh().as_harvested(id).unwrap()).collect();
        let externals = expected.iter().filter(|node| node.kind() == NodeKind::External);
        unread.extend(externals.map(|node| Unread::external(node.id(), node.offset().unwrap())));
        // The model's own view of harvesting plays no part: the others just lose their power.
        let mut part = complete.clone();
        let gone = complete.mesh().nodes().iter().filter(|it| !expected.contains(it));
        gone.filter(|it| it.offset().is_some()).for_each(|it| part.set_power(it.id(), false));

        let mesh = Cmn::discover_with(&mut part, storage(), &unread).unwrap().mesh();
        assert_eq!(working(mesh.nodes()), expected, "seed {seed}");
        assert_eq!(mesh.nodes().len() - expected.len(), off.len(), "seed {seed}");
        match Cmn::discover_harvested(&mut part, storage(), &off) {
            Ok(cmn) => {
                served += 1;
                let internal = |it: &Node| it.kind() != NodeKind::External;
                let found = working(cmn.mesh().nodes()).into_iter().filter(internal);
                assert!(found.eq(expected.iter().copied().filter(internal)), "seed {seed}");
            }
            Err(error) => {
                needing_offsets += 1;
                assert!(
                    matches!(error, NeedsOffsets(id) if off.contains(&id)),
                    "seed {seed}: {error}"
                );
            }
        }
        assert_clean(&part);
    }
    assert!(served >= 10 && needing_offsets >= 50, "{served} and {needing_offsets}");
}

/// What a dump must keep of each node. It cannot say which of several silent nodes is which.
fn outline(nodes: &[Node]) -> Vec<(NodeKind, Option<Node>)> {
    nodes.iter().map(|&it| (it.kind(), (it.kind() != NodeKind::External).then_some(it))).collect()
}

#[test]
fn at_any_addresses_a_dump_of_a_harvested_part_reads_back() {
    for seed in 0..60 {
        let (complete, off) = random_part(seed);
        let mut cmn = harvested(&complete, &Vec::from_iter(off.iter().map(|id| id.0)));
        let mut from_firmware = String::new();
        cmn.dump(&mut from_firmware, Contents::Registers).unwrap();
        assert_clean(cmn.bus());
        for text in [from_firmware, files::Dump(&cmn.bus().image()).to_string()] {
            let loaded = Model::new(&files::read_dump(&text).unwrap()).unwrap();
            assert_eq!(outline(loaded.mesh().nodes()), outline(cmn.mesh().nodes()), "seed {seed}");
        }
    }
}

#[test]
fn at_any_addresses_the_homes_that_a_dump_lacks_are_taken_as_harvested() {
    for seed in 0..60 {
        let (complete, off) = random_part(seed);
        let left = survivors(&complete, &off);
        let pages: Vec<_> = left.iter().filter_map(|node| node.offset()).collect();
        let whole = complete.image();
        let values = whole.values().filter(|(offset, _)| pages.contains(&(offset & !0xffff)));
        let mut image = Image::from_values(whole.base(), values);
        let mut homes: Vec<_> =
            off.iter().copied().filter(|&id| complete.mesh().home(id).is_some()).collect();
        homes.sort_unstable();
        assert_eq!(
            files::set_aside_silent_nodes(&mut image).unwrap().harvested,
            homes,
            "seed {seed}"
        );
        // The RN-Fs can still be named afterwards.
        let part = Model::new(&image).unwrap().without(&off).unwrap();
        assert_eq!(working(part.mesh().nodes()), left, "seed {seed}");
    }
}
