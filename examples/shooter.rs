//! A first-person shooter: clear each floor of a generated dungeon. `docs/library.md` builds it step by step.

use fastrand::Rng;
use finesine::load::{Blueprint, Bundle};
use finesine::play::{Body, Controls, Walker};
use finesine::window::{Button, Input, Viewer};
use finesine::{Canvas, Light, LightId, Picture, Ray, Scene, SheetId, Sprite, SpriteId, Target};
use glam::{Vec2, Vec3, vec2};

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// Compiles a picture into the program, so that the game is one file.
macro_rules! picture {
    ($name:literal) => {
        Bundle::new().with($name, include_bytes!(concat!("../maps/shooter/", $name))).picture($name)?
    };
}

struct Monster {
    body: Body,
    health: i32,
    /// Where it last saw the player.
    goal: Option<Vec3>,
    /// The seconds until it can throw.
    wait: f32,
}

struct Game {
    player: Walker,
    floor: usize,
    health: i32,
    shots: i32,
    /// The seconds since the last shot.
    since_shot: f32,
    muzzle: LightId,
    monsters: Vec<Monster>,
    /// Fireballs and sparks, each with its light and the seconds that it has left.
    fires: Vec<(Body, LightId, f32)>,
    /// Each with the health and the shots that it gives.
    pickups: Vec<(SpriteId, i32, i32)>,
    walk: SheetId,
    throw: SheetId,
    rubble: SheetId,
    fire: SheetId,
}

fn main() -> Fallible<()> {
    let (mut game, scene) = Game::new(1)?;
    let (mut viewer, guns) =
        (Viewer::open("finesine", scene)?, [picture!("gun.png"), picture!("gun_firing.png")]);
    viewer.set_game_mode(true);
    let mut input = viewer.input();
    while viewer.next_frame_with(|canvas| game.draw_hud(canvas, &guns, &input))? {
        input = viewer.input();
        if game.monsters.is_empty() || (game.health <= 0 && input.pressed('R')) {
            (game, viewer.scene) = Game::new(if game.health > 0 { game.floor + 1 } else { 1 })?;
            viewer.scene.fade([255, 255, 255], 1.0, 0.0, 1.0);
        } else if !input.awaits_capture() {
            game.update(&mut viewer.scene, &input);
        }
        viewer.set_camera(game.player.camera());
        viewer.set_title(&format!("finesine shooter: floor {}, {} left", game.floor, game.monsters.len()));
    }
    Ok(())
}

/// Nine rooms that corridors join. Also returns the free places in them, of which the last is ahead of the start.
fn dungeon(random: &mut Rng) -> Fallible<(Scene, Vec<Vec2>)> {
    const STYLES: [[&str; 3]; 4] = [
        ["stone", "flagstones", "urn"],
        ["brick", "tiles", "crystal"],
        ["rubble", "grass", "cypress"],
        ["books", "carpet", "armillary"],
    ];
    let around = |middle: Vec2, half: Vec2| {
        [[-1., -1.], [1., -1.], [1., 1.], [-1., 1.]].map(|to| (middle + half * Vec2::from(to)).to_array())
    };
    let (mut plan, mut places) = (Blueprint::new(), Vec::new());
    plan.table("start").set("at", [-200, 0]);
    for (x, y) in (0..9u8).map(|room| (room % 3, room / 3)) {
        let (middle, [walls, floor, model]) = (vec2(x.into(), y.into()) * 704.0, STYLES[random.usize(..4)]);
        let room =
            plan.room(&around(middle, Vec2::splat(256.0))).set("walls", walls).set("floor_texture", floor);
        let is_outdoors = floor == "grass";
        room.set("ceiling", 160).set("ceiling_texture", if is_outdoors { "sky" } else { "planks" });
        room.set("light", if is_outdoors { 208 } else { 160 });
        // Every room but the first leads west or south, so all of them can be reached.
        let leads_west = x > 0 && (y == 0 || random.bool());
        let leads_south = y > 0 && (!leads_west || random.bool());
        for (way, _) in [(Vec2::X, leads_west), (Vec2::Y, leads_south)].into_iter().filter(|way| way.1) {
            let (between, width) = (middle - way * 352.0, way.perp().abs() * 32.0);
            plan.room(&around(between, way * 96.0 + width)).set("ceiling", 112).set("light", 144);
            plan.room(&around(between, way * 8.0 + width)).set("door", true);
        }
        for way in [Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y, Vec2::X] {
            let corner = way + way.perp();
            places.push(middle + way * 170.0);
            if random.bool() {
                plan.pillar(&around(middle + corner * 120.0, Vec2::splat(16.0))).set("walls", "column");
            }
            let torch = (middle + corner * 236.0).to_array();
            plan.add("sprite").set("picture", "torch").set("at", torch).set("bright", true);
        }
        plan.add("light")
            .set("at", middle.extend(120.0).to_array())
            .set("radius", 300)
            .set("flicker", "fire");
        if x + y > 0 {
            plan.add("prop").set("model", model).set("at", middle.to_array());
        }
    }
    let mut elsewhere = places.split_off(4);
    random.shuffle(&mut elsewhere);
    elsewhere.push(places[3]);
    Ok((plan.build()?, elsewhere))
}

