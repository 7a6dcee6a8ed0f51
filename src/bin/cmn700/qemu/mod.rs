//! Runs QEMU once, and never leaves it behind.
//!
//! Files and sockets reach QEMU as inherited descriptors. So no path of the user's is ever parsed
//! as an option, and nothing is left on disk however the run ends.

mod bare_ram;
mod console;
mod control;
mod machine;
mod vectors;

use std::cell::LazyCell;
use std::ffi::OsStr;
use std::io::{self, Seek, Write};
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use defmt_decoder::Table;
use rustix::io::{FdFlags, fcntl_setfd};
use wait_timeout::ChildExt;

pub use control::Control;
pub use machine::Machine;
pub use vectors::Unhandled;

use crate::elf::Elf;
use console::Sink;

/// How a run ended.
pub enum Outcome<T> {
    /// The guest exited with this status, or switched the machine off (0).
    Exited(i32),
    /// QEMU died, as it does when a Cortex-M core locks up.
    Died,
    /// An ARM11 guest is stuck at one of its vectors.
    Unhandled(Unhandled),
    /// The time ran out. Holds what was seen in the paused guest.
    TimedOut(Option<T>),
}

pub struct Qemu {
    machine: Machine,
    command: Command,
    shared: Vec<OwnedFd>,
    defmt: Option<Table>,
    forward_input: bool,
    watch_vectors: bool,
    sink: Sink,
}

impl Qemu {
    pub fn new(machine: Machine) -> Self {
        let mut command = Command::new(machine.program());
        command.args(machine.board().split(' '));
        command.args(["-nodefaults", "-nic", "none", "-display", "none"]);
        Self {
            machine,
            command,
            shared: Vec::new(),
            defmt: None,
            forward_input: false,
            watch_vectors: false,
            sink: Sink::Stdout,
        }
    }

    pub fn args(&mut self, args: impl IntoIterator<Item: AsRef<OsStr>>) {
        self.command.args(args);
    }

    /// Keeps standard output free for the command's own results.
    pub fn print_guest_output_on_stderr(&mut self) {
        self.sink = Sink::Stderr;
    }

    /// Loads `elf` and starts there. Its defmt frames, if it has any, will be decoded.
    pub fn boot(&mut self, elf: &Elf) -> Result<()> {
        self.defmt = Table::parse(elf.bytes).with_context(|| elf.path.display().to_string())?;
        let changed = self.watch_vectors.then(|| vectors::fill(self, elf)).transpose()?;
        let path = self.share_bytes(changed.as_deref().unwrap_or(elf.bytes))?;
        match self.machine {
            Machine::Arm11Ram => bare_ram::load(self, elf, &path)?,
            _ => self.args(["-kernel", &path]),
        }
        Ok(())
    }

    /// Ends the run soon after an ARM11 takes an exception that it does not handle. Call it before
    /// [`Qemu::boot`].
    pub fn watch_vectors(&mut self) {
        self.watch_vectors = true;
    }

    /// Puts `bytes` into the guest's memory at `address`.
    pub fn load(&mut self, address: u64, bytes: &[u8]) -> Result<()> {
        let path = self.share_bytes(bytes)?;
        self.args(["-device", &format!("loader,force-raw=on,addr={address:#x},file={path}")]);
        Ok(())
    }

    /// What semihosting gives the guest as its command line.
    pub fn set_command_line(&mut self, text: &str) {
        // QEMU reads a doubled comma as a comma, and a single one as the start of another option.
        self.args(["-semihosting-config", &format!("arg={}", text.replace(',', ",,"))]);
    }

    /// Sends the command's standard input to the guest's UART.
    pub fn forward_input(&mut self) {
        self.forward_input = true;
    }

    /// Returns the path under which QEMU finds a file that holds `bytes`.
    pub fn share_bytes(&mut self, bytes: &[u8]) -> Result<String> {
        let mut file = tempfile::tempfile().context("cannot create a temporary file")?;
        file.write_all(bytes).context("cannot write a temporary file")?;
        file.rewind()?;
        Ok(format!("/dev/fd/{}", self.share(file)?))
    }

    /// Hands `descriptor` to QEMU, and returns its number there.
    pub fn share(&mut self, descriptor: impl Into<OwnedFd>) -> Result<RawFd> {
        let descriptor = descriptor.into();
        fcntl_setfd(&descriptor, FdFlags::empty())?;
        let number = descriptor.as_raw_fd();
        self.shared.push(descriptor);
        Ok(number)
    }

