//! How much light a point gets, and the colour that this gives it.
//!
//! - The **sector** has a light level, and whatever is in it gets darker with distance. Doom calls that light diminishing.
//! - The **sun** is a directional light, which lights props by their normals.
//! - **Point lights** add to both, within their radius.
//!
//! White light is a **shade**: a row of the colormap, from 0 for full light to 31 for darkness. Walls and floors use whole
//! shades, and so show banding, as in Doom. Props give fractions of a shade, which an ordered dither spreads over
//! neighbouring pixels.
//!
//! A scene with point lights, tints, fog or glow has too many colours for a table. It is drawn in **true colour**: each
//! texel's own red, green and blue are multiplied by those of its light.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`shade`], [`dither`](mod@dither) | The light on a prop, as a shade |
//! | [`colour`] | The colour of a pixel in true colour. **To add an effect of light, start here** |
//! | [`point`], [`shadow`], [`hull`], [`fog`] | Point lights, their shadows, which of those fall on a thing, and fog |
//! | [`tuned`] | The same, for many pixels at once |

mod colour;
mod dither;
mod fog;
mod hull;
mod point;
mod shade;
mod shadow;
pub(crate) mod tuned;

pub(crate) use colour::{Paint, Tint, brightness_of};
pub(crate) use dither::{dither, ordered_dither, threshold};
pub(crate) use fog::DepthFog;
pub use fog::Fog;
pub(crate) use hull::{Hull, ShadowVolumes};
pub(crate) use point::{NearLights, PointLight, falloff};
pub(crate) use shade::{DARKEST, DIMINISHING, Lighting, MAX_DIMINISHING, undiminished};
pub(crate) use shadow::{ShadowVolume, WEDGES, pseudo_angle};