impl Game {
    fn new(floor: usize) -> Fallible<(Self, Scene)> {
        let (mut scene, mut places) = dungeon(&mut Rng::new())?;
        let (walk, throw) =
            (scene.add_sheet(&picture!("golem.png"), 4, 8)?, scene.add_sheet(&picture!("throw.png"), 1, 8)?);
        let (rubble, fire) =
            (scene.add_sheet(&picture!("rubble.png"), 1, 1)?, scene.add_sheet(&picture!("fire.png"), 4, 1)?);
        let (mut monsters, mut pickups) = (Vec::new(), Vec::new());
        for (picture, health, shots) in [(picture!("potion.png"), 30, 0), (picture!("shot.png"), 0, 10)] {
            let sheet = scene.add_sheet(&picture, 1, 1)?;
            for place in places.drain(..5) {
                pickups.push((scene.add_sprite(Sprite::new(sheet, [place.x, place.y, 0.0])), health, shots));
            }
        }
        for place in places.iter().rev().take(11 + 4 * floor) {
            let mut sprite = Sprite::new(walk, [place.x, place.y, 0.0]);
            let mut body = Body::new(sprite.position, 20.0, 64.0);
            (sprite.radius, sprite.yaw) = (body.radius, 180.0);
            body.sprite = Some(scene.add_sprite(sprite));
            monsters.push(Monster { body, health: 3, goal: None, wait: 2.0 });
        }
        let (player, muzzle) =
            (Walker::new(&scene, scene.start()), scene.add_light(Light::new([0.0; 3], 0.0)));
        let (health, shots, since_shot, fires) = (100, 25, 1.0, Vec::new());
        Ok((
            Self {
                player,
                floor,
                health,
                shots,
                since_shot,
                muzzle,
                monsters,
                fires,
                pickups,
                walk,
                throw,
                rubble,
                fire,
            },
            scene,
        ))
    }

    fn update(&mut self, scene: &mut Scene, input: &Input) {
        let (seconds, is_alive) = (input.seconds(), self.health > 0);
        let mut controls = if is_alive { input.controls() } else { Controls::default() };
        controls.crouch |= !is_alive;
        self.player.step(scene, &controls, seconds);
        self.since_shot += seconds;
        if is_alive && input.held(Button::Left) && self.since_shot > 0.35 && self.shots > 0 {
            self.shoot(scene);
        }
        let muzzle = scene.light_mut(self.muzzle);
        (muzzle.position, muzzle.radius) =
            (self.player.camera().position, (500.0 - 3000.0 * self.since_shot).max(0.0));
        (0..self.monsters.len()).for_each(|index| self.chase(scene, index, seconds));
        self.move_fires(scene, seconds);
        self.pick_up(scene);
    }

    /// A hitscan weapon: the shot is a ray, and arrives at once.
    fn shoot(&mut self, scene: &mut Scene) {
        (self.since_shot, self.shots) = (0.0, self.shots - 1);
        let mut ray = Ray::from_camera(&self.player.camera());
        ray.through_holes = false;
        // The noise draws the monsters of the next rooms.
        let eye = Vec3::from(ray.origin);
        for monster in &mut self.monsters {
            monster.goal =
                monster.goal.or((eye.distance(monster.body.position().into()) < 750.0).then_some(eye));
        }
        let monster = |id| self.monsters.iter().position(|monster| monster.body.sprite == Some(id));
        let hit =
            scene.cast_ray(
                ray,
                |target| if let Target::Sprite(id) = target { monster(id).is_some() } else { true },
            );
        let Some(hit) = hit else { return };
        if let Target::Sprite(id) = hit.target
            && let Some(index) = monster(id)
        {
            self.monsters[index].health -= 1;
            if self.monsters[index].health == 0 {
                self.monsters.swap_remove(index);
                scene.edit_sprite(id, |sprite| (sprite.sheet, sprite.radius) = (self.rubble, 0.0));
                self.shots += 2;
            }
        }
        self.add_fire(scene, Vec3::from(hit.position) + Vec3::from(hit.normal) * 8.0, Vec3::ZERO, 0.15);
    }

