//! Looks into a guest that will not end, through QEMU's own command line.

use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::time::Duration;

const PROMPT: &[u8] = b"(qemu) ";

pub struct Control(UnixStream);

impl Control {
    /// Stops the guest's cores. `None` if QEMU does not answer.
    pub(super) fn pause(socket: UnixStream) -> Option<Self> {
        socket.set_read_timeout(Some(Duration::from_secs(5))).ok()?;
        let mut control = Self(socket);
        control.reply()?;
        control.ask("stop")?;
        Some(control)
    }

    /// The first core's program counter.
    pub fn pc(&mut self) -> Option<u64> {
        let registers = self.ask("info registers")?;
        let mut words = registers.split_whitespace();
        let pc = words.find_map(|word| word.strip_prefix("PC=").or(word.strip_prefix("R15=")))?;
        u64::from_str_radix(pc, 16).ok()
    }

    /// The `N` 64-bit words at the physical `address`.
    pub fn words<const N: usize>(&mut self, address: u64) -> Option<[u64; N]> {
        let reply = self.ask(&format!("xp /{N}gx {address:#x}"))?;
        // The first line echoes the command.
        let words = reply.lines().skip(1).flat_map(str::split_whitespace);
        let words = words.filter_map(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok());
        words.collect::<Vec<_>>().try_into().ok()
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
