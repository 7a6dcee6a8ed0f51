//! What cargo passes to a runner after the image. To a test harness, an image is one test.

use clap::{Arg, ArgAction};

/// The options of Rust's test harness that only shape its output or choose among its tests.
/// They are named, so that a mistyped option of the command's own is still an error.
const SWITCHES: [&str; 7] =
    ["bench", "exact", "include-ignored", "no-capture", "nocapture", "show-output", "test"];
const WITH_VALUE: [&str; 4] = ["color", "format", "skip", "test-threads"];

#[derive(clap::Args)]
#[group(id = "harness")]
#[command(args = without_effect())]
pub struct Args {
    /// The image's semihosting command line, such as the filters of `cargo test`
    #[arg(value_name = "ARG")]
    pub arguments: Vec<String>,
    #[arg(long, hide = true)]
    list: bool,
    #[arg(long, hide = true)]
    ignored: bool,
}

fn without_effect() -> impl Iterator<Item = Arg> {
    let switch = |name| Arg::new(name).long(name).action(ArgAction::Count);
    let with_value = |name| Arg::new(name).long(name).action(ArgAction::Append);
    let options = SWITCHES.map(switch).into_iter().chain(WITH_VALUE.map(with_value));
    options.chain([switch("quiet").short('q')]).map(|option| option.hide(true))
}

impl Args {
    /// What to print in place of running the image `name`, if a list of tests is asked for.
    pub fn listing(&self, name: &str) -> Option<String> {
        self.list.then(|| if self.ignored { String::new() } else { format!("{name}: test\n") })
    }
}
