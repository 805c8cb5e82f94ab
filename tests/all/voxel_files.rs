//! MagicaVoxel and KVX files.

use finesine::{Model, Volume, load, save};

use crate::support::{Folder, assert_mentions, survives_mutation};

pub fn integers(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

pub fn chunk(name: &str, parts: &[&[u8]]) -> Vec<u8> {
    [name.as_bytes(), &integers(&[parts.concat().len() as i32, 0]), &parts.concat()].concat()
}

pub fn attributes(pairs: &[[&str; 2]]) -> Vec<u8> {
    let mut bytes = integers(&[pairs.len() as i32]);
    for text in pairs.as_flattened() {
        bytes.extend(integers(&[text.len() as i32]));
        bytes.extend(text.bytes());
    }
    bytes
}

pub fn file(chunks: &[Vec<u8>]) -> Vec<u8> {
    [b"VOX ", &integers(&[200])[..], b"MAIN", &integers(&[0, chunks.concat().len() as i32]), &chunks.concat()]
        .concat()
}

/// Three cells along x, numbered from `first`.
fn rod(first: u8) -> Vec<u8> {
    [
        chunk("SIZE", &[&integers(&[3, 1, 1])]),
        chunk("XYZI", &[&integers(&[3]), &[0, 0, 0, first, 1, 0, 0, first + 1, 2, 0, 0, first + 2]]),
    ]
    .concat()
}

pub fn two_frames() -> Vec<u8> {
    file(&[rod(1), rod(100)])
}

fn transform(id: i32, child: i32, layer: i32, key: &[[&str; 2]]) -> Vec<u8> {
    chunk("nTRN", &[&integers(&[id, 0, child, -1, layer, 1]), &attributes(key)])
}

fn group(id: i32, children: &[i32]) -> Vec<u8> {
    chunk("nGRP", &[&integers(&[id, 0, children.len() as i32]), &integers(children)])
}

/// One rod as it is, one mirrored 300 cells away, one turned upright, and one on a hidden layer.
fn arrangement() -> Vec<u8> {
    file(&[
        rod(1),
        chunk("MATL", &[b"unknown"]),
        transform(0, 1, -1, &[]),
        group(1, &[2, 3, 4, 5]),
        transform(2, 9, 0, &[]),
        transform(3, 9, 0, &[["_t", "300 0 0"], ["_r", "20"]]),
        transform(4, 9, 0, &[["_t", "0 5 1"], ["_r", "6"]]),
        transform(5, 9, 7, &[["_t", "0 99 0"]]),
        chunk("nSHP", &[&integers(&[9, 0, 1, 0, 0])]),
        chunk("LAYR", &[&integers(&[7]), &attributes(&[["_hidden", "1"]]), &integers(&[-1])]),
    ])
}

/// A column of two voxels, numbers 0 and 5 from the top, beside an empty one.
fn kvx() -> Vec<u8> {
    let size_and_pivot = integers(&[1, 2, 4, 0, 0, 0]);
    let slice_offsets = integers(&[14, 19]);
    let column_offsets = vec![0, 0, 5, 0, 5, 0];
    let run = vec![1, 2, 63, 0, 5];
    let level = [size_and_pivot, slice_offsets, column_offsets, run].concat();
    let palette = (0..768).map(|byte| (63 - byte / 3 % 64) as u8).collect();
    [integers(&[level.len() as i32]), level, palette].concat()
}

fn read(name: &str, bytes: &[u8]) -> Result<Model, String> {
    load::model(Folder::new().write(name, bytes)).map_err(|error| error.to_string())
}

fn solid_cells(volume: &Volume) -> Vec<([u32; 3], u8)> {
    let mut cells = Vec::new();
    volume.for_each(|cell, number| cells.push((cell, number)));
    cells.sort_unstable();
    cells
}

#[test]
fn the_scene_graph_places_turns_mirrors_and_hides() {
    let model = read("a.vox", &arrangement()).unwrap();
    let volume = model.volume().unwrap();
    let along_x = [([0, 0, 0], 1), ([1, 0, 0], 2), ([2, 0, 0], 3)];
    let upright = [([1, 5, 0], 1), ([1, 5, 1], 2), ([1, 5, 2], 3)];
    let mirrored = [([299, 0, 0], 3), ([300, 0, 0], 2), ([301, 0, 0], 1)];
    let mut expected = [along_x, upright, mirrored].concat();
    expected.sort_unstable();
    assert_eq!(solid_cells(volume), expected);
    assert_eq!(
        [1, 2, 215, 216, 255].map(|number| volume.colour(number)),
        [[255; 3], [255, 255, 204], [0, 0, 51], [238, 0, 0], [17; 3]]
    );
}

#[test]
fn models_with_no_graph_are_frames_that_a_prop_chooses_among() {
    let mut scene = load::scene(Folder::new().write("a.vox", file(&[rod(1), rod(100)]))).unwrap();
    let id = scene.props().next().unwrap();
    let first = crate::support::draw(&scene, &scene.start());
    let mut prop = scene.prop(id);
    assert_eq!(scene.model(prop.model).frames(), 2);
    for (frame, is_first) in [(1, false), (2, true)] {
        prop.frame = frame;
        scene.set_prop(id, prop);
        assert_eq!(crate::support::draw(&scene, &scene.start()).pixels() == first.pixels(), is_first);
    }
}

#[test]
fn an_animation_may_begin_empty_and_alone_shows_its_first_voxels() {
    let nothing = [chunk("SIZE", &[&integers(&[3, 1, 1])]), chunk("XYZI", &[&integers(&[0])])].concat();
    let [late, early] = [vec![nothing.clone(), rod(100)], vec![rod(100)]].map(|frames| {
        let scene = load::scene(Folder::new().write("a.vox", file(&frames))).unwrap();
        assert_eq!(scene.model(scene.prop(scene.props().next().unwrap()).model).frames(), frames.len());
        crate::support::draw(&scene, &scene.start())
    });
    assert!(late.pixels() == early.pixels());
    assert_mentions(&read("a.vox", &file(&[nothing])).unwrap_err(), &["no visible voxels"]);
}

#[test]
fn a_voxel_numbered_zero_is_empty() {
    assert_eq!(
        solid_cells(read("a.vox", &file(&[rod(0)])).unwrap().volume().unwrap()),
        [([0, 0, 0], 1), ([1, 0, 0], 2)]
    );
}

#[test]
fn a_kvx_stands_upright_and_keeps_colour_zero() {
    let model = read("a.kvx", &kvx()).unwrap();
    let volume = model.volume().unwrap();
    assert_eq!(volume.size(), [1, 1, 2]);
    assert_eq!([0, 1].map(|z| volume.colour(volume.get([0, 0, z]))), [[235; 3], [255; 3]]);
}

#[test]
fn a_saved_volume_loads_as_it_was_even_past_256_a_side() {
    let folder = Folder::new();
    for size in [[5, 4, 3], [301, 258, 3]] {
        let mut volume = Volume::from_fn(size, |[x, y, z]| {
            let is_empty = (x + y + z) % 3 == 1;
            if is_empty { 0 } else { (1 + (x * 7 + y * 3 + z) % 255) as u8 }
        })
        .unwrap();
        volume.set_colour(255, [1, 2, 3]);
        save::vox(&volume, folder.path("kept.vox")).unwrap();
        let model = load::model(folder.path("kept.vox")).unwrap();
        assert!(solid_cells(model.volume().unwrap()) == solid_cells(&volume), "{size:?}");
        assert_eq!(model.volume().unwrap().colour(255), [1, 2, 3]);
    }
}

#[test]
fn a_write_that_fails_leaves_the_old_file_and_nothing_else() {
    let folder = Folder::new();
    let old = folder.write("old.pfm", "precious");
    // This one fails after its header is written, and every kind of file is written the same way.
    let error = save::depth(&finesine::Frame::new(4, 4).unwrap(), &old).unwrap_err();
    assert_mentions(&error.to_string(), &["old.pfm", "no depth"]);
    assert_eq!(std::fs::read_to_string(old).unwrap(), "precious");
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 1);
}

