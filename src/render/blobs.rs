//! Blob shadows: a soft, dark patch at the foot of each prop and sprite.
//!
//! A blob is a flat ellipsoid. Each pixel's position is worked out from the z-buffer, and the pixels that are inside get
//! darker. So a blob lies on whatever is there, be it a floor, a slope or a slab, and it fades as its owner rises.

use glam::{Affine3A, Vec3};

use crate::frame::{KernelSet, Strip};
use crate::light::threshold;
use crate::math::{Aabb, Rect};
use crate::palette::{Opacity, Palette, SHADES};
use crate::scene::Scene;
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
    pub fn draw(&self, kernels: KernelSet, view: &View, palette: &Palette, strip: &mut Strip) {
        let rect = &self.screen_bounds.rect;
        // These vectors are in a space in which the blob is the unit sphere.
        let (eye, colormap) = ((view.eye - self.centre) / self.radii, palette.own_colormap());
        let (down, mut shades) = (-view.up / view.focal.y / self.radii, [0.0; 64]);
        kernels.vectorise(
            #[inline(always)]
            || {
                for x in rect.columns.clone() {
                    let at_row_0 = view.ray([x as f32 + 0.5, 0.5].into()) / self.radii;
                    for top in rect.rows.clone().step_by(shades.len()) {
                        let (rows, mut is_touched) = (top..rect.rows.end.min(top + shades.len()), false);
                        for ((y, &inv_depth), shade) in
                            (top as i32..).zip(&strip.column(x).1[rows.clone()]).zip(&mut shades)
                        {
                            let point = eye + (at_row_0 + down * y as f32) * inv_depth.max(1e-9).recip();
                            *shade = (1.0 - point.length_squared()).max(0.0) * DARKNESS;
                            is_touched |= *shade > 0.0;
                        }
                        for (y, shade) in rows.zip(shades).filter(|_| is_touched) {
                            let (shade, pixel) = ((shade + threshold(x, y)) as u8, &mut strip.pixels(x)[y]);
                            *pixel = if shade > 0 {
                                colormap[usize::from(shade) % SHADES][usize::from(*pixel)]
                            } else {
                                *pixel
                            };
                            strip
                                .trace
                                .log
                                .iter_mut()
                                .flat_map(|log| log.pixel(x, y))
                                .for_each(|own| own.blob_shades = own.blob_shades.saturating_add(shade));
                        }
                    }
                }
            },
        );
    }
}
