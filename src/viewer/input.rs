//! Keys and mouse: the events of one frame, turned into what is held, pressed, clicked and dragged.

use glam::Vec2;

use super::events::{Button, Event, Key};
use crate::math::clamp_or;
use crate::play::Controls;

/// The keyboard and the mouse during one frame. It comes from [`Viewer::input`](crate::window::Viewer::input).
#[derive(Clone, Debug, Default)]
pub struct Input {
    pub(super) mouse: Mouse,
    seconds: f32,
    pressed: Vec<Key>,
    /// The keys that are down, and for how many seconds.
    held: Vec<(Key, f32)>,
    /// This frame's presses, including auto-repeats.
    taps: Vec<Key>,
    /// Presses that arrived only as characters. They have no release event, so they never count as held.
    typed: Vec<Key>,
    /// For each button that is down, how many pixels the pointer has moved since it was pressed.
    travel: [Option<f32>; 2],
    clicks: [bool; 2],
    /// How far the captured mouse moved in this frame, or else how far the pointer was dragged.
    motion: Vec2,
    /// In window pixels from the top left.
    pointer: Vec2,
    wheel: f32,
}

/// What the viewer has decided about the mouse.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mouse {
    pub is_captured: bool,
    /// Whether the next left click will capture it. That click is then not a press.
    pub awaits_click: bool,
    /// The middle of the window, where a captured pointer counts as being.
    pub centre: Vec2,
    /// How far the view turns to the right and downwards for each unit of motion.
    pub degrees_per_unit: Vec2,
}

impl Input {
    /// Whether a key or a button is down. One that was tapped within this frame counts too.
    #[doc(alias = "is_down")]
    pub fn held(&self, key: impl Into<Key>) -> bool {
        let key = key.into().normalised();
        self.is_down(key) || self.pressed(key)
    }

    /// Whether a key or a button went down during this frame. The click that captures the mouse does not count.
    pub fn pressed(&self, key: impl Into<Key>) -> bool {
        self.pressed.contains(&key.into().normalised())
    }

    /// Whether the mouse is free, and the next click will capture it. A game can pause while this is true.
    ///
    /// It is false where the system cannot capture the mouse, so the game can still be played there.
    #[doc(alias = "is_captured", alias = "paused")]
    pub fn awaits_capture(&self) -> bool {
        self.mouse.awaits_click
    }

    pub(crate) fn is_mouse_captured(&self) -> bool {
        self.mouse.is_captured
    }

    /// How far the mouse moved to the right and downwards, in about pixels, while it was captured or dragged.
    pub fn mouse_motion(&self) -> [f32; 2] {
        self.motion.into()
    }

    /// The pointer's position in the window's pixels, from the top left. A captured pointer is in the middle.
    pub fn pointer(&self) -> [f32; 2] {
        if self.mouse.is_captured { self.mouse.centre } else { self.pointer }.into()
    }

    /// How far the wheel turned away from the user, from -1 to 1 notch.
    pub fn wheel(&self) -> f32 {
        self.wheel
    }

    /// The time since the last frame, up to a quarter of a second.
    #[doc(alias = "delta time", alias = "dt")]
    pub fn seconds(&self) -> f32 {
        self.seconds
    }

    /// The usual first-person controls, for a [`Walker`](crate::play::Walker). Change any field to bind other keys.
    ///
    /// WASD or the arrows walk, the mouse looks, Shift runs, Space jumps, Ctrl or X crouches, and E presses.
    pub fn controls(&self) -> Controls {
        const DEGREES_PER_SECOND: f32 = 140.0;
        let (mouse, keys) = (self.motion * self.mouse.degrees_per_unit, DEGREES_PER_SECOND * self.seconds);
        let (jump, crouch) = (self.held(' '), self.held(Key::Ctrl) || self.held('X'));
        Controls {
            forward: self.axis(&[Key::Char('W'), Key::Up], &[Key::Char('S'), Key::Down]),
            right: self.axis(&[Key::Char('D'), Key::Char('.')], &[Key::Char('A'), Key::Char(',')]),
            up: f32::from(jump) - f32::from(crouch),
            turn: self.axis(&[Key::Left], &[Key::Right]) * keys - mouse.x,
            look: self.axis(&[Key::PageUp], &[Key::PageDown]) * keys / 2.0 - mouse.y,
            run: self.held(Key::Shift),
            press: self.pressed('E'),
            jump,
            crouch,
        }
    }

    /// Starts a new frame, `seconds` after the last, with the events that came in between.
    pub(super) fn update(&mut self, events: impl IntoIterator<Item = Event>, seconds: f32) {
        /// Auto-repeat's delay in seconds, and its rate per second. It is done here because some systems have none.
        const REPEAT: (f32, f32) = (0.5, 25.0);
        let Self { mouse, held, travel, pointer, .. } = std::mem::take(self);
        *self = Self { mouse, seconds, held, travel, pointer, ..Self::default() };
        let repeats = |time: f32| ((time - REPEAT.0) * REPEAT.1).ceil() as usize;
        let before = self.held.clone();
        events.into_iter().for_each(|event| self.handle(event));
        for (key, time) in self.held.iter_mut().filter(|held| before.contains(held)) {
            self.taps.extend(std::iter::repeat_n(*key, repeats(*time + seconds) - repeats(*time)));
            *time += seconds;
        }
        self.wheel = clamp_or(self.wheel, -1.0..=1.0, 0.0);
    }

