//! Writes the files of a board for any mesh: one chip, CXL memory, or several joined chips.

use std::fmt::Write;

use cmn700::Node;
use cmn700::mesh::NodeKind;
use cmn700::model::Design;
use cmn700::model::files::Dump;

use crate::c_toolchain::Processor;
use crate::process::save;
use crate::support::{ROOT, Run, cmn700};

const DRAM: u64 = 64 << 30;
const CHIP_STRIDE: u64 = 1 << 42;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    OneChip,
    /// Half of the DRAM is interleaved over as many gateways as can share a range.
    Cxl,
    /// Each of these chips has a link to every other.
    Chips(u16),
}

impl Shape {
    pub fn chips(self) -> u16 {
        if let Self::Chips(chips) = self { chips } else { 1 }
    }

    /// Whether `design` has the gateways for this shape.
    pub fn suits(self, design: &Design) -> bool {
        let model = design.model().unwrap();
        let count = |kind| model.mesh().all(kind).count() as u16;
        let gateways = if self == Self::Cxl { 1 } else { self.chips() - 1 };
        count(NodeKind::CcgRa) >= gateways && count(NodeKind::RnF) * self.chips() <= 512
    }
}

/// The paths of a board's files.
pub struct Board {
    /// A dump from reset.
    pub mesh: String,
    /// One for each chip.
    pub configurations: Vec<String>,
    /// The ID of the memory node that every home uses.
    pub memory: u16,
    pub rnfs: u16,
    /// The `[[link]]` tables of its system file.
    wiring: String,
}

impl Board {
    pub fn new(mut design: Design, shape: Shape) -> Self {
        let (model, chips) = (design.model().unwrap(), shape.chips());
        let all = |kind| model.mesh().all(kind);
        let memory = all(NodeKind::SnF).next().unwrap().id().0;
        let gateways = Vec::from_iter(all(NodeKind::CcgRa).map(Node::logical_id));
        let local = all(NodeKind::RnF).count() as u16;
        if chips > 1 {
            // Past 128 RN-Fs, the homes must be built to cluster them.
            design.parameters.remote_rnfs = Some(local * (chips - 1));
            design.parameters.rnf_cluster_size =
                Some((local * chips).div_ceil(128).next_power_of_two());
        }
        design.parameters.cxl_regions = (shape == Shape::Cxl).then_some(2);
        let towards = |chip: u16, far: u16| gateways[usize::from(far - u16::from(far > chip))];

        let mut wiring = String::new();
        let configuration = |chip| {
            let mut file = format!(
                "chip = {chip}\nchips = {chips}\nchip_stride = {CHIP_STRIDE}\n\
                 memory_targets = [{memory}]\ndram = [{{ base = {DRAM}, size = {DRAM} }}]\n"
            );
            if shape == Shape::Cxl {
                let shared = &gateways[..1 << gateways.len().min(16).ilog2()];
                let (base, size) = (DRAM + DRAM / 2, DRAM / 2);
                _ = writeln!(
                    file,
                    "cxl = [{{ base = {base}, size = {size}, gateways = {shared:?} }}]"
                );
            }
            for far in (0..chips).filter(|&far| far != chip) {
                let (near_end, far_end) = (towards(chip, far), towards(far, chip));
                let (haid, remote_haid) = (4 * chip + far, 4 * far + chip);
                let base = u64::from(far) * CHIP_STRIDE + DRAM;
                _ = writeln!(
                    file,
                    "[[gateway]]\nlogical_id = {near_end}\nhaid = {haid}\nremote_haid = {remote_haid}\n\
                     remote_chip = {far}\nbase = {base}\nsize = {DRAM}"
                );
                if far < chip {
                    _ = writeln!(
                        wiring,
                        "[[link]]\nends = [{{ chip = {chip}, gateway = {near_end} }}, \
                         {{ chip = {far}, gateway = {far_end} }}]"
                    );
                }
            }
            save(&format!("chip{chip}.toml"), file)
        };
        let configurations = (0..chips).map(configuration).collect();
        let mesh = save("reset.dump", Dump(&design.image().unwrap()).to_string());
        Self { mesh, configurations, memory, rnfs: local * chips, wiring }
    }

    /// The arguments that compile every chip's configuration into `output`.
    pub fn plan<'a>(&'a self, output: &'a str) -> Vec<&'a str> {
        let configurations = self.configurations.iter().map(String::as_str);
        ["plan", "--mesh", &self.mesh, "--output", output]
            .into_iter()
            .chain(configurations)
            .collect()
    }

    /// Compiles the plan into the header that [`firmware`] includes.
    pub fn write_header(&self) {
        Run::of(cmn700().args(self.plan(&save("board.h", "")))).exits(0);
    }

    /// A system file in which each chip runs its own image.
    pub fn system(&self, images: &[String]) -> String {
        let chips: String = images.iter().map(|it| format!("[[chip]]\nimage = {it:?}\n")).collect();
        let top = format!("mesh = {:?}\nchip_stride = {CHIP_STRIDE}\n", self.mesh);
        save("system.toml", top + &chips + &self.wiring)
    }
}

/// Builds `benches/c/bring_up.c` with these `flags`, and returns the image's path.
pub fn firmware(processor: &Processor, name: &str, flags: &[&str]) -> String {
    let (image, source) = (save(name, ""), format!("{ROOT}/benches/c/bring_up.c"));
    let files = [&source, "support.c", "memory.c", "-I.", "-I", env!("CARGO_TARGET_TMPDIR")];
    processor.link(&[&files, flags].concat(), image.as_ref());
    image
}
