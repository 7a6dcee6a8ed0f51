use crate::support::Folder;

#[test]
fn names_a_built_in_mesh() {
    Folder::new().run("show rdn2").exits(0).prints("CMN-700 r1, 6x6, at 0x140000000, with MPAM\n");
}

#[test]
fn a_bad_file_is_named_with_its_line() {
    let folder = Folder::new().with("a.toml", "like = \"rdn2\"\nsise = \"6x6\"\n");
    folder.run("show a.toml").exits(2).complains("a.toml: line 2: unknown field `sise`");
}
