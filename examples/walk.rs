//! The built-in scene, with sectors, meshes and voxels in one frame. You carry a point light.

use finesine::window::Viewer;
use finesine::{Light, load};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut viewer = Viewer::open("walk - finesine", load::built_in())?;
    let mut light = Light::new([0.0; 3], 280.0);
    light.brightness = 0.0;
    let light_id = viewer.scene.add_light(light);
    viewer.caption = "L lamp".into();

    let mut is_on = false;
    while viewer.next_frame()? {
        if viewer.pressed('L') {
            is_on = !is_on;
        }
        let eye = viewer.camera().position;
        let light = viewer.scene.light_mut(light_id);
        light.position = eye;
        light.brightness = if is_on { 1.0 } else { 0.0 };
    }
    Ok(())
}
