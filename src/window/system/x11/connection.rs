//! A connection to the X server through Xlib, which is loaded at run time as `minifb` loads it.
//!
//! Every call to Xlib in this folder is sound for the same two reasons, which the calls do not repeat. The display stays
//! open for as long as its [`Connection`] lives. And a window, atom or device is only a number, so the worst that a
//! wrong one can cause is an error from the server.
#![expect(unsafe_code, reason = "these are calls to Xlib")]

use std::cell::Cell;
use std::ffi::{CStr, c_int, c_long};
use std::ptr::null;

use x11_dl::xlib::{self, Atom, Display, Window, XErrorEvent, XEvent, XWindowAttributes, Xlib, xError};

thread_local! {
    /// Whether the server has answered a request with an error. Xlib reports it on the thread that is waiting.
    static HAS_FAILED: Cell<bool> = const { Cell::new(false) };
}

/// Notes an error from the server. Returning false keeps it from Xlib's handler, which would end the process.
extern "C" fn note_error(_display: *mut Display, _event: *mut XErrorEvent, _packet: *mut xError) -> c_int {
    HAS_FAILED.set(true);
    xlib::False
}

pub struct Connection {
    pub xlib: Xlib,
    display: *mut Display,
}

impl Connection {
    /// Connects to the server that `DISPLAY` names. `None` if there is no such server, or no Xlib.
    pub fn open() -> Option<Self> {
        let xlib = Xlib::open().ok()?;
        // SAFETY: `XInitThreads` comes before any other call, as it must, and a null name stands for `DISPLAY`.
        let display = unsafe {
            (xlib.XInitThreads)();
            (xlib.XOpenDisplay)(null())
        };
        if display.is_null() {
            return None;
        }
        // These hooks belong to this connection alone, whereas `XSetErrorHandler` would act on the whole process.
        for error_code in 1..=u8::MAX {
            // SAFETY: an error's code is one byte, and the hook uses none of its pointers.
            unsafe { (xlib.XESetWireToError)(display, error_code.into(), Some(note_error)) };
        }
        Some(Self { xlib, display })
    }

    /// The first argument of every call to Xlib.
    pub fn display(&self) -> *mut Display {
        self.display
    }

    /// Makes some requests, and waits until the server has carried them out. Returns false if it refused any.
    pub fn request(&self, requests: impl FnOnce()) -> bool {
        HAS_FAILED.set(false);
        requests();
        // SAFETY: the call takes only the display and a flag.
        unsafe { (self.xlib.XSync)(self.display, xlib::False) };
        !HAS_FAILED.get()
    }

    /// The next event, if one has arrived.
    pub fn poll_event(&self) -> Option<XEvent> {
        let mut event = XEvent { pad: [0; 24] };
        // SAFETY: the pointer is to a local.
        unsafe {
            if (self.xlib.XPending)(self.display) == 0 {
                return None;
            }
            (self.xlib.XNextEvent)(self.display, &mut event);
        }
        Some(event)
    }

    /// Asks for the events of a window that are in `mask`.
    pub fn select_events(&self, window: Window, mask: c_long) -> bool {
        // SAFETY: the call takes only the display and numbers.
        self.request(|| unsafe {
            (self.xlib.XSelectInput)(self.display, window, mask);
        })
    }

    /// Sends an event to the programs that have selected any of `mask` on a window.
    pub fn send_event(&self, window: Window, mask: c_long, mut event: XEvent) -> bool {
        // SAFETY: the pointer is to a local.
        self.request(|| unsafe {
            (self.xlib.XSendEvent)(self.display, window, xlib::False, mask, &mut event);
        })
    }

    /// The server's number for a name.
    pub fn atom(&self, name: &CStr) -> Atom {
        // SAFETY: the name ends with a NUL.
        unsafe { (self.xlib.XInternAtom)(self.display, name.as_ptr(), xlib::False) }
    }

    /// The window that covers the whole screen.
    pub fn root(&self) -> Window {
        // SAFETY: the call takes only the display.
        unsafe { (self.xlib.XDefaultRootWindow)(self.display) }
    }

    /// A window's place, size and kind of pixel.
    pub fn attributes(&self, window: Window) -> Option<XWindowAttributes> {
        // SAFETY: the struct holds only numbers and raw pointers, for which zero is a value.
        let mut attributes: XWindowAttributes = unsafe { std::mem::zeroed() };
        // SAFETY: the pointer is to a local.
        let status = unsafe { (self.xlib.XGetWindowAttributes)(self.display, window, &mut attributes) };
        (status != 0).then_some(attributes)
    }

    /// How many bits the server stores for each pixel of the screen.
    pub fn bits_per_pixel(&self) -> Option<c_int> {
        let depth = self.attributes(self.root())?.depth;
        let mut count = 0;
        // SAFETY: Xlib returns null or a list of `count` formats, which is freed after its last use.
        unsafe {
            let list = (self.xlib.XListPixmapFormats)(self.display, &mut count);
            if list.is_null() {
                return None;
            }
            let formats = std::slice::from_raw_parts(list, count as usize);
            let format = formats.iter().find(|format| format.depth == depth).copied();
            (self.xlib.XFree)(list.cast());
            Some(format?.bits_per_pixel)
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // SAFETY: this is the display's last use.
        unsafe { (self.xlib.XCloseDisplay)(self.display) };
    }
}
