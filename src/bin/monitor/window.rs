//! What lies behind the addresses that trap: the model, shared by all cores.

use core::ops::Range;

use cmn700::Bus;
use cmn700::model::{Access, Model, View};
use spin::Mutex;

use crate::counters::Counters;
use crate::host;
use crate::mirror::Mirror;
use crate::protocol::{Boot, GUEST_RAM};
use crate::requester::memory;
use crate::wire::event::{Event, Site, Transfer};
use crate::wire::mesh;

/// The monitor's own registers, through which a guest injects events. A read gives zero and does
/// not reach the model, so it measures the cost of a bare trap.
pub const CONTROL_PAGE: Range<u64> = 0x0c00_0000..0x0c00_1000;

struct Window {
    addresses: Range<u64>,
    model: Model,
    counters: Counters,
    view: View,
    /// Each access is sent at once, for `--trace`.
    trace: bool,
    mirror: Option<Mirror>,
    /// The command has been told that the board hides some of the hashed memory.
    told_of_hidden_memory: bool,
    /// How many of the model's findings the command has been sent.
    reported: usize,
}

static WINDOW: Mutex<Option<Window>> = Mutex::new(None);

/// Builds the model, and returns the addresses that it serves.
pub fn install(boot: &Boot, words: &[u64]) -> Range<u64> {
    let model = mesh::unpack(words);
    let addresses = model.base()..model.base() + u64::from(model.window().size);
    let view = if boot.non_secure == 0 { View::Secure } else { View::NonSecure };
    let (trace, mirror) = (boot.trace != 0, (boot.mirror != 0).then(|| Mirror::new(&model)));
    *WINDOW.lock() = Some(Window {
        addresses: addresses.clone(),
        model,
        counters: Counters::default(),
        view,
        trace,
        mirror,
        told_of_hidden_memory: false,
        reported: 0,
    });
    addresses
}

/// Writes `stored` to the guest-physical `address`, or reads from it.
#[inline]
pub fn access(site: Site, address: u64, bytes: u8, stored: Option<u64>) -> u64 {
    let served = with_window(|window| {
        if window.addresses.contains(&address) {
            return Some(window.access(
                site,
                (address - window.addresses.start) as u32,
                bytes,
                stored,
            ));
        }
        if window.backing(site, address) == Backing::Memory {
            return None;
        }
        if let Some(value) = stored {
            window.counters.control(site, &mut window.model, address - CONTROL_PAGE.start, value);
            window.after_traffic(site);
        }
        Some(0)
    });
    served.unwrap_or_else(|| memory::access(site, address, bytes, stored))
}

/// Lets an instruction at `site` send traffic through the model.
pub fn with_model<T>(site: Site, send: impl FnOnce(&mut Model) -> T) -> T {
    with_window(|window| {
        let result = send(&mut window.model);
        window.after_traffic(site);
        result
    })
}

/// What lies behind an address that traps.
#[derive(PartialEq, Eq)]
pub enum Backing {
    Registers,
    Memory,
}

/// Ends the run if nothing lies behind `address`.
pub fn backing(site: Site, address: u64) -> Backing {
    with_window(|window| window.backing(site, address))
}

#[inline]
fn with_window<T>(serve: impl FnOnce(&mut Window) -> T) -> T {
    serve(WINDOW.lock().as_mut().expect("the guest starts after the model"))
}

impl Window {
    #[inline]
    fn access(&mut self, site: Site, offset: u32, bytes: u8, stored: Option<u64>) -> u64 {
        let access = Access { offset, bytes, view: self.view, pc: Some(site.pc) };
        self.counters.before_access(&mut self.model);
        let value = match stored {
            Some(value) => {
                self.model.write(access, value);
                if self.model.is_counting() && !self.told_of_hidden_memory {
                    self.tell_of_hidden_memory(site);
                }
                value
            }
            None => self.model.read(access),
        };
        self.counters.after_access(&self.model);
        let transfer = Transfer { write: stored.is_some(), view: self.view, offset, bytes, value };
        host::with_journal(|journal| {
            journal.set_last_access(site.pc, site.link, offset);
            journal.record_access(transfer);
            if self.trace {
                journal.flush();
            }
        });
        if let Some(mirror) = &mut self.mirror {
            mirror.after_access(&self.model, offset);
        }
        if self.model.report().findings().len() != self.reported {
            self.report(site);
        }
        value
    }

    /// Notes once that the counters miss the board's RAM. Most maps hash that RAM, and it matters
    /// only while something counts.
    #[cold]
    fn tell_of_hidden_memory(&mut self, site: Site) {
        let Some(hidden) = memory::hidden_by_board(&self.model) else { return };
        let (base, end) = (hidden.base, hidden.end());
        let text = alloc::format!(
            "note: the counters miss all accesses to {base:#x}..{end:#x}. The mesh hashes those \
             addresses, but QEMU's board serves everything below {:#x} itself",
            GUEST_RAM.end
        );
        host::report(site, &Event::Note(text));
        self.told_of_hidden_memory = true;
    }

    fn after_traffic(&mut self, site: Site) {
        self.counters.after_access(&self.model);
        if let Some(mirror) = &mut self.mirror {
            mirror.after_traffic(&self.model);
        }
        self.report(site);
    }

    #[inline]
    fn backing(&mut self, site: Site, address: u64) -> Backing {
        if self.addresses.contains(&address) || CONTROL_PAGE.contains(&address) {
            Backing::Registers
        } else if memory::is_mapped(&mut self.model, address) {
            Backing::Memory
        } else {
            let Range { start, end } = self.addresses;
            host::stop(
                site,
                format_args!(
                    "the guest crashed: it accessed {address:#x}, where there is nothing \
                     (the mesh is at {start:#x}..{end:#x})"
                ),
            );
        }
    }

    /// Sends the findings that are new since the last call.
    #[cold]
    fn report(&mut self, site: Site) {
        let findings = self.model.report().findings();
        for finding in &findings[self.reported..] {
            host::report(site, &Event::finding(finding));
        }
        self.reported = findings.len();
    }
}
