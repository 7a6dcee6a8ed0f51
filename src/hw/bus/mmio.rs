//! The bus over real loads and stores.

use super::{Bus, Window};

/// The configuration space, mapped into this processor's address space.
///
/// An access that is misaligned or outside the window reads zero and writes nothing, so that
/// the safe methods of [`Bus`] cannot reach other memory.
#[derive(Debug)]
pub struct Mmio {
    mapped_at: usize,
    window: Window,
}

impl Mmio {
    /// Takes the `size` bytes of configuration space that are mapped at `base`.
    ///
    /// If `base` is not the mesh's system address, as under an MMU or on a control processor,
    /// add [`Mmio::with_system_address`].
    ///
    /// # Safety
    ///
    /// `base` must be aligned to 8 bytes, the range must be a CMN's configuration space mapped as
    /// Device memory, and nothing else may write the registers that this value is used to write.
    ///
    /// The driver's safe calls refuse to move memory that is in use, but nothing checks a write of
    /// your own, through [`Bus`] or [`Cmn::register`](crate::Cmn::register). For those, you take on
    /// the duties of [`Cmn::remap`](crate::Cmn::remap) here.
    pub const unsafe fn new(base: usize, size: usize) -> Self {
        let size = if size < Window::MAX_SIZE as usize { size as u32 } else { Window::MAX_SIZE };
        // The size is rounded down to whole registers, so an aligned access that starts inside the
        // window also ends there.
        Self { mapped_at: base, window: Window { base: base as u64, size: size & !7 } }
    }

    /// Gives the address at which the mesh's own requesters see the window. The driver needs it to
    /// refuse a map that would hide the window.
    #[must_use]
    pub const fn with_system_address(mut self, base: u64) -> Self {
        self.window.base = base;
        self
    }

    /// A pointer to the `T` at `offset`, if that is aligned and inside the window.
    #[inline]
    fn address<T>(&self, offset: u32) -> Option<*mut T> {
        (offset < self.window.size && offset.is_multiple_of(size_of::<T>() as u32)).then(|| {
            core::ptr::with_exposed_provenance_mut(self.mapped_at.wrapping_add(offset as usize))
        })
    }
}

impl Bus for Mmio {
    #[inline]
    fn window(&self) -> Window {
        self.window
    }

    #[inline]
    fn read32(&mut self, offset: u32) -> u32 {
        // SAFETY: `address` returns only aligned addresses inside the window of `new`.
        self.address(offset).map_or(0, |address| unsafe { arch::read32(address) })
    }

    #[inline]
    fn write32(&mut self, offset: u32, value: u32) {
        if let Some(address) = self.address(offset) {
            // SAFETY: `address` returns only aligned addresses inside the window of `new`.
            unsafe { arch::write32(address, value) }
        }
    }

    #[inline]
    fn read64(&mut self, offset: u32) -> u64 {
        // SAFETY: `address` returns only aligned addresses inside the window of `new`.
        self.address(offset).map_or(0, |address| unsafe { arch::read64(address) })
    }

    #[inline]
    fn write64(&mut self, offset: u32, value: u64) {
        if let Some(address) = self.address(offset) {
            // SAFETY: `address` returns only aligned addresses inside the window of `new`.
            unsafe { arch::write64(address, value) }
        }
    }

    #[inline]
    fn barrier(&mut self) {
        arch::barrier();
    }
}

/// The accesses on AArch64. Each function takes the aligned address of a device register.
///
/// A volatile access may compile to a form with writeback, which a hypervisor that traps it cannot
/// decode from the syndrome. Inline assembly makes sure of the plain forms.
#[cfg(target_arch = "aarch64")]
mod arch {
    use aarch64_cpu::asm::barrier::{SY, dsb};
    use core::arch::asm;

    macro_rules! accessors {
        ($read:ident, $write:ident, $type:ty, $operands:literal) => {
            #[inline]
            pub unsafe fn $read(address: *mut $type) -> $type {
                let value;
                // SAFETY: the caller passes the address of a device register.
                unsafe { asm!(concat!("ldr ", $operands), out(reg) value, in(reg) address, options(nostack, preserves_flags)) };
                value
            }

            #[inline]
            pub unsafe fn $write(address: *mut $type, value: $type) {
                // SAFETY: the caller passes the address of a device register.
                unsafe { asm!(concat!("str ", $operands), in(reg) value, in(reg) address, options(nostack, preserves_flags)) };
            }
        };
    }

    accessors!(read32, write32, u32, "{0:w}, [{1}]");
    accessors!(read64, write64, u64, "{0:x}, [{1}]");

    #[inline]
    pub fn barrier() {
        dsb(SY);
    }
}

/// The accesses on every other processor.
#[cfg(not(target_arch = "aarch64"))]
mod arch {
    pub use core::ptr::{read_volatile as read32, write_volatile as write32};
    #[cfg(target_pointer_width = "64")]
    pub use core::ptr::{read_volatile as read64, write_volatile as write64};

    /// Reads the two words one by one. An `ldrd` would be no more atomic, and an interrupt may
    /// restart it.
    #[cfg(not(target_pointer_width = "64"))]
    #[inline]
    pub unsafe fn read64(address: *mut u64) -> u64 {
        let low = address.cast::<u32>();
        // SAFETY: both words lie in the register that the caller names.
        unsafe { u64::from(read32(low)) | u64::from(read32(low.add(1))) << 32 }
    }

    #[cfg(not(target_pointer_width = "64"))]
    #[inline]
    pub unsafe fn write64(address: *mut u64, value: u64) {
        let low = address.cast::<u32>();
        // SAFETY: both words lie in the register that the caller names.
        unsafe {
            write32(low, value as u32);
            write32(low.add(1), (value >> 32) as u32);
        }
    }

    /// On 32-bit Arm the fence is the core's own data memory barrier, which orders Device accesses.
    #[inline]
    pub fn barrier() {
        core::sync::atomic::fence(core::sync::atomic::Ordering::SeqCst);
    }
}
