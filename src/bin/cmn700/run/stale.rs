//! Explains a fetch of code that the guest wrote and did not make safe to run.

use cmn700::model::stale_code::Step;

/// The step, and the instructions for it on an ARM11 and on AArch64.
fn describe(step: Step) -> (&'static str, [&'static str; 2]) {
    const DSB: [&str; 2] = ["CP15 c7, c10, 4", "dsb ish"];
    match step {
        Step::Clean => ("clean the data cache", ["CP15 c7, c10, 0 or 1", "dc cvau"]),
        Step::Drain => ("a DSB, before the instruction cache is invalidated", DSB),
        Step::Invalidate => {
            ("invalidate the instruction cache", ["CP15 c7, c5, 0 or 1", "ic ivau"])
        }
        Step::FlushBtac => ("flush the BTAC", ["CP15 c7, c5, 6 or 7", ""]),
        Step::Complete => ("a DSB, after the invalidation", DSB),
        Step::Refetch => ("flush the prefetch buffer", ["CP15 c7, c5, 4", "isb"]),
    }
}

/// `store` and `fetch` are indented lines that say where those were.
pub fn explain(missing: Step, is_aarch64: bool, store: &str, fetch: &str) -> String {
    let (step, instructions) = describe(missing);
    let instruction = instructions[usize::from(is_aarch64)];
    format!(
        "stale code: the guest runs an instruction that it wrote, and silicon may run the old one\n  \
         the store\n{store}\n  the fetch\n{fetch}\n  the first missing step: {step} ({instruction})"
    )
}
