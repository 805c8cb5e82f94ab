//! Doom's patch format, which stores each column as posts (runs of opaque texels), and composite textures.

use std::ops::Range;
use std::rc::Rc;

use glam::IVec2;

use crate::load::bytes::{Cause, Reader};
use crate::load::picture;
use crate::palette::{Palette, Texture};

/// An image of palette indices in column-major order. `None` is a transparent texel.
#[derive(Clone)]
pub struct CompositeTexture {
    pub size: IVec2,
    texels: Vec<Option<u8>>,
}

/// How many more texels may be processed for one map. It is needed because a tiny lump can declare a huge size.
pub struct Budget(Option<usize>);

impl Default for Budget {
    fn default() -> Self {
        Self(Some(1 << 27))
    }
}

impl Budget {
    fn spend(&mut self, texels: usize) -> Result<(), Cause> {
        self.0 = self.0.and_then(|left| left.checked_sub(texels));
        self.0.map(drop).ok_or_else(|| "the map's textures are past the limit of 134 million texels".into())
    }

    pub fn is_spent(&self) -> bool {
        self.0.is_none()
    }
}

impl CompositeTexture {
    pub fn new(size: IVec2, budget: &mut Budget) -> Result<Self, Cause> {
        if size.min_element() < 1 || size.max_element() > 4096 {
            return Err(format!("it is {}x{} texels; each side must be 1 to 4,096", size.x, size.y));
        }
        budget.spend(size.element_product() as usize)?;
        Ok(Self { size, texels: vec![None; size.element_product() as usize] })
    }

    /// Builds an image from a function of the row-major texel index.
    pub fn from_rows(
        size: IVec2,
        at: impl Fn(usize) -> Option<u8>,
        budget: &mut Budget,
    ) -> Result<Self, Cause> {
        let (mut image, (width, height)) = (Self::new(size, budget)?, (size.x as usize, size.y as usize));
        for (cell, texel) in image.texels.iter_mut().enumerate() {
            *texel = at(cell % height * width + cell / height);
        }
        Ok(image)
    }

    /// Draws patches over each other. Each position is that of a top left corner, and may be outside the texture.
    ///
    /// Doom has two quirks here, and maps were made to look right in Doom:
    /// - In a column that only one patch covers, the patch's y position is ignored.
    /// - In any other column, a post that starts above the top keeps its first texels and loses its last.
    ///
    /// PNG patches and `TEXTURES` exist only in source ports, so their patches are placed without these quirks.
    pub fn compose(size: IVec2, patches: &[(Rc<Patch>, IVec2)], budget: &mut Budget) -> Result<Self, Cause> {
        let mut image = Self::new(size, budget)?;
        let columns = |patch: &Patch, at: IVec2| at.x.max(0)..(at.x + patch.image.size.x).min(size.x);
        let mut coverage = vec![0; size.x as usize];
        for (patch, at) in patches {
            budget.spend(columns(patch, *at).len() * patch.image.size.y as usize)?;
            columns(patch, *at).for_each(|x| coverage[x as usize] += 1);
        }
        for (patch, at) in patches {
            for x in columns(patch, *at) {
                let (patch_x, height) = ((x - at.x) as usize, patch.image.size.y);
                let from = &patch.image.texels[patch_x * height as usize..][..height as usize];
                let mut paste = |rows: Range<i32>, top: i32| {
                    let column = &mut image.texels[(x * size.y) as usize..][..size.y as usize];
                    let to = column.iter_mut().skip(top.max(0) as usize);
                    let from = from.iter().take(rows.end.max(0) as usize).skip(rows.start as usize);
                    to.zip(from).for_each(|(under, over)| *under = over.or(*under));
                };
                match &patch.posts {
                    None => paste((-at.y).max(0)..height, at.y),
                    Some(_) if coverage[x as usize] == 1 => paste(0..height, 0),
                    Some(posts) => {
                        for post in &posts[patch_x] {
                            let top = at.y + post.start;
                            budget.spend(1)?;
                            paste(post.start..post.end + top.min(0), top);
                        }
                    }
                }
            }
        }
        Ok(image)
    }

    pub fn to_texture(&self) -> Texture {
        Texture::from_palette_indices(self.size.x as usize, self.size.y as usize, &self.texels)
    }
}

/// Whether a lump is a PNG or a JPEG file, which source ports accept wherever Doom has a picture.
pub fn is_image_file(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x89PNG")
        || bytes.starts_with(b"\xff\xd8\xff") && matches!(bytes.get(6..10), Some(b"JFIF" | b"Exif"))
}

