//! The functions that QEMU exports but does not promise to keep. No other file uses any.
//!
//! The plugin interface can only watch a guest's accesses. These add regions that answer them, and
//! read the guest's registers, memory and mappings. All but one are in QEMU 7.2, 10.0 and 11.1.
//! Each is looked up when it is first needed, so a run without them needs only [`release`].

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ops::Range;
use std::ptr::{self, NonNull};
use std::sync::{LazyLock, OnceLock};

use super::function;
use crate::host;

/// One of QEMU's own structures.
type Opaque = NonNull<c_void>;

/// Calls a function of QEMU's. The arguments' types and the result's make up its signature.
macro_rules! call {
    ($name:expr, ($($argument:expr => $type:ty),*) $(-> $result:ty)?) => {{
        type Function = unsafe extern "C" fn($($type),*) $(-> $result)?;
        static FOUND: OnceLock<Function> = OnceLock::new();
        let name: &CStr = $name;
        let missing = || host::fail(format_args!("it does not export {}", name.to_string_lossy()));
        FOUND.get_or_init(|| function(name).unwrap_or_else(missing))($($argument),*)
    }};
}

/// QEMU's major and minor version.
pub fn release() -> Option<(i64, i64)> {
    type Query = extern "C" fn(errors: usize) -> &'static &'static [i64; 3];
    // SAFETY: `VersionInfo` starts with a pointer to the three numbers.
    let [major, minor, _] = **unsafe { function::<Query>(c"qmp_query_version") }?(0);
    Some((major, minor))
}

/// Has `then` called once the board is complete, before images are put into its memory.
pub fn when_machine_is_built(then: extern "C" fn()) {
    #[repr(C)]
    struct Notifier {
        notify: extern "C" fn(),
        list: [usize; 2],
    }
    let notifier = Box::leak(Box::new(Notifier { notify: then, list: [0; 2] }));
    // SAFETY: the notifier lasts for good, and its function may ignore the arguments.
    unsafe { call!(c"qemu_add_machine_init_done_notifier", (notifier => *mut Notifier)) }
}

/// What answers in the regions that are not RAM. `None` is a bus error.
pub trait Device {
    /// Writes `stored` to the physical `address`, or reads from it.
    fn access(address: u64, bytes: u8, secure: bool, stored: Option<u64>) -> Option<u64>;
}

/// Which region is seen where several overlap.
#[derive(Clone, Copy)]
pub enum Layer {
    UnderTheBoard = -10_000,
    OverTheBoard = 100,
    Ram = 101,
    OverRam = 102,
}

/// The physical address space of the cores.
pub struct Memory {
    non_secure: Opaque,
    /// On some boards, Secure accesses see regions of their own on top of the others.
    secure: Option<Opaque>,
}

/// `MemoryRegionOps`.
#[repr(C)]
struct Operations {
    without_attributes: [usize; 2],
    read: extern "C" fn(u64, u64, &mut u64, u32, u32) -> u32,
    write: extern "C" fn(u64, u64, u64, u32, u32) -> u32,
    endianness: c_int,
    valid: Sizes,
    implemented: Sizes,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Sizes {
    least: u32,
    most: u32,
    unaligned: bool,
    accepts: usize,
}

/// The bit `secure` of `MemTxAttrs`.
static SECURE: LazyLock<u32> =
    LazyLock::new(|| if matches!(release(), Some((..10, _))) { 1 << 1 } else { 1 });

impl Memory {
    /// The machine must be built.
    pub fn of_the_cores() -> Self {
        let Core(core) = Core::numbered(0);
        // SAFETY: a core is an object, and a link that it lacks is null.
        let link = |name: &CStr| unsafe {
            call!(c"object_property_get_link",
                (core => Opaque, name.as_ptr() => *const c_char, 0 => usize) -> Option<Opaque>)
        };
        let non_secure = link(c"memory").unwrap_or_else(|| host::fail("its core has no memory"));
        Self { non_secure, secure: link(c"secure-memory").filter(|&it| it != non_secure) }
    }

    pub fn add_ram(&self, range: Range<u64>) {
        let ((region, name), mut error) = (new_region(), 0);
        // SAFETY: the region is new, and needs no owner.
        unsafe {
            call!(c"memory_region_init_ram", (region => Opaque, 0 => usize, name => *const c_char,
                range.end - range.start => u64, &mut error => *mut usize));
        }
        if error != 0 {
            host::fail(format_args!("it cannot get the memory for the RAM at {range:#x?}"));
        }
        self.add(region, range, Layer::Ram);
    }

    pub fn add_device<D: Device>(&self, range: Range<u64>, layer: Layer) {
        extern "C" fn read<D: Device>(
            base: u64,
            at: u64,
            to: &mut u64,
            size: u32,
            how: u32,
        ) -> u32 {
            let value = D::access(base + at, size as u8, how & *SECURE != 0, None);
            *to = value.unwrap_or(0);
            value.is_none().into()
        }
        extern "C" fn write<D: Device>(base: u64, at: u64, value: u64, size: u32, how: u32) -> u32 {
            D::access(base + at, size as u8, how & *SECURE != 0, Some(value)).is_none().into()
        }
        const LITTLE_ENDIAN: c_int = 2;
        const ANY: Sizes = Sizes { least: 1, most: 8, unaligned: true, accepts: 0 };
        let operations = Box::leak(Box::new(Operations {
            without_attributes: [0; 2],
            read: read::<D>,
            write: write::<D>,
            endianness: LITTLE_ENDIAN,
            valid: ANY,
            implemented: ANY,
        }));
        let (region, name) = new_region();
        // SAFETY: as for RAM. The operations last for good, and get the base as their first word.
        unsafe {
            call!(c"memory_region_init_io", (region => Opaque, 0 => usize,
                operations => *const Operations, range.start => u64, name => *const c_char,
                range.end - range.start => u64));
        }
        self.add(region, range, layer);
    }

