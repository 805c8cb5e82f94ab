//! The screen that you draw on, and the camera that you draw for.

use crate::vector::Vec3;
use crate::world::World;

/// Every week ends in a function of this type.
pub type Draw = fn(&mut Screen, &World, &Camera);

/// Nothing nearer than this depth is drawn: the near plane.
pub const NEAR: f32 = 4.0;

/// Each list holds the pixels row by row from the top left, so pixel `(x, y)` is at `y * width + x`.
#[derive(Clone, PartialEq)]
pub struct Screen {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// The framebuffer. Each pixel is an index into the palette, and 0 at first.
    pub pixels: Vec<u8>,
    /// The depth buffer. Each depth is infinite at first.
    pub depths: Vec<f32>,
    /// How many times [`Screen::set`] has written each pixel.
    pub writes: Vec<u32>,
}

impl Screen {
    /// An empty screen. Your `draw` gets a new one for every frame.
    pub fn new(width: usize, height: usize) -> Self {
        let count = width * height;
        Self {
            width,
            height,
            pixels: vec![0; count],
            depths: vec![f32::INFINITY; count],
            writes: vec![0; count],
        }
    }

    /// Writes a pixel's palette index and its depth. It makes no depth test.
    #[inline]
    #[track_caller]
    pub fn set(&mut self, x: usize, y: usize, colour: u8, depth: f32) {
        let index = self.index(x, y);
        self.pixels[index] = colour;
        self.depths[index] = depth;
        self.writes[index] += 1;
    }

    /// The depth that a pixel has so far.
    #[inline]
    #[track_caller]
    pub fn depth(&self, x: usize, y: usize) -> f32 {
        self.depths[self.index(x, y)]
    }

    #[inline]
    #[track_caller]
    fn index(&self, x: usize, y: usize) -> usize {
        assert!(
            x < self.width && y < self.height,
            "pixel ({x}, {y}) is outside a screen of {}x{}",
            self.width,
            self.height
        );
        y * self.width + x
    }
}

/// Where the viewer is and where they look.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    /// The position of the eye, in world space.
    pub eye: Vec3,
    /// The turn counter-clockwise from east, in radians.
    pub yaw: f32,
    /// The tilt above the horizon, in radians. It is 0 in weeks 3 to 6.
    pub pitch: f32,
    /// The field of view from the left edge of the screen to the right one, in radians.
    pub fov: f32,
}
