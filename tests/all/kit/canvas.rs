//! Fonts, parts of pictures and their pixels.

use finesine::{Canvas, Font, Picture};

use crate::support::assert_mentions;

/// Four by two pixels, whose blues count from 1.
fn numbered() -> Picture {
    Picture::from_fn(4, 2, |[x, y]| [0, 0, (1 + x + 4 * y) as u8, 255]).unwrap()
}

#[test]
fn a_pixel_can_be_read_only_inside_its_picture() {
    assert_eq!(numbered().pixel([3, 1]), Some([0, 0, 8, 255]));
    for outside in [[4, 0], [0, 2], [usize::MAX; 2]] {
        assert_eq!(numbered().pixel(outside), None);
    }
}

#[test]
fn a_part_of_a_picture_ends_where_the_picture_does() {
    let mut pixels = [0; 8];
    let mut canvas = Canvas::new(&mut pixels, 4).unwrap();
    canvas.picture_part(&numbered(), [2, 1], [usize::MAX; 2], [1, 0], 1);
    canvas.picture_part(&numbered(), [1, 0], [1, 1], [-1, 1], 2);
    canvas.picture_part(&numbered(), [usize::MAX; 2], [9, 9], [0, 0], 1);
    assert_eq!(pixels, [0, 7, 8, 0, 2, 0, 0, 0]);
}

#[test]
fn a_font_has_its_letters_row_by_row_and_takes_a_colour() {
    let font = Font::new(numbered(), [2, 1], "abcé").unwrap();
    let mut pixels = [0; 12];
    let mut canvas = Canvas::new(&mut pixels, 6).unwrap();
    canvas.text_in(&font, "é?a\nb", [0, 0], 1, 0xff_ff_ff);
    canvas.text_in(&font, "c", [4, 1], 1, 0x00_00_80);
    canvas.text_in(&font, "abc", [i32::MAX, i32::MIN], u16::MAX, 1);
    assert_eq!(pixels, [7, 8, 0, 0, 1, 2, 3, 4, 0, 0, 2, 3]);
}

#[test]
fn a_font_needs_a_cell_for_each_letter() {
    let error = Font::new(numbered(), [2, 1], "abcde").unwrap_err();
    assert_mentions(&error.to_string(), &["4 cells of 2x1", "5 letters"]);
    assert!(Font::new(numbered(), [0, 1], "").is_err());
}
