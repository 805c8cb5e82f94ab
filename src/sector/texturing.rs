//! Where a texture lies on a wall, on a flat and in the sky.
//!
//! A texture's column is called `u`, and its row `v`. Each kind of surface has a struct here, which is filled in once
//! and holds all that `plain.rs` needs to find the `u` and `v` of its pixels.
//!
//! On a wall, a texture is **pegged** to a height, its anchor: the row at height `z` is `anchor - z`. If the anchor
//! moves, so does the texture, as a door's does. An unpegged texture is anchored in the sector in front, and stays still.

use std::ops::Range;

use glam::{DVec2, Vec2};

use super::frame::SectorFrame;
use super::light::SectorLight;
use super::parts::{FlatPlacement, Visplane, WallPart, front_ceiling};
use super::pieces::{DrawSeg, WallPiece};
use crate::map::{LightLayer, Line, Map, MapSector, MiddleFit, Side, TextureIndex, WallStyle};
use crate::math::{Angle, Fixed, Point, round_to_pixel, round_to_q16, to_f32, wrap};
use crate::palette::{Colormap, Texel, Texture};
use crate::probe::Source;

/// The shade of a distant surface in a sector of this light level, which is from 0 to 255. Each 16 levels are worth
/// four shades. It can be over 31, which is the darkest, because nearness brightens it again.
///
/// `contrast` is added to the light level, in steps of 16.
pub fn base_shade(light: u8, contrast: i32) -> i32 {
    let steps = (i32::from(light / 16) + contrast).clamp(0, 15);
    4 * (15 - steps)
}

/// Where a texture lies on a wall or a sprite.
#[derive(Clone)]
pub struct WallTexturing<'a> {
    pub texture: &'a Texture,
    /// The table from a shade and one of this texture's texels to a palette index.
    pub colormap: &'a Colormap,
    /// Texels per map unit, across and down.
    pub density: Vec2,
    /// How far the texture is moved to the left, in map units.
    pub u_offset: f32,
    /// The texture's row that is level with the eye.
    pub eye_row: f32,
    /// Texture rows per pixel, at depth 1.
    pub row_step: f32,
    /// The screen row that is level with the eye.
    pub horizon: f32,
    /// The texture's rows from the top of the surface to its bottom, in Q16.16.
    pub limits: Range<i64>,
    pub light: SectorLight,
}

impl<'a> WallTexturing<'a> {
    /// A texture whose top edge is at the height `anchor`.
    pub fn new(
        frame: &SectorFrame<'a>,
        id: TextureIndex,
        density: Vec2,
        anchor: f32,
        light: SectorLight,
    ) -> Self {
        let (texture, colormap) = frame.lit_texture(id, light);
        Self {
            texture,
            colormap,
            density,
            u_offset: 0.0,
            eye_row: (anchor - frame.view.eye.z) * density.y,
            row_step: density.y / frame.view.focal.y,
            horizon: frame.view.centre.y,
            limits: 0..(texture.height as i64) << 16,
            light,
        }
    }

    /// The texture of a piece of the wall that has this `drawseg`.
    #[inline(always)]
    pub fn on_piece(frame: &SectorFrame<'a>, drawseg: &DrawSeg, piece: &WallPiece) -> Self {
        Self::on_wall(frame, drawseg, piece.part, piece.texture, piece.layer)
    }

    /// Texture number `id` on one part of a wall, in the light of the sector in front or of one of its layers.
    pub fn on_wall(
        frame: &SectorFrame<'a>,
        &DrawSeg { wall, sectors, .. }: &DrawSeg,
        part: WallPart,
        id: TextureIndex,
        layer: Option<LightLayer>,
    ) -> Self {
        let map = frame.map;
        let line = &map.lines[wall.line()];
        // The back of a link has no side. It is drawn where the link cuts a slab or a polyobject.
        let side = map.side(wall).unwrap_or(&Side::PLAIN);
        let is_portal = sectors.back.is_some();
        let mut copies = None;
        let (front, back) = sectors.borrow(map, &mut copies);
        let back = back.unwrap_or(front);

        let style = style_of(side, part);
        let density = style.scale * map.densities[id as usize];
        let (texture, _) = frame.texture(id);
        let texture_height = texture.height as f32 / density.y;

        // Place the texture by Doom's rules, and then move it by the side's offsets.
        let mut anchor = match side.anchor {
            Some(bottom_edge) => to_f32(bottom_edge) + texture_height,
            None => pegged_anchor(line, part, front, back, texture_height),
        };
        anchor = anchor + to_f32(side.offset.y) + style.offset.y;
        let mut u_offset = side.offset.x;
        if let (WallPart::Lintel, Some(lintel)) = (part, side.lintel) {
            anchor = to_f32(lintel.anchor) + texture_height;
            u_offset = lintel.u_offset;
        }

        // A masked wall that does not repeat vertically scrolls only sideways.
        let scrolled = map.scrolled[id as usize];
        let is_masked = part == WallPart::Middle && is_portal;
        if !is_masked || side.middle_fit == MiddleFit::Repeated {
            anchor += scrolled.y;
        }

        let heights = heights_of(side, part, front, back, is_portal);
        let margin =
            if front.is_level() && back.is_level() { 0.0 } else { greatest_rise(map, line, front, back) };
        let top_row = (anchor - to_f32(heights.end) - margin) * density.y;
        let bottom_row = (anchor - to_f32(heights.start) + margin) * density.y;

        let light = match layer {
            None => SectorLight::on_wall(map, front, wall, style.light),
            Some(_) => SectorLight::on_wall(map, &map.lit_by(front, layer), wall, style.light),
        };
        Self {
            u_offset: to_f32(u_offset) + style.offset.x - scrolled.x,
            limits: (top_row * 65_536.0) as i64..(bottom_row * 65_536.0) as i64,
            ..Self::new(frame, id, density, anchor, light)
        }
    }

