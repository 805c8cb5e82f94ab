//! Frustum culling of 20x20x20 meshes. Most are rejected by their bounding spheres, before any vertex is transformed.
//!
//! Press 5 to turn culling off. The picture stays the same, but the frame takes longer.
//! Press Z to freeze the camera, and fly out to see what it rejected.

use finesine::window::Viewer;
use finesine::{Camera, Prop, Scene, load};

const SIDE: u16 = 20;
const SPACING: f32 = 120.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut scene = Scene::new();
    let urn = scene.add_model(load::built_in_model("urn")?);
    let crystal = scene.add_model(load::built_in_model("crystal")?);
    for z in 0..SIDE {
        for y in 0..SIDE {
            for x in 0..SIDE {
                let model = if (x + y + z) % 2 == 0 { urn } else { crystal };
                let position = [x, y, z].map(|cell| f32::from(cell) * SPACING);
                // Each prop is turned a little further than the one before.
                let number = (z * SIDE + y) * SIDE + x;
                scene.add_prop(Prop::new(model, position).turned(f32::from(number) * 37.0));
            }
        }
    }

    let mut viewer = Viewer::open("culling - finesine", scene)?;
    let eye = [9.4, 9.5, 9.6].map(|cell| cell * SPACING);
    let mut camera = Camera::new(eye, 20.0);
    camera.fov = 70.0;
    viewer.set_camera(camera);

    while viewer.next_frame()? {
        let stats = viewer.stats();
        viewer.caption = format!(
            "5 culling   Z freeze\n{} of {} props kept\n{} triangles projected",
            stats.props_kept, stats.props, stats.triangles
        );
    }
    Ok(())
}
