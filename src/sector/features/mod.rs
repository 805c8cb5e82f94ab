//! What Doom's renderer does not have. Each feature joins the frame at one place.
//!
//! | Module | Job | Joins at |
//! | --- | --- | --- |
//! | [`slope`] | Floors and ceilings that are not level | `project_edge` in `plain.rs`. They are drawn after the level flats |
//! | [`mipmap`] | Smaller textures for far surfaces | Just before `draw_column` and `draw_span` |
//! | [`lights`] | True colour: point lights, shadows, tints and fog | A pass over the texels that have been drawn |
//! | [`decals`] | Pictures that lie on walls and flats | Just after those are drawn and lit |
//! | [`light_layers`] | Light that changes with height | Just after the walk |
//! | [`cube_sky`] | A sky of six pictures | Just before `draw_sky` |
//! | [`slab`] | Blocks in the air, such as bridges and water | A stage of `draw_view` |
//! | [`subview`] | The views through mirrors, portals and the sky | A stage of `draw_view` |
//! | [`horizon_line`] | Floors and ceilings that go on for ever | `WallParts::new` in `parts.rs` |
//! | [`cross_section`] | The face that shows where a link cuts a polyobject | Just before a subview's walk |

pub mod cross_section;
pub mod cube_sky;
pub mod decals;
pub mod horizon_line;
pub mod light_layers;
pub mod lights;
pub mod mipmap;
pub mod slab;
pub mod slope;
pub mod subview;
