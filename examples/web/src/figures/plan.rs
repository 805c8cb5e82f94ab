//! A map seen from above in the first panel, with a camera that the reader drags over it.

use finesine::{Camera, Ray, Scene, Target};
use glam::Vec2;

use super::{DIM, Drawing, GREY, HEIGHT, WHITE, WIDTH, dot, positions};

const PANEL_CENTRE: Vec2 = Vec2::new(WIDTH as f32 / 2.0, HEIGHT as f32 / 2.0);
const RAYS: u32 = 0x34_50_78;

/// Which part of the world the panel shows. North is up.
#[derive(Clone, Copy)]
pub struct Plan {
    /// The point of the world that is in the middle of the panel.
    pub centre: Vec2,
    /// Pixels for each unit of the world.
    pub scale: f32,
}

impl Plan {
    pub fn to_panel(self, point: Vec2) -> Vec2 {
        PANEL_CENTRE + (point - self.centre) * Vec2::new(self.scale, -self.scale)
    }

    pub fn to_world(self, pixel: Vec2) -> Vec2 {
        self.centre + (pixel - PANEL_CENTRE) / Vec2::new(self.scale, -self.scale)
    }

    /// A level camera that stands at the first handle and looks towards the second.
    pub fn camera(self, drawing: &Drawing, fov: i32) -> Camera {
        const EYE_HEIGHT: f32 = 41.0;
        let [eye, target] = [0, 1].map(|handle| self.to_world(drawing.handles[handle]));
        let height = drawing.scene.floor_height(eye.into()).unwrap_or(0.0) + EYE_HEIGHT;
        let mut camera = Camera::new(eye.extend(height).into(), (target - eye).to_angle().to_degrees());
        camera.fov = fov as f32;
        camera
    }

    /// Draws the floors, what the camera can see of them, and the walls. Portals are grey.
    pub fn draw(self, drawing: &mut Drawing, camera: &Camera) {
        drawing.is_outside = drawing.scene.sector_at(eye_of(camera).into()).is_none();
        let (scene, mut canvas) = (&*drawing.scene, drawing.left.canvas());
        for [x, y] in positions().filter(|[x, y]| x % 2 == 0 && y % 2 == 0) {
            if scene.sector_at(self.to_world(Vec2::new(x as f32, y as f32) + 1.0).into()).is_some() {
                canvas.fill([x, y], [2, 2], DIM);
            }
        }
        let eye = self.to_panel(eye_of(camera));
        for x in (0..WIDTH).filter(|_| !drawing.is_outside) {
            canvas.line(eye.into(), self.to_panel(column_end(scene, camera, x)).into(), 2, RAYS);
        }
        for wall in scene.walls() {
            let [from, to] = wall.ends.map(|end| self.to_panel(end.into()).into());
            canvas.line(from, to, 1, if wall.back.is_some() { GREY } else { WHITE });
        }
        dot(&mut canvas, eye, WHITE);
    }
}

pub fn eye_of(camera: &Camera) -> Vec2 {
    Vec2::from_slice(&camera.position)
}

/// The focal length, in pixels.
pub fn focal_of(camera: &Camera) -> f32 {
    PANEL_CENTRE.x / (camera.fov.to_radians() / 2.0).tan()
}

/// How far a point of the plan is to the right of the eye, and its depth.
pub fn to_view(camera: &Camera, point: Vec2) -> [f32; 2] {
    let (forward, offset) = (Vec2::from_angle(camera.yaw.to_radians()), point - eye_of(camera));
    [offset.perp_dot(forward), offset.dot(forward)]
}

/// The point of the plan that has this depth on the ray of column `x`.
pub fn on_column(camera: &Camera, x: f32, depth: f32) -> Vec2 {
    let forward = Vec2::from_angle(camera.yaw.to_radians());
    eye_of(camera) + (forward - forward.perp() * (x + 0.5 - PANEL_CENTRE.x) / focal_of(camera)) * depth
}

/// Where the level ray of column `x` meets a wall. A ray that meets none ends far away.
pub fn column_end(scene: &Scene, camera: &Camera, x: usize) -> Vec2 {
    let far = on_column(camera, x as f32, 2000.0);
    let ray = Ray::between(camera.position, far.extend(camera.position[2]).into());
    let hit = scene.cast_ray(ray, |target| !matches!(target, Target::Prop(_) | Target::Sprite(_)));
    hit.map_or(far, |hit| Vec2::from_slice(&hit.position))
}
