//! Sloped floors and ceilings.
//!
//! A level plane vanishes at the horizon, and 1 / depth is proportional to a pixel's distance from that row. The same is
//! true of a sloped plane, but its own horizon is a tilted line. Two things follow.
//!
//! - The edge where it meets a wall is still straight on the screen, so the walk needs only [`horizon::project_edge`].
//! - Depth changes along a row, so the texture's step does too. Dividing at every pixel would be slow. As in Quake,
//!   [`spans`] cuts a row into short spans that are exact at their ends and linear between them. Each is then an
//!   ordinary span, so one kernel serves level and sloped planes. The price: a texel can be a pixel or two out of place.

pub mod horizon;
pub mod spans;
