//! Blob shadows: a soft, dark patch at the foot of each prop and sprite.
//!
//! A blob is a flat ellipsoid. Each pixel's position is worked out from the z-buffer, and the ground that is inside gets
//! darker. So a blob lies on whatever is there, be it a floor, a slope or a slab, and it fades as its owner rises.
//!
//! The z-buffer also tells what is ground. Down a column, ground comes nearer, a wall or a sprite stays at one depth, and a
//! ceiling gets farther.

use std::ops::Range;

use glam::{Affine3A, Vec3};

use crate::frame::Strip;
use crate::light::threshold;
use crate::math::{Aabb, Rect, greater, overlap};
use crate::palette::{Opacity, SHADES};
use crate::scene::Scene;
use crate::sector::SectorFrame;
use crate::view::{Frustum, Projection, ScreenBounds, View};

/// How far a blob reaches up and down, in world units.
const HALF_HEIGHT: f32 = 16.0;
/// The shades by which its middle is darker.
const DARKNESS: f32 = 13.0;

#[derive(Clone)]
pub struct Blob {
    centre: Vec3,
    radii: Vec3,
    pub screen_bounds: ScreenBounds,
}

/// Adds the blobs that may show within a rectangle of the screen. What is bright or translucent has none.
pub fn find(scene: &Scene, view: &View, screen: &Rect, blobs: &mut Vec<Blob>) {
    let props = scene
        .props
        .iter()
        .filter(|own| own.is_shown && !own.prop.bright && Opacity::new(own.prop.opacity).is_opaque());
    let props = props.map(|own| {
        let bounds = scene.model(own.prop.model).bounds(own.prop.frame);
        let (size, placed) = (bounds.size() * Vec3::from(own.prop.scale).abs(), bounds.placed(&own.to_world));
        (placed.centre().with_z(placed.min.z), (size.x + size.y) * 0.35)
    });
    let map = scene.map_or_empty();
    let things = map
        .things
        .iter()
        .filter(|own| own.is_visible && !own.hangs && !own.is_bright && own.opacity.is_opaque());
    let things = things.map(|own| {
        let front = own.current_frame(map).views[0];
        let width = map.textures[front.texture as usize].width as f32 / own.density(map, front);
        (own.position.to_vec2().extend(own.feet(map)), width * 0.55)
    });
    let (frustum, projection) =
        (Frustum::new(view, screen.columns.clone()), Projection::new(view, &Affine3A::IDENTITY));
    for (centre, radius) in props.chain(things) {
        let radii = Vec3::new(radius, radius, HALF_HEIGHT);
        let bounds = Aabb { min: centre - radii, max: centre + radii };
        if radius > 0.0 && !frustum.rejects(bounds.sphere()) {
            blobs.push(Blob { centre, radii, screen_bounds: projection.clipped_bounds(bounds, screen) });
        }
    }
}

impl Blob {
    /// Darkens its pixels. The z-buffer must have been filled within its bounds.
    #[inline(never)]
    pub fn draw(&self, frame: &SectorFrame, strip: &mut Strip) {
        let SectorFrame { kernels, view, palette, .. } = *frame;
        let rect = &self.screen_bounds.rect;
        // These vectors are in a space in which the blob is the unit sphere.
        let (eye, colormap) = ((view.eye - self.centre) / self.radii, palette.own_colormap());
        let down = -view.up / view.focal.y / self.radii;
        kernels.vectorise(
            #[inline(always)]
            || {
                for x in rect.columns.clone() {
                    let at_row_0 = view.ray([x as f32 + 0.5, 0.5].into()) / self.radii;
                    let window = frame.window(x);
                    let known_rows = overlap(&rect.rows, &(window.start.into()..window.end.into()));
                    let rows = overlap(&known_rows, &rows_near_sphere(eye, at_row_0, down));
                    for top in rows.clone().step_by(32) {
                        let (rows, mut shades) = (top..rows.end.min(top + 32), [0.0; 32]);
                        let (pixels, z_buffer) = strip.column(x);
                        for ((y, &inv_depth), shade) in (top..).zip(&z_buffer[rows.clone()]).zip(&mut shades)
                        {
                            let point =
                                eye + (at_row_0 + down * y as i32 as f32) * greater(inv_depth, 1e-9).recip();
                            *shade = greater(1.0 - point.length_squared(), 0.0) * DARKNESS;
                        }
                        if shades.iter().fold(true, |is_clear, &shade| is_clear & (shade == 0.0)) {
                            continue;
                        }
                        for (y, shade) in rows.clone().zip(&mut shades) {
                            if !is_ground(&z_buffer[known_rows.clone()], y - known_rows.start) {
                                *shade = 0.0;
                            }
                        }
                        let shades: [u8; 32] =
                            std::array::from_fn(|at| (shades[at] + threshold(x, top + at)) as u8);
                        for (pixel, shade) in pixels[rows.clone()].iter_mut().zip(shades) {
                            let darker = colormap[usize::from(shade) % SHADES][usize::from(*pixel)];
                            *pixel = if shade > 0 { darker } else { *pixel };
                        }
                        let Some(log) = &mut strip.trace.log else { continue };
                        for (y, shade) in rows.zip(shades) {
                            log.pixel(x, y)
                                .into_iter()
                                .for_each(|own| own.blob_shades = own.blob_shades.saturating_add(shade));
                        }
                    }
                }
            },
        );
    }
}

/// Whether a row shows the ground, given the 1 / depths of a column. One of its neighbours may show another surface.
#[inline(always)]
fn is_ground(inv_depths: &[f32], row: usize) -> bool {
    let here = inv_depths[row];
    // Every comparison with a missing neighbour is false.
    let above = if row > 0 { inv_depths[row - 1] } else { f32::NAN };
    let below = inv_depths.get(row + 1).copied().unwrap_or(f32::NAN);
    let is_upright = above == here || here == below;
    let comes_nearer = above < here || here < below;
    comes_nearer && !is_upright
}

/// The rows whose rays pass through the unit sphere. The ray of row `y` is `at_row_0 + down * y`.
#[inline(always)]
fn rows_near_sphere(eye: Vec3, at_row_0: Vec3, down: Vec3) -> Range<usize> {
    // A ray misses if `(eye · ray)² < (eye² - 1) * ray²`. That is a quadratic in the row.
    let outside = eye.length_squared() - 1.0;
    let product = |p: Vec3, q: Vec3| {
        f64::from(eye.dot(p)) * f64::from(eye.dot(q)) - f64::from(outside) * f64::from(p.dot(q))
    };
    let (a, b, c) = (product(down, down), product(down, at_row_0), product(at_row_0, at_row_0));
    if a >= 0.0 {
        // The eye is inside the sphere, or straight over or under it.
        return 0..usize::MAX;
    }
    let (middle, half) = (-b / a, (b * b - a * c).sqrt() / -a);
    // If the column misses the sphere, both ends are NaN and become 0.
    (middle - half - 1.0) as usize..(middle + half + 2.0) as usize
}
