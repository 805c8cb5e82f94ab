//! Fog, the sky, and the fades of the whole screen.

use finesine::load::Blueprint;
use finesine::{Camera, Fog, Picture, SectorFog};

use super::studio::*;
use crate::support::rectangle;

const BLUE: Colour = [32.0, 64.0, 255.0];
const GREEN: Colour = [0.0, 200.0, 40.0];
const ORANGE: Colour = [240.0, 140.0, 30.0];
/// A pixel that shows the sky over a wall of the hall.
const SKY_PIXEL: [usize; 2] = [80, 2];

/// The hall in blue fog.
fn foggy_studio(distance: f32) -> Blueprint {
    let mut blueprint = studio(255);
    blueprint.table("").set("fog", "2040ff").set("fog_distance", distance);
    blueprint
}

/// Opens the hall, east of the eye, to a sky that shows a `picture`.
fn open_to_sky(blueprint: &mut Blueprint, picture: Picture) {
    blueprint.picture("panorama", picture);
    blueprint.table("").set("sky", "panorama");
    let yard = blueprint.room(&rectangle([-32.0, -256.0], [BACK_X, 256.0]));
    yard.set("ceiling_texture", "sky").set("name", "yard");
}

#[test]
fn blue_fog_halves_the_colour_of_every_kind_of_surface_at_its_distance() {
    for distance in [40.0, 128.0, 300.0, 2000.0] {
        for subject in Subject::ALL {
            let photo = Photo::of(&with_subject(&foggy_studio(distance), subject));
            photo.assert_near(MIDDLE, fogged(CLAY, SUBJECT_X, BLUE, distance), 3.0, (subject, distance));
        }
    }
}

#[test]
fn blue_fog_thickens_row_by_row_on_floors_and_ceilings() {
    let scene = foggy_studio(100.0).build().unwrap();
    let photo = Photo::of(&scene);
    for y in 0..SIZE[1] {
        let [depth, ..] = photo.point(&scene, [80, y]);
        photo.assert_near([80, y], fogged(HALL, depth, BLUE, 100.0), 3.0, depth);
    }
}

#[test]
fn a_surface_has_the_fog_of_its_sector() {
    for subject in Subject::ALL {
        for has_fog in [true, false] {
            let mut blueprint = foggy_studio(200.0);
            let swamp = blueprint.room(&rectangle([100.0, -100.0], [200.0, 100.0]));
            let mut expected = CLAY;
            if has_fog {
                swamp.set("fog", "00c828").set("fog_distance", 90);
                expected = fogged(CLAY, SUBJECT_X, GREEN, 90.0);
            } else {
                swamp.set("fog", "none");
            }
            let photo = Photo::of(&with_subject(&blueprint, subject));
            photo.assert_near(MIDDLE, expected, 3.0, (subject, has_fog));
            photo.assert_near([20, 50], fogged(HALL, BACK_X, BLUE, 200.0), 3.0, "the wall beside it");
        }
    }
}

#[test]
fn glass_and_what_is_behind_it_each_have_their_own_fog() {
    for subject in [Subject::Slab, Subject::Sprite, Subject::MaskedWall, Subject::Mesh] {
        let mut blueprint = foggy_studio(200.0);
        let swamp = blueprint.room(&rectangle([100.0, -100.0], [200.0, 100.0]));
        swamp.set("fog", "00c828").set("fog_distance", 90);
        let photo = Photo::of(&with_picture(&blueprint, subject, &filled(CLAY, 132)));

        let glass = fogged(CLAY, SUBJECT_X, GREEN, 90.0);
        let wall = fogged(HALL, BACK_X, BLUE, 200.0);
        photo.assert_near(MIDDLE, mix(glass, 132.0 / 255.0, wall), 3.0, subject);
    }
}

#[test]
fn a_reflection_has_the_fog_of_its_sector_over_the_whole_way() {
    for subject in Subject::ALL {
        let mut blueprint = foggy_studio(200.0);
        let swamp = blueprint.room(&rectangle([100.0, -100.0], [200.0, 100.0]));
        swamp.set("fog", "00c828").set("fog_distance", 500);
        blueprint.add("mirror").set("path", [[-256, -100], [-256, 100]]);
        let photo = Photo::from(&with_subject(&blueprint, subject), Camera::new([-200.0, 0.0, 64.0], 180.0));
        photo.assert_near(MIDDLE, fogged(CLAY, 56.0 + 256.0 + SUBJECT_X, GREEN, 500.0), 3.0, subject);
    }
}

