//! A hall in which any kind of surface can be put at one place, and what its pixels are compared with.

use finesine::load::Blueprint;
use finesine::{Camera, Frame, Kernels, Model, Picture, Prop, Renderer, Scene, Vertex, Volume};

use crate::support::{colour_at, rectangle};

/// A red, a green and a blue, from 0 to 255 and not rounded.
pub type Colour = [f32; 3];

/// The size of a picture. It is odd, so that the middle pixel is on the view axis.
pub const SIZE: [usize; 2] = [161, 101];
pub const MIDDLE: [usize; 2] = [80, 50];
pub const EYE: [f32; 3] = [0.0, 0.0, 64.0];
/// The x of the subject's front, which is a square with sides of 128 that faces the eye.
pub const SUBJECT_X: f32 = 128.0;
/// The x of the wall behind the subject.
pub const BACK_X: f32 = 256.0;

/// The colour of the hall's walls, floor and ceiling.
pub const HALL: Colour = [60.0, 100.0, 140.0];
/// The colour of a subject, unless a test gives it a picture.
pub const CLAY: Colour = [200.0, 160.0, 120.0];
pub const BLACK: Colour = [0.0; 3];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    Wall,
    Slab,
    Sprite,
    MaskedWall,
    Mesh,
    Voxels,
}

impl Subject {
    pub const ALL: [Self; 6] =
        [Self::Wall, Self::Slab, Self::Sprite, Self::MaskedWall, Self::Mesh, Self::Voxels];
}

/// A picture of the subject's size, in one colour.
pub fn filled(colour: Colour, alpha: u8) -> Picture {
    let [red, green, blue] = colour.map(|channel| channel as u8);
    Picture::from_fn(128, 128, |_| [red, green, blue, alpha]).unwrap()
}

/// An empty hall with this light level at every distance. Props have no shading from the sun.
pub fn studio(light_level: i32) -> Blueprint {
    let mut blueprint = Blueprint::new();
    blueprint.picture("hall", filled(HALL, 255));
    blueprint.table("").set("diminishing", false).set("ambient", 1).set("mipmaps", false);
    let hall = blueprint.room(&rectangle([-256.0; 2], [BACK_X, 256.0])).set("name", "hall");
    hall.set("ceiling", 192).set("light", light_level);
    hall.set("walls", "hall").set("floor_texture", "hall").set("ceiling_texture", "hall");
    blueprint
}

/// Builds a scene with a subject that has the colour [`CLAY`].
pub fn with_subject(blueprint: &Blueprint, subject: Subject) -> Scene {
    with_picture(blueprint, subject, &filled(CLAY, 255))
}

/// Builds a scene with a subject that shows a `picture`. Voxels show none, and are always [`CLAY`].
pub fn with_picture(blueprint: &Blueprint, subject: Subject, picture: &Picture) -> Scene {
    let mut blueprint = blueprint.clone();
    blueprint.picture("subject", picture.clone());
    let outline = rectangle([SUBJECT_X, -64.0], [SUBJECT_X + 8.0, 64.0]);
    match subject {
        Subject::Wall => {
            blueprint.pillar(&outline).set("walls", "subject");
        }
        Subject::Slab => {
            let slab = blueprint.add("slab").set("outline", outline).set("name", "subject");
            slab.set("bottom", 0).set("top", 128).set("walls", "subject");
        }
        Subject::Sprite => {
            blueprint
                .add("sprite")
                .set("picture", "subject")
                .set("at", [SUBJECT_X, 0.0])
                .set("name", "subject");
        }
        Subject::MaskedWall => {
            blueprint
                .add("fence")
                .set("texture", "subject")
                .set("path", [[SUBJECT_X, 64.0], [SUBJECT_X, -64.0]]);
        }
        Subject::Mesh | Subject::Voxels => {}
    }

    let mut scene = blueprint.build().unwrap();
    if subject == Subject::Mesh {
        let model = scene.add_model(square_mesh(picture));
        scene.add_prop(Prop::new(model, [SUBJECT_X, 0.0, 0.0]));
    }
    if subject == Subject::Voxels {
        let mut volume = Volume::from_fn([8, 128, 128], |_| 1).unwrap();
        volume.set_colour(1, CLAY.map(|channel| channel as u8));
        let model = scene.add_model(volume.into());
        scene.add_prop(Prop::new(model, [SUBJECT_X + 4.0, 0.0, 0.0]));
    }
    scene
}

