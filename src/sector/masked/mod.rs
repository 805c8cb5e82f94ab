//! Sprites and masked walls, which are the see-through ones. They have holes, so they are drawn last, from far to near.
//!
//! This file has the order. Before each sprite come those columns of masked walls that are behind it.
//!
//! | Module | Job | Doom's counterpart |
//! | --- | --- | --- |
//! | [`sprite`] | Finds the sprites in view, and clips each by the walls in front of it | `R_ProjectSprite`, `R_DrawSprite` |
//! | [`surface`] | Sets up the columns of sprites and of masked walls | `R_DrawVisSprite`, `R_RenderMaskedSegRange` |
//! | [`columns`] | Draws them | `R_DrawMaskedColumn` |
//! | [`veil`] | Fog over an opening, which is drawn in the same order | |

pub(super) mod columns;
mod sprite;
pub(super) mod surface;
mod veil;

use std::collections::BTreeSet;
use std::ops::Range;

use super::frame::SectorFrame;
use super::light::SectorLight;
use super::pieces::{DrawSeg, Pieces};
use crate::frame::{Compositor, Strip};
use crate::math::{Rect, overlap, union};
use crate::palette::Opacity;
use columns::{MaskedBuffers, MaskedPass};
use sprite::{SpriteWindows, VisSprite, find_sprites, sort_far_to_near};
use surface::opacity_of;
use veil::{has_veil, veil_opacity};

/// A masked wall that the walk has crossed, or the veil over an opening.
struct MaskedWall {
    /// The wall, as an index into the drawsegs.
    drawseg: usize,
    /// Where the wall's columns start in [`MaskedRenderer::is_drawn`].
    first_flag: usize,
    opacity: Opacity,
    is_veil: bool,
}

impl MaskedWall {
    fn draw(&self, pass: &mut MaskedPass, pieces: &Pieces, runs: &[Range<usize>]) {
        let drawseg = &pieces.drawsegs[self.drawseg];
        if self.is_veil {
            pass.draw_veil(pieces, drawseg, runs);
        } else {
            pass.draw_wall(pieces, drawseg, runs);
        }
    }
}

#[derive(Default)]
pub struct MaskedRenderer {
    /// A rectangle around all the sprites and masked walls of the strip.
    pub rect: Rect,
    /// A rectangle around the translucent ones.
    pub translucent_rect: Rect,
    /// The sprites, from far to near.
    sprites: Vec<VisSprite>,
    /// The masked walls. In any one column, they are in order from far to near.
    walls: Vec<MaskedWall>,
    /// For each column of each masked wall, whether it has been drawn.
    is_drawn: Vec<bool>,
    /// The rows that the current sprite may use in each of its columns.
    sprite_windows: SpriteWindows,
    /// The columns of one masked wall that are drawn next.
    runs: Vec<Range<usize>>,
    buffers: MaskedBuffers,
}

impl MaskedRenderer {
    /// Finds what there is to draw.
    #[inline(never)]
    pub fn find(&mut self, frame: &SectorFrame, pieces: &mut Pieces, strip: &Strip) {
        self.find_walls(frame, pieces);
        find_sprites(frame, pieces, strip.columns.clone(), &mut self.sprites);
        self.find_rects(pieces, strip);
    }

    /// Takes some `things` that are fixed to the view as all that there is to draw. They have this `light`.
    pub fn find_viewmodels(
        &mut self,
        frame: &SectorFrame,
        things: &BTreeSet<usize>,
        light: SectorLight,
        strip: &Strip,
    ) {
        self.walls.clear();
        self.sprites.clear();
        self.sprites.extend(
            things.iter().filter_map(|&thing| VisSprite::project(frame, thing, light, &strip.columns)),
        );
        sort_far_to_near(&mut self.sprites);
        self.find_rects(&Pieces::default(), strip);
    }

