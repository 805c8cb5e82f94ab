//! A copy of a strip for the loops of the tuned kernels.

use crate::frame::strip::Strip;

impl Strip<'_> {
    /// The same strip by value, so that a loop can keep its parts in registers.
    #[inline(always)]
    pub fn borrowed(&mut self) -> Strip<'_> {
        // With equal lengths, one bounds check serves both slices.
        let length = self.pixels.len().min(self.z_buffer.len());
        Strip {
            columns: self.columns.clone(),
            height: self.height,
            pitch: self.pitch,
            pixels: &mut self.pixels[..length],
            is_true_colour: self.is_true_colour,
            colours: &mut self.colours[..length],
            z_buffer: &mut self.z_buffer[..length],
            overrides: self.overrides,
            trace: self.trace,
        }
    }
}
