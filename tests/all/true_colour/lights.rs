//! Light levels, point lights, their shadows, and glow.

use finesine::load::Blueprint;
use finesine::xray::Recording;
use finesine::{Camera, Light, Picture, Renderer, Scene};

use super::studio::*;
use crate::support::{assert_mentions, rectangle};
use crate::wad_builder::{Corridor, ROOM};

const WEST: [f32; 3] = [-1.0, 0.0, 0.0];
const UP: [f32; 3] = [0.0, 0.0, 1.0];
/// The columns of the subject, but for those at its very edges.
const SUBJECT_COLUMNS: std::ops::Range<usize> = 42..119;
/// A prop is lit only at its vertices or its voxels.
const PROP_TOLERANCE: f32 = 3.0;

fn coloured_light(position: [f32; 3], radius: f32, colour: [u8; 3]) -> Light {
    let mut light = Light::new(position, radius);
    light.colour = colour;
    light
}

/// The sum of some lights at a point. A surface with no `normal` faces every light.
fn light_at(lights: &[Light], point: [f32; 3], normal: Option<[f32; 3]>) -> [f32; 3] {
    let mut sum = [0.0; 3];
    for light in lights {
        let offset = [0, 1, 2].map(|axis| light.position[axis] - point[axis]);
        let distance = offset.iter().map(|length| length * length).sum::<f32>().sqrt();
        let cosine = match normal {
            Some(normal) => (0..3).map(|axis| offset[axis] * normal[axis] / distance).sum(),
            None => 1.0f32,
        };
        let strength = light.brightness * (1.0 - distance / light.radius).max(0.0) * cosine.max(0.0);
        for (total, share) in sum.iter_mut().zip(light.colour) {
            *total += strength * f32::from(share) / 255.0;
        }
    }
    sum
}

/// Checks that some columns of the subject's middle row have just the light of these `lights`.
#[track_caller]
fn assert_lit_by(scene: &Scene, subject: Subject, lights: &[Light], columns: std::ops::Range<usize>) {
    let normal = if matches!(subject, Subject::Sprite | Subject::MaskedWall) { None } else { Some(WEST) };
    let tolerance = if matches!(subject, Subject::Mesh | Subject::Voxels) { PROP_TOLERANCE } else { 2.0 };
    let photo = Photo::of(scene);
    for x in columns {
        let light = light_at(lights, photo.point(scene, [x, 50]), normal);
        photo.assert_near([x, 50], lit(CLAY, light), tolerance, subject);
    }
}

#[test]
fn with_no_diminishing_a_light_level_is_a_share_of_full_light_at_any_depth() {
    for (light_level, fifteenths) in [(0, 0.0), (15, 0.0), (16, 1.0), (100, 6.0), (192, 12.0), (240, 15.0)] {
        let light = [fifteenths / 15.0; 3];
        let photo = Photo::of(&with_subject(&studio(light_level), Subject::Sprite));
        photo.assert_near(MIDDLE, lit(CLAY, light), 1.0, light_level);
        for floor_pixel in [[5, 75], [5, 100]] {
            photo.assert_near(floor_pixel, lit(HALL, light), 1.0, light_level);
        }
        for subject in [Subject::Mesh, Subject::Voxels] {
            let photo = Photo::of(&with_subject(&studio(light_level), subject));
            photo.assert_near(MIDDLE, lit(CLAY, light), 1.0, (subject, light_level));
        }
    }
}

/// The hall at light level 0, in which no sunlight falls on the front of a prop.
fn dark_studio() -> Blueprint {
    let mut blueprint = studio(0);
    blueprint.table("").set("ambient", 0).set("sun", [1, 0, 0]);
    blueprint
}

/// The light that a surface has at light level 0, as a point light that is far off. Fake contrast gives a wall a step.
fn fake_contrast(subject: Subject) -> Vec<Light> {
    if !matches!(subject, Subject::Wall | Subject::Slab | Subject::MaskedWall) {
        return Vec::new();
    }
    let mut light = Light::new([-1e6, 0.0, 0.0], 1e12);
    light.brightness = 1.0 / 15.0;
    vec![light]
}

#[test]
fn a_surface_between_a_red_and_a_blue_light_is_red_on_one_side_and_blue_on_the_other() {
    let red = coloured_light([88.0, 50.0, 64.0], 110.0, [255, 0, 0]);
    let blue = coloured_light([88.0, -50.0, 64.0], 110.0, [0, 0, 255]);
    for subject in Subject::ALL {
        let mut scene = with_subject(&dark_studio(), subject);
        scene.add_light(red);
        scene.add_light(blue);
        let lights = [vec![red, blue], fake_contrast(subject)].concat();
        assert_lit_by(&scene, subject, &lights, SUBJECT_COLUMNS);

        let photo = Photo::of(&scene);
        let left = photo.colour([48, 50]);
        let right = photo.colour([112, 50]);
        assert!(left[0] > 110.0 && left[2] < 15.0, "{subject:?}: {left:?}");
        assert!(right[0] < 25.0 && right[2] > 65.0, "{subject:?}: {right:?}");
    }
}

