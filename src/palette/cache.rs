//! Remembering the index that a search found for a colour, since a picture has most of its colours many times.

use super::rgb::Pixel;

/// The cache has two to the power of this many slots.
const SLOT_BITS: u32 = 15;

/// A direct-mapped cache: each pixel has one slot, by its hash, and takes that over from any other pixel.
pub struct IndexCache {
    slots: Vec<Option<CachedIndex>>,
}

#[derive(Clone, Copy)]
struct CachedIndex {
    pixel: Pixel,
    index: u8,
}

impl IndexCache {
    pub fn new() -> Self {
        Self { slots: vec![None; 1 << SLOT_BITS] }
    }

    /// The index that was last stored for a pixel, unless another pixel has taken its slot.
    #[inline]
    pub fn get(&self, pixel: Pixel) -> Option<u8> {
        let cached = self.slots[slot_of(pixel)]?;
        if cached.pixel == pixel { Some(cached.index) } else { None }
    }

    #[inline]
    pub fn insert(&mut self, pixel: Pixel, index: u8) {
        self.slots[slot_of(pixel)] = Some(CachedIndex { pixel, index });
    }
}

#[inline]
fn slot_of(pixel: Pixel) -> usize {
    /// 2³² over the golden ratio. Multiplying by it spreads neighbouring numbers far apart.
    const MULTIPLIER: u32 = 0x9e37_79b9;
    (pixel.wrapping_mul(MULTIPLIER) >> (u32::BITS - SLOT_BITS)) as usize
}
