//! The ARM11 driver over the modelled core, and the predictor model against the manual.

mod counters;
mod decoding;
mod imb;
mod predictor;
mod recorder;
mod switches;
mod timing;
