//! Bricks: the octree's leaves, of 4x4x4 cells.
//!
//! Near the bottom of a tree, pointers would take more space than the voxels. So the last two levels are one 64-bit
//! mask and as few colour bytes as possible. Cells are numbered in Morton order (Z-order), which makes each byte of the
//! mask one 2x2x2 cube.

use glam::UVec3;

pub const SIDE: u32 = 4;

/// A colour for each cell; 0 is empty.
pub type Cells = [u8; 64];

/// The Morton code of a cell within its brick: the high bits of its coordinates as `zyx`, then the low bits as `zyx`.
#[inline]
pub fn number(cell: UVec3) -> usize {
    let spread = |at: u32| (at & 1) | (at & 2) << 2;
    (spread(cell.x) | spread(cell.y) << 1 | spread(cell.z) << 2) as usize
}

/// The inverse of [`number`].
#[inline]
pub fn place(number: usize) -> UVec3 {
    let gather = |bits: usize| ((bits & 1) | (bits >> 2 & 2)) as u32;
    UVec3::new(gather(number), gather(number >> 1), gather(number >> 2))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A mask, and the colours for its set and clear bits: 12 bytes.
    TwoColours,
    /// A mask of the solid cells, and a byte for each of them.
    Packed,
    /// A byte for every cell.
    Raw,
}

/// Encodes cells that are not all the same in the smallest form. Returns that form, and its length in words.
pub fn encode(cells: &Cells, words: &mut [u32; 16]) -> (Form, usize) {
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(words);
    let highest = cells.iter().copied().max().unwrap_or(0);
    let lowest = cells.iter().copied().min().unwrap_or(0);
    let is_highest = mask_where(cells, |cell| cell == highest);
    if is_highest | mask_where(cells, |cell| cell == lowest) == u64::MAX {
        bytes[..8].copy_from_slice(&is_highest.to_le_bytes());
        bytes[8..12].copy_from_slice(&[lowest, highest, 0, 0]);
        return (Form::TwoColours, 3);
    }
    let solid = mask_where(cells, |cell| cell != 0);
    let length = 2 + (solid.count_ones() as usize).div_ceil(4);
    if length >= 16 {
        bytes.copy_from_slice(cells);
        return (Form::Raw, 16);
    }
    bytes[..8].copy_from_slice(&solid.to_le_bytes());
    bytes[8..].iter_mut().zip(cells.iter().filter(|&&cell| cell != 0)).for_each(|(byte, &cell)| *byte = cell);
    (Form::Packed, length)
}

#[inline(always)]
fn mask_where(cells: &Cells, holds: impl Fn(u8) -> bool) -> u64 {
    let mut flags = [0; 64];
    flags.iter_mut().zip(cells).for_each(|(flag, &cell)| *flag = u8::from(holds(cell)));
    let octants = flags.as_chunks().0.iter().rev();
    octants.fold(0, |mask, &eight| mask << 8 | u64::from(lowest_bits(u64::from_le_bytes(eight))))
}

/// A stored brick.
#[derive(Clone, Copy)]
pub struct Brick<'a> {
    pub form: Form,
    /// The pool, from the brick's first byte onwards.
    pub bytes: &'a [u8],
}

impl Brick<'_> {
    #[inline(always)]
    fn stored_mask(self) -> u64 {
        u64::from_le_bytes(self.bytes.as_chunks().0[0])
    }

    /// A bit for each cell that is not empty.
    #[inline(always)]
    pub fn solid(self) -> u64 {
        match self.form {
            Form::TwoColours if self.bytes[8] != 0 => u64::MAX,
            Form::TwoColours | Form::Packed => self.stored_mask(),
            Form::Raw => mask_where(&self.bytes.as_chunks().0[0], |cell| cell != 0),
        }
    }

    #[inline(always)]
    pub fn colour(self, number: usize) -> u8 {
        match self.form {
            Form::TwoColours => self.bytes[8 + (self.stored_mask() >> number & 1) as usize],
            Form::Packed if self.stored_mask() >> number & 1 == 0 => 0,
            Form::Packed => self.bytes[7 + (self.stored_mask() << (63 - number)).count_ones() as usize],
            Form::Raw => self.bytes[number],
        }
    }

    pub fn cells(self) -> Cells {
        std::array::from_fn(|number| self.colour(number))
    }

    pub fn words(self) -> usize {
        match self.form {
            Form::TwoColours => 3,
            Form::Packed => 2 + (self.stored_mask().count_ones() as usize).div_ceil(4),
            Form::Raw => 16,
        }
    }
}

/// A bit for each 2x2x2 octant of a mask that has any bit set.
#[inline(always)]
pub fn occupied(mask: [u8; 8]) -> u8 {
    const LOW_SEVEN: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    let mask = u64::from_le_bytes(mask);
    lowest_bits((((mask & LOW_SEVEN) + LOW_SEVEN) | mask) >> 7 & 0x0101_0101_0101_0101)
}

/// Packs eight bytes, each 0 or 1, into eight bits. The multiplication shifts them all into the top byte.
#[inline(always)]
fn lowest_bits(flags: u64) -> u8 {
    (flags.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}
