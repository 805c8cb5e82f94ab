//! Recordings and switches.

use std::collections::BTreeSet;

use finesine::xray::{self, Grain, Recording, Switches, View};
use finesine::{Camera, Frame, Renderer, Scene, load};

use crate::support::{colour_at, draw_sized, hall, load_text, rectangle};

/// The courtyard, the lit hall, the garden's bridge, and the turning room.
const POSES: [([f32; 3], f32); 4] = [
    ([-150.0, -330.0, 41.0], 66.0),
    ([-40.0, 800.0, 95.0], 82.0),
    ([800.0, -30.0, 43.0], 20.0),
    ([0.0, -700.0, 45.0], 270.0),
];

fn record<'a>(scene: &'a Scene, camera: &Camera) -> Recording<'a> {
    Recording::new(&mut Renderer::new(), scene, camera, 240, 150).unwrap()
}

fn drawn_with(scene: &Scene, camera: &Camera, change: impl FnOnce(&mut Renderer)) -> Vec<u32> {
    let (mut renderer, mut frame) = (Renderer::new(), Frame::new(240, 150).unwrap());
    change(&mut renderer);
    renderer.render(scene, camera, &mut frame);
    frame.pixels().into()
}

#[test]
fn a_thousand_stories_have_the_colour_and_depth_of_the_tuned_frame() {
    let (scene, mut random, mut functions) = (load::built_in(), fastrand::Rng::with_seed(7), BTreeSet::new());
    for camera in POSES.map(|(eye, yaw)| Camera::new(eye, yaw)) {
        let (recording, frame) = (record(&scene, &camera), draw_sized(&scene, &camera, 240, 150));
        for (x, y) in (0..250).map(|_| (random.usize(..240), random.usize(..150))) {
            let story = recording.explain(x, y).unwrap();
            assert_eq!(
                (story.rgb.as_slice(), Some(story.depth)),
                (&colour_at(&frame, x, y).to_be_bytes()[1..], frame.depth(x, y)),
                "{story}"
            );
            assert!(
                story
                    .openings
                    .is_sorted_by(|a, b| a.depth <= b.depth * 1.001 && a.sectors[1] == b.sectors[0]),
                "{story}"
            );
            functions.extend(story.winner.iter().chain(&story.losers).map(|surface| surface.function));
        }
        assert!(recording.explain(240, 0).is_none());
    }
    assert_eq!(functions.len(), 8, "not every kind of surface came up: {functions:?}");
    for [file, function] in functions {
        let source =
            std::fs::read_to_string(std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(file)).unwrap();
        assert!(
            ["(", "<"].iter().any(|next| source.contains(&format!("fn {function}{next}"))),
            "{file} has no {function}"
        );
    }
}

#[test]
fn a_story_names_the_portals_the_texel_and_the_hidden_fragments() {
    let mut blueprint = hall();
    blueprint.room(&rectangle([256.0, -32.0], [400.0, 32.0])).set("light", 255).set("name", "alcove");
    blueprint.add("prop").set("model", "urn").set("at", [330, 0]).set("scale", 2).set("name", "prize");
    blueprint.table("").set("mipmaps", false);
    let scene = blueprint.build().unwrap();
    let recording = record(&scene, &Camera::new([0.0, 0.0, 41.0], 0.0));

    let story = recording.explain(120, 75).unwrap();
    assert_eq!(
        Vec::from_iter(story.openings.iter().map(|opening| (opening.sectors, opening.depth.round()))),
        [([0, 1], 256.0)]
    );
    let winner = story.winner.unwrap();
    assert_eq!(winner.kind, "triangle");
    assert!(winner.name.ends_with("of prop 0 (prize)"), "{}", winner.name);
    assert!(story.losers[0].name.ends_with("(in alcove)"), "{}", story.losers[0].name);
    // The far wall runs from y = 32 to -32 and stands on height 0. This ray meets it at y = -1.7, 39.3 high.
    let wall = &story.losers[0];
    assert_eq!(
        (wall.kind, wall.fate, wall.depth.round(), &wall.texel[..], wall.shade),
        ("wall", "covered", 400.0, &[1, 88][..], 0)
    );
}

#[test]
fn steps_of_every_grain_lead_from_nothing_to_the_normal_frame() {
    let scene = load::built_in();
    let (recording, normal) = (record(&scene, &scene.start()), draw_sized(&scene, &scene.start(), 240, 150));
    let finished =
        |step| recording.frame_at(step).pixels().iter().zip(normal.pixels()).filter(|(a, b)| a == b).count();
    for &grain in Grain::ALL {
        let steps = recording.steps(grain);
        assert!(steps.len() > 4 && steps.is_sorted_by(|a, b| a < b), "{grain:?}");
        let counts = [1, steps.len() / 2, steps.len() - 1].map(|place| finished(steps[place]));
        assert!(
            finished(0) == 0 && counts.is_sorted() && counts[1] < counts[2] && counts[2] == 240 * 150,
            "{grain:?}: {counts:?}"
        );

        let [width, height] = recording.step_size();
        let mut image = Frame::new(width, height).unwrap();
        recording.draw_step(steps[steps.len() - 1], grain, &mut image.canvas());
        assert!(
            image
                .pixels()
                .chunks(width)
                .zip(normal.pixels().chunks(240))
                .all(|(shown, normal)| shown[..240] == *normal)
        );
    }
}

