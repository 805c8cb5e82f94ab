//! Indexed colour: a palette of 256 colours, and lighting by table look-up. Start with [`colours`].
//!
//! | Module | Job |
//! | --- | --- |
//! | [`colours`] | The palette, and the colormaps that light a pixel |
//! | [`texture`], [`mipmap`] | Pictures with one byte for each texel, and smaller copies of them |
//! | [`dithered`] | Showing true colours in a palette |
//! | [`soft`] | Textures that are partly transparent, or that glow |
//! | [`rgb`], [`bins`], [`quantise`] | True colours, and choosing a few to stand for many |
//! | [`nearest`], [`cache`] | Finding the nearest of those few to any colour |
//! | [`table`], [`blend`] | What lighting in true colour needs of a texture; and translucency |
//! | [`tuned`] | Table look-ups for many pixels at once |

mod bins;
mod blend;
mod cache;
mod colours;
mod dithered;
mod mipmap;
mod nearest;
mod quantise;
mod rgb;
mod soft;
mod table;
mod texture;
pub(crate) mod tuned;

pub(crate) use blend::{CLEAR, Opacity, add_colour, over};
pub(crate) use cache::IndexCache;
pub(crate) use colours::{Colormap, IDENTITY_COLORMAP, Palette, SHADES, UniformColormaps};
pub(crate) use dithered::{DitherGains, DitheredPalette};
pub(crate) use mipmap::mip_level;
pub(crate) use rgb::{
    HALF_ALPHA, Pixel, Rgb, Rgba, TRANSPARENCY_SHIFT, is_opaque, mix, pack, to_vec3, unpack, weighted_sum,
};
pub(crate) use table::{ColourTable, WeightedColour};
pub(crate) use texture::{Texel, Texture};
