//! Props and sprites that are fixed to the view.

use finesine::play::Body;
use finesine::xray::{Recording, View};
use finesine::{Camera, Light, Model, Prop, Renderer, Scene, Sprite, Target, Vertex, Volume};

use super::{eastwards, green_picture, green_pixels};
use crate::support::{colour_at, draw, hall, rectangle};

/// A mesh, a voxel model or a sprite, each green, solid and in the lower right of the view.
const KINDS: [fn(&mut Scene); 3] = [add_mesh, add_voxels, add_sprite];
/// A pixel that each of those covers.
const COVERED: [usize; 2] = [104, 74];

fn add_prop(scene: &mut Scene, model: Model) {
    let mut prop = Prop::new(scene.add_model(model), [40.0, -12.0, -16.0]);
    prop.viewmodel = true;
    prop.two_sided = true;
    prop.solid = true;
    scene.add_prop(prop);
}

fn add_mesh(scene: &mut Scene) {
    let corners = [[0.0, 6.0, 0.0], [0.0, -6.0, 0.0], [0.0, 0.0, 12.0]].map(Vertex::new);
    add_prop(scene, Model::from_vertices(&corners, &[[0, 1, 2]], Some(&green_picture())).unwrap());
}

fn add_voxels(scene: &mut Scene) {
    let mut volume = Volume::from_fn([8; 3], |_| 1).unwrap();
    volume.set_colour(1, [0, 255, 0]);
    add_prop(scene, volume.into());
}

fn add_sprite(scene: &mut Scene) {
    let mut sprite = Sprite::new(scene.add_sheet(&green_picture(), 1, 1).unwrap(), [40.0, -12.0, -16.0]);
    sprite.viewmodel = true;
    sprite.radius = 8.0;
    scene.add_sprite(sprite);
}

#[test]
fn a_viewmodel_keeps_its_pixels_at_any_pitch_against_a_wall_and_before_a_mirror() {
    for add in KINDS {
        let mut blueprint = hall();
        blueprint.add("mirror").set("path", [[-256, -256], [-256, 256]]);
        let mut scene = blueprint.build().unwrap();
        add(&mut scene);
        let expected = green_pixels(&scene, &eastwards());
        assert!(expected.contains(&COVERED));

        for (x, yaw, pitch) in [(0.0, 77.0, 80.0), (0.0, 0.0, -40.0), (250.0, 0.0, 0.0), (-200.0, 180.0, 0.0)]
        {
            let mut camera = Camera::new([x, 0.0, 41.0], yaw);
            camera.pitch = pitch;
            assert!(green_pixels(&scene, &camera) == expected, "from {camera:?}");
        }
        let recording = Recording::new(&mut Renderer::new(), &scene, &eastwards(), 160, 100).unwrap();
        assert!(recording.explain(COVERED[0], COVERED[1]).unwrap().depth <= 40.1);
        for &view in View::ALL {
            recording.draw(view, &mut recording.frame().clone().canvas());
        }
    }
}

#[test]
fn a_viewmodel_is_lit_by_the_eyes_room_and_by_the_lamps_that_the_eye_sees() {
    for add in KINDS {
        let green_with = |light: i32, lamp: Option<[f32; 3]>| {
            let mut blueprint = hall();
            blueprint.room(&rectangle([90.0; 2], [110.0; 2])).set("light", light);
            blueprint.pillar(&rectangle([60.0, 50.0], [140.0, 60.0]));
            let mut scene = blueprint.build().unwrap();
            add(&mut scene);
            if let Some(position) = lamp {
                scene.add_light(Light::new(position, 400.0));
            }
            let frame = draw(&scene, &Camera::new([100.0, 100.0, 41.0], 90.0));
            colour_at(&frame, COVERED[0], COVERED[1]) >> 8 & 0xff
        };
        let dark = green_with(16, None);
        assert!(green_with(255, None) > dark + 60);
        assert!(green_with(16, Some([100.0, 70.0, 41.0])) > dark + 60);
        assert!(green_with(16, Some([100.0, 30.0, 41.0])) < dark + 20);
    }
}

#[test]
fn nothing_in_the_world_meets_a_viewmodel() {
    for add in KINDS {
        let mut blueprint = finesine::load::Blueprint::new();
        blueprint.room(&rectangle([-256.0; 2], [256.0; 2])).set("floor", -16);
        let mut scene = blueprint.build().unwrap();
        add(&mut scene);
        let hit = scene.cast([0.0, -12.0, -12.0], [1.0, 0.0, 0.0]).unwrap();
        assert!(matches!(hit.target, Target::Wall(..)));

        let mut body = Body::new([0.0, -12.0, -16.0], 4.0, 8.0);
        body.velocity = [400.0, 0.0, 0.0];
        body.step(&mut scene, 0.25);
        assert!(body.position()[0] > 99.0);

        let camera = Camera::new([-40.0, 0.0, 10.0], 0.0);
        let with_no_blobs = draw(&scene, &camera);
        scene.set_blob_shadows(true);
        assert!(draw(&scene, &camera).pixels() == with_no_blobs.pixels());

        for id in scene.props() {
            scene.remove_prop(id);
        }
        for id in scene.sprites() {
            scene.remove_sprite(id);
        }
        assert_eq!(green_pixels(&scene, &camera).len(), 0);
    }
}
