//! Compiles the plans that are measured.

use std::path::PathBuf;

use cmn700::plan::{CompileError, Compiler, load_mesh};

fn main() -> Result<(), CompileError> {
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets it"));
    for (name, mesh, board) in [("map", "rdn2", "rdn2"), ("links", "rdn2-cfg2", "rdn2-cfg2-chip0")]
    {
        let board = format!("../../tests/reference/{board}.toml");
        println!("cargo::rerun-if-changed={board}");
        let mut compiler = Compiler::new();
        compiler.add_file(&load_mesh(mesh)?, board)?;
        compiler.finish()?.save(out.join(name).with_extension("rs"))?;
    }
    Ok(())
}
