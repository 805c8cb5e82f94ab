//! An interactive viewer in a `minifb` window. It needs the `window` feature, which is on by default.
//!
//! ```no_run
//! use finesine::window::Viewer;
//!
//! let mut viewer = Viewer::open("My world", finesine::load::built_in())?;
//! while viewer.next_frame()? {
//!     if viewer.pressed('L') {
//!         viewer.scene.set_ambient(1.0);
//!     }
//! }
//! # Ok::<(), finesine::window::Error>(())
//! ```
//!
//! For a game that owns the keys and the camera, see [`Viewer::set_game_mode`].
//!
//! | File | Job |
//! | --- | --- |
//! | `desktop_viewer.rs`, `game.rs` | [`Viewer`], which joins a window to the [`viewer`](crate::viewer) module |
//! | `host.rs`, `keyboard.rs` | The window itself: pixels go in, and events come out |
//! | `system/` | What differs among X11, Wayland, Windows and macOS |

mod desktop_viewer;
mod error;
mod game;
mod host;
mod keyboard;
mod system;

pub use desktop_viewer::Viewer;
pub use error::WindowError as Error;

pub use crate::viewer::input::Input;
pub use crate::viewer::{Button, Key};