    fn handle(&mut self, event: Event) {
        /// If the pointer moves more pixels than this while a button is down, that is a drag and not a click.
        const CLICK_TOLERANCE: f32 = 5.0;
        match event {
            Event::Key(key, is_down) if key != key.normalised() => {
                self.handle(Event::Key(key.normalised(), is_down))
            }
            Event::Pointer(pair) | Event::Motion(pair) if !Vec2::from(pair).is_finite() => {}
            Event::Key(key, true) if self.is_down(key) => {}
            Event::Key(key, true) => {
                self.held.push((key, 0.0));
                self.press(key);
            }
            Event::Key(key, false) => self.held.retain(|held| held.0 != key),
            // On a German keyboard `+` has no `Key`, and on a French one the digits have none.
            Event::Typed(letter @ ('+' | '-' | '0'..='9')) if !self.is_down(Key::Char(letter)) => {
                self.typed.push(Key::Char(letter));
                self.press(Key::Char(letter));
            }
            Event::Button(button, is_down) => {
                let travel = std::mem::replace(&mut self.travel[button as usize], is_down.then_some(0.0));
                self.clicks[button as usize] |=
                    !is_down && travel.is_some_and(|travel| travel <= CLICK_TOLERANCE);
                let will_capture = button == Button::Left && self.mouse.awaits_click;
                self.handle(Event::Key(Key::Mouse(button), is_down && !will_capture));
            }
            Event::Pointer(pointer) if !self.mouse.is_captured => {
                let moved = Vec2::from(pointer) - std::mem::replace(&mut self.pointer, pointer.into());
                self.travel = self.travel.map(|travel| Some(travel? + moved.length()));
                if self.travel.iter().any(|&travel| travel > Some(CLICK_TOLERANCE)) {
                    self.motion += moved;
                }
            }
            Event::Motion(motion) if self.mouse.is_captured => self.motion += Vec2::from(motion),
            Event::Wheel(notches) => self.wheel += notches,
            Event::FocusLost => (self.held, self.travel, self.mouse.is_captured) = Default::default(),
            Event::Typed(_) | Event::Pointer(_) | Event::Motion(_) => {}
        }
    }

    fn press(&mut self, key: Key) {
        self.pressed.push(key);
        self.taps.push(key);
    }

    fn is_down(&self, key: Key) -> bool {
        self.held.iter().any(|held| held.0 == key)
    }

    /// How many times a key was pressed, or repeated by being held.
    pub(super) fn taps(&self, key: Key) -> isize {
        self.taps.iter().filter(|&&tap| tap == key).count() as isize
    }

    /// Whether no key is down and the mouse is not in use.
    pub(super) fn is_idle(&self) -> bool {
        let is_mouse_idle = self.travel == [None; 2] && self.wheel == 0.0 && self.motion == Vec2::ZERO;
        self.held.is_empty() && self.taps.is_empty() && is_mouse_idle
    }

    pub(crate) fn clicked(&self, button: Button) -> bool {
        self.clicks[button as usize]
    }

    fn axis(&self, more: &[Key], less: &[Key]) -> f32 {
        let any = |keys: &[Key]| f32::from(keys.iter().any(|&key| self.held(key)));
        any(more) - any(less)
    }

    /// The zoom input from the wheel and the `+` and `-` keys, in wheel notches.
    pub(super) fn zoom(&self) -> f32 {
        let typed = |key: Key| f32::from(self.typed.contains(&key));
        self.wheel + typed(Key::Char('+')) - typed(Key::Char('-'))
            + self.axis(&[Key::Char('+')], &[Key::Char('-')]) * 8.0 * self.seconds
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_or_a_click_within_one_frame_counts_once() {
        let mut input = Input::default();
        let one = [Event::Key(Key::Char('1'), true), Event::Typed('1'), Event::Key(Key::Char('1'), false)];
        input.update(one.into_iter().chain([true, false].map(|down| Event::Button(Button::Left, down))), 0.1);
        assert_eq!((input.taps(Key::Char('1')), input.clicked(Button::Left)), (1, true));
        input.update([], 0.1);
        assert!(input.is_idle() && !input.clicked(Button::Left));
    }

    #[test]
    fn characters_stand_in_for_keys_that_a_layout_lacks() {
        let mut input = Input::default();
        input.update("+7w".chars().map(Event::Typed), 0.0);
        assert_eq!((input.zoom(), input.pressed(Key::Char('7')), input.pressed('w')), (1.0, true, false));
    }

    #[test]
    fn a_held_key_repeats_until_the_focus_goes() {
        let (mut input, mut taps) = (Input::default(), 0);
        for frame in 0..=8 {
            input.update([Event::Key(Key::Up, true)], 0.125);
            assert_eq!(input.pressed(Key::Up), frame == 0);
            taps += input.taps(Key::Up);
        }
        assert_eq!(taps, 1 + 13);
        input.update([Event::FocusLost], 0.125);
        assert_eq!(input.controls(), Controls::default());
    }

    #[test]
    fn the_mouse_turns_the_view_and_presses_only_once_it_is_captured() {
        let mut input = Input::default();
        input.mouse = Mouse { awaits_click: true, degrees_per_unit: Vec2::new(0.5, -0.5), ..input.mouse };
        let events = [Event::Motion([10.0, 4.0]), Event::Button(Button::Left, true)];
        input.update(events, 0.1);
        assert_eq!((input.controls(), input.held(Button::Left)), (Controls::default(), false));
        (input.mouse.is_captured, input.mouse.awaits_click) = (true, false);
        input.update(events, 0.1);
        assert_eq!(
            (input.controls().turn, input.controls().look, input.pressed(Button::Left)),
            (-5.0, 2.0, true)
        );
        input.update([Event::FocusLost], 0.1);
        assert!(!input.is_mouse_captured() && !input.held(Button::Left));
    }
}
