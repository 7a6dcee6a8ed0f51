//! Cache occupancy monitors. Each home has its own; the driver runs them as one.

use super::{Features, Space};
use crate::driver::engine::{Chip, Cmn, Sink, at_most};
use crate::driver::error::{Error, Setting};
use crate::hw::bus::Bus;
use crate::hw::mesh::Node;
use crate::hw::regs::Value;
use crate::hw::regs::mpam::{
    msmon_cfg_csu_ctl as control, msmon_cfg_csu_flt as filter, msmon_cfg_mon_sel, msmon_csu,
};

/// One of the occupancy monitors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Monitor {
    /// The security state that it belongs to.
    pub space: Space,
    /// Its number, below [`Features::monitors`].
    pub number: u16,
}

/// Whose lines a monitor counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Watch {
    /// The partition.
    pub partid: u16,
    /// One of its monitoring groups, or `None` for all.
    pub pmg: Option<u8>,
}

impl Monitor {
    /// Refuses a monitor that the pages lack. Returns the first page and the pages' features.
    fn check(self, chip: &Chip) -> Result<(Node, Features), Error> {
        let (first, features) = Features::read_agreed(chip, self.space)?;
        let last = features
            .monitors
            .checked_sub(1)
            .ok_or(Error::NotBuilt { node: first.id(), setting: Setting::Monitor })?;
        at_most(first, Setting::Monitor, self.number.into(), last.into())?;
        Ok((first, features))
    }

    fn select(self, sink: &dyn Sink, page: Node) {
        sink.command(page, msmon_cfg_mon_sel, msmon_cfg_mon_sel::mon_sel.val(self.number.into()));
    }

    /// Selects the monitor in `page`, and returns what it watches, or `None` if it is stopped.
    fn read_watch(self, chip: &Chip, page: Node) -> Option<Watch> {
        // A selector is not read back, so its write cannot fail.
        _ = chip.write(|sink| self.select(sink, page));
        let (state, matched) = (chip.read(page, control), chip.read(page, filter));
        let pmg = state.is_set(control::match_pmg).then(|| matched.read(filter::pmg) as u8);
        state
            .is_set(control::ctl_en)
            .then(|| Watch { partid: matched.read(filter::partid) as u16, pmg })
    }
}

impl<B: Bus> Cmn<'_, B> {
    /// Makes `monitor` count the lines of `watch` in every home. With `None`, it stops the monitor.
    pub fn set_monitor(&mut self, monitor: Monitor, watch: Option<Watch>) -> Result<(), Error> {
        let chip = &self.chip();
        let (first, features) = monitor.check(chip)?;
        if let Some(Watch { partid, pmg }) = watch {
            at_most(first, Setting::PartitionId, partid.into(), features.max_partid.into())?;
            at_most(
                first,
                Setting::MonitorGroup,
                pmg.unwrap_or(0).into(),
                features.max_pmg.into(),
            )?;
        }
        chip.write(|sink| {
            for page in monitor.space.pages(chip.mesh) {
                monitor.select(sink, page);
                sink.set(page, control, control::ctl_en.val(0));
                if let Some(Watch { partid, pmg }) = watch {
                    sink.set(
                        page,
                        filter,
                        filter::partid.val(partid.into())
                            + filter::pmg.val(pmg.unwrap_or(0).into()),
                    );
                    let matching =
                        control::match_partid.val(1) + control::match_pmg.val(pmg.is_some().into());
                    sink.set(page, control, matching + control::ctl_en.val(1));
                }
            }
        })
    }

    /// Returns what `monitor` watches, or `None` if it is stopped. It fails if the homes disagree.
    pub fn monitor(&mut self, monitor: Monitor) -> Result<Option<Watch>, Error> {
        let chip = &self.chip();
        monitor.check(chip)?;
        let pages = monitor.space.pages(chip.mesh);
        chip.agreed(pages, Setting::Monitor, |page| monitor.read_watch(chip, page))
            .map(Option::flatten)
    }

    /// The bytes of system cache that `monitor` counts, summed over the homes.
    ///
    /// On some parts a monitor never says that it is ready. If one has not by the time-out, the sum
    /// comes as [`Error::Unconfirmed`]. Linux takes such a value as it is.
    pub fn occupancy(&mut self, monitor: Monitor) -> Result<u64, Error> {
        let chip = &self.chip();
        monitor.check(chip)?;
        let (mut bytes, mut unready) = (0, None);
        for page in monitor.space.pages(chip.mesh) {
            monitor
                .read_watch(chip, page)
                .ok_or(Error::MonitorStopped { node: page.id(), monitor: monitor.number })?;
            let mut count = Value::new(0);
            // Once one home has timed out, the others have had as long, so they get no wait of
            // their own.
            chip.state.timeout.poll(|| {
                count = chip.read(page, msmon_csu);
                !count.is_set(msmon_csu::nrdy) || unready.is_some()
            });
            unready = unready.or(count.is_set(msmon_csu::nrdy).then_some(page.id()));
            bytes += count.read(msmon_csu::value);
        }
        unready.map_or(Ok(bytes), |node| Err(Error::Unconfirmed { node, bytes }))
    }
}
