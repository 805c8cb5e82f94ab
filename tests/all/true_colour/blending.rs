//! Soft alpha, additive things, and layers of glass.

use finesine::{Camera, Fog, Frame, Light, Picture, Renderer, Scene};

use super::studio::*;
use crate::support::rectangle;

/// Those that can have soft alpha.
const SOFT_SUBJECTS: [Subject; 4] = [Subject::Slab, Subject::Sprite, Subject::MaskedWall, Subject::Mesh];

#[test]
fn each_texel_is_blended_by_its_alpha() {
    // Each of these is one of the 32 levels that alpha is kept in.
    const ALPHAS: [u8; 4] = [0, 49, 173, 255];
    const ROWS: [usize; 4] = [20, 40, 60, 80];

    let bands = Picture::from_fn(128, 128, |[_, y]| [200, 160, 120, ALPHAS[y / 32]]).unwrap();
    for subject in SOFT_SUBJECTS {
        // With diminishing, nothing but the blending is in true colour.
        for has_diminishing in [false, true] {
            let mut blueprint = studio(255);
            blueprint.table("").set("diminishing", has_diminishing);
            let photo = Photo::of(&with_picture(&blueprint, subject, &bands));
            for (y, alpha) in ROWS.into_iter().zip(ALPHAS) {
                let expected = mix(CLAY, f32::from(alpha) / 255.0, HALL);
                photo.assert_near([80, y], expected, 2.0, (subject, has_diminishing));
            }
        }
    }
}

#[test]
fn a_slab_keeps_the_soft_alpha_of_its_textures_as_it_and_they_change() {
    let mut blueprint = studio(255);
    blueprint.picture("pane.png", filled(CLAY, 255));
    blueprint.table("texture.pane").set("file", "pane.png");
    let slab =
        blueprint.add("slab").set("outline", rectangle([60.0, -64.0], [240.0, 64.0])).set("name", "table");
    slab.set("top", 24).set("floor_texture", "pane");
    let mut scene = blueprint.build().unwrap();
    let pane = scene.texture_named("pane").unwrap();
    let on_top = [80, 80];
    Photo::of(&scene).assert_near(on_top, CLAY, 0.0, "opaque");

    scene.set_texture(pane, &filled(CLAY, 173)).unwrap();
    Photo::of(&scene).assert_near(on_top, mix(CLAY, 173.0 / 255.0, HALL), 2.0, "with alpha");
    scene.edit_slab(scene.slab_named("table").unwrap(), |slab| slab.opacity = 1.0);
    Photo::of(&scene).assert_near(on_top, mix(CLAY, 173.0 / 255.0, HALL), 2.0, "after an edit");
    scene.edit_slab(scene.slab_named("table").unwrap(), |slab| slab.opacity = 0.3);
    Photo::of(&scene).assert_near(on_top, mix(CLAY, 0.3 * 173.0 / 255.0, HALL), 2.0, "with opacity too");
}

fn with_additive_subject(subject: Subject, opacity: f32) -> Scene {
    let mut scene = with_subject(&studio(255), subject);
    for id in scene.sprites() {
        scene.edit_sprite(id, |sprite| {
            sprite.additive = true;
            sprite.opacity = opacity;
        });
    }
    for id in scene.props() {
        scene.edit_prop(id, |prop| {
            prop.additive = true;
            prop.opacity = opacity;
        });
    }
    scene
}

fn added(front: Colour, share: f32, back: Colour) -> Colour {
    [0, 1, 2].map(|channel| (front[channel] * share + back[channel]).min(255.0))
}

#[test]
fn an_additive_thing_adds_its_colour_and_in_fog_only_fades() {
    const FOG: Colour = [20.0, 40.0, 90.0];

    for subject in [Subject::Sprite, Subject::Mesh, Subject::Voxels] {
        for opacity in [0.3, 1.0] {
            let mut scene = with_additive_subject(subject, opacity);
            Photo::of(&scene).assert_near(MIDDLE, added(CLAY, opacity, HALL), 2.0, (subject, opacity));

            scene.set_fog(Some(Fog::new([20, 40, 90], SUBJECT_X)));
            let expected = added(CLAY, opacity / 2.0, fogged(HALL, BACK_X, FOG, SUBJECT_X));
            Photo::of(&scene).assert_near(MIDDLE, expected, 3.0, (subject, opacity));
        }
    }
}

#[test]
fn panes_that_cross_are_blended_in_their_order_on_each_side() {
    const RED: Colour = [250.0, 10.0, 10.0];
    const GREEN: Colour = [10.0, 250.0, 10.0];
    const VEIL: f32 = 49.0 / 255.0;

    let mut blueprint = studio(255);
    blueprint.picture("red", filled(RED, 255));
    blueprint.picture("green", filled(GREEN, 255));
    blueprint.add("fence").set("path", [[68, 60], [188, -60]]).set("texture", "red").set("opacity", 0.6);
    let slab = blueprint.add("slab").set("outline", [[188, 60], [68, -60], [69, -60], [189, 60]]);
    slab.set("bottom", 0).set("top", 128).set("walls", "green").set("opacity", 0.3);
    for subject in [Subject::Sprite, Subject::Mesh] {
        // The subject goes through the line in which the panes cross, so it is between them on both sides.
        let photo = Photo::of(&with_picture(&blueprint, subject, &filled(CLAY, 49)));
        photo.assert_near([65, 50], mix(RED, 0.6, mix(CLAY, VEIL, mix(GREEN, 0.3, HALL))), 3.0, subject);
        photo.assert_near([95, 50], mix(GREEN, 0.3, mix(CLAY, VEIL, mix(RED, 0.6, HALL))), 3.0, subject);
    }
}

#[test]
fn glass_in_a_mirror_is_blended_in_a_scene_of_palette_indices() {
    for subject in SOFT_SUBJECTS {
        let mut blueprint = studio(255);
        blueprint.table("").set("diminishing", true);
        blueprint.add("mirror").set("path", [[-256, -100], [-256, 100]]);
        let scene = with_picture(&blueprint, subject, &filled(CLAY, 173));
        let photo = Photo::from(&scene, Camera::new([-100.0, 0.0, 64.0], 180.0));
        photo.assert_near(MIDDLE, mix(CLAY, 173.0 / 255.0, HALL), 2.0, subject);
        photo.assert_near([5, 50], HALL, 0.0, "the wall beside the mirror");
    }
}

#[test]
fn a_frame_like_the_last_allocates_nothing_with_lights_fog_and_glass() {
    for subject in Subject::ALL {
        let mut blueprint = studio(128);
        blueprint.table("").set("fog", "2040ff");
        blueprint.pillar(&rectangle([40.0, 10.0], [50.0, 20.0]));
        blueprint.add("mirror").set("path", [[256, -250], [256, 250]]);
        let mut scene = with_picture(&blueprint, subject, &filled(CLAY, 173).glowing());
        for number in 0..100u8 {
            scene.add_light(Light::new([f32::from(number), -30.0, 60.0], 200.0));
        }
        scene.fade([255, 0, 0], 0.2, 0.2, 1.0);

        let mut renderer = Renderer::new();
        renderer.set_threads(1);
        let mut frame = Frame::new(640, 400).unwrap();
        let mut draw = || _ = renderer.render(&scene, &Camera::new(EYE, 0.0), &mut frame);
        draw();
        assert_eq!(allocation_counter::measure(draw).count_total, 0, "{subject:?}");
    }
}
