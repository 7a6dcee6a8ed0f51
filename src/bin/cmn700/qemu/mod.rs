//! Runs QEMU once, and never leaves it behind.
//!
//! Files and sockets reach QEMU as inherited descriptors. So no path of the user's is ever parsed
//! as an option, nothing is left on disk however the run ends, and QEMU can do without the host's
//! files.

mod bare_ram;
mod console;
mod control;
mod image;
mod machine;
mod outcome;
mod plugin;
mod vectors;

use std::cell::LazyCell;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{mem, thread};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{BoolishValueParser, NonEmptyStringValueParser};
use defmt_decoder::Table;
use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Signal, getpgrp, set_parent_process_death_signal};
use rustix::termios::tcgetpgrp;
use wait_timeout::ChildExt;

pub use console::{Console, Sink};
pub use control::Control;
pub use image::{Defaults, Image};
pub use machine::{Board, Machine};
pub use outcome::Outcome;
use vectors::Unhandled;

use crate::elf::Elf;
use crate::wire::setup::{FAILURE, Setup};

/// What every subcommand that runs a guest takes, with `#[command(flatten)]`.
#[derive(clap::Args)]
#[group(id = "guest")]
pub struct Options {
    /// End the run, as a success, once the guest has printed this
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    pub until: Option<String>,
    /// The ELF file from which a flat image was made, for its names and source lines
    #[arg(long, value_name = "ELF")]
    symbols: Option<PathBuf>,
    /// Let semihosting reach the host's files and run its commands
    #[arg(long, env = "CMN700_HOST_FILES", value_parser = BoolishValueParser::new())]
    host_files: bool,
}

pub struct Qemu {
    board: Board,
    command: Command,
    shared: Vec<OwnedFd>,
    /// What the plugin is to do.
    pub plugin: Setup,
    defmt: Option<Table>,
    command_line: String,
    forward_input: bool,
    watch_vectors: bool,
}

/// Asked from time to time whether the run should end.
pub type Referee<'a> = &'a mut dyn FnMut(Option<&mut Control>) -> bool;

const FOREVER: Duration = Duration::from_secs(u32::MAX as u64);
/// How often to look whether the awaited text has come, and whether an ARM11 is stuck.
const CONSOLE_PAUSE: Duration = Duration::from_millis(2);
const REFEREE_PAUSE: Duration = Duration::from_millis(10);
const VECTORS_PAUSE: Duration = Duration::from_millis(200);
/// How far one UART may fall behind another, in pieces of input of up to 4 KiB.
const INPUT_PIECES: usize = 16 * 1024;
/// How long QEMU has to quit in good order.
const QUITTING: Duration = Duration::from_secs(5);

impl Qemu {
    pub fn new(board: Board, options: &Options) -> Result<Self> {
        let mut command = Command::new(board.program());
        command.args(board.arguments().split(' '));
        command.args(["-nodefaults", "-nic", "none", "-display", "none"]);
        let mut qemu = Self {
            board,
            command,
            shared: Vec::new(),
            plugin: Setup::default(),
            defmt: None,
            command_line: String::new(),
            forward_input: false,
            watch_vectors: false,
        };
        if !options.host_files {
            plugin::confine(&mut qemu)?;
        }
        Ok(qemu)
    }

    pub fn args(&mut self, args: impl IntoIterator<Item: AsRef<OsStr>>) {
        self.command.args(args);
    }

