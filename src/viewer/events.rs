//! Keys, buttons and the events that a window reports, in the same form for every system.

/// A mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Button {
    /// The primary button.
    Left,
    /// The secondary button.
    Right,
}

/// A key or a mouse button. A `char` or a [`Button`] converts to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Key {
    /// A digit, a letter in either case, the space bar, or one of `+-,.`.
    Char(char),
    /// The up arrow.
    Up,
    /// The down arrow.
    Down,
    /// The left arrow.
    Left,
    /// The right arrow.
    Right,
    /// Page Up.
    PageUp,
    /// Page Down.
    PageDown,
    /// Either Shift key.
    Shift,
    /// Either Control key.
    Ctrl,
    /// Either Alt key.
    Alt,
    /// Tab.
    Tab,
    /// Enter or Return.
    Enter,
    /// Backspace.
    Backspace,
    /// Escape.
    Escape,
    /// A function key, from 1 to 12.
    F(u8),
    /// A mouse button.
    Mouse(Button),
}

impl Key {
    /// The viewer names letters by their capitals.
    pub(super) fn normalised(self) -> Self {
        match self {
            Self::Char(letter) => Self::Char(letter.to_ascii_uppercase()),
            _ => self,
        }
    }
}

impl From<char> for Key {
    fn from(letter: char) -> Self {
        Self::Char(letter)
    }
}

impl From<Button> for Key {
    fn from(button: Button) -> Self {
        Self::Mouse(button)
    }
}

/// An input event. Polling would lose a tap or a click that begins and ends within one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A key went down (`true`) or up. The press may be repeated while the key is held.
    Key(Key, bool),
    /// A character, as the keyboard's layout gives it. It lets `+`, `-` and the digits work in any layout.
    Typed(char),
    /// A mouse button went down (`true`) or up.
    Button(Button, bool),
    /// The pointer's new position, in the window's pixels from the top left.
    Pointer([f32; 2]),
    /// How far the mouse has moved to the right and downwards. It counts only while the mouse is captured.
    Motion([f32; 2]),
    /// Wheel movement in notches. Positive is away from the user.
    Wheel(f32),
    /// Releases every key and button, and frees the mouse. Releases that happen in another window are never reported.
    FocusLost,
}
