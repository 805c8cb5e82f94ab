//! The SIMD version of `texel_at`.

use fearless_simd::prelude::*;

use crate::math::tuned::Limits;
use crate::mesh::plain::MAX_TEXEL;
use crate::palette::Texture;

/// A texture's size. The compiler can keep this copy in registers.
#[derive(Clone, Copy)]
pub struct TextureSize {
    width: i32,
    height: i32,
    /// The index of the last texel.
    last: u32,
}

impl TextureSize {
    #[inline(always)]
    pub fn of(texture: &Texture) -> Self {
        let last = texture.width * texture.height - 1;
        Self { width: texture.width as i32, height: texture.height as i32, last: last as u32 }
    }

    /// The index of the texel at each lane's coordinates. It is within the texture whatever they are.
    #[inline(always)]
    pub fn indices<S: Simd>(self, u: S::f32s, v: S::f32s) -> S::u32s {
        let Self { width, height, last } = self;
        // The number of texels is a power of two only if both sides are.
        if last & (last + 1) == 0 {
            let columns = wrapped_by_mask::<S>(u, width);
            ((columns << height.trailing_zeros()) | wrapped_by_mask::<S>(v, height)).bitcast()
        } else {
            (wrapped::<S>(u, width) * height + wrapped::<S>(v, height)).bitcast()
        }
    }
}

/// The SIMD version of `wrapped` in `plain.rs`.
#[inline(always)]
fn wrapped<S: Simd>(coordinates: S::f32s, side: i32) -> S::i32s {
    let is_power_of_two = side & (side - 1) == 0;
    if is_power_of_two {
        return wrapped_by_mask::<S>(coordinates, side);
    }
    let fractions = coordinates - coordinates.floor();
    (fractions * side as f32).to_int::<S::i32s>().min(side - 1).max(0)
}

/// [`wrapped`] for a side that is a power of two.
#[inline(always)]
fn wrapped_by_mask<S: Simd>(coordinates: S::f32s, side: i32) -> S::i32s {
    let texels = (coordinates * side as f32).floor().at_most(MAX_TEXEL);
    texels.to_int::<S::i32s>() & (side - 1)
}
