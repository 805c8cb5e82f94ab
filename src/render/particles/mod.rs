//! Drawing particles: small squares of one colour, as in Quake. [`project`] has turned them into rectangles of the screen.
//!
//! They are drawn from far to near, through the z-buffer. In the columns that show only the map, the tuned kernels leave that
//! unfilled, and test against the walk's pieces.

mod project;

use std::ops::Range;

use super::tuned::MapBehind;
use crate::frame::{KernelSet, Strip};
use crate::math::{Rect, overlap};
use crate::probe::Source;
use crate::sector::{PieceGrid, Pieces, SectorFrame};
pub use project::ParticlesInView;

/// One thread's working memory for particles.
#[derive(Default)]
pub struct ParticleRenderer {
    /// A rectangle around the particles of the strip. It is often empty.
    pub rect: Rect,
    /// Those particles, from far to near. Each key has the bits of 1 / depth, and below those an index into the view's list.
    order: Vec<u64>,
    /// The columns in which the z-buffer has been filled behind the particles.
    pub buffered_columns: Range<usize>,
    grid: PieceGrid,
}

impl ParticleRenderer {
    /// Lists the particles that overlap a `window` of the strip.
    #[inline(never)]
    pub fn find(&mut self, frame: &SectorFrame, in_view: &ParticlesInView, window: &Rect) {
        self.order.clear();
        let mut all = Rect::default();
        for burst in in_view.bursts.iter().filter(|burst| !frame.is_apart_from(burst.island)) {
            let rect = burst.rect.intersect(window);
            if rect.is_empty() {
                continue;
            }
            all = all.merge(rect);
            for index in burst.particles.clone() {
                let particle = &in_view.list[index];
                if !overlap(&particle.rect().columns, &window.columns).is_empty() {
                    // The bits of positive floats are in the same order as the floats.
                    let depth_bits = u64::from(particle.sample.inv_depth.to_bits());
                    self.order.push(depth_bits << u32::BITS | index as u64);
                }
            }
        }
        self.order.sort_unstable();
        self.rect = all;
    }

    /// Draws the particles that have been found.
    #[inline(never)]
    pub fn draw_particles(
        &mut self,
        frame: &SectorFrame,
        in_view: &ParticlesInView,
        pieces: &Pieces,
        strip: &mut Strip,
    ) {
        let buffered = match frame.kernels {
            KernelSet::Plain => strip.columns.clone(),
            KernelSet::Tuned(_) => self.buffered_columns.clone(),
        };
        if overlap(&buffered, &self.rect.columns) != self.rect.columns {
            self.grid.fill(frame, pieces, &self.rect);
        }

        let map_behind = MapBehind { frame, pieces, grid: &self.grid };
        strip.trace.set_source(Source::Particle);
        for &key in &self.order {
            let index = key as u32 as usize;
            let Rect { columns, rows } = in_view.list[index].rect().intersect(&self.rect);
            for x in overlap(&columns, &buffered) {
                draw_particle_column(in_view, index, x, rows.clone(), strip);
            }

            let on_the_left = columns.start..columns.end.min(buffered.start);
            let on_the_right = columns.start.max(buffered.end)..columns.end;
            for columns in [on_the_left, on_the_right] {
                let rect = Rect { columns, rows: rows.clone() };
                if !rect.is_empty() {
                    map_behind.draw_particle(in_view, index, &rect, strip);
                }
            }
        }
    }
}

/// Draws some `rows` of column `x` of the particle with this index, through the z-buffer. Of two at one depth, the later wins.
#[inline(always)]
fn draw_particle_column(
    in_view: &ParticlesInView,
    index: usize,
    x: usize,
    rows: Range<usize>,
    strip: &mut Strip,
) {
    let sample = in_view.list[index].sample;
    let true_colour = in_view.colours.get(index);
    let top = strip.span_of(x).start;
    for y in rows {
        let passes = sample.inv_depth >= strip.z_buffer[top + y];
        if passes {
            strip.z_buffer[top + y] = sample.inv_depth;
            match true_colour {
                Some(colour) => strip.colours[top + y] = colour.pixel,
                None => strip.pixels[top + y] = sample.index,
            }
        }
        if let Some(log) = &mut strip.trace.log {
            log.add_fragment(x, y, sample, passes);
            if let Some(fragment) = strip.trace.last_fragment_at(x, y) {
                fragment.true_colour = true_colour.copied();
            }
        }
    }
}
