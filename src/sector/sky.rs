//! Where the sky's texture lies. Its column depends only on the direction of a ray, and its row on the screen row.

use std::ops::Range;

use super::column::Column;
use super::frame::SectorFrame;
use crate::math::{round_to_pixel, wrap};
use crate::palette::{Colormap, Texture};

pub struct SkyProjection<'a> {
    texture: &'a Texture,
    colormap: &'a Colormap,
    columns_per_turn: i64,
    /// The first screen row that is below the texture's top edge.
    top: usize,
    /// The texel row at screen row 0, and what each screen row adds, in Q16.16.
    at_row_0: i64,
    step: i64,
}

impl<'a> SkyProjection<'a> {
    pub fn new(frame: &SectorFrame<'a>, number: u8) -> Self {
        let sky = &frame.map.skies[usize::from(number)];
        let (texture, colormap) = frame.texture(sky.texture);
        let step = sky.rows_per_slope / frame.view.focal.y;
        let (top, step) = (frame.view.centre.y - sky.horizon_row / step, (step * 65_536.0) as i64);
        let (at_row_0, top) = (((0.5 - top) * step as f32) as i64, round_to_pixel(top).into());
        Self { texture, colormap, columns_per_turn: sky.columns_per_turn, top, at_row_0, step }
    }

    /// What to draw in some `rows` of column `x`.
    ///
    /// Doom's skies end a little above a level view. Higher up, the top quarter of the texture is repeated, and every
    /// second copy is upside down. Each pixel of that part is returned as a separate column.
    #[inline(always)]
    pub fn columns(
        &self,
        frame: &SectorFrame,
        x: usize,
        rows: Range<usize>,
    ) -> impl Iterator<Item = Column<'a>> {
        let &Self { texture, colormap, at_row_0, step, .. } = self;
        let u = (i64::from(frame.column_angle(x).to_bits()) * self.columns_per_turn) >> 32;
        let (u, height) = (wrap(u, texture.width as i64) as usize, (texture.height as i64) << 16);
        let column = move |rows, position| {
            let step = wrap(step, height) as u32;
            Column { x, rows, texture, colormap, shade: 0, u, position, step }
        };
        let (first, quarter) = (self.top.clamp(rows.start, rows.end), texture.height.div_ceil(4));
        let mirrored = (rows.start..first).map(move |y| {
            let above = ((-(at_row_0 + step * y as i64)).max(0) >> 16) as usize % (2 * quarter);
            column(y..y + 1, (above.min(2 * quarter - 1 - above) as u32) << 16)
        });
        mirrored
            .chain([column(first..rows.end, wrap((at_row_0 + step * first as i64).max(0), height) as u32)])
    }
}
