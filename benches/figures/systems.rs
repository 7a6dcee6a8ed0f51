//! Whole boards, from one chip to four: through the driver, as a plan, and as firmware in C.

use std::fs;

use cmn700::model::{Design, files};

use crate::accesses::of_apply;
use crate::board::{Board, Shape, firmware};
use crate::c_toolchain::CORTEX_M7;
use crate::meshes::SEED;
use crate::process::{cost, save};
use crate::table;

/// Each shape is measured on these built-in meshes, and on a generated one.
const SHAPES: [(&str, Shape, [&str; 3]); 4] = [
    ("One chip", Shape::OneChip, ["rdn2-cfg1", "server-r3", "max12x12"]),
    ("CXL memory", Shape::Cxl, ["rdn2-cfg2", "server-r3", "max12x12"]),
    ("Two chips", Shape::Chips(2), ["rdn2-cfg2", "server-r3", "max12x12"]),
    ("Four chips", Shape::Chips(4), ["rdn2-cfg2", "server-r3", "max12x12"]),
];

pub fn measure() {
    table::start(
        "Whole boards. Accesses are those of the first chip, and times are in ms",
        "Board | Mesh | RN-Fs | Accesses | By a plan | Its bytes | `apply` | `check` | `plan` | `run`, from C",
    );
    for (name, shape, built_in) in SHAPES {
        let built_in = built_in.map(|mesh| (mesh.to_string(), files::built_in(mesh).unwrap()));
        let generated = (*SEED..).map(|seed| {
            let design = Design::from_seed(seed);
            (format!("Seed {seed}, {}", design.geometry), design)
        });
        let suits = |(_, design): &(String, Design)| shape.suits(design);
        let meshes = built_in.into_iter().filter(suits).chain(generated.filter(suits).take(1));
        for (mesh, design) in meshes {
            println!("| {name} | {mesh} | {} |", figures(&Board::new(design, shape)));
        }
    }
}

fn figures(board: &Board) -> String {
    let time = |arguments: &[&str]| cost(arguments, 0, 3).milliseconds;
    let chips = 0..board.configurations.len();
    let dumps = Vec::from_iter(chips.clone().map(|chip| save(&format!("chip{chip}.dump"), "")));
    let applied = board.configurations.iter().zip(&dumps);
    let accesses = Vec::from_iter(applied.map(|(file, dump)| of_apply(&board.mesh, file, dump)));
    let apply = time(&["apply", "--mesh", &board.mesh, &board.configurations[0]]);
    let check =
        time(&Vec::from_iter(["check"].into_iter().chain(dumps.iter().map(String::as_str))));

    let plan = save("board.plan", "");
    let compile = cost(&board.plan(&plan), 0, 1).milliseconds;
    let bytes = fs::metadata(&plan).unwrap().len();
    let planned = of_apply(&board.mesh, &plan, "/dev/null");

    board.write_header();
    let images = Vec::from_iter(chips.map(|chip| {
        let flags = ["-DWINDOW=0x60000000", &format!("-DVARIANT={chip}")];
        firmware(&CORTEX_M7, &format!("chip{chip}.elf"), &flags)
    }));
    let run = match &images[..] {
        [image] => time(&["run", "--mesh", &board.mesh, image]),
        images => time(&["run", "--system", &board.system(images)]),
    };
    let (rnfs, accesses) = (board.rnfs, accesses[0]);
    format!(
        "{rnfs} | {accesses} | {planned} | {bytes} | {apply:.0} | {check:.0} | {compile:.0} | {run:.0}"
    )
}
