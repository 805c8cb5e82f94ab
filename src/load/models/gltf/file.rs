//! A glTF file's JSON, and the binary data that it points to.
//!
//! Opening a file reads only its JSON. A buffer is loaded when it is first needed.

use std::cell::{Cell, OnceCell};
use std::path::Path;

use data_url::DataUrl;
use data_url::forgiving_base64::DecodeError;

use super::deserialise;
use super::json::{Asset, BufferView, GltfBuffer, GltfDocument, GltfImage, ItemIndex, Preamble, item};
use crate::load::bytes::{Cause, Reader, check_length};
use crate::load::error::{Error, excerpt};
use crate::load::files::Files;
use crate::load::text;

/// The extensions that are read, and that a file may therefore require.
const READ_EXTENSIONS: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
];

/// How the names start of the extensions that a file may require although they are not read. They change only how a surface
/// reflects or scatters light, or what lights it, or they hold data about the model. Its shape and colours are whole without them.
const IGNORED_PREFIXES: &[&str] = &[
    "ADOBE_materials_",
    "EXT_lights_",
    "EXT_materials_",
    "EXT_mesh_manifold",
    "KHR_lights_",
    "KHR_materials_",
    "KHR_xmp",
    "MSFT_packing_",
];
/// This one has such a prefix, but it holds a material's colours.
const COMMON_MATERIALS: &str = "KHR_materials_common";

/// The limit on the objects of the JSON, each of which takes far more memory than it does text.
const MAX_OBJECTS: usize = 4_000_000;
const MAX_BUFFER_BYTES: u64 = 1 << 30;
const TOO_MANY_BUFFER_BYTES: &str = "its buffers are past the limit of 1 GiB";

/// A GLB starts with a signature, a version and its length.
const GLB_HEADER_BYTES: u64 = 12;
/// Each chunk of a GLB starts with its length and its type.
const CHUNK_HEADER_BYTES: u64 = 8;

/// Where the data of a GLB's chunk is in the file.
#[derive(Clone, Copy)]
struct GlbChunk {
    start: u64,
    length: u64,
}

pub struct GltfFile<'a> {
    pub json: GltfDocument,
    pub path: &'a Path,
    files: &'a dyn Files,
    binary_chunk: Option<GlbChunk>,
    /// The bytes of each buffer that has been loaded.
    buffers: Vec<OnceCell<Vec<u8>>>,
    /// The total length of those buffers, which may be more than the JSON declares.
    loaded_bytes: Cell<u64>,
}

impl<'a> GltfFile<'a> {
    pub fn open(files: &'a dyn Files, path: &'a Path) -> Result<Self, Error> {
        let header = files.read_part(path, 0, GLB_HEADER_BYTES + CHUNK_HEADER_BYTES)?;
        let mut binary_chunk = None;
        let json_bytes = if header.starts_with(b"glTF") {
            let in_header = |cause| Error::at(path, "the GLB header", cause);
            let json_chunk = json_chunk(Reader(&header)).map_err(in_header)?;
            binary_chunk = binary_chunk_at(files, path, json_chunk.start + json_chunk.length)?;
            let bytes = files.read_part(path, json_chunk.start, json_chunk.length)?;
            check_length(json_chunk.length, bytes.len() as u64).map_err(in_header)?;
            bytes.into()
        } else {
            files.read(path)?
        };

        let json = parse_json(&text::decode(&json_bytes)).map_err(|cause| Error::new(path, cause))?;
        let declared_bytes =
            json.buffers.iter().map(|buffer| buffer.byte_length).fold(0, u64::saturating_add);
        if declared_bytes > MAX_BUFFER_BYTES {
            return Err(Error::new(path, TOO_MANY_BUFFER_BYTES));
        }
        let buffers = vec![OnceCell::new(); json.buffers.len()];
        Ok(Self { json, path, files, binary_chunk, buffers, loaded_bytes: Cell::new(0) })
    }

