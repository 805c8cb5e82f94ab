//! The course's live figures, one for each week. `examples/figures` draws their still pictures with this same code.
//!
//! A figure is two panels and a caption. They depend only on its sliders, and on the handles in its first panel.

mod plan;
mod rooms;
mod shapes;
mod whole_frames;
mod worlds;

use finesine::{Camera, Canvas, Frame, Renderer, Scene};
use glam::Vec2;
use serde::Serialize;

/// The size of a panel, in pixels.
const WIDTH: usize = 352;
const HEIGHT: usize = 256;
/// The space between the two panels.
const GAP: usize = 8;

const BACKDROP: u32 = 0x14_16_20;
const DIM: u32 = 0x2c_30_40;
const GREY: u32 = 0x70_78_90;
const WHITE: u32 = 0xf0_ec_e0;
const YELLOW: u32 = 0xff_c8_48;
const BLUE: u32 = 0x58_a0_e8;
const GREEN: u32 = 0x60_c8_78;
const RED: u32 = 0xe8_60_58;

/// A point that the reader can drag.
#[derive(Serialize)]
pub struct Handle {
    label: &'static str,
    /// In the pixels of the first panel.
    at: [f32; 2],
}

#[derive(Serialize)]
pub struct Slider {
    label: &'static str,
    min: i32,
    max: i32,
    value: i32,
    /// If it chooses among a few things, their names.
    stops: &'static [&'static str],
}

fn range(label: &'static str, min: i32, max: i32, value: i32) -> Slider {
    Slider { label, min, max, value, stops: &[] }
}

fn choice(label: &'static str, stops: &'static [&'static str], value: i32) -> Slider {
    Slider { label, min: 0, max: stops.len() as i32 - 1, value, stops }
}

/// What a figure's function reads and draws on.
struct Drawing<'a> {
    scene: &'a mut Scene,
    renderer: &'a mut Renderer,
    handles: Vec<Vec2>,
    sliders: Vec<i32>,
    left: Frame,
    right: Frame,
    /// Whether the camera on a plan is outside every room. There is then no picture to show.
    is_outside: bool,
}

impl Drawing<'_> {
    /// Renders the scene into the second panel.
    fn render(&mut self, camera: &Camera) -> finesine::Stats {
        self.renderer.render(self.scene, camera, &mut self.right)
    }
}

pub struct LiveFigure {
    pub week: usize,
    pub handles: Vec<Handle>,
    pub sliders: Vec<Slider>,
    scene: Scene,
    renderer: Renderer,
    /// Draws the panels, and returns the caption.
    draw: fn(&mut Drawing) -> String,
}

impl LiveFigure {
    /// The figure of a week from 1 to 13.
    pub fn new(week: usize) -> Self {
        let eye_and_target = |eye, target| vec![("Eye", eye), ("Look at", target)];
        let with = |mut handles: Vec<_>, more| {
            handles.push(more);
            handles
        };
        let (in_yard, in_maze) =
            (eye_and_target([150.0, 225.0], [158.0, 165.0]), eye_and_target([50.0, 214.0], [110.0, 196.0]));
        let in_cloister = eye_and_target([138.0, 212.0], [164.0, 156.0]);
        let (scene, draw, handles, sliders): (_, fn(&mut Drawing) -> String, _, _) = match week {
            1 => (
                worlds::yard(),
                shapes::line,
                vec![("From", [40.0, 200.0]), ("To", [296.0, 88.0])],
                vec![range("Light of the yard", 0, 255, 160)],
            ),
            2 => (
                worlds::yard(),
                rooms::projection,
                with(in_yard, ("Urn", [215.0, 150.0])),
                vec![range("Field of view", 30, 140, 90)],
            ),
            3 => (worlds::maze(), rooms::grid_ray, in_maze, vec![range("Column", 0, WIDTH as i32 - 1, 170)]),
            4 => (worlds::maze(), rooms::spans_and_columns, in_maze, vec![range("Progress", 0, 1000, 780)]),
            5 => (
                worlds::doorways(),
                rooms::portal_windows,
                eye_and_target([30.0, 140.0], [80.0, 130.0]),
                vec![range("Sectors visited", 0, 8, 3)],
            ),
            6 => (worlds::yard(), rooms::sprite, with(in_yard, ("Sprite", [124.0, 108.0])), vec![]),
            7 => (
                Scene::new(),
                shapes::triangles,
                vec![("A", [40.0, 56.0]), ("B", [216.0, 24.0]), ("C", [120.0, 216.0]), ("D", [312.0, 184.0])],
                vec![],
            ),
            8 => (
                worlds::checked_quad(),
                shapes::quad,
                vec![("Left end", [130.0, 165.0]), ("Right end", [250.0, 50.0])],
                vec![choice("Texture", &["affine", "perspective-correct"], 0)],
            ),
            9 => (
                worlds::knot(),
                shapes::magic_constant,
                vec![],
                vec![
                    range("Magic constant", 0x5f00_0000, 0x5f70_0000, 0x5f37_59df),
                    choice("Newton's steps", &["none", "one", "two"], 0),
                ],
            ),
            10 => (
                worlds::crowd(),
                whole_frames::culling,
                eye_and_target([86.0, 222.0], [130.0, 168.0]),
                vec![range("Field of view", 20, 140, 60)],
            ),
            11 => (
                worlds::hill(),
                shapes::octree_ray,
                vec![("From", [20.0, 60.0]), ("Towards", [120.0, 100.0])],
                vec![range("Cubes tested", 0, 60, 60)],
            ),
            12 => (
                finesine::load::built_in(),
                whole_frames::kernels,
                in_cloister,
                vec![choice("Kernels", &["plain", "tuned"], 1)],
            ),
            _ => (
                finesine::load::built_in(),
                whole_frames::three_renderers,
                in_cloister,
                vec![
                    choice("Draw", &["rooms", "rooms and meshes", "all three"], 2),
                    choice("Show", &["the picture", "depth", "stages"], 2),
                ],
            ),
        };
        let handles = handles.into_iter().map(|(label, at)| Handle { label, at }).collect();
        Self { week, handles, sliders, scene, renderer: Renderer::new(), draw }
    }

