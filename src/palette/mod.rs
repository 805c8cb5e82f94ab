//! Indexed colour: a palette of 256 colours, and lighting by table look-up. Start with [`colours`].
//!
//! | Module | Job |
//! | --- | --- |
//! | [`colours`] | The palette, and the colormaps that light a pixel |
//! | [`texture`], [`mipmap`] | Pictures with one byte for each texel, and smaller copies of them |
//! | [`dithered`] | Showing true colours in a palette |
//! | [`soft`] | Textures that are partly transparent, or that glow |
//! | [`rgb`], [`bins`], [`quantise`] | True colours, and choosing a few to stand for many |
//! | [`filter`], [`blend`], [`fade`] | The tables for coloured light, for translucency and for flashes of the screen |
//! | [`tuned`] | Table look-ups for many pixels at once |

mod bins;
mod blend;
mod colours;
mod dithered;
mod fade;
mod filter;
mod mipmap;
mod quantise;
mod rgb;
mod soft;
mod texture;
pub(crate) mod tuned;

pub(crate) use blend::Opacity;
pub(crate) use colours::{Colormap, IDENTITY_COLORMAP, Palette, SHADES, dimmed};
pub(crate) use dithered::{DitherGains, DitheredPalette};
pub(crate) use fade::FadedPalette;
pub(crate) use filter::{Filter, Hue};
pub(crate) use mipmap::mip_level;
pub(crate) use rgb::{Rgb, Rgba, is_opaque, mix};
pub(crate) use texture::{Texel, Texture, WeightedColour};
