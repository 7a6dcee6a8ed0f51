//! How a run ended, and what to say of it.

use std::time::Duration;

use super::{Console, Unhandled};
use crate::elf::Elf;

pub enum Outcome {
    /// The guest exited with this status, or switched the machine off (0).
    Exited(i32),
    /// The guest printed the awaited text or the referee ended the run, and QEMU was told to quit.
    Reached,
    /// A Cortex-M took a fault at `pc` that it had no way left to handle.
    LockedUp { pc: u64 },
    /// QEMU died.
    Died,
    /// An ARM11 guest is stuck at one of its vectors.
    Unhandled(Unhandled),
    /// The time ran out, with the first core at `pc`.
    TimedOut { limit: Duration, pc: Option<u64> },
}

impl Outcome {
    /// What went wrong, if anything did. Once the awaited text is there, nothing has.
    pub fn failure(&self, console: &Console, elf: Option<&Elf>) -> Option<String> {
        let place = |describe: &dyn Fn(&Elf) -> String| {
            elf.map(|elf| format!("\n{}", describe(elf))).unwrap_or_default()
        };
        let awaited = console.until().map(|text| format!(" without printing {text:?}"));
        Some(match *self {
            _ if console.has_reached() => return None,
            Self::Reached => return None,
            Self::Exited(0) => format!("the guest exited{}", awaited?),
            Self::Exited(status) => format!("the guest exited with status {status}"),
            Self::LockedUp { pc } => {
                let place = place(&|elf| elf.symbols().locate(pc));
                format!(
                    "the guest locked up, on a fault in a fault's handler or with no handler{place}"
                )
            }
            Self::Died => "the guest crashed, and QEMU with it".into(),
            Self::Unhandled(Unhandled { exception, link, cause }) => {
                // Two bytes back lies inside the instruction, whether it is ARM or Thumb.
                let before = |elf: &Elf| elf.symbols().within(link.wrapping_sub(2));
                let place = place(&|elf| format!("    just before {link:#x}{}", before(elf)));
                let cause = cause.map(|cause| format!("\n  {cause}")).unwrap_or_default();
                format!("the guest has no handler for {exception}{place}{cause}")
            }
            Self::TimedOut { limit, pc } => {
                let place = pc.map(|pc| place(&|elf| elf.symbols().locate(pc))).unwrap_or_default();
                let awaited = awaited.unwrap_or_default();
                format!(
                    "timed out: the guest still ran after {limit:?}{awaited} (see --timeout){place}"
                )
            }
        })
    }
}
