//! What becomes of dirty lines in a flush, a change of power mode and a reset.

use cmn700::AddressRange;
use cmn700::link::Links;
use cmn700::power::{Cache, Flush, Power};

use super::*;

const LINES: u64 = 3000;

/// A chip in which line `n` holds `n + 1`: the even ones dirty in a core, the odd ones in a home.
fn dirtied() -> Driver {
    let mut cmn = chip();
    for line in 0..LINES {
        let caching = [Caching::Private, Caching::System][line as usize % 2];
        let request = core(&cmn, 0, DRAM + line * LINE, caching);
        send(&mut cmn, &request, Op::Write((line + 1).into()));
    }
    cmn
}

/// How many lines have their value, as a request with this caching sees them.
fn intact(cmn: &mut Driver, caching: Caching) -> u64 {
    let request = core(cmn, 1, DRAM, caching);
    let mut value =
        |line| send(cmn, &Request { address: DRAM + line * LINE, ..request }, Op::Read).value;
    (0..LINES).filter(|&line| value(line) == (line + 1).into()).count() as u64
}

#[test]
fn dirty_data_survives_suspend_and_resume() {
    let cmn = &mut dirtied();
    assert_eq!(intact(cmn, Caching::None), 0);
    let running = cmn.running(&Links::NONE).unwrap();
    // SAFETY: the model's memory is not this program's.
    unsafe { cmn.suspend(&Links::NONE) }.unwrap();
    // SAFETY: as above.
    unsafe { cmn.resume(&Links::NONE, &running) }.unwrap();
    assert_eq!([Caching::None, Caching::System].map(|caching| intact(cmn, caching)), [LINES; 2]);
    assert_clean(cmn.model());
}

#[test]
fn dirty_data_is_lost_when_a_home_is_turned_off_unflushed() {
    use cmn700::regs::{ReadWriteable, hnf::por_hnf_ppu_pwpr as policy};
    let cmn = &mut dirtied();
    for home in cmn.mesh().homes() {
        cmn.register(home, policy).unwrap().modify(policy::policy.val(0));
    }
    cmn.model().settle();
    cmn.set_power(Power::FULL).unwrap();
    assert_eq!(intact(cmn, Caching::System), 0);
}

#[test]
fn the_ways_that_lose_power_are_written_back() {
    for (cache, in_memory) in
        [(Cache::Full, 0..=0), (Cache::Half, 1..=750), (Cache::Off, 1500..=1500)]
    {
        let cmn = &mut dirtied();
        cmn.set_power(Power { cache, ..Power::FULL }).unwrap();
        let written = intact(cmn, Caching::None);
        assert!(in_memory.contains(&written), "{cache:?}: {written}");
        assert_eq!(intact(cmn, Caching::System), LINES);
    }
}

#[test]
fn a_range_flush_cleans_invalidates_or_discards_just_its_range() {
    let range = AddressRange::new(DRAM + 100 * LINE, 50 * LINE);
    let hit = |cmn: &mut Driver| {
        let request = core(cmn, 1, DRAM + 101 * LINE, Caching::System);
        send(cmn, &request, Op::Read).cache_hit
    };
    for (flush, stays) in [(Flush::Clean, true), (Flush::CleanAndInvalidate, false)] {
        let cmn = &mut dirtied();
        cmn.flush(range, flush).unwrap();
        assert_eq!((intact(cmn, Caching::None), hit(cmn)), (50, stays));
    }
    let cmn = &mut dirtied();
    // SAFETY: the model's memory is not this program's.
    unsafe { cmn.discard(range) }.unwrap();
    assert_eq!(intact(cmn, Caching::System), LINES - 50);
}
