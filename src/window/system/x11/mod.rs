//! X11, through a second connection to the server beside that of `minifb`.

mod focus;
mod open;
mod shared_image;

use std::collections::HashMap;

use glam::{I16Vec2, Vec2};
use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use x11rb::connection::Connection;
use x11rb::errors::ReplyError;
use x11rb::protocol::Event as XEvent;
use x11rb::protocol::xinput::{self, ConnectionExt as _, RawMotionEvent, ValuatorMode, XIEventMask};
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConfigureWindowAux, ConnectionExt as _,
    EventMask, GetGeometryReply, GrabMode, GrabStatus, Window,
};
use x11rb::rust_connection::RustConnection;
use x11rb::{CURRENT_TIME, NONE};

pub use open::open;

use super::interface::System;
use crate::viewer::{Button, Event};
use focus::Focus;
use shared_image::SharedImage;

struct X11 {
    connection: RustConnection,
    window: Window,
    focus: Focus,
    /// The window's place before it went fullscreen, and its root and depth.
    geometry: GetGeometryReply,
    /// For each device that has moved, whether it reports positions, as a tablet or a virtual machine's mouse does.
    is_absolute: HashMap<u16, bool>,
    /// While such a device moves the pointer: where the pointer last was, if that is known.
    absolute_position: Option<Option<I16Vec2>>,
    image: Option<SharedImage>,
    /// It is false once the server has refused shared memory, as one on another machine does.
    can_share: bool,
}

impl X11 {
    fn new(connection: RustConnection, window: &minifb::Window) -> Option<Self> {
        let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else { return None };
        let window = handle.window as Window;
        // From version 2.1 on, raw motion arrives during a grab too.
        connection.xinput_xi_query_version(2, 2).ok()?.reply().ok()?;
        let geometry = connection.get_geometry(window).ok()?.reply().ok()?;
        let events = EventMask::FOCUS_CHANGE | EventMask::KEY_PRESS | EventMask::KEY_RELEASE;
        connection
            .change_window_attributes(window, &ChangeWindowAttributesAux::new().event_mask(events))
            .ok()?;
        let (focus, is_absolute, absolute_position, image) = Default::default();
        let system = Self {
            connection,
            window,
            focus,
            geometry,
            is_absolute,
            absolute_position,
            image,
            can_share: true,
        };
        system.select(window, XIEventMask::BUTTON_PRESS | XIEventMask::BUTTON_RELEASE).ok()?;
        Some(system)
    }

    fn select(&self, window: Window, events: XIEventMask) -> Result<(), ReplyError> {
        let mask = xinput::EventMask { deviceid: xinput::Device::ALL_MASTER.into(), mask: vec![events] };
        self.connection.xinput_xi_select_events(window, &[mask])?.check()
    }

    fn try_capture(&self, is_captured: bool) -> Result<bool, ReplyError> {
        let (connection, window, mode) = (&self.connection, self.window, GrabMode::ASYNC);
        if !is_captured {
            connection.ungrab_pointer(CURRENT_TIME)?;
            return self.select(self.geometry.root, XIEventMask::default()).map(|()| true);
        }
        let events = EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE | EventMask::POINTER_MOTION;
        let grab = connection.grab_pointer(false, window, events, mode, mode, window, NONE, CURRENT_TIME)?;
        if grab.reply()?.status != GrabStatus::SUCCESS {
            return Ok(false);
        }
        // Raw motion goes on when the pointer has reached the window's edge. Only the root window gets it.
        self.select(self.geometry.root, XIEventMask::RAW_MOTION).map(|()| true)
    }

    fn try_fullscreen(&mut self, is_fullscreen: bool) -> Result<(), ReplyError> {
        let (connection, root) = (&self.connection, self.geometry.root);
        let atom =
            |name: &str| Ok::<_, ReplyError>(connection.intern_atom(false, name.as_bytes())?.reply()?.atom);
        let manager =
            connection.get_property(false, root, atom("_NET_SUPPORTING_WM_CHECK")?, AtomEnum::ANY, 0, 1)?;
        if manager.reply()?.value_len > 0 {
            let request = [is_fullscreen.into(), atom("_NET_WM_STATE_FULLSCREEN")?, 0, 1, 0];
            let message = ClientMessageEvent::new(32, self.window, atom("_NET_WM_STATE")?, request);
            let to_manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
            return connection.send_event(false, root, to_manager, message)?.check();
        }
        // With no window manager, the window resizes itself.
        let mut place = self.geometry;
        if is_fullscreen {
            (self.geometry, place) =
                (connection.get_geometry(self.window)?.reply()?, connection.get_geometry(root)?.reply()?);
        }
        let moved = ConfigureWindowAux::new().x(i32::from(place.x)).y(i32::from(place.y));
        connection
            .configure_window(
                self.window,
                &moved.width(u32::from(place.width)).height(u32::from(place.height)),
            )?
            .check()
    }