    /// Loads `elf` and starts there, with its name and `arguments` as semihosting's command line.
    /// Its defmt frames, if it has any, will be decoded.
    pub fn boot(&mut self, elf: &Elf, arguments: &[String]) -> Result<()> {
        self.defmt = Table::parse(elf.bytes).with_context(|| elf.path.display().to_string())?;
        self.command_line = [&[elf.name()], arguments].concat().join(" ");
        let changed = self.watch_vectors.then(|| vectors::fill(self, elf)).transpose()?;
        let path = self.share_bytes(changed.as_deref().unwrap_or(elf.bytes))?;
        if self.board == Board::CortexM7 {
            let vectors = elf.vector_table()?.address;
            self.args(["-global", &format!("armv7m.init-nsvtor={vectors:#x}")]);
        }
        match self.board {
            Board::Arm11Ram => bare_ram::load(self, elf, &path)?,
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

    /// Sends the command's standard input to the guest's UART.
    pub fn forward_input(&mut self) {
        // To read a terminal from the background would stop the command.
        self.forward_input = tcgetpgrp(io::stdin()).ok().is_none_or(|group| group == getpgrp());
    }

    /// Returns the path under which QEMU finds a file that holds `bytes`.
    pub fn share_bytes(&mut self, bytes: &[u8]) -> Result<String> {
        let mut file = memory_file(bytes.len() as u64)?;
        file.write_all(bytes).context("cannot write a file in memory")?;
        fcntl_add_seals(&file, SealFlags::WRITE)?;
        Ok(format!("/dev/fd/{}", self.share(file)))
    }

    /// Hands `descriptor` to QEMU, and returns its number there.
    pub fn share(&mut self, descriptor: impl Into<OwnedFd>) -> u64 {
        self.shared.push_mut(descriptor.into()).as_raw_fd() as u64
    }

    /// Makes the character device `id`, and returns its other end.
    fn character_device(&mut self, id: &str) -> Result<UnixStream> {
        let (ours, theirs) = UnixStream::pair()?;
        let number = self.share(theirs);
        self.args(["-chardev", &format!("socket,id={id},fd={number}")]);
        Ok(ours)
    }

    /// Runs to the end, with the guest's output on `console`.
    pub fn run(self, console: &Console, limit: Option<Duration>) -> Result<Outcome> {
        self.run_until(console, limit, None)
    }

    /// Runs until the guest ends or `referee` says so. With a referee, Ctrl-C does not reach QEMU,
    /// so that the referee can end the run in good order.
    pub fn run_until(
        mut self,
        console: &Console,
        limit: Option<Duration>,
        referee: Option<Referee>,
    ) -> Result<Outcome> {
        if referee.is_some() {
            self.command.process_group(0);
        }
        let mut uarts = Vec::new();
        for id in self.board.uarts() {
            uarts.push(self.character_device(id)?);
            self.args(["-serial", &format!("chardev:{id}")]);
        }
        let debug_console = self.character_device("debug")?;
        let control = self.character_device("control")?;
        self.args(["-monitor", "chardev:control"]);
        // QEMU reads a doubled comma as a comma, and a single one as the start of another option.
        let text = self.command_line.replace(',', ",,");
        let semihosting = format!("enable=on,userspace=on,target=native,chardev=debug,arg={text}");
        self.args(["-semihosting-config", &semihosting]);
        plugin::load(&mut self)?;

        let mut child = self.spawn()?;
        let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).context("no pipes")?;
        if self.forward_input {
            forward_input(&uarts)?;
        }
        thread::scope(|scope| {
            let uarts: Vec<_> =
                uarts.iter().map(|uart| scope.spawn(move || console.text(uart))).collect();
            let printers = [
                scope.spawn(|| console.text(&debug_console)),
                scope.spawn(|| match &self.defmt {
                    Some(table) => console.defmt(stdout, table),
                    None => console.text(stdout),
                }),
            ];
            let diagnostics = scope.spawn(|| console.diagnostics(stderr, self.board.program()));
            let outcome =
                self.wait(&mut child, control, console, limit.unwrap_or(FOREVER), referee);
            child.kill()?;
            child.wait()?;
            for printer in uarts.into_iter().chain(printers) {
                let printed = printer.join().expect("printing does not panic");
                printed.context("cannot print the guest's output")?;
            }
            let diagnostics = diagnostics.join().expect("printing does not panic");
            let errors = diagnostics.errors.join("\n");
            let blames_plugin = errors.contains("plugin");
            ensure!(
                !blames_plugin,
                "{}",
                self.explain_plugin_failure(&errors.replace(FAILURE, ""))
            );
            ensure!(errors.is_empty(), "{errors}");
            Ok(match (outcome?, diagnostics.lock_up) {
                (Outcome::Died, Some(pc)) => Outcome::LockedUp { pc },
                (outcome, _) => outcome,
            })
        })
    }

    /// Says that the plugin does not work in this QEMU.
    fn explain_plugin_failure(&self, cause: &str) -> String {
        let program = self.board.program();
        let version = Command::new(program).arg("--version").output().map(|it| it.stdout);
        let version = String::from_utf8_lossy(&version.unwrap_or_default()).into_owned();
        let version = version.lines().next().unwrap_or(program);
        format!(
            "cmn700's plugin does not work in {version}: {cause}\n\
             It works in QEMU 7.2, 10.0 and 11.1. The machine `monitor` runs without the plugin if \
             you give --host-files and --no-stale-check."
        )
    }

    /// Waits for QEMU to exit, or for a reason to end it.
    fn wait(
        &self,
        child: &mut Child,
        control: UnixStream,
        console: &Console,
        limit: Duration,
        mut referee: Option<Referee>,
    ) -> io::Result<Outcome> {
        let pause = match console.until() {
            Some(_) => CONSOLE_PAUSE,
            None if referee.is_some() => REFEREE_PAUSE,
            None if self.watch_vectors => VECTORS_PAUSE,
            None => FOREVER,
        };
        let mut control = LazyCell::new(|| Control::connect(control));
        let (started, mut looked) = (Instant::now(), Instant::now());
        let outcome = loop {
            let left = limit.saturating_sub(started.elapsed());
            if let Some(status) = child.wait_timeout(left.min(pause))? {
                return Ok(status.code().map_or(Outcome::Died, Outcome::Exited));
            }
            if console.is_done() {
                break Outcome::Reached;
            }
            let is_over = referee.as_mut().is_some_and(|is_over| is_over(control.as_mut()));
            if self.watch_vectors && (is_over || looked.elapsed() >= VECTORS_PAUSE) {
                looked = Instant::now();
                if let Some(unhandled) = control.as_mut().and_then(vectors::stuck) {
                    break Outcome::Unhandled(unhandled);
                }
            }
            if is_over {
                break Outcome::Reached;
            }
            if left <= pause {
                let pc = control.as_mut().and_then(Control::pause).and_then(Control::pc);
                break Outcome::TimedOut { limit, pc };
            }
        };
        if referee.is_some() || matches!(outcome, Outcome::Reached) {
            control.as_mut().and_then(Control::quit);
            child.wait_timeout(QUITTING)?;
        }
        Ok(outcome)
    }

    fn spawn(&mut self) -> Result<Child> {
        let program = self.board.program();
        // Readers see the end of their input only once QEMU holds the last copy. So these stay
        // closed to other QEMUs, and go with the command as soon as this one has started.
        let (shared, mut command) =
            (mem::take(&mut self.shared), mem::replace(&mut self.command, Command::new(program)));
        // SAFETY: the closure makes only system calls, which are safe between fork and exec.
        unsafe {
            command.pre_exec(move || {
                shared.iter().try_for_each(|it| fcntl_setfd(it, FdFlags::empty()))?;
                Ok(set_parent_process_death_signal(Some(Signal::KILL))?)
            });
        }
        match command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => bail!(
                "{program} is not on PATH. On Debian or Ubuntu, install it with:\n    \
                 sudo apt-get install --no-install-recommends qemu-system-arm"
            ),
            child => child.with_context(|| format!("cannot start {program}")),
        }
    }
}

