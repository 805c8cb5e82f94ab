//! What the pass needs to know of one wall, flat or sprite.

use glam::{DVec2, Vec3};

use crate::light::{Paint, brightness_of};
use crate::map::{Slope, TextureIndex};
use crate::math::Point;
use crate::palette::{Colormap, Opacity};
use crate::probe::{Sample, TrueColour};
use crate::sector::features::slope::horizon::Horizon;
use crate::sector::features::slope::spans::slope_shade;
use crate::sector::frame::SectorFrame;
use crate::sector::light::SectorLight;
use crate::sector::parts::Visplane;
use crate::sector::pieces::{DrawSeg, SkyPiece};
use crate::sector::plain::column_shade;
use crate::sector::setup::{Linear, WallSetup};
use crate::view::CameraView;

/// How many neighbouring columns share their light. Light changes slowly, so in a wide frame that does not show. Shadows
/// are still found for every pixel.
#[inline]
pub fn columns_per_sample(view: &CameraView) -> usize {
    match view.width {
        0..900 => 1,
        900..1800 => 2,
        _ => 4,
    }
}

/// How depth varies over a surface.
#[derive(Clone, Copy)]
pub enum SurfacePlane {
    /// A wall or a sprite, and its 1 / depth in each column.
    Upright(Linear),
    /// A floor or a ceiling.
    Flat(Horizon),
}

pub struct LitSurface<'a> {
    pub plane: SurfacePlane,
    /// Any point of the surface, in world space.
    pub point: Vec3,
    /// The surface's unit normal, in world space.
    pub normal: Vec3,
    /// Whether it is a sprite or a masked wall.
    pub is_masked: bool,
    /// The texel that is not drawn.
    pub hole: Option<u8>,
    /// The surface's shade when it is far away.
    pub base_shade: i32,
    /// Its shade at every depth, if light does not diminish.
    pub uniform_shade: Option<f32>,
    /// Each channel's share of the sector's light.
    pub tint: Vec3,
    pub paint: Paint<'a>,
    /// The texture's colormap, if the scene's palette was given and not chosen.
    pub colormap: Option<&'a Colormap>,
    /// How many different texels the texture and its mip levels can have.
    pub colour_count: usize,
    /// Whether the surface has been drawn as palette indices, which stand for its texels and its shades.
    is_shaded: bool,
}

impl<'a> LitSurface<'a> {
    /// A surface that faces the eye, at one depth, as a sprite does.
    pub fn facing_eye(
        frame: &SectorFrame<'a>,
        texture: TextureIndex,
        light: SectorLight,
        depth: f32,
    ) -> Self {
        let view = frame.view;
        let shown = frame.map.shown[texture as usize] as usize;
        let texture = &frame.map.textures[shown];
        let colours = texture.colour_table(frame.palette);
        let keeps_colormap = frame.keeps_colormap(texture, light.fog);
        let (base_shade, fog) = light.shade_and_fog(frame.scene_fog, frame.overrides);
        let fog = if frame.is_distant() { fog.without_diminishing() } else { fog };
        Self {
            plane: SurfacePlane::Upright(Linear::constant(depth.recip())),
            point: view.eye + view.forward * depth,
            normal: -view.forward,
            is_masked: false,
            hole: None,
            base_shade,
            uniform_shade: frame.uniform_shade(base_shade),
            tint: light.tint.shares(frame.overrides),
            paint: Paint { colours, fog, opacity: Opacity::OPAQUE },
            colormap: if keeps_colormap { Some(&frame.colormaps[shown]) } else { None },
            colour_count: if frame.settings.has_mipmaps { 256 } else { texture.colours },
            is_shaded: false,
        }
    }

    /// The sky, when it has been drawn as palette indices. It has no light, but it has the fog of a sector.
    pub fn sky(frame: &SectorFrame<'a>, sky: &SkyPiece) -> Self {
        let texture = frame.map.skies[usize::from(sky.number)].texture;
        let fog = frame.fog(sky.fog);
        let mut surface = Self::facing_eye(frame, texture, SectorLight::FULL, 1.0).shaded(frame);
        surface.plane = SurfacePlane::Upright(Linear::constant(fog.inv_sky_depth));
        surface.paint.fog = fog;
        surface
    }

    /// A solid wall.
    pub fn wall(
        frame: &SectorFrame<'a>,
        texture: TextureIndex,
        light: SectorLight,
        drawseg: &DrawSeg,
    ) -> Self {
        Self::masked_wall(frame, texture, light, drawseg).shaded_if_drawn_so(frame, texture, light)
    }

