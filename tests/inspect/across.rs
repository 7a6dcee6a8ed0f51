//! What the audit across chips finds, in systems whose chips are each sound by themselves.

use crate::fixture::{built_for_cxl, configured, findings, headline};
use crate::support::*;
use cmn700::Revision::{self, R1, R3};
use cmn700::audit::Severity;
use cmn700::cxl::{Cxl, CxlRange};
use cmn700::link::{Gateway, Links};
use cmn700::mesh::NodeKind::{CcgHa, CcgRa, HnF};
use cmn700::model::{End, Mismatch, Model, System};
use cmn700::sam::{AddressMap, Dram, Io, Memory, Target};
use cmn700::{AddressRange, NodeId};

const SPAN: u64 = 1 << 42;
const GIB: u64 = 1 << 30;
/// By logical ID. Each chip's RN-Fs are 0x4c, 0x8c, 0xcc and 0x10c, and it takes 14 agent IDs.
const GATEWAYS: [u16; 4] = [0x8, 0x10, 0x18, 0x20];

/// What one chip's firmware is told.
#[derive(Clone)]
struct Board {
    revision: Revision,
    chip: u8,
    chips: u8,
    /// How far its own addresses lie up.
    offset: u64,
    dram: AddressRange,
    gateways: Vec<Gateway>,
}

impl Board {
    /// One of `chips`, on each of which gateway `n` leads to chip `n`.
    fn new(chip: u8, chips: u8) -> Self {
        let gateway = |far: u8| Gateway {
            haid: (4 * chip + far).into(),
            remote_haid: (4 * far + chip).into(),
            ..Gateway::new(far.into(), far, AddressRange::new(u64::from(far) * SPAN, SPAN))
        };
        let gateways = (0..chips).filter(|&far| far != chip).map(gateway).collect();
        let (offset, dram) = (u64::from(chip) * SPAN, AddressRange::new(64 * GIB, 64 * GIB));
        Self { revision: R1, chip, chips, offset, dram, gateways }
    }

    fn model(&self) -> Model {
        let map = AddressMap {
            offset: self.offset,
            dram: Some(&[Dram::new(self.dram.base, self.dram.size)]),
            io: Some(&[Io::new(5 * GIB, GIB, NodeId(0x100))]),
            memory: Some(Memory::Spread(&[Target::new(0x6c)])),
            ..AddressMap::KEEP
        };
        let mut model = built_for_cxl(self.revision);
        model.set_system_address(model.base() + self.offset);
        let Self { chip, chips, gateways, .. } = self;
        configured(model, &(map, Links { chip: *chip, chips: *chips, gateways, polled: false }))
    }
}

fn boards<const CHIPS: usize>() -> [Board; CHIPS] {
    std::array::from_fn(|chip| Board::new(chip as u8, CHIPS as u8))
}

fn wired(models: &[Model]) -> System {
    let mut system = System::new(models.to_vec()).unwrap();
    let end = |chip, far: usize| End { chip, gateway: NodeId(GATEWAYS[far]) };
    for far in 0..models.len() {
        (0..far).for_each(|near| system.join(end(near, far), end(far, near)).unwrap());
    }
    system
}

fn joined_by_ids(models: &[Model]) -> System {
    let mut system = System::new(models.to_vec()).unwrap();
    system.join_by_ids();
    system
}

fn headlines(system: &System) -> Vec<String> {
    system.audit().iter().map(|it| headline(it, it.mismatch.effect(), it.mismatch.fix())).collect()
}

/// Checks what is found once `change` has been made to the boards, none of which then has a fault.
#[track_caller]
fn finds<const CHIPS: usize>(change: impl Fn(&mut [Board; CHIPS]), expected: &[&str]) {
    let mut boards = boards();
    change(&mut boards);
    let models = boards.map(|board| board.model());
    models.iter().for_each(|model| assert_eq!(findings(model.clone()), []));
    assert_eq!(headlines(&wired(&models)), expected);
}

#[test]
fn a_sound_system_has_no_finding_and_its_ids_show_its_wiring() {
    for revision in [R1, R3] {
        let models = boards::<4>().map(|board| Board { revision, ..board }.model());
        let (wired, guessed) = (wired(&models), joined_by_ids(&models));
        assert_eq!(wired.audit(), []);
        assert_eq!(guessed.links().len(), 6);
        assert!(wired.links().iter().all(|&[near, far]| guessed.peer(near) == Some(far)));
    }
}

#[test]
fn home_agent_ids_must_match() {
    finds::<2>(
        |[near, _]| near.gateways[0].remote_haid = 70,
        &[
            "error: chip 0 gateway 0x10, joined to chip 1 gateway 0x8: it sends 0x40000000000..0x80000000000 to home agent 70, but the far end's is 4",
        ],
    );
    // Chip 0's gateway to chip 1 takes the ID of chip 3's gateway to chip 2.
    finds::<4>(
        |[zero, one, ..]| (zero.gateways[0].haid, one.gateways[0].remote_haid) = (14, 14),
        &[
            "warning: chip 3 gateway 0x18, joined to chip 2 gateway 0x20: its home agent ID 14 is also that of chip 0 gateway 0x10",
        ],
    );
}