    /// The texture's column at a distance from the wall's left end.
    #[inline(always)]
    pub fn u_at(&self, distance: f32) -> usize {
        let u = round_to_q16((distance + self.u_offset) * self.density.x) >> 16;
        wrap(u, self.texture.width as i64) as usize
    }
}

/// The height of a texture's top edge, by Doom's rules of pegging. `texture_height` is in map units.
#[inline]
fn pegged_anchor(
    line: &Line,
    part: WallPart,
    front: &MapSector,
    back: &MapSector,
    texture_height: f32,
) -> f32 {
    let ceiling = front_ceiling(front, back).height;
    match part {
        WallPart::Lintel => 0.0,
        WallPart::Upper if line.upper_unpegged => to_f32(ceiling),
        WallPart::Upper => to_f32(back.ceiling) + texture_height,
        WallPart::Lower if line.lower_unpegged => to_f32(ceiling),
        WallPart::Lower => to_f32(back.floor),
        WallPart::Middle if line.lower_unpegged => to_f32(front.floor.max(back.floor)) + texture_height,
        WallPart::Middle => to_f32(front.ceiling.min(back.ceiling)),
    }
}

/// The heights from the bottom of a part of a wall to its top.
#[inline]
fn heights_of(
    side: &Side,
    part: WallPart,
    front: &MapSector,
    back: &MapSector,
    is_portal: bool,
) -> Range<Fixed> {
    let ceiling = front_ceiling(front, back).height;
    match (part, side.lintel) {
        (WallPart::Lintel, _) if !is_portal => front.floor..ceiling,
        (WallPart::Lintel | WallPart::Upper, _) => back.ceiling..ceiling,
        (WallPart::Lower, _) => front.floor..back.floor,
        (WallPart::Middle, Some(lintel)) if !is_portal => {
            let sill = lintel.sill.unwrap_or(front.floor);
            front.floor.max(sill)..ceiling.min(lintel.foot)
        }
        (WallPart::Middle, _) => front.floor..ceiling,
    }
}

/// The offset, scale and light that one part of a side has to itself, as in Doom's ports.
#[inline]
fn style_of(side: &Side, part: WallPart) -> &WallStyle {
    let Some(styles) = &side.styles else { return &WallStyle::PLAIN };
    let [upper, middle, lower] = &**styles;
    match part {
        WallPart::Lintel | WallPart::Upper => upper,
        WallPart::Middle => middle,
        WallPart::Lower => lower,
    }
}

/// The most by which a sloped floor or ceiling, along a line, differs from the height that its sector gives.
#[cold]
fn greatest_rise(map: &Map, line: &Line, front: &MapSector, back: &MapSector) -> f32 {
    let mut greatest: f32 = 0.0;
    for plane in [front.floor_plane(), front.ceiling_plane(), back.floor_plane(), back.ceiling_plane()] {
        for end in line.ends {
            let rise = map.height_at(plane, end.to_dvec2()) as f32 - to_f32(plane.height);
            greatest = greatest.max(rise.abs());
        }
    }
    greatest
}

/// One screen column of a wall or a sprite, ready to draw.
#[derive(Clone)]
pub struct Column<'a> {
    /// The screen column.
    pub x: usize,
    /// The screen rows to draw.
    pub rows: Range<usize>,
    pub texture: &'a Texture,
    pub colormap: &'a Colormap,
    /// The row of the colormap.
    pub shade: usize,
    /// The column of the texture.
    pub u: usize,
    /// The row of the texture at the first pixel, in Q16.16. It is less than the texture's height.
    pub v: u32,
    /// What each pixel adds to `v`. It too is less than the texture's height.
    pub step: u32,
}