    /// Records every file that an image or a buffer names, whether it is needed or not.
    pub fn record_names(&self) {
        let image_uris = self.json.images.iter().map(|image| &image.uri);
        let buffer_uris = self.json.buffers.iter().map(|buffer| &buffer.uri);
        for uri in image_uris.chain(buffer_uris).flatten() {
            if !is_data(uri)
                && let Ok(name) = file_name(uri)
            {
                self.files.record_name(self.path, &name);
            }
        }
    }

    /// The bytes of a buffer view.
    pub fn view(&self, index: ItemIndex) -> Result<&[u8], Cause> {
        let view = item(&self.json.buffer_views, "buffer view", index)?;
        let buffer = self.buffer(view.buffer)?;
        let end = view.byte_offset.saturating_add(view.byte_length);
        check_length(end, buffer.len() as u64).map_err(|cause| format!("buffer view {index}: {cause}"))?;
        Ok(&buffer[view.byte_offset as usize..end as usize])
    }

    /// Adds a buffer that holds `bytes`, and returns a view of it all.
    pub fn add_view(&mut self, bytes: Vec<u8>) -> ItemIndex {
        let buffer = self.buffers.len() as ItemIndex;
        let byte_length = bytes.len() as u64;
        self.buffers.push(OnceCell::from(bytes));
        self.json.buffers.push(GltfBuffer { uri: None, byte_length });
        self.json.buffer_views.push(BufferView { buffer, byte_offset: 0, byte_length, byte_stride: 0 });
        self.json.buffer_views.len() as ItemIndex - 1
    }

    /// Up to `length` of an image's first bytes. No buffer is loaded from a file for this.
    pub fn read_image(&self, image: &GltfImage, length: u64) -> Result<Vec<u8>, Cause> {
        let Some(view_index) = image.buffer_view else {
            return self.read_uri(image.uri.as_deref().ok_or("it has no data")?, 0, length);
        };
        let view = item(&self.json.buffer_views, "buffer view", view_index)?;
        let length = length.min(view.byte_length);
        let buffer = item(&self.json.buffers, "buffer", view.buffer)?;
        if buffer.uri.as_deref().is_some_and(is_data) {
            // A data URI can only be decoded from its start, so it is decoded once and kept.
            return Ok(self.view(view_index)?[..length as usize].to_vec());
        }
        self.read_buffer(view.buffer, view.byte_offset, length)
    }

    fn buffer(&self, index: ItemIndex) -> Result<&[u8], Cause> {
        let cell = item(&self.buffers, "buffer", index)?;
        if let Some(bytes) = cell.get() {
            return Ok(bytes);
        }
        let bytes = self.read_buffer(index, 0, u64::MAX)?;
        self.loaded_bytes.set(self.loaded_bytes.get() + bytes.len() as u64);
        if self.loaded_bytes.get() > MAX_BUFFER_BYTES {
            return Err(TOO_MANY_BUFFER_BYTES.into());
        }
        Ok(cell.get_or_init(|| bytes))
    }

    /// Up to `length` bytes of a buffer, from `start` on.
    fn read_buffer(&self, index: ItemIndex, start: u64, length: u64) -> Result<Vec<u8>, Cause> {
        if let Some(uri) = &item(&self.json.buffers, "buffer", index)?.uri {
            return self.read_uri(uri, start, length);
        }
        // Only the first buffer can be the binary chunk.
        let (0, Some(chunk)) = (index, self.binary_chunk) else {
            return Err(format!("buffer {index} has no data"));
        };
        let start = start.min(chunk.length);
        let length = length.min(chunk.length - start);
        let bytes = self.files.read_part(self.path, chunk.start + start, length);
        let bytes = bytes.map_err(|error| error.to_string())?;
        check_length(length, bytes.len() as u64).map_err(|cause| format!("the binary chunk: {cause}"))?;
        Ok(bytes)
    }

    /// Up to `length` bytes of a file beside this one, from `start` on. A data URI is always read from its start.
    fn read_uri(&self, uri: &str, start: u64, length: u64) -> Result<Vec<u8>, Cause> {
        if let Ok(data) = DataUrl::process(uri) {
            return decode_data(&data, length);
        }
        let name = file_name(uri)?;
        let path =
            self.files.find(self.path, &name).ok_or_else(|| format!("`{}` is missing", excerpt(&name)))?;
        self.files.read_part(&path, start, length).map_err(|error| error.to_string())
    }
}

