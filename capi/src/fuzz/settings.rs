//! Each struct of the header, with sound values for the mesh `tests/c/small.toml`.
//!
//! Every field is written out, so a new one does not compile until it is here too.

use std::ptr;

use cmn700::control;

use super::nonsense::Nonsense;
use crate::calls::discover::cmn700_unread;
use crate::calls::handle::cmn700_timeout;
use crate::calls::links::{cmn700_gateway, cmn700_links};
use crate::calls::map::*;
use crate::calls::plan::cmn700_plan_options;
use crate::calls::power::cmn700_power;
use crate::calls::tuning::{cbusy::*, cxl::*, domains::*, dvm::*, mpam::*, registers::*, *};
use crate::values::optional::{IS_LEVELS, IS_SET, LEVEL_BITS};
use crate::values::{cmn700_homes, cmn700_levels, cmn700_list, cmn700_optional, cmn700_rectangle};
use crate::window::cmn700_window;

pub const GIB: u64 = 1 << 30;
/// The window's system address.
pub const WINDOW: u64 = 32 * GIB;
pub const HOME: u64 = 0x28;
pub const RNF: u64 = 0x2c;
pub const IO_HOME: u64 = 0x34;
pub const EXTERNAL: u16 = 0x50;
const MEMORY_NODES: [u64; 2] = [0x20, 0x44];
const SBSX: u64 = 0x24;

/// It races, so a wait by this clock ends after a few looks.
extern "C" fn clock() -> u64 {
    thread_local!(static NOW: std::cell::Cell<u64> = const { std::cell::Cell::new(0) });
    NOW.replace(NOW.get().wrapping_add(1 << 40))
}

impl Nonsense {
    pub fn window(&self, size: usize) -> Option<&cmn700_window> {
        self.pointer(cmn700_window {
            address: self.int(0x6000_0000),
            size: self.int(size as u64),
            system_address: self.set(WINDOW),
        })
    }

    /// However wrong it is, it is short. A caller who asks for a long wait gets one.
    pub fn timeout(&self) -> cmn700_timeout {
        let clock = self.strikes().then_some(clock as extern "C" fn() -> u64);
        let has_polls = clock.is_none() || self.strikes();
        let polls = if has_polls { IS_SET | u64::from(self.int::<u8>(8)) } else { 0 };
        let ticks = self.int::<u32>(clock.is_some().into()).into();
        cmn700_timeout { polls: cmn700_optional::from_word(polls), clock, ticks }
    }

    pub fn options(&self, variant: u64) -> Option<&cmn700_plan_options> {
        Some(self.keep(cmn700_plan_options { variant: self.int(variant), timeout: self.timeout() }))
    }

    pub fn unread(&self, id: u64, offsets: [u64; 3]) -> cmn700_unread {
        let offsets = offsets.map(|offset| self.int(offset));
        cmn700_unread { id: self.int(id), external: self.flag(0), offsets }
    }

    fn levels(&self, values: [u64; 3]) -> cmn700_optional<cmn700_levels> {
        let [a, b, c] = values.map(|it| self.int::<u64>(it));
        self.set(IS_LEVELS | a | b << LEVEL_BITS | c << (2 * LEVEL_BITS))
    }

    fn whole_mesh(&self) -> cmn700_rectangle {
        cmn700_rectangle { from: [0, 0].map(|it| self.int(it)), to: [2, 2].map(|it| self.int(it)) }
    }

    /// All of them, in any of the three ways to say so.
    fn homes(&self) -> cmn700_homes {
        let (id, form) = (|n| self.int(HOME + n % 2 + n / 2 * 0x20), self.below(3));
        let has_rectangle = form == 0 || self.strikes();
        cmn700_homes {
            ids: if form == 1 { self.list(4, id) } else { self.no_list(id) },
            rectangle: if has_rectangle { self.keep(self.whole_mesh()) } else { ptr::null() },
        }
    }

    fn target(&self, id: u64) -> cmn700_target {
        cmn700_target { id: self.int(id), properties: self.unset() }
    }

    fn io(&self, base: u64, size: u64) -> cmn700_io {
        cmn700_io { base: self.int(base), size: self.int(size), target: self.int(IO_HOME) }
    }

    pub fn power(&self) -> cmn700_power {
        cmn700_power { cache: self.set(3), dynamic_retention: self.set(1) }
    }

    pub fn map(&self, is_striped: bool) -> Option<&cmn700_map> {
        let dram = |n| cmn700_dram {
            base: self.int(4 * GIB + n * 64 * GIB),
            size: self.int(4 * GIB),
            secondary: cmn700_range { base: self.int(0), size: self.int(0) },
            homes: self.homes(),
            cal: self.unset(),
            hash: self.unset(),
            clusters: self.unset(),
        };
        let target = |n| self.target(MEMORY_NODES[n as usize % 2]);
        let stripe = |_| cmn700_stripe {
            homes: self.homes(),
            targets: self.list(3, |n| if n == 2 { self.target(SBSX) } else { target(n) }),
            top_bits: [30, 31, 0].map(|it| self.int(it)),
            invert: self.flag(0),
            shift: self.int(0),
        };
        let subregion = |n| cmn700_subregion {
            base: self.int((4 + n) * GIB),
            size: self.int(GIB),
            target: self.target(SBSX),
        };
        self.pointer(cmn700_map {
            offset: self.int(0),
            dram: self.list(1, dram),
            io: self.list(2, |n| self.io((16 + n) * GIB, GIB)),
            gic: self.list(1, |_| self.io(GIB, 1 << 16)),
            memory_targets: if is_striped { self.no_list(target) } else { self.list(2, target) },
            stripes: if is_striped { self.list(1, stripe) } else { self.no_list(stripe) },
            // r2 refuses a map that has any.
            subregions: if is_striped { self.list(1, subregion) } else { self.no_list(subregion) },
            power: self.power(),
        })
    }

