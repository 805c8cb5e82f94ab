//! The mouse: its buttons, its wheel, and capturing it with a grab of the pointer.
#![expect(unsafe_code, reason = "these are calls to Xlib")]

use std::collections::HashMap;
use std::ffi::{c_int, c_uint};
use std::rc::Rc;

use glam::Vec2;
use x11_dl::xinput2::{XI_ButtonPress, XI_ButtonRelease, XI_RawMotion};
use x11_dl::xlib::{self, Window, XButtonEvent, XEvent, XMotionEvent};

use super::connection::Connection;
use super::xinput::{DeviceEvent, XInput};
use crate::viewer::{Button, Event};

pub struct X11Mouse {
    connection: Rc<Connection>,
    xinput: XInput,
    window: Window,
    /// For each device that has moved, whether it reports positions and not motion.
    is_absolute: HashMap<c_int, bool>,
    /// Whether such a device moved last. Its motion is taken from the pointer, and so ends at the window's edge.
    follows_pointer: bool,
    /// The place where the pointer last was, while it is followed.
    last_pointer: Option<Vec2>,
}

impl X11Mouse {
    /// `None` if there is no XInput 2.
    pub fn new(connection: Rc<Connection>, window: Window) -> Option<Self> {
        let xinput = XInput::open(Rc::clone(&connection))?;
        if !xinput.select_events(window, &[XI_ButtonPress, XI_ButtonRelease]) {
            return None;
        }
        let is_absolute = HashMap::new();
        Some(Self { connection, xinput, window, is_absolute, follows_pointer: false, last_pointer: None })
    }

    /// Keeps the pointer in the window, and starts to report motion. Returns false if that fails.
    pub fn capture(&mut self) -> bool {
        const NO_CURSOR: xlib::Cursor = 0;

        self.follows_pointer = false;
        self.last_pointer = None;
        let event_mask = xlib::ButtonPressMask | xlib::ButtonReleaseMask | xlib::PointerMotionMask;
        let reports_to_other_windows = xlib::False;
        let confine_to = self.window;
        // SAFETY: the call takes only the display and numbers.
        let status = unsafe {
            (self.connection.xlib.XGrabPointer)(
                self.connection.display(),
                self.window,
                reports_to_other_windows,
                event_mask as c_uint,
                xlib::GrabModeAsync,
                xlib::GrabModeAsync,
                confine_to,
                NO_CURSOR,
                xlib::CurrentTime,
            )
        };
        // Only the root window gets raw motion.
        status == xlib::GrabSuccess && self.xinput.select_events(self.connection.root(), &[XI_RawMotion])
    }

    /// Lets the pointer go. Returns false if that fails.
    pub fn free(&mut self) -> bool {
        // SAFETY: the call takes only the display and a number.
        unsafe { (self.connection.xlib.XUngrabPointer)(self.connection.display(), xlib::CurrentTime) };
        self.xinput.select_events(self.connection.root(), &[])
    }

    /// Adds what an event of the mouse means, and ignores any other event.
    pub fn handle(&mut self, event: &XEvent, events: &mut Vec<Event>) {
        match self.xinput.decode(event) {
            Some(DeviceEvent::Button { number, is_down, pointer }) => {
                events.push(Event::Pointer(pointer.into()));
                add_button(number, is_down, events);
            }
            Some(DeviceEvent::RawMotion { device, axes }) => self.handle_raw_motion(device, axes, events),
            None => self.handle_core_event(event, events),
        }
    }

    fn handle_raw_motion(&mut self, device: c_int, axes: Vec2, events: &mut Vec<Event>) {
        let is_absolute = *self.is_absolute.entry(device).or_insert_with(|| self.xinput.is_absolute(device));
        self.follows_pointer = is_absolute;
        if !is_absolute {
            self.last_pointer = None;
            events.push(Event::Motion(axes.into()));
        }
    }

    /// During the grab, the buttons and the pointer come as events of the core protocol.
    fn handle_core_event(&mut self, event: &XEvent, events: &mut Vec<Event>) {
        match event.get_type() {
            xlib::ButtonPress => add_button(XButtonEvent::from(event).button, true, events),
            xlib::ButtonRelease => add_button(XButtonEvent::from(event).button, false, events),
            xlib::MotionNotify if self.follows_pointer => {
                let motion = XMotionEvent::from(event);
                let pointer = Vec2::new(motion.x as f32, motion.y as f32);
                if let Some(last_pointer) = self.last_pointer {
                    events.push(Event::Motion((pointer - last_pointer).into()));
                }
                self.last_pointer = Some(pointer);
            }
            _ => {}
        }
    }
}

/// X11 reports each notch of the wheel as a click of button 4 or 5.
fn add_button(number: u32, is_down: bool, events: &mut Vec<Event>) {
    match number {
        xlib::Button1 => events.push(Event::Button(Button::Left, is_down)),
        xlib::Button3 => events.push(Event::Button(Button::Right, is_down)),
        xlib::Button4 if is_down => events.push(Event::Wheel(1.0)),
        xlib::Button5 if is_down => events.push(Event::Wheel(-1.0)),
        _ => {}
    }
}
