//! What a glTF's nodes, skins, morph targets and keys mean, and what is done with damaged ones.

use finesine::{Camera, load};
use serde_json::json;

use super::builder::{Gltf, assert_near, middle_x, push, turn, x_range};
use crate::support::{assert_mentions, colour_at, draw, survives_mutation};

fn one_square() -> Gltf {
    Gltf::new(json!([{ "mesh": 0, "name": "square" }]))
}

#[test]
fn each_kind_of_key_is_interpolated_by_its_own_rule() {
    let x_by_time = |interpolation: &str, values: &[f32]| {
        let mut gltf = one_square();
        let vectors: Vec<f32> = values.iter().flat_map(|&x| [x, 0.0, 0.0]).collect();
        gltf.clip("a").channel(0, "translation", interpolation, &[1.0, 3.0], &vectors);
        // A longer channel keeps the clip going after the last key.
        gltf.channel(0, "scale", "STEP", &[4.0], &[1.0; 3]);
        [0.5, 1.5, 2.0, 3.5, 5.5].map(|seconds| middle_x(&gltf.after(seconds)))
    };
    assert_near(x_by_time("STEP", &[2.0, 10.0]), [2.0, 2.0, 2.0, 10.0, 2.0]);
    assert_near(x_by_time("LINEAR", &[2.0, 10.0]), [2.0, 4.0, 6.0, 10.0, 4.0]);
    // Halfway, a Hermite spline is at the mean of its ends, plus (first slope - last slope) * seconds / 8.
    assert_near(
        x_by_time("CUBICSPLINE", &[99.0, 2.0, 8.0, -4.0, 10.0, 99.0]),
        [2.0, 5.875, 9.0, 10.0, 5.875],
    );
}

#[test]
fn a_rotation_takes_the_shorter_way_at_a_steady_speed_and_carries_the_children() {
    let mut gltf = Gltf::new(json!([{ "children": [1] }, { "mesh": 0, "translation": [10, 0, 0] }]));
    let negated = turn(160.0).map(|component| -component);
    gltf.clip("a").channel(0, "rotation", "LINEAR", &[0.0, 1.0], &[turn(0.0), negated].concat());
    let [low, high] = gltf.after(0.25).bounds().unwrap();
    let (sin, cos) = 40f32.to_radians().sin_cos();
    assert_near([low[0].midpoint(high[0]), low[2].midpoint(high[2])], [10.0 * cos, 10.0 * sin]);
}

/// The square, skinned to joints at x = 10, 20 and 40. Each set gives all four vertices the same joints and weights.
fn skinned(sets: &[([f32; 4], [f32; 4])]) -> Gltf {
    let joint = |x: i32| json!({ "translation": [x, 0, 0] });
    let mesh = json!({ "mesh": 0, "skin": 0, "translation": [999, 0, 0] });
    let mut gltf = Gltf::new(json!([mesh, joint(10), joint(20), joint(40)]));
    gltf.json["skins"] = json!([{ "joints": [1, 2, 3] }]);
    for (number, (joints, weights)) in sets.iter().enumerate() {
        gltf.attribute(&format!("JOINTS_{number}"), "VEC4", &joints.repeat(4));
        gltf.attribute(&format!("WEIGHTS_{number}"), "VEC4", &weights.repeat(4));
    }
    gltf
}

#[test]
fn a_vertex_goes_to_the_weighted_mean_of_its_joints_whatever_the_weights_add_up_to() {
    let x_with = |joints, weights| middle_x(&skinned(&[(joints, weights)]).scene());
    let all_joints = [0.0, 1.0, 2.0, 0.0];
    assert_near([x_with(all_joints, [0.5, 0.25, 0.25, 0.0])], [20.0]);
    assert_near([x_with(all_joints, [3.0, 1.0, 0.0, 0.0])], [12.5]);
    assert_near([x_with(all_joints, [f32::NAN, 0.5, -1.0, f32::INFINITY])], [20.0]);
    assert_near([x_with([2.0, 0.0, 0.0, 0.0], [0.0; 4])], [40.0]);
    assert_near([x_with([7.0, 1.0, 1.0, 0.0], [0.5, 0.25, 0.25, 0.0])], [20.0]);
    let two_sets = skinned(&[([0.0; 4], [0.125; 4]), ([2.0; 4], [0.125; 4])]);
    assert_near([middle_x(&two_sets.scene())], [25.0]);
}

