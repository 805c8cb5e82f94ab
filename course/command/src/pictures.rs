//! Saves the pictures of a mark in the student's `target/marks`.

use std::fs;
use std::path::Path;

use crate::files::{Outcome, in_file};
use crate::mark::Mark;

/// The size of a picture from the checks, in pixels.
const WIDTH: usize = 320;
const HEIGHT: usize = 200;
/// Each pixel is saved as a square of this side.
const ZOOM: usize = 2;
/// The colour of a pixel that differs.
const PINK: [u8; 3] = [255, 64, 192];

const FOLDER: &str = "target/marks";

/// Saves the student's picture. After a failure it also saves the expected one, and where the two differ.
/// Returns the names of the files.
pub fn save(student_folder: &Path, mark: &Mark) -> Outcome<Vec<String>> {
    let yours = whole_picture(&mark.students_picture);
    let expected = if mark.passed() { None } else { whole_picture(&mark.expected_picture) };
    let difference = match (expected, yours) {
        (Some(expected), Some(yours)) if expected != yours => Some(difference(expected, yours)),
        _ => None,
    };

    let mut names = Vec::new();
    for (kind, picture) in [("yours", yours), ("expected", expected), ("difference", difference.as_deref())] {
        let name = format!("{FOLDER}/{}-{kind}.png", mark.week);
        let path = student_folder.join(&name);
        // A picture from an earlier run would mislead.
        let _ = fs::remove_file(&path);
        if let Some(pixels) = picture {
            let png = to_png(pixels)?;
            fs::create_dir_all(student_folder.join(FOLDER)).map_err(in_file(&path))?;
            fs::write(&path, png).map_err(in_file(&path))?;
            names.push(name);
        }
    }
    Ok(names)
}

/// The pixels of a picture, unless it is missing or a student's `draw` changed its size.
fn whole_picture(bytes: &Option<Vec<u8>>) -> Option<&[[u8; 3]]> {
    let (pixels, _) = bytes.as_ref()?.as_chunks();
    if pixels.len() == WIDTH * HEIGHT { Some(pixels) } else { None }
}

/// The pixels that differ in pink, and the others dimmed.
fn difference(expected: &[[u8; 3]], yours: &[[u8; 3]]) -> Vec<[u8; 3]> {
    let mut pixels = Vec::new();
    for (expected_pixel, your_pixel) in expected.iter().zip(yours) {
        if expected_pixel == your_pixel {
            pixels.push(expected_pixel.map(|channel| channel / 4));
        } else {
            pixels.push(PINK);
        }
    }
    pixels
}

fn to_png(pixels: &[[u8; 3]]) -> Outcome<Vec<u8>> {
    let mut zoomed = Vec::new();
    for y in 0..HEIGHT * ZOOM {
        for x in 0..WIDTH * ZOOM {
            zoomed.extend(pixels[y / ZOOM * WIDTH + x / ZOOM]);
        }
    }

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, (WIDTH * ZOOM) as u32, (HEIGHT * ZOOM) as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&zoomed)?;
    writer.finish()?;
    Ok(file)
}
