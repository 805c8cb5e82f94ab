//! Bricks: the octree's leaves, of 4x4x4 cells.
//!
//! Near the bottom of a tree, pointers would take more space than the voxels. So the last two levels are one 64-bit
//! mask and as few colour bytes as possible. Cells are numbered in Morton order (Z-order), which makes each byte of the
//! mask one 2x2x2 cube.

use glam::{IVec3, UVec3};

use crate::math::set_bits;

/// A brick's side in cells.
pub const SIDE: u32 = 4;

/// The length in words of a brick in [`Form::Raw`], which is the longest.
pub const RAW_WORDS: usize = 16;

/// The length in words of a brick in [`Form::TwoColours`].
const TWO_COLOURS_WORDS: usize = 3;

/// The length of a mask in bytes. The colours come after it.
const MASK_BYTES: usize = 8;

/// A colour for each cell; 0 is empty.
pub type Cells = [u8; 64];

/// The Morton code of a cell within its brick: the high bits of its coordinates as `zyx`, then the low bits as `zyx`.
#[inline]
pub fn number(cell: UVec3) -> usize {
    // This moves a coordinate's two bits to places 0 and 3.
    let spread = |coordinate: u32| (coordinate & 1) | ((coordinate & 2) << 2);
    (spread(cell.x) | (spread(cell.y) << 1) | (spread(cell.z) << 2)) as usize
}

/// The inverse of [`number`].
#[inline]
pub fn place(number: usize) -> UVec3 {
    let gather = |bits: usize| ((bits & 1) | ((bits >> 2) & 2)) as u32;
    UVec3::new(gather(number), gather(number >> 1), gather(number >> 2))
}

/// Moves a brick's `mask` so that each cell gets the bit of its neighbour in a `direction` along an axis. `next_mask`
/// belongs to the next brick in that direction.
pub fn neighbours(mask: u64, next_mask: u64, direction: IVec3) -> u64 {
    /// For each axis, the cells whose coordinate is 0.
    const FIRST_LAYERS: [u64; 3] = [0x0055_0055_0055_0055, 0x0000_3333_0000_3333, 0x0000_0000_0f0f_0f0f];
    let axis = direction.abs().max_position();
    let shift_of = |layer: u32| number(UVec3::AXES[axis] * layer);

    let mut moved = 0;
    for layer in 0..SIDE {
        let neighbour = layer.wrapping_add_signed(direction[axis]);
        let source = if neighbour < SIDE { mask } else { next_mask };
        let bits = (source >> shift_of(neighbour % SIDE)) & FIRST_LAYERS[axis];
        moved |= bits << shift_of(layer);
    }
    moved
}

/// How a brick is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A mask, then the colour of its clear bits and that of its set bits: 12 bytes.
    TwoColours,
    /// A mask of the solid cells, and a byte for each of them.
    Packed,
    /// A byte for every cell.
    Raw,
}

/// Encodes cells that are not all the same in the smallest form. Returns that form, and its length in words.
pub fn encode(cells: &Cells, words: &mut [u32; RAW_WORDS]) -> (Form, usize) {
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(words);
    let highest = cells.iter().copied().max().unwrap_or(0);
    let lowest = cells.iter().copied().min().unwrap_or(0);
    let is_highest = mask_where(cells, |cell| cell == highest);
    let is_lowest = mask_where(cells, |cell| cell == lowest);
    if is_highest | is_lowest == u64::MAX {
        bytes[..MASK_BYTES].copy_from_slice(&is_highest.to_le_bytes());
        bytes[MASK_BYTES..][..4].copy_from_slice(&[lowest, highest, 0, 0]);
        return (Form::TwoColours, TWO_COLOURS_WORDS);
    }

    let solid = mask_where(cells, |cell| cell != 0);
    if packed_words(solid) >= RAW_WORDS {
        bytes.copy_from_slice(cells);
        return (Form::Raw, RAW_WORDS);
    }

    bytes[..MASK_BYTES].copy_from_slice(&solid.to_le_bytes());
    let solid_cells = cells.iter().filter(|&&cell| cell != 0);
    for (byte, &cell) in bytes[MASK_BYTES..].iter_mut().zip(solid_cells) {
        *byte = cell;
    }
    (Form::Packed, packed_words(solid))
}