#[test]
fn the_modes_of_the_two_ends_must_match() {
    finds::<2>(
        |[near, _]| near.gateways[0].smp = false,
        &[
            "error: chip 1 gateway 0x8, joined to chip 0 gateway 0x10: link 0 is in SMP mode here, but not at the far end",
        ],
    );
    finds::<2>(
        |[near, _]| near.gateways[0].direct_link = true,
        &[
            "error: chip 0 gateway 0x10, joined to chip 1 gateway 0x8: it has a direct link, but the far end has none",
        ],
    );
    finds::<2>(
        |[_, far]| far.gateways[0].logical_id = 2,
        &[
            "error: chip 0 gateway 0x10, joined to chip 1 gateway 0x8: it is set up, but the far end is not",
            "error: chip 1 gateway 0x18: it sends 0x0..0x40000000000 to home agent 1, but is joined to no gateway of chip 0, which has those addresses",
        ],
    );
    let mut models = boards::<2>().map(|board| board.model());
    models[1] = built_with(&models[1], CcgRa, 0x1c00, 0..=3, 0);
    assert_eq!(
        headlines(&wired(&models)),
        [
            "error: chip 0 gateway 0x10, joined to chip 1 gateway 0x8: link 0 is enabled here, but not at the far end"
        ]
    );
}

#[test]
fn the_chips_must_number_their_agents_alike() {
    // The last two chips have each other's numbers.
    finds::<3>(
        |[_, one, two]| {
            (one.chip, two.chip) = (2, 1);
            (one.gateways[1].remote_chip, two.gateways[1].remote_chip) = (1, 2);
        },
        &[
            "error: chip 1 gateway 0x8, joined to chip 0 gateway 0x10: the far chip snoops RN-F 0x4c through its gateway 0x18, which does not lead here",
            "warning: chip 1 gateway 0x8, joined to chip 0 gateway 0x10: RN-F 0x4c has agent ID 28 here, which is behind no link at the far end",
            "error: chip 2 gateway 0x8, joined to chip 0 gateway 0x18: the far chip snoops RN-F 0x4c through its gateway 0x10, which does not lead here",
            "warning: chip 2 gateway 0x8, joined to chip 0 gateway 0x18: RN-F 0x4c has agent ID 14 here, which is behind no link at the far end",
        ],
    );
    // Both take themselves for the first.
    finds::<2>(
        |[_, far]| (far.chip, far.gateways[0].remote_chip) = (0, 1),
        &[
            "error: chip 0 gateway 0x10, joined to chip 1 gateway 0x8: RN-F 0x4c has agent ID 0 here, which the far end does not know as an RN-F",
            "warning: chip 0 gateway 0x10, joined to chip 1 gateway 0x8: RN-F 0x4c has agent ID 0 here, which is behind no link at the far end",
            "error: chip 1 gateway 0x8, joined to chip 0 gateway 0x10: RN-F 0x4c has agent ID 0 here, which the far end does not know as an RN-F",
            "warning: chip 1 gateway 0x8, joined to chip 0 gateway 0x10: RN-F 0x4c has agent ID 0 here, which is behind no link at the far end",
            "error: chip 1 gateway 0x8, joined to chip 0 gateway 0x10: agent ID 0 is in use here and on chip 0",
        ],
    );
}

#[test]
fn a_range_must_lead_to_the_chip_that_has_it() {
    finds::<2>(
        |[near, _]| near.gateways[0].range.base = 2 * SPAN,
        &[
            "error: chip 0 gateway 0x10, joined to chip 1 gateway 0x8: requesters send 0x80000000000..0xc0000000000 here, but the far chip maps none of it to a node of its own",
            "warning: chip 0 gateway 0x10, joined to chip 1 gateway 0x8: the far chip hashes 0x41000000000..0x42000000000 over its homes, but this chip does not send that there",
        ],
    );
    finds::<2>(
        |[near, _]| near.gateways[0].range = AddressRange::new(SPAN, 64 * GIB),
        &[
            "warning: chip 0 gateway 0x10, joined to chip 1 gateway 0x8: the far chip hashes 0x41000000000..0x42000000000 over its homes, but this chip does not send that there",
        ],
    );
    finds::<2>(
        |[_, far]| far.gateways[0].range = AddressRange::new(SPAN + SPAN / 2, GIB),
        &[
            "error: chip 0 gateway 0x10, joined to chip 1 gateway 0x8: requesters send 0x60000000000..0x60040000000 here, and the far chip sends it back",
            "error: chip 1 gateway 0x8, joined to chip 0 gateway 0x10: requesters send 0x60000000000..0x60040000000 here, but the far chip maps none of it to a node of its own",
            "error: chip 1 gateway 0x8, joined to chip 0 gateway 0x10: requesters send 0x60000000000..0x60040000000 here, and the far chip sends it back",
            "warning: chip 1 gateway 0x8, joined to chip 0 gateway 0x10: the far chip hashes 0x1000000000..0x2000000000 over its homes, but this chip does not send that there",
        ],
    );
    finds::<2>(
        |[near, far]| {
            (near.dram.size, far.dram) = (3 * SPAN, AddressRange::new(64 * GIB, 2 * SPAN))
        },
        &[
            "warning: chip 0 gateway 0x10, joined to chip 1 gateway 0x8: this chip and the far one each hash 0x80000000000..0xc1000000000 over their own homes",
            "warning: chip 1 gateway 0x8, joined to chip 0 gateway 0x10: this chip and the far one each hash 0x80000000000..0xc1000000000 over their own homes",
        ],
    );
    finds::<3>(
        |[_, one, _]| one.gateways[1].range = AddressRange::new(SPAN + SPAN / 2, GIB),
        &[
            "warning: chip 0 gateway 0x10, joined to chip 1 gateway 0x8: requesters send 0x60000000000..0x60040000000 here, and the far chip sends it on to another",
            "error: chip 1 gateway 0x18, joined to chip 2 gateway 0x10: requesters send 0x60000000000..0x60040000000 here, but the far chip maps none of it to a node of its own",
            "error: chip 1 gateway 0x18, joined to chip 2 gateway 0x10: requesters send 0x60000000000..0x60040000000 here, and the far chip sends it back",
            "warning: chip 1 gateway 0x18, joined to chip 2 gateway 0x10: the far chip hashes 0x81000000000..0x82000000000 over its homes, but this chip does not send that there",
            "error: chip 2 gateway 0x10, joined to chip 1 gateway 0x18: requesters send 0x60000000000..0x60040000000 here, and the far chip sends it back",
        ],
    );
}

