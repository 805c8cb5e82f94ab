//! Floors and ceilings, one screen row at a time.
//!
//! A level plane has one depth along a whole row. By similar triangles it is
//! `height below the eye * focal / rows below the horizon`. So one division
//! serves the row, and each pixel only adds a constant to its place in the
//! texture. The price: the camera cannot roll, and must shear to look up.
//!
//! The walk leaves a floor as columns, so they are first swept into rows.
//! Doom's counterparts are `R_MakeSpans`, `R_MapPlane` and `R_DrawSpan`.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*, u32x8};
use fearless_simd_macros::simd;
use glam::DVec2;

use super::Stage;
use super::windows::{Plane, Windows};
use crate::frame::{Strip, Twin};
use crate::palette::{GLOW, SHADES, Texture, gloom};

/// One row's way through a texture. Positions are in 2³² parts of the texture, so that they wrap by themselves.
#[derive(Clone, Copy)]
struct Span<'a> {
    texture: &'a Texture,
    light: &'a [u8; 256],
    position: [u32; 2],
    step: [u32; 2],
}

/// Draws `count` pixels, one in every `pitch`.
fn draw_plain(pixels: &mut [u8], pitch: usize, count: usize, span: Span) {
    let Span { texture, light, position: [mut u, mut v], step } = span;
    let texel_at = |position: u32, size: usize| ((position >> 16) as usize * size) >> 16;
    for pixel in pixels.iter_mut().step_by(pitch).take(count) {
        let texel = texture.column(texel_at(u, texture.width))[texel_at(v, texture.height)];
        *pixel = light[usize::from(texel)];
        (u, v) = (u.wrapping_add(step[0]), v.wrapping_add(step[1]));
    }
}

/// Works out addresses eight at a time, and fetches them one by one, which beats a hardware gather.
#[inline(always)]
fn draw_tuned<S: Simd>(simd: S, pixels: &mut [u8], pitch: usize, count: usize, span: Span) {
    let Span { texture, light, position, step } = span;
    let lanes = u32x8::from_fn(simd, |lane| lane as u32);
    let (mut u, mut v) = (lanes * step[0] + position[0], lanes * step[1] + position[1]);
    let (width, height) = (texture.width as u32, texture.height as u32);
    let (mut start, mut left) = (0, count);
    while left > 0 {
        let addresses = (((u >> 16) * width) >> 16) * height + (((v >> 16) * height) >> 16);
        for &address in &addresses.as_array()[..left.min(8)] {
            pixels[start] = light[usize::from(texture.texels[address as usize])];
            start += pitch;
        }
        (u, v, left) = (u + step[0].wrapping_mul(8), v + step[1].wrapping_mul(8), left.saturating_sub(8));
    }
}

/// A row of one plane, from `start` up to `end`.
#[derive(Clone, Copy)]
struct Run {
    y: u16,
    start: u16,
    end: u16,
}

#[derive(Default)]
pub struct Spans {
    /// For each row, the column at which its unfinished run began.
    began: Vec<u16>,
    runs: Vec<Run>,
}

impl Spans {
    #[inline(never)]
    pub fn draw_flats(&mut self, stage: &Stage, windows: &mut Windows, strip: &mut Strip) {
        self.began.resize(strip.height, 0);
        windows.flats.sort_unstable_by_key(|(plane, piece)| (*plane, piece.columns.start));
        for pieces in windows.flats.chunk_by(|a, b| a.0 == b.0) {
            // Pieces of one plane that stand side by side share their runs.
            self.runs.clear();
            for neighbours in pieces.chunk_by(|a, b| a.1.columns.end == b.1.columns.start) {
                let (mut before, mut end) = (0..0, 0);
                for (_, piece) in neighbours {
                    for (x, rows) in windows.rows(piece) {
                        self.sweep(x, std::mem::replace(&mut before, rows.clone()), rows);
                    }
                    end = piece.columns.end;
                }
                self.sweep(end, before, 0..0);
            }
            let mapping = Mapping::new(stage, pieces[0].0);
            match stage.twin {
                Twin::Plain => mapping.each_span(&self.runs, strip, draw_plain),
                Twin::Tuned(level) => dispatch!(level, simd => draw_runs(simd, &mapping, &self.runs, strip)),
            }
        }
    }

