//! Screenshots and recorded camera paths.

use std::io::{self, Write};
use std::path::Path;

use glam::Vec3;

use crate::frame::Frame;
use crate::save;
use crate::view::Camera;

/// The sample rate of a recorded path. `render --path` plays it at the same rate by default.
const POSES_PER_SECOND: f32 = 25.0;

/// Saves a file, given its extension and its bytes, and returns its name.
pub type Save = fn(&str, &[u8]) -> io::Result<String>;

/// Saves in the current folder under the first free name, so that no file is overwritten.
pub fn save_numbered(extension: &str, bytes: &[u8]) -> io::Result<String> {
    let name = (1..)
        .map(|number| format!("finesine-{number:03}.{extension}"))
        .find(|name| Path::new(name).symlink_metadata().is_err())
        .unwrap_or_default();
    save::write_atomically(Path::new(&name), |out| out.write_all(bytes)).map(|()| name)
}

fn message_for(saved: io::Result<String>) -> String {
    saved.map_or_else(|error| error.to_string(), |name| format!("Saved {name}"))
}

/// Returns a message for the screen.
pub fn screenshot(pixels: &[u32], width: usize, save: Save) -> String {
    message_for(Frame::new(width, pixels.len() / width).map_err(io::Error::other).and_then(|mut frame| {
        frame.parts().0.copy_from_slice(pixels);
        save("png", &save::encode_picture(&frame, image::ImageFormat::Png)?)
    }))
}

/// Records a camera path. Dropping it saves the path, so that closing the window loses nothing.
pub struct PathRecorder {
    poses: Vec<Camera>,
    latest: Camera,
    /// The time from the latest frame until the next pose is due.
    seconds_to_go: f32,
    save: Save,
}

impl PathRecorder {
    pub fn start(camera: Camera, save: Save) -> Self {
        Self { poses: vec![camera], latest: camera, seconds_to_go: POSES_PER_SECOND.recip(), save }
    }

    /// Resamples the camera at a fixed rate. Frame times vary, so each pose is interpolated between two frames.
    pub fn follow(&mut self, camera: Camera, seconds: f32) {
        while self.seconds_to_go <= seconds {
            let (from, part) = (self.latest, self.seconds_to_go / seconds);
            self.poses.push(Camera {
                position: Vec3::from(from.position).lerp(camera.position.into(), part).into(),
                yaw: from.yaw + ((camera.yaw - from.yaw + 180.0).rem_euclid(360.0) - 180.0) * part,
                pitch: from.pitch + (camera.pitch - from.pitch) * part,
                ..camera
            });
            self.seconds_to_go += POSES_PER_SECOND.recip();
        }
        (self.latest, self.seconds_to_go) = (camera, self.seconds_to_go - seconds);
    }

    pub fn seconds(&self) -> f32 {
        self.poses.len() as f32 / POSES_PER_SECOND
    }

    pub fn finish(&mut self) -> String {
        message_for((self.save)("txt", save::encode_camera_path(&std::mem::take(&mut self.poses)).as_bytes()))
    }
}

impl Drop for PathRecorder {
    fn drop(&mut self) {
        if !self.poses.is_empty() {
            let _ = writeln!(io::stderr(), "{}", self.finish());
        }
    }
}
