//! What all strips of one view share while they draw the map.

use std::ops::Range;

use crate::frame::{Background, KernelSet, RenderSettings};
use crate::light::{DepthFog, Fog};
use crate::map::{Map, SectorFog, TextureIndex, Zone};
use crate::math::{Angle, Fixed, point_to_angle};
use crate::palette::{Colormap, IDENTITY_COLORMAP, Palette, Texture};
use crate::portal::{FrameLights, RayCursor, Rays};
use crate::probe::Overrides;
use crate::view::CameraView;

#[derive(Clone, Copy)]
pub struct SectorFrame<'a> {
    pub map: &'a Map,
    /// The colormap of each of the map's textures.
    pub colormaps: &'a [Box<Colormap>],
    pub palette: &'a Palette,
    /// Whether surfaces are drawn as texels, and lit afterwards in true colour.
    pub is_true_colour: bool,
    pub lights: &'a FrameLights,
    /// The numbers of the lights that may reach what the strip shows.
    pub strip_lights: &'a [usize],
    pub scene_fog: Option<Fog>,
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
    pub background: Background,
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

    /// The fog on a surface in a sector.
    #[inline]
    pub fn fog(&self, fog: SectorFog) -> DepthFog {
        DepthFog::new(fog.resolve(self.scene_fog), self.overrides)
    }

    /// A texture and its colormap. For an animated texture, this is its current frame.
    #[inline]
    pub fn texture(&self, id: TextureIndex) -> (&'a Texture, &'a Colormap) {
        let shown = self.map.shown[id as usize] as usize;
        let colormap = if self.is_true_colour { &IDENTITY_COLORMAP } else { &*self.colormaps[shown] };
        (&self.map.textures[shown], colormap)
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
