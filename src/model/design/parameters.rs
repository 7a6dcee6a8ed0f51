//! The sizes of what is inside the nodes.

use super::DesignError;
use crate::hw::regs::Revision;

/// Build parameters. Each holds for every node that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "files", derive(serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Parameters {
    /// Entries in a home's request queue.
    pub queue_depth: u16,
    /// KiB in a home's slice of the system cache.
    pub cache_kib: u16,
    /// Ways in that slice.
    pub cache_ways: u16,
    /// KiB that each way of a home's snoop filter covers.
    pub snoop_filter_way_kib: u16,
    /// Ways in that filter.
    pub snoop_filter_ways: u16,
    /// Exclusive monitors in a coherent home. By default there are 64 for up to 64 RN-Fs, one for
    /// each requester from 144 RN-Fs on, and a proportional number between.
    pub exclusive_monitors: Option<u16>,
    /// Exclusive monitors in an I/O home.
    pub io_exclusive_monitors: u16,
    /// Buffers for the results of atomics in an I/O requester.
    pub atomic_buffers: u16,
    /// Non-secure MPAM partitions.
    pub partids: u16,
    /// Secure MPAM partitions.
    pub secure_partids: u16,
    /// RN-Fs on other chips that the homes can track. By default 64 with a CCG, and else none.
    pub remote_rnfs: Option<u16>,
    /// RN-Fs that share a bit of the snoop filter: 1, 2, 4 or 8. By default it is the fewest
    /// that let the homes track the local and the remote RN-Fs, up to those of two such chips.
    pub rnf_cluster_size: Option<u16>,
    /// Regions in each home's map that can lead to CXL memory. By default 2 with a CCG, and else none.
    pub cxl_regions: Option<u16>,
}

impl Default for Parameters {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl Parameters {
    /// Arm's default where its definitions state one, and otherwise a plausible value.
    pub const DEFAULT: Self = Self {
        queue_depth: 32,
        cache_kib: 1024,
        cache_ways: 16,
        snoop_filter_way_kib: 256,
        snoop_filter_ways: 16,
        exclusive_monitors: None,
        io_exclusive_monitors: 32,
        atomic_buffers: 2,
        partids: 16,
        secure_partids: 16,
        remote_rnfs: None,
        rnf_cluster_size: None,
        cxl_regions: None,
    };

    pub(super) fn check(&self, revision: Revision) -> Result<(), DesignError> {
        let reports = revision.reports();
        let counts = [
            ("queue_depth", self.queue_depth, 8, reports.queue_depth.max),
            ("cache_ways", self.cache_ways, 1, 16),
            ("snoop_filter_ways", self.snoop_filter_ways, 1, 32),
            (
                "exclusive_monitors",
                self.exclusive_monitors.unwrap_or(1),
                1,
                reports.home_monitors.max.min(512),
            ),
            ("io_exclusive_monitors", self.io_exclusive_monitors, 0, 255),
            ("atomic_buffers", self.atomic_buffers, 1, 1023),
            ("remote_rnfs", self.remote_rnfs.unwrap_or(0), 0, 1023),
            ("cxl_regions", self.cxl_regions.unwrap_or(0), 0, 8),
        ];
        for (name, value, min, max) in counts {
            if !(min..=max).contains(&value) {
                return Err(DesignError::Parameter { name, value, min, max });
            }
        }
        let powers = [
            ("snoop_filter_way_kib", self.snoop_filter_way_kib, 32, 512),
            ("rnf_cluster_size", self.rnf_cluster_size.unwrap_or(1), 1, 8),
            ("partids", self.partids, 1, 512),
            ("secure_partids", self.secure_partids, 1, 512),
        ];
        for (name, value, min, max) in powers {
            if !(min..=max).contains(&value) || !value.is_power_of_two() {
                return Err(DesignError::NoPowerOfTwo { name, value, min, max });
            }
        }
        let (kib, allowed) = (self.cache_kib, reports.cache_kib);
        if !allowed.contains(&kib) {
            return Err(DesignError::CacheSize { kib, revision, allowed });
        }
        Ok(())
    }

    /// The monitors in each coherent home. `requesters` counts RN-Fs, RN-Is and RN-Ds.
    pub(in crate::model) fn monitors(&self, rnfs: usize, requesters: usize) -> u16 {
        let most = requesters.clamp(64, 512);
        let by_rule = 64 + (most - 64) * (rnfs.clamp(64, 144) - 64) / (144 - 64);
        self.exclusive_monitors.unwrap_or(by_rule as u16)
    }
}
