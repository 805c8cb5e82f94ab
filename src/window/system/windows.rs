//! Windows. A captured pointer is put back in the middle of the window after every frame.
#![expect(unsafe_code, reason = "these are calls to the system")]

use std::ptr::{null, null_mut};
use std::sync::OnceLock;

use minifb::Window;
use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, POINT, RECT, WPARAM};
use windows_sys::Win32::Graphics::Gdi::{
    GetMonitorInfoW, MONITOR_DEFAULTTONEAREST, MONITORINFO, MonitorFromWindow,
};
use windows_sys::Win32::UI::HiDpi::{
    DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, SetThreadDpiAwarenessContext,
};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{GetKeyState, VK_F4, VK_MENU};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CallWindowProcW, ClipCursor, DefWindowProcW, GWL_STYLE, GWLP_WNDPROC, GetClientRect, GetCursorPos,
    GetWindowLongPtrW, GetWindowLongW, GetWindowRect, SWP_FRAMECHANGED, SWP_NOZORDER, SetCursorPos,
    SetWindowLongPtrW, SetWindowLongW, SetWindowPos, WM_SYSKEYDOWN, WNDPROC, WS_OVERLAPPEDWINDOW,
};

use super::interface::{Opened, System};
use super::polling::Poller;
use crate::viewer::{Event, Key};

pub fn open(new_window: impl Fn() -> minifb::Result<Window>) -> Result<Opened, String> {
    // Without this, Windows stretches and blurs the picture on a monitor that is scaled to over 100%.
    // SAFETY: the argument is one of the system's own constants.
    unsafe { SetThreadDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2) };

    let mut window = new_window().map_err(|error| error.to_string())?;
    let Ok(RawWindowHandle::Win32(handle)) = window.window_handle().map(|handle| handle.as_raw()) else {
        return Err("Windows gave no handle for it".into());
    };
    let handle = handle.hwnd.get() as HWND;
    let system =
        Windows { handle, poller: Poller::default(), was_alt_down: false, centre: None, windowed: None };

    // minifb hears of no change of size until its first update.
    let (width, height) = window.get_size();
    window.update();
    system.set_inner_size(width as i32, height as i32);
    intercept_messages(handle);
    Ok(Opened { system: Box::new(system), window })
}

/// The procedure that handles the messages of every `minifb` window.
static MINIFB_PROCEDURE: OnceLock<WNDPROC> = OnceLock::new();

/// Sends the window's messages to [`window_procedure`] first.
fn intercept_messages(window: HWND) {
    // SAFETY: the window is this thread's own. GWLP_WNDPROC holds a window procedure or null, as `WNDPROC` does, and
    // its replacement has that signature too.
    unsafe {
        let address = GetWindowLongPtrW(window, GWLP_WNDPROC) as usize;
        MINIFB_PROCEDURE.get_or_init(|| std::mem::transmute::<usize, WNDPROC>(address));
        SetWindowLongPtrW(window, GWLP_WNDPROC, window_procedure as *const () as _);
    }
}

/// Gives Alt+F4 to Windows, which then closes the window, and all else to `minifb`, which would swallow that key.
unsafe extern "system" fn window_procedure(
    window: HWND,
    message: u32,
    w_param: WPARAM,
    l_param: LPARAM,
) -> LRESULT {
    let is_alt_f4 = message == WM_SYSKEYDOWN && w_param == WPARAM::from(VK_F4);
    // SAFETY: the message is passed on just as Windows gave it.
    unsafe {
        match MINIFB_PROCEDURE.get() {
            Some(&procedure) if !is_alt_f4 => CallWindowProcW(procedure, window, message, w_param, l_param),
            _ => DefWindowProcW(window, message, w_param, l_param),
        }
    }
}

struct Windows {
    /// The window's handle. A call with it can only fail, and do no harm, if the window is gone.
    handle: HWND,
    poller: Poller,
    was_alt_down: bool,
    /// While the mouse is captured, the point of the screen where the pointer was last put.
    centre: Option<POINT>,
    /// While the window is fullscreen, the shape to go back to.
    windowed: Option<WindowShape>,
}

/// What kind of frame a window has, and where it lies on the screen.
struct WindowShape {
    style: i32,
    outline: RECT,
}

impl Windows {
    /// The window's rectangle on the screen, with its frame.
    fn outline(&self) -> RECT {
        let mut outline = RECT::default();
        // SAFETY: the pointer is to a local.
        unsafe { GetWindowRect(self.handle, &mut outline) };
        outline
    }