    /// Moves the handles and the sliders. `None` leaves them where they are.
    pub fn set(&mut self, handles: Option<Vec<[f32; 2]>>, sliders: Option<Vec<i32>>) {
        self.handles.iter_mut().zip(handles.unwrap_or_default()).for_each(|(handle, at)| handle.at = at);
        self.sliders
            .iter_mut()
            .zip(sliders.unwrap_or_default())
            .for_each(|(slider, value)| slider.value = value);
    }

    /// The two panels side by side, with the handles drawn in, for a page that is not live.
    #[allow(dead_code, reason = "only `examples/figures` calls it")]
    pub fn still(&mut self) -> Frame {
        let (mut frame, _) = self.draw();
        for handle in &self.handles {
            circle(&mut frame.canvas(), handle.at.into(), 7.0, YELLOW);
        }
        frame
    }

    /// The two panels side by side, and the caption.
    pub fn draw(&mut self) -> (Frame, String) {
        let mut drawing = Drawing {
            scene: &mut self.scene,
            renderer: &mut self.renderer,
            handles: self.handles.iter().map(|handle| handle.at.into()).collect(),
            sliders: self.sliders.iter().map(|slider| slider.value).collect(),
            left: blank(WIDTH),
            right: blank(WIDTH),
            is_outside: false,
        };
        let (mut caption, mut both) = ((self.draw)(&mut drawing), blank(2 * WIDTH + GAP));
        if drawing.is_outside {
            (drawing.right, caption) =
                (blank(WIDTH), "The eye is inside a wall. Drag it back onto the floor.".into());
        }
        let mut canvas = both.canvas();
        for (left, panel) in [(0, &drawing.left), (WIDTH + GAP, &drawing.right)] {
            for ([x, y], &colour) in positions().zip(panel.pixels()) {
                canvas.fill([left as i32 + x, y], [1, 1], colour);
            }
        }
        (both, caption)
    }
}

fn blank(width: usize) -> Frame {
    let mut frame = Frame::new(width, HEIGHT).expect("a panel has a valid size");
    frame.canvas().fill([0, 0], [width as i32, HEIGHT as i32], BACKDROP);
    frame
}

/// The column and the row of each pixel of a panel, in the order of [`Frame::pixels`].
fn positions() -> impl Iterator<Item = [i32; 2]> {
    (0..HEIGHT as i32).flat_map(|y| (0..WIDTH as i32).map(move |x| [x, y]))
}

/// Draws lines from each point to the next, and from the last back to the first.
fn outline(canvas: &mut Canvas, points: &[Vec2], colour: u32) {
    for (from, to) in points.iter().zip(points.iter().cycle().skip(1)) {
        canvas.line(from.to_array(), to.to_array(), 1, colour);
    }
}

fn rectangle(canvas: &mut Canvas, low: Vec2, high: Vec2, colour: u32) {
    outline(canvas, &[low, low.with_x(high.x), high, low.with_y(high.y)], colour);
}

fn circle(canvas: &mut Canvas, centre: Vec2, radius: f32, colour: u32) {
    let on_rim =
        |step: u8| centre + Vec2::from_angle(f32::from(step) * std::f32::consts::TAU / 24.0) * radius;
    outline(canvas, &Vec::from_iter((0..24).map(on_rim)), colour);
}

fn dot(canvas: &mut Canvas, centre: Vec2, colour: u32) {
    canvas.fill((centre - 2.0).round().as_ivec2().into(), [5, 5], colour);
}
