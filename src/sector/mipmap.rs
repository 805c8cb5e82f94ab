//! Choosing a mip level for each column of a wall and each span of a floor.
//!
//! A surface that is seen at a slant is squeezed more one way than the other. The level that suits the greater step would
//! blur it, so that step counts only half.

use super::column::Column;
use super::frame::SectorFrame;
use super::setup::WallSetup;
use super::texturing::WallTexturing;
use crate::palette::mip_level;

/// The level for a column of a wall or, with no `setup`, of a sprite.
#[inline(always)]
pub fn column_level(
    frame: &SectorFrame,
    texturing: &WallTexturing,
    setup: Option<&WallSetup>,
    depth: f32,
) -> usize {
    if !frame.overrides.has_mipmaps() {
        return 0;
    }
    let focal = frame.view.focal.x;
    // The step along a wall is `depth² / (focal length * distance from the eye to the wall's line)`.
    let across = setup.map_or(0.0, |WallSetup { inv_depth, .. }| {
        let inv_distance = (inv_depth.middle.powi(2) + (inv_depth.step * focal).powi(2)).sqrt();
        depth * depth * inv_distance / focal * texturing.u_density.abs()
    });
    mip_level((depth * texturing.row_step).max(across / 2.0))
}

/// The texels that a pixel of a floor covers at depth 1: across the screen, and half of those down it.
#[derive(Clone, Copy)]
pub struct PlaneSteps(pub [f32; 2]);

impl PlaneSteps {
    /// The first step grows with depth, and the second with its square.
    #[inline(always)]
    pub fn level_at(self, depth: f32) -> u16 {
        mip_level((self.0[0] * depth).max(self.0[1] * depth * depth)) as u16
    }
}

impl<'a> Column<'a> {
    /// The same column from one of its texture's levels.
    #[inline(always)]
    pub fn at_level(self, frame: &SectorFrame, level: usize) -> Self {
        if level == 0 {
            return self;
        }
        let texture = self.texture.level(level, frame.palette);
        let scaled =
            |rows: u32| (u64::from(rows) * texture.height as u64 / self.texture.height as u64) as u32;
        Self {
            texture,
            u: self.u * texture.width / self.texture.width,
            position: scaled(self.position),
            step: scaled(self.step),
            ..self
        }
    }
}
