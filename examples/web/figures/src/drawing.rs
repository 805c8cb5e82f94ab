//! The two panels that a figure draws on, and the colours and shapes that all figures use.

use std::f32::consts::TAU;

use finesine::xray::Recording;
use finesine::{Camera, Canvas, Frame, Renderer, Scene, Stats};
use glam::Vec2;

/// The width of a panel, in pixels.
pub const WIDTH: usize = 352;
/// The height of a panel, in pixels.
pub const HEIGHT: usize = 256;
pub const PANEL_CENTRE: Vec2 = Vec2::new(WIDTH as f32 / 2.0, HEIGHT as f32 / 2.0);

const BACKDROP: u32 = 0x14_16_20;
pub const DIM: u32 = 0x2c_30_40;
pub const GREY: u32 = 0x70_78_90;
pub const WHITE: u32 = 0xf0_ec_e0;
pub const YELLOW: u32 = 0xff_c8_48;
pub const BLUE: u32 = 0x58_a0_e8;
pub const GREEN: u32 = 0x60_c8_78;
pub const RED: u32 = 0xe8_60_58;

/// What a figure's function reads and draws on.
pub struct Drawing<'a> {
    pub scene: &'a mut Scene,
    pub renderer: &'a mut Renderer,
    /// The places of the handles, in the pixels of the first panel.
    pub handles: Vec<Vec2>,
    /// The values of the sliders.
    pub sliders: Vec<i32>,
    pub left: Frame,
    pub right: Frame,
    /// Whether the camera on a plan is outside every sector. There is then no picture to show.
    pub is_outside: bool,
}

impl Drawing<'_> {
    /// Renders the scene into the second panel.
    pub fn render(&mut self, camera: &Camera) -> Stats {
        self.renderer.render(self.scene, camera, &mut self.right)
    }
}

/// Renders a scene at the size of a panel, and keeps every step of the work.
pub fn record<'a>(renderer: &mut Renderer, scene: &'a Scene, camera: &Camera) -> Recording<'a> {
    Recording::new(renderer, scene, camera, WIDTH, HEIGHT).expect("a panel is small")
}

pub fn blank(width: usize) -> Frame {
    let mut frame = Frame::new(width, HEIGHT).expect("a panel has a valid size");
    frame.canvas().fill([0, 0], [width as i32, HEIGHT as i32], BACKDROP);
    frame
}

/// The column and the row of each pixel of a panel, in the order of [`Frame::pixels`].
pub fn positions() -> impl Iterator<Item = [i32; 2]> {
    (0..HEIGHT as i32).flat_map(|y| (0..WIDTH as i32).map(move |x| [x, y]))
}

/// Packs red, green and blue as `0x00RRGGBB`.
pub fn rgb([red, green, blue]: [u8; 3]) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}

/// Draws a line that is one pixel wide.
pub fn segment(canvas: &mut Canvas, from: Vec2, to: Vec2, colour: u32) {
    canvas.line(from.into(), to.into(), 1, colour);
}

/// Draws lines from each point to the next, and from the last back to the first.
pub fn outline(canvas: &mut Canvas, points: &[Vec2], colour: u32) {
    for (index, &from) in points.iter().enumerate() {
        let to = points[(index + 1) % points.len()];
        segment(canvas, from, to, colour);
    }
}

pub fn rectangle(canvas: &mut Canvas, top_left: Vec2, bottom_right: Vec2, colour: u32) {
    let top_right = top_left.with_x(bottom_right.x);
    let bottom_left = top_left.with_y(bottom_right.y);
    outline(canvas, &[top_left, top_right, bottom_right, bottom_left], colour);
}

pub fn circle(canvas: &mut Canvas, centre: Vec2, radius: f32, colour: u32) {
    const CORNERS: usize = 24;
    let rim: [Vec2; CORNERS] = std::array::from_fn(|corner| {
        let angle = corner as f32 * TAU / CORNERS as f32;
        centre + Vec2::from_angle(angle) * radius
    });
    outline(canvas, &rim, colour);
}

pub fn dot(canvas: &mut Canvas, centre: Vec2, colour: u32) {
    let top_left = (centre - 2.0).round().as_ivec2();
    canvas.fill(top_left.into(), [5, 5], colour);
}
