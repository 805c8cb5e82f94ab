//! Times the built-in scene along a camera path, as `finesine bench --fps` does, for `measure.ts` to compare with that.

use finesine::{Camera, Frame, Renderer, load, play};
use serde_json::{Value, json};

use crate::browser::milliseconds;

/// Loads the scene and draws each pose once. A pose is `x y z yaw pitch`, and the reply's times are in milliseconds.
pub fn time_path(poses: &[[f32; 5]], [width, height]: [usize; 2], fps: f32) -> Value {
    let mut frame = Frame::new(width, height).expect("the page asks only for sizes that a frame can have");
    let mut renderer = Renderer::new();

    let start = milliseconds();
    let mut scene = load::built_in();
    renderer.render(&scene, &scene.start(), &mut frame);
    let first_frame_ms = milliseconds() - start;

    let mut frame_ms = Vec::new();
    for &[x, y, z, yaw, pitch] in poses {
        let mut camera = Camera::new([x, y, z], yaw);
        camera.pitch = pitch;
        let start = milliseconds();
        renderer.render(&scene, &camera, &mut frame);
        frame_ms.push(milliseconds() - start);
        play::advance(&mut scene, fps.recip(), Some(camera.position));
    }
    json!({ "firstFrameMs": first_frame_ms, "frameMs": frame_ms })
}
