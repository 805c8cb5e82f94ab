//! Tests of the volumes against rays, which share no geometry with them, and against scenes with known shadows.

use fastrand::Rng;
use glam::{Vec2, Vec3};

use super::ShadowFinder;
use crate::light::{PointLight, ShadowVolume, pseudo_angle};
use crate::load::Blueprint;
use crate::map::Link;
use crate::{Ray, Scene, play};

/// The shadows of one light, or of its copy behind a link.
struct CastShadows {
    position: Vec3,
    volumes: Vec<ShadowVolume>,
}

impl CastShadows {
    fn new(scene: &Scene, position: impl Into<Vec3>, exit: Option<&Link>) -> Self {
        let position = position.into();
        let light = PointLight { position, radius: 3000.0, brightness: 1.0, colour: Vec3::ONE };
        Self { position, volumes: ShadowFinder::default().find(&scene.map, &light, exit).to_vec() }
    }

    fn lights(&self, point: impl Into<Vec3>) -> bool {
        let offset = point.into() - self.position;
        let wedge = 1_u64.rotate_left(pseudo_angle(offset.truncate()) as u32);
        !self.volumes.iter().any(|volume| volume.directions & wedge != 0 && volume.contains(offset))
    }
}

fn lights(scene: &Scene, light: impl Into<Vec3>, point: impl Into<Vec3>) -> bool {
    CastShadows::new(scene, light, None).lights(point)
}

fn rectangle([left, bottom]: [f32; 2], [right, top]: [f32; 2]) -> [[f32; 2]; 4] {
    [[left, bottom], [right, bottom], [right, top], [left, top]]
}

/// A room of 512 by 512 units, whose ceiling is at 128.
fn hall() -> Blueprint {
    let mut plan = Blueprint::new();
    plan.room(&rectangle([0.0; 2], [512.0; 2]));
    plan
}

/// A rectangle, or an outline that may be concave, within 60 units of a place.
fn random_outline(random: &mut Rng, centre: Vec2) -> Vec<[f32; 2]> {
    if random.bool() {
        let half_size = Vec2::new(random.u8(1..6).into(), random.u8(1..6).into()) * 8.0;
        return rectangle((centre - half_size).into(), (centre + half_size).into()).to_vec();
    }
    let count = random.usize(4..9);
    let corner = |index: usize| {
        let angle = (index as f32 + random.f32() * 0.5) / count as f32 * std::f32::consts::TAU;
        (centre + Vec2::from_angle(angle) * (20.0 + 40.0 * random.f32())).round().to_array()
    };
    (0..count).map(corner).collect()
}

/// A hall with steps, slopes, pillars, slabs and things that move, and a linked portal from its east wall to its north wall.
fn random_scene(random: &mut Rng) -> Scene {
    let mut plan = hall();
    for _ in 0..random.usize(4..16) {
        let centre = Vec2::new(random.u8(12..53).into(), random.u8(12..53).into()) * 8.0;
        let outline = random_outline(random, centre);
        let floor = random.i32(-4..8) * 8;
        let ceiling = random.i32(9..20) * 8;
        let slope_from = |height: i32| {
            [[centre.x, centre.y, height as f32], [centre.x + 60.0, centre.y, height as f32 + 12.0]]
        };
        match random.u8(..9) {
            0 | 1 => plan.room(&outline).set("floor", floor).set("ceiling", ceiling),
            2 => plan.room(&outline).set("floor", slope_from(floor)).set("ceiling", slope_from(ceiling)),
            3 => plan
                .room(&outline)
                .set("floor", floor)
                .set("ceiling", ceiling)
                .set("slide", [90, 30])
                .set("on", "always"),
            4 | 5 => plan.pillar(&outline),
            6 => plan.pillar(&outline).set("spin", 50),
            7 => plan.add("slab").set("outline", outline.as_slice()).set("top", floor + 48),
            _ => plan.add("slab").set("outline", outline.as_slice()).set("top", slope_from(floor + 48)),
        };
    }
    plan.add("portal")
        .set("a", [[512, 128], [512, 384]])
        .set("b", [[100, 512], [356, 512]])
        .set("height", 90);

    // The loader refuses some overlaps.
    let Ok(mut scene) = plan.build() else { return random_scene(random) };
    play::advance(&mut scene, random.f32(), None);
    scene
}

