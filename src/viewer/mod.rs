//! The viewer, without any window system: input and elapsed time go in, and pixels come out.
//!
//! `finesine::window` connects it to minifb, and `examples/web` to a browser. Another host needs only a loop like this:
//!
//! ```
//! use finesine::viewer::{Event, Session};
//!
//! let mut scene = finesine::load::built_in();
//! let mut renderer = finesine::Renderer::new();
//! let mut session = Session::new(&scene, [640, 400]);
//! let mut pixels = vec![0; 640 * 400];
//!
//! // Once a frame:
//! let events = vec![Event::Key('W'.into(), true)];
//! session.update(&mut scene, &mut renderer, events, 1.0 / 60.0);
//! session.draw(&scene, &mut renderer, &mut pixels, 640)?;
//! assert_ne!(session.status(&scene, &renderer).camera, scene.start());
//! # Ok::<(), finesine::SizeError>(())
//! ```
//!
//! | File | Job |
//! | --- | --- |
//! | `session.rs`, `status.rs` | The viewer's state, and what a host can read and set of it |
//! | `events.rs`, `input.rs`, `mouse.rs` | The keys and the mouse |
//! | `update.rs`, `clicks.rs` | What the keys and the clicks do |
//! | `reload.rs` | Swaps in a changed scene |
//! | `draw.rs`, `screen.rs` | Renders a frame, and scales it to the window |
//! | `hud.rs`, `text_block.rs`, `bars.rs`, `automap.rs` | Overlays: text, stage timings and the map |
//! | `inspector.rs`, `stepping.rs` | The X-ray's keys and pictures |
//! | `orbit.rs` | A camera that circles a model |
//! | `capture.rs` | Screenshots and recorded camera paths |

mod animations;
mod automap;
mod bars;
mod capture;
mod clicks;
mod draw;
mod events;
mod hud;
#[cfg_attr(
    not(feature = "window"),
    expect(dead_code, reason = "only the window gives its input to a program")
)]
pub(crate) mod input;
mod inspector;
mod mouse;
mod orbit;
mod reload;
mod screen;
mod session;
mod status;
mod stepping;
mod text_block;
mod update;

pub use events::{Button, Event, Key};
pub use session::Session;
pub use status::Status;

pub use crate::probe::set_clock;
