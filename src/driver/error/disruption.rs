//! What a safe call refuses to disturb.

use super::setting::Setting;
use crate::hw::explained::explained;
use crate::hw::mesh::NodeId;

explained! {
    /// The memory or link that is in use, and that a safe call would have had to change.
    pub enum Disruption {
        Dram { base: u64 }
            => "dram would shrink the range at {:#x}, which is in use, or change its homes or hash", base;
        Covered { setting: Setting, base: u64 }
            => "{}: the range at {:#x} would take addresses from DRAM that is in use", setting, base;
        Home { setting: Setting, home: NodeId }
            => "{} would change memory that is in use, behind home {}", setting, home;
        Link { gateway: u16 }
            => "gateway {} has a link in use, which would have to go down", gateway;
        CxlGateway { gateway: u16 }
            => "gateway {} has CXL memory in use, which the links would cut off", gateway;
    }
}
