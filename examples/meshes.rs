//! Meshes lit at their vertices, by the sun and by a light that circles them.

use finesine::window::Viewer;
use finesine::{Camera, Light, Prop, Scene, Shading, Volume, load};

const SHADINGS: [Shading; 3] = [Shading::Gouraud, Shading::Flat, Shading::Wireframe];

/// The name of each built-in model, and its place on the floor.
const STATUES: [(&str, [f32; 2]); 5] = [
    ("urn", [-130.0, -20.0]),
    ("knot", [-70.0, -50.0]),
    ("fountain", [0.0, 60.0]),
    ("armillary", [70.0, -50.0]),
    ("crystal", [130.0, -20.0]),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut scene = Scene::new();
    let mut statues = Vec::new();
    for (name, [x, y]) in STATUES {
        let model = scene.add_model(load::built_in_model(name)?);
        let mut statue = Prop::new(model, [x, y, 0.0]);
        statue.highlight = 0.5;
        statues.push(scene.add_prop(statue));
    }

    let checker = |[x, y, _]: [u32; 3]| if (x + y) % 2 == 0 { 1 } else { 2 };
    let mut floor = Volume::from_fn([20, 14, 1], checker)?;
    floor.set_colour(1, [70, 80, 110]);
    floor.set_colour(2, [150, 150, 160]);
    let floor = scene.add_model(floor.into());
    scene.add_prop(Prop::new(floor, [0.0, 10.0, -18.0]).scaled(18.0));

    scene.set_ambient(0.15);
    scene.set_sun([-1.0, -0.3, 0.35]);
    let light = scene.add_light(Light::new([0.0; 3], 220.0));

    let mut viewer = Viewer::open("meshes - finesine", scene)?;
    let mut camera = Camera::new([0.0, -270.0, 110.0], 90.0);
    camera.pitch = -16.0;
    camera.fov = 70.0;
    viewer.set_camera(camera);

    let mut shading = 0;
    while viewer.next_frame()? {
        if viewer.pressed('G') {
            shading = (shading + 1) % SHADINGS.len();
        }
        let seconds = viewer.seconds();
        viewer.scene.light_mut(light).position = [seconds.cos() * 130.0, seconds.sin() * 110.0, 60.0];
        for &id in &statues {
            let mut statue = viewer.scene.prop(id).turned(seconds * 20.0);
            statue.shading = SHADINGS[shading];
            viewer.scene.set_prop(id, statue);
        }
        viewer.caption = format!("G shading: {:?}", SHADINGS[shading]);
    }
    Ok(())
}