fn json_chunk(header: Reader<'_>) -> Result<GlbChunk, Cause> {
    let mut header = header.at(4)?;
    let version = header.i32()?;
    if version != 2 {
        return Err(format!("it is glTF {version}, and only glTF 2 is read"));
    }
    let _file_length = header.i32()?;
    let length = header.size()? as u64;
    Ok(GlbChunk { start: GLB_HEADER_BYTES + CHUNK_HEADER_BYTES, length })
}

/// The binary chunk, if its header is at `offset`.
fn binary_chunk_at(files: &dyn Files, path: &Path, offset: u64) -> Result<Option<GlbChunk>, Error> {
    let header = files.read_part(path, offset, CHUNK_HEADER_BYTES)?;
    if !header.ends_with(b"BIN\0") {
        return Ok(None);
    }
    let length = Reader(&header).size().map_err(|cause| Error::at(path, "the binary chunk", cause))?;
    Ok(Some(GlbChunk { start: offset + CHUNK_HEADER_BYTES, length: length as u64 }))
}

fn parse_json(text: &str) -> Result<GltfDocument, Cause> {
    // Some exporters pad a GLB's JSON with zeros in place of spaces.
    let text = text.trim_end_matches('\0');
    if memchr::memchr_iter(b'{', text.as_bytes()).count() > MAX_OBJECTS {
        return Err("its JSON is past the limit of 4 million objects".into());
    }

    match deserialise::from_text::<GltfDocument>(text) {
        Ok(document) => {
            check_preamble(&document.asset, &document.extensions_required)?;
            Ok(document)
        }
        Err(cause) => {
            // Another version, or an extension, would be the better explanation.
            if let Ok(preamble) = deserialise::from_text::<Preamble>(text) {
                check_preamble(&preamble.asset, &preamble.extensions_required)?;
            }
            Err(format!("is not valid glTF: {cause}"))
        }
    }
}

fn check_preamble(asset: &Asset, extensions_required: &[String]) -> Result<(), Cause> {
    let version = asset.version.as_deref().unwrap_or("1");
    if !version.starts_with('2') {
        return Err(format!("is glTF {}, and only glTF 2 is read", excerpt(version)));
    }
    extensions_required.iter().try_for_each(|name| check_extension(name))
}

/// Fails unless a file may require the extension that has this name.
fn check_extension(name: &str) -> Result<(), Cause> {
    let is_ignored =
        IGNORED_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) && name != COMMON_MATERIALS;
    if READ_EXTENSIONS.contains(&name) || is_ignored {
        return Ok(());
    }
    let remedy = match name {
        "EXT_meshopt_compression" | "KHR_meshopt_compression" => ": save it uncompressed, or with Draco",
        "KHR_texture_basisu" | "EXT_texture_avif" | "MSFT_texture_dds" => {
            ": save it with PNG, JPEG or WebP pictures"
        }
        _ => "",
    };
    Err(format!("needs the extension {}, which is not supported{remedy}", excerpt(name)))
}

fn is_data(uri: &str) -> bool {
    DataUrl::process(uri).is_ok()
}

/// The name of the file that a URI refers to.
fn file_name(uri: &str) -> Result<String, Cause> {
    if uri.contains("://") && !uri.starts_with("file:") {
        return Err(format!("`{}` is on a network, and is not fetched", excerpt(uri)));
    }
    Ok(percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into())
}

/// Decodes a data URI until it ends, or has given at least `length` bytes.
fn decode_data(data: &DataUrl, length: u64) -> Result<Vec<u8>, Cause> {
    let mut bytes = Vec::new();
    let decoded = data.decode(|piece| {
        bytes.extend_from_slice(piece);
        // An error is the only way to stop the decoder early.
        if (bytes.len() as u64) < length { Ok(()) } else { Err(()) }
    });
    if let Err(DecodeError::InvalidBase64(error)) = decoded {
        return Err(format!("a data URI is damaged: {error}"));
    }
    Ok(bytes)
}
