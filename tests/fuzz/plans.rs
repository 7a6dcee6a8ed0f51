//! Plans that are damaged behind a right checksum: the executor and the listing end, and never
//! panic or stray.

use cmn700::bus::Window;
use cmn700::cbusy::{CBusy, Limits};
use cmn700::model::Image;
use cmn700::plan::{Compiler, Listing, Plan, Variant};
use cmn700::{Bus, Revision, Timeout};

use crate::board::{board_model, config};
use crate::campaign::campaign;

/// Plain memory, which ends with the last node.
struct Fenced(Image, u32);

impl Fenced {
    fn admit(&mut self, offset: u32, bytes: u32) -> &mut Image {
        assert!(offset < self.1 && offset.is_multiple_of(bytes), "access at {offset:#x}");
        &mut self.0
    }
}

impl Bus for Fenced {
    fn window(&self) -> Window {
        Window { base: 0, size: self.1 }
    }

    fn read32(&mut self, offset: u32) -> u32 {
        self.admit(offset, 4).read32(offset)
    }

    fn write32(&mut self, offset: u32, value: u32) {
        self.admit(offset, 4).write32(offset, value);
    }

    fn read64(&mut self, offset: u32) -> u64 {
        self.admit(offset, 8).read64(offset)
    }

    fn write64(&mut self, offset: u32, value: u64) {
        self.admit(offset, 8).write64(offset, value);
    }

    fn barrier(&mut self) {}
}

/// Gives `bytes` the checksum that the manual describes.
fn seal(bytes: &mut [u8]) {
    let mix =
        |hash: u32, &byte: &u8| (hash ^ u32::from(byte)).wrapping_mul(0x9e37_79b1).rotate_left(13);
    let checksum = bytes[8..].iter().fold(1, mix);
    bytes[4..8].copy_from_slice(&checksum.to_le_bytes());
}

#[test]
fn damaged_plans() {
    let (mut model, mut compiler) = (board_model(Revision::R3), Compiler::new());
    let tuning = CBusy { limits: Some(Limits([4, 8, 12])), ..CBusy::KEEP };
    for chips in [2, 3] {
        compiler.add(Variant::on(&model), &(config(0, chips), tuning)).unwrap();
    }
    let whole = compiler.finish().unwrap();
    let size =
        model.mesh().nodes().iter().filter_map(|node| node.offset()).max().unwrap() + 0x1_0000;
    let reset = model.image();
    Plan::new(whole.bytes()).run(&mut model, &mut [0; 64]).unwrap();
    let images = [reset, model.image()];
    campaign(400, |rng| {
        let mut bytes = whole.bytes().to_vec();
        for _ in 0..rng.u8(1..6) {
            let position = rng.usize(8..bytes.len());
            bytes[position] =
                if rng.bool() { rng.u8(..) } else { bytes[position] ^ 1 << rng.u8(..8) };
        }
        seal(&mut bytes);
        _ = Listing::of(&bytes).map(|listing| listing.to_string());
        let plan = Plan::new(&bytes).variant(rng.u16(..2)).with_timeout(Timeout::polls(2));
        let plan = if rng.u8(..16) == 0 { plan.with_dram_size(rng.u64(..)) } else { plan };
        let bus = &mut Fenced(rng.choice(&images).unwrap().clone(), size);
        _ = plan.verify(bus, &mut [0; 64]);
        plan.run(bus, &mut [0; 64]).is_ok()
    });
}
