//! Decides when a profile is complete, since most firmware never exits.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Serialize;
use signal_hook::consts::SIGINT;
use signal_hook::flag;

use crate::qemu::Control;

/// A guest that could still take an interrupt has parked once none has come for this long.
const PATIENCE: Duration = Duration::from_secs(2);

/// Why a profile ends where it does.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Exit,
    /// The guest idles for good.
    Parked,
    Text,
    Address,
    Instructions,
    Timeout,
    CtrlC,
    Crash,
}

/// Where the user wants the profile to end.
#[derive(Clone, Copy)]
pub struct Limits {
    pub address: Option<u32>,
    pub instructions: u64,
}

/// What the guest does, as far as its trace has been followed.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Activity {
    #[default]
    Working,
    /// It is in a loop that only an interrupt can leave.
    Spinning { at: u32, instructions: u64 },
    /// It waits for an interrupt.
    Asleep { at: u32, instructions: u64 },
    /// The trace is followed no further.
    Done,
}

/// Carries the activity from the thread that follows the trace to the one that waits for QEMU.
#[derive(Default)]
pub struct SharedActivity(Mutex<Activity>);

impl SharedActivity {
    pub fn set(&self, activity: Activity) {
        *self.0.lock().expect("setting does not panic") = activity;
    }

    fn get(&self) -> Activity {
        *self.0.lock().expect("setting does not panic")
    }
}

/// Decides, each time that it is asked, whether the guest has parked or Ctrl-C has come.
pub struct Referee<'a> {
    latest: &'a SharedActivity,
    ctrl_c: Arc<AtomicBool>,
    /// The user has given `--until` or `--stop-at`. An interrupt may lead there however late it
    /// comes, so a guest that waits for one has not parked.
    awaits_named_end: bool,
    /// The last activity, and when it was first seen.
    seen: (Activity, Instant),
    pub ending: Option<Ending>,
    /// Where the guest has parked.
    pub parked_at: Option<u32>,
}

impl<'a> Referee<'a> {
    /// From now on the first Ctrl-C ends the run, and only a second ends the command.
    pub fn new(latest: &'a SharedActivity, awaits_named_end: bool) -> Result<Self> {
        let ctrl_c = Arc::new(AtomicBool::new(false));
        flag::register_conditional_default(SIGINT, ctrl_c.clone())?;
        flag::register(SIGINT, ctrl_c.clone())?;
        let seen = (latest.get(), Instant::now());
        Ok(Self { latest, ctrl_c, awaits_named_end, seen, ending: None, parked_at: None })
    }

    /// Whether the run should end now.
    pub fn is_over(&mut self, guest: Option<&mut Control>) -> bool {
        let activity = self.latest.get();
        let is_same = activity == self.seen.0;
        if !is_same {
            self.seen = (activity, Instant::now());
        }
        let is_late = !self.awaits_named_end && self.seen.1.elapsed() >= PATIENCE;
        self.parked_at = match activity {
            Activity::Done => return true,
            Activity::Spinning { at, .. } | Activity::Asleep { at, .. } if is_late => Some(at),
            Activity::Spinning { at, .. } if is_same => {
                guest.and_then(|guest| spins_with_interrupts_masked(guest, at)).map(|()| at)
            }
            _ => None,
        };
        let ctrl_c = self.ctrl_c.load(Relaxed).then_some(Ending::CtrlC);
        self.ending = self.parked_at.map(|_| Ending::Parked).or(ctrl_c);
        self.ending.is_some()
    }
}

/// `Some` if the guest is still in its loop near `at`, with interrupts masked. A handler masks them
/// too, so the mask alone does not show that.
fn spins_with_interrupts_masked(guest: &mut Control, at: u32) -> Option<()> {
    const IRQ_AND_FIQ: u64 = 0xc0;
    const LONGEST_LOOP: u64 = 32;
    let [pc, status] = guest.registers(["R15=", "PSR="])?;
    (status & IRQ_AND_FIQ == IRQ_AND_FIQ && pc.abs_diff(at.into()) <= LONGEST_LOOP).then_some(())
}
