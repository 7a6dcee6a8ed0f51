//! The MPAM section, its partitions and its monitors.

use core::mem::MaybeUninit;

use cmn700::AnyTuning;
use cmn700::mpam::{Monitor, Mpam, Partition, Space, Watch};

use super::{Settings, cmn700_tuning_kind};
use crate::calls::handle::cmn700_handle;
use crate::error::{Misuse, Name, cmn700_error, cmn700_result};
use crate::scratch::Scratch;
use crate::values::{cmn700_list, cmn700_number, cmn700_switch, required, switch};

fn space(secure: bool) -> Space {
    if secure { Space::Secure } else { Space::NonSecure }
}

/// The limits of one PARTID.
#[repr(C)]
pub struct cmn700_partition {
    id: u16,
    secure: bool,
    /// A bit for each portion of the cache that it may allocate in.
    portions: cmn700_number,
    /// The most of the cache that it may fill.
    max_percent: cmn700_number,
}

impl cmn700_partition {
    fn get(&self) -> Result<Partition, Misuse> {
        Ok(Partition {
            space: space(self.secure),
            id: self.id,
            portions: self.portions.get(Name::Portions)?,
            max_percent: self.max_percent.get(Name::MaxPercent)?,
        })
    }
}

/// Each PARTID's share of the system cache. It goes to every home.
#[repr(C)]
pub struct cmn700_mpam {
    /// The others keep their limits.
    partitions: cmn700_list<cmn700_partition>,
    /// Whether the homes obey each kind of limit. One is turned on if a partition names such a limit.
    enforce_portions: MaybeUninit<cmn700_switch>,
    enforce_capacity: MaybeUninit<cmn700_switch>,
}

impl Settings for cmn700_mpam {
    fn section<'s>(&'s self, scratch: &mut Scratch<'s>) -> Result<AnyTuning<'s>, Misuse> {
        let mpam = Mpam {
            partitions: scratch
                .convert(self.partitions.all(Name::Partitions)?, |it, _| it.get())?,
            enforce_portions: switch(self.enforce_portions, Name::EnforcePortions)?,
            enforce_capacity: switch(self.enforce_capacity, Name::EnforceCapacity)?,
        };
        scratch.keep(mpam).map(AnyTuning::from)
    }
}

#[unsafe(no_mangle)]
pub static cmn700_mpam_kind: cmn700_tuning_kind = cmn700_tuning_kind::of::<cmn700_mpam>();

/// What the system cache can do, in one security state.
#[repr(C)]
pub struct cmn700_mpam_features {
    max_partid: u16,
    max_pmg: u8,
    /// The portions into which the cache divides, and the bits of a capacity limit. Either may be 0.
    portions: u8,
    capacity_bits: u8,
    monitors: u16,
}

#[unsafe(no_mangle)]
pub extern "C" fn cmn700_get_mpam_features(
    cmn: cmn700_handle,
    secure: bool,
    features: Option<&mut MaybeUninit<cmn700_mpam_features>>,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| {
        let (features, found) =
            (required(features, Name::Features)?, cmn.mpam_features(space(secure))?);
        features.write(cmn700_mpam_features {
            max_partid: found.max_partid,
            max_pmg: found.max_pmg,
            portions: found.portions,
            capacity_bits: found.capacity_bits,
            monitors: found.monitors,
        });
        Ok(())
    })
}

/// Sets one partition's limits. It leaves the homes' enables alone, so Non-secure software can call it.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_set_partition(
    cmn: cmn700_handle,
    partition: Option<&cmn700_partition>,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| Ok(cmn.set_partition(&required(partition, Name::Partition)?.get()?)?))
}

/// Whose lines a monitor counts.
#[repr(C)]
pub struct cmn700_watch {
    partid: u16,
    /// One of its monitoring groups. By default, all count.
    pmg: cmn700_number,
}

/// Points an occupancy monitor at `watch` in every home, or with null stops it.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_set_monitor(
    cmn: cmn700_handle,
    secure: bool,
    monitor: u16,
    watch: Option<&cmn700_watch>,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| {
        let watch =
            watch.map(|it| it.pmg.get(Name::Pmg).map(|pmg| Watch { partid: it.partid, pmg }));
        Ok(cmn.set_monitor(Monitor { space: space(secure), number: monitor }, watch.transpose()?)?)
    })
}

/// The bytes of system cache that a monitor counts, summed over the homes.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_get_occupancy(
    cmn: cmn700_handle,
    secure: bool,
    monitor: u16,
    bytes: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| {
        let monitor = Monitor { space: space(secure), number: monitor };
        required(bytes, Name::Bytes)?.write(cmn.occupancy(monitor)?);
        Ok(())
    })
}
