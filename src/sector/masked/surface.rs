//! Setting up the columns of sprites and masked walls.
//!
//! They are set up as a solid wall's are, but the texture seldom repeats vertically. So a column runs from its first opaque
//! texel to its last.

use std::ops::Range;

use glam::Vec2;

use super::sprite::VisSprite;
use crate::map::{LightLayer, MiddleFit, TextureIndex};
use crate::math::{Point, overlap, round_to_pixel, to_f32};
use crate::palette::{IDENTITY_COLORMAP, Opacity};
use crate::sector::features::mipmap::WallMips;
use crate::sector::frame::SectorFrame;
use crate::sector::parts::WallPart;
use crate::sector::pieces::DrawSeg;
use crate::sector::plain::{column_shade, set_up_column, wall_column};
use crate::sector::setup::{SpriteSetup, WallSetup};
use crate::sector::texturing::{Column, WallTexturing};

/// What all columns of one sprite or one masked wall share.
pub struct MaskedSurface<'a> {
    pub shape: MaskedShape<'a>,
    pub texturing: WallTexturing<'a>,
    pub mips: WallMips,
    pub opacity: Opacity,
    /// Whether the columns are drawn as texels, to be lit afterwards.
    pub is_true_colour: bool,
}

/// Where a sprite or a masked wall is.
pub enum MaskedShape<'a> {
    Sprite {
        setup: SpriteSetup,
        /// The sprite's first column.
        left: usize,
        /// For each of its columns, 1 / depth of the wall that closed the window there.
        closing: &'a [f32],
    },
    Wall {
        setup: &'a WallSetup,
        /// How far the left and the right end are raised.
        rises: [f32; 2],
    },
    /// A masked wall whose texture repeats over the whole opening.
    RepeatingWall(&'a WallSetup),
}

impl<'a> MaskedSurface<'a> {
    pub fn of_sprite(frame: &SectorFrame<'a>, sprite: &VisSprite, closing: &'a [f32]) -> Self {
        let density = Vec2::splat(sprite.density);
        let texturing = WallTexturing::new(frame, sprite.view.texture, density, sprite.top, sprite.light);
        let mips = WallMips::on_sprite(frame, &texturing);
        let setup = SpriteSetup {
            inv_depth: sprite.depth.recip(),
            left: sprite.left,
            u_step: sprite.depth / frame.view.focal.x * sprite.density,
            is_mirrored: sprite.view.mirrored,
        };
        let shape = MaskedShape::Sprite { setup, left: sprite.columns.start, closing };
        Self::new(frame, shape, texturing, mips, sprite.opacity)
    }

    pub fn of_wall(frame: &SectorFrame<'a>, drawseg: &'a DrawSeg, texture: TextureIndex) -> Self {
        let texturing =
            WallTexturing::on_wall(frame, drawseg, WallPart::Middle, texture, layer_on(frame, drawseg));
        let setup = &drawseg.setup;
        let mips = WallMips::on_wall(frame, &texturing, setup);
        let repeats = frame.map.side(drawseg.wall).is_some_and(|side| side.middle_fit == MiddleFit::Repeated);
        let shape = if repeats {
            MaskedShape::RepeatingWall(setup)
        } else {
            MaskedShape::Wall { setup, rises: floor_rises(frame, drawseg) }
        };
        Self::new(frame, shape, texturing, mips, opacity_of(frame, drawseg))
    }

    #[inline(always)]
    fn new(
        frame: &SectorFrame,
        shape: MaskedShape<'a>,
        mut texturing: WallTexturing<'a>,
        mips: WallMips,
        opacity: Opacity,
    ) -> Self {
        let is_true_colour = frame.is_true_colour || !opacity.is_opaque();
        if is_true_colour {
            texturing.colormap = &IDENTITY_COLORMAP;
        }
        Self { shape, texturing, mips, opacity, is_true_colour }
    }

    #[inline(always)]
    pub fn inv_depth_at(&self, frame: &SectorFrame, x: usize) -> f32 {
        match &self.shape {
            MaskedShape::Sprite { setup, .. } => setup.inv_depth,
            MaskedShape::Wall { setup, .. } | MaskedShape::RepeatingWall(setup) => {
                setup.inv_depth_at(frame.view, x)
            }
        }
    }

    /// The 1 / depth that column `x` stores in the z-buffer.
    ///
    /// Where a sprite overlaps a nearer wall, it stores that wall's depth, so that no prop shows through the wall.
    #[inline(always)]
    pub fn stored_inv_depth_at(&self, frame: &SectorFrame, x: usize) -> f32 {
        match &self.shape {
            MaskedShape::Sprite { setup, left, closing } => setup.inv_depth.max(closing[x - left]),
            _ => self.inv_depth_at(frame, x),
        }
    }

