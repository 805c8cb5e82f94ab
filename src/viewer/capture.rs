//! Saves screenshots and camera paths in the current folder, without overwriting any file.

use std::io::{self, Write};
use std::path::Path;

use glam::Vec3;

use crate::frame::Frame;
use crate::save;
use crate::view::Camera;

/// The sample rate of a recorded path. `render --path` plays it at the same rate by default.
const POSES_PER_SECOND: f32 = 25.0;

/// Saves under the first free name, and returns a message for the screen.
fn save_numbered(extension: &str, write: impl FnOnce(&str) -> io::Result<()>) -> String {
    let name = (1..)
        .map(|number| format!("finesine-{number:03}.{extension}"))
        .find(|name| Path::new(name).symlink_metadata().is_err())
        .unwrap_or_default();
    write(&name).map_or_else(|error| error.to_string(), |()| format!("Saved {name}"))
}

pub fn screenshot(pixels: &[u32], width: usize) -> String {
    save_numbered("png", |name| {
        let mut frame = Frame::new(width, pixels.len() / width).map_err(io::Error::other)?;
        frame.parts().0.copy_from_slice(pixels);
        save::picture(&frame, name)
    })
}

/// Records a camera path. Dropping it saves the path, so that closing the window loses nothing.
pub struct PathRecorder {
    poses: Vec<Camera>,
    latest: Camera,
    /// The time from the latest frame until the next pose is due.
    seconds_to_go: f32,
}

impl PathRecorder {
    pub fn start(camera: Camera) -> Self {
        Self { poses: vec![camera], latest: camera, seconds_to_go: POSES_PER_SECOND.recip() }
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
        save_numbered("txt", |name| save::camera_path(&std::mem::take(&mut self.poses), name))
    }
}

impl Drop for PathRecorder {
    fn drop(&mut self) {
        if !self.poses.is_empty() {
            let _ = writeln!(io::stderr(), "{}", self.finish());
        }
    }
}
