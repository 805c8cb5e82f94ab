//! What `minifb` cannot do, or does differently on each window system.
//!
//! Each system has a file with a function `open`, which returns the window and a [`System`] to go with it.

#[cfg(not(any(windows, target_os = "macos")))]
mod basic;
mod interface;
#[cfg(target_os = "macos")]
mod macos;
mod polling;
#[cfg(windows)]
mod windows;
#[cfg(all(unix, not(target_vendor = "apple")))]
mod x11;

#[cfg(not(any(windows, target_os = "macos", all(unix, not(target_vendor = "apple")))))]
pub use basic::open;
pub use interface::{Opened, System};
#[cfg(target_os = "macos")]
pub use macos::open;
#[cfg(windows)]
pub use windows::open;
#[cfg(all(unix, not(target_vendor = "apple")))]
pub use x11::open;
