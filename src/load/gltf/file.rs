//! A glTF file's JSON, and the binary data that it points to.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::path::Path;

use gltf_json::accessor::{Accessor, ComponentType, GenericComponentType, IndexComponentType};
use gltf_json::root::Get;
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Root, buffer};
use serde::Deserialize;

use crate::load::bytes::{Cause, Reader};
use crate::load::error::excerpt;
use crate::load::{Error, Files, text};

/// The extensions that a file may require. The last two change only light, which is ours to choose.
const EXTENSIONS: [&str; 5] = [
    "KHR_texture_transform",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_mesh_quantization",
    "KHR_materials_unlit",
    "KHR_lights_punctual",
];

/// The limit on the elements that are read from all accessors, counted once for each node that uses them.
const MAX_ELEMENTS: usize = 200_000_000;
const MAX_BUFFER_BYTES: usize = 1 << 30;

/// What can be read of any version of the format.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Preamble {
    #[serde(default)]
    asset: serde_json::Value,
    #[serde(default)]
    extensions_required: Vec<String>,
}

pub struct File<'a> {
    pub root: Root,
    pub path: &'a Path,
    files: &'a dyn Files,
    /// The binary chunk of a GLB.
    blob: Option<&'a [u8]>,
    /// Each is loaded when first needed.
    buffers: Vec<OnceCell<Vec<u8>>>,
    /// The elements, and the bytes of buffers, that have been read.
    elements: Cell<usize>,
    loaded: Cell<usize>,
}

impl<'a> File<'a> {
    pub fn parse(files: &'a dyn Files, path: &'a Path, bytes: &'a [u8]) -> Result<Self, Error> {
        let (json, blob) = if bytes.starts_with(b"glTF") {
            chunks(Reader(bytes)).map_err(|cause| Error::at(path, "the GLB header", cause))?
        } else {
            (bytes, None)
        };
        let (json, invalid) = (text::decode(json), |error: serde_json::Error| {
            Error::new(path, format!("is not valid glTF: {error}"))
        });
        let json = json.trim_end_matches('\0');
        let preamble: Preamble = serde_json::from_str(json).map_err(invalid)?;
        let version =
            preamble.asset.get("version").map_or("1".into(), |own| own.to_string().replace('"', ""));
        if !version.starts_with('2') {
            return Err(Error::new(path, format!("is glTF {}, and only glTF 2 is read", excerpt(&version))));
        } else if let Some(name) =
            preamble.extensions_required.iter().find(|name| !EXTENSIONS.contains(&name.as_str()))
        {
            return Err(Error::new(
                path,
                format!("needs the extension {}, which is not supported", excerpt(name)),
            ));
        }
        let root: Root = serde_json::from_str(json)
            .or_else(|error| with_empty_scenes(json).ok_or(error))
            .map_err(invalid)?;
        let (buffers, (elements, loaded)) = (vec![OnceCell::new(); root.buffers.len()], Default::default());
        Ok(Self { root, path, files, blob, buffers, elements, loaded })
    }