    /// Gateway 1, with two ranges behind it.
    pub fn links(&self, polled: bool) -> Option<&cmn700_links> {
        let gateway = |n| cmn700_gateway {
            logical_id: self.int(1),
            haid: self.int(1),
            remote_haid: self.int(2),
            remote_chip: self.int(1),
            base: self.int((1 + 2 * n) * 1024 * GIB),
            size: self.int(1024 * GIB),
            smp: self.unset(),
            direct_link: self.flag(1),
            aggregated: self.flag(0),
        };
        self.pointer(cmn700_links {
            chip: self.int(0),
            chips: self.int(2),
            gateways: self.list(2, gateway),
            polled: self.flag(polled.into()),
        })
    }

    pub fn filter(&self, vmid: u64, rnf: u64) -> cmn700_filter {
        cmn700_filter {
            vmid: self.int(vmid),
            mask: self.unset(),
            rnf: self.list(1, |n| self.int(rnf + n)),
            rnd: self.list(1, |n| self.int(rnf + n)),
            gateways: self.no_list(|n| self.int(n)),
        }
    }

    pub fn partition(&self, id: u64) -> cmn700_partition {
        cmn700_partition {
            id: self.int(id),
            secure: self.flag(0),
            portions: self.set(0xff),
            max_percent: self.set(50),
        }
    }

    pub fn watch(&self) -> Option<&cmn700_watch> {
        self.pointer(cmn700_watch { partid: self.int(1), pmg: self.unset() })
    }

    fn dvm(&self) -> cmn700_dvm {
        cmn700_dvm {
            early_completion: self.unset(),
            gateway_early_completion: self.set(1),
            broadcast_inner: self.unset(),
            broadcast_outer: self.unset(),
            local_on_filter_miss: self.unset(),
            scope: self.unset(),
            rnd_icache_filter: self.unset(),
            open_filters: self.set(1),
            filters: self.list(1, |n| self.filter(100 + n, 0)),
        }
    }

    fn domains(&self) -> cmn700_domains {
        let domain =
            |_| cmn700_domain { dn: self.int(0), area: self.list(1, |_| self.whole_mesh()) };
        match self.below(3) as u64 {
            0 => cmn700_domains { division: self.unset(), list: self.list(1, domain) },
            rule => cmn700_domains { division: self.set(1 + rule), list: self.no_list(domain) },
        }
    }

    fn cbusy(&self) -> cmn700_cbusy {
        cmn700_cbusy {
            homes: self.homes(),
            limits: self.levels([4, 8, 12]),
            write_limits: self.unset(),
            source: self.unset(),
            per_partition: self.unset(),
            multi_source: self.set(2),
            watermark: self.unset(),
            throttle: cmn700_throttle {
                mode: self.set(3),
                limits: self.unset(),
                step: self.set(4),
                window: self.set(256),
                thresholds: self.unset(),
            },
            sbsx_limits: self.unset(),
            gateway_limits: self.unset(),
        }
    }

    fn mpam(&self) -> cmn700_mpam {
        cmn700_mpam {
            partitions: self.list(2, |n| self.partition(n)),
            enforce_portions: self.unset(),
            enforce_capacity: self.set(1),
        }
    }

    fn registers(&self) -> cmn700_registers {
        let words = control!(hnf::por_hnf_cfg_ctl.ncdevcmo_mc_comp).to_words();
        let assignment = |_| cmn700_assignment {
            field: cmn700_field { words: words.map(|it| self.int(it.into())) },
            value: self.int(0),
            nodes: self.list(1, |n| self.int(HOME + n)),
        };
        cmn700_registers { assignments: self.list(1, assignment) }
    }

    fn cxl(&self) -> cmn700_cxl {
        let range = |n| cmn700_cxl_range {
            base: self.int((6 + n) * GIB),
            size: self.int(GIB),
            gateways: self.list(2, |n| self.int(2 + n)),
            interleave: self.set(4096),
            properties: self.unset(),
        };
        cmn700_cxl { offset: self.int(0), ranges: self.list(1, range) }
    }

    fn section<T: 'static>(&self, kind: &'static cmn700_tuning_kind, settings: T) -> cmn700_tuning {
        let settings = self.pointer(settings).map_or(ptr::null(), |it| ptr::from_ref(it).cast());
        cmn700_tuning { kind: (!self.strikes()).then_some(kind), settings }
    }

    /// The first `count` of the six kinds of section. The last is CXL memory.
    pub fn tuning(&self, count: usize) -> cmn700_list<cmn700_tuning> {
        self.list(count, |n| match n % 6 {
            0 => self.section(&cmn700_dvm_kind, self.dvm()),
            1 => self.section(&cmn700_cbusy_kind, self.cbusy()),
            2 => self.section(&cmn700_mpam_kind, self.mpam()),
            3 => self.section(&cmn700_registers_kind, self.registers()),
            4 => self.section(&cmn700_domains_kind, self.domains()),
            _ => self.section(&cmn700_cxl_kind, self.cxl()),
        })
    }
}