    /// Moves and resizes the window. Returns false if that fails.
    fn set_outline(&self, outline: RECT) -> bool {
        let width = outline.right - outline.left;
        let height = outline.bottom - outline.top;
        let flags = SWP_NOZORDER | SWP_FRAMECHANGED;
        // SAFETY: with SWP_NOZORDER, the null window is not used.
        unsafe { SetWindowPos(self.handle, null_mut(), outline.left, outline.top, width, height, flags) != 0 }
    }

    /// Sets the size inside the frame. `minifb` allows for a frame of the wrong thickness on a scaled monitor.
    fn set_inner_size(&self, width: i32, height: i32) {
        let mut inside = RECT::default();
        // SAFETY: the pointer is to a local.
        if unsafe { GetClientRect(self.handle, &mut inside) } == 0 {
            return;
        }
        let mut outline = self.outline();
        outline.right += width - inside.right;
        outline.bottom += height - inside.bottom;
        self.set_outline(outline);
    }

    /// The rectangle of the monitor that shows most of the window.
    fn monitor_outline(&self) -> Option<RECT> {
        let mut info = MONITORINFO { cbSize: size_of::<MONITORINFO>() as u32, ..MONITORINFO::default() };
        // SAFETY: the pointer is to a local, whose size is filled in.
        let is_known = unsafe {
            let monitor = MonitorFromWindow(self.handle, MONITOR_DEFAULTTONEAREST);
            GetMonitorInfoW(monitor, &mut info) != 0
        };
        is_known.then_some(info.rcMonitor)
    }

    /// Confines the pointer to the inside of the window's frame, and moves it to the middle. Returns that point.
    fn centre_pointer(&self) -> Option<POINT> {
        let RECT { left, top, right, bottom } = self.outline();
        let centre = POINT { x: left.midpoint(right), y: top.midpoint(bottom) };
        let shorter_side = (bottom - top).min(right - left);
        let inset = shorter_side / 5;
        let inside =
            RECT { left: left + inset, top: top + inset, right: right - inset, bottom: bottom - inset };
        // SAFETY: the pointer is to a local.
        let is_centred = unsafe { ClipCursor(&inside) != 0 && SetCursorPos(centre.x, centre.y) != 0 };
        is_centred.then_some(centre)
    }

    /// Adds how far a captured pointer has strayed from the middle, and puts it back there.
    fn add_motion(&mut self, events: &mut Vec<Event>) {
        let Some(centre) = self.centre else { return };
        let mut pointer = POINT::default();
        // SAFETY: the pointer is to a local.
        if unsafe { GetCursorPos(&mut pointer) } == 0 {
            return;
        }
        events.push(Event::Motion([(pointer.x - centre.x) as f32, (pointer.y - centre.y) as f32]));
        self.centre = Some(self.centre_pointer().unwrap_or(pointer));
    }

    /// Adds a change of the Alt keys, which `minifb` does not report on Windows.
    fn add_alt_key(&mut self, has_focus: bool, events: &mut Vec<Event>) {
        // SAFETY: the call takes only a number.
        let state = unsafe { GetKeyState(VK_MENU.into()) };
        // The sign bit is set while the key is down.
        let is_down = has_focus && state < 0;
        if is_down != self.was_alt_down {
            events.push(Event::Key(Key::Alt, is_down));
        }
        self.was_alt_down = is_down;
    }
}

impl System for Windows {
    fn add_events(&mut self, window: &mut Window, events: &mut Vec<Event>) {
        let has_focus = window.is_active();
        self.add_alt_key(has_focus, events);
        self.add_motion(events);
        self.poller.add_mouse_events(window, events);
        self.poller.add_focus_event(has_focus, events);
    }

    fn set_captured(&mut self, is_captured: bool) -> bool {
        self.centre = if is_captured { self.centre_pointer() } else { None };
        if self.centre.is_none() {
            // SAFETY: a null rectangle is allowed, and frees the pointer.
            unsafe { ClipCursor(null()) };
        }
        self.centre.is_some() == is_captured
    }

    /// A fullscreen window is one with no frame that covers its monitor.
    fn set_fullscreen(&mut self, is_fullscreen: bool) -> bool {
        let shape = if is_fullscreen {
            let Some(monitor) = self.monitor_outline() else { return false };
            // SAFETY: the call takes no pointer.
            let style = unsafe { GetWindowLongW(self.handle, GWL_STYLE) };
            self.windowed = Some(WindowShape { style, outline: self.outline() });
            WindowShape { style: style & !(WS_OVERLAPPEDWINDOW as i32), outline: monitor }
        } else {
            let Some(windowed) = self.windowed.take() else { return true };
            windowed
        };
        // SAFETY: the call takes no pointer.
        unsafe { SetWindowLongW(self.handle, GWL_STYLE, shape.style) };
        self.set_outline(shape.outline)
    }
}
