//! The command's reading of ELF files that have been damaged. None of them is run.

#[path = "../fuzz/campaign.rs"]
mod campaign;
#[path = "../../src/bin/cmn700/elf.rs"]
#[allow(dead_code, reason = "the command uses the rest")]
mod elf;

use std::fs;
use std::path::Path;

use fastrand::Rng;
use object::{Object, ObjectSection};

use crate::arm11::ARM11;
use crate::support::{AARCH64, CORTEX_M7, cmn700};
use campaign::campaign;

/// Overwrites a few words, in the headers or in any one section.
fn damage(sound: &[u8], rng: &mut Rng) -> Vec<u8> {
    let sections = object::File::parse(sound).unwrap();
    let sections = sections.sections().filter_map(|section| section.file_range());
    let sections: Vec<_> = sections.filter(|&(_, size)| size > 0).collect();
    let mut bytes = sound.to_vec();
    for _ in 0..rng.u8(1..=4) {
        let headers = [(0, 0x120), (sound.len() as u64 - 0x400, 0x400)];
        let (start, size) =
            *if rng.bool() { rng.choice(&headers) } else { rng.choice(&sections) }.unwrap();
        let word = [u64::MAX, 0, rng.u64(..)][rng.usize(..3)].to_le_bytes();
        let place = bytes[(start + rng.u64(..size)) as usize..].iter_mut();
        place.zip(&word[..1 << rng.u8(..4)]).for_each(|(old, new)| *old = *new);
    }
    bytes.truncate(if rng.u8(..20) == 0 { rng.usize(..sound.len()) } else { sound.len() });
    bytes
}

#[test]
fn no_dropped_function_is_found_at_zero() {
    let bytes = fs::read(ARM11.image("arm11_paper")).unwrap();
    assert_eq!(
        elf::Elf::parse(Path::new("image"), &bytes).unwrap().symbols().locate(4),
        "    at 0x4"
    );
}

#[test]
fn a_damaged_image_is_read_or_refused() {
    let sound = [AARCH64, CORTEX_M7, ARM11].map(|build| fs::read(build.image("hangs")).unwrap());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("image");
    campaign(60, |rng| {
        let bytes = damage(rng.choice(&sound).unwrap(), rng);
        fs::write(&path, &bytes).unwrap();
        // With no QEMU to be found, the command stops where it would start the image.
        let output = cmn700().env("PATH", folder.path()).arg("run").arg(&path).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{}", String::from_utf8_lossy(&output.stderr));

        let Ok(elf) = elf::Elf::parse(Path::new("image"), &bytes) else { return false };
        let symbols = elf.symbols();
        for pc in [0, u64::MAX, elf.file.entry(), elf.file.entry().wrapping_add(rng.u64(..2000))] {
            // The damage can give a function any name.
            let place = symbols.locate(pc);
            assert_eq!(place.split(" in ").next(), Some(&*format!("    at {pc:#x}")));
            symbols.source_line(pc);
        }
        true
    });
}