/// Where a texture lies on a floor or a ceiling.
///
/// Its points and vectors are in **texture space**, in which the texture is 2³² wide and 2³² high. So the texture
/// repeats by itself when a `u32` overflows.
pub struct FlatTexturing<'a> {
    pub visplane: Visplane,
    pub texture: &'a Texture,
    /// The table from a shade and one of this texture's texels to a palette index.
    pub colormap: &'a Colormap,
    /// The flat's shade when it is far away.
    pub base_shade: i32,
    /// The flat's height straight above or below the eye, in map units.
    pub height: f32,
    /// The flat's distance below the eye in map units, times the focal length in pixels.
    pub depth_scale: f32,
    /// The screen row that is level with the eye.
    pub horizon: f32,
    /// The point of the flat that is straight above or below the eye.
    pub eye: DVec2,
    /// The ray of column 0, as far as depth 1.
    pub first_ray: DVec2,
    /// What each further column adds to that ray.
    pub ray_step: DVec2,
}

impl<'a> FlatTexturing<'a> {
    pub fn new(frame: &SectorFrame<'a>, visplane: Visplane) -> Self {
        let view = frame.view;
        let id = visplane.texture as usize;
        let light = SectorLight::on_flat(frame.map, &visplane);
        let (texture, colormap) = frame.lit_texture(visplane.texture, light);
        let height = frame.map.height_at(visplane.plane, view.eye.truncate().as_dvec2()) as f32;

        // These three are on the plan, in map units.
        let mut eye = frame.rays.eye.as_dvec2() / Point::LATTICE as f64;
        let mut ray_step = view.right.truncate().as_dvec2() / f64::from(view.focal.x);
        let mut first_ray = view.forward.truncate().as_dvec2() + ray_step * (0.5 - f64::from(view.centre.x));

        // To move, turn or scale the texture, transform the eye and the rays the opposite way.
        match visplane.placement {
            FlatPlacement::Grid => {}
            FlatPlacement::Polyobject(index) => {
                let polyobject = &frame.map.polyobjects[usize::from(index)];
                let at_rest = |point| polyobject.to_rest_position(point, polyobject.pose);
                first_ray = at_rest(eye + first_ray) - at_rest(eye);
                ray_step = at_rest(eye + ray_step) - at_rest(eye);
                eye = at_rest(eye);
            }
            FlatPlacement::Style(index) => {
                let transform = frame.map.flat_styles[usize::from(index)].transform;
                first_ray = transform.transform_vector2(first_ray);
                ray_step = transform.transform_vector2(ray_step);
                eye = transform.transform_point2(eye);
            }
        }
        eye -= frame.map.scrolled[id].as_dvec2();

        // A texture's rows run from north to south, so that it is upright on a map.
        let size = DVec2::new(texture.width as f64, -(texture.height as f64));
        let to_texture_space = 2f64.powi(32) * f64::from(frame.map.densities[id]) / size;
        Self {
            visplane,
            texture,
            colormap,
            base_shade: light.base_shade,
            height,
            depth_scale: (view.eye.z - height) * view.focal.y,
            horizon: view.centre.y,
            eye: eye * to_texture_space,
            first_ray: first_ray * to_texture_space,
            ray_step: ray_step * to_texture_space,
        }
    }

    /// The depth of row `y`, by similar triangles: `height below the eye * focal length / rows below the horizon`.
    #[inline(always)]
    pub fn depth_at(&self, y: u16) -> f64 {
        let below_horizon = f64::from(y) + 0.5 - f64::from(self.horizon);
        let depth = (f64::from(self.depth_scale) / below_horizon).abs();
        // At the horizon, the division gives infinity or NaN.
        if depth < 1e6 { depth } else { 1e6 }
    }

    /// The z-buffer's 1 / depth for row `y`.
    pub fn inv_depth_at(&self, y: usize) -> f32 {
        inv_depth_of_row(self.depth_scale.recip(), self.horizon, y)
    }

    /// What the X-ray's log calls the flat.
    pub fn source(&self) -> Source {
        let is_sloped = !self.visplane.plane.is_level();
        Source::Flat { height: self.height, is_floor: self.depth_scale > 0.0, is_sloped }
    }
}

/// On a level flat, 1 / depth is 0 at the horizon, and grows by the same amount in each row away from it.
#[inline(always)]
pub fn inv_depth_of_row(growth_per_row: f32, horizon: f32, y: usize) -> f32 {
    let below_horizon = y as i32 as f32 + (0.5 - horizon);
    (below_horizon * growth_per_row).abs()
}

