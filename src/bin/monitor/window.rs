//! What lies behind the addresses that trap: the model, shared by all cores.

use core::ops::Range;

use cmn700::Bus;
use cmn700::model::{Access, Model, Severity, View};
use spin::Mutex;

use crate::host;
use crate::protocol::{self, Boot, Event, LAST_ACCESS, Register, Site, Transfer};

/// Reads zero and ignores writes, without the model: the cost of a trap alone.
pub const CONTROL_PAGE: Range<u64> = 0x0c00_0000..0x0c00_1000;

struct Window {
    addresses: Range<u64>,
    model: Model,
    view: View,
    trace: bool,
    /// How many of the model's findings the command has been sent.
    reported: usize,
}

static WINDOW: Mutex<Option<Window>> = Mutex::new(None);

/// Builds the model, and returns the addresses that it serves.
pub fn install(boot: &Boot, registers: &[Register]) -> Range<u64> {
    let image = protocol::unpack(boot.base, registers);
    let model = Model::new(&image).expect("the command has built the same model");
    let addresses = boot.base..boot.base + u64::from(model.window().size);
    let view = if boot.non_secure == 0 { View::Secure } else { View::NonSecure };
    let trace = boot.trace != 0;
    *WINDOW.lock() = Some(Window { addresses: addresses.clone(), model, view, trace, reported: 0 });
    addresses
}

/// Writes `stored` to the guest-physical `address`, or reads from it.
#[inline]
pub fn access(site: Site, address: u64, bytes: u8, stored: Option<u64>) -> u64 {
    with_window(site, address, |window, offset| {
        let access = Access { offset, bytes, view: window.view, pc: Some(site.pc) };
        // SAFETY: the command reads these words only while the cores are paused.
        unsafe {
            (LAST_ACCESS as *mut [u64; 3]).write_volatile([site.pc, site.link, offset.into()])
        };
        let value = match stored {
            Some(value) => {
                window.model.write(access, value);
                value
            }
            None => window.model.read(access),
        };
        if window.trace {
            host::send(
                site,
                Event::Access(Transfer { write: stored.is_some(), offset, bytes, value }),
            );
        }
        if window.model.report().findings().len() != window.reported {
            window.report(site);
        }
        value
    })
}

/// Ends the run if nothing lies behind `address`.
pub fn require_backed(site: Site, address: u64) {
    with_window(site, address, |_, _| 0);
}

#[inline]
fn with_window(site: Site, address: u64, serve: impl FnOnce(&mut Window, u32) -> u64) -> u64 {
    let mut window = WINDOW.lock();
    let window = window.as_mut().expect("the guest starts after the model");
    let Range { start, end } = window.addresses;
    if window.addresses.contains(&address) {
        serve(window, (address - start) as u32)
    } else if CONTROL_PAGE.contains(&address) {
        0
    } else {
        host::stop(
            site,
            format_args!(
                "the guest crashed: it accessed {address:#x}, where there is nothing \
                 (the mesh is at {start:#x}..{end:#x})"
            ),
        )
    }
}

impl Window {
    #[cold]
    fn report(&mut self, site: Site) {
        let findings = self.model.report().findings();
        for finding in &findings[self.reported..] {
            let text = &alloc::format!("{finding}");
            host::send(
                site,
                match finding.severity() {
                    Severity::Violation => Event::Violation(text),
                    Severity::Warning => Event::Warning(text),
                    Severity::NotModelled => Event::NotModelled(text),
                },
            );
        }
        self.reported = findings.len();
    }
}
