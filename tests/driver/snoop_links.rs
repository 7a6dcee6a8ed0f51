//! The link through which the homes snoop another chip, and what depends on it.

use crate::board::*;
use crate::support::*;
use cmn700::link::{Gateway, LinkState, Links};
use cmn700::mesh::NodeKind::{CcgRa, HnF};
use cmn700::model::Handshake;
use cmn700::{AddressRange, Disruption, Error, Revision::*, Setting, Step, Timeout};

const HALF: u64 = STRIDE / 2;

/// Two links to chip 1, with half of its addresses each. The second has the lowest home agent ID.
const UPPER: Gateway = Gateway {
    haid: 3,
    remote_haid: 4,
    ..Gateway::new(0, 1, AddressRange::new(STRIDE + HALF, HALF))
};
const CARRIER: Gateway =
    Gateway { haid: 5, remote_haid: 2, ..Gateway::new(1, 1, AddressRange::new(STRIDE, HALF)) };
const BOTH: Links = Links { chips: 2, gateways: &[UPPER, CARRIER], ..Links::NONE };
const ONE: Links = Links { gateways: &[UPPER], ..BOTH };

/// The gateway in the homes' entry for the first remote RN-F, which has logical ID 2.
fn snooped_through(cmn: &mut Driver) -> u64 {
    cmn.uniform(HnF, 0x3c40) & 0x7ff
}

/// The low four bits of each request agent's control: enabled, requested, up and in the DVM domain.
fn links(cmn: &mut Driver) -> Vec<u64> {
    cmn.raw(CcgRa, 0x1c00).iter().map(|control| control & 0xf).collect()
}

#[test]
fn the_coherent_link_with_the_lowest_home_agent_carries_the_snoops() {
    const DEVICE_LIKE: Gateway = Gateway { smp: false, ..CARRIER };
    for (gateways, home_agent) in
        [([UPPER, CARRIER], 0x44), ([CARRIER, UPPER], 0x44), ([DEVICE_LIKE, UPPER], 0x40)]
    {
        let mut cmn = driver(board_model(R3));
        apply_checked(&mut cmn, &(MAP, Links { gateways: &gateways, ..BOTH }));
        assert_eq!(snooped_through(&mut cmn), home_agent);
    }
}

#[test]
fn a_link_to_a_device_alone_needs_none_to_the_other_chips() {
    // Chips 0 and 1 exist, so 2 is the first number that stands for a device.
    const DEVICE: Gateway = Gateway { remote_chip: 2, smp: false, ..UPPER };
    // So the homes need no room for the other chip's two RN-Fs either.
    let mut design = board(R3);
    design.parameters.remote_rnfs = Some(1);
    let mut cmn = driver(design.model().unwrap());
    apply_checked(&mut cmn, &(MAP, Links { gateways: &[DEVICE], ..BOTH }));
    assert_eq!(target(cmn.model(), STRIDE + HALF), Some(GATEWAYS[0]));
}

#[test]
fn no_link_to_a_chip_starts_while_the_one_for_its_snoops_is_dead() {
    let mut cmn = driver(board_model(R3));
    cmn.set_timeout(Timeout::polls(20));
    cmn.model().cut_link(GATEWAYS[1]);
    let timed_out = Error::LinkTimedOut { gateway: 1, node: GATEWAYS[1], step: Step::LinkRequest };
    assert_eq!(cmn.apply(&(MAP, BOTH)), Err(timed_out));
    assert_eq!(links(&mut cmn)[0], 0);
    assert_eq!(target(cmn.model(), STRIDE + HALF), None);
    let waiting = format!("{:?}", cmn.poll_link_up(&BOTH, 0));
    assert_eq!(waiting, "Ok(Waiting(SnoopLink))");

    cmn.model().repair();
    apply_checked(&mut cmn, &(MAP, BOTH));
    assert_eq!(links(&mut cmn), [0xf, 0xf, 0]);
}

#[test]
fn the_link_for_the_snoops_goes_down_last() {
    let mut cmn = driver(board_model(R3));
    apply_checked(&mut cmn, &(MAP, BOTH));
    // SAFETY: no traffic runs on the model.
    unsafe {
        assert_eq!(cmn.link_down(&BOTH, 1), Err(Error::CarriesSnoops { other: 0 }));
        assert_eq!(cmn.poll_link_down(&BOTH, 1), Err(Error::CarriesSnoops { other: 0 }));
        assert_eq!(links(&mut cmn), [0xf, 0xf, 0]);
        cmn.link_down(&BOTH, 0).unwrap();
        cmn.link_down(&BOTH, 1).unwrap();
    }
    assert_eq!(links(&mut cmn), [0, 0, 0]);
}

#[test]
fn moving_a_live_chips_snoops_takes_remap_which_first_takes_its_links_down() {
    let mut cmn = driver(board_model(R3));
    cmn.set_timeout(Timeout::polls(20));
    apply_checked(&mut cmn, &(MAP, ONE));
    assert_eq!(refusal(cmn.model(), &BOTH), Error::WouldRemap(Disruption::Link { gateway: 0 }));
    cmn.model().cut_link(GATEWAYS[1]);
    // SAFETY: no traffic runs on the model.
    unsafe { cmn.remap(&BOTH) }.unwrap_err();
    assert_eq!((snooped_through(&mut cmn), links(&mut cmn)[0]), (0x44, 0));
}

