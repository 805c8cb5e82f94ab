//! Camera path files, which have one pose per line.

use std::path::Path;

use super::error::{Error, excerpt};
use super::files::Files;
use super::text;
use crate::view::Camera;

/// The limit on a file's length, which is over ten hours of a recorded walk.
const MAX_BYTES: u64 = 64 << 20;
/// A pose is x, y, z, yaw and pitch.
const MAX_NUMBERS: usize = 5;

pub fn read(files: &dyn Files, path: &Path) -> Result<Vec<Camera>, Error> {
    let has_byte_past_limit = !files.read_part(path, MAX_BYTES, 1)?.is_empty();
    if has_byte_past_limit {
        return Err(Error::new(path, "is past the limit of 64 MiB for a camera path"));
    }
    parse(path, &text::decode(&files.read(path)?))
}

fn parse(path: &Path, text: &str) -> Result<Vec<Camera>, Error> {
    let mut cameras = Vec::new();
    for (line_number, line) in text::lines(text) {
        let line = line.split('#').next().unwrap_or_default().trim();
        if line.is_empty() {
            continue;
        }
        let Some(camera) = parse_pose(line) else {
            let cause = format!("`{}` is not a pose: expected the numbers x y z yaw pitch", excerpt(line));
            return Err(Error::on_line(path, line_number, cause));
        };
        cameras.push(camera);
    }
    if cameras.is_empty() {
        return Err(Error::new(path, "has no poses: expected lines of x y z yaw pitch"));
    }
    Ok(cameras)
}

/// Commas separate the numbers, as in `--pose`. If spaces or semicolons do, a comma is a decimal mark.
fn parse_pose(line: &str) -> Option<Camera> {
    let words = line.split([' ', '\t', ';']).map(|word| word.trim_end_matches(','));
    let mut words: Vec<&str> = words.filter(|word| !word.is_empty()).take(MAX_NUMBERS + 1).collect();
    if let [only_word] = words[..] {
        words = only_word.split(',').take(MAX_NUMBERS + 1).collect();
    }

    let numbers: Vec<f32> = words.into_iter().map(text::number).collect::<Option<_>>()?;
    match numbers[..] {
        [x, y, z, yaw] => Some(Camera::new([x, y, z], yaw)),
        [x, y, z, yaw, pitch] => Some(Camera { pitch, ..Camera::new([x, y, z], yaw) }),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn poses_read_however_they_are_separated() {
        let text = "# start\r\n1.5 2 3 4 5\n\n1.5,2,3,4,5\n1.5, 2, 3, 4, 5\n1,5;2;3;4;5 # end";
        let cameras = parse(Path::new("p"), text).unwrap();
        assert_eq!(cameras, [Camera { pitch: 5.0, ..Camera::new([1.5, 2.0, 3.0], 4.0) }; 4]);
    }

    #[test]
    fn a_bad_line_is_named() {
        let error = parse(Path::new("p.txt"), "0 0 0 0\n0 nan 0 0").unwrap_err().to_string();
        assert!(error.starts_with("p.txt: line 2: `0 nan 0 0` is not a pose"), "{error}");
    }
}
