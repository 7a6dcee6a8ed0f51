//! The MPAM section, its partitions and its monitors.

use core::mem::MaybeUninit;
use core::ptr::NonNull;

use cmn700::AnyTuning;
use cmn700::mpam::{Monitor, Mpam, Partition, Space, Watch};

use super::{Settings, cmn700_tuning_kind};
use crate::calls::handle::cmn700_handle;
use crate::error::{Misuse, Name, cmn700_error, cmn700_result};
use crate::scratch::Scratch;
use crate::values::{cmn700_list, cmn700_optional, flag, required};

fn space(secure: bool) -> Space {
    if secure { Space::Secure } else { Space::NonSecure }
}

/// The limits of one MPAM partition on the system cache.
#[repr(C)]
pub struct cmn700_partition {
    /// The partition's PARTID.
    pub id: u16,
    /// True for a Secure PARTID. The two security states number their partitions separately.
    pub secure: MaybeUninit<bool>,
    /// A bit for each portion of the cache in which the partition may allocate.
    pub portions: cmn700_optional<u16>,
    /// The most of the cache that the partition may fill, in percent.
    pub max_percent: cmn700_optional<u8>,
}

impl cmn700_partition {
    fn get(&self) -> Result<Partition, Misuse> {
        Ok(Partition {
            space: space(flag(self.secure)),
            id: self.id,
            portions: self.portions.get(Name::Portions)?,
            max_percent: self.max_percent.get(Name::MaxPercent)?,
        })
    }
}

/// The partitions' shares of the system cache. Every home gets these settings.
#[repr(C)]
pub struct cmn700_mpam {
    /// A partition that is not in this list keeps its limits.
    pub partitions: cmn700_list<cmn700_partition>,
    /// Whether the homes obey `portions`. By default it is turned on if some partition sets those.
    pub enforce_portions: cmn700_optional<bool>,
    /// Whether the homes obey `max_percent`. By default it is turned on if some partition sets
    /// that.
    pub enforce_capacity: cmn700_optional<bool>,
}

impl Settings for cmn700_mpam {
    fn section<'s>(&'s self, scratch: &mut Scratch<'s>) -> Result<AnyTuning<'s>, Misuse> {
        let mpam = Mpam {
            partitions: scratch
                .convert(self.partitions.all(Name::Partitions)?, |it, _| it.get())?,
            enforce_portions: self.enforce_portions.get(Name::EnforcePortions)?,
            enforce_capacity: self.enforce_capacity.get(Name::EnforceCapacity)?,
        };
        scratch.keep(mpam).map(AnyTuning::from)
    }
}

#[unsafe(no_mangle)]
pub static cmn700_mpam_kind: cmn700_tuning_kind = cmn700_tuning_kind::of::<cmn700_mpam>();

/// What the system cache offers to the partitions of one security state.
#[repr(C)]
pub struct cmn700_mpam_features {
    pub max_partid: u16,
    /// The highest number of a monitoring group.
    pub max_pmg: u8,
    /// How many portions the cache divides into, or 0 if it has none.
    pub portions: u8,
    /// How many bits a capacity limit has, or 0 if there is no such limit.
    pub capacity_bits: u8,
    /// How many occupancy monitors there are.
    pub monitors: u16,
}

/// Sets `*features` to what the system cache offers to Secure or to Non-secure partitions.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_get_mpam_features(
    cmn: cmn700_handle,
    secure: bool,
    features: Option<&mut MaybeUninit<cmn700_mpam_features>>,
    error: Option<NonNull<cmn700_error>>,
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

/// Sets one partition's limits in every home. Non-secure software can call it. The limits act only
/// once a CMN700_MPAM section has turned their enforcement on.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_set_partition(
    cmn: cmn700_handle,
    partition: Option<&cmn700_partition>,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| Ok(cmn.set_partition(&required(partition, Name::Partition)?.get()?)?))
}

/// The partition whose cache lines an occupancy monitor counts.
#[repr(C)]
pub struct cmn700_watch {
    pub partid: u16,
    /// One monitoring group of that partition. By default the lines of all its groups count.
    pub pmg: cmn700_optional<u8>,
}

/// Makes the occupancy monitor with the number `monitor` count the lines of `watch`, in every home.
/// A null `watch` stops the monitor.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_set_monitor(
    cmn: cmn700_handle,
    secure: bool,
    monitor: u16,
    watch: Option<&cmn700_watch>,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| {
        let watch =
            watch.map(|it| it.pmg.get(Name::Pmg).map(|pmg| Watch { partid: it.partid, pmg }));
        Ok(cmn.set_monitor(Monitor { space: space(secure), number: monitor }, watch.transpose()?)?)
    })
}

/// Sets `*bytes` to how much of the system cache an occupancy monitor counts, summed over the
/// homes. On some parts a monitor never says that it is ready. The call then waits for the time-out
/// and fails with CMN700_E_UNCONFIRMED, whose value is the sum.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_get_occupancy(
    cmn: cmn700_handle,
    secure: bool,
    monitor: u16,
    bytes: Option<&mut MaybeUninit<u64>>,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| {
        let monitor = Monitor { space: space(secure), number: monitor };
        required(bytes, Name::Bytes)?.write(cmn.occupancy(monitor)?);
        Ok(())
    })
}
