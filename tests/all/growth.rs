//! Loading ten times as much takes at most fifteen times the memory. `benches/loading.rs` has the times.

use test_common::large_inputs;

use crate::support::Folder;

#[test]
fn memory_grows_no_faster_than_the_input() {
    let folder = Folder::new();
    for input in large_inputs::ALL {
        let peak_bytes = |count: usize| {
            let path = folder.write(input.file_name, (input.text)(count, folder.0.path()));
            allocation_counter::measure(|| _ = finesine::load::scene(&path).unwrap()).bytes_max
        };
        let small = peak_bytes(input.full_count / 40);
        let large = peak_bytes(input.full_count / 4);
        assert!(large <= 15 * small, "{}: {small} bytes, then {large}", input.file_name);
    }
}

#[test]
fn a_picture_is_stored_once_however_many_materials_or_textures_show_it() {
    let folder = Folder::new();
    image::GrayImage::new(1024, 1024).save(folder.path("big.png")).unwrap();
    // Counted once for each, 300 would be past the limit of 268 million texels.
    let mut mtl = String::new();
    let mut obj = String::from("mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n");
    let mut toml = String::from("format = 1\n[[room]]\noutline = [[0, 0], [99, 0], [0, 99]]\n");
    for index in 0..300 {
        mtl += &format!("newmtl m{index}\nKd 1 1 0.{index}\nmap_Kd big.png\n");
        obj += &format!("usemtl m{index}\nf 1 2 3\n");
        toml += &format!("[[sprite]]\npicture = 'big.png'\nat = [9, 9]\nheight = {}\n", index + 50);
    }
    folder.write("a.mtl", mtl);

    for path in [folder.write("a.obj", obj), folder.write("a.toml", toml)] {
        let load = || assert!(finesine::load::scene(&path).unwrap().warnings().is_empty());
        assert!(allocation_counter::measure(load).bytes_max < 32 << 20);
    }
}
