//! Puts the mesh and a machine file's devices on the guest's bus.
//!
//! QEMU asks for a device's answer without saying which instruction wants it. So what an access
//! gave rise to waits as [`Unplaced`], until `place` hears of the instruction just afterwards.

mod devices;
mod links;
mod place;
mod window;

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, OnceLock};

use cmn700::model::View;

use crate::host::{self, Thread};
use crate::journal::{self, Journal};
use crate::qemu::{self, Core, Device, Layer, Memory};
use crate::wire::event::Reach;
use crate::wire::setup::{Item, Setup};
use devices::Devices;
use place::{Places, Unplaced};
pub use place::{finish, instrument};
use window::Window;

struct Bus {
    journal: Journal,
    window: Option<Window>,
    devices: Devices,
    places: Places,
    /// The view of every access, if it does not follow from the core's state.
    view: Option<View>,
    /// The regions to add once QEMU has built the machine. One without a layer is RAM.
    regions: Vec<(Range<u64>, Option<Layer>)>,
    /// The threads whose accesses are not the guest's, and must not change the model. The first is
    /// QEMU's own, which serves debuggers. A core's thread is one while the plugin reads its stack.
    onlookers: Vec<Thread>,
    /// Whether the latest access of an onlooker to the window was Secure.
    onlooker_was_secure: Option<bool>,
}

static BUS: OnceLock<Mutex<Bus>> = OnceLock::new();

fn bus() -> MutexGuard<'static, Bus> {
    BUS.get().expect("set before any callback is registered").lock().expect("a panic aborts")
}

fn ranges(setup: &Setup, item: Item) -> impl Iterator<Item = Range<u64>> {
    setup.all(item).map(|words| words[0]..words[1])
}

pub fn install(setup: &Setup) {
    let Some(&[pipe, memory]) = setup.get(Item::Bus) else { return };
    let (journal, last_blocks) = journal::open(pipe, memory);
    let (window, devices) = (Window::new(setup), Devices::new(setup));

    let over_the_board = [Item::Hidden, Item::Storage].map(|item| ranges(setup, item));
    let over_ram = devices.registers().chain(ranges(setup, Item::Window));
    let regions = (ranges(setup, Item::Ram).map(|ram| (ram, None)))
        .chain(setup.has(Item::Unassigned).then_some((0..u64::MAX, Some(Layer::UnderTheBoard))))
        .chain(over_the_board.into_iter().flatten().map(|it| (it, Some(Layer::OverTheBoard))))
        .chain(over_ram.map(|it| (it, Some(Layer::OverRam))));
    let bus = Bus {
        journal,
        regions: regions.collect(),
        window,
        devices,
        places: Places::new(setup, last_blocks),
        view: match (setup.has(Item::NonSecure), setup.has(Item::TrustZone)) {
            (true, _) => Some(View::NonSecure),
            (false, true) => None,
            (false, false) => Some(View::Secure),
        },
        onlookers: vec![Thread::current()],
        onlooker_was_secure: None,
    };
    BUS.get_or_init(|| Mutex::new(bus));
    qemu::when_machine_is_built(add_regions);
}

extern "C" fn add_regions() {
    let (memory, regions) = (Memory::of_the_cores(), std::mem::take(&mut bus().regions));
    for (range, layer) in regions {
        match layer {
            Some(layer) => memory.add_device::<Bus>(range, layer),
            None => memory.add_ram(range),
        }
    }
    prove_that_the_window_answers();
}

/// Reads the root node through QEMU, from a core that is fresh from reset and so Secure.
fn prove_that_the_window_answers() {
    let Some(root) = bus().window.as_ref().map(|window| window.addresses.start) else { return };
    let read = Core::numbered(0).peek(root);
    let bus = bus();
    match (bus.onlooker_was_secure, bus.window.as_ref().map(|window| window.peek(root, 8))) {
        (None, _) => host::fail(format_args!("a read of {root:#x} does not reach the model")),
        (_, expected) if read != expected => {
            host::fail(format_args!("a read of {root:#x} does not give the model's answer"))
        }
        (Some(false), _) if bus.view.is_none() => host::fail("a Secure read arrives as Non-secure"),
        _ => {}
    }
}

impl Device for Bus {
    fn access(address: u64, bytes: u8, secure: bool, stored: Option<u64>) -> Option<u64> {
        let (bus, thread) = (&mut *bus(), Thread::current());
        let is_mesh = |window: &&mut Window| {
            window.addresses.contains(&address) && bus.devices.shows_window(address)
        };
        let window = bus.window.as_mut().filter(is_mesh);
        if bus.onlookers.contains(&thread) {
            let Some(window) = window else { return bus.devices.peek(address, bytes) };
            bus.onlooker_was_secure = Some(secure);
            return Some(window.peek(address, bytes));
        }
        if let Some(window) = window {
            let view = bus.view.unwrap_or(if secure { View::Secure } else { View::NonSecure });
            let hold = |unplaced| bus.places.hold(thread, unplaced);
            return Some(window.access(&mut bus.journal, address, bytes, view, stored, hold));
        }
        let value = bus.devices.access(&mut bus.journal, address, bytes, stored);
        if value.is_none() {
            let reach = if stored.is_some() { Reach::Store } else { Reach::Load };
            bus.places.hold(thread, Unplaced::Stray { address, reach });
        }
        // A bus error would keep QEMU from naming the instruction.
        Some(value.unwrap_or(0))
    }
}
