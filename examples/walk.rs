//! The built-in scene, with rooms, meshes and voxels in one frame. You carry a lamp.

use finesine::window::Viewer;
use finesine::{Light, load};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut viewer = Viewer::open("walk - finesine", load::built_in())?;
    let mut lamp = Light::new([0.0; 3], 280.0);
    lamp.brightness = 0.0;
    let lamp = viewer.scene.add_light(lamp);
    viewer.caption = "L lamp".into();

    while viewer.next_frame()? {
        let (eye, is_toggled) = (viewer.camera().position, viewer.pressed('L'));
        let lamp = viewer.scene.light_mut(lamp);
        lamp.position = eye;
        if is_toggled {
            lamp.brightness = 1.0 - lamp.brightness;
        }
    }
    Ok(())
}
