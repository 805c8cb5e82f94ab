//! The XInput 2 extension, from `libXi`.
//!
//! It gives two things that the core protocol cannot: a mouse's raw motion, which goes on when the pointer has reached an
//! edge, and the buttons of a window that `minifb`'s connection listens to already.
#![expect(unsafe_code, reason = "these are calls to Xlib")]

use std::ffi::c_int;
use std::rc::Rc;

use glam::Vec2;
use x11_dl::xinput2::{self, XIDeviceEvent, XIEventMask, XIRawEvent, XIValuatorClassInfo, XInput2};
use x11_dl::xlib::{self, Window, XEvent, XGenericEventCookie};

use super::connection::Connection;

/// One of the extension's events.
pub enum DeviceEvent {
    /// A button went down or up, with the pointer at this pixel of the window.
    Button { number: u32, is_down: bool, pointer: Vec2 },
    /// A device gave these values for its first two axes. An axis that has not changed is zero.
    RawMotion { device: c_int, axes: Vec2 },
}

pub struct XInput {
    connection: Rc<Connection>,
    library: XInput2,
    /// The number that marks the extension's events.
    opcode: c_int,
}

impl XInput {
    /// `None` if the library is not installed, or the server lacks the extension.
    pub fn open(connection: Rc<Connection>) -> Option<Self> {
        let library = XInput2::open().ok()?;
        let display = connection.display();
        let name = c"XInputExtension".as_ptr();
        let mut opcode = 0;
        // Version 2.2 sends raw motion during a grab too, and says which device it came from.
        let mut major_version = 2;
        let mut minor_version = 2;
        // SAFETY: the name ends with a NUL, and the other pointers are to locals.
        let is_supported = unsafe {
            (connection.xlib.XQueryExtension)(display, name, &mut opcode, &mut 0, &mut 0) != xlib::False
                && (library.XIQueryVersion)(display, &mut major_version, &mut minor_version)
                    == c_int::from(xlib::Success)
        };
        is_supported.then_some(Self { connection, library, opcode })
    }

    /// Asks for these kinds of event on a window, and for no others. Returns false if that fails.
    pub fn select_events(&self, window: Window, kinds: &[c_int]) -> bool {
        let mut bits = [0; 4];
        for &kind in kinds {
            xinput2::XISetMask(&mut bits, kind);
        }
        let mut mask = XIEventMask {
            deviceid: xinput2::XIAllMasterDevices,
            mask_len: bits.len() as c_int,
            mask: bits.as_mut_ptr(),
        };
        // SAFETY: there is one mask, and it has the length of the array that it points to.
        self.connection.request(|| unsafe {
            (self.library.XISelectEvents)(self.connection.display(), window, &mut mask, 1);
        })
    }

    /// Reads the event that was last taken from the connection, if it is one of this extension's.
    pub fn decode(&self, event: &XEvent) -> Option<DeviceEvent> {
        if event.get_type() != xlib::GenericEvent {
            return None;
        }
        let xlib = &self.connection.xlib;
        let display = self.connection.display();
        let mut cookie = XGenericEventCookie::from(event);
        // SAFETY: once `XGetEventData` has succeeded, `data` points to the struct that goes with `evtype`, until it is
        // freed below.
        unsafe {
            if cookie.extension != self.opcode || (xlib.XGetEventData)(display, &mut cookie) == xlib::False {
                return None;
            }
            let decoded = match cookie.evtype {
                xinput2::XI_ButtonPress | xinput2::XI_ButtonRelease => Some(button(&*cookie.data.cast())),
                xinput2::XI_RawMotion => Some(raw_motion(&*cookie.data.cast())),
                _ => None,
            };
            (xlib.XFreeEventData)(display, &mut cookie);
            decoded
        }
    }

    /// Whether a device reports positions and not motion, as a tablet or a virtual machine's mouse does.
    pub fn is_absolute(&self, device: c_int) -> bool {
        // SAFETY: Xlib returns null or the device's description, which is freed after its last use. That has
        // `num_classes` pointers, each to a struct that begins with its own type.
        unsafe {
            let info = (self.library.XIQueryDevice)(self.connection.display(), device, &mut 0);
            if info.is_null() {
                return false;
            }
            let mut is_absolute = false;
            for index in 0..(*info).num_classes as usize {
                let class = *(*info).classes.add(index);
                if (*class)._type == xinput2::XIValuatorClass {
                    let axis = class.cast::<XIValuatorClassInfo>().read_unaligned();
                    is_absolute |= axis.number == 0 && axis.mode == xinput2::XIModeAbsolute;
                }
            }
            (self.library.XIFreeDeviceInfo)(info);
            is_absolute
        }
    }
}

fn button(event: &XIDeviceEvent) -> DeviceEvent {
    DeviceEvent::Button {
        number: event.detail as u32,
        is_down: event.evtype == xinput2::XI_ButtonPress,
        pointer: Vec2::new(event.event_x as f32, event.event_y as f32).floor(),
    }
}

/// # Safety
/// The event must come from `XGetEventData`, and not have been freed.
unsafe fn raw_motion(event: &XIRawEvent) -> DeviceEvent {
    // SAFETY: the mask has `mask_len` bytes.
    let changed_axes = if event.valuators.mask_len > 0 { unsafe { *event.valuators.mask } } else { 0 };
    let mut axes = Vec2::ZERO;
    let mut values_read = 0;
    for axis in 0..2 {
        if changed_axes & (1 << axis) != 0 {
            // SAFETY: the event has one value for each bit that is set in the mask.
            axes[axis] = unsafe { event.raw_values.add(values_read).read_unaligned() } as f32;
            values_read += 1;
        }
    }
    DeviceEvent::RawMotion { device: event.sourceid, axes }
}
