//! Runs a case for many seeds.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;

/// Runs `case` for `usual` seeds from 0, or as `FUZZ_CASES` and `FUZZ_SEED` say, and names each
/// seed that panics. A case returns whether its input was accepted: damage that is always or never
/// refused would prove little.
pub fn campaign(usual: u64, mut case: impl FnMut(&mut Rng) -> bool) {
    let setting = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().expect(name));
    let (first, cases) =
        (setting("FUZZ_SEED").unwrap_or(0), setting("FUZZ_CASES").unwrap_or(usual));
    let mut accepted = 0;
    let fails = |&seed: &u64| {
        let outcome = catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(seed))));
        outcome.map(|fine| accepted += u64::from(fine)).is_err()
    };
    let failed: Vec<_> = (first..first + cases).filter(fails).take(50).collect();
    assert!(failed.is_empty(), "rerun with FUZZ_CASES=1 and FUZZ_SEED one of {failed:?}");
    println!("{accepted} of {cases} accepted");
    assert!(cases < usual || (1..cases).contains(&accepted), "{accepted} of {cases} accepted");
}
