//! Boots an arm64 Linux kernel, with the mesh in its device tree.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use vm_fdt::FdtWriter;

use super::monitor::Loaded;
use super::protocol::{GUEST_RAM, MESH_INTERRUPT};
use crate::elf;
use crate::qemu::Qemu;

#[derive(clap::Args)]
#[group(id = "linux")]
#[command(next_help_heading = "Linux")]
pub struct Args {
    /// Boot this uncompressed arm64 kernel in place of IMAGE, with the Non-secure view
    #[arg(long, value_name = "FILE", conflicts_with_all = ["image", "machine"])]
    pub kernel: Option<PathBuf>,
    /// The kernel's initial RAM disk
    #[arg(long, value_name = "FILE", requires = "kernel", conflicts_with = "image")]
    initrd: Option<PathBuf>,
    /// More for the kernel's command line
    #[arg(long, value_name = "TEXT", requires = "kernel", conflicts_with = "image")]
    append: Option<String>,
}

/// An oops resets the machine, which fails the run.
const COMMAND_LINE: &str = "console=ttyAMA0 oops=panic panic=-1";
/// Half of the guest's memory: the kernel's start takes longer the more there is.
const RAM: Range<u64> = GUEST_RAM.start..GUEST_RAM.start + (1 << 30);
/// QEMU puts a tree of its own in the first MiB.
const TREE: u64 = RAM.start + (1 << 20);
const KERNEL: u64 = RAM.start + (2 << 20);

impl Args {
    /// Loads the kernel, its RAM disk and its device tree.
    pub fn load(
        &self,
        kernel: &Path,
        qemu: &mut Qemu,
        window: &Range<u64>,
        cores: u8,
    ) -> Result<Loaded> {
        let image = elf::read(kernel)?;
        let placed = placement(&image).with_context(|| {
            format!("{}: not an uncompressed arm64 kernel image", kernel.display())
        })?;
        let initrd = self.initrd.as_deref().map(elf::read).transpose()?.unwrap_or_default();
        let initrd_start = placed.end.next_multiple_of(2 << 20);
        let initrd_range = initrd_start..initrd_start + initrd.len() as u64;
        ensure!(initrd_range.end <= RAM.end, "the kernel and its RAM disk do not fit in 1 GiB");

        qemu.load(placed.start, &image)?;
        if !initrd.is_empty() {
            qemu.load(initrd_start, &initrd)?;
        }
        let command_line = format!("{COMMAND_LINE} {}", self.append.as_deref().unwrap_or_default());
        qemu.load(TREE, &device_tree(window, cores, &command_line, initrd_range)?)?;
        qemu.forward_input();
        Ok(Loaded { entry: placed.start, argument: TREE, memory: vec![RAM] })
    }
}

/// Where the kernel's header asks it to be put, and how much room it needs there.
fn placement(image: &[u8]) -> Option<Range<u64>> {
    let word = |at: usize| Some(u64::from_le_bytes(*image.get(at..)?.first_chunk()?));
    let start = KERNEL.checked_add(word(8)?)?;
    let end = start.checked_add(word(16)?.max(image.len() as u64))?;
    (image.get(56..60)? == b"ARM\x64" && end <= RAM.end).then_some(start..end)
}

/// The parts of QEMU's virt board that a kernel needs, and the mesh.
fn device_tree(
    window: &Range<u64>,
    cores: u8,
    command_line: &str,
    initrd: Range<u64>,
) -> vm_fdt::FdtWriterResult<Vec<u8>> {
    const GIC: u32 = 1;
    const CLOCK: u32 = 2;
    const LEVEL_HIGH: u32 = 4;
    let shared = |number| [0, number, LEVEL_HIGH];
    let private = |number| [1, number, LEVEL_HIGH];

    let mut tree = FdtWriter::new()?;
    macro_rules! node {
        ($name:expr, { $($key:literal: $kind:ident $(($value:expr))?,)* } $($children:tt)*) => {{
            let node = tree.begin_node($name)?;
            $(tree.$kind($key $(, $value)?)?;)*
            $($children)*
            tree.end_node(node)?;
        }};
    }
    node!("", {
        "compatible": property_string("linux,dummy-virt"),
        "#address-cells": property_u32(2),
        "#size-cells": property_u32(2),
        "interrupt-parent": property_u32(GIC),
    }
        node!("chosen", {
            "bootargs": property_string(command_line),
            "linux,initrd-start": property_u64(initrd.start),
            "linux,initrd-end": property_u64(initrd.end),
        });
        node!(&format!("memory@{:x}", RAM.start), {
            "device_type": property_string("memory"),
            "reg": property_array_u64(&[RAM.start, RAM.end - RAM.start]),
        });
        node!("cpus", { "#address-cells": property_u32(1), "#size-cells": property_u32(0), }
            for core in 0..cores {
                node!(&format!("cpu@{core}"), {
                    "device_type": property_string("cpu"),
                    "compatible": property_string("arm,armv8"),
                    "enable-method": property_string("psci"),
                    "reg": property_u32(core.into()),
                });
            }
        );
        node!("psci", {
            "compatible": property_string("arm,psci-0.2"),
            "method": property_string("smc"),
        });
        node!("timer", {
            "compatible": property_string("arm,armv8-timer"),
            "interrupts": property_array_u32([13, 14, 11, 10].map(private).as_flattened()),
        });
        node!("interrupt-controller@8000000", {
            "compatible": property_string("arm,gic-v3"),
            "reg": property_array_u64(&[0x0800_0000, 0x1_0000, 0x080a_0000, 0xf6_0000]),
            "interrupt-controller": property_null,
            "#interrupt-cells": property_u32(3),
            "phandle": property_u32(GIC),
        });
        node!("clock", {
            "compatible": property_string("fixed-clock"),
            "#clock-cells": property_u32(0),
            "clock-frequency": property_u32(24_000_000),
            "phandle": property_u32(CLOCK),
        });
        node!("serial@9000000", {
            "compatible": property(b"arm,pl011\0arm,primecell\0"),
            "reg": property_array_u64(&[0x0900_0000, 0x1000]),
            "interrupts": property_array_u32(&shared(1)),
            "clocks": property_array_u32(&[CLOCK, CLOCK]),
            "clock-names": property(b"uartclk\0apb_pclk\0"),
        });
        node!(&format!("pmu@{:x}", window.start), {
            "compatible": property_string("arm,cmn-700"),
            "reg": property_array_u64(&[window.start, window.end - window.start]),
            // One for each of up to four DTCs, which share a line.
            "interrupts": property_array_u32([shared(MESH_INTERRUPT); 4].as_flattened()),
        });
    );
    tree.finish()
}
