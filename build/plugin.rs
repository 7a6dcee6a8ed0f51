//! Builds the QEMU plugin, which the command embeds.

use std::path::Path;
use std::process::Command;

use super::nested::{self, Built, variable};

const SOURCE: &str = "src/bin/plugin/lib.rs";

/// Leaves it in `OUT_DIR/plugin.so`, optimised in every profile.
///
/// A package has only one library, and as an example the plugin would bring in the tests'
/// dependencies. So cargo builds the model, and one call of the compiler does the rest.
pub fn build() {
    let target = variable("TARGET");
    let Built { folder, host_dependencies } =
        nested::build(&target, &["--lib", "--features", "model"]);
    let (library, plugin) = (folder.join("libcmn700.rlib"), nested::out().join("plugin.so"));
    let with = |option: &str, path: &Path| format!("{option}{}", path.display());
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.args([SOURCE, "--edition=2024", "--crate-type=cdylib", "--crate-name=cmn700_plugin"]);
    rustc.args(["-Copt-level=3", "-Cpanic=abort", "-Cstrip=symbols", "--target", &target]);
    rustc.args(nested::is_release().then_some("-Clto"));
    rustc.arg(with("--extern=cmn700=", &library)).arg(with("--emit=link=", &plugin));
    rustc.args([folder.join("deps"), host_dependencies].map(|it| with("-Ldependency=", &it)));
    assert!(rustc.status().expect("rustc runs").success(), "the QEMU plugin does not build");

    nested::watch_sources(&library.with_extension("d"));
    println!("cargo::rerun-if-changed=src/bin/plugin");
    println!("cargo::rerun-if-changed=src/bin/wire");
}
