//! A bounds-checked reader of little-endian binary data.

/// An error message without a location. The caller adds the file and the position in it.
pub type Cause = String;

/// Fails unless the bytes that are `left` are as many as are `needed`.
pub fn check_length(needed: u64, left: u64) -> Result<(), Cause> {
    if needed > left { Err(cut_short(needed, left)) } else { Ok(()) }
}

fn cut_short(needed: u64, left: u64) -> Cause {
    format!("it is cut short: {needed} bytes are needed, and {left} are left")
}

/// The bytes that have not been read yet.
#[derive(Clone, Copy)]
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn take(&mut self, count: usize) -> Result<&'a [u8], Cause> {
        let left = self.0.len();
        self.0.split_off(..count).ok_or_else(|| cut_short(count as u64, left as u64))
    }

    /// Reads `count` records of `SIZE` bytes each.
    pub fn records<const SIZE: usize>(&mut self, count: usize) -> Result<&'a [[u8; SIZE]], Cause> {
        let bytes = self.take(count.saturating_mul(SIZE))?;
        Ok(bytes.as_chunks().0)
    }

    pub fn array<const SIZE: usize>(&mut self) -> Result<[u8; SIZE], Cause> {
        Ok(self.records(1)?[0])
    }

    pub fn i16(&mut self) -> Result<i16, Cause> {
        self.array().map(i16::from_le_bytes)
    }

    pub fn u16(&mut self) -> Result<u16, Cause> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn f32(&mut self) -> Result<f32, Cause> {
        self.array().map(f32::from_le_bytes)
    }

    pub fn i32(&mut self) -> Result<i32, Cause> {
        self.array().map(i32::from_le_bytes)
    }

    /// Reads a 32-bit count, length or offset, which must not be negative.
    pub fn size(&mut self) -> Result<usize, Cause> {
        let size = self.i32()?;
        size.try_into().map_err(|_| format!("a size is negative ({size})"))
    }

    /// A reader that starts `offset` bytes further on.
    pub fn at(mut self, offset: usize) -> Result<Self, Cause> {
        self.take(offset)?;
        Ok(self)
    }
}