/// The length in words of a brick in [`Form::Packed`] with this mask.
fn packed_words(solid: u64) -> usize {
    (MASK_BYTES + solid.count_ones() as usize).div_ceil(4)
}

/// A bit for each cell of whose colour a condition `holds`. It goes through bytes, so that the compiler can vectorise it.
#[inline(always)]
fn mask_where(cells: &Cells, holds: impl Fn(u8) -> bool) -> u64 {
    let mut flags = [0; 64];
    for (flag, &cell) in flags.iter_mut().zip(cells) {
        *flag = u8::from(holds(cell));
    }
    let (octants, _) = flags.as_chunks::<8>();
    let mut mask = 0;
    for &octant in octants.iter().rev() {
        mask = (mask << 8) | u64::from(lowest_bits(u64::from_le_bytes(octant)));
    }
    mask
}

/// A stored brick.
#[derive(Clone, Copy)]
pub struct Brick<'a> {
    pub form: Form,
    /// The pool, from the brick's first byte onwards.
    pub bytes: &'a [u8],
}

impl Brick<'_> {
    /// The mask of a brick that is not raw.
    #[inline(always)]
    fn stored_mask(self) -> u64 {
        let (masks, _) = self.bytes.as_chunks::<MASK_BYTES>();
        u64::from_le_bytes(masks[0])
    }

    /// A bit for each cell that is not empty.
    #[inline(always)]
    pub fn solid(self) -> u64 {
        match self.form {
            // If even the lower of the two colours is not empty, every cell is solid.
            Form::TwoColours if self.bytes[MASK_BYTES] != 0 => u64::MAX,
            Form::TwoColours | Form::Packed => self.stored_mask(),
            Form::Raw => {
                let (bricks, _) = self.bytes.as_chunks::<64>();
                mask_where(&bricks[0], |cell| cell != 0)
            }
        }
    }

    /// The colour of the cell with this [`number`].
    #[inline(always)]
    pub fn colour(self, number: usize) -> u8 {
        match self.form {
            Form::TwoColours => {
                let bit = (self.stored_mask() >> number) & 1;
                self.bytes[MASK_BYTES + bit as usize]
            }
            Form::Packed if (self.stored_mask() >> number) & 1 == 0 => 0,
            Form::Packed => {
                // The shift drops the bits of the later cells, so this cell is the last that is counted.
                let solid_so_far = (self.stored_mask() << (63 - number)).count_ones() as usize;
                self.bytes[MASK_BYTES - 1 + solid_so_far]
            }
            Form::Raw => self.bytes[number],
        }
    }

    pub fn cells(self) -> Cells {
        let mut cells = [0; 64];
        match self.form {
            Form::TwoColours => {
                cells.fill(self.bytes[MASK_BYTES]);
                for number in set_bits(self.stored_mask()) {
                    cells[number] = self.bytes[MASK_BYTES + 1];
                }
            }
            Form::Packed => {
                for (number, &colour) in set_bits(self.stored_mask()).zip(&self.bytes[MASK_BYTES..]) {
                    cells[number] = colour;
                }
            }
            Form::Raw => cells.copy_from_slice(&self.bytes[..64]),
        }
        cells
    }

    /// The brick's length in words.
    pub fn words(self) -> usize {
        match self.form {
            Form::TwoColours => TWO_COLOURS_WORDS,
            Form::Packed => packed_words(self.stored_mask()),
            Form::Raw => RAW_WORDS,
        }
    }
}

/// A bit for each 2x2x2 octant of a mask that has any bit set.
#[inline]
pub fn occupied(mask: [u8; 8]) -> u8 {
    const LOW_SEVEN_BITS: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    const LOWEST_BITS: u64 = 0x0101_0101_0101_0101;
    let mask = u64::from_le_bytes(mask);
    // The sum carries into a byte's top bit if any of its low seven bits is set.
    let top_bits = ((mask & LOW_SEVEN_BITS) + LOW_SEVEN_BITS) | mask;
    lowest_bits((top_bits >> 7) & LOWEST_BITS)
}

/// Packs eight bytes, each 0 or 1, into eight bits. The multiplication shifts them all into the top byte.
#[inline]
fn lowest_bits(flags: u64) -> u8 {
    (flags.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}
