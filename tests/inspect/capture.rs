//! Dumps that firmware writes, and the trail of accesses.

use crate::fixture::*;
use crate::support::*;
use cmn700::bus::Window;
use cmn700::capture::{Contents, Trail};
use cmn700::mesh::NodeKind;
use cmn700::model::files::{Cause, read_dump};
use cmn700::model::{Image, Model, View};
use cmn700::mpam::Partition;
use cmn700::mpam::Space::{NonSecure, Secure};
use cmn700::{Bus, Cmn, NodeId, Revision};
use std::fmt;

fn dump(cmn: &mut Cmn<impl Bus>, contents: Contents) -> String {
    let mut text = String::new();
    cmn.dump(&mut text, contents).unwrap();
    text
}

#[test]
fn a_dump_holds_the_whole_mesh() {
    each_split(&three_chips(Revision::R3), |cmn| {
        for (space, id, portions) in [
            (NonSecure, 2, 0xf0),
            (NonSecure, 0, 0x1),
            (NonSecure, 9, 0xf),
            (Secure, 1, 3),
            (Secure, 4, 5),
        ] {
            let partition = Partition { space, portions: Some(portions), ..Partition::new(id) };
            cmn.set_partition(&partition).unwrap();
        }
        let image = cmn.model().image();
        let text = dump(cmn, Contents::WithPartitions);
        assert!(read_dump(&text).as_ref() == Ok(&image) && cmn.model().image() == image);
        // Two lines open a dump, and the last one counts all that lie between.
        assert_eq!(text.lines().last().unwrap(), format!("END {:#x}", text.lines().count() - 3));
        assert_eq!(cmn.model().report().to_string(), "");
    });
}

#[test]
fn a_plain_dump_writes_nothing_and_is_in_arms_format() {
    let cmn = &mut driver(model("rdn2-cfg1"));
    let text = dump(cmn, Contents::Registers);
    assert_eq!(cmn.take_writes(), []);
    let image = cmn.model().image();
    let line = |(offset, value): (u32, u64)| {
        format!("R {:#x} {value:#018x}", 0x1_4000_0000 + u64::from(offset))
    };
    let mut expected = Vec::from_iter(image.values().map(line));
    assert_eq!(expected[0], "R 0x140000000 0x0000000000440002");
    expected.push(format!("END {:#x}", expected.len()));
    let opening = ["CMNDUMP 0.1", "# cmn700 dump, complete if it has an END line"];
    expected.splice(..0, opening.map(String::from));
    // The registers come node by node, and not by address.
    let mut lines = Vec::from_iter(text.lines());
    let last = lines.len() - 1;
    lines[2..last].sort_unstable();
    assert_eq!(lines, expected);
}

#[test]
fn a_non_secure_dump_hides_and_invents_nothing() {
    let mut model = three_chips(Revision::R1);
    model.set_view(View::NonSecure);
    let text = dump(&mut discover(model), Contents::WithPartitions);
    assert_eq!(
        headlines(&findings(Model::new(&read_dump(&text).unwrap()).unwrap())),
        ["warning: CFG 0x100 por_cfgm_secure_access: the Secure registers are hidden"]
    );
}

#[test]
fn each_register_is_read_at_its_width_and_only_if_the_caller_may() {
    for view in [View::Secure, View::NonSecure] {
        let (trail, mut model) = (Box::new(Trail::<16384>::new()), small_model(Revision::R3));
        model.set_view(view);
        let [home, dtc] =
            [(NodeKind::HnF, 0x21), (NodeKind::Dtc, 0)].map(|it| node(&model, it.0, it.1));
        dump(&mut discover(trail.watch(model)), Contents::Registers);
        let bytes = |node, offset| {
            trail.accesses().find(|it| it.offset == at(node, offset)).map(|it| it.bytes)
        };
        // The Non-secure error record, and the register that only clears overflows.
        assert_eq!([bytes(home, 0x3110), bytes(dtc, 0x2120)], [Some(8), None]);
        // The Secure record, and the power policy.
        let secure = if view == View::Secure { [Some(8), Some(4)] } else { [None; 2] };
        assert_eq!([bytes(home, 0x3010), bytes(home, 0x1c00)], secure);
    }
}

