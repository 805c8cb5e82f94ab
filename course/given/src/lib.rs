//! What the course gives you. It is data to draw and somewhere to show it. All the rendering is yours to write.
//!
//! X is east, Y is north and Z is up. A person is 56 units tall, and angles are in radians.
//!
//! | File | Holds |
//! | --- | --- |
//! | `vector.rs` | [`Vec2`] and [`Vec3`] |
//! | `screen.rs` | The [`Screen`] that you draw on, and the [`Camera`] |
//! | `world.rs` | The [`World`] that you draw |
//! | `results.rs` | The types that your functions return |
//! | `palette.rs`, `textures.rs`, `models.rs`, `places.rs` | The code that makes the course's worlds |
//! | `window.rs`, `race.rs`, `frame.rs` | The program that shows, saves and times your weeks |
//! | `engine.rs` | The bridge to finesine's loaders and X-ray |

#[cfg(feature = "window")]
pub mod engine;
#[cfg(feature = "window")]
mod frame;
mod models;
mod palette;
mod places;
#[cfg(feature = "window")]
mod race;
mod results;
mod screen;
mod textures;
mod vector;
#[cfg(feature = "window")]
pub mod window;
mod world;

pub use results::*;
pub use screen::*;
pub use vector::*;
pub use world::*;