    /// Moves on to column `x`. Rows that the plane has left end a run, and rows that it has reached begin one.
    #[inline(always)]
    fn sweep(&mut self, x: usize, before: Range<usize>, now: Range<usize>) {
        if before == now {
            return;
        }
        let only_in =
            |a: &Range<usize>, b: &Range<usize>| [a.start..a.end.min(b.start), a.start.max(b.end)..a.end];
        for rows in only_in(&before, &now) {
            for y in rows {
                self.runs.push(Run { y: y as u16, start: self.began[y], end: x as u16 });
            }
        }
        for rows in only_in(&now, &before) {
            for y in rows {
                self.began[y] = x as u16;
            }
        }
    }
}

#[simd]
fn draw_runs<S: Simd>(simd: S, mapping: &Mapping, runs: &[Run], strip: &mut Strip) {
    mapping.each_span(
        runs,
        strip,
        #[inline(always)]
        |pixels, pitch, count, span| draw_tuned(simd, pixels, pitch, count, span),
    );
}

/// A plane as the camera sees it, with the plan measured in 2³² parts of its texture.
struct Mapping<'a> {
    texture: &'a Texture,
    table: &'a crate::palette::LightTable,
    gloom: i32,
    /// Depth times rows below the horizon.
    depth_scale: f64,
    horizon: f64,
    eye: DVec2,
    /// The ray of column 0, at depth 1.
    first_ray: DVec2,
    ray_step: DVec2,
}

impl<'a> Mapping<'a> {
    fn new(stage: &Stage<'a>, plane: Plane) -> Self {
        let (view, (texture, table)) = (stage.view, stage.texture(plane.texture));
        // A texture's rows run southwards, so that it reads upright on a map.
        let parts = 2f64.powi(32) * f64::from(stage.map.densities[plane.texture as usize]);
        let scale = parts / DVec2::new(texture.width as f64, -(texture.height as f64));
        let ray_step = view.right.truncate().as_dvec2() / f64::from(view.focal.x);
        Self {
            texture,
            table,
            gloom: gloom(plane.light, 0),
            depth_scale: f64::from((view.eye.z - plane.height.to_num::<f32>()) * view.focal.y),
            horizon: f64::from(view.centre.y),
            eye: stage.rays.eye.as_dvec2() / crate::math::Point::LATTICE as f64 * scale,
            first_ray: (view.forward.truncate().as_dvec2() + ray_step * (0.5 - f64::from(view.centre.x)))
                * scale,
            ray_step: ray_step * scale,
        }
    }

    #[inline(always)]
    fn each_span(
        &self,
        runs: &[Run],
        strip: &mut Strip,
        mut draw: impl FnMut(&mut [u8], usize, usize, Span),
    ) {
        for &Run { y, start, end } in runs {
            let depth = (self.depth_scale / (f64::from(y) + 0.5 - self.horizon)).abs().min(1e6);
            let parts = |place: DVec2| place.to_array().map(|part| part as i64 as u32);
            let (first, step) = (parts(self.eye + self.first_ray * depth), parts(self.ray_step * depth));
            // Stepping from column 0 keeps a pixel the same wherever its run happens to start.
            let position = [0, 1].map(|axis| first[axis].wrapping_add(step[axis].wrapping_mul(start.into())));
            // Doom measures a floor's depth in steps of 16 units, which gives its bands of light.
            let glow = (GLOW as u32 / 16) / (depth as u32 / 16 + 1);
            let light = &self.table[(self.gloom - glow as i32).clamp(0, SHADES as i32 - 1) as usize];
            let pixels = &mut strip.pixels
                [(usize::from(start) - strip.columns.start) * strip.pitch + usize::from(y)..];
            draw(
                pixels,
                strip.pitch,
                usize::from(end - start),
                Span { texture: self.texture, light, position, step },
            );
        }
    }
}