#[test]
fn cycles_and_absurd_sizes_are_refused() {
    let refused = |chunks: &[Vec<u8>], cause| {
        assert_mentions(&read("a.vox", &file(&[&[rod(1)], chunks].concat())).unwrap_err(), &["a.vox", cause])
    };
    let shape = chunk("nSHP", &[&integers(&[99, 0, 1, 0, 0])]);
    refused(&[transform(0, 1, 0, &[]), group(1, &[0])], "contains itself");
    refused(&[transform(0, 1, 0, &[])], "node 1 does not exist");
    refused(&[transform(0, 99, 0, &[["_r", "5"]])], "no rotation");
    refused(
        &[group(0, &[1, 99]), transform(1, 99, 0, &[["_t", "2000000000 0 0"]]), shape.clone()],
        "4,096 a side",
    );
    refused(
        &(0..60)
            .map(|id| group(id, &[if id == 59 { 99 } else { id + 1 }; 2]))
            .chain([shape])
            .collect::<Vec<_>>(),
        "past the limit",
    );
    refused(&[chunk("XYZI", &[&integers(&[1]), &[3, 0, 0, 1]])], "outside the model's size");
}

#[test]
fn mutated_voxel_files_never_panic() {
    survives_mutation("a.vox", &arrangement(), 1500, |path| load::scene(path));
    survives_mutation("a.kvx", &kvx(), 300, |path| load::scene(path));
}
