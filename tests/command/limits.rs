//! Input at and past the stated limits, with the memory capped.

use std::fs::File;
use std::os::unix::fs::symlink;

use crate::support::Folder;
use crate::transcript::expect;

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
            let refusal =
                format!("error: cannot read {name}: it is larger than the limit of {mib} MiB\n");
            assert_eq!(outcome.exits(2).stderr, refusal);
        }
    }
    File::create(large.0.path().join("a.elf")).unwrap().set_len(1 << 30 | 1).unwrap();
    expect(
        "limits-images",
        ["run a.elf", "run /dev/zero"].map(|it| large.run_after(CAP, it).exits(2)),
    );
}

#[test]
fn the_largest_mesh_loads_from_a_file_at_its_limit() {
    let mut folder = Folder::new();
    folder.run("apply --mesh max12x12 /dev/null --output a.dump").exits(0);
    let json = folder.run("show max12x12 --json").stdout;
    let texts = [r#"like = "max12x12""#.into(), json.clone(), folder.read("a.dump")];
    for ((name, mib), text) in SIZES.into_iter().zip(texts) {
        // Long lines keep an unoptimised build quick. The dump's is not even UTF-8.
        let (text, filler) = if name == "a.dump" { (text + "#", 0xff) } else { (text, b' ') };
        let filler = vec![filler; (mib << 20) - text.len()];
        folder = folder.with(name, [text.as_bytes(), &filler].concat());
        assert!(
            folder.run_after(CAP, &format!("show {name} --json")).exits(0).stdout == json,
            "{name}"
        );
    }
}

#[test]
fn a_larger_mesh_or_a_longer_run_is_refused() {
    let folder = Folder::new()
        .with("wide.toml", "size = '13x12'\nrevision = 1")
        .with("long.toml", "transactions = 10_000_000_001\ngroup = [{ pattern = 'shootdown' }]");
    let commands = [
        "show wide.toml",
        "simulate --mesh rdn2 --workload long.toml",
        "simulate --mesh rdn2 --workload lock --transactions 10000000001",
    ];
    expect("limits", commands.map(|command| folder.run_after(CAP, command).exits(2)));
}
