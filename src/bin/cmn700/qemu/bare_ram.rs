//! Loads an image into the machine that is nothing but RAM, where no board acts on `-kernel`.

use anyhow::Result;

use super::Qemu;
use crate::elf::Elf;

const FENCE_SPACING: u64 = 256 << 20;
/// Keeps the last fence clear of high vectors, and the top of the stack below 4 GiB.
const FENCE_SETBACK: u64 = 1 << 20;

/// QEMU offers a semihosted C library the longest stretch of RAM with nothing loaded in it, and
/// newlib needs that to lie above the image. So one-byte fences break up all the other stretches.
pub fn load(qemu: &mut Qemu, elf: &Elf, path: &str) -> Result<()> {
    qemu.args(["-device", &format!("loader,cpu-num=0,file={path}")]);

    let near_image = |fence: &u64| {
        elf.segments()
            .any(|it| (it.loaded.start..it.loaded.end + 2 * FENCE_SPACING).contains(fence))
    };
    let byte = qemu.share_bytes(&[0])?;
    let fences = (1..=(1 << 32) / FENCE_SPACING).map(|index| index * FENCE_SPACING - FENCE_SETBACK);
    for fence in fences.filter(|fence| !near_image(fence)) {
        qemu.args(["-device", &format!("loader,force-raw=on,addr={fence},file={byte}")]);
    }
    Ok(())
}
