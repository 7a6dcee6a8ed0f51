//! The topology of a mesh, and its discovery.

mod discover;
mod error;
mod id;
mod kind;
mod node;
mod table;
mod unread;

pub use error::{DiscoveryError, Part};
pub use id::{Geometry, Location, NodeId, device_bits};
pub use kind::{NodeKind, PortType};
pub use node::Node;
pub use table::{Mesh, Nodes};
pub use unread::Unread;
