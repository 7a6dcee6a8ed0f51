//! Looks into a guest that will not end, through QEMU's own command line.

use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::time::Duration;

const PROMPT: &[u8] = b"(qemu) ";

pub struct Control(UnixStream);

impl Control {
    /// `None` if QEMU does not answer.
    pub(super) fn connect(socket: UnixStream) -> Option<Self> {
        socket.set_read_timeout(Some(Duration::from_secs(5))).ok()?;
        let mut control = Self(socket);
        control.reply()?;
        Some(control)
    }

    /// Stops the guest's cores.
    pub(super) fn pause(&mut self) -> Option<&mut Self> {
        self.ask("stop").map(|_| self)
    }

    /// Asks QEMU to end in good order, so that the plugin sends what it still has.
    pub(super) fn quit(&mut self) -> Option<()> {
        writeln!(self.0, "quit").ok()
    }

    /// The first core's program counter.
    pub fn pc(&mut self) -> Option<u64> {
        self.register(&["PC=", "R15="])
    }

    /// The first core's register that QEMU prints after one of `labels`.
    pub(super) fn register(&mut self, labels: &[&str]) -> Option<u64> {
        let registers = self.ask("info registers")?;
        labels.iter().find_map(|label| value_after(label, &registers))
    }

    /// The two registers that QEMU prints after `labels`, read at the same moment.
    pub fn registers(&mut self, labels: [&str; 2]) -> Option<[u64; 2]> {
        let registers = self.ask("info registers")?;
        let [first, second] = labels.map(|label| value_after(label, &registers));
        Some([first?, second?])
    }

    /// The 32 bits at the first core's virtual `address`.
    pub(super) fn instruction(&mut self, address: u64) -> Option<u32> {
        let reply = self.ask(&format!("x /1wx {address:#x}"))?;
        // The first line echoes the command.
        let mut words = reply.lines().skip(1).flat_map(str::split_whitespace);
        words.find_map(|word| u32::from_str_radix(word.strip_prefix("0x")?, 16).ok())
    }

    fn ask(&mut self, command: &str) -> Option<String> {
        writeln!(self.0, "{command}").ok()?;
        self.reply()
    }

    fn reply(&mut self) -> Option<String> {
        let (mut reply, mut buffer) = (Vec::new(), [0; 4096]);
        while !reply.ends_with(PROMPT) {
            let length = self.0.read(&mut buffer).ok().filter(|&length| length > 0)?;
            reply.extend_from_slice(&buffer[..length]);
        }
        String::from_utf8(reply).ok()
    }
}

fn value_after(label: &str, registers: &str) -> Option<u64> {
    let value = registers.split_whitespace().find_map(|word| word.strip_prefix(label))?;
    u64::from_str_radix(value, 16).ok()
}