    pub fn masked_wall(
        frame: &SectorFrame<'a>,
        texture: TextureIndex,
        light: SectorLight,
        drawseg: &DrawSeg,
    ) -> Self {
        let [left, right] = frame.map.ends(drawseg.wall).map(Point::to_vec2);
        Self {
            plane: SurfacePlane::Upright(drawseg.setup.inv_depth),
            point: left.extend(0.0),
            normal: (left - right).perp().normalize_or_zero().extend(0.0),
            ..Self::facing_eye(frame, texture, light, 1.0)
        }
    }

    pub fn flat(frame: &SectorFrame<'a>, visplane: Visplane) -> Self {
        let Visplane { plane, texture, .. } = visplane;
        let eye = frame.view.eye;
        let height = frame.map.height_at(plane, eye.truncate().as_dvec2()) as f32;
        let gradient = frame.map.gradient(plane);
        let up = if gradient == DVec2::ZERO { Vec3::Z } else { Slope::normal(gradient) };
        let light = SectorLight::on_flat(frame.map, &visplane);
        let surface = Self {
            plane: SurfacePlane::Flat(Horizon::new(frame, plane)),
            point: eye.with_z(height),
            normal: up * (eye.z - height).signum(),
            ..Self::facing_eye(frame, texture, light, 1.0)
        };
        surface.shaded_if_drawn_so(frame, texture, light)
    }

    /// A solid surface, which may have been drawn with its shades.
    #[inline]
    fn shaded_if_drawn_so(self, frame: &SectorFrame<'a>, texture: TextureIndex, light: SectorLight) -> Self {
        let (texture, _) = frame.texture(texture);
        if frame.is_drawn_shaded(texture, light.fog) { self.shaded(frame) } else { self }
    }

    /// The same surface, when the strip has palette indices for it. Those are like the texels of a fully lit surface.
    #[inline]
    fn shaded(self, frame: &SectorFrame<'a>) -> Self {
        let paint = Paint { colours: &frame.palette.table, ..self.paint };
        Self { paint, base_shade: 0, uniform_shade: None, colormap: None, is_shaded: true, ..self }
    }

    /// What the X-ray tells of a pixel that is in some `light`, and of its `sample` from before this pass.
    pub fn explain(&self, sample: &Sample, shade: f32, light: Vec3, inv_depth: f32) -> TrueColour {
        let mut explained = self.paint.explain(sample.index, shade, light, inv_depth);
        if self.is_shaded {
            let light = light * brightness_of(sample.shade.into());
            explained.light = light.to_array().map(|channel| (channel * 255.0 + 0.5) as u8);
            explained.shade = sample.shade;
        }
        explained
    }

    /// The same surface, for something that has this opacity.
    pub fn with_opacity(mut self, opacity: Opacity) -> Self {
        self.paint.opacity = opacity;
        self
    }

    /// For a surface with a `colormap`: the paint of the palette indices that this gives, and that of the point lights'
    /// part, which is added to those.
    #[inline]
    pub fn paint_in_two_parts(&self, frame: &SectorFrame<'a>) -> (Paint<'a>, Paint<'a>) {
        let opacity = Opacity::new(self.paint.opacity.drawn_share()).with_additive(true);
        (Paint { colours: &frame.palette.table, ..self.paint }, Paint { opacity, ..self.paint })
    }

    #[inline(always)]
    pub fn inv_depth_at(&self, view: &CameraView, x: usize, y: usize) -> f32 {
        match self.plane {
            SurfacePlane::Upright(inv_depth) => {
                inv_depth.at(view.column_offset(x)).clamp(WallSetup::MIN_INV_DEPTH, WallSetup::MAX_INV_DEPTH)
            }
            SurfacePlane::Flat(horizon) => horizon.inv_depth_at(x, y),
        }
    }

    /// The shade that the sector gives to the surface at this 1 / depth.
    #[inline(always)]
    pub fn shade_at(&self, inv_depth: f32) -> f32 {
        if let Some(shade) = self.uniform_shade {
            return shade;
        }
        match self.plane {
            SurfacePlane::Upright(_) => column_shade(self.base_shade, inv_depth) as i32 as f32,
            SurfacePlane::Flat(_) => slope_shade(self.base_shade, inv_depth.recip()),
        }
    }

    /// The origin and the direction of the line in which column `x` meets the surface. The origin plus `t` times the
    /// direction is the point at row `t` of an upright surface, or at depth `t` on a flat.
    pub fn line_in_column(&self, view: &CameraView, x: usize) -> (Vec3, Vec3) {
        let level_ray = view.column_ray(x);
        match self.plane {
            SurfacePlane::Upright(_) => {
                let depth = self.inv_depth_at(view, x, 0).recip();
                let ray_of_row_0 = level_ray + view.up * ((view.centre.y - 0.5) / view.focal.y);
                (view.eye + ray_of_row_0 * depth, view.up * (depth / -view.focal.y))
            }
            SurfacePlane::Flat(_) => {
                (self.point, level_ray.with_z(level_ray.dot(self.normal) / -self.normal.z))
            }
        }
    }
}
