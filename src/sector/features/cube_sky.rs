//! A sky of six pictures, on the faces of a cube that always has the eye at its centre.
//!
//! The cube reaches 1 each way from the eye. A level camera sees its sides as it sees walls: each screen column shows one
//! column of a picture, with an even step. Its top and its bottom are like flats: each screen row has one depth.

use std::ops::Range;

use glam::Vec2;

use crate::frame::{Fragment, KernelSet, Strip};
use crate::map::{Sky, SkyCube, TextureIndex};
use crate::math::{overlap, round_to_pixel};
use crate::palette::{Colormap, Texture};
use crate::probe::Source;
use crate::sector::frame::SectorFrame;
use crate::sector::pieces::{Pieces, SkyPiece};

/// Draws the pieces of sky that show a cube, and moves them from the skies to the cube skies.
#[inline(never)]
pub fn draw_cube_skies(frame: &SectorFrame, pieces: &mut Pieces, strip: &mut Strip) {
    let sky_of = |piece: &SkyPiece| &frame.map.skies[usize::from(piece.number)];
    pieces.cube_skies.extend(pieces.skies.extract_if(.., |piece| sky_of(piece).cube.is_some()));

    strip.trace.set_source(Source::Sky);
    for piece in &pieces.cube_skies {
        let sky @ Sky { cube: Some(cube), .. } = sky_of(piece) else { continue };
        let turn = Vec2::from(frame.overrides.direction(sky.turn));
        for (x, rows) in pieces.columns(&piece.area) {
            let ray = turn.rotate(frame.view.column_ray(x).truncate());
            draw_column(frame, cube, ray, x, &rows, strip);
            if frame.is_true_colour {
                turn_into_colours(frame, piece, x, rows, strip);
            }
        }
    }
}

/// Draws some `rows` of column `x` as palette indices. The column's level `ray` goes as far as depth 1.
fn draw_column(
    frame: &SectorFrame,
    cube: &SkyCube,
    ray: Vec2,
    x: usize,
    rows: &Range<usize>,
    strip: &mut Strip,
) {
    let view = frame.view;
    // The ray meets a side where the larger of its two coordinates is 1.
    let inv_depth = ray.abs().max_element();
    let half_height = view.focal.y * inv_depth;
    let top_edge = view.centre.y - half_height;
    let side_top = usize::from(round_to_pixel(top_edge));
    let side_bottom = usize::from(round_to_pixel(view.centre.y + half_height));

    let pictures_passed = way_round(ray / inv_depth) * cube.sides.len() as f32;
    let picture = (pictures_passed as usize).min(cube.sides.len() - 1);
    let side = CubeFace::new(frame, cube.sides[picture]);
    let u = ((pictures_passed - picture as f32) * side.texture.width as f32) as usize;
    // The row `v` and its step have 32 bits of fraction.
    let step = f64::from(side.texture.height as f32 / (2.0 * half_height)) * 2f64.powi(32);
    let v_at_top = (f64::from(side_top as f32 + 0.5 - top_edge) * step) as u64;
    let step = step as u64;
    let place_on_side = |y: usize| [u, ((v_at_top + step * (y - side_top) as u64) >> 32) as usize];
    side.draw(frame, x, overlap(rows, &(side_top..side_bottom)), place_on_side, strip);

    for (texture, cap_rows) in [(cube.top, 0..side_top), (cube.bottom, side_bottom..view.height)] {
        let cap = CubeFace::new(frame, texture);
        let half_size = Vec2::new(cap.texture.width as f32, cap.texture.height as f32) / 2.0;
        // The picture's rows run from north to south.
        let texel_ray = ray * Vec2::new(half_size.x, -half_size.y) * view.focal.y;
        let place_on_cap = |y: usize| {
            let rows_from_horizon = (y as i32 as f32 + (0.5 - view.centre.y)).abs();
            let place = half_size + texel_ray * rows_from_horizon.recip();
            [place.x as u32 as usize, place.y as u32 as usize]
        };
        cap.draw(frame, x, overlap(rows, &cap_rows), place_on_cap, strip);
    }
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

/// One picture of the cube.
struct CubeFace<'a> {
    texture: &'a Texture,
    /// The table to the palette's indices, even in true colour.
    colormap: &'a Colormap,
}

impl<'a> CubeFace<'a> {
    fn new(frame: &SectorFrame<'a>, id: TextureIndex) -> Self {
        let shown = frame.map.shown[id as usize] as usize;
        Self { texture: &frame.map.textures[shown], colormap: &frame.colormaps[shown] }
    }

    /// Draws some `rows` of column `x`. `place_at` gives the picture's column and row for a screen row. Rounding can put
    /// those just past the picture's edge.
    #[inline(always)]
    fn draw(
        &self,
        frame: &SectorFrame,
        x: usize,
        rows: Range<usize>,
        place_at: impl Fn(usize) -> [usize; 2],
        strip: &mut Strip,
    ) {
        const SHADE: usize = 0;

        let Texture { width, height, .. } = *self.texture;
        let texel_at = |y: usize| {
            let [column, row] = place_at(y);
            self.texture.texel(column.min(width - 1), row.min(height - 1))
        };
        if let KernelSet::Plain = frame.kernels {
            for y in rows {
                let texel = texel_at(y);
                let index = self.colormap[SHADE][usize::from(texel.number)];
                strip.write(x, y, Fragment { index, inv_depth: 0.0, texel, shade: SHADE });
            }
        } else if !rows.is_empty() {
            // The tuned kernels keep no log, and store depth later.
            for (pixel, y) in strip.pixels(x)[rows.clone()].iter_mut().zip(rows) {
                *pixel = self.colormap[SHADE][usize::from(texel_at(y).number)];
            }
        }
    }
}

/// Turns the palette indices in some `rows` of column `x` into colours, as they look through the fog.
fn turn_into_colours(frame: &SectorFrame, piece: &SkyPiece, x: usize, rows: Range<usize>, strip: &mut Strip) {
    let fog = frame.fog(piece.fog);
    let span = strip.span_of(x);
    let indices = &strip.pixels[span.clone()][rows.clone()];
    let colours = &mut strip.colours[span][rows.clone()];
    for (colour, &index) in colours.iter_mut().zip(indices) {
        *colour = frame.palette.table.pixels[usize::from(index)];
    }
    let fog_share = 1.0 - fog.kept(fog.inv_sky_depth);
    if fog_share > 0.0 {
        for colour in colours {
            *colour = fog.applied_to(*colour, fog.inv_sky_depth);
        }
    }
    strip.log_sky(x, rows, fog_share);
}
