//! What all strips of one view share while they draw the map.

use std::ops::Range;

use crate::frame::{KernelSet, RenderSettings, Strip};
use crate::light::PointLights;
use crate::map::{Map, TextureIndex, Zone};
use crate::math::{Angle, Fixed, Sphere, point_to_angle};
use crate::palette::{Colormap, Hue, Palette, Rgb, Texture};
use crate::portal::{RayCursor, Rays};
use crate::probe::Overrides;
use crate::view::{CameraView, Frustum};

#[derive(Clone, Copy)]
pub struct SectorFrame<'a> {
    pub map: &'a Map,
    /// The colormap of each of the map's textures.
    pub colormaps: &'a [Box<Colormap>],
    pub palette: &'a Palette,
    pub lights: PointLights<'a>,
    pub view: &'a CameraView,
    pub rays: Rays,
    /// Where the eye is among the map's fake floors, if it has any.
    pub zone: Option<Zone>,
    /// In a subview, the rows that it has in each column of the frame. It is empty in the frame's own view.
    pub windows: &'a [Range<u16>],
    /// The table of [`ViewAngles`].
    pub view_angles: &'a [Angle],
    pub settings: RenderSettings,
    pub overrides: &'a Overrides,
    /// The palette index of pixels that no surface covers.
    pub background: u8,
    pub kernels: KernelSet,
}

impl<'a> SectorFrame<'a> {
    /// The rows of column `x` that are open before the walk meets any wall.
    #[inline]
    pub fn window(&self, x: usize) -> Range<u16> {
        let whole_column = 0..self.view.height as u16;
        self.windows.get(x).cloned().unwrap_or(whole_column)
    }

    /// The ray of column `x`, before it has met any wall.
    pub fn ray(&self, x: usize) -> RayCursor<'_> {
        RayCursor::new(self.map, &self.rays, self.zone, x)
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
    #[inline]
    pub fn texture(&self, id: TextureIndex) -> (&'a Texture, &'a Colormap) {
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
    /// The focal length that the angles are for, in pixels.
    focal: f32,
    /// The middle column that they are for.
    centre: f32,
    angles: Vec<Angle>,
}

impl ViewAngles {
    /// The table is computed again only when the frame's width or the field of view changes.
    pub fn for_view(&mut self, view: &CameraView) -> &[Angle] {
        let is_current =
            self.focal == view.focal.x && self.centre == view.centre.x && self.angles.len() == view.width;
        if !is_current {
            // Only the ratio matters, so both sides are divided by 64. A long focal length then fits Q16.16.
            let scaled = |pixels: f32| Fixed::from_bits((pixels * 1024.0) as i32);
            let angle_of = |x| point_to_angle(scaled(view.focal.x), scaled(view.column_offset(x)));
            self.focal = view.focal.x;
            self.centre = view.centre.x;
            self.angles = (0..view.width).map(angle_of).collect();
        }
        &self.angles
    }
}
