//! Choosing a mip level for each column of a wall and each span of a flat.
//!
//! The level follows from how many texels a pixel covers. A surface that is seen at a slant is squeezed more one way
//! than the other. The level that suits the greater step would blur it, so that step counts only half.

use crate::palette::{Texture, mip_level};
use crate::probe::Trace;
use crate::sector::frame::SectorFrame;
use crate::sector::parts::FlatPlacement;
use crate::sector::setup::WallSetup;
use crate::sector::texturing::{Column, FlatTexturing, WallTexturing};

/// A column of a wall, from the level of its texture that suits its depth.
pub fn for_wall<'a>(
    frame: &SectorFrame,
    setup: &WallSetup,
    texturing: &WallTexturing,
    column: Column<'a>,
    trace: &mut Trace,
) -> Column<'a> {
    let depth = setup.inv_depth_at(frame.view, column.x).recip();
    let level = WallMips::on_wall(frame, texturing, setup).level_at(depth);
    trace.note(|notes| notes.mip_level = level as u8);
    at_level(frame, column, level)
}

/// The level of a flat's texture that suits a span at this depth.
pub fn for_flat<'a>(
    frame: &SectorFrame,
    texturing: &FlatTexturing<'a>,
    depth: f64,
    trace: &mut Trace,
) -> &'a Texture {
    let level = FlatMips::new(frame, texturing).level_at(depth as f32);
    trace.note(|notes| notes.mip_level = level as u8);
    texturing.texture.level(level, frame.palette)
}

/// What the levels of a wall's or a sprite's columns depend on, apart from their depths.
#[derive(Clone, Copy, Default)]
pub struct WallMips {
    is_on: bool,
    /// Texture rows per pixel, at depth 1.
    row_step: f32,
    /// 1 / the distance from the eye to the wall's line. It is 0 for a sprite, which is never seen at a slant.
    inv_distance: f32,
    /// The focal length, in pixels.
    focal: f32,
    /// Texture columns per map unit.
    density: f32,
}

impl WallMips {
    #[inline(always)]
    pub fn on_sprite(frame: &SectorFrame, texturing: &WallTexturing) -> Self {
        Self {
            is_on: frame.settings.has_mipmaps,
            row_step: texturing.row_step,
            inv_distance: 0.0,
            focal: frame.view.focal.x,
            density: texturing.density.x.abs(),
        }
    }

    #[inline(always)]
    pub fn on_wall(frame: &SectorFrame, texturing: &WallTexturing, setup: &WallSetup) -> Self {
        let ahead = setup.inv_depth.middle;
        let sideways = setup.inv_depth.step * frame.view.focal.x;
        let inv_distance = (ahead * ahead + sideways * sideways).sqrt();
        Self { inv_distance, ..Self::on_sprite(frame, texturing) }
    }

    #[inline(always)]
    pub fn level_at(self, depth: f32) -> usize {
        if !self.is_on {
            return 0;
        }
        let down = depth * self.row_step;
        // The step along a wall is `depth² / (focal length * distance from the eye to the wall's line)`.
        let across = depth * depth * self.inv_distance / self.focal * self.density;
        mip_level(down.max(across / 2.0))
    }
}

/// The same column, from one of its texture's levels.
#[inline(always)]
pub fn at_level<'a>(frame: &SectorFrame, column: Column<'a>, level: usize) -> Column<'a> {
    if level == 0 {
        return column;
    }
    let full = column.texture;
    let smaller = full.level(level, frame.palette);
    let scaled = |rows: u32| (u64::from(rows) * smaller.height as u64 / full.height as u64) as u32;
    Column {
        texture: smaller,
        u: column.u * smaller.width / full.width,
        v: scaled(column.v),
        step: scaled(column.step),
        ..column
    }
}

/// What the levels of a flat's spans depend on, apart from their depths.
#[derive(Clone, Copy, Default)]
pub struct FlatMips {
    is_on: bool,
    /// The texels that a pixel covers across the screen, at depth 1. That grows with depth.
    across: f32,
    /// Half of the texels that it covers down the screen, at depth 1. That grows with the square of the depth.
    half_down: f32,
}

impl FlatMips {
    #[inline(always)]
    pub fn new(frame: &SectorFrame, texturing: &FlatTexturing) -> Self {
        if !frame.settings.has_mipmaps {
            return Self::default();
        }
        let density = frame.map.densities[texturing.visplane.texture as usize];
        let scale = match texturing.visplane.placement {
            FlatPlacement::Style(index) => {
                let transform = frame.map.flat_styles[usize::from(index)].transform;
                transform.matrix2.determinant().abs().sqrt() as f32
            }
            FlatPlacement::Grid | FlatPlacement::Polyobject(_) => 1.0,
        };
        Self {
            is_on: true,
            across: density / frame.view.focal.x * scale,
            half_down: density / texturing.depth_scale.abs() / 2.0 * scale,
        }
    }

    #[inline(always)]
    pub fn level_at(self, depth: f32) -> usize {
        if !self.is_on {
            return 0;
        }
        mip_level((self.across * depth).max(self.half_down * depth * depth))
    }
}
