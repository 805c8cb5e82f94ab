//! Playing animations from Rust, from a scene file, from the command line and from the window.

use std::process::Command;

use finesine::load::{self, Bundle};
use finesine::viewer::{Event, Key, Session};
use finesine::{Playback, Prop, PropId, Renderer, Scene, play};
use serde_json::{Value, json};

use super::builder::{Gltf, assert_near, middle_x, turn, x_range};
use crate::md2_files::md2;
use crate::support::{Folder, assert_mentions};

/// Two models that do the same. In 0.4 seconds, `walk` goes from x = 0 to 8. `wait` stays at 20.
fn both_formats() -> [(&'static str, Bundle); 2] {
    let mut gltf = Gltf::new(json!([{ "mesh": 0 }]));
    gltf.clip("walk").channel(0, "translation", "LINEAR", &[0.0, 0.4], &[0.0, 0.0, 0.0, 8.0, 0.0, 0.0]);
    gltf.slide("wait", 0, [20.0, 20.0], 0.1);
    let frames =
        [("walk1", 0.0), ("walk2", 2.0), ("walk3", 4.0), ("walk4", 6.0), ("walk5", 8.0), ("wait1", 20.0)];
    [("a.glb", gltf.bundle()), ("a.md2", Bundle::new().with("a.md2", md2(&frames)))]
}

fn with_one_prop(model: finesine::Model) -> (Scene, PropId) {
    let mut scene = Scene::new();
    let model = scene.add_model(model);
    let prop = scene.add_prop(Prop::new(model, [0.0; 3]));
    (scene, prop)
}

fn x_after(scene: &mut Scene, seconds: f32) -> f32 {
    play::advance(scene, seconds, None);
    middle_x(scene)
}

#[test]
fn a_clip_that_is_played_once_ends_in_its_last_pose() {
    for (name, bundle) in both_formats() {
        let (mut scene, prop) = with_one_prop(bundle.model(name).unwrap());
        play::advance(&mut scene, 7.0, None);
        assert!(!scene.play_animation(prop, "fly", Playback::ONCE));
        assert!(scene.play_animation(prop, "walk", Playback::ONCE));
        assert_near([x_after(&mut scene, 0.39)], [7.8]);
        assert!(!scene.animation_has_ended(prop));
        assert_near([x_after(&mut scene, 0.02), x_after(&mut scene, 5.0)], [8.0, 8.0]);
        assert!(scene.animation_has_ended(prop));
        assert_eq!(scene.playing_animation(prop), Some("walk"));

        scene.play_animation(prop, "walk", Playback::ONCE.starting_at(0.1).at_speed(2.0));
        assert_near([x_after(&mut scene, 0.0), x_after(&mut scene, 0.1)], [2.0, 6.0]);
        assert_near([scene.animation_time(prop).unwrap()], [0.3]);
    }
}

#[test]
fn asking_again_for_a_loop_only_changes_its_speed() {
    for (name, bundle) in both_formats() {
        let (mut scene, prop) = with_one_prop(bundle.model(name).unwrap());
        let mut play_at = |speed| {
            scene.play_animation(prop, "walk", Playback::LOOP.at_speed(speed).fading_in(0.0));
            x_after(&mut scene, 0.05)
        };
        assert_near([1.0, 1.0, 3.0, 0.0, f32::NAN].map(&mut play_at), [1.0, 2.0, 5.0, 5.0, 6.0]);
        // Two seconds are a whole number of rounds of either loop.
        assert_near([x_after(&mut scene, 2.0)], [6.0]);
        assert!(!scene.animation_has_ended(prop));
    }
}

#[test]
fn a_cross_fade_blends_clips_that_are_both_playing_and_can_itself_be_faded_from() {
    for (name, bundle) in both_formats() {
        let (mut scene, prop) = with_one_prop(bundle.model(name).unwrap());
        scene.play_animation(prop, "walk", Playback::LOOP);
        scene.play_animation(prop, "wait", Playback::LOOP.fading_in(0.4));
        assert_near([x_after(&mut scene, 0.0), x_after(&mut scene, 0.2)], [0.0, 12.0]);
        scene.play_animation(prop, "walk", Playback::ONCE.fading_in(0.2));
        // The first fade has reached 16.5, and the second is halfway from there to 2.
        assert_near([0.0, 0.1, 0.2].map(|seconds| x_after(&mut scene, seconds)), [12.0, 9.25, 6.0]);
    }
}

#[test]
fn a_clip_goes_on_when_its_prop_moves_and_stops_when_the_program_picks_a_frame() {
    for (name, bundle) in both_formats() {
        let (mut scene, prop) = with_one_prop(bundle.model(name).unwrap());
        let model = scene.prop(prop).model;
        scene.play_animation(prop, "walk", Playback::LOOP);
        play::advance(&mut scene, 0.15, None);
        scene.set_prop(prop, Prop::new(model, [100.0, 0.0, 0.0]));
        assert_near([middle_x(&scene), x_after(&mut scene, 0.1)], [103.0, 105.0]);

        let walk = scene.model(model).animation("walk").unwrap();
        scene.set_prop(prop, scene.prop(prop).animated(walk, 1.0));
        assert_near([x_after(&mut scene, 0.1)], [102.0]);
        assert_eq!(scene.playing_animation(prop), None);

        scene.play_animation(prop, "walk", Playback::LOOP);
        scene.remove_prop(prop);
        let next_prop = scene.add_prop(Prop::new(model, [0.0; 3]));
        assert_near([x_after(&mut scene, 0.1)], [0.0]);
        assert!(
            !scene.play_animation(prop, "walk", Playback::LOOP)
                && scene.playing_animation(next_prop).is_none()
        );
    }
}

#[test]
fn clips_come_from_a_second_file_by_the_names_of_the_nodes() {
    let mut character = Gltf::new(json!([{ "name": "hips", "children": [1] }, { "mesh": 0 }]));
    character.slide("take", 0, [1.0, 1.0], 1.0);
    let mut moves = Gltf::new(json!([{ "name": "tail" }, { "name": "hips" }]));
    moves.slide("take", 1, [0.0, 8.0], 1.0);
    moves.channel(0, "scale", "STEP", &[0.0], &[9.0; 3]);
    let mut stranger = Gltf::new(json!([{ "name": "wing" }]));
    stranger.slide("flap", 0, [0.0, 8.0], 1.0);
    let text = "format = 1\n[[prop]]\nmodel = 'a.glb'\nat = [0, 0, 0]\nanimations_from = ['run.glb']\nanimation = 'run'";
    let bundle = character
        .bundle()
        .with("run.glb", moves.glb())
        .with("bird.glb", stranger.glb())
        .with("a.toml", text.as_bytes());

    let mut scene = bundle.scene("a.toml").unwrap();
    play::advance(&mut scene, 0.5, None);
    assert_near(x_range(&scene), [3.0, 5.0]);
    let error = load::Options::new().animations_from("bird.glb").model_from(&bundle, "a.glb").unwrap_err();
    assert_mentions(&error.to_string(), &["bird.glb", "move no node"]);
    assert_mentions(
        &bundle.model("run.glb").unwrap_err().to_string(),
        &["run.glb", "only animations", "animations_from"],
    );

    let [_, (_, md2_bundle)] = both_formats();
    let md2_bundle = md2_bundle.with("b.md2", md2(&[("jump1", 50.0), ("jump2", 60.0)]));
    let options = load::Options::new().animations_from("b.md2").animation("jump");
    assert_near([x_after(&mut options.scene_from(&md2_bundle, &["a.md2"]).unwrap(), 0.05)], [55.0]);
}

/// An arm that turns at the origin, with a hand 10 units out. The hand holds a square.
fn arm() -> Gltf {
    let mut gltf = Gltf::new(json!([
        { "name": "arm", "mesh": 0, "children": [1] },
        { "name": "hand", "translation": [10, 0, 0], "children": [2] },
        { "name": "shield", "mesh": 0 },
    ]));
    gltf.clip("raise").channel(0, "rotation", "LINEAR", &[0.0, 1.0], &[turn(0.0), turn(60.0)].concat());
    gltf
}

#[test]
fn a_hidden_node_and_those_under_it_are_not_hit() {
    let mut still = arm();
    still.json["animations"] = json!([]);
    for gltf in [arm(), still] {
        let (mut scene, prop) = with_one_prop(gltf.bundle().model("a.glb").unwrap());
        let hits = |scene: &Scene| [0.0, 10.0].map(|x| scene.cast([x, -5.0, 0.1], [0.0, 1.0, 0.0]).is_some());
        assert!(scene.set_node_visible(prop, "Hand", false));
        assert_eq!(hits(&scene), [true, false]);
        assert_near(x_range(&scene), [-1.0, 1.0]);
        scene.set_node_visible(prop, "arm", false);
        scene.set_node_visible(prop, "hand", true);
        assert_eq!(hits(&scene), [false, false]);
        scene.set_node_visible(prop, "arm", true);
        assert_eq!(hits(&scene), [true, true]);
        assert!(!scene.set_node_visible(prop, "foot", false) && !scene.set_node_visible(prop, "", false));
    }

    let hiding = |name: &str| {
        let text = format!("format = 1\n[[prop]]\nmodel = 'a.glb'\nat = [0, 0, 0]\nhide = ['{name}']");
        arm().bundle().with("a.toml", text.into_bytes()).scene("a.toml")
    };
    assert_near(x_range(&hiding("shield").unwrap()), [-1.0, 1.0]);
    assert_mentions(
        &hiding("sword").unwrap_err().to_string(),
        &["a.toml", "line 5", "`sword`", "arm, hand, shield"],
    );
}

#[test]
fn a_prop_follows_the_bone_that_it_is_fixed_to() {
    let (mut scene, holder) = with_one_prop(arm().bundle().model("a.glb").unwrap());
    let model = scene.prop(holder).model;
    let sword = scene.add_prop(Prop::new(model, [2.0, 0.0, 0.0]));
    let tassel = scene.add_prop(Prop::new(model, [0.0; 3]));
    assert!(scene.fix_to_bone(tassel, sword, "hand") && scene.fix_to_bone(sword, holder, "hand"));
    assert_near(scene.prop(tassel).position, [22.0, 0.0, 0.0]);
    assert!(!scene.fix_to_bone(holder, tassel, "hand") && !scene.fix_to_bone(holder, holder, "hand"));
    assert!(!scene.fix_to_bone(sword, holder, "foot"));

    scene.play_animation(holder, "raise", Playback::ONCE);
    play::advance(&mut scene, 0.5, None);
    scene.set_prop(holder, Prop::new(model, [100.0, 0.0, 0.0]).turned(90.0).scaled(2.0));
    assert_near(scene.bone_position(holder, "hand").unwrap(), [100.0, 20.0 * 30f32.to_radians().cos(), 10.0]);
    let held = scene.prop(sword);
    assert_near(held.position, [100.0, 22.0 * 30f32.to_radians().cos(), 11.0]);
    assert_near([held.yaw, held.pitch, held.roll, held.scale[0]], [90.0, 30.0, 0.0, 1.0]);
    assert_near([scene.prop(tassel).position[2]], [16.0]);

    scene.release_from_bone(tassel);
    play::advance(&mut scene, 0.5, None);
    assert_near([scene.prop(sword).pitch, scene.prop(tassel).pitch], [60.0, 30.0]);
    scene.remove_prop(holder);
    scene.add_prop(Prop::new(model, [0.0; 3]));
    scene.edit_prop(sword, |prop| prop.position = [1.0; 3]);
    assert_near(scene.prop(sword).position, [1.0; 3]);
}

#[test]
fn the_command_lists_the_animations_and_draws_one_at_a_time_that_is_given() {
    let folder = Folder::new();
    folder.write("a.glb", arm().glb());
    let mut raised = arm();
    raised.json["animations"] = json!([]);
    raised.json["nodes"][0]["rotation"] = json!(turn(30.0));
    folder.write("raised.glb", raised.glb());
    let run = |arguments: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_finesine"));
        let output = command.current_dir(&folder.0).args(arguments.split(' ')).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    };
    let picture = |arguments: &str| {
        run(&format!("render {arguments} --pose 4.1,-12,3.1,90 --size 80x50 -o a.bmp"));
        std::fs::read(folder.path("a.bmp")).unwrap()
    };

    let report: Value = serde_json::from_slice(&run("info a.glb --json")).unwrap();
    assert_eq!(
        [&report["animations"], &report["nodes"]],
        [&json!(["raise"]), &json!(["arm", "hand", "shield"])]
    );
    assert!(picture("a.glb --time 70.5") == picture("raised.glb"));
    assert!(picture("a.glb --time 70.5 --animation none") != picture("raised.glb"));
}

#[test]
fn n_and_b_choose_a_lone_models_animation_and_a_reload_keeps_it() {
    let [(name, bundle), _] = both_formats();
    let mut scene = bundle.scene(name).unwrap();
    let mut session = Session::new(&scene, [640, 400]);
    let playing = |scene: &Scene| scene.playing_animation(scene.props().next().unwrap()).unwrap().to_string();
    let mut tap = |letter| {
        let events = [true, false].map(|is_down| Event::Key(Key::Char(letter), is_down));
        session.update(&mut scene, &mut Renderer::new(), events.into(), 0.1);
        playing(&scene)
    };
    assert_eq!(['N', 'N', 'B'].map(&mut tap), ["wait", "walk", "wait"]);
    session.reload(&mut scene, bundle.scene(name).unwrap());
    assert_eq!(playing(&scene), "wait");
}
