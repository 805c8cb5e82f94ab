//! Blob shadows: a soft, dark patch at the foot of each prop and sprite.
//!
//! A blob is a flat ellipsoid. Each pixel's position is worked out from the z-buffer, and the ground that is inside gets
//! darker. So a blob lies on whatever is there, be it a floor, a slope or a slab, and it fades as its owner rises.
//!
//! The z-buffer also tells what is ground. Down a column, ground comes nearer, a wall or a sprite stays at one depth, and a
//! ceiling gets farther.

use std::hint::select_unpredictable;
use std::ops::Range;

use glam::{Affine3A, Vec3, Vec4};

use crate::frame::Strip;
use crate::light::{DARKEST, threshold};
use crate::math::{Aabb, Rect, overlap, round_to_pixel};
use crate::palette::{Colormap, Pixel, SHADES, weighted_sum};
use crate::scene::Scene;
use crate::sector::{Pieces, SectorFrame, SectorLight};
use crate::view::{CameraView, Frustum, Projection, ScreenBounds};

/// How far a blob reaches up and down, in world units.
const HALF_HEIGHT: f32 = 16.0;
/// The shades by which the middle of a blob is darker.
const DARKNESS: f32 = 13.0;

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
            if instance.is_shown && !prop.bright && prop.blending().is_opaque() {
                let bounds = scene.model(prop.model).bounds(prop.frame);
                let size = bounds.size() * Vec3::from(prop.scale).abs();
                let in_world = bounds.placed(&instance.to_world);
                add(in_world.centre().with_z(in_world.min.z), (size.x + size.y) * 0.35);
            }
        }
        let map = &scene.map;
        for thing in &map.things {
            let stands_in_world = thing.is_visible && !thing.hangs && !thing.is_viewmodel;
            if stands_in_world && !thing.is_bright && thing.opacity.is_opaque() {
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
    /// Adds the blobs that may show within a rectangle of the `screen`.
    pub fn cull(
        casters: &[BlobCaster],
        view: &CameraView,
        frustum: &Frustum,
        screen: &Rect,
        blobs: &mut Vec<Self>,
    ) {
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
    fn draw(&self, frame: &SectorFrame, darkness: &mut Vec<f32>, strip: &mut Strip) {
        let view = frame.view;
        let rect = &self.screen_bounds.rect;
        let BlobCaster { centre, radii } = self.caster;
        let black = self.black(frame);
        // These vectors are in a space in which the blob is the unit sphere.
        let eye = (view.eye - centre) / radii;
        let down = -view.up / view.focal.y / radii;
        let inv_depth_range = self.inv_depth_range(view);
        darkness.resize(strip.height.next_multiple_of(4), 0.0);

        for x in rect.columns.clone() {
            let window = frame.window(x);
            let known_rows = overlap(&rect.rows, &(window.start.into()..window.end.into()));
            let (_, z_buffer) = strip.column(x);
            let rows = rows_within(z_buffer, known_rows.clone(), &inv_depth_range);
            if rows.is_empty() {
                continue;
            }

            let at_row_0 = view.ray([x as f32 + 0.5, 0.5].into()) / radii;
            // Four rows are worked out at a time. The last four may reach into the padding after the column.
            let (inv_depths, _) = strip.z_buffer[strip.span_of(x).start + rows.start..].as_chunks::<4>();
            let (blocks, _) = darkness[..rows.len().next_multiple_of(4)].as_chunks_mut::<4>();
            let mut y = Vec4::new(0.0, 1.0, 2.0, 3.0) + rows.start as f32;
            for (shades, &inv_depths) in blocks.iter_mut().zip(inv_depths) {
                let depth = Vec4::from(inv_depths).max(Vec4::splat(1e-9)).recip();
                let point = |axis: usize| eye[axis] + (at_row_0[axis] + down[axis] * y) * depth;
                let length_squared = point(0) * point(0) + point(1) * point(1) + point(2) * point(2);
                *shades = ((1.0 - length_squared).max(Vec4::ZERO) * DARKNESS).into();
                y += 4.0;
            }
            let darkness = &mut darkness[..rows.len()];
            let (_, z_buffer) = strip.column(x);
            keep_to_ground(&z_buffer[known_rows.clone()], rows.start - known_rows.start, darkness);

            if strip.is_true_colour {
                let (colours, _) = strip.colour_column(x);
                for (colour, &shades) in colours[rows.clone()].iter_mut().zip(&*darkness) {
                    let weight = u32::from(round_to_pixel(shades * (256.0 / DARKEST)));
                    *colour = weighted_sum(*colour, 256 - weight, black, weight);
                }
            } else {
                let colormap = frame.palette.index_colormap();
                for ((y, pixel), &shades) in
                    rows.clone().zip(&mut strip.pixels(x)[rows.clone()]).zip(&*darkness)
                {
                    *pixel = darkened(colormap, *pixel, (shades + threshold(x, y)) as u8);
                }
            }
            if let Some(log) = &mut strip.trace.log {
                for (y, shades) in rows.zip(&*darkness) {
                    log.add_blob_shades(x, y, shades.round() as u8);
                }
            }
        }
    }

    /// The 1 / depths that the blob's points have, with a margin for rounding.
    fn inv_depth_range(&self, view: &CameraView) -> Range<f32> {
        const MARGIN: f32 = 1.01;
        let BlobCaster { centre, radii } = self.caster;
        let depth = (centre - view.eye).dot(view.forward);
        let reach = (radii * view.forward).length();
        let farthest = (depth + reach).max(0.0) * MARGIN;
        let nearest = (depth - reach).max(0.0) / MARGIN;
        farthest.recip()..nearest.recip()
    }

    /// What black looks like where the blob is. A shadow does not darken the fog in front of it.
    fn black(&self, frame: &SectorFrame) -> Pixel {
        if !frame.is_true_colour {
            return 0;
        }
        let centre = self.caster.centre;
        let light = SectorLight::at_point(frame.map, centre).unwrap_or(SectorLight::FULL);
        let (_, fog) = light.shade_and_fog(frame.scene_fog, frame.overrides);
        let depth = (centre - frame.view.eye).dot(frame.view.forward).max(1.0);
        fog.applied_to(0, depth.recip())
    }
}

/// A palette index, some `shades` darker. A WAD's first row of the colormap is not always the identity.
#[inline(always)]
fn darkened(colormap: &Colormap, index: u8, shades: u8) -> u8 {
    let darker = colormap[usize::from(shades) % SHADES][usize::from(index)];
    select_unpredictable(shades == 0, index, darker)
}

/// The blobs of one strip.
#[derive(Default)]
pub struct BlobRenderer {
    pub visible: Vec<Blob>,
    /// The shades by which the rows of one column are darkened.
    darkness: Vec<f32>,
}

impl BlobRenderer {
    /// Keeps those of a view's `blobs` that are within a `window` of the strip, and that its `pieces` do not hide.
    pub fn find(&mut self, frame: &SectorFrame, blobs: &[Blob], pieces: &mut Pieces, window: &Rect) {
        self.visible.clear();
        for mut blob in blobs.iter().cloned() {
            let bounds = &mut blob.screen_bounds;
            bounds.rect = bounds.rect.intersect(window);
            let island = frame.map.island_at(blob.caster.centre.truncate().as_dvec2());
            if !bounds.rect.is_empty() && !frame.is_apart_from(island) && !pieces.hides(frame, bounds) {
                self.visible.push(blob);
            }
        }
    }

    #[inline(never)]
    pub fn draw_blobs(&mut self, frame: &SectorFrame, strip: &mut Strip) {
        for blob in &self.visible {
            frame.kernels.vectorise(
                #[inline(always)]
                || blob.draw(frame, &mut self.darkness, strip),
            );
        }
    }
}

/// Clears the `darkness` of the rows that do not show the ground. Those start at row `first` of some `inv_depths`.
#[inline(always)]
fn keep_to_ground(inv_depths: &[f32], first: usize, darkness: &mut [f32]) {
    // The rows at the two ends lack a neighbour. Every comparison with NaN is false.
    let last = inv_depths.len() - 1;
    for end in [0, last] {
        let above = if end > 0 { inv_depths[end - 1] } else { f32::NAN };
        let below = inv_depths.get(end + 1).copied().unwrap_or(f32::NAN);
        if (first..first + darkness.len()).contains(&end) && !is_ground(above, inv_depths[end], below) {
            darkness[end - first] = 0.0;
        }
    }

    let inner = overlap(&(first..first + darkness.len()), &(1..last));
    if !inner.is_empty() {
        let neighbours = inv_depths[inner.start - 1..].iter().zip(&inv_depths[inner.start + 1..]);
        let rows = darkness[inner.start - first..].iter_mut().zip(&inv_depths[inner]);
        for ((shades, &here), (&above, &below)) in rows.zip(neighbours) {
            *shades = if is_ground(above, here, below) { *shades } else { 0.0 };
        }
    }
}

/// Whether a row shows the ground, from its 1 / depth and its neighbours'. One of those may show another surface.
#[inline(always)]
fn is_ground(above: f32, here: f32, below: f32) -> bool {
    let is_upright = (above == here) | (here == below);
    let comes_nearer = (above < here) | (here < below);
    comes_nearer & !is_upright
}

/// The part of `rows` that holds all those whose 1 / depth is within a `range`. A blob is much taller on the screen than
/// the patch of ground in it, so this leaves few. It is trimmed a block at a time, which the compiler can vectorise.
#[inline(always)]
fn rows_within(z_buffer: &[f32], mut rows: Range<usize>, range: &Range<f32>) -> Range<usize> {
    const BLOCK: usize = 8;
    let has_any = |first_row: usize| {
        let block = &z_buffer[first_row..first_row + BLOCK];
        block
            .iter()
            .fold(false, |any, &inv_depth| any | ((inv_depth >= range.start) & (inv_depth <= range.end)))
    };
    while rows.len() >= BLOCK && !has_any(rows.start) {
        rows.start += BLOCK;
    }
    while rows.len() >= BLOCK && !has_any(rows.end - BLOCK) {
        rows.end -= BLOCK;
    }
    rows
}