/// A square that faces west. It has a vertex every 4 units, so that light at the vertices is nearly light at each pixel.
fn square_mesh(picture: &Picture) -> Model {
    const CELLS: u32 = 32;

    let mut vertices = Vec::new();
    let mut triangles = Vec::new();
    for row in 0..=CELLS {
        for column in 0..=CELLS {
            let u = column as f32 / CELLS as f32;
            let v = row as f32 / CELLS as f32;
            vertices.push(Vertex::new([0.0, 64.0 - 128.0 * u, 128.0 - 128.0 * v]).with_uv([u, v]));
            if row < CELLS && column < CELLS {
                let top_left = row * (CELLS + 1) + column;
                let bottom_left = top_left + CELLS + 1;
                triangles.push([top_left, bottom_left, top_left + 1]);
                triangles.push([top_left + 1, bottom_left, bottom_left + 1]);
            }
        }
    }
    Model::from_vertices(&vertices, &triangles, Some(picture)).unwrap()
}

/// A picture, on which the plain and the tuned kernels have agreed.
pub struct Photo {
    pub frame: Frame,
    camera: Camera,
}

impl Photo {
    /// The view east from [`EYE`].
    #[track_caller]
    pub fn of(scene: &Scene) -> Self {
        Self::from(scene, Camera::new(EYE, 0.0))
    }

    #[track_caller]
    pub fn from(scene: &Scene, camera: Camera) -> Self {
        let [plain, tuned] = [Kernels::Plain, Kernels::Tuned].map(|kernels| {
            let mut renderer = Renderer::new();
            renderer.set_kernels(kernels);
            let mut frame = Frame::new(SIZE[0], SIZE[1]).unwrap().with_depth();
            renderer.render(scene, &camera, &mut frame);
            frame
        });
        assert!(plain.pixels() == tuned.pixels(), "the plain and the tuned kernels differ");
        Self { frame: tuned, camera }
    }

    pub fn colour(&self, [x, y]: [usize; 2]) -> Colour {
        let [_, red, green, blue] = colour_at(&self.frame, x, y).to_be_bytes();
        [red, green, blue].map(f32::from)
    }

    /// The point of the world that a pixel shows. The camera must face east.
    pub fn point(&self, scene: &Scene, [x, y]: [usize; 2]) -> [f32; 3] {
        let ray = scene.pixel_ray(&self.camera, SIZE, [x as f32 + 0.5, y as f32 + 0.5]);
        let length = self.frame.depth(x, y).unwrap() / ray.direction[0];
        [0, 1, 2].map(|axis| self.camera.position[axis] + ray.direction[axis] * length)
    }

    /// Checks that no channel of a pixel is more than `tolerance` from the `expected` one.
    #[track_caller]
    pub fn assert_near(
        &self,
        pixel: [usize; 2],
        expected: Colour,
        tolerance: f32,
        what: impl std::fmt::Debug,
    ) {
        let found = self.colour(pixel);
        let is_near = (0..3).all(|channel| (found[channel] - expected[channel]).abs() <= tolerance);
        assert!(is_near, "{what:?}: pixel {pixel:?} is {found:?}, and should be {expected:?}");
    }
}

/// `front` with this `share`, and `back` with the rest.
pub fn mix(front: Colour, share: f32, back: Colour) -> Colour {
    [0, 1, 2].map(|channel| front[channel] * share + back[channel] * (1.0 - share))
}

/// A colour in some light, of which 1 is the most that counts.
pub fn lit(colour: Colour, light: [f32; 3]) -> Colour {
    [0, 1, 2].map(|channel| colour[channel] * light[channel].min(1.0))
}

/// A colour at some `depth`, in a fog that halves it at `distance`.
pub fn fogged(colour: Colour, depth: f32, fog: Colour, distance: f32) -> Colour {
    mix(colour, 0.5f32.powf(depth / distance), fog)
}
