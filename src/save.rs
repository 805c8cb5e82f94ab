//! Writing pictures and voxel models.
//!
//! A file is written beside its place and then moved there, so a write that fails leaves the old file whole.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use glam::{IVec3, UVec3};
use image::{ExtendedColorType, ImageFormat};

use crate::{Frame, Volume};

/// Writes a frame as a PNG, BMP, TGA or JPEG file, by the path's extension.
///
/// # Errors
/// If the extension is none of those, or the file cannot be written. The message names the file.
pub fn picture(frame: &Frame, path: impl AsRef<Path>) -> io::Result<()> {
    let format = ImageFormat::from_path(&path)
        .ok()
        .filter(|format| format.writing_enabled() && *format != ImageFormat::Gif);
    replace(path.as_ref(), |out| {
        let format = format.ok_or_else(|| {
            io::Error::new(io::ErrorKind::InvalidInput, "expected .png, .bmp, .tga or .jpg")
        })?;
        let (mut bytes, [width, height]) =
            (io::Cursor::new(Vec::new()), [frame.width, frame.height].map(|side| side as u32));
        image::write_buffer_with_format(
            &mut bytes,
            &frame.to_rgb(),
            width,
            height,
            ExtendedColorType::Rgb8,
            format,
        )
        .map_err(io::Error::other)?;
        out.write_all(bytes.get_ref())
    })
}

/// Writes a frame's [`depth`](Frame::depth) as a PFM file: one channel of little-endian floats, bottom row first.
///
/// # Errors
/// If the frame was not made [`with_depth`](Frame::with_depth), or the file cannot be written.
pub fn depth(frame: &Frame, path: impl AsRef<Path>) -> io::Result<()> {
    replace(path.as_ref(), |out| {
        write!(out, "Pf\n{} {}\n-1.0\n", frame.width, frame.height)?;
        for (x, y) in (0..frame.height).rev().flat_map(|y| (0..frame.width).map(move |x| (x, y))) {
            let depth = frame
                .depth(x, y)
                .ok_or_else(|| io::Error::new(io::ErrorKind::InvalidInput, "the frame keeps no depth"))?;
            out.write_all(&depth.to_le_bytes())?;
        }
        Ok(())
    })
}

/// Writes a volume as a MagicaVoxel file. One over 256 a side becomes several models in a group.
///
/// # Errors
/// If the file cannot be written.
pub fn vox(volume: &Volume, path: impl AsRef<Path>) -> io::Result<()> {
    replace(path.as_ref(), |out| out.write_all(&encode_vox(volume)?))
}

fn encode_vox(volume: &Volume) -> io::Result<Vec<u8>> {
    const PIECE: u32 = 256;
    let size = UVec3::from(volume.size());
    let mut pieces = std::collections::BTreeMap::from([([0; 3], Vec::new())]);
    volume.for_each(|cell, number| {
        let [x, y, z] = cell.map(|at| at as u8);
        pieces.entry(cell.map(|at| at / PIECE * PIECE)).or_insert_with(Vec::new).extend([x, y, z, number]);
    });

    let words = |words: &[i32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>();
    let chunk = |name: &[u8], own: &[u8]| [name, &words(&[own.len() as i32, 0]), own].concat();
    // A transform is: its id, no attributes, its child, -1, its layer, and one key frame.
    let transform = |id: i32, layer: i32, key: &[u8]| {
        chunk(b"nTRN", &[&words(&[id, 0, id + 1, -1, layer, 1]), key].concat())
    };
    let children = (0..pieces.len() as i32).map(|model| 2 + 2 * model);
    let group: Vec<i32> = [1, 0, pieces.len() as i32].into_iter().chain(children.clone()).collect();
    let (mut chunks, mut graph) =
        (Vec::new(), [transform(0, -1, &words(&[0])), chunk(b"nGRP", &words(&group))].concat());
    for ((corner, voxels), id) in pieces.into_iter().zip(children) {
        let own_size = (size - UVec3::from(corner)).min(UVec3::splat(PIECE)).as_ivec3();
        chunks.extend(chunk(b"SIZE", &words(&own_size.to_array())));
        chunks.extend(chunk(b"XYZI", &[words(&[(voxels.len() / 4) as i32]), voxels].concat()));
        let IVec3 { x, y, z } =
            UVec3::from(corner).as_ivec3() + own_size / 2 - (size / 2).with_z(0).as_ivec3();
        let shift = format!("{x} {y} {z}");
        graph.extend(transform(
            id,
            0,
            &[&words(&[1, 2]), &b"_t"[..], &words(&[shift.len() as i32]), shift.as_bytes()].concat(),
        ));
        graph.extend(chunk(b"nSHP", &words(&[id + 1, 0, 1, id / 2 - 1, 0])));
    }
    let colours = (1..=255)
        .chain([0])
        .map(|number| volume.colour(number))
        .flat_map(|[red, green, blue]| [red, green, blue, 255]);
    chunks.extend([graph, chunk(b"RGBA", &colours.collect::<Vec<u8>>())].concat());
    let length =
        i32::try_from(chunks.len()).map_err(|_| io::Error::other("a .vox file holds at most 2 GiB"))?;
    Ok([b"VOX ", &words(&[150])[..], b"MAIN", &words(&[0, length]), &chunks].concat())
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let attempt = || {
        // A link stays a link, and a device or a pipe is simply written to.
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        let old = target.metadata().ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return write_all(&std::fs::File::create(&target)?, write);
        }
        let folder =
            target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let file = tempfile::Builder::new().make_in(folder, |draft| std::fs::File::create_new(draft))?;
        write_all(file.as_file(), write)?;
        old.map_or(Ok(()), |old| file.as_file().set_permissions(old.permissions()))?;
        file.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    attempt().map_err(|error| {
        io::Error::new(error.kind(), format!("{}: cannot be written: {error}", path.display()))
    })
}

fn write_all(file: &std::fs::File, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    write(&mut out).and_then(|()| out.flush())
}
