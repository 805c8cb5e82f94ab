//! The viewer as another host would drive it, with no window.

use std::sync::Mutex;

use finesine::load::Bundle;
use finesine::viewer::{Button, Event, Key, Session, Status};
use finesine::xray::View;
use finesine::{Renderer, Scene};

use crate::support::scene_of;

const ROOM: &str =
    "format = 1\n[start]\nat = [32, 128]\n[[room]]\noutline = [[0, 0], [256, 0], [256, 256], [0, 256]]\n";

struct Host {
    scene: Scene,
    renderer: Renderer,
    session: Session,
    pixels: Vec<u32>,
}

impl Host {
    fn new() -> Self {
        let scene = scene_of(ROOM);
        let session = Session::new(&scene, [640, 400]);
        Self { scene, renderer: Renderer::new(), session, pixels: vec![0; 640 * 400] }
    }

    fn frame(&mut self, events: &[Event]) -> Status {
        self.session.update(&mut self.scene, &mut self.renderer, events.into(), 0.1);
        self.session.draw(&self.scene, &mut self.renderer, &mut self.pixels, 640).unwrap();
        self.session.status(&self.scene, &self.renderer)
    }

    fn tap(&mut self, letter: char) -> Status {
        let key = Key::Char(letter);
        self.frame(&[Event::Key(key, true), Event::Key(key, false)])
    }
}

#[test]
fn a_reload_keeps_the_place_and_a_restart_does_not() {
    let mut host = Host::new();
    let start = host.scene.start().position;
    assert!(host.tap('w').camera.position[0] > start[0]);
    // The walker comes to rest.
    for _ in 0..20 {
        host.frame(&[]);
    }
    let place = host.frame(&[]).camera;
    host.session.reload(&mut host.scene, scene_of(&format!("{ROOM}walls = \"brick\"")));
    assert_eq!(host.frame(&[]).camera, place);
    host.session.restart(&host.scene);
    assert_eq!(host.frame(&[]).camera.position, start);
}

#[test]
fn the_status_follows_both_the_keys_and_the_host() {
    let mut host = Host::new();
    host.session.set_view(Some(View::Light));
    assert_eq!(host.tap('V').view, Some(View::Stage));
    assert!(host.tap('T').toggles.contains(&(Key::Char('T'), true)));
    host.session.set_view(None);
    let click = [Event::Button(Button::Left, true), Event::Button(Button::Left, false)];
    assert!(host.frame(&click).captures_mouse);
    let turned =
        host.frame(&[Event::Motion([100.0, 0.0]), Event::Motion([f32::NAN; 2]), Event::Wheel(f32::NAN)]);
    assert!((turned.camera.yaw.rem_euclid(360.0) - 350.0).abs() < 0.001, "{:?}", turned.camera);
    assert!(!host.frame(&[Event::FocusLost]).captures_mouse);
}

#[test]
fn a_host_can_take_the_screenshots_and_the_recorded_paths() {
    static SAVED: Mutex<Option<Bundle>> = Mutex::new(None);
    let mut host = Host::new();
    host.session.set_resolution(Some([320, 200]));
    host.session.save_with(|extension, bytes| {
        let name = format!("a.{extension}");
        let mut saved = SAVED.lock().unwrap();
        *saved = Some(saved.take().unwrap_or_default().with(&name, bytes.to_vec()));
        Ok(name)
    });
    for letter in "PMWM".chars() {
        host.tap(letter);
    }
    let saved = SAVED.lock().unwrap().take().unwrap();
    assert_eq!(saved.picture("a.png").unwrap().size(), [320, 200]);
    assert_eq!(saved.camera_path("a.txt").unwrap()[0], host.scene.start());
}

#[test]
fn an_error_gives_its_line_for_an_editor_to_mark() {
    let line_of =
        |text: String| Bundle::new().with("a.toml", Vec::from(text)).scene("a.toml").unwrap_err().line();
    assert_eq!([line_of(format!("{ROOM}light = 999")), line_of(String::new())], [Some(6), None]);
}

#[test]
fn c_turns_256_colours_on_and_off_and_a_reload_keeps_the_choice() {
    let mut host = Host::new();
    assert!(host.tap('C').toggles.contains(&(Key::Char('C'), true)));
    host.session.reload(&mut host.scene, scene_of(ROOM));
    host.frame(&[]);
    assert!(host.scene.has_256_colours());
    host.tap('C');
    assert!(!host.scene.has_256_colours());
}

#[test]
fn the_automap_shows_coordinates_and_names() {
    let mut host = Host::new();
    host.scene =
        scene_of(&format!("{ROOM}name = 'hall'\n[[entity]]\nkind = 'a'\nname = 'guard'\nat = [232, 28]"));
    host.frame(&[Event::Key(Key::Tab, true), Event::Key(Key::Tab, false)]);

    // The camera is in the middle, and a unit is 0.3 pixels.
    for (text, middle) in
        [("hall", [349, 200]), ("guard", [380, 230]), ("[32, 128]", [320, 218]), ("256", [387, 24])]
    {
        let mut expected = vec![0; 640 * 400];
        let corner = [middle[0] - 4 * text.len() as i32, middle[1] - 4];
        finesine::Canvas::new(&mut expected, 640).unwrap().text(text, corner, 1, 1);
        let dots = host.pixels.iter().zip(expected).filter(|&(_, dot)| dot != 0);
        let colours: Vec<u32> = dots.map(|(&colour, _)| colour).collect();
        assert!(
            colours.iter().all(|&colour| colour == colours[0] && colour > 0x80_00_00),
            "{text} is not there"
        );
    }
}