    fn find_rects(&mut self, pieces: &Pieces, strip: &Strip) {
        let mut all = 0..0;
        let mut translucent = 0..0;
        let mut include = |columns: &Range<usize>, opacity: Opacity| {
            all = union(&all, columns);
            if !opacity.is_opaque() {
                translucent = union(&translucent, columns);
            }
        };
        for wall in &self.walls {
            let drawseg = &pieces.drawsegs[wall.drawseg];
            include(&drawseg.window.columns, wall.opacity);
        }
        for sprite in &self.sprites {
            include(&sprite.columns, sprite.opacity);
        }
        self.rect = Rect { columns: all, rows: 0..strip.height };
        self.translucent_rect = Rect { columns: translucent, rows: 0..strip.height };
    }

    fn find_walls(&mut self, frame: &SectorFrame, pieces: &Pieces) {
        self.walls.clear();
        self.is_drawn.clear();
        for (index, drawseg) in pieces.drawsegs.iter().enumerate().rev() {
            let is_portal = drawseg.sectors.back.is_some();
            if !is_portal {
                continue;
            }
            let mut add = |opacity: Opacity, is_veil: bool| {
                let first_flag = self.is_drawn.len();
                self.walls.push(MaskedWall { drawseg: index, first_flag, opacity, is_veil });
                self.is_drawn.resize(first_flag + drawseg.window.columns.len(), false);
            };
            if frame.is_true_colour && has_veil(frame, drawseg) {
                add(veil_opacity(), true);
            }
            if frame.map.side(drawseg.wall).is_some_and(|side| side.middle.is_some()) {
                add(opacity_of(frame, drawseg), false);
            }
        }
    }

    /// Draws what has been found: all that is opaque, or else all that is translucent. The tuned kernels write to the z-buffer only within `depth_rect`.
    #[inline(never)]
    pub fn draw_masked(
        &mut self,
        frame: &SectorFrame,
        pieces: &mut Pieces,
        draws_opaque: bool,
        depth_rect: &Rect,
        compositor: &mut Compositor,
        strip: &mut Strip,
    ) {
        let mut pass = MaskedPass::new(frame, &mut self.buffers, depth_rect, compositor, strip);
        let walls = self.walls.iter().filter(|wall| wall.opacity.is_opaque() == draws_opaque);
        for sprite in self.sprites.iter().filter(|sprite| sprite.opacity.is_opaque() == draws_opaque) {
            for wall in walls.clone() {
                let drawseg = &pieces.drawsegs[wall.drawseg];
                let shared = overlap(&sprite.columns, &drawseg.window.columns);
                if !sprite.is_ever_in_front(frame, drawseg, &shared) {
                    continue;
                }
                let behind_sprite = shared.filter(|&x| !sprite.is_behind(frame, drawseg, x));
                take_undrawn(drawseg, behind_sprite, &mut self.is_drawn[wall.first_flag..], &mut self.runs);
                if !self.runs.is_empty() {
                    wall.draw(&mut pass, pieces, &self.runs);
                }
            }
            let windows = sprite.clip(frame, pieces, &mut self.sprite_windows);
            let closing = pieces.closing_inv_depths(frame, sprite.columns.clone());
            pass.draw_sprite(sprite, windows, closing);
        }
        for wall in walls {
            let drawseg = &pieces.drawsegs[wall.drawseg];
            let columns = drawseg.window.columns.clone();
            take_undrawn(drawseg, columns, &mut self.is_drawn[wall.first_flag..], &mut self.runs);
            wall.draw(&mut pass, pieces, &self.runs);
        }
    }
}

/// Lists the `runs` of those `columns` of a masked wall that are not drawn yet, and marks them as drawn.
fn take_undrawn(
    drawseg: &DrawSeg,
    columns: impl Iterator<Item = usize>,
    is_drawn: &mut [bool],
    runs: &mut Vec<Range<usize>>,
) {
    runs.clear();
    let first_column = drawseg.window.columns.start;
    let mut run = 0..0;
    for x in columns {
        if std::mem::replace(&mut is_drawn[x - first_column], true) {
            continue;
        }
        if x != run.end {
            if !run.is_empty() {
                runs.push(run);
            }
            run = x..x;
        }
        run.end += 1;
    }
    if !run.is_empty() {
        runs.push(run);
    }
}
