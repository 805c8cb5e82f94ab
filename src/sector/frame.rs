//! What all strips of one view share while they draw the map.

use std::ops::Range;

use super::features::decals::VisDecal;
use super::light::SectorLight;
use crate::frame::{Background, KernelSet, RenderSettings};
use crate::light::{DepthFog, Fog, undiminished};
use crate::map::{Island, Islands, Map, SectorFog, SkyRoom, TextureIndex, Zone};
use crate::math::{Angle, Fixed, point_to_angle};
use crate::palette::{Colormap, IDENTITY_COLORMAP, Palette, SHADES, Texture, UniformColormaps};
use crate::portal::{FrameLights, RayCursor, Rays};
use crate::probe::Overrides;
use crate::view::CameraView;

#[derive(Clone, Copy)]
pub struct SectorFrame<'a> {
    pub map: &'a Map,
    /// The colormap of each of the map's textures.
    pub colormaps: &'a [Box<Colormap>],
    /// For each of those, the colormaps that have only one of its shades.
    pub uniform_colormaps: &'a [UniformColormaps],
    pub palette: &'a Palette,
    /// Whether surfaces are drawn as texels, and lit afterwards in true colour.
    pub is_true_colour: bool,
    pub lights: &'a FrameLights,
    /// The numbers of the lights that may reach what the strip shows.
    pub strip_lights: &'a [usize],
    /// The decals that may show in the view.
    pub decals: &'a [VisDecal],
    pub scene_fog: Option<Fog>,
    pub view: &'a CameraView,
    pub rays: Rays,
    /// Where the eye is among the map's fake floors, if it has any.
    pub zone: Option<Zone>,
    /// In a subview, the rows that it has in each column of the frame. It is empty in the frame's own view.
    pub windows: &'a [Range<u16>],
    /// In the view through a floor or a ceiling, the greatest 1 / depth that shows in each column. It is empty in any other.
    pub near_limits: &'a [f32],
    /// The sky rooms that the view is seen through, from the outermost.
    pub sky_rooms: &'a [SkyRoom],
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

    /// The greatest 1 / depth that a floor or a ceiling lets show in column `x` of the view through it.
    #[inline]
    pub fn near_limit(&self, x: usize) -> f32 {
        self.near_limits.get(x).copied().unwrap_or(f32::INFINITY)
    }

    /// Whether what is on an `island` is left out of the view. Through a floor or a ceiling nothing is, since the eye of
    /// that view may be anywhere.
    #[inline]
    pub fn is_apart_from(&self, island: Option<Island>) -> bool {
        island.is_some()
            && self.near_limits.is_empty()
            && Islands::are_apart(self.rays.island(self.map), island)
    }

    /// The ray of column `x`, before it has met any wall.
    pub fn ray(&self, x: usize) -> RayCursor<'_> {
        RayCursor::new(self.map, &self.rays, self.zone, x, self.near_limit(x))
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

    /// Whether the view is in a sky room that is lit as if all of it were far away.
    #[inline]
    pub fn is_distant(&self) -> bool {
        self.sky_rooms.last().is_some_and(|room| !room.has_diminishing)
    }

    /// The shade that a surface has at every depth, if light does not diminish in this view.
    #[inline]
    pub fn uniform_shade(&self, base_shade: i32) -> Option<f32> {
        if self.is_distant() {
            Some(distant_shade(base_shade) as f32)
        } else if self.settings.has_diminishing {
            None
        } else {
            Some(undiminished(base_shade))
        }
    }

    /// Whether a sector's light on a texture comes from its colormap even in true colour. A WAD's artists drew for that. A
    /// fade has no use for it, since nothing darkens there.
    #[inline]
    pub fn keeps_colormap(&self, texture: &Texture, fog: SectorFog) -> bool {
        self.palette.is_given && !texture.has_glow && !texture.has_soft_alpha && fog.fade_colour().is_none()
    }

    /// Whether a solid surface is drawn as palette indices, which have its shades in them. In true colour that is so if it
    /// keeps its colormap and no point light needs its texels. Only its tint and its fog are then left for later.
    #[inline]
    pub fn is_drawn_shaded(&self, texture: &Texture, fog: SectorFog) -> bool {
        !self.is_true_colour
            || (self.keeps_colormap(texture, fog)
                && self.lights.list.is_empty()
                && self.settings.has_diminishing)
    }

    /// [`Self::texture`], for a solid surface in some `light`. If the whole view is lit as if it were far away, every row
    /// of the colormap is that of the base shade.
    #[inline]
    pub fn lit_texture(&self, id: TextureIndex, light: SectorLight) -> (&'a Texture, &'a Colormap) {
        let shown = self.map.shown[id as usize] as usize;
        let texture = &self.map.textures[shown];
        if !self.is_drawn_shaded(texture, light.fog) {
            return (texture, &IDENTITY_COLORMAP);
        }
        let colormap = &*self.colormaps[shown];
        if self.is_distant() {
            return (texture, self.uniform_colormaps[shown].get(colormap, distant_shade(light.base_shade)));
        }
        (texture, colormap)
    }

    /// The direction of the ray of column `x`.
    #[inline(always)]
    pub fn column_angle(&self, x: usize) -> Angle {
        self.view.yaw - self.view_angles[x]
    }
}

/// The row of the colormap for a surface that is far away.
fn distant_shade(base_shade: i32) -> usize {
    base_shade.clamp(0, SHADES as i32 - 1) as usize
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