#[test]
fn snoops_must_go_back_to_their_own_chip() {
    // Chip 0's homes send the snoops for chip 1's first RN-F, logical ID 4, towards chip 2.
    let mut models = boards::<3>().map(|board| board.model());
    models[0] = built_with(&models[0], HnF, 0x3c80, 0..=10, 0x18);
    assert_eq!(
        headlines(&wired(&models)),
        [
            "error: chip 1 gateway 0x8, joined to chip 0 gateway 0x10: the far chip snoops RN-F 0x4c through its gateway 0x18, which does not lead here"
        ]
    );
}

#[test]
fn chips_that_were_left_out_and_devices_are_no_error() {
    let models = boards::<3>().map(|board| board.model());
    assert_eq!(
        headlines(&joined_by_ids(&models[..2])),
        [
            "warning: chip 0 gateway 0x18: it has an SMP link to none of these chips",
            "warning: chip 1 gateway 0x18: it has an SMP link to none of these chips"
        ]
    );
    let device = |haid| Gateway {
        haid,
        remote_haid: 50,
        smp: false,
        ..Gateway::new(3, 9, AddressRange::new(8 * SPAN, GIB))
    };
    finds::<2>(|boards| boards.iter_mut().for_each(|it| it.gateways.push(device(40))), &[]);
}

#[test]
fn gateways_to_cxl_memory_are_not_taken_for_each_others_far_ends() {
    let models = boards::<2>().map(|board| {
        let ranges = &[CxlRange::new(64 * GIB, GIB, &[3])];
        let mut cmn = discover(board.model());
        // SAFETY: the model has no traffic.
        unsafe { cmn.remap(&Cxl { offset: board.offset, ranges }) }.unwrap();
        cmn.into_bus()
    });
    let system = joined_by_ids(&models);
    assert_eq!((system.links().len(), system.audit()), (1, vec![]));
}

#[test]
fn two_ends_that_both_name_strangers_are_an_error_without_the_wiring() {
    let mut boards = boards::<2>();
    boards.iter_mut().for_each(|board| board.gateways[0].remote_haid += 100);
    assert_eq!(
        headlines(&joined_by_ids(&boards.map(|board| board.model()))),
        [
            "error: chip 0 gateway 0x10: it sends 0x40000000000..0x80000000000 to home agent 104, but is joined to no gateway of chip 1, which has those addresses",
            "error: chip 1 gateway 0x8: it sends 0x0..0x40000000000 to home agent 101, but is joined to no gateway of chip 0, which has those addresses"
        ]
    );
}

/// These are the flips that one chip's audit can miss.
#[test]
fn every_flip_of_a_home_agent_id_is_an_error() {
    let good = boards::<3>().map(|board| board.model());
    for (chip, far) in [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)] {
        for (kind, offset, low) in [(CcgHa, 0x8, 0), (CcgRa, 0xc00, 52)] {
            for bit in low..low + 10 {
                let (mut models, agent) = (good.clone(), node(&good[chip], kind, GATEWAYS[far]));
                let flipped = !good[chip].reader(agent)(offset as u16) >> bit & 1;
                models[chip] = altered(&good[chip], [agent], offset, bit..=bit, flipped);
                for system in [wired(&models), joined_by_ids(&models)] {
                    let found = system.audit().into_iter().map(|it| it.mismatch);
                    let errors: Vec<_> =
                        found.filter(|it| it.severity() == Severity::Error).collect();
                    assert!(
                        matches!(errors[..], [Mismatch::WrongHomeAgent { .. }]),
                        "{agent} {bit}: {errors:?}"
                    );
                }
            }
        }
    }
}
