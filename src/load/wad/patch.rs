//! Doom's picture format: for each column, runs of opaque texels.

use glam::IVec2;

use crate::load::bytes::{Cause, Reader};
use crate::load::picture;
use crate::palette::{Palette, Texture};

/// A picture that is being put together, column by column. `None` is a hole.
#[derive(Clone)]
pub struct Canvas {
    pub size: IVec2,
    cells: Vec<Option<u8>>,
}

/// The texels that one map's art may still take to put together. A few bytes can declare any size.
pub struct Budget(usize);

impl Default for Budget {
    fn default() -> Self {
        Self(1 << 27)
    }
}

impl Budget {
    fn spend(&mut self, texels: usize) -> Result<(), Cause> {
        self.0 = self.0.checked_sub(texels).ok_or("the map's art is past the limit of 134 million texels")?;
        Ok(())
    }
}

impl Canvas {
    pub fn new(size: IVec2, budget: &mut Budget) -> Result<Self, Cause> {
        if size.min_element() < 1 || size.max_element() > 4096 {
            return Err(format!("it is {}x{} texels; each side must be 1 to 4,096", size.x, size.y));
        }
        budget.spend(size.element_product() as usize)?;
        Ok(Self { size, cells: vec![None; size.element_product() as usize] })
    }

    /// A picture from bytes in row order.
    pub fn from_rows(
        size: IVec2,
        rows: impl Fn(usize) -> Option<u8>,
        budget: &mut Budget,
    ) -> Result<Self, Cause> {
        let (mut canvas, (width, height)) = (Self::new(size, budget)?, (size.x as usize, size.y as usize));
        for (cell, texel) in canvas.cells.iter_mut().enumerate() {
            *texel = rows(cell % height * width + cell / height);
        }
        Ok(canvas)
    }

    /// Lays another picture over this one, with its top left corner `at` a place that may be outside.
    pub fn paste(&mut self, patch: &Self, at: IVec2, budget: &mut Budget) -> Result<(), Cause> {
        let (first, end) = (at.max(IVec2::ZERO), (at + patch.size).min(self.size));
        budget.spend((end - first).max(IVec2::ZERO).element_product() as usize)?;
        for x in (first.x..end.x).filter(|_| first.y < end.y) {
            let from = &patch.cells[((x - at.x) * patch.size.y + first.y - at.y) as usize..];
            let to = &mut self.cells[(x * self.size.y + first.y) as usize..][..(end.y - first.y) as usize];
            to.iter_mut().zip(from).for_each(|(under, over)| *under = over.or(*under));
        }
        Ok(())
    }

    pub fn to_texture(&self) -> Texture {
        Texture::from_palette_indices(self.size.x as usize, self.size.y as usize, &self.cells)
    }
}

pub fn is_png(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x89PNG")
}

/// A picture, and how far its top left corner is to the left of and above a sprite's feet.
pub type Patch = (Canvas, [i16; 2]);

pub fn read(bytes: &[u8], palette: &Palette, budget: &mut Budget) -> Result<Patch, Cause> {
    if is_png(bytes) {
        return read_png(bytes, palette, budget);
    }
    let mut header = Reader(bytes);
    let (size, offsets) =
        (IVec2::new(header.i16()?.into(), header.i16()?.into()), [header.i16()?, header.i16()?]);
    let starts = header.records::<4>(size.x.max(0) as usize)?;
    let mut canvas = Canvas::new(size, budget)?;
    for (start, column) in starts.iter().zip(canvas.cells.chunks_exact_mut(size.y as usize)) {
        let (mut posts, mut previous) = (Reader(bytes).at(Reader(start).size()?)?, None);
        while let [top @ 0..=254] = posts.array()? {
            // One byte cannot reach down a tall picture, so a top that does not go down counts from the last one.
            let top =
                usize::from(top) + previous.filter(|&previous| usize::from(top) <= previous).unwrap_or(0);
            let [length, _] = posts.array()?;
            let texels = &posts.take(usize::from(length) + 1)?[..length.into()];
            column.iter_mut().skip(top).zip(texels).for_each(|(cell, &texel)| *cell = Some(texel));
            budget.spend(texels.len() / 4 + 2)?;
            previous = Some(top);
        }
    }
    Ok((canvas, offsets))
}

/// Later ports take PNG lumps too, with the offsets in a `grAb` chunk.
fn read_png(bytes: &[u8], palette: &Palette, budget: &mut Budget) -> Result<Patch, Cause> {
    let image = picture::decode(bytes, None).map_err(|cause| format!("it {cause}"))?;
    let pixels: &[[u8; 4]] = image.as_raw().as_chunks().0;
    let texel = |index: usize| {
        Some(pixels[index])
            .filter(|pixel| pixel[3] >= 128)
            .map(|[red, green, blue, _]| palette.nearest([red, green, blue]))
    };
    let canvas = Canvas::from_rows(IVec2::new(image.width() as i32, image.height() as i32), texel, budget)?;
    let chunk = bytes.windows(12).take(1024).find(|chunk| chunk.starts_with(b"grAb"));
    Ok((
        canvas,
        chunk.map_or([0; 2], |chunk| [6, 10].map(|at| i16::from_be_bytes([chunk[at], chunk[at + 1]]))),
    ))
}
