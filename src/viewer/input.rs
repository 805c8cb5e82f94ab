//! Keys and mouse: the events of one frame, turned into what is held, pressed, clicked and dragged.

use glam::Vec2;

use super::events::{Button, Event, Key};
use super::mouse::MouseState;
use crate::math::clamp_or;
use crate::play::Controls;

/// A held key starts to repeat after this many seconds. The viewer repeats keys itself, because some systems do not.
const REPEAT_DELAY: f32 = 0.5;
const REPEATS_PER_SECOND: f32 = 25.0;
/// If the pointer moves more pixels than this while a button is down, that is a drag and not a click.
const CLICK_TOLERANCE: f32 = 5.0;
/// How fast the arrow keys turn the view, in degrees a second. Looking up and down is half as fast.
const TURN_SPEED: f32 = 140.0;
/// How fast a held `+` or `-` zooms, in wheel notches a second.
const ZOOM_SPEED: f32 = 8.0;
/// How much a notch adds to the logarithm of a zoom.
const ZOOM_PER_NOTCH: f32 = 0.2;

/// The keyboard and the mouse during one frame. It comes from [`Viewer::input`](crate::window::Viewer::input).
#[derive(Clone, Debug, Default)]
pub struct Input {
    pub(super) mouse: MouseState,
    /// The length of this frame.
    seconds: f32,
    /// The keys that are down.
    held: Vec<HeldKey>,
    /// The keys that went down in this frame.
    pressed: Vec<Key>,
    /// The same keys, and also the auto-repeats of held ones.
    taps: Vec<Key>,
    /// The presses that arrived only as characters. They have no release event, so they never count as held.
    typed: Vec<Key>,
    /// For each button that is down, how many pixels the pointer has moved since it was pressed.
    travel: [Option<f32>; 2],
    /// For each button, whether it was clicked in this frame.
    clicks: [bool; 2],
    /// How far the captured mouse moved in this frame, or else how far the pointer was dragged.
    motion: Vec2,
    /// The pointer's position, in window pixels from the top left.
    pointer: Vec2,
    /// How many notches the wheel turned in this frame.
    wheel: f32,
}

/// A key that is down.
#[derive(Clone, Copy, Debug)]
struct HeldKey {
    key: Key,
    /// How long the key has been down.
    seconds: f32,
    /// Whether the key went down in this frame, and so has not been down for the whole of it.
    is_new: bool,
}

impl Input {
    /// Whether a key or a button is down. One that was tapped within this frame counts too.
    #[doc(alias = "is_down")]
    pub fn held(&self, key: impl Into<Key>) -> bool {
        let key = key.into().normalised();
        self.is_down(key) || self.pressed(key)
    }

    /// Whether a key or a button went down during this frame. The click that [captures](Input::just_captured) the mouse
    /// does not count.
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

    /// Whether the click that captures the mouse came during this frame. A title screen can start the game on it.
    pub fn just_captured(&self) -> bool {
        self.mouse.was_just_captured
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
        let pointer = if self.mouse.is_captured { self.mouse.centre } else { self.pointer };
        pointer.into()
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
        let mouse_degrees = self.motion * self.mouse.degrees_per_unit;
        let key_degrees = TURN_SPEED * self.seconds;
        let jump = self.held(' ');
        let crouch = self.held(Key::Ctrl) || self.held('X');
        Controls {
            forward: self.axis(&[Key::Char('W'), Key::Up], &[Key::Char('S'), Key::Down]),
            right: self.axis(&[Key::Char('D'), Key::Char('.')], &[Key::Char('A'), Key::Char(',')]),
            up: direction(jump, crouch),
            turn: self.axis(&[Key::Left], &[Key::Right]) * key_degrees - mouse_degrees.x,
            look: self.axis(&[Key::PageUp], &[Key::PageDown]) * key_degrees / 2.0 - mouse_degrees.y,
            run: self.held(Key::Shift),
            press: self.pressed('E'),
            jump,
            crouch,
        }
    }