    /// `None` for an absolute device. Its motion is taken from the pointer, and so ends at the window's edge.
    fn raw_motion(&mut self, event: &RawMotionEvent) -> Option<Vec2> {
        let is_absolute = *self.is_absolute.entry(event.sourceid).or_insert_with(|| {
            let reply = self
                .connection
                .xinput_xi_query_device(event.sourceid)
                .ok()
                .and_then(|cookie| cookie.reply().ok());
            let classes = reply.into_iter().flat_map(|reply| reply.infos).flat_map(|device| device.classes);
            let mut axes = classes.filter_map(|class| class.data.as_valuator().copied());
            axes.any(|axis| axis.number == 0 && axis.mode == ValuatorMode::ABSOLUTE)
        });
        self.absolute_position = is_absolute.then(|| self.absolute_position.flatten());
        // The event has a value, in Q32.32, only for each axis whose bit is set.
        let mut values = event
            .axisvalues_raw
            .iter()
            .map(|value| f64::from(value.integral) + f64::from(value.frac) / 2f64.powi(32));
        let axis = |bit: u32| {
            event.valuator_mask.first().filter(|&mask| mask & bit != 0).and_then(|_| values.next())
        };
        (!is_absolute).then(|| [1, 2].map(axis).map(|value| value.unwrap_or(0.0) as f32).into())
    }
}

/// X11 reports the wheel as buttons 4 and 5.
fn button_event(number: u32, is_down: bool) -> Option<Event> {
    match (number, is_down) {
        (1, _) => Some(Event::Button(Button::Left, is_down)),
        (3, _) => Some(Event::Button(Button::Right, is_down)),
        (4, true) => Some(Event::Wheel(1.0)),
        (5, true) => Some(Event::Wheel(-1.0)),
        _ => None,
    }
}

impl System for X11 {
    fn add_events(&mut self, _window: &mut minifb::Window, events: &mut Vec<Event>) {
        while let Ok(Some(event)) = self.connection.poll_for_event() {
            let is_down = matches!(event, XEvent::XinputButtonPress(_) | XEvent::ButtonPress(_));
            match event {
                XEvent::XinputButtonPress(button) | XEvent::XinputButtonRelease(button) => {
                    // Positions are in Q16.16.
                    events
                        .push(Event::Pointer([(button.event_x >> 16) as f32, (button.event_y >> 16) as f32]));
                    events.extend(button_event(button.detail, is_down));
                }
                // During the grab, buttons come as the core protocol's events.
                XEvent::ButtonPress(button) | XEvent::ButtonRelease(button) => {
                    events.extend(button_event(button.detail.into(), is_down))
                }
                XEvent::XinputRawMotion(motion) => {
                    events.extend(self.raw_motion(&motion).map(|by| Event::Motion(by.into())))
                }
                XEvent::MotionNotify(motion) => {
                    let now = I16Vec2::new(motion.event_x, motion.event_y);
                    let before = self.absolute_position.as_mut().and_then(|position| position.replace(now));
                    events.extend(
                        before.map(|before| Event::Motion((now.as_vec2() - before.as_vec2()).into())),
                    );
                }
                _ => self.focus.handle(&event, events),
            }
        }
        let _ = self.focus.send_missed_releases(&self.connection);
    }

    fn set_captured(&mut self, is_captured: bool) -> bool {
        self.absolute_position = None;
        self.try_capture(is_captured).unwrap_or(false)
    }

    fn set_fullscreen(&mut self, is_fullscreen: bool) -> bool {
        self.try_fullscreen(is_fullscreen).is_ok()
    }

    fn shared_pixels(&mut self, size: [usize; 2]) -> Option<&mut [u32]> {
        if self.can_share && self.image.as_ref().is_none_or(|image| image.size != size) {
            self.image.take().into_iter().for_each(|image| image.free(&self.connection));
            self.image = SharedImage::new(&self.connection, self.window, size).ok();
            self.can_share = self.image.is_some();
        }
        self.image.as_mut().map(SharedImage::pixels)
    }

    fn show_shared_pixels(&mut self) {
        let shown =
            self.image.as_ref().map(|image| image.show(&self.connection, self.window, self.geometry.depth));
        if shown.is_some_and(|shown| shown.is_err()) {
            (self.image, self.can_share) = (None, false);
        }
    }
}
