//! The random values that cases are made of.

use given::{Camera, Prop, Screen, Vec2, Vec3, View, vec2, vec3};

/// Random numbers, by the SplitMix64 formula.
pub struct Random {
    state: u64,
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    /// A number from 0 up to `end`.
    pub fn below(&mut self, end: usize) -> usize {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % end as u64) as usize
    }

    /// A number from `low` up to `end`.
    pub fn int(&mut self, low: i32, end: i32) -> i32 {
        low + self.below((end - low) as usize) as i32
    }

    pub fn byte(&mut self) -> u8 {
        self.below(256) as u8
    }

    /// Any palette index but 0, so that it shows on an empty screen.
    pub fn colour(&mut self) -> u8 {
        1 + self.below(255) as u8
    }

    /// A number of at most three decimal places, so that a failing case is easy to read.
    pub fn float(&mut self, low: f32, high: f32) -> f32 {
        self.int((low * 1000.0) as i32, (high * 1000.0) as i32) as f32 / 1000.0
    }

    /// Any angle, with some beyond half a turn each way.
    pub fn angle(&mut self) -> f32 {
        self.float(-4.0, 4.0)
    }

    /// A vector whose parts are within `limit` of 0.
    pub fn vec2(&mut self, limit: f32) -> Vec2 {
        vec2(self.float(-limit, limit), self.float(-limit, limit))
    }

    /// A vector whose parts are whole numbers from `low` up to `end`.
    pub fn whole_vec2(&mut self, low: i32, end: i32) -> Vec2 {
        vec2(self.int(low, end) as f32, self.int(low, end) as f32)
    }

    /// A vector whose parts are within `limit` of 0.
    pub fn vec3(&mut self, limit: f32) -> Vec3 {
        self.vec2(limit).with_z(self.float(-limit, limit))
    }

    /// An empty screen whose height is even.
    pub fn screen(&mut self) -> Screen {
        Screen::new(90 + self.below(50), 2 * (30 + self.below(15)))
    }

    /// A camera that looks any way, with its pitch within `tilt` of level.
    pub fn camera(&mut self, eye: Vec3, tilt: f32) -> Camera {
        let yaw = self.angle();
        let pitch = tilt * self.float(-1.0, 1.0);
        let fov = self.float(0.9, 2.0);
        Camera { eye, yaw, pitch, fov }
    }

    /// A point within `limit` of the plan's origin, and between the grid's floor and its ceiling.
    pub fn eye(&mut self, limit: f32) -> Vec3 {
        self.vec2(limit).with_z(self.float(8.0, 56.0))
    }

    /// A view from anywhere, on a screen of any size.
    pub fn view(&mut self, tilt: f32) -> View {
        let eye = self.eye(300.0);
        let camera = self.camera(eye, tilt);
        let width = 100 + self.below(300);
        let height = 2 * (40 + self.below(80));
        answers::week02::view(&camera, width, height)
    }

    /// A view from this eye, on this screen.
    pub fn view_on(&mut self, screen: &Screen, eye: Vec3, tilt: f32) -> View {
        answers::week02::view(&self.camera(eye, tilt), screen.width, screen.height)
    }

    /// A camera that sees about what this one does.
    pub fn near(&mut self, camera: &Camera) -> Camera {
        let yaw = camera.yaw + self.float(-0.25, 0.25);
        let pitch = camera.pitch + self.float(-0.25, 0.25);
        let fov = camera.fov + self.float(-0.25, 0.25);
        let eye = camera.eye + self.vec3(15.0);
        Camera { eye, yaw, pitch, fov }
    }

    /// A level camera in the maze, near this one, that looks any way.
    pub fn in_maze(&mut self, camera: &Camera) -> Camera {
        let eye = camera.eye + vec3(0.0, 0.0, -8.0) + self.vec3(15.0);
        self.camera(eye, 0.0)
    }

    /// A factor for each axis.
    pub fn scale(&mut self) -> Vec3 {
        vec3(self.float(0.3, 4.0), self.float(0.3, 4.0), self.float(0.3, 4.0))
    }

    /// Three barycentric weights, which add up to 1.
    pub fn weights(&mut self) -> [f32; 3] {
        let Vec3 { x, y, z } = self.scale();
        [x, y, z].map(|share| share / (x + y + z))
    }

    /// A prop anywhere, turned any way. Unless it `is_stretched`, it has the same scale on every axis.
    pub fn prop(&mut self, is_stretched: bool) -> Prop {
        let mut scale = self.scale();
        if !is_stretched {
            scale = vec3(scale.x, scale.x, scale.x);
        }
        Prop { mesh: 0, texture: 0, scale, yaw: self.angle(), position: self.vec3(300.0) }
    }
}
