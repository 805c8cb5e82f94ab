//! What all strips of one frame share while they draw the map.

use std::ops::Range;

use super::setup::WallSetup;
use crate::frame::{KernelSet, Strip};
use crate::light::PointLights;
use crate::map::{Map, TextureId, Zone};
use crate::math::{Angle, Fixed, Sphere, point_to_angle};
use crate::palette::{Colormap, Hue, Palette, Rgb, Texture};
use crate::portal::Rays;
use crate::probe::Overrides;
use crate::view::{Frustum, View};

#[derive(Clone, Copy)]
pub struct SectorFrame<'a> {
    pub map: &'a Map,
    /// One for each of the map's textures.
    pub colormaps: &'a [Box<Colormap>],
    pub palette: &'a Palette,
    pub lights: PointLights<'a>,
    pub view: &'a View,
    pub rays: Rays,
    /// Where the eye is among the map's fake floors, if it has any.
    pub zone: Option<Zone>,
    /// In a subview, the rows that it has in each column of the frame. It is empty in the frame's own view.
    pub windows: &'a [Range<u16>],
    /// From [`ViewAngles::for_view`].
    pub view_angles: &'a [Angle],
    pub overrides: &'a Overrides,
    /// The palette index of pixels that no surface covers.
    pub background: u8,
    pub kernels: KernelSet,
}

impl<'a> SectorFrame<'a> {
    /// The rows of column `x` that are open before the walk meets any wall.
    #[inline]
    pub fn window(&self, x: usize) -> Range<u16> {
        self.windows.get(x).cloned().unwrap_or(0..self.view.height as u16)
    }

    /// The greatest 1 / depth that can show in column `x`. In a subview, anything nearer is behind its wall.
    pub fn near_limit(&self) -> impl Fn(usize) -> f32 + use<'a> {
        /// This keeps the two halves of something that passes through a portal from having a crack between them.
        const SLACK: f32 = 1.002;
        let (view, setup) = (self.view, self.rays.entry.map(|entry| WallSetup::steady(self, &entry, 0.0)));
        move |x| setup.map_or(f32::INFINITY, |setup| setup.inv_depth_at(view, x) * SLACK)
    }

    /// The point lights whose spheres may intersect a strip's frustum.
    pub fn lights_in(&self, strip: &Strip) -> PointLights<'a> {
        if self.lights.is_empty() {
            return PointLights::default();
        }
        let frustum = Frustum::new(self.view, strip.columns.clone());
        self.lights.only(|light| !frustum.rejects(Sphere { centre: light.position, radius: light.range() }))
    }

    /// The hue of a sector's own light.
    #[inline]
    pub fn tint(&self, tint: Rgb) -> Hue {
        Hue::of_colour(self.overrides.colour(tint))
    }

    /// A texture and its colormap. For an animated texture, this is its current frame.
    pub fn texture(&self, id: TextureId) -> (&'a Texture, &'a Colormap) {
        let shown = self.map.shown[id as usize] as usize;
        (&self.map.textures[shown], &self.colormaps[shown])
    }

    /// The direction of the ray of column `x`.
    #[inline(always)]
    pub fn column_angle(&self, x: usize) -> Angle {
        self.view.yaw - self.view_angles[x]
    }
}

/// How far each column's ray is to the right of the view axis. Doom's name is `xtoviewangle`.
#[derive(Default)]
pub struct ViewAngles {
    /// The focal length and the middle column, in pixels.
    lens: [f32; 2],
    angles: Vec<Angle>,
}

impl ViewAngles {
    /// The table is computed again only when the frame's width or the field of view changes.
    pub fn for_view(&mut self, view: &View) -> &[Angle] {
        if (self.lens, self.angles.len()) != ([view.focal.x, view.centre.x], view.width) {
            // Only the ratio matters, so both are divided by 64. A long focal length then fits Q16.16.
            let scaled = |pixels: f32| Fixed::from_bits((pixels * 1024.0) as i32);
            self.lens = [view.focal.x, view.centre.x];
            self.angles = (0..view.width)
                .map(|x| point_to_angle(scaled(view.focal.x), scaled(view.column_offset(x))))
                .collect();
        }
        &self.angles
    }
}
