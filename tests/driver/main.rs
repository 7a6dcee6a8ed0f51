//! The driver, over the model. One module for each topic.

#[path = "../support/mod.rs"]
mod support;

mod accesses;
mod address_map;
mod board;
mod capacities;
mod cbusy;
mod clusters;
mod corrupt;
mod counters;
mod cut_tuning;
mod cxl;
mod decoders;
mod discovery;
mod dvm_controls;
mod error_records;
mod event_names;
mod external;
mod filters;
mod gateways;
mod generated;
mod growth;
mod guards;
mod half_written;
mod handshakes;
mod harvest;
mod interrupted;
mod link_tables;
mod live_map;
mod map_limits;
mod memory_nodes;
mod messages;
mod mmio;
mod mpam;
mod non_secure;
mod registers;
mod revisions;
mod several_ranges;
mod single_fields;
mod snoop_links;
mod topology;
mod two_sockets;
