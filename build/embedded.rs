//! Builds the two programs that the command embeds.

mod monitor;
mod nested;
mod plugin;

/// Leaves `monitor.elf` and `plugin.so` in `OUT_DIR`.
pub fn build() {
    // Clippy has a build folder of its own and makes no program, so empty files will do.
    if std::env::var_os("CLIPPY_ARGS").is_some() {
        for name in ["monitor.elf", "plugin.so"] {
            std::fs::write(nested::out().join(name), []).expect("OUT_DIR is writable");
        }
    } else {
        monitor::build();
        plugin::build();
    }
}
