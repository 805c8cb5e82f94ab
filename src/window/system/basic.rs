//! Wayland, and any other system where `minifb` is all that we have. It can neither capture the mouse nor go fullscreen.

use minifb::Window;

use super::interface::System;
use super::polling::Poller;
use crate::viewer::Event;

#[cfg(not(all(unix, not(target_vendor = "apple"))))]
pub fn open(new_window: impl Fn() -> minifb::Result<Window>) -> Result<super::interface::Opened, String> {
    let window = new_window().map_err(|error| error.to_string())?;
    Ok(super::interface::Opened { system: Box::new(BasicSystem::default()), window })
}

#[derive(Default)]
pub struct BasicSystem {
    poller: Poller,
}

impl System for BasicSystem {
    fn add_events(&mut self, window: &mut Window, events: &mut Vec<Event>) {
        self.poller.add_mouse_events(window, events);
        self.poller.add_focus_event(window.is_active(), events);
    }

    fn set_captured(&mut self, _is_captured: bool) -> bool {
        false
    }

    fn set_fullscreen(&mut self, _is_fullscreen: bool) -> bool {
        false
    }
}
