//! A Doom-style sector renderer that uses portals and no BSP. Start with [`plain`], which is the whole algorithm.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`plain`] | Walks each column through the portals, and draws walls, floors, ceilings and sky |
//! | [`masked`] | Draws sprites and see-through walls over those |
//! | [`frame`] | What all strips of a frame share |
//! | [`setup`] | A wall's depth, and the distance along it, at each screen column |
//! | [`drawseg`] | The walls that were crossed, and the rows that each left open |
//! | [`texturing`], [`visplane`], [`sky`] | Where a texture lies on a wall, on a floor and in the sky |
//! | [`column`](mod@column) | One column of a texture, ready to draw |
//! | [`lights`], [`shadow`] | Point lights on walls and floors, and their shadows |
//! | [`mipmap`] | Which level of a texture a column or a span shows |
//! | [`slope`], [`slab`], [`subview`] | Sloped floors, blocks in the air, and the views through mirrors and linked portals |
//! | [`trapezoid`], [`seams`] | A slab's shape on the screen, and the faces between two bodies of water |
//! | [`tuned`] | The same picture, faster |
//!
//! This file only chooses between the plain and the tuned form of each stage.

mod column;
mod drawseg;
mod frame;
mod lights;
mod masked;
mod mipmap;
mod plain;
mod seams;
mod setup;
mod shadow;
mod sky;
mod slab;
mod slope;
mod subview;
mod texturing;
mod trapezoid;
mod tuned;
mod visplane;

pub(crate) use frame::{SectorFrame, ViewAngles};
pub(crate) use subview::{LinkColumn, Subview, Subviews};

use crate::math::tuned::dispatch;

use crate::frame::{Compositor, KernelSet, Strip};
use crate::math::Rect;
use crate::palette::{Colormap, Hue};
use crate::view::ScreenBounds;
use column::Column;

/// Draws a map, one strip at a time. It keeps its lists, so that the tuned kernels allocate nothing in a frame.
#[derive(Default)]
pub(crate) struct SectorRenderer {
    drawsegs: drawseg::DrawSegs,
    pieces: Vec<plain::Piece>,
    tuned: tuned::Buffers,
    masked: masked::Masked,
    /// The colormap of a sprite in coloured light. Only the row that a column needs is filled in.
    filtered: Option<Box<Colormap>>,
    slabs: slab::Slabs,
}

impl SectorRenderer {
    /// Finds what the strip shows, and returns the number of drawsegs.
    pub fn walk(&mut self, frame: &SectorFrame, strip: &mut Strip) -> usize {
        self.drawsegs.clear(strip.columns.clone());
        match frame.kernels {
            KernelSet::Plain => self.pieces = plain::walk(frame, &mut self.drawsegs, strip),
            KernelSet::Tuned(level) => {
                dispatch!(level, simd => self.tuned.walk(simd, frame, &mut self.drawsegs, strip))
            }
        }
        self.drawsegs.list.len()
    }

    /// Must come before the walls, because the tuned form overwrites pixels beside the flats.
    pub fn draw_flats(&mut self, frame: &SectorFrame, strip: &mut Strip) {
        match frame.kernels {
            KernelSet::Plain => plain::draw_flats(frame, &self.pieces, strip),
            KernelSet::Tuned(level) => self.tuned.draw_flats(level, frame, &self.drawsegs, strip),
        }
    }

    pub fn draw_walls(&mut self, frame: &SectorFrame, strip: &mut Strip) {
        match frame.kernels {
            KernelSet::Plain => plain::draw_walls(frame, &self.drawsegs, &self.pieces, strip),
            KernelSet::Tuned(level) => {
                dispatch!(level, simd => self.tuned.draw_walls(simd, frame, &self.drawsegs, strip))
            }
        }
    }

    pub fn draw_sky(&mut self, frame: &SectorFrame, strip: &mut Strip) {
        match frame.kernels {
            KernelSet::Plain => plain::draw_sky(frame, &self.pieces, strip),
            KernelSet::Tuned(level) => {
                dispatch!(level, simd => self.tuned.draw_sky(simd, frame, &self.drawsegs, strip))
            }
        }
    }

    /// Whether the map hides all of `bounds`: each of its columns is closed by a nearer wall, and none shows sky there.
    pub fn is_occluded(&mut self, frame: &SectorFrame, strip: &mut Strip, bounds: &ScreenBounds) -> bool {
        let Rect { mut columns, rows } = bounds.rect.clone();
        let closing = self.drawsegs.closing_inv_depths(frame, columns.clone());
        closing.iter().all(|&wall| wall > bounds.inv_depth)
            && match frame.kernels {
                KernelSet::Plain => columns.all(|x| !strip.column(x).1[rows.clone()].contains(&0.0)),
                KernelSet::Tuned(_) => !self.tuned.shows_sky_or_gap(&self.drawsegs, &bounds.rect),
            }
    }

    /// Fills in the z-buffer within `rect`. The plain form has already done that everywhere, as it drew.
    pub fn store_depth(&self, frame: &SectorFrame, strip: &mut Strip, rect: &Rect) {
        if let (KernelSet::Tuned(level), false) = (frame.kernels, rect.is_empty()) {
            dispatch!(level, simd => self.tuned.store_depth(simd, frame, &self.drawsegs, strip, rect));
        }
    }

    /// Finds the sprites and the see-through walls. Returns a rectangle around them, and one around the translucent ones.
    pub fn find_masked(&mut self, frame: &SectorFrame, strip: &Strip) -> [Rect; 2] {
        self.masked.find(frame, &mut self.drawsegs, strip)
    }

    /// The tuned form writes to the z-buffer only within `depth_rect`.
    pub fn draw_masked(
        &mut self,
        frame: &SectorFrame,
        strip: &mut Strip,
        depth_rect: &Rect,
        compositor: &mut Compositor,
    ) {
        let Self { drawsegs, tuned, masked, filtered, .. } = self;
        masked.draw_masked(
            frame,
            drawsegs,
            strip,
            #[inline(always)]
            |strip, column, inv_depth, (opacity, hue)| {
                if let (KernelSet::Tuned(level), true) =
                    (frame.kernels, hue == Hue::WHITE && opacity.is_opaque())
                {
                    return tuned.draw_masked_column(level, strip, column, inv_depth, depth_rect);
                } else if hue != Hue::WHITE {
                    let (filter, row) = (
                        frame.palette.filter(hue),
                        &mut filtered.get_or_insert_with(|| Box::new([[0; _]; _]))[column.shade],
                    );
                    let unfiltered = &column.light()[..column.texture.colours];
                    row.iter_mut()
                        .zip(unfiltered)
                        .for_each(|(entry, &index)| *entry = filter[usize::from(index)]);
                    tuned.invalidate_cache();
                }
                let column = Column {
                    colormap: filtered.as_deref().filter(|_| hue != Hue::WHITE).unwrap_or(column.colormap),
                    ..column
                };
                let rect = Rect { columns: column.x..column.x + 1, rows: column.rows.clone() };
                let target =
                    &mut if opacity.is_opaque() { strip.reborrow() } else { compositor.begin(strip, &rect) };
                match frame.kernels {
                    KernelSet::Plain => plain::draw_masked_column(target, column, inv_depth),
                    KernelSet::Tuned(level) => {
                        tuned.draw_masked_column(level, target, column, inv_depth, depth_rect)
                    }
                }
                if !opacity.is_opaque() {
                    compositor.merge_masked(frame.kernels, strip, opacity, &rect);
                }
            },
        );
    }
}
