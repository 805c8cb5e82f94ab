//! Drawing decals, just after the walls and the flats that they lie on.
//!
//! A decal is drawn over those pieces that are part of its own surface. The walk has already cut the pieces to what shows, so
//! that clips the decal to its surface and hides it behind others, with no z-buffer. Each piece also lends it its light.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`visible`] | Which decals are in view, and which pieces each lies on |
//! | [`texturing`] | Finds the texel at each pixel, and draws it |

pub mod texturing;
mod visible;

use super::lights::surface::LitSurface;
use super::slope::horizon::Horizon;
use crate::frame::{KernelSet, Strip, StripMemory};
use crate::math::overlap;
use crate::math::tuned::dispatch;
use crate::palette::{Opacity, over};
use crate::probe::Source;
use crate::sector::frame::SectorFrame;
use crate::sector::kernels::LightKernels;
use crate::sector::light::SectorLight;
use crate::sector::parts::Visplane;
use crate::sector::pieces::{ColumnRows, FlatPiece, Pieces, ScreenArea, WallPiece};
use crate::sector::texturing::WallTexturing;
use crate::sector::tuned;
use texturing::{DecalPlane, DecalTexturing, draw_decal};
pub use visible::VisDecal;

/// One thread's working memory for decals.
#[derive(Default)]
pub struct DecalRenderer {
    /// The first row in each column that the current decal and the current piece share.
    tops: Vec<u16>,
    /// The row after the last in each of those columns.
    bottoms: Vec<u16>,
    /// In true colour, a decal is drawn and lit here, and then laid over its surface.
    offscreen: StripMemory,
    lights: LightKernels,
}

/// A piece of the surface that a decal lies on.
#[derive(Clone, Copy)]
enum DecalPiece<'a> {
    Wall(&'a WallPiece),
    Flat(&'a FlatPiece),
}

impl DecalRenderer {
    /// Draws the frame's decals, from the oldest, over some `pieces` that have been drawn and lit.
    #[inline(never)]
    pub fn draw_decals(&mut self, frame: &SectorFrame, pieces: &Pieces, strip: &mut Strip) {
        for decal in frame.decals {
            let is_in_reach = |area: &ScreenArea| !overlap(&area.columns, &decal.rect.columns).is_empty();
            if overlap(&strip.columns, &decal.rect.columns).is_empty() {
                continue;
            }
            for piece in &pieces.walls {
                if is_in_reach(&piece.area)
                    && decal.lies_on_wall(frame.map, piece, &pieces.drawsegs[piece.drawseg])
                {
                    self.draw_on_piece(frame, decal, pieces, DecalPiece::Wall(piece), strip);
                }
            }
            for piece in pieces.flats.iter().chain(&pieces.slopes) {
                if is_in_reach(&piece.area) && decal.lies_on_flat(frame.map, &piece.visplane) {
                    self.draw_on_piece(frame, decal, pieces, DecalPiece::Flat(piece), strip);
                }
            }
        }
    }

    fn draw_on_piece(
        &mut self,
        frame: &SectorFrame,
        decal: &VisDecal,
        pieces: &Pieces,
        piece: DecalPiece,
        strip: &mut Strip,
    ) {
        let columns = overlap(&piece.area().columns, &decal.rect.columns);
        self.tops.clear();
        self.bottoms.clear();
        for x in columns.clone() {
            let rows = overlap(&pieces.rows_at(piece.area(), x), &decal.rect.rows);
            self.tops.push(rows.start.min(rows.end) as u16);
            self.bottoms.push(rows.end as u16);
        }
        if self.tops == self.bottoms {
            return;
        }
        let area = ColumnRows { left: columns.start, tops: &self.tops, bottoms: &self.bottoms };
        strip.trace.set_source(Source::Decal { decal: decal.number });
        if !frame.is_true_colour {
            piece.draw_texels(frame, decal, pieces, area, strip);
            return;
        }

        let (texture, _) = frame.texture(decal.stored.texture);
        let opacity = Opacity::OPAQUE.with_soft_alpha(texture.has_soft_alpha);
        let surface = piece.lit_surface(frame, decal, pieces).with_opacity(opacity);
        let log_mark = strip.trace.log_mark();
        let mut offscreen =
            self.offscreen.strip(strip.columns.clone(), strip.height, strip.overrides, strip.trace);
        offscreen.is_true_colour = true;
        piece.draw_texels(frame, decal, pieces, area, &mut offscreen);
        self.lights.light_area(frame, &surface, area, &mut offscreen);
        strip.revise_log(log_mark, opacity, |_, _, _, _| true);

        let (_, colours, inv_depths) = self.offscreen.planes();
        for (x, rows) in area.iter() {
            let top = strip.span_of(x).start;
            for place in top + rows.start..top + rows.end {
                if inv_depths[place] > 0.0 {
                    strip.colours[place] = over(colours[place], strip.colours[place]);
                }
            }
        }
    }
}

impl<'a> DecalPiece<'a> {
    fn area(self) -> &'a ScreenArea {
        match self {
            Self::Wall(piece) => &piece.area,
            Self::Flat(piece) => &piece.area,
        }
    }

    /// Draws a decal within an `area` of the piece, at the depths and the shades that the piece has.
    fn draw_texels(
        self,
        frame: &SectorFrame,
        decal: &VisDecal,
        pieces: &Pieces,
        area: ColumnRows,
        strip: &mut Strip,
    ) {
        let texturing = match self {
            Self::Wall(piece) => {
                let drawseg = &pieces.drawsegs[piece.drawseg];
                let light = WallTexturing::on_piece(frame, drawseg, piece).light;
                DecalTexturing::new(frame, decal, DecalPlane::Wall(drawseg.setup), light)
            }
            Self::Flat(piece) => {
                let horizon = Horizon::new(frame, piece.visplane.plane);
                let light = SectorLight::on_flat(frame.map, &piece.visplane);
                DecalTexturing::new(frame, decal, DecalPlane::Flat(horizon), light)
            }
        };
        match frame.kernels {
            KernelSet::Plain => draw_decal(frame, &texturing, area, strip),
            KernelSet::Tuned(level) => {
                dispatch!(level, simd => tuned::draw_decal(simd, frame, &texturing, area, strip))
            }
        }
    }

    /// The piece's surface in true colour, with the decal's texture in place of its own.
    fn lit_surface<'f>(self, frame: &SectorFrame<'f>, decal: &VisDecal, pieces: &Pieces) -> LitSurface<'f> {
        let texture = decal.stored.texture;
        match self {
            Self::Wall(piece) => {
                let drawseg = &pieces.drawsegs[piece.drawseg];
                LitSurface::wall(
                    frame,
                    texture,
                    WallTexturing::on_piece(frame, drawseg, piece).light,
                    drawseg,
                )
            }
            Self::Flat(piece) => LitSurface::flat(frame, Visplane { texture, ..piece.visplane }),
        }
    }
}