#[test]
fn every_view_draws_something_of_its_own_for_any_scene_and_canvas() {
    let (built_in, lone) =
        (load::built_in(), load_text("a.vox", include_bytes!("../../models/oak.vox")).unwrap());
    for (scene, camera) in
        [(&built_in, built_in.start()), (&built_in, Camera::new([9e3, 0.0, 0.0], 0.0)), (&lone, lone.start())]
    {
        let (recording, mut pictures) = (record(scene, &camera), BTreeSet::new());
        for (&view, [width, height]) in
            View::ALL.iter().flat_map(|view| [[1, 1], [500, 20], [240, 150]].map(|size| (view, size)))
        {
            let mut frame = Frame::new(width, height).unwrap();
            recording.draw_step(9, Grain::Span, &mut frame.canvas());
            recording.draw_culled(&recording, &mut frame.canvas());
            recording.draw(view, &mut frame.canvas());
            pictures.extend((width == 240).then(|| frame.pixels().to_vec()));
        }
        assert_eq!(pictures.len(), View::ALL.len());
    }
}

#[test]
fn switches_that_only_save_work_leave_the_picture_and_each_fault_changes_it() {
    let scene = load::built_in();
    // One added pose looks along the boundaries of the tower's cells, where a ray can enter two cells at once.
    let cameras = POSES
        .into_iter()
        .chain([([1070.0, -150.0, 38.0], 90.0), ([-130.0, 790.0, 105.0], 235.0)])
        .map(|(eye, yaw)| Camera::new(eye, yaw));
    let mut changed = BTreeSet::new();
    for camera in cameras {
        let usual = drawn_with(&scene, &camera, |_| {});
        for (switch, value) in Switches::ALL.iter().map(|switch| (switch.name, switch.values[1])) {
            if !changed.contains(switch)
                && drawn_with(&scene, &camera, |renderer| renderer.switches_mut().set(switch, value).unwrap())
                    != usual
            {
                changed.insert(switch);
            }
        }
    }
    let kept =
        Vec::from_iter(Switches::ALL.iter().map(|switch| switch.name).filter(|name| !changed.contains(name)));
    // The built-in scene is in true colour, which needs no dither.
    assert_eq!(kept, ["culling", "voxels", "dither", "screen_rects"]);
}

#[test]
fn the_dither_switch_changes_a_model_that_is_drawn_in_palette_indices() {
    let scene = load::scene(concat!(env!("CARGO_MANIFEST_DIR"), "/models/urn.obj")).unwrap();
    let with_dither = |value| {
        drawn_with(&scene, &scene.start(), |renderer| renderer.switches_mut().set("dither", value).unwrap())
    };
    assert!(with_dither("on") != with_dither("off"));
}

#[test]
fn with_no_fill_rule_a_shared_edge_is_a_crack() {
    let scene = load_text("a.obj", "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4").unwrap();
    let camera = Camera::new([0.0, -3.0, 0.0], 90.0);
    let covered = |pixels: Vec<u32>| pixels.iter().filter(|&&pixel| pixel != pixels[0]).count();
    let without =
        drawn_with(&scene, &camera, |renderer| renderer.switches_mut().set("fill_rule", "off").unwrap());
    assert_eq!([covered(drawn_with(&scene, &camera, |_| {})), covered(without)], [80 * 80, 80 * 80 - 80]);
}

#[test]
fn a_split_shows_the_usual_picture_on_the_left_and_the_switched_one_on_the_right() {
    let scene = load::built_in();
    let switch_off_colour = |renderer: &mut Renderer| renderer.switches_mut().set("colour", "off").unwrap();
    let usual = drawn_with(&scene, &scene.start(), |_| {});
    let switched = drawn_with(&scene, &scene.start(), switch_off_colour);

    let mut renderer = Renderer::new();
    let mut frame = Frame::new(240, 150).unwrap();
    switch_off_colour(&mut renderer);
    xray::split(&mut renderer, &scene, &scene.start(), &mut frame);

    // The labels are in the top quarter, and the dividing line is column 120.
    let mut changed_rows = 0;
    for y in 40..150 {
        let left = y * 240..y * 240 + 120;
        let right = y * 240 + 121..(y + 1) * 240;
        assert_eq!(frame.pixels()[left.clone()], usual[left]);
        assert_eq!(frame.pixels()[right.clone()], switched[right.clone()]);
        if usual[right.clone()] != switched[right] {
            changed_rows += 1;
        }
    }
    assert!(changed_rows > 10, "the switch changes only {changed_rows} rows");
}

#[test]
fn stages_are_timed_only_on_request() {
    let (scene, mut renderer, mut frame) = (load::built_in(), Renderer::new(), Frame::new(240, 150).unwrap());
    for is_on in [true, false] {
        renderer.set_timing(is_on);
        let stats = renderer.render(&scene, &scene.start(), &mut frame);
        // Whether these take any time depends on what is in view.
        let mut stages = stats.stages().filter(|(name, _)| !is_on || !["subviews"].contains(name));
        assert!(stages.all(|(_, time)| time.is_zero() != is_on));
    }
}
