//! How much light a point gets, as a **shade**: a row of the colormap, from 0 for full light to 31 for darkness.
//!
//! Three things decide it:
//!
//! - The **sector** has a light level, and whatever is in it gets darker with distance. Doom calls that light diminishing.
//! - The **sun** is a directional light, which lights props by their normals.
//! - **Point lights** add to both, within their radius.
//!
//! Walls and floors use whole shades, and so show banding, as in Doom. Props and point lights give fractions of a shade,
//! which an ordered dither spreads over neighbouring pixels.
//!
//! [`shade`] has the rule. [`colour`], [`shadow`] and [`fog`] each add one thing to that, and a first reading can skip them.

mod colour;
mod dither;
mod fog;
mod point;
mod shade;
mod shadow;
pub(crate) mod tuned;

pub(crate) use colour::{BLACK, PropColours, channel_shades, hue_of};
pub(crate) use dither::{dither, ordered_dither, threshold};
pub use fog::Fog;
pub(crate) use fog::FogTable;
pub(crate) use point::{PointLight, PointLights, falloff};
pub(crate) use shade::{DARKEST, DIMINISHING, Lighting, MAX_DIMINISHING};
pub(crate) use shadow::{ShadowVolume, WEDGES, directions_of, pseudo_angle};