/// A point that is at least a unit away from everything solid.
fn random_open_point(scene: &Scene, random: &mut Rng) -> Vec3 {
    let map = &scene.map;
    let is_open = |point: Vec3| {
        let sector = map.level_sector_at(crate::math::Point::nearest(point.truncate()));
        let is_in_sector =
            sector.is_some_and(|(_, sector)| sector.floor < point.z && point.z < sector.ceiling);
        is_in_sector && map.slabs_at(point.as_dvec3()).next().is_none()
    };
    loop {
        let point = Vec3::new(random.f32() * 512.0, random.f32() * 512.0, random.f32() * 192.0 - 32.0);
        if around(point).into_iter().all(is_open) {
            return point;
        }
    }
}

/// A point, and its neighbours a unit away along each axis.
fn around(point: Vec3) -> [Vec3; 7] {
    [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z]
        .map(|offset| point + offset)
}

/// Checks 100 random points that are not at the edge of a shadow. Returns how many were lit, and how many were not.
fn compare(
    seed: u64,
    scene: &Scene,
    shadows: &CastShadows,
    random: &mut Rng,
    is_reached: impl Fn(Vec3) -> bool,
) -> [usize; 2] {
    let mut lit = 0;
    let mut dark = 0;
    for _ in 0..100 {
        let point = random_open_point(scene, random);
        let is_lit = shadows.lights(point);
        let agrees_nearby = |near: Vec3| is_reached(near) == is_lit;
        assert!(
            around(point).into_iter().any(agrees_nearby),
            "seed {seed}, {point} from {}: lit is {is_lit}",
            shadows.position
        );
        if is_lit {
            lit += 1;
        } else {
            dark += 1;
        }
    }
    [lit, dark]
}

#[test]
fn a_point_is_lit_if_it_is_in_the_lights_line_of_sight() {
    let mut counts = Vec::new();
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let scene = random_scene(random);
        for _ in 0..4 {
            let light = random_open_point(&scene, random).round();
            let shadows = CastShadows::new(&scene, light, None);
            counts.push(compare(seed, &scene, &shadows, random, |point| {
                scene.line_of_sight(light.into(), point.into())
            }));
        }
    }
    assert!(counts.iter().map(|[lit, _]| lit).sum::<usize>() > 20_000);
    assert!(counts.iter().map(|[_, dark]| dark).sum::<usize>() > 20_000);
}

#[test]
fn a_point_is_lit_through_a_portal_if_a_ray_gets_there() {
    let mut lit_count = 0;
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let scene = random_scene(random);
        for entrance in scene.map.portals() {
            let exit = scene.map.exit_of(entrance);
            let transform = scene.map.transform_through(entrance);
            let light = random_open_point(&scene, random).round();
            let copy = transform.point(light.as_dvec3()).as_vec3();

            let is_reached = |point: Vec3| {
                let seen_at = transform.inverse().point(point.as_dvec3()).as_vec3();
                let ray = Ray { through_portals: true, ..Ray::between(light.into(), seen_at.into()) };
                let ends = [light, seen_at].map(|end| end.truncate().as_dvec2());
                crate::math::crossing(entrance.ends(), ends).is_some()
                    && scene.cast_ray(ray, |_| true).is_none()
            };
            let [lit, _] =
                compare(seed, &scene, &CastShadows::new(&scene, copy, Some(exit)), random, is_reached);
            lit_count += lit;
        }
    }
    assert!(lit_count > 3000, "{lit_count}");
}

