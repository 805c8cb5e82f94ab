//! macOS. A captured mouse is disconnected from the pointer, and its motion is read from Core Graphics.
#![expect(unsafe_code, reason = "these are calls to the system")]

use std::ffi::c_int;

use minifb::Window;
use objc2::msg_send;
use objc2::runtime::{AnyObject, Bool};
use raw_window_handle::{HasWindowHandle, RawWindowHandle};

use super::interface::{Opened, System};
use super::polling::Poller;
use crate::viewer::Event;

// SAFETY: these are their signatures in pthread.h and CGRemoteOperation.h, and they have no preconditions.
#[link(name = "CoreGraphics", kind = "framework")]
unsafe extern "C" {
    safe fn pthread_main_np() -> c_int;
    safe fn CGAssociateMouseAndMouseCursorPosition(is_connected: c_int) -> i32;
    safe fn CGGetLastMouseDelta(x: &mut i32, y: &mut i32);
}

/// Core Graphics' `kCGErrorSuccess`.
const SUCCESS: i32 = 0;
/// AppKit's `NSWindowCollectionBehaviorFullScreenPrimary`.
const CAN_BE_FULLSCREEN: usize = 1 << 7;
/// AppKit's `NSWindowStyleMaskFullScreen`.
const IS_FULLSCREEN: usize = 1 << 14;

pub fn open(new_window: impl Fn() -> minifb::Result<Window>) -> Result<Opened, String> {
    let is_main_thread = pthread_main_np() != 0;
    if !is_main_thread {
        return Err("on macOS, only the main thread can open one".into());
    }
    let window = new_window().map_err(|error| error.to_string())?;
    let Ok(RawWindowHandle::AppKit(handle)) = window.window_handle().map(|handle| handle.as_raw()) else {
        return Err("macOS gave no handle for it".into());
    };
    let system = MacOs { view: handle.ns_view.as_ptr().cast(), poller: Poller::default() };
    Ok(Opened { system: Box::new(system), window })
}

struct MacOs {
    /// The window's `NSView`. A raw pointer cannot be sent to another thread, so this stays on the main one.
    view: *mut AnyObject,
    poller: Poller,
}

impl MacOs {
    /// The `NSWindow` that holds the view.
    fn native_window(&self) -> Option<&AnyObject> {
        // SAFETY: this is the main thread, and the view lives as long as minifb's window, which outlives `self`.
        // An NSView answers `window` with its window or nil.
        unsafe {
            let window: *mut AnyObject = msg_send![self.view, window];
            window.as_ref()
        }
    }

    /// Whether keys come to this window. `minifb` cannot say, since it takes a loss of the focus for a gain.
    fn has_focus(&self) -> bool {
        let Some(window) = self.native_window() else { return false };
        // SAFETY: this is the main thread, and an NSWindow answers `isKeyWindow` with a BOOL.
        let is_key_window: Bool = unsafe { msg_send![window, isKeyWindow] };
        is_key_window.as_bool()
    }
}

impl System for MacOs {
    fn add_events(&mut self, window: &mut Window, events: &mut Vec<Event>) {
        let mut x = 0;
        let mut y = 0;
        CGGetLastMouseDelta(&mut x, &mut y);
        events.push(Event::Motion([x as f32, y as f32]));

        self.poller.add_mouse_events(window, events);
        let has_focus = self.has_focus();
        self.poller.add_focus_event(has_focus, events);
    }

    fn set_captured(&mut self, is_captured: bool) -> bool {
        let is_connected = c_int::from(!is_captured);
        CGAssociateMouseAndMouseCursorPosition(is_connected) == SUCCESS
    }

    fn set_fullscreen(&mut self, is_fullscreen: bool) -> bool {
        let Some(window) = self.native_window() else { return false };
        // SAFETY: this is the main thread, and these are messages of NSWindow, with the types that it declares.
        unsafe {
            let style: usize = msg_send![window, styleMask];
            let was_fullscreen = style & IS_FULLSCREEN != 0;
            if was_fullscreen != is_fullscreen {
                let () = msg_send![window, setCollectionBehavior: CAN_BE_FULLSCREEN];
                let () = msg_send![window, toggleFullScreen: std::ptr::null::<AnyObject>()];
            }
        }
        true
    }
}
