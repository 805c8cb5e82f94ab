//! Events made by looking at a state once a frame, where the system reports no changes to us.
//!
//! The price: a click that begins and ends between two looks is missed.

use minifb::{MouseButton, MouseMode, Window};
use raw_window_handle::{HasWindowHandle, RawWindowHandle};

use crate::viewer::{Button, Event};

/// The state of the buttons and of the focus at the last look.
#[derive(Default)]
pub struct Poller {
    /// Whether each button was down, indexed by [`Button`].
    was_down: [bool; 2],
    had_focus: bool,
}

impl Poller {
    /// Adds the changes of the buttons, and the turn of the wheel.
    pub fn add_mouse_events(&mut self, window: &Window, events: &mut Vec<Event>) {
        // The pointer comes first, so that a click happens where the pointer is now.
        if let Some((x, y)) = window.get_unscaled_mouse_pos(MouseMode::Pass) {
            events.push(Event::Pointer([x, y]));
        }

        let buttons = [(Button::Left, MouseButton::Left), (Button::Right, MouseButton::Right)];
        for (button, minifb_button) in buttons {
            let is_down = window.get_mouse_down(minifb_button);
            if is_down != self.was_down[button as usize] {
                events.push(Event::Button(button, is_down));
            }
            self.was_down[button as usize] = is_down;
        }

        if let Some((_, scroll)) = window.get_scroll_wheel()
            && let Ok(handle) = window.window_handle()
        {
            events.push(Event::Wheel(wheel_notches(scroll, handle.as_raw())));
        }
    }

    /// Adds [`Event::FocusLost`] if the window had the focus at the last look, and has it no more.
    pub fn add_focus_event(&mut self, has_focus: bool, events: &mut Vec<Event>) {
        if self.had_focus && !has_focus {
            events.push(Event::FocusLost);
        }
        self.had_focus = has_focus;
    }
}

/// Converts `minifb`'s scroll, which is in each system's own unit, to notches away from the user.
fn wheel_notches(scroll: f32, window: RawWindowHandle) -> f32 {
    let scroll_per_notch = match window {
        // Windows counts 120 to a notch, and minifb takes a tenth of that.
        RawWindowHandle::Win32(_) => 12.0,
        // Wayland gives a distance down the page, which by custom is 10 for a notch.
        RawWindowHandle::Wayland(_) => -10.0,
        _ => 1.0,
    };
    scroll / scroll_per_notch
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroIsize;
    use std::ptr::NonNull;

    use raw_window_handle::{AppKitWindowHandle, WaylandWindowHandle, Win32WindowHandle};

    use super::*;

    #[test]
    fn a_quarter_of_a_notch_on_a_touchpad_is_the_same_on_every_system() {
        let windows = Win32WindowHandle::new(NonZeroIsize::MAX);
        let wayland = WaylandWindowHandle::new(NonNull::dangling());
        let macos = AppKitWindowHandle::new(NonNull::dangling());
        assert_eq!(wheel_notches(3.0, windows.into()), 0.25);
        assert_eq!(wheel_notches(-2.5, wayland.into()), 0.25);
        assert_eq!(wheel_notches(0.25, macos.into()), 0.25);
    }

    #[test]
    fn each_loss_of_focus_is_reported_once() {
        let mut poller = Poller::default();
        let mut events = Vec::new();
        for has_focus in [false, true, true, false, false, true, false] {
            poller.add_focus_event(has_focus, &mut events);
        }
        assert_eq!(events, [Event::FocusLost; 2]);
    }
}
