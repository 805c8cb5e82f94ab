//! Screenshots and recorded camera paths.

use std::io::{self, Write};
use std::path::Path;

use glam::Vec3;

use crate::frame::Frame;
use crate::save;
use crate::view::Camera;

/// The sample rate of a recorded path. `render --path` plays it at the same rate by default.
const POSES_PER_SECOND: f32 = 25.0;
const SECONDS_PER_POSE: f32 = 1.0 / POSES_PER_SECOND;

/// Saves a file, given its extension and its bytes, and returns its name.
pub type SaveFile = fn(&str, &[u8]) -> io::Result<String>;

/// Saves in the current folder under the first free name, so that no file is overwritten.
pub fn save_numbered(extension: &str, bytes: &[u8]) -> io::Result<String> {
    let mut number = 1;
    loop {
        let name = format!("finesine-{number:03}.{extension}");
        let path = Path::new(&name);
        let is_taken = path.symlink_metadata().is_ok();
        if !is_taken {
            save::write_atomically(path, |out| out.write_all(bytes))?;
            return Ok(name);
        }
        number += 1;
    }
}

fn message_for(saved: io::Result<String>) -> String {
    match saved {
        Ok(name) => format!("Saved {name}"),
        Err(error) => error.to_string(),
    }
}

/// Saves rows of pixels as a picture, and returns a message for the screen.
pub fn screenshot(pixels: &[u32], width: usize, save_file: SaveFile) -> String {
    let saved = encode_png(pixels, width).and_then(|bytes| save_file("png", &bytes));
    message_for(saved)
}

fn encode_png(pixels: &[u32], width: usize) -> io::Result<Vec<u8>> {
    let height = pixels.len() / width;
    let mut frame = Frame::new(width, height).map_err(io::Error::other)?;
    let (frame_pixels, _) = frame.parts();
    frame_pixels.copy_from_slice(pixels);
    save::encode_png(&frame)
}

/// Records a camera path. Dropping it saves the path, so that closing the window loses nothing.
pub struct PathRecorder {
    poses: Vec<Camera>,
    /// The camera of the latest frame.
    latest: Camera,
    /// The time from the latest frame until the next pose is due.
    seconds_to_go: f32,
    save_file: SaveFile,
}

impl PathRecorder {
    pub fn start(camera: Camera, save_file: SaveFile) -> Self {
        Self { poses: vec![camera], latest: camera, seconds_to_go: SECONDS_PER_POSE, save_file }
    }

    /// Resamples the camera at a fixed rate. Frame times vary, so each pose is interpolated between two frames.
    pub fn follow(&mut self, camera: Camera, seconds: f32) {
        while self.seconds_to_go <= seconds {
            let fraction = self.seconds_to_go / seconds;
            self.poses.push(camera_between(self.latest, camera, fraction));
            self.seconds_to_go += SECONDS_PER_POSE;
        }
        self.latest = camera;
        self.seconds_to_go -= seconds;
    }

    /// The length of the path so far.
    pub fn seconds(&self) -> f32 {
        self.poses.len() as f32 / POSES_PER_SECOND
    }

    /// Saves the path, and returns a message for the screen.
    pub fn finish(&mut self) -> String {
        let text = save::encode_camera_path(&self.poses);
        self.poses.clear();
        message_for((self.save_file)("txt", text.as_bytes()))
    }
}

impl Drop for PathRecorder {
    fn drop(&mut self) {
        if !self.poses.is_empty() {
            let message = self.finish();
            let _ = writeln!(io::stderr(), "{message}");
        }
    }
}

/// The camera that is `fraction` of the way between two others. It turns the shorter way round.
fn camera_between(from: Camera, to: Camera, fraction: f32) -> Camera {
    let position = Vec3::from(from.position).lerp(to.position.into(), fraction);
    let turn = (to.yaw - from.yaw + 180.0).rem_euclid(360.0) - 180.0;
    let yaw = from.yaw + turn * fraction;
    let pitch = from.pitch + (to.pitch - from.pitch) * fraction;
    Camera { position: position.into(), yaw, pitch, ..to }
}
