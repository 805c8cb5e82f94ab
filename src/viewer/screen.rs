//! Scaling a frame to fit the window.

use glam::{USizeVec2, Vec2};

use crate::frame::Frame;

/// Where the frame lies in the window. All of it is in window pixels.
#[derive(Clone, Copy, Default)]
pub struct Screen {
    size: USizeVec2,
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
        let (frame, size) = (
            USizeVec2::from(frame_size).max(USizeVec2::ONE),
            USizeVec2::from(window_size).max(USizeVec2::ONE),
        );
        let extent = match (size / frame).min_element() {
            whole @ 2.. => frame * whole,
            _ => USizeVec2::new(size.y * frame.x / frame.y, size.x * frame.y / frame.x)
                .clamp(USizeVec2::ONE, size),
        };
        Self { size, corner: (size - extent) / 2, extent, scale: extent.x as f32 / frame.x as f32 }
    }

    pub fn size(&self) -> USizeVec2 {
        self.size
    }

    /// Fills the window's pixels with the frame, by nearest-neighbour sampling, and with black around it.
    pub fn show(&self, frame: &Frame, pixels: &mut [u32]) {
        let Self { size, corner, extent, .. } = *self;
        let columns = Vec::from_iter((0..extent.x).map(|x| x * frame.width / extent.x));
        // Each row of the frame is scaled once, and then copied to all the rows of the window that show it.
        let (mut scaled, mut scaled_row) = (vec![0; size.x], None);
        for (y, row) in pixels.chunks_exact_mut(size.x).enumerate() {
            let Some(y) = y.checked_sub(corner.y).filter(|&y| y < extent.y) else {
                row.fill(0);
                continue;
            };
            let wanted = y * frame.height / extent.y;
            if scaled_row.replace(wanted) != Some(wanted) {
                let source = &frame.pixels()[wanted * frame.width..];
                scaled[corner.x..].iter_mut().zip(&columns).for_each(|(pixel, &x)| *pixel = source[x]);
            }
            row.copy_from_slice(&scaled);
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
        let (mut frame, mut pixels) = (Frame::new(2, 1).unwrap(), [9; 12]);
        frame.parts().0.copy_from_slice(&[1, 2]);
        let screen = Screen::new([2, 1], [6, 2]);
        screen.show(&frame, &mut pixels);
        assert_eq!(pixels, [0, 1, 1, 2, 2, 0, 0, 1, 1, 2, 2, 0]);
        assert_eq!(screen.to_frame(Vec2::new(3.0, 1.0)), Vec2::new(1.0, 0.5));
        Screen::new([2, 1], [2, 3]).show(&frame, &mut pixels[..6]);
        assert_eq!(pixels[..6], [0, 0, 1, 2, 0, 0]);
        assert_eq!(Screen::new([320, 200], [1920, 1080]).extent, USizeVec2::new(1600, 1000));
    }
}
