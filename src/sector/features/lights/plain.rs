//! The pass for point lights and tints, a pixel at a time.

use super::shadow::SurfaceShadows;
use super::surface::SurfaceLights;
use crate::frame::Strip;
use crate::light::{PointLights, channel_shades, dither, hue_of, threshold};
use crate::math::Rect;
use crate::palette::{Colormap, Texel};
use crate::sector::features::mipmap;
use crate::sector::features::slope::spans::SpanCutter;
use crate::sector::frame::SectorFrame;
use crate::sector::pieces::{FlatPiece, Pieces, WallPiece};
use crate::sector::plain::{set_up_span, wall_column};
use crate::sector::texturing::{FlatTexturing, WallTexturing};

/// Lights the walls and flats that have been drawn.
#[inline(never)]
pub fn draw_lights(frame: &SectorFrame, pieces: &Pieces, strip: &mut Strip) {
    let lights = frame.lights_in(strip);
    for wall in &pieces.walls {
        light_wall(frame, lights, pieces, wall, strip);
    }
    for flat in pieces.flats.iter().chain(&pieces.slopes) {
        light_flat(frame, lights, pieces, flat, strip);
    }
}

/// The light on one piece.
struct LitPiece<'a> {
    lights: SurfaceLights<'a>,
    shadows: SurfaceShadows,
    colormap: &'a Colormap,
}

impl<'a> LitPiece<'a> {
    /// `None` if the piece, which is within `rect`, has only its sector's white light.
    fn new(
        frame: &SectorFrame,
        lights: SurfaceLights<'a>,
        colormap: &'a Colormap,
        rect: &Rect,
    ) -> Option<Self> {
        if !lights.changes_colours() {
            return None;
        }
        let mut shadows = SurfaceShadows::default();
        shadows.find(frame.view, &lights, |_| rect.clone());
        Some(Self { lights, shadows, colormap })
    }
}

/// A pixel as `plain.rs` has drawn it.
struct UnlitPixel {
    x: usize,
    y: usize,
    depth: f32,
    texel: Texel,
    shade: usize,
}

/// Colours one pixel again, with all the light that reaches it.
fn light_pixel(frame: &SectorFrame, piece: &LitPiece, pixel: UnlitPixel, strip: &mut Strip) {
    let UnlitPixel { x, y, depth, texel, shade } = pixel;
    let mut shades = channel_shades(shade as f32, piece.lights.tint);
    let mut shadow_count = 0;
    for light in piece.lights.in_column(frame.view, x, depth) {
        let place_in_column = if piece.lights.is_wall() { y as f32 } else { depth };
        let brighter = light.shades_at(place_in_column, frame.overrides);
        if !piece.shadows.covers(frame.view, light.number, x, y) {
            shades -= light.colour * brighter;
        } else if brighter > 0.0 {
            shadow_count += 1;
        }
    }

    let shade = dither(shades.min_element(), x, y, frame.overrides);
    let hue = hue_of(shades, threshold(x, y));
    let in_white_light = piece.colormap[shade][usize::from(texel.number)];
    let index = frame.palette.filter(hue)[usize::from(in_white_light)];
    strip.pixels(x)[y] = index;

    if let Some(fragment) = strip.trace.last_fragment_at(x, y) {
        fragment.sample.shade = shade as u8;
        fragment.sample.index = index;
        fragment.notes.hue = hue.colour();
        fragment.notes.shadows = shadow_count;
    }
}

fn light_wall(
    frame: &SectorFrame,
    lights: PointLights,
    pieces: &Pieces,
    wall: &WallPiece,
    strip: &mut Strip,
) {
    let drawseg = &pieces.drawsegs[wall.drawseg];
    let texturing = WallTexturing::on_wall(frame, drawseg.wall, drawseg.sectors, wall.part, wall.texture);
    let lights = SurfaceLights::on_wall(frame, lights, drawseg.wall, texturing.tint);
    let Some(piece) = LitPiece::new(frame, lights, texturing.colormap, &pieces.bounds(&wall.area)) else {
        return;
    };

    for (x, rows) in pieces.columns(&wall.area) {
        let depth = drawseg.setup.inv_depth_at(frame.view, x).recip();
        let column = wall_column(frame, &drawseg.setup, &texturing, x, rows.clone());
        let column = mipmap::for_wall(frame, &drawseg.setup, &texturing, column, strip.trace);
        let height = (column.texture.height as u32) << 16;
        let mut v = column.v;
        for y in rows {
            let texel = column.texture.texel(column.u, (v >> 16) as usize);
            light_pixel(frame, &piece, UnlitPixel { x, y, depth, texel, shade: column.shade }, strip);
            v = (v + column.step) % height;
        }
    }
}

fn light_flat(
    frame: &SectorFrame,
    lights: PointLights,
    pieces: &Pieces,
    flat: &FlatPiece,
    strip: &mut Strip,
) {
    let texturing = FlatTexturing::new(frame, flat.visplane);
    let lights = SurfaceLights::on_flat(frame, lights, &texturing);
    let Some(piece) = LitPiece::new(frame, lights, texturing.colormap, &pieces.bounds(&flat.area)) else {
        return;
    };

    let slope = SpanCutter::new(frame, &texturing);
    for (x, rows) in pieces.columns(&flat.area) {
        for y in rows {
            if flat.visplane.plane.is_level() {
                let depth = texturing.depth_at(y as u16);
                let span = set_up_span(&texturing, y as u16, x as u16);
                let texel = span.texel(mipmap::for_flat(frame, &texturing, depth, strip.trace));
                let pixel = UnlitPixel { x, y, depth: depth as f32, texel, shade: span.shade.into() };
                light_pixel(frame, &piece, pixel, strip);
            } else {
                slope.cut_row(y, x..x + 1, |_, span, level| {
                    let depth = slope.horizon.inv_depth_at(x, y).recip();
                    let texel = span.texel(texturing.texture.level(level, frame.palette));
                    light_pixel(
                        frame,
                        &piece,
                        UnlitPixel { x, y, depth, texel, shade: span.shade.into() },
                        strip,
                    );
                });
            }
        }
    }
}