#[test]
fn the_back_of_a_pillar_does_not_shadow_the_portal_in_its_front() {
    let mut plan = hall();
    plan.pillar(&rectangle([200.0, 200.0], [264.0, 300.0]));
    plan.add("slab")
        .set("outline", rectangle([280.0, 200.0], [320.0, 300.0]))
        .set("top", 100)
        .set("bottom", 0);
    plan.room(&rectangle([1000.0, 0.0], [1400.0, 400.0]));
    plan.add("portal").set("a", [[1000, 168], [1000, 232]]).set("b", [[200, 218], [200, 282]]);
    let scene = plan.build().unwrap();

    let exit = scene.map.portals().find(|link| link.middle.x == 200.0);
    let shadows = CastShadows::new(&scene, [400.0, 250.0, 60.0], exit);
    assert!(shadows.lights([100.0, 250.0, 0.0]));
    assert!(!shadows.lights([350.0, 250.0, 60.0]), "this is between the copy of the light and the portal");
}

#[test]
fn a_light_on_a_wall_or_in_a_corner_lights_its_room_and_no_other() {
    let sliver = vec![[0.0, 0.0], [900.0, 301.0], [900.0, 309.0]];
    let skewed = vec![[3.3, 0.7], [411.1, 90.2], [380.9, 333.3], [-51.4, 270.6]];
    for outline in [rectangle([0.0; 2], [384.0, 256.0]).to_vec(), sliver, skewed] {
        let mut plan = Blueprint::new();
        plan.room(&outline);
        plan.room(&rectangle([0.0, 400.0], [400.0, 500.0]));
        let scene = plan.build().unwrap();

        let corners: Vec<Vec2> = outline.into_iter().map(Vec2::from).collect();
        let middle = corners.iter().sum::<Vec2>() / corners.len() as f32;
        for (index, corner) in corners.iter().enumerate() {
            let next_corner = corners[(index + 1) % corners.len()];
            for (fraction, outside, height) in
                [(0.0, 0.0, 60.0), (0.0, 0.05, 0.0), (0.3, 0.0, 128.0), (0.5, 0.05, 128.05)]
            {
                let place = corner.lerp(next_corner, fraction).move_towards(middle, -outside);
                let shadows = CastShadows::new(&scene, place.extend(height), None);
                for target in corners.iter().map(|corner| corner.lerp(middle, 0.01)) {
                    assert!(shadows.lights(target.extend(0.0)), "{target} from {place}");
                    assert!(shadows.lights(target.extend(128.0)), "{target} from {place}");
                }
                assert!(!shadows.lights([200.0, 450.0, 60.0]), "from {place}");
            }
        }
    }
}

#[test]
fn a_light_in_something_solid_lights_nothing_but_one_on_its_surface_shines() {
    let mut plan = hall();
    plan.pillar(&rectangle([100.0, 100.0], [140.0, 140.0]));
    plan.pillar(&rectangle([100.0, 200.0], [140.0, 240.0])).set("spin", 10);
    plan.room(&rectangle([100.0, 300.0], [140.0, 340.0])).set("door", true);
    plan.room(&rectangle([100.0, 400.0], [140.0, 440.0])).set("floor", 80).set("spin", 10);
    plan.room(&rectangle([100.0, 460.0], [140.0, 500.0])).set("floor", 80);
    plan.add("slab").set("outline", rectangle([100.0, 20.0], [140.0, 60.0])).set("bottom", 40).set("top", 80);
    let scene = plan.build().unwrap();

    for y in [40.0, 120.0, 220.0, 320.0, 420.0, 480.0] {
        let east = [400.0, y, 60.0];
        let west = [50.0, y, 60.0];
        assert!(!lights(&scene, [120.0, y, 60.0], east), "{y}");
        assert!(lights(&scene, [140.0, y, 60.0], east) && !lights(&scene, [140.0, y, 60.0], west), "{y}");
        assert!(lights(&scene, [100.0, y, 60.0], west) && !lights(&scene, [100.0, y, 60.0], east), "{y}");
    }
    for height in [-1.0, 129.0] {
        assert!(!lights(&scene, [300.0, 300.0, height], [310.0, 300.0, 60.0]));
    }
    assert!(!lights(&scene, [120.0, 320.0, 0.0], [400.0, 320.0, 60.0]), "the door is shut");

    // On a pillar's corner, and on a slab's top and bottom.
    assert!(lights(&scene, [140.0, 140.0, 60.0], [150.0, 70.0, 60.0]));
    assert!(lights(&scene, [140.0, 140.0, 60.0], [70.0, 150.0, 60.0]));
    for (height, is_on_top) in [(80.0, true), (40.0, false)] {
        assert_eq!(lights(&scene, [120.0, 40.0, height], [150.0, 40.0, 128.0]), is_on_top);
        assert_eq!(lights(&scene, [120.0, 40.0, height], [150.0, 40.0, 0.0]), !is_on_top);
    }
}

