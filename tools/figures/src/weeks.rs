//! The figures of the course's weeks: the right picture, and those of some typical mistakes.

use finesine::{Frame, Picture};
use given::{Screen, World};
use samples::{ANSWERS, MISTAKES, Sample};

use crate::output::{Outcome, WHITE, save};

const WIDTH: usize = 320;
const HEIGHT: usize = 200;
/// The space between two pictures, and around a caption.
const GAP: usize = 4;
const CAPTION_HEIGHT: usize = 8;

pub fn save_right_and_wrong(week: usize) -> Outcome<()> {
    let mut right = Frame::new(2 * WIDTH, 2 * HEIGHT)?;
    right.canvas().picture(&picture_of(&ANSWERS[week - 1])?, [0, 0], 2);
    save(&format!("week-{week:02}"), &right)?;

    let mut shown = Vec::new();
    for mistake in MISTAKES {
        if mistake.sample.week == week
            && let Some(caption) = mistake.caption
        {
            shown.push((picture_of(&mistake.sample)?, caption));
        }
    }
    let mut wrong = Frame::new((WIDTH + GAP) * shown.len() - GAP, HEIGHT + CAPTION_HEIGHT + 2 * GAP)?;
    let mut canvas = wrong.canvas();
    for (index, (picture, caption)) in shown.iter().enumerate() {
        let left = index * (WIDTH + GAP);
        canvas.picture(picture, [left as i32, 0], 1);
        canvas.text(caption, [(left + GAP) as i32, (HEIGHT + GAP) as i32], 1, WHITE);
    }
    save(&format!("week-{week:02}-wrong"), &wrong)
}

fn picture_of(sample: &Sample) -> Outcome<Picture> {
    let (world, camera) = World::for_week(sample.week);
    let mut screen = Screen::new(WIDTH, HEIGHT);
    (sample.draw)(&mut screen, &world, &camera);

    let picture = Picture::from_fn(WIDTH, HEIGHT, |[x, y]| {
        let index = screen.pixels[y * WIDTH + x];
        let [red, green, blue] = world.palette[usize::from(index)];
        [red, green, blue, 255]
    })?;
    Ok(picture)
}
