//! What the page reports between two frames.

use finesine::viewer::{Button, Event, Key};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", tag = "type")]
pub enum Input {
    /// `code` is a `KeyboardEvent.code`, which names a key by its position.
    Key {
        code: String,
        down: bool,
    },
    Button {
        right: bool,
        down: bool,
    },
    /// The pointer's place, in the pixels of the canvas.
    Pointer {
        at: [f32; 2],
    },
    Motion {
        by: [f32; 2],
    },
    Wheel {
        notches: f32,
    },
    Blur,
    View {
        name: String,
    },
    Switch {
        name: String,
        value: String,
    },
    Resolution {
        size: Option<[usize; 2]>,
    },
    Map {
        name: String,
    },
    Restart,
}

impl Input {
    /// The viewer's event. A choice from one of the page's menus has none, nor has a key that the viewer lacks.
    pub fn event(&self) -> Option<Event> {
        let event = match *self {
            Self::Key { ref code, down } => Event::Key(key_of(code)?, down),
            Self::Button { right: true, down } => Event::Button(Button::Right, down),
            Self::Button { right: false, down } => Event::Button(Button::Left, down),
            Self::Pointer { at } => Event::Pointer(at),
            Self::Motion { by } => Event::Motion(by),
            Self::Wheel { notches } => Event::Wheel(notches),
            Self::Blur => Event::FocusLost,
            _ => return None,
        };
        Some(event)
    }
}

fn key_of(code: &str) -> Option<Key> {
    let key = match code {
        "ArrowUp" => Key::Up,
        "ArrowDown" => Key::Down,
        "ArrowLeft" => Key::Left,
        "ArrowRight" => Key::Right,
        "PageUp" => Key::PageUp,
        "PageDown" => Key::PageDown,
        "ShiftLeft" | "ShiftRight" => Key::Shift,
        "Tab" => Key::Tab,
        "Space" => Key::Char(' '),
        "Equal" | "NumpadAdd" => Key::Char('+'),
        "Minus" | "NumpadSubtract" => Key::Char('-'),
        "Comma" => Key::Char(','),
        "Period" => Key::Char('.'),
        _ => {
            // The codes of letters and digits are like `KeyW` and `Digit1`.
            let character = code.strip_prefix("Key").or(code.strip_prefix("Digit"))?;
            Key::Char(character.parse().ok()?)
        }
    };
    Some(key)
}

/// The code of a key that turns something on and off.
pub fn code_of(key: Key) -> String {
    match key {
        Key::Char(letter) => format!("Key{letter}"),
        _ => format!("{key:?}"),
    }
}
