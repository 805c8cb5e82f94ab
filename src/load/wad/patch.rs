//! Doom's patch format, which stores each column as posts (runs of opaque texels), and composite textures.

use std::ops::Range;
use std::rc::Rc;

use glam::IVec2;
use image::ImageFormat;

use super::lump::{Lump, Namespace};
use crate::load::bytes::{Cause, Reader};
use crate::load::{jpeg, picture};
use crate::palette::{IndexCache, Palette, Texture, pack};

/// The limit on the width and the height of a picture, in texels.
const MAX_SIDE: i32 = 4096;

/// The limit on the texels that each kind of [`TexelWork`] processes for one map.
const MAX_TEXELS: usize = 1 << 27;

/// The side of one of Doom's own flats, in texels.
pub const FLAT_SIDE: usize = 64;

/// What is done to texels. A texel usually goes through several of these, so each has a limit to itself.
#[derive(Clone, Copy)]
pub enum TexelWork {
    Decoding,
    /// Making a flipped or turned copy.
    Turning,
    /// Making the blank texture that patches are pasted on.
    Composing,
    Pasting,
}

/// How many more texels may be processed for one map. It is needed because a tiny lump can declare a huge size.
pub struct Budget {
    /// The texels that are left for each kind of work.
    texels_left: [usize; 4],
    is_exceeded: bool,
}

impl Budget {
    pub fn new() -> Self {
        Self { texels_left: [MAX_TEXELS; 4], is_exceeded: false }
    }

    pub fn spend(&mut self, work: TexelWork, texels: usize) -> Result<(), Cause> {
        let texels_left = &mut self.texels_left[work as usize];
        if self.is_exceeded || texels > *texels_left {
            self.is_exceeded = true;
            return Err("the map's textures are past the limit of 134 million texels".into());
        }
        *texels_left -= texels;
        Ok(())
    }

    pub fn is_exceeded(&self) -> bool {
        self.is_exceeded
    }
}

/// The number of texels in a picture of this size. It is an error if no picture may have that size.
pub fn texel_count(size: IVec2) -> Result<usize, Cause> {
    if size.min_element() < 1 || size.max_element() > MAX_SIDE {
        return Err(format!("it is {}x{} texels; each side must be 1 to 4,096", size.x, size.y));
    }
    Ok(size.element_product() as usize)
}

/// An image of palette indices.
#[derive(Clone)]
pub struct CompositeTexture {
    pub size: IVec2,
    /// The texels, column by column. `None` is a transparent texel.
    texels: Vec<Option<u8>>,
}

/// A patch, and the place of its top left corner in a texture. The place may be outside the texture.
pub struct PatchLayer {
    pub patch: Rc<Patch>,
    pub position: IVec2,
    /// Whether even a patch of posts is placed without Doom's quirks.
    pub is_exact: bool,
}

impl PatchLayer {
    /// The columns that the patch covers, in a texture of this width.
    fn columns(&self, width: i32) -> Range<i32> {
        covered_columns(self.position.x, self.patch.image.size.x, width)
    }
}

/// The columns of a texture that a patch covers, if its left edge is at column `left`.
pub fn covered_columns(left: i32, patch_width: i32, texture_width: i32) -> Range<i32> {
    let right = left + patch_width;
    left.max(0)..right.min(texture_width)
}

impl CompositeTexture {
    /// An image that is wholly transparent.
    fn new(size: IVec2, work: TexelWork, budget: &mut Budget) -> Result<Self, Cause> {
        let count = texel_count(size)?;
        budget.spend(work, count)?;
        Ok(Self { size, texels: vec![None; count] })
    }

    /// Builds an image from a function of each texel's x and y.
    pub fn from_fn(
        size: IVec2,
        mut texel_at: impl FnMut(usize, usize) -> Option<u8>,
        work: TexelWork,
        budget: &mut Budget,
    ) -> Result<Self, Cause> {
        let mut image = Self::new(size, work, budget)?;
        for (x, column) in image.texels.chunks_exact_mut(size.y as usize).enumerate() {
            for (y, texel) in column.iter_mut().enumerate() {
                *texel = texel_at(x, y);
            }
        }
        Ok(image)
    }

    fn column(&self, x: usize) -> &[Option<u8>] {
        let height = self.size.y as usize;
        &self.texels[x * height..][..height]
    }

    fn column_mut(&mut self, x: usize) -> &mut [Option<u8>] {
        let height = self.size.y as usize;
        &mut self.texels[x * height..][..height]
    }