#[test]
fn a_thousand_lights_all_shine() {
    let mut lights = Vec::new();
    for number in 0..1000u16 {
        let position = [60.0, f32::from(number % 40) - 20.0, 50.0 + f32::from(number / 40)];
        // Only the last tenth are green, and the last fiftieth blue, so a limit on their number would show.
        let colour = match number {
            0..900 => [10, 0, 0],
            900..980 => [0, 100, 0],
            _ => [0, 0, 255],
        };
        let mut light = coloured_light(position, 400.0, colour);
        light.brightness = 0.03;
        lights.push(light);
    }
    for subject in Subject::ALL {
        let mut scene = with_subject(&dark_studio(), subject);
        for &light in &lights {
            scene.add_light(light);
        }
        assert_lit_by(&scene, subject, &[lights.clone(), fake_contrast(subject)].concat(), SUBJECT_COLUMNS);
    }
}

#[test]
fn a_light_on_the_floor_follows_its_distance_and_its_angle() {
    let light = coloured_light([120.0, 10.0, 40.0], 150.0, [255, 160, 60]);
    let mut scene = dark_studio().build().unwrap();
    scene.add_light(light);
    let photo = Photo::of(&scene);
    for y in 72..SIZE[1] {
        for x in 20..140 {
            let expected = lit(HALL, light_at(&[light], photo.point(&scene, [x, y]), Some(UP)));
            photo.assert_near([x, y], expected, 1.5, "the floor");
        }
    }
}

/// A scene in which a pillar behind the eye hides all that is north of y = 0 from a light.
fn half_in_shadow(subject: Subject) -> (Scene, Light) {
    let mut blueprint = dark_studio();
    blueprint.pillar(&rectangle([-40.0, 0.0], [-30.0, 120.0]));
    let mut scene = with_subject(&blueprint, subject);
    let light = Light::new([-100.0, 0.0, 64.0], 1000.0);
    scene.add_light(light);
    (scene, light)
}

#[test]
fn a_shadow_covers_only_its_part_of_a_surface() {
    for subject in Subject::ALL {
        let (scene, light) = half_in_shadow(subject);
        // The edge of a shadow is soft on a prop.
        let margin = if matches!(subject, Subject::Mesh | Subject::Voxels) { 7 } else { 1 };
        let unlit = fake_contrast(subject);
        assert_lit_by(&scene, subject, &unlit, SUBJECT_COLUMNS.start..81 - margin);
        assert_lit_by(&scene, subject, &[vec![light], unlit].concat(), 80 + margin..SUBJECT_COLUMNS.end);
    }
}

#[test]
fn a_prop_that_moves_slowly_into_a_shadow_darkens_slowly() {
    const STEP: f32 = 0.5;

    for subject in [Subject::Mesh, Subject::Voxels] {
        let (mut scene, _) = half_in_shadow(subject);
        let prop = scene.props().next().unwrap();
        let mut reds = Vec::new();
        for step in -30..=30i8 {
            // The camera goes along, so that the pixel always shows one point of the prop.
            let y = f32::from(step) * STEP;
            scene.edit_prop(prop, |prop| prop.position[1] = y);
            reds.push(Photo::from(&scene, Camera::new([0.0, y + 0.25, 64.25], 0.0)).colour(MIDDLE)[0]);
        }
        assert!(reds[0] > 150.0 && reds[60] < 3.0, "{subject:?}: {reds:?}");
        assert!(
            reds.windows(2).all(|pair| (-1.0..=8.0).contains(&(pair[0] - pair[1]))),
            "{subject:?}: {reds:?}"
        );
    }
}

/// A mask whose rows are white, grey and black from the top down.
fn glow_mask() -> Picture {
    Picture::from_fn(128, 128, |[_, y]| {
        let level = [255, 146, 0][y / 43];
        [level, level, level, 255]
    })
    .unwrap()
}

#[test]
fn a_texture_glows_all_over_or_where_its_mask_says() {
    for subject in [Subject::Wall, Subject::Slab, Subject::Sprite, Subject::MaskedWall, Subject::Mesh] {
        for has_diminishing in [false, true] {
            let mut blueprint = dark_studio();
            blueprint.table("").set("diminishing", has_diminishing);
            let what = (subject, has_diminishing);

            let whole = Photo::of(&with_picture(&blueprint, subject, &filled(CLAY, 255).glowing()));
            whole.assert_near(MIDDLE, CLAY, 0.0, what);
            whole.assert_near([5, 80], BLACK, 0.0, "a glow lights nothing else");

            let picture = filled(CLAY, 255).with_glow(&glow_mask()).unwrap();
            let masked = Photo::of(&with_picture(&blueprint, subject, &picture));
            masked.assert_near([80, 22], CLAY, 0.0, what);
            masked.assert_near(MIDDLE, lit(CLAY, [146.0 / 255.0; 3]), 1.0, what);
            let unlit = Photo::of(&with_subject(&blueprint, subject)).colour([80, 78]);
            masked.assert_near([80, 78], unlit, 1.0, what);
        }
    }
}

