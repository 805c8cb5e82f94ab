//! From a covered pixel to its colour: the depth test, the texel and the shade.

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*, u8x16};

use super::triangle::Surface;
use crate::frame::{Block, Strip};
use crate::math::LANES;
use crate::palette::{LightTable, Palette, SHADES, Texture, dithered, dithered_x8, light_x8, lookup};

/// A material in the colours of one scene.
#[derive(Clone, Debug)]
pub enum Paint {
    /// One colour at every shade.
    Plain([u8; SHADES]),
    Picture(Box<LightTable>),
}

impl Paint {
    pub fn new(material: &Texture, palette: &Palette) -> Self {
        if material.swatches.len() == 1 && material.hole.is_none() {
            Self::Plain(palette.ramp(material.swatches[0].colour))
        } else {
            Self::Picture(palette.light_table(&material.swatches))
        }
    }
}

#[derive(Clone, Copy)]
pub struct Brush<'a> {
    pub texture: &'a Texture,
    pub paint: &'a Paint,
}

impl Brush<'_> {
    /// Draws one pixel, unless something nearer is there or the texture has a hole.
    #[inline(always)]
    pub fn plot(self, strip: &mut Strip, x: usize, y: usize, [nearness, shade, u, v]: [f32; 4]) {
        let (pixel, stored) = strip.pixel(x, y);
        if nearness <= *stored {
            return;
        }
        let depth = nearness.recip();
        let shade = dithered(shade * depth, x, y);
        *pixel = match self.paint {
            Paint::Plain(ramp) => ramp[shade % SHADES],
            Paint::Picture(table) => {
                let index = |at: f32, size: usize| (((at - at.floor()) * size as f32) as usize).min(size - 1);
                let texel = self.texture.column(index(u * depth, self.texture.width))
                    [index(v * depth, self.texture.height)];
                if Some(texel) == self.texture.hole {
                    return;
                }
                table[shade][usize::from(texel)]
            }
        };
        *stored = nearness;
    }
}

/// The part of [`Brush::plot`] that depends on the material, for eight pixels.
/// Each kind has a rasteriser of its own, so that no pixel asks which kind it is.
pub trait Shader<S: Simd>: Copy {
    const IS_TEXTURED: bool;

    /// The colours, and which of `chosen` are no holes.
    fn colours(
        self,
        chosen: mask32x8<S>,
        shades: i32x8<S>,
        u: f32x8<S>,
        v: f32x8<S>,
    ) -> (u8x16<S>, mask32x8<S>);
}

/// All 32 shades of a plain colour fit in two registers, so lighting is a byte shuffle.
#[derive(Clone, Copy)]
pub struct RampShader<S: Simd>(pub [u8x16<S>; 2]);

impl<S: Simd> Shader<S> for RampShader<S> {
    const IS_TEXTURED: bool = false;

    #[inline(always)]
    fn colours(
        self,
        chosen: mask32x8<S>,
        shades: i32x8<S>,
        _: f32x8<S>,
        _: f32x8<S>,
    ) -> (u8x16<S>, mask32x8<S>) {
        let (low, high) = shades.split();
        let words = low.saturating_narrow(high);
        let shades: u8x16<S> = words.saturating_narrow(words).bitcast();
        (self.0[0].concat_swizzle_dyn(self.0[1], shades), chosen)
    }
}

#[derive(Clone, Copy)]
pub struct TextureShader<'a, S: Simd> {
    texels: lookup::Table<'a, S>,
    table: &'a LightTable,
    size: [f32; 2],
    /// No texel is 255.
    hole: i32,
}

impl<'a, S: Simd> TextureShader<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, texture: &'a Texture, table: &'a LightTable) -> Self {
        let (size, hole) = (
            [texture.width, texture.height].map(|side| side as i32 as f32),
            texture.hole.unwrap_or(u8::MAX).into(),
        );
        Self { texels: lookup::Table::new(simd, &texture.texels), table, size, hole }
    }
}

impl<S: Simd> Shader<S> for TextureShader<'_, S> {
    const IS_TEXTURED: bool = true;

    #[inline(always)]
    fn colours(
        self,
        chosen: mask32x8<S>,
        shades: i32x8<S>,
        u: f32x8<S>,
        v: f32x8<S>,
    ) -> (u8x16<S>, mask32x8<S>) {
        let [width, height] = self.size;
        let (x, y) =
            (((u - u.floor()) * width).min(width - 1.0), ((v - v.floor()) * height).min(height - 1.0));
        let addresses = x.to_int::<i32x8<S>>() * height as i32 + y.to_int::<i32x8<S>>();
        let (low, high) = self.texels.bytes(addresses.bitcast()).widen().0.widen();
        let texels: i32x8<S> = low.combine(high).bitcast();
        (light_x8(self.table, shades, texels), chosen & texels.simd_ne(self.hole))
    }
}

/// A triangle's values down one column of the screen.
pub struct Slice<S: Simd> {
    x: usize,
    origin_row: f32,
    level_with_origin: [f32x8<S>; 4],
    down: [f32; 4],
}

impl<S: Simd> Slice<S> {
    #[inline(always)]
    pub fn new(simd: S, surface: &Surface, x: usize) -> Self {
        let offset = f32x8::splat(simd, x as i32 as f32) - surface.origin.x;
        let [a, b, c, d] = surface.gradients;
        Self {
            x,
            origin_row: surface.origin.y,
            level_with_origin: [
                offset * a.across + a.first,
                offset * b.across + b.first,
                offset * c.across + c.first,
                offset * d.across + d.first,
            ],
            down: [a.down, b.down, c.down, d.down],
        }
    }

    #[inline(always)]
    fn value(&self, part: usize, offset: f32x8<S>) -> f32x8<S> {
        self.level_with_origin[part] + offset * self.down[part]
    }

    /// [`Brush::plot`] for the `covered` ones of eight `rows`.
    #[inline(always)]
    pub fn plot(&self, shader: impl Shader<S>, mut block: Block, rows: i32x8<S>, covered: mask32x8<S>) {
        let offset = rows.to_float::<f32x8<S>>() - self.origin_row;
        let nearness = self.value(0, offset);
        let chosen = covered & block.is_behind(nearness);
        if chosen.any_true() {
            let depth = nearness.recip();
            let shades = dithered_x8(self.value(1, offset) * depth, self.x);
            let (colours, chosen) =
                shader.colours(chosen, shades, self.value(2, offset) * depth, self.value(3, offset) * depth);
            block.write(chosen, colours, nearness);
        }
    }
}

/// The rows of a block of eight.
#[inline(always)]
pub fn rows_of<S: Simd>(simd: S, block: usize) -> i32x8<S> {
    i32x8::load_array(simd, LANES) + 8 * block as i32
}
