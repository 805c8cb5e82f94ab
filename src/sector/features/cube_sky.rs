//! A sky of six pictures, on the faces of a cube that always has the eye at its centre.
//!
//! The cube reaches 1 each way from the eye. A level camera sees its sides as it sees walls: each screen column shows one
//! column of a picture, with an even step. Its top and its bottom are like flats: each screen row has one depth.

use std::ops::Range;

use glam::Vec2;

use crate::frame::{Fragment, Strip};
use crate::map::{Sky, SkyCube, TextureIndex};
use crate::math::{overlap, round_to_pixel};
use crate::palette::{Colormap, Texture};
use crate::probe::Source;
use crate::sector::frame::SectorFrame;
use crate::sector::pieces::{Pieces, SkyPiece};
use crate::sector::plain::draw_column;
use crate::sector::texturing::Column;
use crate::view::CameraView;

/// The sky is never dimmed.
pub const SKY_SHADE: usize = 0;

/// Draws the pieces of sky that show a cube, and moves them from the skies to the cube skies. `draw` draws one column as
/// palette indices.
#[inline(never)]
pub fn draw_cube_skies(
    frame: &SectorFrame,
    pieces: &mut Pieces,
    strip: &mut Strip,
    draw: &mut dyn FnMut(&CubeColumn, &mut Strip),
) {
    let sky_of = |piece: &SkyPiece| &frame.map.skies[usize::from(piece.number)];
    pieces.cube_skies.extend(pieces.skies.extract_if(.., |piece| sky_of(piece).cube.is_some()));

    for piece in &pieces.cube_skies {
        let sky @ Sky { cube: Some(cube), .. } = sky_of(piece) else { continue };
        let turn = Vec2::from(frame.overrides.direction(sky.turn));
        for (x, rows) in pieces.columns(&piece.area) {
            if rows.is_empty() {
                continue;
            }
            let ray = turn.rotate(frame.view.column_ray(x).truncate());
            draw(&CubeColumn::new(frame, cube, ray, x, &rows), strip);
        }
    }
}

pub fn draw_cube_column(column: &CubeColumn, strip: &mut Strip) {
    strip.trace.set_source(Source::Sky);
    draw_column(&column.side, 0.0, strip);
    for cap in &column.caps {
        for y in cap.rows.clone() {
            let [u, v] = cap.place_at(y);
            let texel = cap.texture.texel(u.into(), v.into());
            let index = cap.colormap[SKY_SHADE][usize::from(texel.number)];
            strip.write(column.side.x, y, Fragment { index, inv_depth: 0.0, texel, shade: SKY_SHADE });
        }
    }
}

/// What one screen column shows of the cube. Any of the three parts may have no rows.
pub struct CubeColumn<'a> {
    pub side: Column<'a>,
    /// The top and the bottom.
    pub caps: [CapColumn<'a>; 2],
}

impl<'a> CubeColumn<'a> {
    /// Some `rows` of column `x`, whose level `ray` goes as far as depth 1.
    fn new(frame: &SectorFrame<'a>, cube: &SkyCube, ray: Vec2, x: usize, rows: &Range<usize>) -> Self {
        let view = frame.view;
        // The ray meets a side where the larger of its two coordinates is 1.
        let inv_depth = ray.abs().max_element();
        let half_height = view.focal.y * inv_depth;
        let top_edge = view.centre.y - half_height;
        let top = usize::from(round_to_pixel(top_edge));
        let bottom = usize::from(round_to_pixel(view.centre.y + half_height));

        let pictures_passed = way_round(ray / inv_depth) * cube.sides.len() as f32;
        let picture = (pictures_passed as usize).min(cube.sides.len() - 1);
        let (texture, colormap) = picture_of(frame, cube.sides[picture]);
        let u = ((pictures_passed - picture as f32) * texture.width as f32) as usize;

        // These are in Q16.16. Rounding must not take the last pixel past the picture's bottom edge.
        let last_v = (texture.height << 16) - 1;
        let exact_step = last_v as f32 / (2.0 * half_height);
        let v_at_top = (((top as f32 + 0.5 - top_edge) * exact_step) as usize).min(last_v);
        let step_count = bottom.saturating_sub(top + 1).max(1);
        let step = (exact_step as usize).min((last_v - v_at_top) / step_count);

        let side_rows = overlap(rows, &(top..bottom));
        let rows_above = side_rows.start.clamp(top, bottom) - top;
        let side = Column {
            x,
            rows: side_rows,
            texture,
            colormap,
            shade: SKY_SHADE,
            u: u.min(texture.width - 1),
            v: (v_at_top + step * rows_above) as u32,
            step: step as u32,
        };
        let top_cap = CapColumn::new(view, picture_of(frame, cube.top), ray, overlap(rows, &(0..top)));
        let bottom_rows = overlap(rows, &(bottom..view.height));
        let bottom_cap = CapColumn::new(view, picture_of(frame, cube.bottom), ray, bottom_rows);
        Self { side, caps: [top_cap, bottom_cap] }
    }
}

/// What one screen column shows of the cube's top or its bottom.
pub struct CapColumn<'a> {
    pub rows: Range<usize>,
    pub texture: &'a Texture,
    pub colormap: &'a Colormap,
    /// The picture's middle, in texels.
    middle: Vec2,
    /// How far from there the ray would meet the picture's plane, if it were one screen row from the horizon.
    reach: Vec2,
    /// The screen row that is level with the eye.
    horizon: f32,
}

impl<'a> CapColumn<'a> {
    fn new(view: &CameraView, picture: (&'a Texture, &'a Colormap), ray: Vec2, rows: Range<usize>) -> Self {
        let (texture, colormap) = picture;
        let middle = Vec2::new(texture.width as f32, texture.height as f32) / 2.0;
        // The picture's rows run from north to south.
        let reach = Vec2::new(ray.x, -ray.y) * middle * view.focal.y;
        Self { rows, texture, colormap, middle, reach, horizon: view.centre.y }
    }

    /// The picture's column and row that screen row `y` shows.
    #[inline(always)]
    pub fn place_at(&self, y: usize) -> [u16; 2] {
        let rows_from_horizon = (y as i32 as f32 + (0.5 - self.horizon)).abs();
        let share_of_reach = rows_from_horizon.recip();
        let u = round_to_pixel(self.reach.x * share_of_reach + (self.middle.x - 0.5));
        let v = round_to_pixel(self.reach.y * share_of_reach + (self.middle.y - 0.5));
        [u.min(self.texture.width as u16 - 1), v.min(self.texture.height as u16 - 1)]
    }
}

/// A picture's current frame, and its table to the palette's indices, which it has even in true colour.
fn picture_of<'a>(frame: &SectorFrame<'a>, id: TextureIndex) -> (&'a Texture, &'a Colormap) {
    let shown = frame.map.shown[id as usize] as usize;
    (&frame.map.textures[shown], &frame.colormaps[shown])
}

/// How far a point of the cube's sides is round them, clockwise from the north-west corner. It is from 0 to 1.
fn way_round(point: Vec2) -> f32 {
    let faces_north_or_south = point.y.abs() >= point.x.abs();
    // The place along a side is from -1 at its left edge to 1 at its right.
    let (side, along) = match faces_north_or_south {
        true if point.y > 0.0 => (0.0, point.x),
        false if point.x > 0.0 => (1.0, -point.y),
        true => (2.0, -point.x),
        false => (3.0, point.y),
    };
    (side + along.midpoint(1.0)) / 4.0
}