#[test]
fn a_floor_glows_by_its_keys_and_fog_still_covers_it() {
    let mut blueprint = dark_studio();
    blueprint.picture("clay.png", filled(CLAY, 255));
    blueprint.picture("grey.png", filled([146.0; 3], 255));
    blueprint.table("texture.lava").set("file", "clay.png").set("glow", true);
    blueprint.table("texture.embers").set("file", "clay.png").set("glow", "grey.png");
    blueprint.room(&rectangle([0.0, 0.0], [200.0, 200.0])).set("floor_texture", "lava");
    blueprint.room(&rectangle([0.0, -200.0], [200.0, 0.0])).set("floor_texture", "embers");
    let photo = Photo::of(&blueprint.build().unwrap());
    photo.assert_near([60, 90], CLAY, 0.0, "lava");
    photo.assert_near([100, 90], lit(CLAY, [146.0 / 255.0; 3]), 1.0, "embers");

    blueprint.table("").set("fog", "0000ff").set("fog_distance", 100);
    let scene = blueprint.build().unwrap();
    let photo = Photo::of(&scene);
    let [depth, ..] = photo.point(&scene, [60, 90]);
    photo.assert_near([60, 90], fogged(CLAY, depth, [0.0, 0.0, 255.0], 100.0), 3.0, "lava in fog");
}

#[test]
fn the_story_of_a_pixel_has_its_light_its_glow_and_its_colour() {
    let picture = filled(CLAY, 255).with_glow(&glow_mask()).unwrap();
    for subject in [Subject::Wall, Subject::Sprite, Subject::Mesh] {
        let mut scene = with_picture(&dark_studio(), subject, &picture);
        let mut light = coloured_light(EYE, 1000.0, [255, 0, 0]);
        light.brightness = 2.0;
        scene.add_light(light);
        let recording =
            Recording::new(&mut Renderer::new(), &scene, &Camera::new(EYE, 0.0), 161, 101).unwrap();
        let story = recording.explain(80, 50).unwrap();
        let winner = story.winner.as_ref().unwrap();
        assert_eq!(story.rgb, [200, 92, 69], "{subject:?}");
        assert_eq!(winner.rgb, Some(story.rgb));
        assert_eq!(winner.index, None);
        assert_eq!(winner.light_colour.unwrap()[0], 255);
        assert_eq!(winner.glow, 146);
        assert_mentions(&story.to_string(), &["glows", "146", "Paint::pixel"]);
    }
}

/// Checks that a light changes some pixels of a scene's first view, and none that is out of its reach.
#[track_caller]
fn assert_changes_only_what_it_reaches(mut scene: Scene, radius: f32) {
    let camera = Camera::new(scene.start().position, 0.0);
    let before = Photo::from(&scene, camera);
    let [x, y, z] = camera.position;
    let position = [x + 90.0, y, z - 20.0];
    scene.add_light(coloured_light(position, radius, [255, 120, 0]));
    let after = Photo::from(&scene, camera);

    let mut changed_count = 0;
    for pixel in (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| [x, y])) {
        if before.colour(pixel) != after.colour(pixel) {
            let point = after.point(&scene, pixel);
            let squared_distance: f32 = (0..3).map(|axis| (point[axis] - position[axis]).powi(2)).sum();
            assert!(squared_distance.sqrt() < radius + 2.0, "{pixel:?} at {point:?} has changed");
            changed_count += 1;
        }
    }
    assert!(changed_count > 100, "only {changed_count} pixels have changed");
}

#[test]
fn a_light_in_a_wad_leaves_the_pixels_that_it_does_not_reach() {
    let mut scene = Corridor::new(&[ROOM, ROOM, ROOM]).scene();
    // This WAD's colormap dims nothing, which is as far from true dimming as a colormap can be.
    for x in [64.0, 192.0, 320.0] {
        let id = scene.sector_at([x, 64.0]).unwrap();
        let mut sector = scene.sector(id);
        sector.light = 96;
        scene.set_sector(id, sector);
    }
    assert_changes_only_what_it_reaches(scene, 70.0);
}

#[test]
#[ignore = "needs Freedoom"]
fn a_light_in_freedoom_leaves_the_pixels_that_it_does_not_reach() {
    for map in ["E1M1", "E1M3"] {
        let scene = finesine::load::Options::new().map(map).scene(&[crate::freedoom::wad("freedoom1.wad")]);
        assert_changes_only_what_it_reaches(scene.unwrap(), 100.0);
    }
}
