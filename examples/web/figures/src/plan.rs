//! A map seen from above in the first panel, with a camera that the reader drags over it.

use finesine::{Camera, Canvas, Ray, Scene, Target};
use glam::Vec2;

use crate::drawing::{DIM, Drawing, GREY, HEIGHT, PANEL_CENTRE, WHITE, WIDTH, dot, segment};

/// The colour of the floor that the camera can see.
const SEEN: u32 = 0x34_50_78;
/// A distance that reaches beyond any plan.
pub const FAR: f32 = 2000.0;

/// Which part of the world the panel shows. North is up.
#[derive(Clone, Copy)]
pub struct Plan {
    /// The point of the world that is in the middle of the panel.
    pub centre: Vec2,
    /// The number of pixels for each unit of the world.
    pub scale: f32,
}

impl Plan {
    pub fn to_panel(self, point: Vec2) -> Vec2 {
        PANEL_CENTRE + (point - self.centre) * Vec2::new(self.scale, -self.scale)
    }

    pub fn to_world(self, pixel: Vec2) -> Vec2 {
        self.centre + (pixel - PANEL_CENTRE) / Vec2::new(self.scale, -self.scale)
    }

    /// Draws a line between two points of the world.
    pub fn segment(self, canvas: &mut Canvas, from: Vec2, to: Vec2, colour: u32) {
        segment(canvas, self.to_panel(from), self.to_panel(to), colour);
    }

    /// A level camera that stands at the first handle and looks towards the second.
    pub fn camera(self, drawing: &Drawing, fov: i32) -> Camera {
        const EYE_HEIGHT: f32 = 41.0;
        let eye = self.to_world(drawing.handles[0]);
        let target = self.to_world(drawing.handles[1]);
        let floor = drawing.scene.floor_height(eye.into()).unwrap_or(0.0);
        let yaw = (target - eye).to_angle().to_degrees();

        let mut camera = Camera::new(eye.extend(floor + EYE_HEIGHT).into(), yaw);
        camera.fov = fov as f32;
        camera
    }

    /// Draws the floors, what the camera can see of them, and the walls. Portals are grey.
    pub fn draw(self, drawing: &mut Drawing, camera: &Camera) {
        let scene = &*drawing.scene;
        let mut canvas = drawing.left.canvas();
        self.draw_floors(&mut canvas, scene);

        let eye = self.to_panel(eye_of(camera));
        drawing.is_outside = scene.sector_at(eye_of(camera).into()).is_none();
        if !drawing.is_outside {
            for x in 0..WIDTH {
                let end = self.to_panel(column_end(scene, camera, x));
                canvas.line(eye.into(), end.into(), 2, SEEN);
            }
        }

        for wall in scene.walls() {
            let [from, to] = wall.ends;
            let colour = if wall.back.is_some() { GREY } else { WHITE };
            self.segment(&mut canvas, from.into(), to.into(), colour);
        }
        dot(&mut canvas, eye, WHITE);
    }

    /// Fills each square of two by two pixels whose middle is in a sector.
    fn draw_floors(self, canvas: &mut Canvas, scene: &Scene) {
        for y in (0..HEIGHT as i32).step_by(2) {
            for x in (0..WIDTH as i32).step_by(2) {
                let middle = self.to_world(Vec2::new(x as f32, y as f32) + 1.0);
                if scene.sector_at(middle.into()).is_some() {
                    canvas.fill([x, y], [2, 2], DIM);
                }
            }
        }
    }
}

pub fn eye_of(camera: &Camera) -> Vec2 {
    Vec2::from_slice(&camera.position)
}

pub fn forward_of(camera: &Camera) -> Vec2 {
    Vec2::from_angle(camera.yaw.to_radians())
}

/// The focal length, in pixels.
pub fn focal_of(camera: &Camera) -> f32 {
    PANEL_CENTRE.x / (camera.fov.to_radians() / 2.0).tan()
}

/// A point of the plan, in view space.
pub struct ViewPoint {
    /// The distance to the right of the camera's forward axis.
    pub right: f32,
    pub depth: f32,
}

pub fn to_view(camera: &Camera, point: Vec2) -> ViewPoint {
    let forward = forward_of(camera);
    let from_eye = point - eye_of(camera);
    ViewPoint { right: from_eye.perp_dot(forward), depth: from_eye.dot(forward) }
}

/// The point of the plan that has this depth on the ray of column `x`.
pub fn on_column(camera: &Camera, x: f32, depth: f32) -> Vec2 {
    let forward = forward_of(camera);
    let right = -forward.perp();
    let ray = forward + right * (x + 0.5 - PANEL_CENTRE.x) / focal_of(camera);
    eye_of(camera) + ray * depth
}

/// Where the level ray of column `x` meets a wall. A ray that meets none ends far away.
pub fn column_end(scene: &Scene, camera: &Camera, x: usize) -> Vec2 {
    let far_end = on_column(camera, x as f32, FAR);
    let ray = Ray::between(camera.position, far_end.extend(camera.position[2]).into());
    let is_map = |target| !matches!(target, Target::Prop(_) | Target::Sprite(_));
    match scene.cast_ray(ray, is_map) {
        Some(hit) => Vec2::from_slice(&hit.position),
        None => far_end,
    }
}
