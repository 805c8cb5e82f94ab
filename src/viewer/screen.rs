//! Scaling a frame to fit the window.

use glam::{USizeVec2, Vec2};

use crate::frame::Frame;

/// Where the frame lies in the window. All of it is in window pixels.
#[derive(Clone, Copy, Default)]
pub struct Screen {
    /// The size of the window.
    size: USizeVec2,
    /// The top left corner of the scaled frame.
    corner: USizeVec2,
    /// The size of the scaled frame.
    extent: USizeVec2,
    /// The width of one pixel of the frame.
    scale: f32,
}

impl Screen {
    /// Keeps the frame's aspect ratio. If the frame fits twice or more, it is enlarged by a whole number, so that all
    /// its pixels have one size.
    pub fn new(frame_size: [usize; 2], window_size: [usize; 2]) -> Self {
        let frame = USizeVec2::from(frame_size).max(USizeVec2::ONE);
        let window = USizeVec2::from(window_size).max(USizeVec2::ONE);

        let whole_scale = (window / frame).min_element();
        let extent = if whole_scale >= 2 {
            frame * whole_scale
        } else {
            let width_at_full_height = window.y * frame.x / frame.y;
            let height_at_full_width = window.x * frame.y / frame.x;
            USizeVec2::new(width_at_full_height, height_at_full_width).clamp(USizeVec2::ONE, window)
        };

        let corner = (window - extent) / 2;
        let scale = extent.x as f32 / frame.x as f32;
        Self { size: window, corner, extent, scale }
    }

    /// The size of the window.
    pub fn size(&self) -> USizeVec2 {
        self.size
    }

    /// Fills the window's pixels with the frame, by nearest-neighbour sampling, and with black around it.
    pub fn show(&self, frame: &Frame, pixels: &mut [u32]) {
        let Self { size, corner, extent, .. } = *self;
        let covered_rows = corner.y..corner.y + extent.y;
        let source_columns: Vec<usize> = (0..extent.x).map(|x| x * frame.width / extent.x).collect();

        // Each row of the frame is scaled once, and then copied to all the rows of the window that show it.
        let mut scaled_row = vec![0; size.x];
        let mut last_source_y = None;
        for (y, row) in pixels.chunks_exact_mut(size.x).enumerate() {
            if !covered_rows.contains(&y) {
                row.fill(0);
                continue;
            }
            let source_y = (y - corner.y) * frame.height / extent.y;
            if last_source_y != Some(source_y) {
                let source_row = &frame.pixels()[source_y * frame.width..];
                for (pixel, &source_x) in scaled_row[corner.x..].iter_mut().zip(&source_columns) {
                    *pixel = source_row[source_x];
                }
                last_source_y = Some(source_y);
            }
            row.copy_from_slice(&scaled_row);
        }
    }

    /// Converts window pixels to frame pixels.
    pub fn to_frame(self, point: Vec2) -> Vec2 {
        (point - self.corner.as_vec2()) / self.scale.max(f32::MIN_POSITIVE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_is_enlarged_in_blocks_between_black_bars() {
        let mut frame = Frame::new(2, 1).unwrap();
        frame.parts().0.copy_from_slice(&[1, 2]);
        let mut pixels = [9; 12];

        let screen = Screen::new([2, 1], [6, 2]);
        screen.show(&frame, &mut pixels);
        assert_eq!(pixels, [0, 1, 1, 2, 2, 0, 0, 1, 1, 2, 2, 0]);
        assert_eq!(screen.to_frame(Vec2::new(3.0, 1.0)), Vec2::new(1.0, 0.5));

        Screen::new([2, 1], [2, 3]).show(&frame, &mut pixels[..6]);
        assert_eq!(pixels[..6], [0, 0, 1, 2, 0, 0]);
        assert_eq!(Screen::new([320, 200], [1920, 1080]).extent, USizeVec2::new(1600, 1000));
    }
}
