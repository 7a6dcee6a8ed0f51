//! A long program with ordinary branches, by which to time the profiler.

pub fn sort(rounds: u32) -> ! {
    let (mut numbers, mut state) = ([0; 1024], 1_u32);
    for _ in 0..200 * rounds {
        numbers.fill_with(|| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            state
        });
        core::hint::black_box(&mut numbers).sort_unstable();
    }
    rt::exit(u32::from(!numbers.is_sorted()))
}