#[test]
fn harvested_nodes_are_named_and_not_read() {
    let mut cmn = harvested(&model("rdn2-cfg1"), &[0x29]);
    let text = dump(&mut cmn, Contents::WithPartitions);
    assert_clean(cmn.bus());
    let loaded = Model::new(&read_dump(&text).unwrap()).unwrap();
    assert_eq!(
        (loaded.harvested(), loaded.mesh().all(NodeKind::HnF).count()),
        (vec![NodeId(0x29)], 7)
    );
    assert_eq!(loaded.image().harvested, [NodeId(0x29)]);
}

/// A UART that dies.
struct Dying(String, usize);

impl fmt::Write for Dying {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 += text;
        if self.0.len() < self.1 { Ok(()) } else { Err(fmt::Error) }
    }
}

#[test]
fn a_dump_that_is_cut_short_is_refused_wherever_the_cut() {
    let cmn = &mut discover(model("rdn2-cfg1"));
    let whole = dump(cmn, Contents::Registers);
    let (after_header, before_count) = (whole.find("\nR ").unwrap(), whole.rfind("0x").unwrap());
    for length in (after_header..after_header + 80).chain(before_count - 80..=before_count) {
        assert_eq!(read_dump(&whole[..length]).unwrap_err().cause, Cause::CutShort, "{length}");
    }
    let mut uart = Dying(String::new(), 5000);
    assert!(cmn.dump(&mut uart, Contents::Registers).is_err() && uart.0.len() < 5010);

    let logged = format!("boot: start\r\n{}boot: done\r\n", whole.replace('\n', "\r\n"));
    assert!(read_dump(&logged).unwrap() == read_dump(&whole).unwrap());
}

static TRAIL: Trail<3> = Trail::new();

/// Plain memory, which shows at each 64-bit read what a watchdog would see if that hung.
struct Hanging(Image, Vec<String>);

impl Bus for Hanging {
    fn window(&self) -> Window {
        self.0.window()
    }

    fn read32(&mut self, offset: u32) -> u32 {
        self.0.read32(offset)
    }

    fn write32(&mut self, offset: u32, value: u32) {
        self.0.write32(offset, value);
    }

    fn read64(&mut self, offset: u32) -> u64 {
        self.1 = TRAIL.accesses().map(|access| access.to_string()).collect();
        self.0.read64(offset)
    }

    fn write64(&mut self, offset: u32, value: u64) {
        self.0.write64(offset, value);
    }

    fn barrier(&mut self) {
        self.1.push("barrier".into());
    }
}

#[test]
fn a_trail_shows_the_access_that_hangs() {
    let mut bus = TRAIL.watch(Hanging(Image::new(0), Vec::new()));
    assert_eq!(TRAIL.accesses().count(), 0);
    bus.write32(0x3fff_fffc, 7);
    assert_eq!(
        TRAIL.accesses().map(|it| it.to_string()).collect::<Vec<_>>(),
        ["write32 +0x3ffffffc 0x7"]
    );
    bus.write64(0x10, 0x5_0000_0006);
    assert_eq!((bus.read32(0x14), bus.read64(0x10)), (5, 0x5_0000_0006));
    assert_eq!(
        bus.bus.1,
        ["write64 +0x10 0x500000006", "read32 +0x14 0x5", "read64 +0x10 did not return"]
    );
    assert_eq!(TRAIL.accesses().last().unwrap().to_string(), "read64 +0x10 0x500000006");
}

#[test]
fn a_barrier_passes_through_a_trail_and_a_borrow() {
    let mut bus = Hanging(Image::new(0), Vec::new());
    Trail::<1>::new().watch(&mut bus).barrier();
    assert_eq!(bus.1, ["barrier"]);
}