/// Sends standard input to every UART. Each has a thread, since the guest may never read it.
fn forward_input(uarts: &[UnixStream]) -> io::Result<()> {
    let mut queues = Vec::new();
    for uart in uarts {
        let (mut uart, (queue, input)) =
            (uart.try_clone()?, mpsc::sync_channel::<Vec<u8>>(INPUT_PIECES));
        thread::spawn(move || input.iter().try_for_each(|bytes| uart.write_all(&bytes)));
        queues.push(queue);
    }
    let send = move |bytes: &[u8]| {
        queues.iter().try_for_each(|queue| queue.send(bytes.into())).map_err(io::Error::other)
    };
    // Never joined: it waits for input that may not come.
    thread::spawn(move || console::drain(io::stdin(), send));
    Ok(())
}

/// A file of `size` zeros that lies in memory, and whose size nobody can change.
pub fn memory_file(size: u64) -> Result<File> {
    let make = || {
        let file =
            File::from(memfd_create("cmn700", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
        file.set_len(size)?;
        fcntl_add_seals(&file, SealFlags::SHRINK | SealFlags::GROW)?;
        io::Result::Ok(file)
    };
    make().context("cannot create a file in memory")
}

/// Words as the monitor and the plugin read them.
pub fn little_endian(words: &[u64]) -> Vec<u8> {
    words.iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().into_flattened()
}
