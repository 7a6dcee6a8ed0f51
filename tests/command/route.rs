//! `cmn700 show --route`.

use crate::support::Folder;

const MAP: &str = "
memory_targets = [0x20, 0x40]
dram = [
  { base = 0x8000_0000, size = 0x8000_0000 },
  { base = 0x80_0000_0000, size = 0x8000_0000, homes = [0x28, 0x30, 0x48] },
]
subregion = [{ base = 0xc000_0000, size = 0x400_0000, target = 0x42 }]
io = [{ base = 0x4000_0000, size = 0x1_0000, target = 0x3 }]
";

fn mapped() -> Folder {
    let folder = Folder::new().with("map.toml", MAP);
    folder.run("apply --mesh rdn2-cfg1 map.toml --output after.dump").exits(0);
    folder
}

#[test]
fn it_prints_each_hop() {
    let folder = mapped();
    // Bits 31 and 6 fold to 3: the last of four pairs, and its first home.
    let outcome = folder.run("show after.dump --route 0x8000_0040 --from 0x2d").exits(0);
    let path = "0x80000040 from RN-F 0x2d
  RN-SAM 0x2c sends it to HN-F 0x50, by hashed group 0
  HN-F 0x50 sends a miss to SN-F 0x40\n";
    assert_eq!(outcome.stdout, path);
    folder.run("show after.dump --route 0XC0000000").prints("to SBSX 0x42, by sub-region 0");
    folder.run("show after.dump --route 1073741824").prints("HN-P 0x3, by non-hashed region 0");
    folder.run("show after.dump --route 0").prints("HN-D 0x44, by the default target");
    folder.run("show after.dump --route 0x8000000000").exits(0).prints("is not public");
}

#[test]
fn a_request_that_does_not_arrive_fails() {
    let folder = mapped();
    let dump = folder.read("after.dump");
    let powered_off = dump.replace("1c08 0x0000000000000138", "1c08 0x0000000000000000");
    let folder = folder.with("off.dump", powered_off);
    folder.run("show off.dump --route 0x80000040").exits(1).prints("home 0x50 is not on");
}

#[test]
fn unusable_arguments_are_named() {
    let run = |arguments| Folder::new().run(&format!("show rdn2-cfg1 {arguments}")).exits(2);
    run("--route 80zz").complains("expected a number");
    run("--route 0x10000000000000").complains("more than 52 bits");
    run("--route 0 --from 0x28").complains("0x28 is not a requester");
    run("--route 0 --from 0x10000").complains("too large");
    run("--route 0 --from 044").complains("in hex after 0x");
    run("--route 0 --svg mesh.svg").complains("cannot be used with");
    run("--from 0x2c").complains("--route");
}

#[test]
fn an_external_map_that_was_dumped_in_use_routes() {
    let mesh = r#"size = "2x1"
revision = 3
crosspoints."0,0" = ["HN-D", "RN-F"]
crosspoints."1,0" = ["HN-I", { type = "RN-D", external = true }]"#;
    let map = "io = [{ base = 0, size = 0x1_0000, target = 0x20 }]\n";
    for (external, status, says) in [("external = [0x24]", 0, "HN-I 0x20"), ("", 1, "no power")] {
        let folder =
            Folder::new().with("mesh.toml", mesh).with("map.toml", format!("{map}{external}"));
        folder.run("apply --mesh mesh.toml map.toml --output after.dump").exits(0);
        folder.run("show after.dump --route 0 --from 0x24").exits(status).prints(says);
    }
}

#[test]
fn cxl_memory_and_each_range_of_a_gateway_are_routed() {
    let board = "chips = 2
dram = [{ base = 0x80_0000_0000, size = 0x80_0000_0000 }]
memory_targets = [0x8]
cxl = [{ base = 0xc0_0000_0000, size = 0x2_0000_0000, gateways = [1] }]
[[gateway]]
logical_id = 0
haid = 1
remote_haid = 2
remote_chip = 1
ranges = [{ base = 0x400_0000_0000, size = 0x4000_0000 }, { base = 0x480_0000_0000, size = 0x3_0000_0000 }]
";
    let folder = Folder::new().with("board.toml", board);
    folder.run("apply --mesh server-r3 board.toml --output after.dump").exits(0);
    let last_hop = |address| {
        let outcome = folder.run(&format!("show after.dump --route {address:#x}")).exits(0);
        outcome.stdout.lines().last().unwrap().split_once(" sends ").unwrap().1.to_owned()
    };
    assert_eq!(last_hop(0xc0_0000_0040_u64), "a miss to CCG-RA 0x100");
    for address in [0x400_0000_0000, 0x482_ffff_ffff] {
        assert_eq!(last_hop(address), "it over link 0 to home agent 2");
    }
    let both = folder.with("both.toml", format!("{board}base = 0\nsize = 0x1_0000"));
    both.run("apply --mesh server-r3 both.toml")
        .exits(1)
        .complains("either base and size, or a list");
}
