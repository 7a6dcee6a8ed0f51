//! The ARM11 driver over the modelled core, and the predictor model against the manual.

mod counters;
mod decoding;
mod imb;
mod mpcore;
mod predictor;
mod recorder;
mod stale_code;
mod switches;
mod timing;
