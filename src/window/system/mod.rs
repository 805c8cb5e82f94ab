//! What `minifb` cannot do, for each window system. Each has an `open`, which returns the window and a [`System`].

#[cfg(target_os = "macos")]
mod macos;
#[cfg(windows)]
mod windows;
#[cfg(all(unix, not(target_vendor = "apple")))]
mod x11;

#[cfg(target_os = "macos")]
pub use macos::open;
#[cfg(windows)]
pub use windows::open;
#[cfg(all(unix, not(target_vendor = "apple")))]
pub use x11::open;

use crate::viewer::Event;

pub type Opened = Result<(minifb::Window, Option<Box<dyn System>>), String>;

#[cfg(not(any(windows, target_os = "macos", all(unix, not(target_vendor = "apple")))))]
pub fn open(new: impl Fn() -> minifb::Result<minifb::Window>) -> Opened {
    Ok((new().map_err(|error| error.to_string())?, None))
}

pub trait System {
    /// The events since the last call. They include the motion of a captured mouse.
    fn events(&mut self) -> Vec<Event>;

    /// Whether those include the buttons and the wheel. `minifb` can only poll them, which misses short clicks.
    fn reports_buttons(&self) -> bool {
        false
    }

    /// Keeps the pointer in the window, or frees it. Returns false if that fails.
    fn set_captured(&mut self, is_captured: bool) -> bool;

    /// Returns false if that fails.
    fn set_fullscreen(&mut self, is_fullscreen: bool) -> bool;

    /// Pixels that the system can show with no copy on our side, if it has such memory.
    fn shared_pixels(&mut self, _size: [usize; 2]) -> Option<&mut [u32]> {
        None
    }

    /// Shows the shared pixels, and waits until they may be changed again.
    fn present(&mut self) {}
}
