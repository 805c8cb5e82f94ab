//! The keyboard's focus.
//!
//! X11 says that the focus has left in two cases. Another window may have it, and then the viewer lets go of the keys
//! and the mouse. Or a program has grabbed the keyboard for a moment, as a desktop does while its volume key is down.
//! The walk then goes on, but the release of a key goes to that program. So while the keyboard is away we ask the server
//! which keys are still down, and send the window the releases that it has missed.

use x11rb::errors::ReplyError;
use x11rb::protocol::Event as XEvent;
use x11rb::protocol::xproto::{ConnectionExt as _, EventMask, KEY_RELEASE_EVENT, KeyPressEvent, NotifyMode};
use x11rb::rust_connection::RustConnection;

use crate::viewer::Event;

#[derive(Default)]
pub struct Focus {
    /// The press of each key whose release the window has not yet had.
    presses: Vec<KeyPressEvent>,
    /// Whether key events now go to another program.
    is_away: bool,
    /// Whether they have done so since the keys were last checked.
    was_away: bool,
}

impl Focus {
    pub fn handle(&mut self, event: &XEvent, events: &mut Vec<Event>) {
        match event {
            XEvent::KeyPress(key) => {
                self.presses.retain(|press| press.detail != key.detail);
                self.presses.push(*key);
            }
            XEvent::KeyRelease(key) => self.presses.retain(|press| press.detail != key.detail),
            XEvent::FocusOut(change) => {
                self.is_away = true;
                self.was_away = true;
                if change.mode != NotifyMode::GRAB && change.mode != NotifyMode::UNGRAB {
                    events.push(Event::FocusLost);
                }
            }
            XEvent::FocusIn(change) if change.mode != NotifyMode::GRAB => self.is_away = false,
            _ => {}
        }
    }

    /// Sends the window a release for each key that was let go while the keyboard was away.
    pub fn send_missed_releases(&mut self, connection: &RustConnection) -> Result<(), ReplyError> {
        if self.was_away && !self.presses.is_empty() {
            let keymap = connection.query_keymap()?.reply()?.keys;
            let is_up = |code: u8| keymap[usize::from(code / 8)] & (1 << (code % 8)) == 0;
            for press in self.presses.extract_if(.., |press| is_up(press.detail)) {
                let release = KeyPressEvent { response_type: KEY_RELEASE_EVENT, ..press };
                connection.send_event(false, press.event, EventMask::KEY_RELEASE, release)?.check()?;
            }
        }
        self.was_away = self.is_away;
        Ok(())
    }
}