#[test]
fn a_light_over_the_sky_shines_down_and_clears_low_walls_but_no_roof() {
    let mut plan = Blueprint::new();
    plan.room(&rectangle([0.0; 2], [512.0; 2])).set("ceiling_texture", "sky").set("ceiling", 100);
    plan.pillar(&rectangle([200.0, 80.0], [250.0, 120.0]));
    plan.room(&rectangle([520.0, 200.0], [1200.0, 300.0])).set("ceiling_texture", "sky").set("ceiling", 100);
    plan.room(&rectangle([0.0, 520.0], [512.0, 1200.0])).set("ceiling", 100);
    let scene = plan.build().unwrap();

    // The pillar's far edge is 150 away, and a third as high as the light. So its shadow ends 225 away.
    let shadows = CastShadows::new(&scene, [100.0, 100.0, 300.0], None);
    assert!(shadows.lights([100.0, 100.0, 0.0]));
    assert!(!shadows.lights([320.0, 100.0, 0.0]) && shadows.lights([330.0, 100.0, 0.0]));
    assert!(!shadows.lights([720.0, 290.0, 0.0]) && shadows.lights([740.0, 290.0, 0.0]));
    assert!(!shadows.lights([100.0, 1100.0, 0.0]));
    assert!(!lights(&scene, [100.0, 250.0, 90.0], [1100.0, 250.0, 95.0]));
}

#[test]
fn the_shadow_of_a_step_starts_at_its_very_foot() {
    let mut plan = hall();
    plan.room(&rectangle([200.0, 0.0], [300.0, 512.0])).set("floor", 24).set("ceiling", 100);
    let shadows = CastShadows::new(&plan.build().unwrap(), [50.0, 250.0, 60.0], None);
    assert!(!shadows.lights([300.0, 250.0, 0.0]) && !shadows.lights([300.0, 250.0, 128.0]));
    assert!(shadows.lights([299.9, 250.0, 24.0]) && shadows.lights([200.0, 250.0, 12.0]));
}

#[test]
fn hidden_walls_and_steps_that_face_the_light_give_no_volumes() {
    let count =
        |plan: &Blueprint| CastShadows::new(&plan.build().unwrap(), [50.0, 50.0, 60.0], None).volumes.len();
    let mut plan = hall();
    assert_eq!(count(&plan), 4);

    plan.pillar(&rectangle([100.0, 100.0], [140.0, 140.0]));
    assert_eq!(count(&plan), 5, "the pillar's two faces are joined");

    plan.pillar(&rectangle([200.0, 200.0], [220.0, 220.0]));
    plan.room(&rectangle([300.0, 300.0], [340.0, 340.0])).set("floor", 16);
    plan.add("slab").set("outline", rectangle([400.0, 400.0], [440.0, 440.0])).set("top", 30);
    assert_eq!(count(&plan), 5, "the first pillar hides all these");

    plan.room(&rectangle([300.0, 0.0], [512.0, 90.0])).set("floor", 16);
    assert!(count(&plan) <= 7, "only the step's far edge counts, and the wall that it has cut");
}