#[test]
fn a_faint_fog_leaves_the_sky_and_a_sector_has_its_own_fog_over_it() {
    let mut blueprint = studio(255);
    open_to_sky(&mut blueprint, filled(ORANGE, 255));
    let mut scene = blueprint.build().unwrap();
    Photo::of(&scene).assert_near(SKY_PIXEL, ORANGE, 0.0, "no fog");

    for distance in [60_000.0, 4096.0, 100.0] {
        scene.set_fog(Some(Fog::new([32, 64, 255], distance)));
        Photo::of(&scene).assert_near(SKY_PIXEL, fogged(ORANGE, 4096.0, BLUE, distance), 3.0, distance);
    }

    let yard = scene.sector_named("yard").unwrap();
    let mut sector = scene.sector(yard);
    sector.fog = SectorFog::new([0, 200, 40], 2048.0);
    scene.set_sector(yard, sector);
    Photo::of(&scene).assert_near(SKY_PIXEL, mix(ORANGE, 0.25, GREEN), 3.0, "the yard's fog");
}

#[test]
fn a_fog_or_a_tint_under_the_sky_hides_no_taller_wall_behind_it() {
    for (key, colour) in [("fog", "00c828"), ("tint", "ff8080")] {
        let mut blueprint = studio(255);
        open_to_sky(&mut blueprint, filled(ORANGE, 255));
        let before = Photo::of(&blueprint.build().unwrap());

        // The hollow's walls would end below the eye, and so below the middle of the picture.
        let hollow = blueprint.room(&rectangle([64.0, -200.0], [128.0, 200.0]));
        hollow.set("ceiling_texture", "sky").set("ceiling", 40).set(key, colour);
        let after = Photo::of(&blueprint.build().unwrap());
        for photo in [before, after] {
            photo.assert_near(MIDDLE, HALL, 1.0, key);
            photo.assert_near(SKY_PIXEL, ORANGE, 0.0, key);
        }
    }
}

#[test]
fn a_coarse_sky_is_smooth_along_rows_and_columns() {
    // Each texel covers over 20 pixels each way, and differs from its neighbours by 120 in red or in green.
    let checks =
        Picture::from_fn(8, 4, |[x, y]| [60 + 120 * (x % 2) as u8, 60 + 120 * (y % 2) as u8, 0, 255]);
    let mut blueprint = studio(255);
    open_to_sky(&mut blueprint, checks.unwrap());
    let mut camera = Camera::new(EYE, 0.0);
    camera.pitch = 40.0;
    let photo = Photo::from(&blueprint.build().unwrap(), camera);

    let reds: Vec<f32> = (0..SIZE[0]).map(|x| photo.colour([x, 30])[0]).collect();
    let greens: Vec<f32> = (0..60).map(|y| photo.colour([80, y])[1]).collect();
    for levels in [reds, greens] {
        let steps = levels.windows(2).map(|pair| (pair[1] - pair[0]).abs());
        assert!(steps.clone().all(|step| step <= 6.0), "{levels:?}");
        assert!(steps.sum::<f32>() > 60.0, "{levels:?}");
    }
}

#[test]
fn a_fade_and_the_tint_of_water_are_mixed_into_the_finished_picture() {
    const WATER_SHARE: f32 = 0.45;

    for is_true_colour in [false, true] {
        let mut blueprint = studio(255);
        blueprint.table("").set("diminishing", !is_true_colour);
        let pool = blueprint.add("slab").set("outline", rectangle([-200.0; 2], [-100.0; 2])).set("top", 100);
        pool.set("water", true).set("tint", "2040ff").set("opacity", 0);
        let mut scene = with_subject(&blueprint, Subject::Wall);
        let in_water = Camera::new([-150.0, -150.0, 64.0], 0.0);

        Photo::from(&scene, in_water).assert_near(MIDDLE, mix(BLUE, WATER_SHARE, HALL), 1.5, is_true_colour);
        scene.fade([240, 140, 30], 0.25, 0.25, 1.0);
        Photo::of(&scene).assert_near(MIDDLE, mix(ORANGE, 0.25, CLAY), 1.0, is_true_colour);
        let both = mix(ORANGE, 0.25, mix(BLUE, WATER_SHARE, HALL));
        Photo::from(&scene, in_water).assert_near(MIDDLE, both, 2.0, is_true_colour);
    }
}
