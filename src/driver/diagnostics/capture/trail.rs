//! The last accesses before a hang.

use crate::hw::bus::{Bus, Window};
use core::fmt;
use core::sync::atomic::Ordering::{Relaxed, SeqCst};
use core::sync::atomic::{AtomicU32, compiler_fence};

// These flags share a word with an offset, which is a multiple of 4 and below 1 GiB.
const WRITE: u32 = 1;
const WIDE: u32 = 2;
const RETURNED: u32 = 1 << 30;
const USED: u32 = 1 << 31;

/// The last `N` accesses of one bus, each noted before it is made.
///
/// It is shared, so that a watchdog's handler or another core can read it while the driver's core
/// hangs. It uses only plain loads and stores, which work with the MMU off.
///
/// ```
/// # use cmn700::{Bus, Cmn, Node};
/// use cmn700::capture::Trail;
///
/// static TRAIL: Trail<16> = Trail::new();
///
/// # fn example(bus: impl Bus, nodes: &mut [Node]) {
/// let cmn = Cmn::discover(TRAIL.watch(bus), nodes);
/// # }
/// fn on_watchdog() {
///     TRAIL.accesses().for_each(|access| println!("{access}"));
/// }
/// ```
#[derive(Debug)]
pub struct Trail<const N: usize> {
    /// For each access, its offset and flags, and then the low and high halves of its value.
    entries: [[AtomicU32; 3]; N],
    oldest: AtomicU32,
}

/// One access of a [`Trail`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Traced {
    /// The offset from the root.
    pub offset: u32,
    /// The width in bytes: 4 or 8.
    pub bytes: u8,
    /// Whether it was a write.
    pub write: bool,
    /// The value that was written or read. It is 0 for a read that has not returned.
    pub value: u64,
    /// Whether the processor got past the access. Writes are posted, so a write that has returned
    /// can still hang the next access.
    pub returned: bool,
}

impl fmt::Display for Traced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { offset, bytes, write, value, returned } = *self;
        write!(f, "{}{} +{offset:#x}", if write { "write" } else { "read" }, 8 * u32::from(bytes))?;
        if write || returned {
            write!(f, " {value:#x}")?;
        }
        f.write_str(if returned { "" } else { " did not return" })
    }
}

impl<const N: usize> Trail<N> {
    /// An empty trail. It is all zeros.
    pub const fn new() -> Self {
        const { assert!(N > 0, "a trail holds at least one access") };
        Self { entries: [const { [const { AtomicU32::new(0) }; 3] }; N], oldest: AtomicU32::new(0) }
    }

    /// Wraps `bus`, so that its accesses are kept here.
    pub const fn watch<B: Bus>(&self, bus: B) -> Watched<'_, B, N> {
        Watched { bus, trail: self }
    }

    /// The accesses, oldest first.
    pub fn accesses(&self) -> impl Iterator<Item = Traced> {
        let oldest = self.oldest.load(Relaxed) as usize % N;
        self.entries.iter().cycle().skip(oldest).take(N).filter_map(|entry| {
            let [head, low, high] = entry.each_ref().map(|word| word.load(Relaxed));
            (head & USED != 0).then_some(Traced {
                offset: head & !(WRITE | WIDE | RETURNED | USED),
                bytes: if head & WIDE != 0 { 8 } else { 4 },
                write: head & WRITE != 0,
                value: u64::from(high) << 32 | u64::from(low),
                returned: head & RETURNED != 0,
            })
        })
    }

    /// Stores an entry, makes the `access`, and then marks the entry as returned.
    fn record(&self, head: u32, value: u64, access: impl FnOnce() -> u64) -> u64 {
        let place = self.oldest.load(Relaxed) as usize % N;
        self.store(place, head, value);
        let value = access();
        self.store(place, head | RETURNED, value);
        value
    }

    /// Fills the entry at `place` and makes it the newest. The compiler moves no access across
    /// this.
    fn store(&self, place: usize, head: u32, value: u64) {
        compiler_fence(SeqCst);
        if let Some([first, low, high]) = self.entries.get(place) {
            low.store(value as u32, Relaxed);
            high.store((value >> 32) as u32, Relaxed);
            first.store(head | USED, Relaxed);
        }
        self.oldest.store(((place + 1) % N) as u32, Relaxed);
        compiler_fence(SeqCst);
    }
}

impl<const N: usize> Default for Trail<N> {
    fn default() -> Self {
        Self::new()
    }
}

/// A bus whose accesses go into a [`Trail`].
#[derive(Debug)]
pub struct Watched<'t, B, const N: usize> {
    /// The bus underneath.
    pub bus: B,
    trail: &'t Trail<N>,
}

impl<B: Bus, const N: usize> Bus for Watched<'_, B, N> {
    fn window(&self) -> Window {
        self.bus.window()
    }

    fn read32(&mut self, offset: u32) -> u32 {
        self.trail.record(offset, 0, || self.bus.read32(offset).into()) as u32
    }

    fn write32(&mut self, offset: u32, value: u32) {
        self.trail.record(offset | WRITE, value.into(), || {
            self.bus.write32(offset, value);
            value.into()
        });
    }

    fn read64(&mut self, offset: u32) -> u64 {
        self.trail.record(offset | WIDE, 0, || self.bus.read64(offset))
    }

    fn write64(&mut self, offset: u32, value: u64) {
        self.trail.record(offset | WIDE | WRITE, value, || {
            self.bus.write64(offset, value);
            value
        });
    }

    fn barrier(&mut self) {
        self.bus.barrier();
    }
}
