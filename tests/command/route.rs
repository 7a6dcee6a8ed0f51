//! `cmn700 show --route`.

use crate::support::Folder;
use crate::transcript::expect;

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
    let route = |address| folder.run(&format!("show after.dump --route {address}")).exits(0);
    expect("route", ["0XC0000000", "1073741824", "0", "0x8000000000"].map(route));
}

#[test]
fn a_request_that_does_not_arrive_fails() {
    let folder = mapped();
    let dump = folder.read("after.dump");
    let powered_off = dump.replace("1c08 0x0000000000000138", "1c08 0x0000000000000000");
    let folder = folder.with("off.dump", powered_off);
    expect("route-lost", [folder.run("show off.dump --route 0x80000040").exits(1)]);
}

#[test]
fn unusable_arguments_are_named() {
    let run = |arguments| Folder::new().run(&format!("show rdn2-cfg1 {arguments}")).exits(2);
    let arguments = [
        "--route 80zz",
        "--route 0x10000000000000",
        "--route 0 --from 0x28",
        "--route 0 --from 0x10000",
        "--route 0 --from 044",
        "--route 0 --svg mesh.svg",
        "--from 0x2c",
    ];
    expect("route-unusable", arguments.map(run));
}

#[test]
fn an_external_map_that_was_dumped_in_use_routes() {
    let mesh = r#"size = "2x1"
revision = 3
crosspoints."0,0" = ["HN-D", "RN-F"]
crosspoints."1,0" = ["HN-I", { type = "RN-D", external = true }]"#;
    let map = "io = [{ base = 0, size = 0x1_0000, target = 0x20 }]\n";
    let routes = [("external = [0x24]", 0), ("", 1)].map(|(external, status)| {
        let folder =
            Folder::new().with("mesh.toml", mesh).with("map.toml", format!("{map}{external}"));
        folder.run("apply --mesh mesh.toml map.toml --output after.dump").exits(0);
        folder.run("show after.dump --route 0 --from 0x24").exits(status).given(external)
    });
    expect("route-external", routes);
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
    let folder = folder.with("both.toml", format!("{board}base = 0\nsize = 0x1_0000"));
    let route = |address| folder.run(&format!("show after.dump --route {address}")).exits(0);
    let shown = folder.run("show after.dump --svg after.svg").exits(0);
    expect("show-cxl", [shown]);
    let picture = folder.read("after.svg");
    assert!(picture.lines().filter(|text| text.starts_with("link")).eq(["link 0: SMP, up"]));
    let routes = ["0xc0_0000_0040", "0x400_0000_0000", "0x482_ffff_ffff"].map(route);
    expect(
        "route-gateways",
        routes.into_iter().chain([folder.run("apply --mesh server-r3 both.toml").exits(1)]),
    );
}
