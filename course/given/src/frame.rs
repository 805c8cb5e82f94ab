//! One frame, as the window, the pictures and the race draw it.

use crate::screen::{Camera, Draw, Screen};
use crate::world::World;

pub const WIDTH: usize = 320;
pub const HEIGHT: usize = 200;

/// Runs a week's `draw` on a new screen.
pub fn draw_frame(draw: Draw, world: &World, camera: &Camera) -> Screen {
    let mut screen = Screen::new(WIDTH, HEIGHT);
    draw(&mut screen, world, camera);
    screen
}
