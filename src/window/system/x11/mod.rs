//! X11, through a second connection to the server beside that of `minifb`.
//!
//! Two parts need a library and an extension of their own, and the window works without either. Without XInput 2 the
//! mouse cannot be captured, and without MIT-SHM `minifb` sends each frame through the socket.

mod connection;
mod focus;
mod fullscreen;
mod mouse;
mod open;
mod shared_image;
mod xinput;

use std::rc::Rc;

use minifb::Window;
use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use x11_dl::xlib;

use super::basic::BasicSystem;
use super::interface::{Opened, System};
use super::polling::Poller;
use crate::viewer::Event;
use connection::Connection;
use focus::Focus;
use fullscreen::Fullscreen;
use mouse::X11Mouse;
use shared_image::SharedImage;

/// Opens a window on X11, or else on Wayland.
pub fn open(new_window: impl Fn() -> minifb::Result<Window>) -> Result<Opened, String> {
    let connection = Connection::open();
    let x11_bits = connection.as_ref().and_then(Connection::bits_per_pixel);
    let window = open::open_window(new_window, x11_bits)?;

    let handle = window.window_handle().map(|handle| handle.as_raw());
    let system: Box<dyn System> = match (connection, handle) {
        (Some(connection), Ok(RawWindowHandle::Xlib(handle))) => {
            Box::new(X11::new(connection, handle.window))
        }
        _ => Box::new(BasicSystem::default()),
    };
    Ok(Opened { system, window })
}

struct X11 {
    connection: Rc<Connection>,
    /// The server's number for the window.
    window: xlib::Window,
    focus: Focus,
    fullscreen: Fullscreen,
    /// The mouse, if there is XInput 2.
    mouse: Option<X11Mouse>,
    /// The source of the buttons and the wheel, if there is not.
    poller: Poller,
    image: Option<SharedImage>,
    /// Whether to try shared memory. It is false once that has failed.
    can_share: bool,
}

impl X11 {
    fn new(connection: Connection, window: xlib::Window) -> Self {
        let connection = Rc::new(connection);
        connection.select_events(window, Focus::EVENT_MASK);
        Self {
            mouse: X11Mouse::new(Rc::clone(&connection), window),
            connection,
            window,
            focus: Focus::default(),
            fullscreen: Fullscreen::default(),
            poller: Poller::default(),
            image: None,
            can_share: true,
        }
    }
}

impl System for X11 {
    fn add_events(&mut self, window: &mut Window, events: &mut Vec<Event>) {
        if self.mouse.is_none() {
            self.poller.add_mouse_events(window, events);
        }
        while let Some(event) = self.connection.poll_event() {
            self.focus.handle(&event, events);
            if let Some(mouse) = &mut self.mouse {
                mouse.handle(&event, events);
            }
        }
        self.focus.send_missed_releases(&self.connection);
    }

    fn set_captured(&mut self, is_captured: bool) -> bool {
        let Some(mouse) = &mut self.mouse else { return false };
        if is_captured { mouse.capture() } else { mouse.free() }
    }

    fn set_fullscreen(&mut self, is_fullscreen: bool) -> bool {
        self.fullscreen.set(&self.connection, self.window, is_fullscreen)
    }

    fn shared_pixels(&mut self, size: [usize; 2]) -> Option<&mut [u32]> {
        self.image.take_if(|image| image.size() != size);
        if self.image.is_none() && self.can_share {
            self.image = SharedImage::new(Rc::clone(&self.connection), size);
            self.can_share = self.image.is_some();
        }
        self.image.as_mut().map(SharedImage::pixels)
    }

    fn show_shared_pixels(&mut self) {
        if let Some(image) = &self.image
            && !image.show(self.window)
        {
            self.image = None;
            self.can_share = false;
        }
    }
}
