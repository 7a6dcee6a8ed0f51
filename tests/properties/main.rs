//! What holds for any mesh, any board and any cut, seen through the public API alone.
//!
//! `FUZZ_CASES` asks for more seeds, and `FUZZ_SEED` gives the first.

mod boards;
mod calls;
#[path = "../fuzz/campaign.rs"]
mod campaign;
mod chip;
mod cuts;
mod intent;
mod notes;
mod plans;
mod probes;
mod routes;
