//! `minifb`'s keys, turned into the viewer's.
//!
//! A keyboard has two each of Shift, Ctrl, Alt, Enter, `+` and `-`, and the viewer has one name for each pair. Such a
//! key is down for as long as either of the two is.

use std::cell::RefCell;
use std::rc::Rc;

use crate::viewer::{Event, Key};

/// Gathers the key events of a window.
#[derive(Default)]
pub struct Keyboard {
    /// The physical keys that are down.
    held: Vec<minifb::Key>,
    /// The events that have not been taken yet.
    events: Vec<Event>,
    /// Whether the system reports only one release after both Shift keys were down, as Windows does.
    shifts_share_a_release: bool,
}

impl Keyboard {
    /// Makes a keyboard that `window` reports to.
    pub fn listen_to(window: &mut minifb::Window) -> Rc<RefCell<Self>> {
        let keyboard = Self { shifts_share_a_release: cfg!(windows), ..Self::default() };
        let keyboard = Rc::new(RefCell::new(keyboard));
        window.set_input_callback(Box::new(KeyListener(Rc::clone(&keyboard))));
        keyboard
    }

    /// The events since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// Forgets which keys are down. Call it when the focus is lost, because their releases go to another window.
    pub fn forget_held_keys(&mut self) {
        self.held.clear();
    }

    fn press(&mut self, physical_key: minifb::Key) {
        let Some(key) = translate(physical_key) else { return };
        if !self.held.contains(&physical_key) {
            self.held.push(physical_key);
        }
        self.events.push(Event::Key(key, true));
    }

    /// The key may be up already: whenever one modifier changes, macOS reports them all.
    fn release(&mut self, physical_key: minifb::Key) {
        let Some(key) = translate(physical_key) else { return };
        self.held.retain(|&held| held != physical_key);
        if key == Key::Shift && self.shifts_share_a_release {
            self.held.retain(|&held| translate(held) != Some(Key::Shift));
        }

        let is_twin_down = self.held.iter().any(|&held| translate(held) == Some(key));
        if !is_twin_down {
            self.events.push(Event::Key(key, false));
        }
    }
}

/// The callback that `minifb` owns. It passes each key on to the keyboard.
struct KeyListener(Rc<RefCell<Keyboard>>);

impl minifb::InputCallback for KeyListener {
    fn add_char(&mut self, code: u32) {
        if let Some(character) = char::from_u32(code) {
            self.0.borrow_mut().events.push(Event::Typed(character));
        }
    }

    fn set_key_state(&mut self, physical_key: minifb::Key, is_down: bool) {
        let mut keyboard = self.0.borrow_mut();
        if is_down {
            keyboard.press(physical_key);
        } else {
            keyboard.release(physical_key);
        }
    }
}

/// The viewer's name for a key, if it has one.
fn translate(physical_key: minifb::Key) -> Option<Key> {
    use minifb::Key as Minifb;

    let key = match physical_key {
        Minifb::Equal | Minifb::NumPadPlus => Key::Char('+'),
        Minifb::Minus | Minifb::NumPadMinus => Key::Char('-'),
        Minifb::Comma => Key::Char(','),
        Minifb::Period => Key::Char('.'),
        Minifb::Space => Key::Char(' '),
        Minifb::Up => Key::Up,
        Minifb::Down => Key::Down,
        Minifb::Left => Key::Left,
        Minifb::Right => Key::Right,
        Minifb::PageUp => Key::PageUp,
        Minifb::PageDown => Key::PageDown,
        Minifb::LeftShift | Minifb::RightShift => Key::Shift,
        Minifb::LeftCtrl | Minifb::RightCtrl => Key::Ctrl,
        Minifb::LeftAlt | Minifb::RightAlt => Key::Alt,
        Minifb::Enter | Minifb::NumPadEnter => Key::Enter,
        Minifb::Backspace => Key::Backspace,
        Minifb::Tab => Key::Tab,
        Minifb::Escape => Key::Escape,
        _ if (Minifb::F1..=Minifb::F12).contains(&physical_key) => {
            let places_after_f1 = physical_key as u8 - Minifb::F1 as u8;
            Key::F(1 + places_after_f1)
        }
        _ => {
            // minifb numbers the ten digits from 0 and then the 26 letters, just as base 36 does.
            let character = char::from_digit(physical_key as u32, 36)?;
            Key::Char(character.to_ascii_uppercase())
        }
    };
    Some(key)
}

#[cfg(test)]
mod tests {
    use minifb::Key as Minifb;

    use super::*;

    /// Each pair of physical keys, with the viewer's name for both.
    const TWINS: [(Minifb, Minifb, Key); 6] = [
        (Minifb::LeftShift, Minifb::RightShift, Key::Shift),
        (Minifb::LeftCtrl, Minifb::RightCtrl, Key::Ctrl),
        (Minifb::RightAlt, Minifb::LeftAlt, Key::Alt),
        (Minifb::Enter, Minifb::NumPadEnter, Key::Enter),
        (Minifb::NumPadPlus, Minifb::Equal, Key::Char('+')),
        (Minifb::Minus, Minifb::NumPadMinus, Key::Char('-')),
    ];

    #[test]
    fn a_key_is_down_while_either_twin_is() {
        for (first, second, key) in TWINS {
            let mut keyboard = Keyboard::default();
            keyboard.press(first);
            keyboard.release(second);
            assert_eq!(keyboard.take_events(), [Event::Key(key, true)]);

            keyboard.press(second);
            keyboard.press(second);
            keyboard.release(first);
            assert!(!keyboard.take_events().contains(&Event::Key(key, false)), "{key:?}");

            keyboard.release(second);
            assert_eq!(keyboard.take_events(), [Event::Key(key, false)]);
        }
    }

    #[test]
    fn a_twin_that_was_let_go_in_another_window_holds_nothing_down() {
        let mut keyboard = Keyboard::default();
        keyboard.press(Minifb::LeftAlt);
        keyboard.forget_held_keys();
        keyboard.press(Minifb::RightAlt);
        keyboard.release(Minifb::RightAlt);
        assert_eq!(keyboard.take_events().last(), Some(&Event::Key(Key::Alt, false)));
    }

    #[test]
    fn on_windows_one_release_ends_both_shifts() {
        let mut keyboard = Keyboard { shifts_share_a_release: true, ..Keyboard::default() };
        keyboard.press(Minifb::LeftShift);
        keyboard.press(Minifb::RightShift);
        keyboard.release(Minifb::RightShift);
        assert_eq!(keyboard.take_events().last(), Some(&Event::Key(Key::Shift, false)));
    }
}