#[test]
fn a_joint_moves_its_vertices_from_where_they_were_bound() {
    let mut gltf = skinned(&[([0.0, 1.0, 0.0, 0.0], [0.5, 0.5, 0.0, 0.0])]);
    let moved_back = |x: f32| [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, -x, 0.0, 0.0, 1.0];
    let inverse_binds = gltf.accessor("MAT4", &[10.0, 20.0, 40.0].map(moved_back).concat());
    gltf.json["skins"][0]["inverseBindMatrices"] = inverse_binds.into();
    gltf.slide("a", 2, [20.0, 36.0], 1.0);
    assert_near(x_range(&gltf.at_rest()), [-1.0, 1.0]);
    assert_near(x_range(&gltf.after(0.5)), [3.0, 5.0]);
}

fn morphing() -> Gltf {
    let mut gltf = one_square();
    let slide = gltf.accessor("VEC3", &[4.0, 0.0, 0.0].repeat(4));
    let stretch = gltf.accessor("VEC3", &[0.0, 0.0, 0.0, 8.0, 0.0, 0.0].repeat(2));
    gltf.primitive()["targets"] = json!([{ "POSITION": slide }, { "POSITION": stretch }]);
    gltf
}

#[test]
fn morph_targets_add_up_by_the_weights_of_the_mesh_the_node_or_the_clip() {
    let mut gltf = morphing();
    gltf.json["meshes"][0]["weights"] = json!([0.5, 0]);
    assert_near(x_range(&gltf.scene()), [1.0, 3.0]);
    gltf.json["nodes"][0]["weights"] = json!([-1, 0.25]);
    assert_near(x_range(&gltf.scene()), [-5.0, -1.0]);
    gltf.clip("a").channel(0, "weights", "LINEAR", &[0.0, 1.0], &[0.0, 1.0, 2.0, 0.0]);
    assert_near(x_range(&gltf.after(0.5)), [3.0, 9.0]);
    assert_near(x_range(&gltf.at_rest()), [-5.0, -1.0]);
}

#[test]
fn a_surface_is_lit_by_the_way_that_it_faces_once_it_has_moved() {
    let brightness_of = |gltf: &Gltf| {
        let mut scene = gltf.after(0.5);
        scene.set_sun([1.0, -1.0, 0.0]);
        colour_at(&draw(&scene, &Camera::new([0.0, -6.0, 0.0], 90.0)), 80, 50) & 0xff
    };
    // Turned by 45° about Y and then stretched along X, the square faces (1, 0, 2).
    let (sin, cos) = 22.5f32.to_radians().sin_cos();
    let mut stretched = Gltf::new(json!([{ "children": [1], "scale": [2, 1, 1] }, { "mesh": 0 }]));
    stretched.clip("a").channel(1, "rotation", "STEP", &[0.0], &[0.0, sin, 0.0, cos]);
    let with_no_normals = brightness_of(&stretched);
    stretched.attribute("NORMAL", "VEC3", &[0.0, 0.0, 1.0].repeat(4));

    let mut morphed = one_square();
    let offsets = morphed.accessor("VEC3", &[0.0, 0.0, 0.5, 0.0, 0.0, -0.5].repeat(2));
    morphed.primitive()["targets"] = json!([{ "POSITION": offsets }]);
    morphed.clip("a").channel(0, "weights", "STEP", &[0.0], &[1.0]);

    let expected = 255.0 * (0.35 + 0.65 * 3.0 / 10f32.sqrt());
    for found in [with_no_normals, brightness_of(&stretched), brightness_of(&morphed)] {
        assert!((found as f32 - expected).abs() < 9.0, "{found} is not {expected}");
    }
}

#[test]
fn a_part_may_grow_from_nothing() {
    let mut gltf = Gltf::new(json!([{ "mesh": 0, "scale": [0, 0, 0] }]));
    gltf.clip("a").channel(0, "scale", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, 4.0, 4.0, 4.0]);
    assert!(gltf.after(0.5).cast([1.9, -5.0, 0.0], [0.0, 1.0, 0.0]).is_some());
}