    /// Starts a new frame, `seconds` after the last, with the events that came in between.
    pub(super) fn update(&mut self, events: impl IntoIterator<Item = Event>, seconds: f32) {
        self.seconds = seconds;
        self.pressed.clear();
        self.taps.clear();
        self.typed.clear();
        self.clicks = [false; 2];
        self.motion = Vec2::ZERO;
        self.wheel = 0.0;

        for event in events {
            self.handle(event);
        }
        self.repeat_held_keys();
        self.wheel = clamp_or(self.wheel, -1.0..=1.0, 0.0);
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Key(key, is_down) => self.handle_key(key.normalised(), is_down),
            Event::Typed(character) => self.handle_character(character),
            Event::Button(button, is_down) => self.handle_button(button, is_down),
            Event::Pointer(pointer) => self.handle_pointer(pointer.into()),
            Event::Motion(motion) => self.handle_motion(motion.into()),
            Event::Wheel(notches) => self.wheel += notches,
            Event::FocusLost => {
                self.held.clear();
                self.travel = [None; 2];
                self.mouse.is_captured = false;
            }
        }
    }

    fn handle_key(&mut self, key: Key, is_down: bool) {
        if !is_down {
            self.held.retain(|held| held.key != key);
        } else if !self.is_down(key) {
            self.held.push(HeldKey { key, seconds: 0.0, is_new: true });
            self.press(key);
        }
    }

    /// On a German keyboard `+` has no [`Key`], and on a French one the digits have none. Their characters stand in.
    fn handle_character(&mut self, character: char) {
        let key = Key::Char(character);
        let may_lack_key = matches!(character, '+' | '-' | '0'..='9');
        if may_lack_key && !self.is_down(key) {
            self.typed.push(key);
            self.press(key);
        }
    }

    fn handle_button(&mut self, button: Button, is_down: bool) {
        let index = button as usize;
        if is_down {
            self.travel[index] = Some(0.0);
        } else if let Some(travel) = self.travel[index].take()
            && travel <= CLICK_TOLERANCE
        {
            self.clicks[index] = true;
        }

        let will_capture = button == Button::Left && self.mouse.awaits_click;
        self.handle_key(Key::Mouse(button), is_down && !will_capture);
    }

    fn handle_pointer(&mut self, pointer: Vec2) {
        if self.mouse.is_captured || !pointer.is_finite() {
            return;
        }
        let step = pointer - self.pointer;
        self.pointer = pointer;

        let mut is_dragging = false;
        for travel in self.travel.iter_mut().flatten() {
            *travel += step.length();
            is_dragging |= *travel > CLICK_TOLERANCE;
        }
        if is_dragging {
            self.motion += step;
        }
    }

    fn handle_motion(&mut self, motion: Vec2) {
        if self.mouse.is_captured && motion.is_finite() {
            self.motion += motion;
        }
    }

    /// Adds a tap for each auto-repeat that falls in this frame.
    fn repeat_held_keys(&mut self) {
        for held in &mut self.held {
            if held.is_new {
                held.is_new = false;
                continue;
            }
            let repeats_before = repeat_count(held.seconds);
            held.seconds += self.seconds;
            for _ in repeats_before..repeat_count(held.seconds) {
                self.taps.push(held.key);
            }
        }
    }

    fn press(&mut self, key: Key) {
        self.pressed.push(key);
        self.taps.push(key);
    }

    fn is_down(&self, key: Key) -> bool {
        self.held.iter().any(|held| held.key == key)
    }

    /// How many times a key was pressed, or repeated by being held.
    pub(super) fn taps(&self, key: Key) -> isize {
        self.taps.iter().filter(|&&tap| tap == key).count() as isize
    }

    /// How many more times one key was tapped than its opposite.
    pub(super) fn net_taps(&self, key: Key, opposite: Key) -> isize {
        self.taps(key) - self.taps(opposite)
    }

    /// Whether no key is down and the mouse is not in use.
    pub(super) fn is_idle(&self) -> bool {
        let is_mouse_idle = self.travel == [None; 2] && self.wheel == 0.0 && self.motion == Vec2::ZERO;
        self.held.is_empty() && self.taps.is_empty() && is_mouse_idle
    }

    pub(crate) fn clicked(&self, button: Button) -> bool {
        self.clicks[button as usize]
    }

    /// The [`direction`] that two opposite sets of keys ask for.
    fn axis(&self, more_keys: &[Key], less_keys: &[Key]) -> f32 {
        let wants_more = more_keys.iter().any(|&key| self.held(key));
        let wants_less = less_keys.iter().any(|&key| self.held(key));
        direction(wants_more, wants_less)
    }

    /// The zoom input from the wheel and the `+` and `-` keys, in wheel notches.
    pub(super) fn zoom(&self) -> f32 {
        let plus = Key::Char('+');
        let minus = Key::Char('-');
        let by_typing = direction(self.typed.contains(&plus), self.typed.contains(&minus));
        let by_holding = self.axis(&[plus], &[minus]) * ZOOM_SPEED * self.seconds;
        self.wheel + by_typing + by_holding
    }
}

/// How many times larger a picture gets for this many notches of the wheel.
pub(super) fn zoom_factor(notches: f32) -> f32 {
    (notches * ZOOM_PER_NOTCH).exp()
}

/// 1 for more, -1 for less, and 0 for both or neither.
fn direction(wants_more: bool, wants_less: bool) -> f32 {
    match (wants_more, wants_less) {
        (true, false) => 1.0,
        (false, true) => -1.0,
        _ => 0.0,
    }
}

/// How many times a key has repeated once it has been down for this long.
fn repeat_count(seconds: f32) -> usize {
    let repeating_seconds = (seconds - REPEAT_DELAY).max(0.0);
    (repeating_seconds * REPEATS_PER_SECOND).ceil() as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_or_a_click_within_one_frame_counts_once() {
        let mut input = Input::default();
        let events = [
            Event::Key(Key::Char('1'), true),
            Event::Typed('1'),
            Event::Key(Key::Char('1'), false),
            Event::Button(Button::Left, true),
            Event::Button(Button::Left, false),
        ];
        input.update(events, 0.1);
        assert_eq!(input.taps(Key::Char('1')), 1);
        assert!(input.clicked(Button::Left));

        input.update([], 0.1);
        assert!(input.is_idle() && !input.clicked(Button::Left));
    }

    #[test]
    fn characters_stand_in_for_keys_that_a_layout_lacks() {
        let mut input = Input::default();
        input.update("+7w".chars().map(Event::Typed), 0.0);
        assert_eq!(input.zoom(), 1.0);
        assert!(input.pressed('7'));
        assert!(!input.pressed('w'));
    }

    #[test]
    fn a_held_key_repeats_until_the_focus_goes() {
        let mut input = Input::default();
        let mut taps = 0;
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
        input.mouse.awaits_click = true;
        input.mouse.degrees_per_unit = Vec2::new(0.5, -0.5);
        let events = [Event::Motion([10.0, 4.0]), Event::Button(Button::Left, true)];
        input.update(events, 0.1);
        assert_eq!(input.controls(), Controls::default());
        assert!(!input.held(Button::Left));

        input.mouse.is_captured = true;
        input.mouse.awaits_click = false;
        input.update(events, 0.1);
        assert_eq!(input.controls().turn, -5.0);
        assert_eq!(input.controls().look, 2.0);
        assert!(input.pressed(Button::Left));

        input.update([Event::FocusLost], 0.1);
        assert!(!input.is_mouse_captured() && !input.held(Button::Left));
    }
}