#[test]
fn a_link_goes_down_while_the_one_for_its_snoops_is_reprogrammed() {
    let mut cmn = driver(board_model(R3));
    apply_checked(&mut cmn, &(MAP, BOTH));
    let gateways = &[UPPER, Gateway { haid: 6, ..CARRIER }];
    // SAFETY: no traffic runs on the model.
    unsafe { cmn.remap(&Links { gateways, polled: true, ..BOTH }) }.unwrap();
    assert_eq!(links(&mut cmn), [0, 0, 0]);
}

#[test]
fn a_live_link_does_not_become_direct() {
    let mut cmn = driver(board_model(R3));
    apply_checked(&mut cmn, &(MAP, ONE));
    let direct = Links { gateways: &[Gateway { direct_link: true, ..UPPER }], ..ONE };
    assert_eq!(refusal(cmn.model(), &direct), Error::WouldRemap(Disruption::Link { gateway: 0 }));
}

#[test]
fn the_homes_must_be_built_to_track_every_remote_rnf() {
    // Three other chips have two each.
    let built_for = |remote_rnfs| {
        let mut design = board(R3);
        design.parameters.remote_rnfs = Some(remote_rnfs);
        design.model().unwrap()
    };
    let too_many =
        Error::OutOfRange { node: HN_D, setting: Setting::TrackedRnfs, value: 6, min: 0, max: 5 };
    assert_eq!(refusal(&built_for(5), &config(0, 4)), too_many);
    for enough_or_unknown in [6, 0] {
        apply_checked(&mut driver(built_for(enough_or_unknown)), &config(0, 4));
    }
}

#[test]
fn two_coherent_links_cannot_end_in_one_home_agent() {
    let gateways = &[UPPER, Gateway { remote_haid: 4, ..CARRIER }];
    let repeated = Error::Repeated { setting: Setting::RemoteHaid, value: 4 };
    assert_eq!(refusal(&board_model(R3), &Links { gateways, ..BOTH }), repeated);
}

#[test]
fn a_live_chips_snoops_stay_where_other_firmware_sent_them() {
    let model = applied(board_model(R3), &(MAP, BOTH)).model().clone();
    let through_upper = built_with(&model, HnF, 0x3c40, 0..=10, 0x40);
    assert_eq!(refusal(&through_upper, &BOTH), Error::WouldRemap(Disruption::Link { gateway: 0 }));
}

#[test]
fn links_to_one_device_do_not_need_each_other() {
    let gateways = &[UPPER, CARRIER].map(|gateway| Gateway { smp: false, ..gateway });
    let to_device = Links { chips: 1, gateways, ..BOTH };
    let mut cmn = applied(board_model(R3), &(MAP, to_device));
    // SAFETY: no traffic runs on the model.
    unsafe { cmn.link_down(&to_device, 1) }.unwrap();
    assert_eq!(links(&mut cmn), [7, 0, 0]);
}

#[test]
fn polled_links_resume_by_polling() {
    let mut cmn = driver(board_model(R3));
    apply_checked(&mut cmn, &(MAP, BOTH));
    let polled = Links { polled: true, ..BOTH };
    let running = cmn.running(&polled).unwrap();
    // SAFETY: no traffic runs on the model.
    unsafe { cmn.suspend(&polled).and_then(|()| cmn.resume(&polled, &running)) }.unwrap();
    assert_eq!(links(&mut cmn), [0, 0, 0]);
    for gateway in [1, 0] {
        let states = [(); 2].map(|()| cmn.poll_link_up(&polled, gateway).unwrap());
        assert_eq!(states, [LinkState::Waiting(Step::FarEndAnswered), LinkState::Done]);
    }
    cmn.verify(&(MAP, BOTH)).unwrap();
}

#[test]
fn the_link_that_carries_the_snoops_goes_down_last() {
    let aggregated = [1, 2].map(|n| Gateway {
        logical_id: n,
        haid: 5 + n,
        remote_haid: n,
        aggregated: true,
        ..CARRIER
    });
    let bundled = Links { gateways: &[UPPER, aggregated[0], aggregated[1]], ..BOTH };
    for (table, left) in [(BOTH, [7, 0xf, 0]), (bundled, [7, 0xf, 0xf])] {
        for suspends in [true, false] {
            let mut cmn = applied(board_model(R3), &(MAP, table));
            cmn.set_timeout(Timeout::polls(20));
            cmn.model().jam(GATEWAYS[0], Handshake::DvmDomain);
            // SAFETY: no traffic runs on the model.
            let outcome =
                unsafe { if suspends { cmn.suspend(&table) } else { cmn.remap(&Links::NONE) } };
            let step = Step::LeaveDvmDomain;
            assert_eq!(outcome, Err(Error::LinkTimedOut { gateway: 0, node: GATEWAYS[0], step }));
            assert_eq!(links(&mut cmn), left);
        }
    }
}
