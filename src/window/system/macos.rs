//! macOS. A captured mouse is disconnected from the pointer, and its motion is read from Core Graphics.
#![expect(unsafe_code, reason = "these are calls to the system")]

use std::ffi::c_int;

use objc2::msg_send;
use objc2::runtime::AnyObject;
use raw_window_handle::{HasWindowHandle, RawWindowHandle};

use super::{Opened, System};
use crate::viewer::Event;

// SAFETY: these are their signatures in pthread.h and CGRemoteOperation.h, and they have no preconditions.
#[link(name = "CoreGraphics", kind = "framework")]
unsafe extern "C" {
    safe fn pthread_main_np() -> c_int;
    safe fn CGAssociateMouseAndMouseCursorPosition(is_connected: c_int) -> i32;
    safe fn CGGetLastMouseDelta(x: &mut i32, y: &mut i32);
}

pub fn open(new: impl Fn() -> minifb::Result<minifb::Window>) -> Opened {
    if pthread_main_np() == 0 {
        return Err("on macOS, only the main thread can open one".into());
    }
    let window = new().map_err(|error| error.to_string())?;
    let Ok(RawWindowHandle::AppKit(handle)) = window.window_handle().map(|handle| handle.as_raw()) else {
        return Ok((window, None));
    };
    Ok((window, Some(Box::new(MacOs { view: handle.ns_view.as_ptr().cast() }))))
}

struct MacOs {
    view: *mut AnyObject,
}

impl System for MacOs {
    fn events(&mut self) -> Vec<Event> {
        let (mut x, mut y) = (0, 0);
        CGGetLastMouseDelta(&mut x, &mut y);
        vec![Event::Motion([x as f32, y as f32])]
    }

    fn set_captured(&mut self, is_captured: bool) -> bool {
        CGAssociateMouseAndMouseCursorPosition((!is_captured).into()) == 0
    }

    fn set_fullscreen(&mut self, is_fullscreen: bool) -> bool {
        /// `NSWindowCollectionBehaviorFullScreenPrimary` and `NSWindowStyleMaskFullScreen`.
        const CAN_BE_FULLSCREEN: usize = 1 << 7;
        const IS_FULLSCREEN: usize = 1 << 14;
        // SAFETY: this is the main thread, the view lives as long as the host's window, and the messages are those of
        // NSView and NSWindow with their own types.
        unsafe {
            let window: *mut AnyObject = msg_send![self.view, window];
            let Some(window) = window.as_ref() else { return false };
            let style: usize = msg_send![window, styleMask];
            if (style & IS_FULLSCREEN != 0) != is_fullscreen {
                let () = msg_send![window, setCollectionBehavior: CAN_BE_FULLSCREEN];
                let () = msg_send![window, toggleFullScreen: std::ptr::null::<AnyObject>()];
            }
        }
        true
    }
}
