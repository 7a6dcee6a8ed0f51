//! Checks the board against its mesh, and compiles it. A board that is refused fails the build.

#[path = "../build.rs"]
mod linking;

use std::path::Path;

use cmn700::plan::{CompileError, Compiler, load_mesh};

fn main() -> Result<(), CompileError> {
    linking::main();
    println!("cargo::rerun-if-changed=board.toml");
    let mut compiler = Compiler::new();
    compiler.add_file(&load_mesh("rdn2")?, "board.toml")?;
    let out = std::env::var_os("OUT_DIR").expect("cargo sets it");
    compiler.finish()?.save(Path::new(&out).join("board.rs"))
}
