//! What a machine file puts on the bus besides RAM and the mesh.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Journal, ranges};
use crate::wire::event::Event;
use crate::wire::setup::{Item, Setup};

/// What a counter gains at each read of its low word. Time that passes only when the guest looks
/// makes its time-outs the same on every host.
const COUNTER_STEP: u64 = 100;

const UART_SIZE: u64 = 0x1000;
const UART_FLAGS: u64 = 0x18;
/// Both of its FIFOs are empty.
const UART_IDLE: u64 = 0x90;

const PAGE: u64 = 0x1000;

pub struct Devices {
    /// By address, a byte at a time. Only the plugin changes the counters' bytes.
    read_only: BTreeMap<u64, u8>,
    counters: Vec<u64>,
    uart: Option<u64>,
    /// A register's address, and the bits that keep the window there.
    switch: Option<(u64, u64)>,
    switched_off: bool,
    storage: Vec<Range<u64>>,
    /// The pages of storage that have been written, by number.
    pages: BTreeMap<u64, Box<[u8; PAGE as usize]>>,
}

impl Devices {
    pub fn new(setup: &Setup) -> Self {
        let mut devices = Self {
            read_only: BTreeMap::new(),
            counters: setup.all(Item::Counter).map(|words| words[0]).collect(),
            uart: setup.get(Item::Uart).map(|words| words[0]),
            switch: setup.get(Item::Switch).map(|words| (words[0], words[1])),
            switched_off: false,
            storage: ranges(setup, Item::Storage).collect(),
            pages: BTreeMap::new(),
        };
        if let Some(uart) = devices.uart {
            devices.storage.push(uart..uart + UART_SIZE);
            devices.fix(uart + UART_FLAGS, 4, UART_IDLE);
        }
        if let Some((address, mask)) = devices.switch {
            devices.storage.push(address..address + 4);
            devices.store(address, 4, mask);
        }
        setup.all(Item::Counter).for_each(|words| devices.fix(words[0], 8, 0));
        for words in setup.all(Item::Constant) {
            devices.fix(words[0], if words[1] >> 32 == 0 { 4 } else { 8 }, words[1]);
        }
        devices
    }

    /// The addresses of everything but plain storage.
    pub fn registers(&self) -> impl Iterator<Item = Range<u64>> {
        let words = self.read_only.keys().copied().filter(|address| address % 4 == 0);
        let words = words.chain(self.switch.map(|(address, _)| address));
        words.map(|word| word..word + 4).chain(self.uart.map(|uart| uart..uart + UART_SIZE))
    }

    /// Whether the mesh answers at this address of its window.
    pub fn shows_window(&self, address: u64) -> bool {
        let is_uart = self.uart.is_some_and(|uart| address.wrapping_sub(uart) < UART_SIZE);
        !self.switched_off && !is_uart && !self.read_only.contains_key(&address)
    }

    /// Writes `stored` to `address`, or reads from it. `None` if nothing is there.
    pub fn access(
        &mut self,
        journal: &mut Journal,
        address: u64,
        bytes: u8,
        stored: Option<u64>,
    ) -> Option<u64> {
        if stored.is_none() && self.counters.contains(&address) {
            self.fix(address, 8, self.peek(address, 8)? + COUNTER_STEP);
        }
        let old = self.peek(address, bytes)?;
        match stored {
            Some(value) if self.uart == Some(address) => {
                journal.record(&Event::Printed(value as u8));
                journal.flush();
            }
            Some(value) => {
                self.store(address, bytes, value);
                let is_off = |(at, mask)| self.peek(at, 4).is_some_and(|bits| bits & mask == 0);
                self.switched_off = self.switch.is_some_and(is_off);
            }
            None => {}
        }
        Some(old)
    }

    /// A read with no side effect. What lies past the end of a register is zero.
    pub fn peek(&self, address: u64, bytes: u8) -> Option<u64> {
        self.byte(address)?;
        let bytes = (0..bytes.into()).map(|n| self.byte(address.wrapping_add(n)).unwrap_or(0));
        Some(bytes.rfold(0, |value, byte| value << 8 | u64::from(byte)))
    }

    fn byte(&self, address: u64) -> Option<u8> {
        let stored = || {
            let page = self.pages.get(&(address / PAGE));
            let is_storage = self.storage.iter().any(|range| range.contains(&address));
            is_storage.then(|| page.map_or(0, |page| page[(address % PAGE) as usize]))
        };
        self.read_only.get(&address).copied().or_else(stored)
    }

    fn store(&mut self, address: u64, bytes: u8, value: u64) {
        for (address, byte) in (address..).zip(value.to_le_bytes()).take(bytes.into()) {
            let page = self.pages.entry(address / PAGE).or_insert_with(|| Box::new([0; _]));
            page[(address % PAGE) as usize] = byte;
        }
    }

    fn fix(&mut self, address: u64, bytes: usize, value: u64) {
        self.read_only.extend((address..).zip(value.to_le_bytes()).take(bytes));
    }
}
