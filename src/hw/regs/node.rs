//! The registers by which every node identifies itself and lists its children.

registers! {
    block Any, known in ALL, set by Nobody;

    /// What and where the node is.
    ro reg node_info @ 0x0 {
        /// The kind of node; see [`NodeKind`](crate::mesh::NodeKind).
        node_type [15:0].built(),
        /// Its address on the mesh.
        node_id [31:16].built(),
        /// Its number among the nodes of its kind.
        logical_id [47:32].built(),
    }

    /// Where the node's child pointers are.
    ro reg child_info @ 0x80 {
        /// How many pointers there are. Some may be null.
        child_count [15:0].built(),
        /// The offset of the first pointer in this node.
        child_ptr_offset [31:16].built(),
    }
}

/// Set in a child pointer that leads out of the mesh, to a node that need not answer.
pub(crate) const EXTERNAL: u32 = 1 << 31;
