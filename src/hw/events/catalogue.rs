//! The events, under the names that Linux's `perf` gives them.
//!
//! An occupancy event fires each time an internal sum of the entries in use wraps, at a scale that
//! Arm does not publish. [`Event::flits`] has the crosspoints' events, and [`Event::numbered`] any other.

use super::{Event, Filter, Unit};

macro_rules! events {
    ($($unit:ident { $($name:ident = $number:literal $(/ $filter:ident $value:literal)?: $doc:literal,)+ })+) => {
        $($(
            #[doc = $doc]
            #[allow(non_upper_case_globals)]
            pub const $name: Event = Event {
                $(filter: Some((Filter::$filter, $value)),)?
                ..Event::numbered(Unit::$unit, $number)
            };
        )+)+

        pub(super) static NAMED: &[(&str, Event)] = &[$($((stringify!($name), $name),)+)+];
    };
}

events! {
    Dn {
        dn_dvmop_tlbi = 0x01: "TLB invalidations received.",
        dn_dvmop_bpi = 0x02: "Branch predictor invalidations received.",
        dn_dvmop_pici = 0x03: "Instruction cache invalidations by physical address received.",
        dn_dvmop_vici = 0x04: "Instruction cache invalidations by virtual address received.",
        dn_dvmsync = 0x05: "Syncs received.",
        dn_vmid_filtered = 0x06: "Operations that a VMID filter narrowed.",
        dn_rndop_filtered = 0x07: "Operations withheld from the RN-Ds.",
        dn_retry = 0x08: "Requests told to retry.",
        dn_txsnp_flitv = 0x09: "Snoop flits sent.",
        dn_txsnp_stall = 0x0a: "Cycles that a snoop waited for a credit.",
        dn_trkfull = 0x0b: "Cycles with the tracker full.",
        dn_trk_occupancy_all = 0x0c / Tracker 0: "Occupancy of the tracker by local requests.",
        dn_trk_occupancy_dvmop = 0x0c / Tracker 1: "Occupancy of the tracker by local requests, for operations.",
        dn_trk_occupancy_dvmsync = 0x0c / Tracker 2: "Occupancy of the tracker by local requests, for syncs.",
        dn_trk_occupancy_cxha_all = 0x0d / Tracker 0: "Occupancy by requests from another chip.",
        dn_trk_occupancy_cxha_dvmop = 0x0d / Tracker 1: "Occupancy by requests from another chip, for operations.",
        dn_trk_occupancy_cxha_dvmsync = 0x0d / Tracker 2: "Occupancy by requests from another chip, for syncs.",
        dn_trk_occupancy_pdn_all = 0x0e / Tracker 0: "Occupancy by requests from a peer DN.",
        dn_trk_occupancy_pdn_dvmop = 0x0e / Tracker 1: "Occupancy by requests from a peer DN, for operations.",
        dn_trk_occupancy_pdn_dvmsync = 0x0e / Tracker 2: "Occupancy by requests from a peer DN, for syncs.",
        dn_trk_alloc = 0x0f: "Tracker entries taken by local requests.",
        dn_trk_cxha_alloc = 0x10: "Entries taken by requests from another chip.",
        dn_trk_pdn_alloc = 0x11: "Entries taken by requests from a peer DN.",
        dn_txsnp_stall_limit = 0x12: "Snoops held at the limit of snoops in flight.",
        dn_rxsnp_stall_starv = 0x13: "Incoming snoops that reached the starvation threshold.",
        dn_txsnp_sync_stall_op = 0x14: "Syncs that waited for an operation completed early.",
    }
    Home {
        hnf_cache_miss = 0x01 / Owner 0: "System cache misses.",
        hnf_slc_sf_cache_access = 0x02 / Owner 0: "Look-ups in the system cache and snoop filter.",
        hnf_cache_fill = 0x03 / Owner 0: "Lines allocated in the system cache.",
        hnf_pocq_retry = 0x04 / Owner 0: "Requests told to retry.",
        hnf_pocq_reqs_recvd = 0x05 / Owner 0: "Requests received.",
        hnf_sf_hit = 0x06 / Owner 0: "Snoop filter hits.",
        hnf_sf_evictions = 0x07 / Owner 0: "Snoop filter evictions.",
        hnf_dir_snoops_sent = 0x08: "Directed snoops.",
        hnf_brd_snoops_sent = 0x09: "Broadcast snoops.",
        hnf_slc_eviction = 0x0a / Owner 0: "System cache evictions.",
        hnf_slc_fill_invalid_way = 0x0b / Owner 0: "Allocations that evicted nothing.",
        hnf_mc_retries = 0x0c: "Requests that memory told to retry.",
        hnf_mc_reqs = 0x0d / Destination 0: "Requests to memory.",
        hnf_qos_hh_retry = 0x0e: "Requests of the highest priority told to retry.",
        hnf_qos_pocq_occupancy_all = 0x0f / Queue 0: "Occupancy of the queue.",
        hnf_qos_pocq_occupancy_read = 0x0f / Queue 1: "Occupancy of the queue, for reads.",
        hnf_qos_pocq_occupancy_write = 0x0f / Queue 2: "Occupancy of the queue, for writes.",
        hnf_qos_pocq_occupancy_atomic = 0x0f / Queue 3: "Occupancy of the queue, for atomics.",
        hnf_qos_pocq_occupancy_stash = 0x0f / Queue 4: "Occupancy of the queue, for stashes.",
        hnf_pocq_addrhaz = 0x10: "Requests that waited for another to the same line.",
        hnf_pocq_atomic_addrhaz = 0x11: "Atomics that did.",
        hnf_ld_st_swp_adq_full = 0x12: "The data queue was full for an atomic load, store or swap.",
        hnf_cmp_adq_full = 0x13: "It was full for an atomic compare.",
        hnf_txdat_stall = 0x14: "Cycles that data waited for a credit.",
        hnf_txrsp_stall = 0x15: "Cycles that a response waited for a credit.",
        hnf_seq_full = 0x16: "The queue of snoop filter evictions was full.",
        hnf_seq_hit = 0x17: "Requests that met a line in that queue.",
        hnf_snp_sent = 0x18: "Snoops of every kind.",
        hnf_sfbi_dir_snp_sent = 0x19: "Directed snoops for a snoop filter eviction.",
        hnf_sfbi_brd_snp_sent = 0x1a: "Broadcast snoops for one.",
        hnf_intv_dirty = 0x1c: "Snoops that returned dirty data.",
        hnf_stash_snp_sent = 0x1d: "Stash snoops.",
        hnf_stash_data_pull = 0x1e: "Stash snoops that pulled the data.",
        hnf_snp_fwded = 0x1f: "Snoops whose data went straight to the requester.",
        hnf_atomic_fwd = 0x20: "Atomics that took their data from the one before.",
        hnf_mpam_hardlim = 0x21: "Requests of a partition over its hard limit.",
        hnf_mpam_softlim = 0x22: "Requests of a partition over its soft limit.",
        hnf_snp_sent_cluster = 0x23: "Snoops to a whole cluster.",
        hnf_sf_imprecise_evict = 0x24: "Evictions that an imprecise snoop filter entry could not record.",
        hnf_sf_evict_shared_line = 0x25: "Snoop filter evictions of a shared line.",
        hnf_pocq_class_occup_class0 = 0x26 / Class 0: "Occupancy of the queue, in class 0.",
        hnf_pocq_class_occup_class1 = 0x26 / Class 1: "Occupancy of the queue, in class 1.",
        hnf_pocq_class_occup_class2 = 0x26 / Class 2: "Occupancy of the queue, in class 2.",
        hnf_pocq_class_occup_class3 = 0x26 / Class 3: "Occupancy of the queue, in class 3.",
        hnf_pocq_class_retry_class0 = 0x27 / Class 0: "Retries, in class 0.",
        hnf_pocq_class_retry_class1 = 0x27 / Class 1: "Retries, in class 1.",
        hnf_pocq_class_retry_class2 = 0x27 / Class 2: "Retries, in class 2.",
        hnf_pocq_class_retry_class3 = 0x27 / Class 3: "Retries, in class 3.",
        hnf_sn_throttle_all = 0x2a / Throttle 0: "Throttling towards memory.",
        hnf_sn_throttle_read = 0x2a / Throttle 5: "Throttling towards memory, for reads.",
        hnf_sn_throttle_write = 0x2a / Throttle 6: "Throttling towards memory, for writes.",
        hnf_sn_throttle_group0_read = 0x2a / Throttle 1: "Throttling towards memory, for reads to group 0.",
        hnf_sn_throttle_group0_write = 0x2a / Throttle 2: "Throttling towards memory, for writes to group 0.",
        hnf_sn_throttle_group1_read = 0x2a / Throttle 3: "Throttling towards memory, for reads to group 1.",
        hnf_sn_throttle_group1_write = 0x2a / Throttle 4: "Throttling towards memory, for writes to group 1.",
        hnf_sn_throttle_min_all = 0x2b / Throttle 0: "Throttling at its floor.",
        hnf_sn_throttle_min_read = 0x2b / Throttle 5: "Throttling at its floor, for reads.",
        hnf_sn_throttle_min_write = 0x2b / Throttle 6: "Throttling at its floor, for writes.",
        hnf_sn_throttle_min_group0_read = 0x2b / Throttle 1: "Throttling at its floor, for reads to group 0.",
        hnf_sn_throttle_min_group0_write = 0x2b / Throttle 2: "Throttling at its floor, for writes to group 0.",
        hnf_sn_throttle_min_group1_read = 0x2b / Throttle 3: "Throttling at its floor, for reads to group 1.",
        hnf_sn_throttle_min_group1_write = 0x2b / Throttle 4: "Throttling at its floor, for writes to group 1.",
        hnf_sf_precise_to_imprecise = 0x2c: "Snoop filter entries that became imprecise.",
        hnf_snp_intv_cln = 0x2d: "Snoops that returned clean data.",
        hnf_nc_excl = 0x2e: "Non-cacheable exclusives.",
        hnf_excl_mon_ovfl = 0x2f: "Exclusives that found every monitor taken.",
        hnf_snp_req_recvd = 0x30: "Snoops received from another chip.",
        hnf_dir_ccgha_snp_sent = 0x32: "Directed snoops to another chip.",
        hnf_brd_ccgha_snp_sent = 0x33: "Broadcast snoops to other chips.",
        hnf_excl_sf_imprecise = 0x38: "Exclusives that met an imprecise snoop filter entry.",
    }
    HnI {
        hni_rrt_rd_occ_cnt_ovfl = 0x20: "Occupancy of the request tracker by reads.",
        hni_rrt_wr_occ_cnt_ovfl = 0x21: "Occupancy of it by writes.",
        hni_rrt_rd_alloc = 0x25: "Reads received.",
        hni_rrt_wr_alloc = 0x26: "Writes received.",
        hni_rdt_rd_alloc = 0x27: "Reads sent on to AXI.",
        hni_rdt_wr_alloc = 0x28: "Writes sent on to AXI.",
        hni_wdb_alloc = 0x29: "Write buffers taken.",
        hni_txrsp_retryack = 0x2a: "Requests told to retry.",
        hni_arvalid_no_arready = 0x2b: "Cycles that a read waited for the device.",
        hni_awvalid_no_awready = 0x2d: "Cycles that a write waited for the device.",
        hni_txdat_stall = 0x30: "Cycles that data waited for a credit.",
        hni_nonpcie_serialization = 0x31: "Requests held back for ordering, outside PCIe.",
        hni_pcie_serialization = 0x32: "PCIe requests held back for ordering.",
    }
    Sbsx {
        sbsx_rd_req = 0x01: "Reads.",
        sbsx_wr_req = 0x02: "Writes.",
        sbsx_cmo_req = 0x03: "Cache maintenance requests.",
        sbsx_txrsp_retryack = 0x04: "Requests told to retry.",
        sbsx_txdat_flitv = 0x05: "Data flits sent.",
        sbsx_txrsp_flitv = 0x06: "Response flits sent.",
        sbsx_rd_req_trkr_occ_cnt_ovfl = 0x11: "Occupancy of the tracker by reads.",
        sbsx_wr_req_trkr_occ_cnt_ovfl = 0x12: "Occupancy of it by writes.",
        sbsx_arvalid_no_arready = 0x21: "Cycles that a read waited for the controller.",
        sbsx_awvalid_no_awready = 0x22: "Cycles that a write waited for the controller.",
    }
    RnI {
        rnid_rxdat_flits = 0x04: "Data flits received.",
        rnid_txdat_flits = 0x05: "Data flits sent.",
        rnid_txreq_flits_total = 0x06: "Requests sent.",
        rnid_txreq_flits_retried = 0x07: "Requests that were told to retry.",
        rnid_rrt_occ_ovfl = 0x08: "Occupancy of the read tracker.",
        rnid_wrt_occ_ovfl = 0x09: "Occupancy of the write tracker.",
        rnid_rrt_alloc = 0x0f: "Read tracker entries taken.",
        rnid_wrt_alloc = 0x10: "Write tracker entries taken.",
        rnid_wrt_throttled = 0x16: "Writes held back.",
        rnid_atomic_alloc = 0x22: "Atomic buffers taken.",
        rnid_atomic_occ_ovfl = 0x23: "Occupancy of the atomic buffers.",
    }
    CcgRa {
        ccra_rht_occ = 0x41: "Occupancy of the request tracker.",
        ccra_sht_occ = 0x42: "Occupancy of the snoop tracker.",
        ccra_snp_bcasts = 0x46: "Snoops broadcast.",
        ccra_rht_alloc = 0x56: "Requests sent to another chip.",
        ccra_sht_alloc = 0x57: "Snoops received from another chip.",
    }
    CcgHa {
        ccha_reqtrk_occ = 0x67: "Occupancy of the request tracker.",
        ccha_snptrk_occ = 0x6b: "Occupancy of the snoop tracker.",
        ccha_reqtrk_alloc = 0x6e: "Requests received from another chip.",
        ccha_snptrk_alloc = 0x72: "Snoops sent to another chip.",
    }
    CcgLa {
        ccla_rx_cxs = 0x21: "Flits received from the link.",
        ccla_tx_cxs = 0x22: "Flits sent on the link.",
        ccla_tx_cxs_lcrd_backpressure = 0x25: "Cycles that the link had no credit.",
    }
}
