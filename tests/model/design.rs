use cmn700::model::Design;

#[test]
fn every_seed_gives_a_mesh() {
    for seed in 0..60 {
        let design = Design::from_seed(seed);
        assert_eq!(design.model().unwrap().mesh().geometry(), design.geometry, "seed {seed}");
    }
}