/// How one screen row of a flat runs through its texture, in texture space.
#[derive(Clone, Copy, Default)]
pub struct Span {
    /// The position of the first pixel.
    pub u: u32,
    pub v: u32,
    /// What each further pixel adds to the position.
    pub u_step: u32,
    pub v_step: u32,
    /// The row of the colormap.
    pub shade: u16,
}

impl Span {
    /// The same span, but starting some pixels further to the right.
    #[inline(always)]
    pub fn advanced(self, pixels: u32) -> Self {
        let u = self.u.wrapping_add(self.u_step.wrapping_mul(pixels));
        let v = self.v.wrapping_add(self.v_step.wrapping_mul(pixels));
        Self { u, v, ..self }
    }

    /// The texel of the first pixel. The top 16 bits of `u` and `v` are fractions of the texture's width and height.
    pub fn texel(self, texture: &Texture) -> Texel {
        let column = ((self.u >> 16) as usize * texture.width) >> 16;
        let row = ((self.v >> 16) as usize * texture.height) >> 16;
        texture.texel(column, row)
    }
}

/// Where the sky's texture lies. Its column depends only on the direction of a ray, and its row on the screen row.
pub struct SkyTexturing<'a> {
    pub texture: &'a Texture,
    pub colormap: &'a Colormap,
    columns_per_turn: i64,
    /// What is added to the direction of each ray.
    turn: Angle,
    /// The first screen row that is below the texture's top edge.
    pub top: usize,
    /// The texture's row at screen row 0, in Q16.16.
    v_at_row_0: i64,
    /// What each screen row adds to that.
    pub step: i64,
}

impl<'a> SkyTexturing<'a> {
    pub fn new(frame: &SectorFrame<'a>, number: u8) -> Self {
        let sky = &frame.map.skies[usize::from(number)];
        let (texture, colormap) = frame.texture(sky.texture);
        let rows_per_pixel = sky.rows_per_slope / frame.view.focal.y;
        let mut top_edge = frame.view.centre.y - sky.horizon_row / rows_per_pixel;
        if sky.repeats_upwards {
            // Take the top edge of the copy that the screen's first row shows.
            let height_on_screen = texture.height as f32 / rows_per_pixel;
            top_edge = top_edge.rem_euclid(height_on_screen) - height_on_screen;
        }
        let step = (rows_per_pixel * 65_536.0) as i64;
        Self {
            texture,
            colormap,
            columns_per_turn: sky.columns_per_turn,
            turn: sky.turn,
            top: round_to_pixel(top_edge).into(),
            v_at_row_0: ((0.5 - top_edge) * step as f32) as i64,
            step,
        }
    }

    /// The texture's column for screen column `x`.
    #[inline(always)]
    pub fn u_at(&self, frame: &SectorFrame, x: usize) -> usize {
        wrap(self.fine_u_at(frame, x) >> 8, self.texture.width as i64) as usize
    }

    /// That column with 8 bits of fraction, before it repeats. The ray's angle is a fraction of a turn, in 32 bits.
    #[inline(always)]
    pub fn fine_u_at(&self, frame: &SectorFrame, x: usize) -> i64 {
        let angle = i64::from((frame.column_angle(x) + self.turn).to_bits());
        (angle * self.columns_per_turn) >> 24
    }

    /// The texture's row for screen row `y`, in Q16.16, before it repeats. It is negative above the top edge.
    #[inline(always)]
    pub fn v_at(&self, y: usize) -> i64 {
        self.v_at_row_0 + self.step * y as i64
    }

    /// The texture's row that screen row `y` shows.
    #[inline(always)]
    pub fn row_at(&self, y: usize) -> usize {
        let (from_top, is_above) = self.distance_from_top(y);
        self.row_from_top(from_top >> 16, is_above)
    }

    /// How many of the texture's rows screen row `y` is from the top edge, in Q16.16, and whether it is above that.
    #[inline(always)]
    pub fn distance_from_top(&self, y: usize) -> (u64, bool) {
        let is_above = y < self.top;
        let distance = if is_above { -self.v_at(y) } else { self.v_at(y) };
        (distance.max(0) as u64, is_above)
    }

    /// The texture's row that shows some `rows` below its top edge, or above that.
    ///
    /// Doom's skies end a little above a level view. Higher up, the top quarter of the texture is repeated, and every
    /// second copy is upside down.
    #[inline(always)]
    pub fn row_from_top(&self, rows: u64, is_above: bool) -> usize {
        let rows = rows as usize;
        if !is_above {
            return rows % self.texture.height;
        }
        let two_quarters = 2 * self.texture.height.div_ceil(4);
        let above_top = rows % two_quarters;
        above_top.min(two_quarters - 1 - above_top)
    }
}
