//! The camera, and the view axes and focal lengths that are computed from it.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3};

use crate::math::{Angle, clamp_or};
use crate::probe::Overrides;

/// A perspective camera. Z is up, X is east and Y is north.
///
/// The renderer clamps a value that is out of range, and replaces NaN with the default.
///
/// ```
/// let mut camera = finesine::Camera::new([0.0, -100.0, 41.0], 90.0);
/// camera.pitch = -10.0;
/// camera.fov = 75.0;
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The eye's position in world space.
    pub position: [f32; 3],
    /// Degrees counter-clockwise from east.
    pub yaw: f32,
    /// Degrees above the horizon. In a scene with a map it is clamped to ±80.
    pub pitch: f32,
    /// The horizontal field of view in degrees, within [`Camera::FOV_RANGE`]. 90 by default.
    pub fov: f32,
    /// A pixel's height over its width, within [`Camera::PIXEL_ASPECT_RANGE`].
    /// 1 by default; 1.2 is a 320x200 monitor.
    pub pixel_aspect: f32,
    /// The near plane: the depth at which meshes are clipped. By default, a 4096th of each mesh's radius.
    pub near: Option<f32>,
}

impl Camera {
    /// The fields of view that can be drawn.
    pub const FOV_RANGE: RangeInclusive<f32> = 1.0..=175.0;
    /// The pixel aspects that can be drawn.
    pub const PIXEL_ASPECT_RANGE: RangeInclusive<f32> = 0.1..=10.0;

    /// The steepest pitch in a scene with a map, in degrees.
    pub(crate) const MAX_SHEAR_PITCH: f32 = 80.0;
    const DEFAULT_FOV: f32 = 90.0;

    /// A level camera with the default field of view.
    pub fn new(position: [f32; 3], yaw: f32) -> Self {
        Self { position, yaw, pitch: 0.0, fov: Self::DEFAULT_FOV, pixel_aspect: 1.0, near: None }
    }
}

/// How a view looks up and down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tilt {
    /// Y-shearing: the horizon moves up or down, so that walls stay vertical on the screen.
    Shear,
    /// The camera rotates.
    Turn,
}

/// A camera's world-space axes and projection, for one frame.
///
/// A point at `d` from the eye has depth `d·forward` and lands on the screen at
/// `centre + focal * (d·right, -d·up) / depth`.
#[derive(Clone, Copy, Debug)]
pub struct CameraView {
    pub eye: Vec3,
    pub yaw: Angle,
    pub right: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
    /// The horizontal and vertical focal lengths, in pixels.
    pub focal: Vec2,
    /// The screen position of `forward`, in pixels. Under shear, its `y` is the horizon.
    pub centre: Vec2,
    /// The frame's width in pixels.
    pub width: usize,
    /// The frame's height in pixels.
    pub height: usize,
    /// The depth of the near plane, if the camera sets one.
    pub near: Option<f32>,
}

impl CameraView {
    pub fn new(camera: &Camera, width: usize, height: usize, tilt: Tilt, overrides: &Overrides) -> Self {
        /// The eye is kept this near the origin, so that the square of a distance fits an `f32`.
        const MAX_COORDINATE: f32 = 1e15;
        let eye =
            Vec3::from(camera.position.map(|part| clamp_or(part, -MAX_COORDINATE..=MAX_COORDINATE, 0.0)));
        let direction = |angle| Vec2::from(overrides.direction(angle));
        let yaw = Angle::from_degrees(camera.yaw);
        let heading = direction(yaw);
        let right = Vec3::new(heading.y, -heading.x, 0.0);

        let half_fov = clamp_or(camera.fov, Camera::FOV_RANGE, Camera::DEFAULT_FOV).to_radians() / 2.0;
        let pixel_aspect = clamp_or(camera.pixel_aspect, Camera::PIXEL_ASPECT_RANGE, 1.0);
        let focal_across = (width as f64 / 2.0 / f64::from(half_fov).tan()) as f32;
        let focal = Vec2::new(focal_across, focal_across / pixel_aspect);

        let mut centre = Vec2::new(width as f32, height as f32) / 2.0;
        let forward = match tilt {
            Tilt::Shear => {
                let pitch = clamp_or(camera.pitch, -Camera::MAX_SHEAR_PITCH..=Camera::MAX_SHEAR_PITCH, 0.0);
                let rise = direction(Angle::from_degrees(pitch));
                centre.y += focal.y * rise.y / rise.x;
                heading.extend(0.0)
            }
            Tilt::Turn => {
                let rise = direction(Angle::from_degrees(camera.pitch));
                (heading * rise.x).extend(rise.y)
            }
        };
        let up = if tilt == Tilt::Shear { Vec3::Z } else { right.cross(forward) };
        let near = camera.near.filter(|near| *near > 0.0);
        Self { eye, yaw, right, up, forward, focal, centre, width, height, near }
    }

    /// How far the centre of column `x` is to the right of the middle of the frame, in pixels.
    #[inline(always)]
    pub fn column_offset(&self, x: usize) -> f32 {
        x as i32 as f32 + (0.5 - self.centre.x)
    }

    /// The level ray of column `x`, one unit long along the view axis.
    #[inline(always)]
    pub fn column_ray(&self, x: usize) -> Vec3 {
        self.forward + self.right * (self.column_offset(x) / self.focal.x)
    }

    /// The ray through a point of the screen, one unit long along the view axis.
    pub fn ray(&self, point: Vec2) -> Vec3 {
        let slope = (point - self.centre) / self.focal;
        self.forward + self.right * slope.x - self.up * slope.y
    }
}
