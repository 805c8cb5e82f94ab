//! A `minifb` window: it presents pixels, and reports input as the same [`Event`]s on every system.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use minifb::{InputCallback, MouseButton, MouseMode, ScaleMode, UseGPU, Window, WindowOptions};
use raw_window_handle::{HasWindowHandle, RawWindowHandle};

use super::error::Error;
use super::system::{self, System};
use crate::frame::Frame;
use crate::viewer::{Button, Event, Key};

struct Listener(Rc<RefCell<Vec<Event>>>);

impl InputCallback for Listener {
    fn add_char(&mut self, code: u32) {
        self.0.borrow_mut().extend(char::from_u32(code).map(Event::Typed));
    }

    fn set_key_state(&mut self, key: minifb::Key, is_down: bool) {
        self.0.borrow_mut().extend(translate(key).map(|key| Event::Key(key, is_down)));
    }
}

/// `None` for a key that the viewer has no name for.
fn translate(key: minifb::Key) -> Option<Key> {
    use minifb::Key as Minifb;
    Some(match key {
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
        _ if (Minifb::F1..=Minifb::F12).contains(&key) => Key::F(key as u8 - Minifb::F1 as u8 + 1),
        // minifb numbers the digits from 0, and then the letters.
        _ => Key::Char(char::from_digit(key as u32, 36)?.to_ascii_uppercase()),
    })
}

pub struct Host {
    /// `None` on Wayland, where `minifb` alone is used.
    system: Option<Box<dyn System>>,
    window: Window,
    keyboard: Rc<RefCell<Vec<Event>>>,
    /// What `minifb` presents, if the system shares no memory with us.
    frame: Option<Frame>,
    is_captured: bool,
    is_fullscreen: bool,
    had_focus: bool,
    buttons: [bool; 2],
}

impl Host {
    pub fn open(title: &str, width: usize, height: usize) -> Result<Self, Error> {
        let options = WindowOptions {
            resize: true,
            scale_mode: ScaleMode::UpperLeft,
            use_gpu: UseGPU::Disabled,
            ..WindowOptions::default()
        };
        let opened = system::open(|| Window::new(&title.replace('\0', ""), width, height, options));
        let (mut window, system) = opened.map_err(|cause| {
            Error(format!(
                "no window can be opened: {cause}. `finesine render -o picture.png` needs no display."
            ))
        })?;
        // Turn off minifb's frame limiter, because its sleep would be measured as presentation time.
        window.set_target_fps(0);
        let keyboard = Rc::<RefCell<_>>::default();
        window.set_input_callback(Box::new(Listener(Rc::clone(&keyboard))));
        let (frame, is_captured, is_fullscreen, had_focus, buttons) = Default::default();
        Ok(Self { system, window, keyboard, frame, is_captured, is_fullscreen, had_focus, buttons })
    }

    pub fn is_open(&self) -> bool {
        self.window.is_open()
    }

    pub fn set_title(&mut self, title: &str) {
        self.window.set_title(&title.replace('\0', ""));
    }

    /// Captures and hides the mouse, or frees it. Returns false if the system cannot.
    pub fn set_captured(&mut self, is_captured: bool) -> bool {
        if self.is_captured != is_captured
            && self.system.as_mut().is_some_and(|system| system.set_captured(is_captured))
        {
            self.window.set_cursor_visibility(!is_captured);
            self.is_captured = is_captured;
        }
        self.is_captured == is_captured
    }

    /// Returns false if the system cannot.
    pub fn set_fullscreen(&mut self, is_fullscreen: bool) -> bool {
        if self.is_fullscreen != is_fullscreen
            && self.system.as_mut().is_some_and(|system| system.set_fullscreen(is_fullscreen))
        {
            self.is_fullscreen = is_fullscreen;
        }
        self.is_fullscreen == is_fullscreen
    }

    /// Calls `draw` with the window's pixels and their width, and shows them. Returns the time taken to show them.
    pub fn present(
        &mut self,
        draw: impl FnOnce(&mut [u32], usize) -> Result<(), Error>,
    ) -> Result<Duration, Error> {
        let size @ [width, height] =
            <[usize; 2]>::from(self.window.get_size()).map(|side| side.clamp(1, Frame::MAX_SIDE));
        if let Some(system) = &mut self.system
            && let Some(pixels) = system.shared_pixels(size)
        {
            draw(pixels, width)?;
            let start = Instant::now();
            system.present();
            self.window.update();
            return Ok(start.elapsed());
        }
        let frame = match &mut self.frame {
            Some(frame) if [frame.width, frame.height] == size => frame,
            other => other.insert(Frame::new(width, height)?),
        };
        draw(frame.parts().0, width)?;
        let (start, shown) = (Instant::now(), self.window.update_with_buffer(frame.pixels(), width, height));
        shown.map_err(|error| Error(format!("the window refused a frame: {error}")))?;
        Ok(start.elapsed())
    }

    /// The input events up to the last [`Self::present`].
    pub fn events(&mut self) -> Vec<Event> {
        let mut events = self.system.as_mut().map(|system| system.events()).unwrap_or_default();
        events.append(&mut self.keyboard.borrow_mut());
        let pointer = self.window.get_unscaled_mouse_pos(MouseMode::Pass);
        events.extend(pointer.map(|at| Event::Pointer(at.into())));
        if !self.system.as_ref().is_some_and(|system| system.reports_buttons()) {
            self.poll_mouse(&mut events);
        }
        // On macOS, `is_active` is inverted in minifb 0.29.
        let has_focus = self.window.is_active() != cfg!(target_os = "macos");
        if std::mem::replace(&mut self.had_focus, has_focus) && !has_focus {
            events.push(Event::FocusLost);
        }
        events
    }

    fn poll_mouse(&mut self, events: &mut Vec<Event>) {
        for (button, mouse_button) in [(Button::Left, MouseButton::Left), (Button::Right, MouseButton::Right)]
        {
            let is_down = self.window.get_mouse_down(mouse_button);
            if std::mem::replace(&mut self.buttons[button as usize], is_down) != is_down {
                events.push(Event::Button(button, is_down));
            }
        }
        // Only on Wayland is a positive wheel movement towards the user.
        let handle = self.window.window_handle().map(|handle| handle.as_raw());
        let sign = if matches!(handle, Ok(RawWindowHandle::Wayland(_))) { -1.0 } else { 1.0 };
        events.extend(self.window.get_scroll_wheel().map(|(_, y)| Event::Wheel(sign * y)));
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.set_captured(false);
    }
}