    fn add(&self, region: Opaque, range: Range<u64>, layer: Layer) {
        // SAFETY: both are regions, and `part` is in no other.
        let add = |whole, part| unsafe {
            call!(c"memory_region_add_subregion_overlap",
                (whole => Opaque, range.start => u64, part => Opaque, layer as c_int => c_int));
        };
        add(self.non_secure, region);
        if let Some(secure) = self.secure.filter(|_| !matches!(layer, Layer::UnderTheBoard)) {
            let (alias, name) = new_region();
            // SAFETY: as for RAM.
            unsafe {
                call!(c"memory_region_init_alias", (alias => Opaque, 0 => usize,
                    name => *const c_char, region => Opaque, 0 => u64,
                    range.end - range.start => u64));
            }
            add(secure, alias);
        }
    }
}

/// Zeroed room for a `MemoryRegion`, many times its size, and a name that no other has.
fn new_region() -> (Opaque, *const c_char) {
    let room = NonNull::from(Box::leak(Box::new([0_u128; 256])));
    let name = CString::new(format!("cmn700-{room:p}")).expect("it has no NUL");
    (room.cast(), name.into_raw())
}

/// One of the guest's cores. It must be stopped, or be the caller's.
#[derive(Clone, Copy, PartialEq)]
pub struct Core(Opaque);

impl Core {
    /// Whether QEMU exports all that the other functions here need for an AArch64 core.
    pub fn can_inspect_aarch64() -> bool {
        // SAFETY: the address is not used.
        let has = |name: &CStr| unsafe { function::<Opaque>(name) }.is_some();
        let needed = [
            c"qemu_get_cpu",
            c"current_cpu",
            c"aarch64_cpu_gdb_read_register",
            c"cpu_memory_rw_debug",
        ];
        needed.into_iter().all(has)
            && (has(c"qemu_plugin_translate_vaddr") || has(c"cpu_get_phys_page_debug"))
    }

    pub fn numbered(number: u32) -> Self {
        // SAFETY: any number may be asked for.
        let core = unsafe { call!(c"qemu_get_cpu", (number => u32) -> Option<Opaque>) };
        Self(core.unwrap_or_else(|| host::fail(format_args!("it has no core {number}"))))
    }

    /// The number of the core whose code the caller is translating.
    pub fn translating() -> u32 {
        // SAFETY: this variable is local to the thread, and the look-up gives the caller's copy.
        let current = unsafe { function::<&Option<Opaque>>(c"current_cpu") }.and_then(|it| *it);
        let current =
            Self(current.unwrap_or_else(|| host::fail("it does not say which core runs")));
        (0..).find(|&number| Self::numbered(number) == current).expect("it is one of the cores")
    }

    /// The physical address of the virtual `page`. The core must be the caller's.
    pub fn translate(self, page: u64) -> Option<u64> {
        type Translate = extern "C" fn(u64, &mut u64) -> bool;
        // SAFETY: this is the type in the header. It has replaced the function below.
        static PUBLIC: LazyLock<Option<Translate>> =
            LazyLock::new(|| unsafe { function(c"qemu_plugin_translate_vaddr") });
        let mut physical = 0;
        match *PUBLIC {
            Some(translate) => translate(page, &mut physical).then_some(physical),
            // SAFETY: any address may be asked for.
            None => Some(unsafe {
                call!(c"cpu_get_phys_page_debug", (self.0 => Opaque, page => u64) -> u64)
            })
            .filter(|&physical| physical != u64::MAX),
        }
    }

    /// A general register, by gdb's number.
    pub fn register(self, number: c_int, is_aarch64: bool) -> u64 {
        #[repr(C)]
        struct ByteArray {
            data: *const u8,
            length: u32,
        }
        let name = match is_aarch64 {
            true => c"aarch64_cpu_gdb_read_register",
            false => c"arm_cpu_gdb_read_register",
        };
        let mut value = [0; 8];
        // SAFETY: the function appends the register's bytes to a GLib array.
        unsafe {
            let array = call!(c"g_byte_array_new", () -> *mut ByteArray);
            call!(name, (self.0 => Opaque, array => *mut ByteArray, number => c_int) -> c_int);
            let length = value.len().min((*array).length as usize);
            if length > 0 {
                ptr::copy_nonoverlapping((*array).data, value.as_mut_ptr(), length);
            }
            call!(c"g_byte_array_unref", (array => *mut ByteArray));
        }
        u64::from_le_bytes(value)
    }

    /// The 64 bits at a virtual address, read as a debugger would.
    pub fn peek(self, address: u64) -> Option<u64> {
        let mut value = [0; 8];
        // SAFETY: `value` has room for the bytes.
        let status = unsafe {
            call!(c"cpu_memory_rw_debug", (self.0 => Opaque, address => u64,
                value.as_mut_ptr() => *mut u8, value.len() => usize, false => bool) -> c_int)
        };
        (status == 0).then_some(u64::from_le_bytes(value))
    }
}
