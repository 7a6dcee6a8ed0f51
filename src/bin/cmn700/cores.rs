//! Spreading independent jobs over the host's cores.

use std::num::NonZero;
use std::thread;

/// Runs as many jobs at a time as the host has cores. It returns their results in the jobs' order,
/// or the error of the earliest job that failed.
pub fn side_by_side<Job: Send, T: Send, E: Send>(
    jobs: impl IntoIterator<Item = Job>,
    run: impl Fn(Job) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let (mut jobs, mut results) = (jobs.into_iter().peekable(), Vec::new());
    while jobs.peek().is_some() {
        thread::scope(|scope| {
            let batch = jobs.by_ref().take(cores).map(|job| scope.spawn(|| run(job)));
            for worker in Vec::from_iter(batch) {
                results.push(worker.join().expect("a job does not panic")?);
            }
            Ok(())
        })?;
    }
    Ok(results)
}
