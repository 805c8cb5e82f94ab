//! Point lights and tinted light on walls and flats, as a pass of its own.
//!
//! `plain.rs` has drawn every pixel in its sector's white light. This pass goes over the pieces that a point light may
//! reach, or whose sector has a tint, and colours their pixels again:
//!
//! 1. Each of red, green and blue starts with the sector's shade. Each light that is not in a shadow brightens them.
//! 2. The brightest of the three, dithered, is the new shade. Their proportions are the light's hue.
//! 3. The pixel becomes `filter[colormap[shade][texel]]`, where the filter is that hue's.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`plain`] | The pass |
//! | [`surface`] | Which lights are near a surface, and how far each is from a pixel |
//! | [`shadow`] | Where the lights' shadows fall on a surface |
//!
//! # Adding an effect of light
//!
//! Write it in `light_pixel` in [`plain`], and look at it with `--kernels plain`. If it should also show where there is no
//! point light and no tint, say so in `SurfaceLights::changes_colours`. The tuned kernels, which run by default, show it
//! once their twin in `sector/tuned/lights.rs` does the same. The tests compare the two.

pub mod plain;
pub mod shadow;
pub mod surface;
