//! The built-in rigged character.

use finesine::{Prop, load, play};
use glam::Vec3;

#[test]
fn the_warden_has_the_animations_and_nodes_that_the_docs_name() {
    let warden = load::built_in_model("warden").unwrap();
    let animations: Vec<&str> = warden.animations().map(|(name, _)| name).collect();
    assert_eq!(animations, ["idle", "walk", "attack", "flinch", "die"]);
    for node in ["right_hand", "left_hand", "staff", "flame"] {
        assert!(warden.node_names().any(|name| name == node), "there is no {node}");
    }
}

#[test]
fn a_foot_that_is_flat_on_the_ground_does_not_slide_in_the_built_in_scene() {
    const STEP_SECONDS: f32 = 0.02;
    const ANKLE_HEIGHT: f32 = 4.0;
    let mut scene = load::built_in();
    let warden = scene.prop_named("warden").unwrap();
    let marker = scene.add_prop(Prop::new(scene.prop(warden).model, [0.0; 3]));
    assert!(scene.fix_to_bone(marker, warden, "left_foot"));

    // In its fourth second the warden goes straight. Its left sole is flat from a tenth of each second to three tenths.
    for _ in 0..31 {
        play::advance(&mut scene, 0.1, None);
    }
    let planted = Vec3::from(scene.prop(marker).position);
    let start = Vec3::from(scene.prop(warden).position);
    assert!((planted.z - ANKLE_HEIGHT).abs() < 0.1, "the ankle is at {planted}");

    for _ in 0..10 {
        play::advance(&mut scene, STEP_SECONDS, None);
        let slid = planted.distance(scene.prop(marker).position.into());
        assert!(slid < 0.2, "the foot has slid by {slid}");
    }
    assert!(start.distance(scene.prop(warden).position.into()) > 9.0);
}
