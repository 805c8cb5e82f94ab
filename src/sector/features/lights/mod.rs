//! Walls, flats, sprites and the sky in true colour: with point lights, shadows, tints and fog.
//!
//! In such a scene every texture's colormap is the identity, so the loops of `sector/plain.rs` leave each pixel's texel in
//! the strip. This pass then turns the texels into colours. Start with [`plain`].
//!
//! | Module | Job |
//! | --- | --- |
//! | [`plain`] | Adds up the light on each pixel. `light/colour.rs` turns that into a colour |
//! | [`surface`] | The plane, the texture and the sector's light of a wall, a flat or a sprite |
//! | [`near`], [`shadow`] | Which point lights reach a surface, and where their shadows fall on it |
//! | [`sky`] | The sky, which has no light but is filtered |

pub mod near;
pub mod plain;
pub mod shadow;
pub mod sky;
pub mod surface;
