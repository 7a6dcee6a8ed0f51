use crate::support::*;
use cmn700::mesh::NodeKind;

#[test]
fn finds_the_rdn2_mesh() {
    each_split(&model("rdn2"), |cmn| {
        let mesh = cmn.mesh();
        assert_eq!((mesh.geometry().width(), mesh.geometry().height()), (6, 6));
        assert_eq!((mesh.homes().count(), mesh.all(NodeKind::Dn).count()), (32, 1));
        assert_eq!(cmn.take_writes(), []);
    });
}
