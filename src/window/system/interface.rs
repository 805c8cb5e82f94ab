//! What the window asks of every window system.

use minifb::Window;

use crate::viewer::Event;

/// A new window, and the code for the system that it opened on.
pub struct Opened {
    pub system: Box<dyn System>,
    pub window: Window,
}

/// The calls to one window system, for one window. It must be dropped before that window.
pub trait System {
    /// Adds what has happened since the last call to the buttons, the wheel, a captured mouse and the focus.
    fn add_events(&mut self, window: &mut Window, events: &mut Vec<Event>);

    /// Keeps the pointer in the window, or frees it. Returns false if that fails.
    fn set_captured(&mut self, is_captured: bool) -> bool;

    /// Fills the screen, or goes back to a window. Returns false if that fails.
    fn set_fullscreen(&mut self, is_fullscreen: bool) -> bool;

    /// Pixels that the system can show with no copy on our side, if it has such memory.
    fn shared_pixels(&mut self, _size: [usize; 2]) -> Option<&mut [u32]> {
        None
    }

    /// Shows the shared pixels, and waits until they may be changed again.
    fn show_shared_pixels(&mut self) {}
}
