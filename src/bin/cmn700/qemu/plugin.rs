//! Loads the plugin, and has it confine the guest.

use std::os::fd::OwnedFd;

use anyhow::{Context, Result};
use landlock::{ABI, Access, AccessFs, Ruleset, RulesetAttr};

use super::Qemu;
use crate::wire::setup::Item;

static PLUGIN: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/plugin.so"));

/// Denies QEMU, and so semihosting, every file of the host's. No command can start without one.
pub fn confine(qemu: &mut Qemu) -> Result<()> {
    // The first version of Landlock has every right that semihosting needs.
    let rules = Ruleset::default().handle_access(AccessFs::from_all(ABI::V1))?.create()?;
    let rules = Option::<OwnedFd>::from(rules).context(
        "this kernel has no Landlock, so a guest could reach the host's files and run its \
         commands. If you trust the image, give --host-files",
    )?;
    let rules = qemu.share(rules);
    qemu.plugin.add(Item::Confine, &[rules]);
    Ok(())
}

/// Has QEMU load the plugin with its setup, unless the setup is empty.
pub fn load(qemu: &mut Qemu) -> Result<()> {
    if !qemu.plugin.0.is_empty() {
        let setup = super::little_endian(&qemu.plugin.0);
        let (plugin, setup) = (qemu.share_bytes(PLUGIN)?, qemu.share_bytes(&setup)?);
        qemu.args(["-plugin", &format!("{plugin},setup={setup}")]);
    }
    Ok(())
}
