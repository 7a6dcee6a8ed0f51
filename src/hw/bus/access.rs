//! What the driver needs of a bus.

/// Where the mesh's configuration space lies in the system address map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Window {
    /// The address of the root node (PERIPHBASE), as requesters on the mesh see it.
    pub base: u64,
    /// The length in bytes.
    pub size: u32,
}

impl Window {
    /// The largest window. A child pointer has 30 bits, so it can reach no further.
    #[doc(hidden)]
    pub const MAX_SIZE: u32 = 1 << 30;
}

/// Access to the configuration space, by offset from the root node.
///
/// The driver passes only naturally aligned offsets that lie inside [`Bus::window`].
pub trait Bus {
    /// Where the configuration space lies, and how much of it this bus reaches.
    fn window(&self) -> Window;
    /// Reads a 32-bit register, or half of a 64-bit one.
    fn read32(&mut self, offset: u32) -> u32;
    /// Writes a 32-bit register, or half of a 64-bit one.
    fn write32(&mut self, offset: u32, value: u32);
    /// Reads a 64-bit register.
    fn read64(&mut self, offset: u32) -> u64;
    /// Writes a 64-bit register. It may arrive as two 32-bit writes, in either order.
    fn write64(&mut self, offset: u32, value: u64);
    /// Makes every earlier access take effect before any later one.
    fn barrier(&mut self);
}

impl<B: Bus + ?Sized> Bus for &mut B {
    fn window(&self) -> Window {
        B::window(self)
    }

    fn read32(&mut self, offset: u32) -> u32 {
        B::read32(self, offset)
    }

    fn write32(&mut self, offset: u32, value: u32) {
        B::write32(self, offset, value);
    }

    fn read64(&mut self, offset: u32) -> u64 {
        B::read64(self, offset)
    }

    fn write64(&mut self, offset: u32, value: u64) {
        B::write64(self, offset, value);
    }

    fn barrier(&mut self) {
        B::barrier(self);
    }
}
