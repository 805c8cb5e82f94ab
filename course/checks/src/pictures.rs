//! Compares the student's picture with the answer's.

use given::Screen;

use crate::verdict::{Verdict, require};

/// Two depths match if they differ by no more than this part of themselves.
const DEPTH_TOLERANCE: f32 = 0.005;
/// Two pixels may be wrong in any picture, and one more for every so many that are drawn.
const PIXELS_FOR_EACH_WRONG_ONE: usize = 300;

/// A copy of a screen, after something has drawn on it.
pub fn drawn_on(screen: &Screen, draw: impl FnOnce(&mut Screen)) -> Screen {
    let mut copy = screen.clone();
    draw(&mut copy);
    copy
}

/// Compares colours and depths. Rounding may move an edge by a pixel, so a pixel may match any of its neighbours.
/// Colours may also differ by `slack` places in the palette.
pub fn same_picture(expected: &Screen, actual: &Screen, slack: u8) -> Verdict {
    let mut wrong = Vec::new();
    for index in 0..expected.width * expected.height {
        if !is_matched(actual, index, expected, slack) || !is_matched(expected, index, actual, slack) {
            wrong.push(index);
        }
    }
    let Some(&example) = wrong.get(wrong.len() / 2) else { return Ok(()) };

    let drawn = expected.pixels.iter().filter(|&&pixel| pixel != 0).count();
    let allowed = 2 + drawn / PIXELS_FOR_EACH_WRONG_ONE;
    require(wrong.len() <= allowed, describe(expected, example), || {
        format!("{}, and {} pixels are wrong", describe(actual, example), wrong.len())
    })
}

/// Whether `counterpart` has the colour and the depth of one pixel of `screen`, in the same place or beside it.
fn is_matched(screen: &Screen, index: usize, counterpart: &Screen, slack: u8) -> bool {
    let has_colour = |place: usize| counterpart.pixels[place].abs_diff(screen.pixels[index]) <= slack;
    // A depth can be infinite, so its inverse is compared.
    let has_depth = |place: usize| {
        let difference = screen.depths[index].recip() - counterpart.depths[place].recip();
        difference.abs() <= DEPTH_TOLERANCE / counterpart.depths[place]
    };
    if has_colour(index) && has_depth(index) {
        return true;
    }
    let places = neighbourhood(screen, index);
    places.iter().copied().any(has_colour) && places.iter().copied().any(has_depth)
}

/// The indices of a pixel and of those around it.
fn neighbourhood(screen: &Screen, index: usize) -> Vec<usize> {
    let column = index % screen.width;
    let row = index / screen.width;
    let mut indices = Vec::new();
    for y in row.saturating_sub(1)..screen.height.min(row + 2) {
        for x in column.saturating_sub(1)..screen.width.min(column + 2) {
            indices.push(y * screen.width + x);
        }
    }
    indices
}

fn describe(screen: &Screen, index: usize) -> String {
    let x = index % screen.width;
    let y = index / screen.width;
    format!("pixel ({x}, {y}) has colour {} at depth {}", screen.pixels[index], screen.depths[index])
}
