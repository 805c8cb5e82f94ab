//! The figure of week 11: a ray on its way through a slice of an octree.

use finesine::{Camera, Canvas, Volume, xray};
use glam::{IVec2, Vec2, Vec3};

use crate::drawing::{DIM, Drawing, GREEN, PANEL_CENTRE, RED, WHITE, YELLOW, dot, rectangle, rgb};
use crate::plan::Plan;
use crate::worlds::HILL_SIDE;

/// The panel shows the hill from the side, so a point's two coordinates are the world's x and z.
const SLICE: Plan = Plan { centre: Vec2::splat(16.0), scale: 7.5 };
const ROOT: Square = Square { corner: IVec2::ZERO, side: HILL_SIDE as i32 };
/// The number of an empty voxel.
const EMPTY: u8 = 0;

fn in_space(point: Vec2, y: f32) -> Vec3 {
    Vec3::new(point.x, y, point.y)
}

/// A square of the hill's slice, which stands for a cube of its octree. It is measured in cells.
#[derive(Clone, Copy)]
struct Square {
    /// The lowest corner.
    corner: IVec2,
    side: i32,
}

impl Square {
    /// The voxel that fills the square, or `None` if it holds more than one kind.
    fn uniform_voxel(self, volume: &Volume) -> Option<u8> {
        let voxel_at =
            |x: i32, z: i32| volume.get([(self.corner.x + x) as u32, 0, (self.corner.y + z) as u32]);
        let first = voxel_at(0, 0);
        for z in 0..self.side {
            for x in 0..self.side {
                if voxel_at(x, z) != first {
                    return None;
                }
            }
        }
        Some(first)
    }

    /// The four children, starting with the one that is nearest to `origin`.
    fn children_near_to_far(self, origin: Vec2) -> [Self; 4] {
        // Bits 0 and 1 of a child's number choose the high half on each axis.
        let half = self.side / 2;
        let middle = (self.corner + half).as_vec2();
        let nearest = origin.cmpge(middle).bitmask() as i32;
        [0, 1, 2, 3].map(|rank| {
            let child = rank ^ nearest;
            Self { corner: self.corner + IVec2::new(child & 1, child >> 1) * half, side: half }
        })
    }

    /// The distance at which a ray enters the square, by the engine's test of a box.
    fn entry(self, origin: Vec2, direction: Vec2) -> Option<f32> {
        let low = in_space(self.corner.as_vec2(), -1.0);
        let high = in_space((self.corner + self.side).as_vec2(), 1.0);
        let inverse_direction = in_space(direction, 0.0).recip();
        xray::ray_aabb(low.into(), high.into(), in_space(origin, 0.0).into(), inverse_direction.into())
    }

    fn top_left(self) -> Vec2 {
        SLICE.to_panel((self.corner + IVec2::Y * self.side).as_vec2()).round()
    }

    fn bottom_right(self) -> Vec2 {
        SLICE.to_panel((self.corner + IVec2::X * self.side).as_vec2()).round()
    }

    fn fill(self, canvas: &mut Canvas, colour: u32) {
        let size = self.bottom_right() - self.top_left();
        canvas.fill(self.top_left().as_ivec2().into(), size.as_ivec2().into(), colour);
    }

    fn outline(self, canvas: &mut Canvas, colour: u32) {
        rectangle(canvas, self.top_left(), self.bottom_right(), colour);
    }
}

pub fn ray(drawing: &mut Drawing) -> String {
    let origin = SLICE.to_world(drawing.handles[0]);
    let towards = SLICE.to_world(drawing.handles[1]);
    let direction = (towards - origin).try_normalize().unwrap_or(Vec2::X);

    // The second panel looks along the ray.
    let eye = in_space(origin, HILL_SIDE as f32 / 2.0);
    let yaw = if direction.x < 0.0 { 180.0 } else { 0.0 };
    let mut camera = Camera::new(eye.into(), yaw);
    camera.pitch = direction.y.asin().to_degrees();
    drawing.render(&camera);
    dot(&mut drawing.right.canvas(), PANEL_CENTRE, YELLOW);

    let hill = drawing.scene.props().next().expect("the scene has the hill");
    let model = drawing.scene.prop(hill).model;
    let volume = drawing.scene.model(model).volume().expect("the hill is made of voxels");
    let mut canvas = drawing.left.canvas();
    draw_leaves(&mut canvas, volume, origin);
    draw_search(&mut canvas, volume, origin, direction, drawing.sliders[0])
}

/// Draws each square that the tree does not split.
fn draw_leaves(canvas: &mut Canvas, volume: &Volume, origin: Vec2) {
    let mut stack = vec![ROOT];
    while let Some(square) = stack.pop() {
        let Some(voxel) = square.uniform_voxel(volume) else {
            stack.extend(square.children_near_to_far(origin));
            continue;
        };
        if voxel != EMPTY {
            let dimmed = volume.colour(voxel).map(|channel| channel / 2);
            square.fill(canvas, rgb(dimmed));
        }
        square.outline(canvas, DIM);
    }
}

/// Draws a ray and the first squares that it is tested against. Returns a sentence about the last test.
fn draw_search(
    canvas: &mut Canvas,
    volume: &Volume,
    origin: Vec2,
    direction: Vec2,
    max_tests: i32,
) -> String {
    let mut caption = "The ray starts at the root.".to_owned();
    // A ray that hits nothing is drawn past the edge of the panel.
    let mut length = 100.0;
    let mut tests = 0;
    let mut stack = vec![ROOT];
    while tests < max_tests {
        let Some(square) = stack.pop() else { break };
        let voxel = square.uniform_voxel(volume);
        if voxel == Some(EMPTY) {
            continue;
        }

        let outcome = match square.entry(origin, direction) {
            None => {
                square.outline(canvas, RED);
                "misses it, and so skips all that is in it"
            }
            Some(_) if voxel.is_none() => {
                square.outline(canvas, GREEN);
                // The nearest child goes on the stack last, so that it is tested first.
                stack.extend(square.children_near_to_far(origin).into_iter().rev());
                "enters it, and goes on to its children"
            }
            Some(distance) => {
                square.outline(canvas, YELLOW);
                length = distance;
                stack.clear();
                "hits it, and it is solid, so the search ends"
            }
        };
        tests += 1;
        caption = format!("Test {tests} is of a cube of side {}. The ray {outcome}.", square.side);
    }
    SLICE.segment(canvas, origin, origin + direction * length, WHITE);
    caption
}
