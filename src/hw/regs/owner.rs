//! Which part of the driver sets a field.

use crate::hw::explained::explained;

explained! {
    /// Who sets a field. Each owner checks its fields against each other and changes them in a safe
    /// order, so nothing else in a configuration may set them.
    pub enum Owner {
        Nobody => "is free to set";
        Hardware => "is read-only";
        AddressMap => "belongs to the address map";
        Links => "belongs to the gateways' links";
        Power => "belongs to the control of power and coherency";
        Dvm => "belongs to `dvm`";
        CBusy => "belongs to `cbusy`";
        Mpam => "belongs to `mpam`";
        Diagnostics => "belongs to the counters or the error records";
    }
}
