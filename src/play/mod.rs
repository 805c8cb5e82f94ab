//! Movement: the walker and other bodies, with collision, steps and gravity; and the doors, lifts and lights of a map.
//!
//! This module uses no window or clock. A program passes in the [`Controls`] and the elapsed time.
//!
//! ```
//! use finesine::play::{Controls, Walker};
//!
//! let mut scene = finesine::load::built_in();
//! let mut walker = Walker::new(&scene, scene.start());
//! let mut controls = Controls::default();
//! controls.forward = 1.0;
//! walker.step(&mut scene, &controls, 0.1);
//! assert_ne!(walker.camera().position, scene.start().position);
//! ```
//!
//! # Reading the source
//!
//! | File | Job |
//! | --- | --- |
//! | `walker`, `controls` | The character controller |
//! | `time` | What happens in each substep, in order |
//! | `triggers`, `actions` | Setting off a door, a switch or a teleporter, and what that does. A new kind of trigger goes in `scene/trigger.rs` |
//! | `movers`, `crushing` | Running doors, lifts and moving walls, and keeping them from crushing anyone |
//! | `plane_moves`, `polyobject_moves` | Starting those of a WAD |
//! | `riding`, `animation`, `switches` | What is carried, what changes with time alone, and how a switch looks |
//! | `commands`, `exits` | A program's way to work the movers, and the order of a WAD's maps |
//! | `body`, `motion`, `ledges` | Bodies, how they move and fall, and where they stop short of a fall |
//! | `collision`, `clearance`, `colliders` | Where a body fits |
//! | `solid_slabs`, `solid_props`, `solid_textures`, `links` | Slabs, props, solid masked walls and linked portals, as collision sees them |

mod actions;
mod animation;
mod body;
mod clearance;
mod colliders;
mod collision;
mod commands;
mod controls;
mod crushing;
mod exits;
mod ledges;
mod links;
mod motion;
mod movers;
mod plane_moves;
mod polyobject_moves;
mod riding;
mod solid_props;
mod solid_slabs;
mod solid_textures;
mod switches;
mod time;
mod triggers;
mod walker;

pub use body::Body;
pub use controls::Controls;
pub use exits::{Exit, next_map};
pub use time::{advance, resume};
pub use walker::Walker;
