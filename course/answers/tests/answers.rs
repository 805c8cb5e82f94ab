//! The answers agree with the engine, and `given` can load real files for them to draw.

use std::path::Path;

use finesine::{Frame, Renderer, Scene};
use given::{Camera, Screen, World, engine};

const WIDTH: usize = 320;
const HEIGHT: usize = 200;

/// The `main.rs` of a student's crate from release 0.1.0 makes this call, so it must still compile.
const _: fn([given::Draw; 13]) -> std::process::ExitCode = |yours| given::window::main(yours, answers::DRAWS);

fn draw_answer(week: usize, world: &World, camera: &Camera) -> Screen {
    let mut screen = Screen::new(WIDTH, HEIGHT);
    if week == 11 {
        // The week's own `draw` also digs a tunnel.
        let tree = answers::week11::build(&world.voxels, [0; 3], world.voxels.side);
        let view = answers::week02::view(camera, WIDTH, HEIGHT);
        answers::week11::draw_tree(&mut screen, world, &view, &tree);
    } else {
        answers::DRAWS[week - 1](&mut screen, world, camera);
    }
    screen
}

/// Fails unless 99% of the depths are within 1% of the engine's.
fn assert_depths_agree(week: usize, world: &World, scene: &Scene, camera: Camera) {
    let screen = draw_answer(week, world, &camera);
    let mut frame = Frame::new(WIDTH, HEIGHT).unwrap().with_depth();
    Renderer::new().render(scene, &engine::to_engine(camera), &mut frame);

    let mut wrong = 0;
    for y in 0..HEIGHT {
        for x in 0..WIDTH {
            // A depth can be infinite, so its inverse is compared.
            let answers_inverse = screen.depth(x, y).recip();
            let engines_inverse = frame.depth(x, y).unwrap().recip();
            if (answers_inverse - engines_inverse).abs() > 0.01 * answers_inverse {
                wrong += 1;
            }
        }
    }
    assert!(wrong < WIDTH * HEIGHT / 100, "week {week}: {wrong} depths differ from {camera:?}");
}

#[test]
fn the_grid_the_rooms_and_the_voxels_have_the_engines_depths() {
    for week in [4, 5, 11] {
        let (world, camera) = World::for_week(week);
        let scene = engine::scene(&world, week).unwrap();
        for turn in [0.0, 0.4, -0.5] {
            assert_depths_agree(week, &world, &scene, Camera { yaw: camera.yaw + turn, ..camera });
        }
    }
}

#[test]
fn a_mesh_and_a_voxel_model_load_from_files_and_show() {
    let models = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../models");
    for (week, file) in [(9, "urn.obj"), (11, "oak.vox")] {
        let (mut world, mut camera) = World::for_week(week);
        engine::load(&models.join(file), &mut world, &mut camera).unwrap();

        let mut screen = Screen::new(WIDTH, HEIGHT);
        answers::DRAWS[week - 1](&mut screen, &world, &camera);
        let drawn = screen.depths.iter().filter(|depth| depth.is_finite()).count();
        assert!(drawn > 1000, "{file}");
    }
}

#[test]
#[ignore = "needs Freedoom"]
fn week_5_draws_a_room_of_freedoom_at_the_engines_depths() {
    let (mut world, mut camera) = World::for_week(5);
    let wad = Path::new("/usr/share/games/doom/freedoom1.wad");
    let scene = engine::load(wad, &mut world, &mut camera).unwrap().unwrap();
    assert_depths_agree(5, &world, &scene, Camera { yaw: camera.yaw + 3.0, ..camera });
}
