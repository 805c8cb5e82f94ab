//! The program that marks one week. The course's command builds it around a student's files.
//!
//! Its one argument is the seed. It leaves these files in the current folder:
//!
//! | File | Holds |
//! | --- | --- |
//! | `report` | Lines of a key, a tab and a value. The last value of each key counts |
//! | `expected`, `yours` | The answer's picture and the student's, as 320x200 pixels of red, green and blue |
//!
//! The keys `function`, `advice` and `cases` are written as it goes, so they are there even after a crash. At the end
//! comes `verdict`, which is `pass` or `fail`. A failure also has `case`, `expected`, `actual` and `hint`.

use given::{Draw, Screen};

use crate::marker::{Check, Marker};

/// Checks a week, and then draws its pictures.
pub fn main(week: usize, check: Check, students_draw: Draw) {
    let argument = std::env::args().nth(1).unwrap_or_default();
    let seed = argument.parse().expect("the argument is a seed");
    // The student's code could change the current folder.
    let folder = std::env::current_dir().expect("there is a current folder");
    // The report quotes a panic's message, so it need not be printed.
    std::panic::set_hook(Box::new(|_| {}));

    let mut marker = Marker::new(week, seed, Some(folder.join("report")));
    let verdict = check(&mut marker);
    marker.write("cases", &marker.cases.to_string());
    if let Err(failure) = verdict {
        marker.write("case", &failure.case);
        marker.write("expected", &failure.expected);
        marker.write("actual", &failure.actual);
        marker.write("hint", failure.hint);
        marker.write("verdict", "fail");
    } else {
        marker.write("verdict", "pass");
    }

    // A wrong answer may still hang or panic while it draws, so the pictures come last.
    for (name, draw) in [("expected", answers::DRAWS[week - 1]), ("yours", students_draw)] {
        let mut screen = Screen::new(320, 200);
        draw(&mut screen, &marker.world, &marker.camera);
        let rgb = answers::week01::to_rgb(&screen, &marker.world.palette);
        std::fs::write(folder.join(name), rgb).expect("a picture can be written");
    }
}
