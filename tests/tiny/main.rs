//! The five whole renderers in `examples/tiny`: each has the engine's depth, and builds with `rustc` alone.

mod depth;
mod sectors;

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::Command;

/// The pixels of a binary PPM file, which must be whole and not blank.
fn pixels_of(path: &Path) -> Vec<u8> {
    let file = fs::read(path).unwrap();
    let parts: Vec<_> = file.splitn(5, u8::is_ascii_whitespace).collect();
    let [b"P6", width, height, b"255", pixels] = parts[..] else { panic!("{} is not a PPM", path.display()) };
    let [width, height] = [width, height].map(|text| str::from_utf8(text).unwrap().parse::<usize>().unwrap());
    assert_eq!(pixels.len(), 3 * width * height, "{}", path.display());
    assert!(HashSet::<&[u8]>::from_iter(pixels.chunks(3)).len() > 30, "{} is blank", path.display());
    pixels.to_vec()
}

#[test]
#[ignore = "it runs the compiler five times; CI runs it with --ignored"]
fn each_program_builds_with_rustc_alone_and_draws() {
    for name in ["grid", "portals", "triangles", "octree", "integer"] {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("examples/tiny/{name}.rs"));

        // A copy in an empty folder can depend on no other file.
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        let file = format!("{name}.rs");
        fs::copy(&source, folder.join(&file)).unwrap();
        let built = Command::new("rustc").args(["-O", &file]).current_dir(folder).output().unwrap();
        assert!(built.status.success(), "{name}: {}", String::from_utf8_lossy(&built.stderr));
        let run = |arguments: &[&str]| {
            Command::new(folder.join(name)).args(arguments).current_dir(folder).output().unwrap()
        };

        assert!(run(&["picture.ppm"]).status.success(), "{name}");
        pixels_of(&folder.join("picture.ppm"));

        fs::create_dir(folder.join("flight")).unwrap();
        assert!(run(&["flight/out.ppm", "3"]).status.success(), "{name}");
        let frames =
            fs::read_dir(folder.join("flight")).unwrap().map(|entry| pixels_of(&entry.unwrap().path()));
        assert_eq!(
            HashSet::<Vec<u8>>::from_iter(frames).len(),
            3,
            "{name} should write three different frames"
        );

        for (arguments, words) in [
            (&[][..], "usage"),
            (&["out.ppm", "0"], "usage"),
            (&["out.ppm", "many"], "usage"),
            (&["out.ppm", "2", "3"], "usage"),
            (&["missing/out.ppm"], "cannot write"),
        ] {
            let output = run(arguments);
            let message = String::from_utf8_lossy(&output.stderr);
            let is_refused =
                !output.status.success() && message.contains(words) && !message.contains("panicked");
            assert!(is_refused, "{name} {arguments:?}: {message}");
        }
    }
}
