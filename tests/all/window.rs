//! Real windows on a virtual X server, driven by real key presses and read back by the screenshot key.

use std::ffi::{CString, OsStr};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use image::RgbImage;

use crate::support::{Folder, wait_for};

/// A process that does not outlive its test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Also returns the name of its display.
fn start_server(depth: u8, more_options: &[&str]) -> (Running, String) {
    let options = format!("-displayfd 1 -screen 0 1280x800x{depth} -nolisten tcp -noreset");
    let server =
        Command::new("Xvfb").args(options.split(' ')).args(more_options).stdout(Stdio::piped()).spawn();
    let mut server = Running(server.expect("Xvfb is installed"));
    let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (server, format!(":{number}"))
}

struct Desktop {
    program: Running,
    _server: Running,
    display: String,
    window: String,
    folder: Folder,
    shots: u32,
}

impl Desktop {
    fn start(program: impl AsRef<OsStr>, arguments: &[&OsStr]) -> Self {
        Self::start_with(Command::new(program).args(arguments), &[])
    }

    fn start_with(command: &mut Command, server_options: &[&str]) -> Self {
        let (server, display) = start_server(24, server_options);
        let folder = Folder::new();
        command
            .current_dir(&folder.0)
            .env("DISPLAY", &display)
            .env("XMODIFIERS", "@im=not-running")
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("XDG_RUNTIME_DIR");
        let program =
            Running(command.spawn().expect("the program is built: run `cargo test` with no target named"));
        let mut desktop = Self { program, _server: server, display, window: String::new(), folder, shots: 0 };
        desktop.window = wait_for("the window", || {
            desktop.xdotool("search --onlyvisible --name finesine").lines().next().map(String::from)
        });
        desktop.xdotool(&format!("windowfocus --sync {}", desktop.window));
        desktop
    }

    fn xdotool(&self, words: &str) -> String {
        let output = Command::new("xdotool")
            .args(words.split(' '))
            .env("DISPLAY", &self.display)
            .output()
            .expect("xdotool is installed");
        String::from_utf8_lossy(&output.stdout).into()
    }

    fn screenshot(&mut self) -> RgbImage {
        self.shots += 1;
        self.xdotool("sleep 0.2 key p");
        wait_for("a screenshot", || {
            image::open(self.folder.path(&format!("finesine-{:03}.png", self.shots))).ok()
        })
        .into_rgb8()
    }

    /// Does something, and checks that a good part of the picture changes.
    fn assert_changes(&mut self, action: &str) {
        let before = self.screenshot();
        self.xdotool(action);
        let changed = self.screenshot().pixels().zip(before.pixels()).filter(|(a, b)| a != b).count();
        assert!(changed > before.pixels().len() / 20, "`{action}` changed {changed} pixels");
    }

    /// Clicks in the window, which captures the mouse.
    fn click(&self) {
        self.xdotool(&format!("mousemove --window {} 100 100 sleep 0.3 click 1 sleep 0.5", self.window));
    }

    /// Tries to move the pointer out of the window.
    fn is_mouse_captured(&self) -> bool {
        !self.xdotool("mousemove 0 0 getmouselocation").starts_with("x:0 y:0")
    }

    fn quit(mut self) {
        self.xdotool("key Escape");
        assert!(wait_for("the program to end", || self.program.0.try_wait().unwrap()).success());
    }
}

const FINESINE: &str = env!("CARGO_BIN_EXE_finesine");
/// A scene where nothing moves.
const STILL_SCENE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/all/format_1.toml");

// These are X11's codes of physical keys. Given a name, xdotool may press a modifier as well.
const LEFT_SHIFT: u8 = 50;
const RIGHT_SHIFT: u8 = 62;
const V: u8 = 55;
const VOLUME_UP: u8 = 123;

/// Takes a key for this process, as a desktop does with its shortcuts, for as long as the server runs.
#[expect(unsafe_code, reason = "these are calls to Xlib")]
fn grab_key(display_name: &str, code: u8) {
    use x11_dl::xlib::{AnyModifier, False, GrabModeAsync, Xlib};

    let xlib = Xlib::open().unwrap();
    let display_name = CString::new(display_name).unwrap();
    // SAFETY: the name ends with a NUL, and the display is used only if it has opened.
    unsafe {
        let display = (xlib.XOpenDisplay)(display_name.as_ptr());
        assert!(!display.is_null());
        let root = (xlib.XDefaultRootWindow)(display);
        (xlib.XGrabKey)(display, code.into(), AnyModifier, root, False, GrabModeAsync, GrabModeAsync);
        (xlib.XSync)(display, False);
    }
}