    /// A monster walks to where it last saw the player, and stops now and then to throw.
    fn chase(&mut self, scene: &mut Scene, index: usize, seconds: f32) {
        let (monster, eye) = (&mut self.monsters[index], Vec3::from(self.player.camera().position));
        let hand = Vec3::from(monster.body.position()) + Vec3::Z * 50.0;
        let can_see = self.health > 0 && scene.line_of_sight(hand.into(), eye.into());
        monster.goal = can_see.then_some(eye).or(monster.goal).filter(|goal| goal.distance(hand) > 24.0);
        monster.wait = if can_see { monster.wait - seconds } else { monster.wait.max(0.8) };
        let way = monster.goal.map_or(Vec2::ZERO, |goal| (goal - hand).truncate().normalize_or_zero());
        let is_throwing = monster.wait < 0.4;
        let speed = if is_throwing { 0.0 } else { 90.0 + 15.0 * self.floor as f32 };
        (way * speed).write_to_slice(&mut monster.body.velocity);
        if let Some(Target::Wall(_, Some(behind))) = monster.body.step(scene, seconds).map(|hit| hit.target) {
            scene.mover_of(behind).into_iter().for_each(|door| scene.set_open(door, true));
        }
        if let Some(id) = monster.body.sprite.filter(|_| monster.goal.is_some()) {
            scene.edit_sprite(id, |sprite| {
                sprite.sheet = if is_throwing { self.throw } else { self.walk };
                (sprite.yaw, sprite.frames_per_second) = (way.to_angle().to_degrees(), 7.0);
            });
        }
        if monster.wait < 0.0 {
            monster.wait = 1.0 + 1.5 * fastrand::f32();
            self.add_fire(scene, hand, (eye - Vec3::Z * 8.0 - hand).normalize_or_zero() * 380.0, 9.0);
        }
    }

    fn add_fire(&mut self, scene: &mut Scene, middle: Vec3, velocity: Vec3, seconds: f32) {
        let mut sprite = Sprite::new(self.fire, (middle - Vec3::Z * 12.0).into());
        (sprite.bright, sprite.frames_per_second) = (true, 15.0);
        let mut body = Body::new(sprite.position, 6.0, 16.0);
        (body.sprite, body.gravity, body.velocity) = (Some(scene.add_sprite(sprite)), 0.0, velocity.into());
        self.fires.push((body, scene.add_light(Light::new(middle.into(), 130.0)), seconds));
    }

    fn move_fires(&mut self, scene: &mut Scene, seconds: f32) {
        self.fires.retain_mut(|(body, light, seconds_left)| {
            let hit = body.step_where(scene, seconds, |target| !matches!(target, Target::Sprite(_)));
            let hit = hit.filter(|_| body.velocity != [0.0; 3]);
            scene.light_mut(*light).position = (Vec3::from(body.position()) + Vec3::Z * 12.0).into();
            if hit.is_some_and(|hit| hit.target == Target::Visitor) {
                self.health = (self.health - 15).max(0);
                scene.fade([200, 0, 0], 0.6, if self.health > 0 { 0.0 } else { 0.4 }, 0.5);
            }
            *seconds_left = if hit.is_some() { 0.0 } else { *seconds_left - seconds };
            if let Some(id) = body.sprite.filter(|_| *seconds_left <= 0.0) {
                scene.remove_sprite(id);
                scene.remove_light(*light);
            }
            *seconds_left > 0.0
        });
    }

    fn pick_up(&mut self, scene: &mut Scene) {
        let feet = Vec3::from(self.player.body().position());
        let is_near =
            |id| scene.sprite(id).is_some_and(|sprite| feet.distance(sprite.position.into()) < 36.0);
        if let Some(index) = self.pickups.iter().position(|pickup| self.health > 0 && is_near(pickup.0)) {
            let (id, health, shots) = self.pickups.swap_remove(index);
            (self.health, self.shots) = (self.health + health, self.shots + shots);
            scene.remove_sprite(id);
            scene.fade([255, 220, 120], 0.3, 0.0, 0.3);
        }
    }

    fn draw_hud(&self, canvas: &mut Canvas, guns: &[Picture; 2], input: &Input) {
        let ([width, height], [x, y, _]) = (canvas.size(), self.player.camera().position);
        let scale = (height / 200).max(1);
        let (bob, bar) = (((x + y) / 30.0).sin() * 3.0 + 3.0, height - 14 * scale);
        let gun = &guns[usize::from(self.since_shot < 0.1)];
        canvas.picture(gun, [width / 2 - 48 * scale, height - (96 - bob as i32) * scale], scale as u16);
        canvas.fill([width / 2 - scale, height / 2 - scale], [2 * scale; 2], 0xff_f0_c0);
        canvas.darken([0, bar], [width, 14 * scale]);
        let status = format!("Health {}  Shots {}  Golems {}", self.health, self.shots, self.monsters.len());
        let message = match self.health {
            0 => "You died. R starts again",
            _ if input.awaits_capture() => "Click to play",
            _ => "",
        };
        for (text, top) in [(status.as_str(), bar + 3 * scale), (message, height / 3)] {
            let left = (width - text.len() as i32 * Canvas::LETTER * scale) / 2;
            canvas.text(text, [left, top], scale as u16, 0xff_f0_c0);
        }
    }
}
