//! The keyboard's focus.
//!
//! X11 says that the focus has left in two cases. Another window may have it, and then the viewer lets go of the keys
//! and the mouse. Or a program has grabbed the keyboard for a moment, as a desktop does while its volume key is down.
//! The walk then goes on, but the release of a key goes to that program. So while the keyboard is away we ask the server
//! which keys are still down, and send the window the releases that it has missed.
#![expect(unsafe_code, reason = "this is a call to Xlib")]

use std::ffi::c_long;

use x11_dl::xlib::{self, XEvent, XFocusChangeEvent, XKeyEvent};

use super::connection::Connection;
use crate::viewer::Event;

#[derive(Default)]
pub struct Focus {
    /// The press of each key whose release the window has not yet had.
    presses: Vec<XKeyEvent>,
    /// Whether key events now go to another program.
    is_away: bool,
    /// Whether they have done so since the keys were last checked.
    was_away: bool,
}

impl Focus {
    /// The kinds of event that [`Self::handle`] needs.
    pub const EVENT_MASK: c_long = xlib::FocusChangeMask | xlib::KeyPressMask | xlib::KeyReleaseMask;

    /// Takes note of an event of the keys or the focus, and ignores any other.
    pub fn handle(&mut self, event: &XEvent, events: &mut Vec<Event>) {
        match event.get_type() {
            xlib::KeyPress | xlib::KeyRelease => {
                let key = XKeyEvent::from(event);
                self.presses.retain(|press| press.keycode != key.keycode);
                if key.type_ == xlib::KeyPress {
                    self.presses.push(key);
                }
            }
            xlib::FocusOut => {
                self.is_away = true;
                self.was_away = true;
                let mode = XFocusChangeEvent::from(event).mode;
                if mode != xlib::NotifyGrab && mode != xlib::NotifyUngrab {
                    events.push(Event::FocusLost);
                }
            }
            // A grab sends this to the window under the pointer too, which does not get the keys.
            xlib::FocusIn if XFocusChangeEvent::from(event).mode == xlib::NotifyGrab => {}
            xlib::FocusIn => self.is_away = false,
            _ => {}
        }
    }

    /// Sends the window a release for each key that was let go while the keyboard was away.
    pub fn send_missed_releases(&mut self, connection: &Connection) {
        if self.was_away && !self.presses.is_empty() {
            let keymap = Keymap::query(connection);
            for press in self.presses.extract_if(.., |press| !keymap.is_down(press.keycode as u8)) {
                let release = XKeyEvent { type_: xlib::KeyRelease, ..press };
                connection.send_event(press.window, xlib::KeyReleaseMask, release.into());
            }
        }
        self.was_away = self.is_away;
    }
}

/// A bit for each key code, which is set if that key is down.
struct Keymap([u8; 32]);

impl Keymap {
    fn query(connection: &Connection) -> Self {
        let mut bytes = [0; 32];
        // SAFETY: Xlib writes exactly 32 bytes.
        unsafe { (connection.xlib.XQueryKeymap)(connection.display(), bytes.as_mut_ptr().cast()) };
        Self(bytes)
    }

    fn is_down(&self, key_code: u8) -> bool {
        let byte = self.0[usize::from(key_code / 8)];
        let bit = 1 << (key_code % 8);
        byte & bit != 0
    }
}