    /// Makes the character device `id`, and returns its other end.
    fn character_device(&mut self, id: &str) -> Result<UnixStream> {
        let (ours, theirs) = UnixStream::pair()?;
        let number = self.share(theirs)?;
        self.args(["-chardev", &format!("socket,id={id},fd={number}")]);
        Ok(ours)
    }

    /// Runs to the end, printing the guest's output. If `timeout` passes first, `inspect` gets a
    /// look at the guest before QEMU is ended.
    pub fn run<T>(
        mut self,
        timeout: Option<Duration>,
        inspect: impl FnOnce(&mut Control) -> Option<T>,
    ) -> Result<Outcome<T>> {
        let uart = self.character_device("uart")?;
        let debug_console = self.character_device("debug")?;
        let control = self.character_device("control")?;
        self.args(["-serial", "chardev:uart", "-mon", "chardev=control,mode=readline"]);
        self.args(["-semihosting-config", "enable=on,userspace=on,target=native,chardev=debug"]);

        let program = self.machine.program();
        let mut child = self.spawn()?;
        let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).context("no pipes")?;
        if self.forward_input {
            let mut uart = uart.try_clone()?;
            // Never joined: it waits for input that may not come.
            thread::spawn(move || console::drain(io::stdin(), |bytes| uart.write_all(bytes)));
        }
        thread::scope(|scope| {
            let printers = [
                scope.spawn(|| console::text(&uart, self.sink)),
                scope.spawn(|| console::text(&debug_console, self.sink)),
                scope.spawn(|| match &self.defmt {
                    Some(table) => console::defmt(stdout, table, self.sink),
                    None => console::text(stdout, self.sink),
                }),
            ];
            let errors = scope.spawn(|| console::diagnostics(stderr, program));
            let outcome = self.wait(&mut child, control, timeout, inspect);
            child.kill()?;
            child.wait()?;
            for printer in printers {
                let printed = printer.join().expect("printing does not panic");
                printed.context("cannot print the guest's output")?;
            }
            let errors = errors.join().expect("printing does not panic");
            ensure!(errors.is_empty(), "{}", errors.join("\n"));
            Ok(outcome?)
        })
    }

    fn wait<T>(
        &self,
        child: &mut Child,
        control: UnixStream,
        timeout: Option<Duration>,
        inspect: impl FnOnce(&mut Control) -> Option<T>,
    ) -> io::Result<Outcome<T>> {
        let deadline = Instant::now() + timeout.unwrap_or(FOREVER).min(FOREVER);
        let pause = if self.watch_vectors { Duration::from_millis(200) } else { FOREVER };
        let mut control = LazyCell::new(|| Control::connect(control));
        loop {
            let left = deadline.saturating_duration_since(Instant::now());
            if let Some(status) = child.wait_timeout(left.min(pause))? {
                return Ok(status.code().map_or(Outcome::Died, Outcome::Exited));
            }
            let guest = control.as_mut();
            if left <= pause {
                return Ok(Outcome::TimedOut(guest.and_then(Control::pause).and_then(inspect)));
            }
            if let Some(unhandled) = guest.and_then(vectors::stuck) {
                return Ok(Outcome::Unhandled(unhandled));
            }
        }
    }

    fn spawn(&mut self) -> Result<Child> {
        #[cfg(target_os = "linux")]
        // SAFETY: the closure makes one system call, which is safe between fork and exec.
        unsafe {
            use rustix::process::{Signal, set_parent_process_death_signal};
            std::os::unix::process::CommandExt::pre_exec(&mut self.command, || {
                Ok(set_parent_process_death_signal(Some(Signal::KILL))?)
            });
        }
        let child =
            self.command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        // Readers see the end of their input only once QEMU holds the last copy.
        self.shared.clear();
        let program = self.machine.program();
        match child {
            Err(error) if error.kind() == io::ErrorKind::NotFound => bail!(
                "{program} is not on PATH. On Debian or Ubuntu, install it with:\n    \
                 sudo apt-get install --no-install-recommends qemu-system-arm"
            ),
            child => child.with_context(|| format!("cannot start {program}")),
        }
    }
}

const FOREVER: Duration = Duration::from_secs(u32::MAX as u64);