const WALK: &str = "keydown w sleep 0.5 keyup w sleep 0.5";

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn keys_and_mouse_move_the_view_and_the_window_resizes() {
    let mut desktop = Desktop::start(FINESINE, &[STILL_SCENE.as_ref()]);
    assert!(desktop.screenshot() == desktop.screenshot(), "the picture changes with no key pressed");
    desktop.assert_changes(WALK);
    desktop.assert_changes("keydown Left sleep 0.4 keyup Left");
    desktop.assert_changes(
        "mousemove 300 300 sleep 0.3 mousedown 1 sleep 0.3 mousemove 420 330 sleep 0.3 mouseup 1",
    );
    desktop.assert_changes("key f sleep 0.2 keydown space sleep 0.4 keyup space");
    desktop.xdotool(&format!("windowsize --sync {} 700 500", desktop.window));
    for size in [(700, 500), (320, 200), (640, 400), (700, 500)] {
        assert_eq!(desktop.screenshot().dimensions(), size);
        desktop.xdotool("key r");
    }
    desktop.quit();
}

#[test]
#[ignore = "needs Xvfb, xdotool and Freedoom"]
fn a_doom_map_can_be_walked_and_left_for_the_next() {
    let mut desktop = Desktop::start(FINESINE, &[crate::freedoom::wad("freedoom1.wad").as_os_str()]);
    desktop.assert_changes(WALK);
    desktop.assert_changes("key n sleep 1");
    desktop.quit();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn every_example_opens_a_window_to_walk_in() {
    for name in ["walk", "sectors", "meshes", "voxels", "culling", "game"] {
        let mut desktop = Desktop::start(Path::new(FINESINE).with_file_name("examples").join(name), &[]);
        desktop.assert_changes(WALK);
        desktop.quit();
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_window_survives_a_broken_scene_and_shows_the_mended_one_from_the_same_place() {
    let folder = Folder::new();
    let text = include_str!("format_1.toml");
    let mut desktop = Desktop::start(FINESINE, &[folder.write("a.toml", text).as_os_str()]);
    desktop.assert_changes("keydown Left sleep 0.3 keyup Left sleep 0.5");
    let before = desktop.screenshot();

    folder.write("a.toml", text.replace("ceiling = 160", "ceiling = "));
    desktop.xdotool("sleep 1.5");
    assert!(desktop.screenshot() == before, "the last good world is gone");
    folder.write("a.toml", text.replace("\"tiles\"", "\"grass\""));
    wait_for("the mended scene", || (desktop.screenshot() != before).then_some(()));
    folder.write("a.toml", text);
    wait_for("the first view again", || (desktop.screenshot() == before).then_some(()));
    desktop.quit();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_key_records_a_path_that_loads() {
    let mut desktop = Desktop::start(FINESINE, &[]);
    desktop.assert_changes(&format!("key m {WALK} key m"));
    let path =
        wait_for("the path", || finesine::load::camera_path(desktop.folder.path("finesine-001.txt")).ok());
    assert_ne!(path[0].position, path[path.len() - 1].position);
    desktop.quit();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_xray_keys_show_views_and_steps_and_flip_switches() {
    let mut desktop = Desktop::start(FINESINE, &["--size".as_ref(), "320x200".as_ref()]);
    for keys in ["v", "v", "o", "Right Right Right", "o shift+v shift+v", "4 2", "z Down Down Down Down"] {
        desktop.assert_changes(&format!("key --delay 200 {keys} sleep 0.6"));
    }
    desktop.quit();
}

/// The window's part of the screen that Xvfb keeps in an XWD file, as red, green and blue bytes.
fn window_on_screen(xwd_file: &Path) -> Vec<u8> {
    const SCREEN_WIDTH: usize = 1280;
    const SCREEN_HEIGHT: usize = 800;
    const BYTES_PER_PIXEL: usize = 4;

    // The pixels end the file, and the window of 960x600 is in their middle.
    let file = std::fs::read(xwd_file).unwrap();
    let screen = &file[file.len() - SCREEN_WIDTH * SCREEN_HEIGHT * BYTES_PER_PIXEL..];
    let (pixels, _) = screen.as_chunks::<BYTES_PER_PIXEL>();
    let mut window = Vec::new();
    for row in pixels.chunks(SCREEN_WIDTH).skip(100).take(600) {
        for &[blue, green, red, _] in &row[160..][..960] {
            window.extend([red, green, blue]);
        }
    }
    window
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_frame_reaches_the_screen_with_shared_memory_and_without() {
    for (extension_switch, can_share) in [("+extension", true), ("-extension", false)] {
        let screens = Folder::new();
        let screens_path = screens.path("");
        let options = [extension_switch, "MIT-SHM", "-fbdir", screens_path.to_str().unwrap()];
        let mut desktop = Desktop::start_with(Command::new(FINESINE).arg(STILL_SCENE), &options);
        // This hides the viewer's text.
        desktop.xdotool("key h sleep 0.5 key h");
        let frame = desktop.screenshot().into_raw();
        let xwd_file = screens.path("Xvfb_screen0");
        wait_for("the frame on the screen", || (window_on_screen(&xwd_file) == frame).then_some(()));

        let memory_map = std::fs::read_to_string(format!("/proc/{}/maps", desktop.program.0.id())).unwrap();
        assert_eq!(memory_map.contains("/SYSV"), can_share);
        desktop.quit();
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn without_the_optional_libraries_a_drag_turns_the_view_and_f11_fills_the_screen() {
    // The loader finds these empty files first, and refuses them.
    let libraries = Folder::new();
    for name in ["libXi.so.6", "libXi.so", "libXext.so.6", "libXext.so"] {
        libraries.write(name, "");
    }
    let mut command = Command::new(FINESINE);
    command.arg(STILL_SCENE).env("LD_LIBRARY_PATH", libraries.path(""));
    let mut desktop = Desktop::start_with(&mut command, &[]);

    desktop.assert_changes(
        "mousemove 300 300 sleep 0.3 mousedown 1 sleep 0.5 mousemove 420 330 sleep 0.5 mouseup 1",
    );
    desktop.xdotool("key F11");
    wait_for("the new size", || (desktop.screenshot().dimensions() == (1280, 800)).then_some(()));
    desktop.quit();
}

#[test]
#[ignore = "needs Xvfb"]
fn a_16_bit_screen_gets_a_message() {
    let (_server, display) = start_server(16, &[]);
    let mut command = Command::new(FINESINE);
    let output = command
        .env("DISPLAY", display)
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("XDG_RUNTIME_DIR")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    crate::support::assert_mentions(&String::from_utf8_lossy(&output.stderr), &["16 bits a pixel"]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_key_that_is_let_go_in_another_window_stops_acting() {
    let mut desktop = Desktop::start(FINESINE, &[STILL_SCENE.as_ref()]);
    let root = desktop.xdotool("search --maxdepth 0 --name .*");
    let window = &desktop.window;
    let away = format!(
        "keydown Left sleep 0.3 windowfocus {} sleep 0.1 keyup Left windowfocus --sync {window}",
        root.trim()
    );
    desktop.xdotool("mousemove 0 0");
    desktop.assert_changes(&away);
    assert!(desktop.screenshot() == desktop.screenshot(), "the view is still turning");
    desktop.quit();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn shift_is_held_until_both_shift_keys_are_let_go() {
    // V goes to the next view, and with Shift to the one before.
    let mut desktop = Desktop::start(FINESINE, &[STILL_SCENE.as_ref()]);
    let normal_picture = desktop.screenshot();
    desktop.assert_changes("key v sleep 0.5");
    desktop.xdotool(&format!("keydown {RIGHT_SHIFT} key {LEFT_SHIFT} sleep 0.5"));
    desktop.xdotool(&format!("key {V} sleep 0.5"));
    assert!(desktop.screenshot() == normal_picture, "V went on to the next view");
    desktop.xdotool(&format!("keyup {RIGHT_SHIFT}"));
    desktop.quit();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_key_that_the_desktop_has_grabbed_neither_frees_the_mouse_nor_leaves_a_key_down() {
    let mut desktop = Desktop::start(FINESINE, &[STILL_SCENE.as_ref()]);
    grab_key(&desktop.display, VOLUME_UP);
    desktop.click();
    wait_for("the capture", || desktop.is_mouse_captured().then_some(()));

    desktop.xdotool(&format!("keydown Left sleep 0.3 key {VOLUME_UP} sleep 0.5"));
    assert!(desktop.screenshot() != desktop.screenshot(), "the view has stopped turning");
    desktop.xdotool(&format!("keydown {VOLUME_UP} sleep 0.1 keyup Left keyup {VOLUME_UP} sleep 1"));
    assert!(desktop.screenshot() == desktop.screenshot(), "the view is still turning");
    assert!(desktop.is_mouse_captured());
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_click_within_one_frame_is_seen() {
    // A pixel's story stops time, so the picture of the built-in scene stops changing.
    let mut desktop = Desktop::start(FINESINE, &[]);
    assert!(desktop.screenshot() != desktop.screenshot());
    desktop.xdotool("mousemove 600 400 sleep 0.3 mousedown 3 mouseup 3 sleep 1");
    assert!(desktop.screenshot() == desktop.screenshot(), "the click was lost");
    desktop.quit();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_click_captures_the_mouse_until_escape_or_a_loss_of_focus() {
    let desktop = Desktop::start(
        FINESINE,
        &["--sensitivity", "2", "--invert-look", "--size", "320x200"].map(OsStr::new),
    );
    desktop.click();
    desktop.xdotool(&format!("key m sleep 0.3 {}sleep 0.5 key m", "mousemove_relative 100 2 ".repeat(20)));
    let path =
        wait_for("the path", || finesine::load::camera_path(desktop.folder.path("finesine-001.txt")).ok());
    let first = path[0];
    let last = path[path.len() - 1];
    assert_eq!(
        [(first.yaw - last.yaw).rem_euclid(360.0), last.pitch - first.pitch].map(f32::round),
        [400.0 - 360.0, 8.0]
    );

    let root = desktop.xdotool("search --maxdepth 0 --name .*");
    for action in [
        "key Escape".into(),
        format!("windowfocus {} sleep 0.3 windowfocus --sync {}", root.trim(), desktop.window),
    ] {
        desktop.click();
        assert!(desktop.is_mouse_captured());
        desktop.xdotool(&action);
        wait_for("the mouse to be free", || (!desktop.is_mouse_captured()).then_some(()));
    }
    desktop.quit();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_flag_and_a_key_fill_the_screen() {
    let mut desktop = Desktop::start(FINESINE, &["--fullscreen".as_ref()]);
    for size in [(1280, 800), (960, 600), (1280, 800)] {
        wait_for("the new size", || (desktop.screenshot().dimensions() == size).then_some(()));
        desktop.xdotool("key F11");
    }
    desktop.quit();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_shooter_is_played_to_a_kill() {
    let desktop = Desktop::start(Path::new(FINESINE).with_file_name("examples").join("shooter"), &[]);
    let says =
        |words| desktop.xdotool(&format!("getwindowname {}", desktop.window)).contains(words).then_some(());
    wait_for("the game to start", || says("15 left"));
    desktop.click();
    // The first monster starts straight ahead.
    desktop.xdotool("mousedown 1");
    wait_for("a kill", || says("14 left"));
    desktop.xdotool("mouseup 1 key Escape sleep 0.5");
    desktop.quit();
}

#[test]
#[ignore = "needs Xvfb and xdotool, and builds a crate"]
fn the_crate_that_new_writes_builds_and_plays() {
    let folder = Folder::new();
    assert!(
        Command::new(FINESINE)
            .args(["new", "--rust"])
            .arg(folder.path("3 Little Pigs"))
            .status()
            .unwrap()
            .success()
    );
    // An unoptimised build is quicker, and is enough to draw a frame.
    let (target, unoptimised) =
        (Path::new(env!("CARGO_TARGET_TMPDIR")).join("starter"), "profile.dev.package.'*'.opt-level=0");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--offline", "--config", unoptimised, "--target-dir"]).arg(&target);
    assert!(cargo.current_dir(folder.path("3 Little Pigs")).status().unwrap().success());
    Desktop::start(target.join("debug/little-pigs-game"), &[]).quit();
}