#[test]
fn a_pointer_can_move_a_node_and_any_other_is_left_out() {
    let mut gltf = one_square();
    gltf.slide("a", 0, [0.0, 8.0], 1.0);
    let mut point_at = |pointer: &str| {
        let target =
            json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } });
        gltf.json["animations"][0]["channels"][0]["target"] = target;
        gltf.after(0.5)
    };
    let moved = point_at("/nodes/0/translation");
    assert_near([middle_x(&moved)], [4.0]);
    assert!(moved.warnings().is_empty());
    assert_mentions(
        &point_at("/materials/0/emissiveFactor").warnings()[0],
        &["a.glb", "left out", "materials"],
    );
}

#[test]
fn instances_are_placed_in_their_nodes_space_and_a_hidden_node_hides_its_children() {
    let hidden = json!({ "children": [2], "extensions": { "KHR_node_visibility": { "visible": false } } });
    let mut gltf = Gltf::new(
        json!([{ "mesh": 0, "scale": [2, 2, 2] }, hidden, { "mesh": 0, "translation": [99, 0, 0] }]),
    );
    let translations = gltf.accessor("VEC3", &[-5.0, 0.0, 0.0, 5.0, 0.0, 0.0]);
    let scales = gltf.accessor("VEC3", &[-1.0, 1.0, 1.0, 3.0, 1.0, 1.0]);
    let attributes = json!({ "TRANSLATION": translations, "SCALE": scales });
    gltf.json["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    let scene = gltf.scene();
    assert_near(x_range(&scene), [-12.0, 16.0]);
    let is_hit_from_the_front = |x| scene.cast([x, -5.0, 0.1], [0.0, 1.0, 0.0]).is_some();
    assert_eq!([-10.0, 0.0, 10.0].map(is_hit_from_the_front), [true, false, true]);
}

#[test]
fn a_small_part_far_from_the_origin_keeps_its_shape_as_it_moves() {
    let far_parent = json!({ "children": [1], "translation": [6_100_000.3, 300_000, -2_900_000] });
    let mut gltf = Gltf::new(json!([far_parent, { "mesh": 0, "scale": [0.05, 0.05, 0.05] }]));
    assert_near([gltf.bundle().model("a.glb").unwrap().area() as f32 * 100.0], [1.0]);
    gltf.slide("a", 1, [0.0, 0.1], 1.0);
    let [left, right] = x_range(&gltf.after(0.5));
    assert_near([right - left, left - x_range(&gltf.at_rest())[0]], [0.1, 0.05]);
}

#[test]
fn a_clip_is_chosen_by_its_name_or_its_number() {
    let mut gltf = one_square();
    gltf.slide("walk", 0, [1.0, 1.0], 1.0);
    gltf.slide("Walk", 0, [2.0, 2.0], 0.26);
    gltf.slide("", 0, [3.0, 3.0], 0.0);
    let model = gltf.bundle().model("a.glb").unwrap();
    assert_eq!(model.animations().collect::<Vec<_>>(), [("walk", 1..11), ("Walk", 11..14), ("2", 14..15)]);
    assert_eq!(model.animation_seconds("Walk"), Some(0.26));

    let playing = |name| load::Options::new().animation(name).scene_from(&gltf.bundle(), &["a.glb"]);
    let places = ["WALK", "Walk", "1", "2", "none"].map(|name| middle_x(&playing(name).unwrap()));
    assert_near(places, [1.0, 2.0, 2.0, 3.0, 0.0]);
    assert_mentions(&playing("3").unwrap_err().to_string(), &["a.glb", "no animation `3`", "walk, Walk, 2"]);
}

#[test]
fn a_damaged_channel_is_named_and_the_rest_still_plays() {
    let two_keys = [0.0, 1.0];
    for (interpolation, times, values, cause) in [
        ("LINEAR", &[1.0, 0.0][..], &[1.0; 6][..], "out of order"),
        ("LINEAR", &[0.0, f32::NAN], &[1.0; 6], "NaN"),
        ("LINEAR", &[], &[], "no keys"),
        ("LINEAR", &two_keys, &[f32::NAN; 6], "values is NaN"),
        ("CUBICSPLINE", &two_keys, &[1.0; 6], "2 values, where its 2 keys need 6"),
        ("SMOOTH", &two_keys, &[1.0; 6], "`SMOOTH`"),
    ] {
        let mut gltf = one_square();
        gltf.slide("a", 0, [0.0, 8.0], 1.0);
        gltf.channel(0, "scale", interpolation, times, values);
        let scene = gltf.after(0.5);
        assert_near(x_range(&scene), [3.0, 5.0]);
        assert_eq!(scene.warnings().len(), 1);
        assert_mentions(&scene.warnings()[0], &["a.glb", "animation 0, channel 1", cause]);
    }
}

#[test]
fn what_costs_the_file_nothing_is_counted_against_the_limits_first() {
    let zeros = |count: usize, shape: &str| json!({ "componentType": 5126, "count": count, "type": shape });
    let refusal = |gltf: &Gltf| {
        let mut error = String::new();
        let memory = allocation_counter::measure(|| error = gltf.error());
        assert!(memory.bytes_max < 32 << 20, "{} bytes were in use for: {error}", memory.bytes_max);
        error
    };

    let mut keys = one_square();
    keys.slide("a", 0, [0.0, 1.0], 1.0);
    keys.json["accessors"][1] = zeros(30_000_000, "SCALAR");
    assert_mentions(&refusal(&keys), &["a.glb", "a million keys"]);

    let mut targets = one_square();
    targets.json["accessors"][0] = zeros(900_000, "VEC3");
    targets.primitive()["targets"] = vec![json!({}); 50].into();
    assert_mentions(&refusal(&targets), &["a.glb", "mesh 0", "30 million vertices in all morph targets"]);

    let mut instances = one_square();
    let translations = push(&mut instances.json["accessors"], zeros(9_000_000, "VEC3"));
    let extension = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": translations } } });
    instances.json["nodes"][0]["extensions"] = extension;
    assert_mentions(&refusal(&instances), &["a.glb", "node 0", "instances"]);

    assert_mentions(&refusal(&skinned(&[([0.0; 4], [1.0; 4]); 9])), &["a.glb", "mesh 0", "32 joints"]);
}

#[test]
fn a_gltf_in_metres_among_rooms_is_told_its_scale() {
    let warnings = |keys: &str| {
        let room = "[[room]]\noutline = [[0, 0], [99, 0], [0, 99]]";
        let text = format!("format = 1\n{room}\n[[prop]]\nmodel = 'a.glb'\nat = [9, 9]\n{keys}");
        one_square().bundle().with("a.toml", text.into_bytes()).scene("a.toml").unwrap().warnings().to_vec()
    };
    assert_mentions(&warnings("")[0], &["a.toml", "line 5", "`a.glb`", "`scale = 32`"]);
    assert!(warnings("scale = 1").is_empty());
}

#[test]
fn mutated_rigs_never_panic() {
    let mut gltf = skinned(&[([0.0, 1.0, 2.0, 0.0], [0.5, 0.25, 0.25, 0.0])]);
    let offsets = gltf.accessor("VEC3", &[1.0, 2.0, 3.0].repeat(4));
    gltf.primitive()["targets"] = json!([{ "POSITION": offsets, "NORMAL": offsets }]);
    gltf.json["nodes"][1]["children"] = json!([2]);
    gltf.json["nodes"][3]["mesh"] = json!(0);
    gltf.json["nodes"][3]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "SCALE": offsets } } });
    gltf.slide("a", 1, [0.0, 5.0], 1.0);
    gltf.channel(0, "weights", "CUBICSPLINE", &[0.0, 0.5], &[0.0, 0.0, 1.0, 1.0, 1.0, 0.0]);
    gltf.channel(2, "rotation", "LINEAR", &[0.1, 0.3], &[turn(0.0), turn(90.0)].concat());
    gltf.channel(3, "scale", "STEP", &[0.0], &[2.0; 3]);
    survives_mutation("a.glb", &gltf.glb(), 6000, |path| load::scene(path));
}
