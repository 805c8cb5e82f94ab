//! Filling the screen. The window manager does it if there is one, and otherwise the window resizes itself.
#![expect(unsafe_code, reason = "these are calls to Xlib")]

use std::ffi::{c_long, c_uint};

use x11_dl::xlib::{self, ClientMessageData, Window, XClientMessageEvent, XWindowAttributes};

use super::connection::Connection;

#[derive(Default)]
pub struct Fullscreen {
    /// The window's place and size before it resized itself.
    windowed: Option<XWindowAttributes>,
}

impl Fullscreen {
    /// Fills the screen, or goes back to a window. Returns false if that fails.
    pub fn set(&mut self, connection: &Connection, window: Window, is_fullscreen: bool) -> bool {
        if has_window_manager(connection) {
            return ask_window_manager(connection, window, is_fullscreen);
        }

        let place = if is_fullscreen {
            self.windowed = connection.attributes(window);
            connection.attributes(connection.root())
        } else {
            self.windowed.take()
        };
        let Some(XWindowAttributes { x, y, width, height, .. }) = place else { return false };
        let display = connection.display();
        // SAFETY: the call takes only the display and numbers.
        connection.request(|| unsafe {
            (connection.xlib.XMoveResizeWindow)(display, window, x, y, width as c_uint, height as c_uint);
        })
    }
}

/// A window manager that follows the Extended Window Manager Hints says so with a property of the root window.
fn has_window_manager(connection: &Connection) -> bool {
    let marker = connection.atom(c"_NET_SUPPORTING_WM_CHECK");
    let mut count = 0;
    // SAFETY: Xlib returns null or a list of `count` atoms, which is freed after its last use.
    unsafe {
        let list = (connection.xlib.XListProperties)(connection.display(), connection.root(), &mut count);
        if list.is_null() {
            return false;
        }
        let has_marker = std::slice::from_raw_parts(list, count as usize).contains(&marker);
        (connection.xlib.XFree)(list.cast());
        has_marker
    }
}

/// Sends the `_NET_WM_STATE` message of those hints.
fn ask_window_manager(connection: &Connection, window: Window, is_fullscreen: bool) -> bool {
    const REMOVE_STATE: c_long = 0;
    const ADD_STATE: c_long = 1;
    const NO_SECOND_STATE: c_long = 0;
    const FROM_AN_APPLICATION: c_long = 1;

    let action = if is_fullscreen { ADD_STATE } else { REMOVE_STATE };
    let state = connection.atom(c"_NET_WM_STATE_FULLSCREEN") as c_long;
    let message = XClientMessageEvent {
        type_: xlib::ClientMessage,
        serial: 0,
        send_event: xlib::True,
        display: connection.display(),
        window,
        message_type: connection.atom(c"_NET_WM_STATE"),
        format: 32,
        data: ClientMessageData::from([action, state, NO_SECOND_STATE, FROM_AN_APPLICATION, 0]),
    };
    let to_window_manager = xlib::SubstructureRedirectMask | xlib::SubstructureNotifyMask;
    connection.send_event(connection.root(), to_window_manager, message.into())
}
