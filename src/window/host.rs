//! A `minifb` window: it presents pixels, and reports input as the same [`Event`]s on every system.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use minifb::{MouseMode, ScaleMode, UseGPU, Window, WindowOptions};

use super::error::WindowError;
use super::keyboard::Keyboard;
use super::system::{self, Opened, System};
use crate::frame::{Frame, SizeError};
use crate::viewer::Event;

/// An open window.
pub struct Host {
    /// The code for this window system. It uses the window, so it is declared first and dropped first.
    system: Box<dyn System>,
    window: Window,
    keyboard: Rc<RefCell<Keyboard>>,
    /// The pixels that `minifb` presents, if the system shares no memory with us.
    frame: Option<Frame>,
    is_captured: bool,
    is_fullscreen: bool,
}

impl Host {
    pub fn open(title: &str, width: usize, height: usize) -> Result<Self, WindowError> {
        let options = WindowOptions {
            resize: true,
            scale_mode: ScaleMode::UpperLeft,
            use_gpu: UseGPU::Disabled,
            ..WindowOptions::default()
        };
        let title = without_nul(title);
        let opened = system::open(|| Window::new(&title, width, height, options));
        let Opened { system, mut window } = opened.map_err(|cause| {
            WindowError(format!(
                "no window can be opened: {cause}. `finesine render -o picture.png` needs no display."
            ))
        })?;

        // Turn off minifb's frame limiter, because its sleep would be measured as presentation time.
        window.set_target_fps(0);
        let keyboard = Keyboard::listen_to(&mut window);
        Ok(Self { system, window, keyboard, frame: None, is_captured: false, is_fullscreen: false })
    }

    pub fn is_open(&self) -> bool {
        self.window.is_open()
    }

    pub fn set_title(&mut self, title: &str) {
        self.window.set_title(&without_nul(title));
    }

    /// Captures and hides the mouse, or frees it. Returns false if the system cannot.
    pub fn set_captured(&mut self, is_captured: bool) -> bool {
        if self.is_captured == is_captured {
            return true;
        }
        if !self.system.set_captured(is_captured) {
            return false;
        }
        self.window.set_cursor_visibility(!is_captured);
        self.is_captured = is_captured;
        true
    }

    /// Fills the screen, or goes back to a window. Returns false if the system cannot.
    pub fn set_fullscreen(&mut self, is_fullscreen: bool) -> bool {
        if self.is_fullscreen == is_fullscreen {
            return true;
        }
        if !self.system.set_fullscreen(is_fullscreen) {
            return false;
        }
        self.is_fullscreen = is_fullscreen;
        true
    }

    /// Calls `draw` with the window's pixels and their width, and shows them. Returns the time taken to show them.
    pub fn present(
        &mut self,
        draw: impl FnOnce(&mut [u32], usize) -> Result<(), SizeError>,
    ) -> Result<Duration, WindowError> {
        let (width, height) = self.window.get_size();
        let width = width.clamp(1, Frame::MAX_SIDE);
        let height = height.clamp(1, Frame::MAX_SIDE);

        if let Some(pixels) = self.system.shared_pixels([width, height]) {
            draw(pixels, width)?;
            let start = Instant::now();
            self.system.show_shared_pixels();
            self.window.update();
            return Ok(start.elapsed());
        }

        let frame = match &mut self.frame {
            Some(frame) if frame.width == width && frame.height == height => frame,
            outdated => outdated.insert(Frame::new(width, height)?),
        };
        let (pixels, _) = frame.parts();
        draw(pixels, width)?;
        let start = Instant::now();
        let shown = self.window.update_with_buffer(frame.pixels(), width, height);
        shown.map_err(|error| WindowError(format!("the window refused a frame: {error}")))?;
        Ok(start.elapsed())
    }

    /// The input events up to the last [`Self::present`].
    pub fn events(&mut self) -> Vec<Event> {
        let mut keyboard = self.keyboard.borrow_mut();
        let mut events = keyboard.take_events();
        // The system's events come after the keys, so that a loss of focus releases this frame's keys too.
        self.system.add_events(&mut self.window, &mut events);
        if events.contains(&Event::FocusLost) {
            keyboard.forget_held_keys();
        }
        if let Some((x, y)) = self.window.get_unscaled_mouse_pos(MouseMode::Pass) {
            events.push(Event::Pointer([x, y]));
        }
        events
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.set_captured(false);
    }
}

/// `minifb` hands a title to C, where a NUL would end it.
fn without_nul(title: &str) -> String {
    title.replace('\0', "")
}