    #[inline(always)]
    pub fn mip_level_at(&self, frame: &SectorFrame, x: usize) -> usize {
        self.mips.level_at(self.inv_depth_at(frame, x).recip())
    }

    /// Sets up column `x`, within the `window` that the walls in front leave open. `None` if it has no rows there.
    pub fn column_at(&self, frame: &SectorFrame, x: usize, window: Range<usize>) -> Option<Column<'a>> {
        let mut texturing = self.texturing.clone();
        let inv_depth = self.inv_depth_at(frame, x);
        let depth = inv_depth.recip();
        let u = match &self.shape {
            MaskedShape::Sprite { setup, .. } => setup.u_at(x, texturing.texture.width),
            MaskedShape::Wall { setup, rises: [left_rise, right_rise] } => {
                let along = setup.along_at(frame, x, depth);
                if *left_rise != 0.0 || *right_rise != 0.0 {
                    let rise = left_rise + (right_rise - left_rise) * along / setup.length;
                    texturing.eye_row += rise * texturing.density.y;
                }
                texturing.u_at(along)
            }
            MaskedShape::RepeatingWall(_) if window.is_empty() => return None,
            MaskedShape::RepeatingWall(setup) => {
                return Some(wall_column(frame, setup, &texturing, x, window));
            }
        };

        let opaque = &texturing.texture.extents[u];
        let pixels_per_row = inv_depth / texturing.row_step;
        let screen_row = |texture_row: u16| {
            let below_eye = f32::from(texture_row) - texturing.eye_row;
            usize::from(round_to_pixel(texturing.horizon + below_eye * pixels_per_row))
        };
        let rows = overlap(&(screen_row(opaque.start)..screen_row(opaque.end)), &window);
        if rows.is_empty() {
            return None;
        }

        let shade = column_shade(texturing.light.base_shade, inv_depth);
        texturing.limits = i64::from(opaque.start) << 16..i64::from(opaque.end) << 16;
        let mut column = set_up_column(&texturing, u, shade, depth, x, rows);
        // Drop any pixels that rounding has put below the last opaque texel.
        let remaining = texturing.limits.end - 1 - i64::from(column.v);
        let step = i64::from(column.step);
        if step * (column.rows.len() as i64 - 1) > remaining {
            column.rows.end = column.rows.start + (remaining / step) as usize + 1;
        }
        Some(column)
    }
}

/// The opacity of a masked wall.
pub fn opacity_of(frame: &SectorFrame, drawseg: &DrawSeg) -> Opacity {
    let texture = frame.map.side(drawseg.wall).and_then(|side| side.middle);
    let has_soft_alpha = texture.is_some_and(|id| frame.texture(id).0.has_soft_alpha);
    frame.map.lines[drawseg.wall.line()].opacity.with_soft_alpha(has_soft_alpha)
}

/// The layer of light on a masked wall, if any. The whole wall has the one that is in the middle of its opening.
fn layer_on(frame: &SectorFrame, drawseg: &DrawSeg) -> Option<LightLayer> {
    let map = frame.map;
    if map.layer_stacks.is_empty() {
        return None;
    }
    let (front, back) = drawseg.sectors.sectors(map);
    let back = back.unwrap_or(front);
    let [left, right] = map.ends(drawseg.wall).map(Point::to_dvec2);
    let bottom = to_f32(front.floor.max(back.floor));
    let top = to_f32(front.ceiling.min(back.ceiling));
    map.layer_at(&front, left.midpoint(right), bottom.midpoint(top).into())
}

/// How far the left and the right end of a masked wall are raised, so that it follows the slope of a floor or a slab.
fn floor_rises(frame: &SectorFrame, drawseg: &DrawSeg) -> [f32; 2] {
    let map = frame.map;
    let wall = drawseg.wall;
    let has_fixed_anchor = map.side(wall).is_none_or(|side| side.anchor.is_some());
    let stands_on_floor = map.lines[wall.line()].lower_unpegged && !has_fixed_anchor;
    if !stands_on_floor {
        return wall.left_and_right(&[0.0, to_f32(map.lines[wall.line()].anchor_rise)]);
    }
    let (front, back) = drawseg.sectors.sectors(map);
    let back = back.unwrap_or(front);
    map.ends(wall).map(|end| {
        let front_floor = map.levelled(front, end.to_dvec2()).floor;
        let back_floor = map.levelled(back, end.to_dvec2()).floor;
        to_f32(front_floor.max(back_floor)) - to_f32(front.floor.max(back.floor))
    })
}