    /// Draws patches over each other.
    ///
    /// Doom has two quirks here, and maps were made to look right in Doom:
    /// - In a column that only one patch covers, the patch's y position is ignored.
    /// - In any other column, a post that starts above the top keeps its first texels and loses its last.
    ///
    /// PNG patches and `TEXTURES` exist only in source ports, so their patches are placed without these quirks.
    pub fn compose(size: IVec2, layers: &[PatchLayer], budget: &mut Budget) -> Result<Self, Cause> {
        let mut image = Self::new(size, TexelWork::Composing, budget)?;

        let mut patches_in_column = vec![0; size.x as usize];
        for layer in layers {
            let columns = layer.columns(size.x);
            budget.spend(TexelWork::Pasting, columns.len() * layer.patch.image.size.y as usize)?;
            for x in columns {
                patches_in_column[x as usize] += 1;
            }
        }

        for layer in layers {
            let PatchLayer { patch, position, is_exact } = layer;
            let posts = if *is_exact { None } else { patch.posts.as_ref() };
            let height = patch.image.size.y;
            for x in layer.columns(size.x) {
                let patch_x = (x - position.x) as usize;
                let source = patch.image.column(patch_x);
                let target = image.column_mut(x as usize);
                match posts {
                    None => {
                        let rows_above_top = (-position.y).max(0);
                        paste(source, rows_above_top..height, target, position.y);
                    }
                    Some(_) if patches_in_column[x as usize] == 1 => paste(source, 0..height, target, 0),
                    Some(posts) => {
                        for post in &posts[patch_x] {
                            budget.spend(TexelWork::Pasting, 1)?;
                            let top = position.y + post.start;
                            let rows_above_top = (-top).max(0);
                            paste(source, post.start..post.end - rows_above_top, target, top);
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

/// Copies the opaque texels in some `rows` of one column to another. They go from its row `top`, or from row 0.
fn paste(source: &[Option<u8>], rows: Range<i32>, target: &mut [Option<u8>], top: i32) {
    let source_texels = source.iter().take(rows.end.max(0) as usize).skip(rows.start as usize);
    let target_texels = target.iter_mut().skip(top.max(0) as usize);
    for (under, over) in target_texels.zip(source_texels) {
        *under = over.or(*under);
    }
}

/// How a picture is flipped, and then turned.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Orientation {
    pub flips_x: bool,
    pub flips_y: bool,
    /// The number of clockwise quarter turns.
    pub quarter_turns: u8,
}

impl Orientation {
    pub fn is_upright(self) -> bool {
        self == Self::default()
    }

    /// The size of a picture once it is turned.
    pub fn turned_size(self, size: IVec2) -> IVec2 {
        let is_sideways = self.quarter_turns % 2 == 1;
        if is_sideways { IVec2::new(size.y, size.x) } else { size }
    }
}

pub struct Patch {
    pub image: CompositeTexture,
    /// The offset in texels from the top left corner to a sprite's origin, rightwards and downwards.
    pub offsets: [i16; 2],
    /// The rows of each column's posts. `None` for a patch that is placed exactly, without Doom's quirks.
    posts: Option<Vec<Vec<Range<i32>>>>,
}

impl Patch {
    /// A patch that is placed exactly.
    pub fn exact(image: CompositeTexture) -> Self {
        Self { image, offsets: [0; 2], posts: None }
    }

    pub fn oriented(&self, orientation: Orientation, budget: &mut Budget) -> Result<Self, Cause> {
        let source_size = self.image.size;
        let last_x = source_size.x as usize - 1;
        let last_y = source_size.y as usize - 1;
        let texel_at = |x: usize, y: usize| {
            let [turned_x, turned_y] = match orientation.quarter_turns % 4 {
                0 => [x, y],
                1 => [y, last_y - x],
                2 => [last_x - x, last_y - y],
                _ => [last_x - y, x],
            };
            let source_x = if orientation.flips_x { last_x - turned_x } else { turned_x };
            let source_y = if orientation.flips_y { last_y - turned_y } else { turned_y };
            self.image.column(source_x)[source_y]
        };
        let size = orientation.turned_size(source_size);
        let image = CompositeTexture::from_fn(size, texel_at, TexelWork::Turning, budget)?;
        Ok(Self { image, offsets: self.offsets, posts: None })
    }
}

/// The ways in which a lump can store a picture.
#[derive(Clone, Copy)]
pub enum PictureFormat {
    /// A PNG, JPEG, WebP or TGA file, which source ports accept wherever Doom has a picture.
    ImageFile(ImageFormat),
    /// A square of palette indices, row by row, with no header.
    Flat { side: usize },
    /// Doom's columns of posts.
    Patch,
}

impl PictureFormat {
    /// The format of a lump that has these `bytes`.
    pub fn of(lump: &Lump, bytes: &[u8]) -> Self {
        /// The sides that source ports allow for a flat.
        const FLAT_SIDES: [usize; 8] = [8, 16, 32, 64, 128, 256, 512, 1024];

        if let Some(format) = image_file_format(lump, bytes) {
            return Self::ImageFile(format);
        }
        let side = FLAT_SIDES.into_iter().find(|side| side * side == bytes.len());
        match side {
            _ if lump.namespace == Namespace::Flats => Self::Flat { side: side.unwrap_or(FLAT_SIDE) },
            Some(side) if !has_patch_header(bytes) => Self::Flat { side },
            _ => Self::Patch,
        }
    }

    /// The size of a picture, from its header alone. `None` if that is damaged.
    pub fn stated_size(self, bytes: &[u8]) -> Option<IVec2> {
        match self {
            Self::ImageFile(format) => image_file_size(bytes, format),
            Self::Flat { side } => Some(IVec2::splat(side as i32)),
            Self::Patch => Some(PatchHeader::read(bytes).ok()?.size),
        }
    }

    /// `nearest_colours` remembers the palette's indices for the colours of image files.
    pub fn read(
        self,
        bytes: &[u8],
        palette: &Palette,
        nearest_colours: &mut IndexCache,
        budget: &mut Budget,
    ) -> Result<Patch, Cause> {
        match self {
            Self::ImageFile(format) => read_image_file(bytes, format, palette, nearest_colours, budget),
            Self::Flat { side } => read_flat(bytes, side, budget),
            Self::Patch => read_patch(bytes, budget),
        }
    }
}

/// Whether a lump that is not known to be a picture is an image file or a patch.
pub fn is_picture(lump: &Lump) -> bool {
    lump.bytes().is_ok_and(|bytes| image_file_format(lump, bytes).is_some() || has_patch_header(bytes))
}

fn image_file_format(lump: &Lump, bytes: &[u8]) -> Option<ImageFormat> {
    // A flat can start as a JPEG does by chance, so more than that is needed.
    let has_jpeg_label = matches!(bytes.get(6..10), Some(b"JFIF" | b"Exif"));
    let is_jpeg = bytes.starts_with(b"\xff\xd8\xff") && (has_jpeg_label || jpeg::size(bytes).is_ok());

    if bytes.starts_with(b"\x89PNG") {
        Some(ImageFormat::Png)
    } else if is_jpeg {
        Some(ImageFormat::Jpeg)
    } else if bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WEBP") {
        Some(ImageFormat::WebP)
    } else if lump.long_name.ends_with(".TGA") {
        Some(ImageFormat::Tga)
    } else {
        None
    }
}

fn read_flat(bytes: &[u8], side: usize, budget: &mut Budget) -> Result<Patch, Cause> {
    let texels = Reader(bytes).take(side * side)?;
    let texel_at = |x: usize, y: usize| Some(texels[y * side + x]);
    let image = CompositeTexture::from_fn(IVec2::splat(side as i32), texel_at, TexelWork::Decoding, budget)?;
    Ok(Patch::exact(image))
}

struct PatchHeader<'a> {
    size: IVec2,
    offsets: [i16; 2],
    /// The offset in the lump of each column's first post.
    column_starts: &'a [[u8; 4]],
}

impl<'a> PatchHeader<'a> {
    /// The number of bytes before the column starts.
    const FIXED_SIZE: usize = 8;

    fn read(bytes: &'a [u8]) -> Result<Self, Cause> {
        let mut reader = Reader(bytes);
        let width = reader.i16()?;
        let height = reader.i16()?;
        let offsets = [reader.i16()?, reader.i16()?];
        let column_starts = reader.records(width.max(0) as usize)?;
        Ok(Self { size: IVec2::new(width.into(), height.into()), offsets, column_starts })
    }
}

/// Whether a lump could be a patch: it has a width, and all its columns start within it.
fn has_patch_header(bytes: &[u8]) -> bool {
    let Ok(header) = PatchHeader::read(bytes) else {
        return false;
    };
    let body = PatchHeader::FIXED_SIZE..bytes.len();
    let mut starts = header.column_starts.iter().map(|&start| u32::from_le_bytes(start) as usize);
    header.size.x > 0 && starts.all(|start| body.contains(&start))
}

fn read_patch(bytes: &[u8], budget: &mut Budget) -> Result<Patch, Cause> {
    let header = PatchHeader::read(bytes)?;
    let mut image = CompositeTexture::new(header.size, TexelWork::Decoding, budget)?;
    let mut posts = Vec::with_capacity(header.column_starts.len());
    for (x, start) in header.column_starts.iter().enumerate() {
        let offset = Reader(start).size()?;
        posts.push(read_column(Reader(bytes).at(offset)?, image.column_mut(x), budget)?);
    }
    Ok(Patch { image, offsets: header.offsets, posts: Some(posts) })
}

/// Reads posts into a column, and returns the rows of each.
///
/// A post has a byte for its top row, one for its length, and then its texels between two bytes of padding.
fn read_column(
    mut reader: Reader,
    column: &mut [Option<u8>],
    budget: &mut Budget,
) -> Result<Vec<Range<i32>>, Cause> {
    const END_OF_COLUMN: u8 = 255;
    /// Reading a post takes about as long as this many texels do.
    const COST_OF_POST: usize = 8;

    let mut posts = Vec::new();
    let mut previous_top = None;
    loop {
        let [top_byte] = reader.array()?;
        if top_byte == END_OF_COLUMN {
            return Ok(posts);
        }
        // One byte is too little for a tall patch, so a top that does not increase counts from the previous top.
        let top = match previous_top {
            Some(previous) if usize::from(top_byte) <= previous => previous + usize::from(top_byte),
            _ => usize::from(top_byte),
        };
        previous_top = Some(top);

        let [length, _padding] = reader.array()?;
        let length = usize::from(length);
        let texels = &reader.take(length + 1)?[..length];
        for (cell, &texel) in column.iter_mut().skip(top).zip(texels) {
            *cell = Some(texel);
        }

        let bottom = column.len().min(top + length);
        if top < bottom {
            posts.push(top as i32..bottom as i32);
        }
        budget.spend(TexelWork::Decoding, COST_OF_POST + length / 4)?;
    }
}

fn image_file_size(bytes: &[u8], format: ImageFormat) -> Option<IVec2> {
    let read_start = |length: u64| Some(bytes[..length.min(bytes.len() as u64) as usize].to_vec());
    picture::size_by_header(&read_start, Some(format))?.try_into().ok()
}

fn read_image_file(
    bytes: &[u8],
    format: ImageFormat,
    palette: &Palette,
    nearest_colours: &mut IndexCache,
    budget: &mut Budget,
) -> Result<Patch, Cause> {
    const MIN_OPAQUE_ALPHA: u8 = 128;

    // A picture that is too large is refused before it is decoded.
    if let Some(size) = image_file_size(bytes, format) {
        texel_count(size)?;
    }
    let picture = picture::decode_exactly(bytes, Some(format)).map_err(|cause| format!("it {cause}"))?;
    let width = picture.width() as usize;
    let pixels: &[[u8; 4]] = picture.as_raw().as_chunks().0;
    let texel_at = |x: usize, y: usize| {
        let [red, green, blue, alpha] = pixels[y * width + x];
        if alpha < MIN_OPAQUE_ALPHA {
            return None;
        }
        let colour = [red, green, blue];
        nearest_colours.get(pack(colour)).or_else(|| {
            let index = palette.nearest(colour);
            nearest_colours.insert(pack(colour), index);
            Some(index)
        })
    };

    let size = IVec2::new(picture.width() as i32, picture.height() as i32);
    let image = CompositeTexture::from_fn(size, texel_at, TexelWork::Decoding, budget)?;
    let offsets = png_offsets(bytes).unwrap_or_default();
    Ok(Patch { image, offsets, posts: None })
}

/// The offsets in a PNG's `grAb` chunk. A chunk is a length, a type, its data and a checksum.
fn png_offsets(bytes: &[u8]) -> Result<[i16; 2], Cause> {
    const SIGNATURE_SIZE: usize = 8;
    const CHECKSUM_SIZE: usize = 4;

    let mut reader = Reader(bytes).at(SIGNATURE_SIZE)?;
    loop {
        let length = u32::from_be_bytes(reader.array()?) as usize;
        let chunk_type = reader.array()?;
        if &chunk_type == b"grAb" {
            let x = i32::from_be_bytes(reader.array()?);
            let y = i32::from_be_bytes(reader.array()?);
            return Ok([x as i16, y as i16]);
        }
        reader = reader.at(length)?.at(CHECKSUM_SIZE)?;
    }
}
