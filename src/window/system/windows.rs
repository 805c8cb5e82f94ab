//! Windows. A captured pointer is put back in the middle of the window after every frame.
#![expect(unsafe_code, reason = "these are calls to the system")]

use std::ptr::{null, null_mut};

use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use windows_sys::Win32::Foundation::{HWND, POINT, RECT};
use windows_sys::Win32::Graphics::Gdi::{
    GetMonitorInfoW, MONITOR_DEFAULTTONEAREST, MONITORINFO, MonitorFromWindow,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    ClipCursor, GWL_STYLE, GetCursorPos, GetWindowLongW, GetWindowRect, SWP_FRAMECHANGED, SWP_NOZORDER,
    SetCursorPos, SetWindowLongW, SetWindowPos, WS_OVERLAPPEDWINDOW,
};

use super::{Opened, System};
use crate::viewer::Event;

pub fn open(new: impl Fn() -> minifb::Result<minifb::Window>) -> Opened {
    let window = new().map_err(|error| error.to_string())?;
    let Ok(RawWindowHandle::Win32(handle)) = window.window_handle().map(|handle| handle.as_raw()) else {
        return Ok((window, None));
    };
    Ok((window, Some(Box::new(Windows { window: handle.hwnd.get() as HWND, centre: None, windowed: None }))))
}

struct Windows {
    window: HWND,
    /// While the mouse is captured, the point of the screen where the pointer was last put.
    centre: Option<POINT>,
    /// While it is fullscreen, the style and the rectangle to go back to.
    windowed: Option<(i32, RECT)>,
}

impl Windows {
    fn rectangle(&self) -> RECT {
        let mut rectangle = RECT::default();
        // SAFETY: the pointer is to a local. Like every call here, it only fails if the window is gone.
        unsafe { GetWindowRect(self.window, &mut rectangle) };
        rectangle
    }

    /// Confines the pointer to the inside of the window's frame, and moves it to the middle. Returns that point.
    fn centre_pointer(&self) -> Option<POINT> {
        let RECT { left, top, right, bottom } = self.rectangle();
        let (centre, inset) = (
            POINT { x: left.midpoint(right), y: top.midpoint(bottom) },
            (bottom - top).min(right - left) / 5,
        );
        let inside =
            RECT { left: left + inset, top: top + inset, right: right - inset, bottom: bottom - inset };
        // SAFETY: the pointer is to a local.
        unsafe { ClipCursor(&inside) != 0 && SetCursorPos(centre.x, centre.y) != 0 }.then_some(centre)
    }
}

impl System for Windows {
    fn events(&mut self) -> Vec<Event> {
        let (Some(centre), mut pointer) = (self.centre, POINT::default()) else { return Vec::new() };
        // SAFETY: the pointer is to a local.
        if unsafe { GetCursorPos(&mut pointer) } == 0 {
            return Vec::new();
        }
        self.centre = self.centre_pointer().or(Some(pointer));
        vec![Event::Motion([(pointer.x - centre.x) as f32, (pointer.y - centre.y) as f32])]
    }

    fn set_captured(&mut self, is_captured: bool) -> bool {
        self.centre = is_captured.then(|| self.centre_pointer()).flatten();
        if self.centre.is_none() {
            // SAFETY: a null rectangle is allowed, and frees the pointer.
            unsafe { ClipCursor(null()) };
        }
        self.centre.is_some() == is_captured
    }

    /// A fullscreen window is one with no frame that covers its monitor.
    fn set_fullscreen(&mut self, is_fullscreen: bool) -> bool {
        let mut monitor = MONITORINFO { cbSize: size_of::<MONITORINFO>() as u32, ..MONITORINFO::default() };
        // SAFETY: the only pointer is to a local, whose size is filled in.
        unsafe {
            if GetMonitorInfoW(MonitorFromWindow(self.window, MONITOR_DEFAULTTONEAREST), &mut monitor) == 0 {
                return false;
            }
            let now = (GetWindowLongW(self.window, GWL_STYLE), self.rectangle());
            let before = std::mem::replace(&mut self.windowed, is_fullscreen.then_some(now));
            let (style, RECT { left, top, right, bottom }) =
                before.unwrap_or((now.0 & !(WS_OVERLAPPEDWINDOW as i32), monitor.rcMonitor));
            SetWindowLongW(self.window, GWL_STYLE, style);
            SetWindowPos(
                self.window,
                null_mut(),
                left,
                top,
                right - left,
                bottom - top,
                SWP_NOZORDER | SWP_FRAMECHANGED,
            ) != 0
        }
    }
}
