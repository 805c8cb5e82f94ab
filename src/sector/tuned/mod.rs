//! The tuned version of `plain.rs`. It gives the same pixels, and a first reading can skip it.
//!
//! | Module | Replaces | By |
//! | --- | --- | --- |
//! | [`walk`] | `walk`, `clip` | Taking whole runs of columns through the portals, and cutting sixteen windows at once |
//! | [`flats`], [`outline`] | `draw_flats`, `rows_of` | Making spans from the edges of each visplane, as Doom does |
//! | [`span`] | `draw_span` | Drawing into rows with SIMD, and transposing those afterwards |
//! | [`walls`] | `draw_walls`, `draw_sky` | Going through each piece in blocks of sixteen columns |
//! | [`block`] | `wall_column` | Setting up a block's columns at once, for walls and for sprites |
//! | [`column`](mod@column) | `draw_column` | Looking up a vector of texels, and their colours, with byte shuffles |
//! | [`cube`] | `draw_cube_column` | Drawing a side as a wall's column is, and finding many places on the top at once |
//! | [`lights`] | `light_area` | Lighting tiles of 16x16 pixels, each by only the lights that reach it |
//! | [`decal`] | `draw_decal` | Finding sixteen places in its texture at once |
//! | [`depth`] | Storing each pixel's depth | Filling in the z-buffer afterwards, only where props need it, and testing slabs against it |
//! | [`piece_grid`] | The z-buffer behind particles | Finding the piece that each of their pixels is in |

mod block;
mod column;
mod cube;
mod decal;
mod depth;
mod flats;
mod lights;
mod outline;
mod piece_grid;
mod span;
mod walk;
mod walls;

pub use cube::draw_cube_column;
pub use decal::draw_decal;
pub use depth::{DepthUse, apply_depth, drop_hidden_sides};
pub use flats::FlatDrawer;
pub use lights::LightDrawer;
pub use piece_grid::PieceGrid;
pub use walk::RunWalker;
pub use walls::WallDrawer;