    /// `kind` names the list that the index is into.
    pub fn get<T>(&self, kind: &str, index: Index<T>) -> Result<&T, Cause>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or_else(|| format!("{kind} {index} does not exist"))
    }

    /// The bytes of a data URI, or of a file beside this one.
    pub fn fetch(&self, uri: &str) -> Result<Cow<'a, [u8]>, Cause> {
        if let Ok(data) = data_url::DataUrl::process(uri) {
            return Ok(data
                .decode_to_vec()
                .map_err(|error| format!("a data URI is damaged: {error}"))?
                .0
                .into());
        } else if uri.contains("://") && !uri.starts_with("file:") {
            return Err(format!("`{}` is on a network, and is not fetched", excerpt(uri)));
        }
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        let path =
            self.files.find(self.path, &name).ok_or_else(|| format!("`{}` is missing", excerpt(&name)))?;
        self.files.read(&path).map_err(|error| error.to_string())
    }

    pub fn view(&self, index: Index<buffer::View>) -> Result<&[u8], Cause> {
        let view = self.get("buffer view", index)?;
        let bytes = match (&self.get("buffer", view.buffer)?.uri, &self.buffers[view.buffer.value()]) {
            (None, _) => self.blob.ok_or_else(|| format!("buffer {} has no data", view.buffer))?,
            (Some(uri), cell) => {
                let fetched = if cell.get().is_none() { self.fetch(uri)?.into_owned() } else { Vec::new() };
                spend(&self.loaded, fetched.len(), MAX_BUFFER_BYTES, "bytes of buffers")?;
                cell.get_or_init(|| fetched)
            }
        };
        let part = Reader(bytes)
            .at(view.byte_offset.unwrap_or_default().0 as usize)
            .and_then(|mut rest| rest.take(view.byte_length.0 as usize));
        part.map_err(|cause| format!("buffer view {index}: {cause}"))
    }

    /// The first `N` components of each element of an accessor. Any that an element lacks are 1.
    pub fn elements<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f64; N]>, Cause> {
        self.read(self.get("accessor", index)?).map_err(|cause| format!("accessor {index}: {cause}"))
    }

    fn read<const N: usize>(&self, accessor: &Accessor) -> Result<Vec<[f64; N]>, Cause> {
        /// The limit on the elements of one accessor.
        const MAX_COUNT: u64 = 60_000_000;
        let (Valid(GenericComponentType(component)), Valid(shape)) =
            (accessor.component_type, accessor.type_)
        else {
            return Err("its type is not valid".into());
        };
        let (layout, count) = (
            Layout { component, width: shape.multiplicity(), is_normalised: accessor.normalized },
            accessor.count.0,
        );
        if count > MAX_COUNT * 3 / N.max(3) as u64 {
            return Err(format!("its {count} elements are past the limit"));
        }
        spend(&self.elements, count as usize, MAX_ELEMENTS, "elements of accessors")?;
        let mut all = match accessor.buffer_view {
            Some(view) => self.in_view(view, accessor.byte_offset.unwrap_or_default().0, count, layout)?,
            None => vec![[0.0; N]; count as usize],
        };
        if let Some(sparse) = &accessor.sparse {
            let Valid(IndexComponentType(component)) = sparse.indices.component_type else {
                return Err("its sparse indices have no valid type".into());
            };
            let (count, of_indices) =
                (sparse.count.0.min(count), Layout { component, width: 1, is_normalised: false });
            let places = self.in_view::<1>(
                sparse.indices.buffer_view,
                sparse.indices.byte_offset.0,
                count,
                of_indices,
            )?;
            for ([place], value) in places.into_iter().zip(self.in_view(
                sparse.values.buffer_view,
                sparse.values.byte_offset.0,
                count,
                layout,
            )?) {
                *all.get_mut(place as usize).ok_or("a sparse index is past its end")? = value;
            }
        }
        Ok(all)
    }

    fn in_view<const N: usize>(
        &self,
        view: Index<buffer::View>,
        offset: u64,
        count: u64,
        layout: Layout,
    ) -> Result<Vec<[f64; N]>, Cause> {
        let (size, count) = (layout.component.size(), count as usize);
        let stride =
            self.get("buffer view", view)?.byte_stride.map_or(0, |stride| stride.0).max(size * layout.width);
        let length = count
            .checked_sub(1)
            .map_or(0, |last| last.saturating_mul(stride).saturating_add(size * layout.width));
        let bytes = Reader(self.view(view)?).at(offset as usize)?.take(length)?;
        let element = |bytes: &[u8]| {
            std::array::from_fn(|at| if at < layout.width { layout.number(&bytes[at * size..]) } else { 1.0 })
        };
        Ok(bytes.chunks(stride).map(element).collect())
    }
}

/// The format lets a scene leave out its list of nodes, but `gltf-json` does not.
fn with_empty_scenes(json: &str) -> Option<Root> {
    let mut root: serde_json::Value = serde_json::from_str(json).ok()?;
    for scene in root.get_mut("scenes")?.as_array_mut()? {
        scene.as_object_mut()?.entry("nodes").or_insert(serde_json::json!([]));
    }
    serde_json::from_value(root).ok()
}

fn spend(total: &Cell<usize>, more: usize, limit: usize, what: &str) -> Result<(), Cause> {
    total.set(total.get().saturating_add(more));
    if total.get() > limit { Err(format!("the model is past the limit of {limit} {what}")) } else { Ok(()) }
}

#[derive(Clone, Copy)]
struct Layout {
    component: ComponentType,
    /// The components of one element.
    width: usize,
    /// Whether the greatest integer of the type stands for 1.
    is_normalised: bool,
}

impl Layout {
    #[inline]
    fn number(self, bytes: &[u8]) -> f64 {
        let (number, greatest): (f64, f64) = match self.component {
            ComponentType::F32 => return f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            ComponentType::U32 => {
                (u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(), u32::MAX.into())
            }
            ComponentType::U16 => (u16::from_le_bytes([bytes[0], bytes[1]]).into(), u16::MAX.into()),
            ComponentType::I16 => (i16::from_le_bytes([bytes[0], bytes[1]]).into(), i16::MAX.into()),
            ComponentType::U8 => (bytes[0].into(), u8::MAX.into()),
            ComponentType::I8 => ((bytes[0] as i8).into(), i8::MAX.into()),
        };
        if self.is_normalised { (number / greatest).max(-1.0) } else { number }
    }
}

/// The JSON chunk of a GLB, and its binary chunk. Each has a length and a type before its data.
fn chunks(file: Reader<'_>) -> Result<(&[u8], Option<&[u8]>), Cause> {
    let mut file = file.at(4)?;
    let (version, _length) = (file.i32()?, file.i32()?);
    if version != 2 {
        return Err(format!("it is glTF {version}, and only glTF 2 is read"));
    }
    let (length, _type) = (file.size()?, file.i32()?);
    let json = file.take(length)?;
    match (file.size(), file.array()) {
        (Ok(length), Ok([b'B', b'I', b'N', 0])) => Ok((json, Some(file.take(length)?))),
        _ => Ok((json, None)),
    }
}