/// Whether a lump could be a patch: it has a width, and all its columns start within it.
pub fn has_valid_header(bytes: &[u8]) -> bool {
    let width = Reader(bytes).i16().unwrap_or(0).max(0) as usize;
    let starts = Reader(bytes).at(8).and_then(|mut rest| rest.records::<4>(width)).unwrap_or_default();
    !starts.is_empty()
        && starts.iter().all(|&start| (8..bytes.len()).contains(&(u32::from_le_bytes(start) as usize)))
}

/// How a patch of `TEXTURES` is flipped along each axis, and then turned clockwise.
#[derive(Clone, Copy, Default)]
pub struct Orientation {
    pub flips: [bool; 2],
    pub quarter_turns: u8,
}

pub struct Patch {
    pub image: CompositeTexture,
    /// The offset in texels from the top left corner to a sprite's origin, rightwards and downwards.
    pub offsets: [i16; 2],
    /// The rows of each column's posts, which are its runs of opaque texels. `None` if it is placed exactly.
    posts: Option<Vec<Vec<Range<i32>>>>,
}

impl Patch {
    pub fn exact(image: CompositeTexture) -> Self {
        Self { image, offsets: [0; 2], posts: None }
    }

    pub fn oriented(
        &self,
        Orientation { flips, quarter_turns }: Orientation,
        budget: &mut Budget,
    ) -> Result<Self, Cause> {
        let own = self.image.size;
        let size = if quarter_turns % 2 == 1 { IVec2::new(own.y, own.x) } else { own };
        let texel = |index: usize| {
            let (x, y, last) = (index as i32 % size.x, index as i32 / size.x, own - 1);
            let turned = [[x, y], [y, last.y - x], [last.x - x, last.y - y], [last.x - y, x]]
                [usize::from(quarter_turns % 4)];
            let at = IVec2::select(flips.into(), last - IVec2::from(turned), turned.into());
            self.image.texels[(at.x * own.y + at.y) as usize]
        };
        CompositeTexture::from_rows(size, texel, budget).map(Self::exact)
    }
}

pub fn read(bytes: &[u8], palette: &Palette, budget: &mut Budget) -> Result<Patch, Cause> {
    if is_image_file(bytes) {
        return read_image_file(bytes, palette, budget);
    }
    let mut header = Reader(bytes);
    let size = IVec2::new(header.i16()?.into(), header.i16()?.into());
    let offsets = [header.i16()?, header.i16()?];
    let starts = header.records::<4>(size.x.max(0) as usize)?;
    let mut image = CompositeTexture::new(size, budget)?;
    let mut all_posts = vec![Vec::new(); starts.len()];
    let columns = image.texels.chunks_exact_mut(size.y as usize);
    for ((start, column), rows) in starts.iter().zip(columns).zip(&mut all_posts) {
        let (mut posts, mut previous) = (Reader(bytes).at(Reader(start).size()?)?, None);
        while let [top @ 0..=254] = posts.array()? {
            // Tall patches: the top is only one byte, so one that does not increase is relative to the previous top.
            let top =
                usize::from(top) + previous.filter(|&previous| usize::from(top) <= previous).unwrap_or(0);
            let [length, _] = posts.array()?;
            let texels = &posts.take(usize::from(length) + 1)?[..length.into()];
            column.iter_mut().skip(top).zip(texels).for_each(|(cell, &texel)| *cell = Some(texel));
            let post = top as i32..size.y.min((top + texels.len()) as i32);
            rows.extend((!post.is_empty()).then_some(post));
            budget.spend(texels.len() / 4 + 8)?;
            previous = Some(top);
        }
    }
    Ok(Patch { image, offsets, posts: Some(all_posts) })
}

fn read_image_file(bytes: &[u8], palette: &Palette, budget: &mut Budget) -> Result<Patch, Cause> {
    let png = picture::decode_exactly(bytes, None).map_err(|cause| format!("it {cause}"))?;
    let pixels: &[[u8; 4]] = png.as_raw().as_chunks().0;
    let texel = |index: usize| {
        let [red, green, blue, alpha] = pixels[index];
        (alpha >= 128).then(|| palette.nearest([red, green, blue]))
    };
    let size = IVec2::new(png.width() as i32, png.height() as i32);
    let image = CompositeTexture::from_rows(size, texel, budget)?;
    Ok(Patch { image, offsets: png_offsets(Reader(bytes)).unwrap_or_default(), posts: None })
}

/// The offsets in a PNG's `grAb` chunk. A chunk is a length, a type, its data and a checksum.
fn png_offsets(file: Reader) -> Result<[i16; 2], Cause> {
    let mut chunks = file.at(8)?;
    loop {
        let length = u32::from_be_bytes(chunks.array()?) as usize;
        if &chunks.array()? == b"grAb" {
            return Ok([chunks.array()?, chunks.array()?].map(|offset| i32::from_be_bytes(offset) as i16));
        }
        chunks = chunks.at(length)?.at(4)?;
    }
}
