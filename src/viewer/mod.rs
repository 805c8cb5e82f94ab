//! The viewer, without any window system: input and elapsed time go in, and pixels come out. `window` connects it to one.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`session`] | The viewer's state |
//! | [`events`], [`input`] | Keys and mouse |
//! | [`update`], [`mouse`] | What they do |
//! | [`draw`], [`screen`] | Renders a frame, and scales it to the window |
//! | [`hud`], [`bars`], [`automap`] | Overlays: text, stage timings and the map |
//! | [`inspector`] | The X-ray's keys |
//! | [`orbit`] | A camera that circles a model |
//! | [`capture`] | Screenshots and recorded camera paths |

mod automap;
mod bars;
mod capture;
mod draw;
mod events;
mod hud;
mod input;
mod inspector;
mod mouse;
mod orbit;
mod screen;
mod session;
mod update;

pub(crate) use events::Event;
pub use events::{Button, Key};
pub use input::Input;
pub(crate) use session::Session;
