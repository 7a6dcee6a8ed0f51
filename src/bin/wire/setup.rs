//! What the plugin is to do. It reads a file of words: for each item its kind, how many words it
//! has, and those words.

use alloc::vec::Vec;

/// Starts the line with which the plugin gives up, on QEMU's standard error.
pub const FAILURE: &str = "cmn700 plugin: ";

/// The turn of a chip that will make no more accesses. In the memory that joined chips share,
/// word `n` is chip `n`'s turn, and the ends of the links follow the last chip's.
pub const FINISHED: u64 = u64::MAX;

/// The kinds of item. In an item's words, a file is its descriptor, and a range its start and end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// A Landlock rule set for QEMU to put itself under.
    Confine,
    /// The pipe for the [blocks](super::blocks) that run.
    Blocks,
    /// The pipe and the shared memory of a [journal](super::journal) for the stale code that runs.
    StaleCode,
    /// The guest runs under the monitor.
    Monitor,
    /// The pipe and the shared memory of the journal for the guest's accesses. Everything that the
    /// items below put on the bus needs it.
    Bus,
    /// The core is a Cortex-M.
    CortexM,
    /// The core is AArch64.
    Aarch64,
    /// The core has Secure and Non-secure states. Otherwise each access counts as Secure.
    TrustZone,
    /// Each access counts as Non-secure.
    NonSecure,
    /// Each access is sent at once, for `--trace`.
    Trace,
    /// A range of RAM.
    Ram,
    /// A range in which the board's own memory and devices are hidden.
    Hidden,
    /// An access to where the board has nothing ends the run.
    Unassigned,
    /// A range of registers that hold what is written.
    Storage,
    /// An address, and the value that is always read there.
    Constant,
    /// The address of 64 bits that rise.
    Counter,
    /// The address of a PL011.
    Uart,
    /// The range in which the mesh answers, and then the [mesh](super::mesh).
    Window,
    /// A register's address and a mask. While those bits are clear, the window is away.
    Switch,
    /// The memory that joined chips share, this chip's number, and how many chips there are. Then
    /// for each joined gateway its node ID, its word there and its far end's.
    Links,
}

#[derive(Default)]
pub struct Setup(pub Vec<u64>);

impl Setup {
    pub fn add(&mut self, item: Item, words: &[u64]) {
        self.0.extend([item as u64, words.len() as u64]);
        self.0.extend(words);
    }

    /// The words of each item of this kind.
    pub fn all(&self, wanted: Item) -> impl Iterator<Item = &[u64]> {
        let mut rest = &self.0[..];
        let items = core::iter::from_fn(move || {
            let [kind, length] = *rest.split_off(..2)?.first_chunk()?;
            Some((kind, rest.split_off(..length as usize)?))
        });
        items.filter(move |&(kind, _)| kind == wanted as u64).map(|(_, words)| words)
    }

    pub fn get(&self, item: Item) -> Option<&[u64]> {
        self.all(item).next()
    }

    pub fn has(&self, item: Item) -> bool {
        self.get(item).is_some()
    }
}
