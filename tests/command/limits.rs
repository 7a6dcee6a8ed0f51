//! Input at and past the stated limits, with the memory capped.

use std::fs::File;
use std::os::unix::fs::symlink;

use crate::support::Folder;

/// 256 MiB of address space.
const CAP: &str = "ulimit -v 262144";
const SIZES: [(&str, usize); 3] = [("a.toml", 1), ("a.json", 16), ("a.dump", 64)];

#[test]
fn a_file_past_its_limit_is_refused_even_if_it_never_ends() {
    let (large, endless) = (Folder::new(), Folder::new());
    for (name, mib) in SIZES {
        File::create(large.0.path().join(name)).unwrap().set_len((mib as u64) << 20 | 1).unwrap();
        symlink("/dev/zero", endless.0.path().join(name)).unwrap();
        for folder in [&large, &endless] {
            let outcome = folder.run_after(CAP, &format!("show {name}"));
            outcome
                .exits(2)
                .complains(&format!("{name}: it is larger than the limit of {mib} MiB"));
        }
    }
    File::create(large.0.path().join("a.elf")).unwrap().set_len(1 << 30 | 1).unwrap();
    large.run_after(CAP, "run a.elf").exits(2).complains("limit of 1 GiB");
    large.run_after(CAP, "run /dev/zero").exits(2).complains("not a regular file");
}

#[test]
fn the_largest_mesh_loads_from_a_file_at_its_limit() {
    let mut folder = Folder::new();
    folder.run("apply --mesh max12x12 /dev/null --output a.dump").exits(0);
    let json = folder.run("show max12x12 --json").stdout;
    let texts = [r#"like = "max12x12""#.into(), json, folder.read("a.dump")];
    for ((name, mib), text) in SIZES.into_iter().zip(texts) {
        // Long lines keep an unoptimised build quick. The dump's is not even UTF-8.
        let (text, filler) = if name == "a.dump" { (text + "#", 0xff) } else { (text, b' ') };
        let filler = vec![filler; (mib << 20) - text.len()];
        folder = folder.with(name, [text.as_bytes(), &filler].concat());
        folder.run_after(CAP, &format!("show {name} --json")).exits(0).prints(r#""X": 12"#);
    }
}

#[test]
fn a_larger_mesh_or_a_longer_run_is_refused() {
    let folder = Folder::new()
        .with("wide.toml", "size = '13x12'\nrevision = 1")
        .with("long.toml", "transactions = 10_000_000_001\ngroup = [{ pattern = 'shootdown' }]");
    for (arguments, expected) in [
        ("show wide.toml", r#"must be from "1x1" to "12x12""#),
        ("simulate --mesh rdn2 --workload long.toml", "1 to 10000000000 transactions"),
        ("simulate --mesh rdn2 --workload lock --transactions 10000000001", "1..=10000000000"),
    ] {
        folder.run_after(CAP, arguments).exits(2).complains(expected);
    }
}
