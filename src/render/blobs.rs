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
use crate::sector::{Pieces, SectorFrame};
use crate::view::{CameraView, Frustum, Projection, ScreenBounds};

/// How far a blob reaches up and down, in world units.
const HALF_HEIGHT: f32 = 16.0;
/// The shades by which the middle of a blob is darker.
const DARKNESS: f32 = 13.0;
/// The number of rows that are darkened together, so that the compiler can use SIMD.
const BLOCK: usize = 32;

/// The ellipsoid at the foot of one prop or sprite.
#[derive(Clone, Copy)]
pub struct BlobCaster {
    centre: Vec3,
    radii: Vec3,
}

impl BlobCaster {
    /// Adds the scene's casters. What is bright or translucent has no blob.
    pub fn find(scene: &Scene, casters: &mut Vec<Self>) {
        let mut add = |centre, radius: f32| {
            if radius > 0.0 {
                casters.push(Self { centre, radii: Vec3::new(radius, radius, HALF_HEIGHT) });
            }
        };
        for instance in scene.props.iter() {
            let prop = &instance.prop;
            if instance.is_shown && !prop.bright && Opacity::new(prop.opacity).is_opaque() {
                let bounds = scene.model(prop.model).bounds(prop.frame);
                let size = bounds.size() * Vec3::from(prop.scale).abs();
                let in_world = bounds.placed(&instance.to_world);
                add(in_world.centre().with_z(in_world.min.z), (size.x + size.y) * 0.35);
            }
        }
        let map = &scene.map;
        for thing in &map.things {
            if thing.is_visible && !thing.hangs && !thing.is_bright && thing.opacity.is_opaque() {
                let front = thing.current_frame(map).views[0];
                let width = map.textures[front.texture as usize].width as f32 / thing.density(map, front);
                add(thing.position.to_vec2().extend(thing.feet(map)), width * 0.55);
            }
        }
    }
}

/// A blob that passed frustum culling.
#[derive(Clone)]
pub struct Blob {
    caster: BlobCaster,
    pub screen_bounds: ScreenBounds,
}

impl Blob {
    /// Lists the blobs that may show within a rectangle of the `screen`.
    pub fn cull(
        casters: &[BlobCaster],
        view: &CameraView,
        frustum: &Frustum,
        screen: &Rect,
        blobs: &mut Vec<Self>,
    ) {
        blobs.clear();
        if casters.is_empty() {
            return;
        }
        let projection = Projection::new(view, &Affine3A::IDENTITY);
        for &caster in casters {
            let bounds = Aabb { min: caster.centre - caster.radii, max: caster.centre + caster.radii };
            if !frustum.rejects(bounds.sphere()) {
                blobs.push(Self { caster, screen_bounds: projection.clipped_bounds(bounds, screen) });
            }
        }
    }

    /// Darkens the blob's pixels. The z-buffer must have been filled within its bounds.
    #[inline(always)]
    fn draw(&self, frame: &SectorFrame, strip: &mut Strip) {
        let view = frame.view;
        let rect = &self.screen_bounds.rect;
        let BlobCaster { centre, radii } = self.caster;
        let colormap = frame.palette.index_colormap();
        // These vectors are in a space in which the blob is the unit sphere.
        let eye = (view.eye - centre) / radii;
        let down = -view.up / view.focal.y / radii;
        for x in rect.columns.clone() {
            let at_row_0 = view.ray([x as f32 + 0.5, 0.5].into()) / radii;
            let window = frame.window(x);
            let known_rows = overlap(&rect.rows, &(window.start.into()..window.end.into()));
            let rows = overlap(&known_rows, &rows_near_sphere(eye, at_row_0, down));
            for top in rows.clone().step_by(BLOCK) {
                let rows = top..rows.end.min(top + BLOCK);
                let (pixels, z_buffer) = strip.column(x);

                let mut darkness = [0.0; BLOCK];
                for ((y, &inv_depth), darkness) in (top..).zip(&z_buffer[rows.clone()]).zip(&mut darkness) {
                    let ray = at_row_0 + down * y as i32 as f32;
                    let point = eye + ray * greater(inv_depth, 1e-9).recip();
                    *darkness = greater(1.0 - point.length_squared(), 0.0) * DARKNESS;
                }
                // This tests every row with no branch, where `all` would stop early.
                let is_clear = darkness.iter().fold(true, |is_clear, &shades| is_clear & (shades == 0.0));
                if is_clear {
                    continue;
                }
                for (y, darkness) in rows.clone().zip(&mut darkness) {
                    if !is_ground(&z_buffer[known_rows.clone()], y - known_rows.start) {
                        *darkness = 0.0;
                    }
                }

                let shades: [u8; BLOCK] =
                    std::array::from_fn(|row| (darkness[row] + threshold(x, top + row)) as u8);
                for (pixel, shade) in pixels[rows.clone()].iter_mut().zip(shades) {
                    let darker = colormap[usize::from(shade) % SHADES][usize::from(*pixel)];
                    *pixel = if shade > 0 { darker } else { *pixel };
                }
                if let Some(log) = &mut strip.trace.log {
                    for (y, shade) in rows.zip(shades) {
                        log.add_blob_shades(x, y, shade);
                    }
                }
            }
        }
    }
}

/// The blobs of one strip.
#[derive(Default)]
pub struct BlobRenderer {
    pub visible: Vec<Blob>,
}

impl BlobRenderer {
    /// Keeps those of a view's `blobs` that are within a `window` of the strip, and that its `pieces` do not hide.
    pub fn find(&mut self, frame: &SectorFrame, blobs: &[Blob], pieces: &mut Pieces, window: &Rect) {
        self.visible.clear();
        for mut blob in blobs.iter().cloned() {
            let bounds = &mut blob.screen_bounds;
            bounds.rect = bounds.rect.intersect(window);
            if !bounds.rect.is_empty() && !pieces.hides(frame, bounds) {
                self.visible.push(blob);
            }
        }
    }

    #[inline(never)]
    pub fn draw_blobs(&self, frame: &SectorFrame, strip: &mut Strip) {
        for blob in &self.visible {
            frame.kernels.vectorise(
                #[inline(always)]
                || blob.draw(frame, strip),
            );
        }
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
    // A ray hits if `(eye · ray)² - (eye² - 1) * ray²` is not negative. That is `a * y² + 2 * b * y + c`.
    let outside = f64::from(eye.length_squared() - 1.0);
    let product =
        |p: Vec3, q: Vec3| f64::from(eye.dot(p)) * f64::from(eye.dot(q)) - outside * f64::from(p.dot(q));
    let a = product(down, down);
    let b = product(down, at_row_0);
    let c = product(at_row_0, at_row_0);
    if a >= 0.0 {
        // The eye is inside the sphere, or straight over or under it.
        return 0..usize::MAX;
    }
    let middle = -b / a;
    let half_height = (b * b - a * c).sqrt() / -a;
    // If the column misses the sphere, both ends are NaN and become 0.
    (middle - half_height - 1.0) as usize..(middle + half_height + 2.0) as usize
}
