//! A first-person shooter: clear each floor of a generated dungeon. `docs/library.md` builds it step by step.

use fastrand::Rng;
use finesine::load::{self, Blueprint, Bundle};
use finesine::play::{Body, Controls, Walker};
use finesine::window::{Button, Input, Viewer};
use finesine::{Canvas, Light, LightId, ModelId, Picture, Playback, Prop, PropId, Ray, Scene};
use finesine::{SheetId, Sprite, SpriteId, Target};
use glam::{Vec2, Vec3, vec2};

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// Compiles a picture into the program, so that the game is one file.
macro_rules! picture {
    ($name:literal) => {
        Bundle::new().with($name, include_bytes!(concat!("../maps/shooter/", $name))).picture($name)?
    };
}

const WHITE: [u8; 3] = [255, 255, 255];
const RED: [u8; 3] = [200, 0, 0];
const GOLD: [u8; 3] = [255, 220, 120];
/// The colour of the light of fires and of the gun.
const ORANGE: [u8; 3] = [255, 140, 50];
/// The colour of the HUD's text and crosshair.
const CREAM: u32 = 0xff_f0_c0;
/// The way from the foot of a fire's sprite to its middle.
const TO_FIRE_MIDDLE: Vec3 = Vec3::new(0.0, 0.0, 12.0);

/// Each of a monster's animations starts with a cross-fade from the one before.
const LOOP: Playback = Playback::LOOP.fading_in(0.2);
const ONCE: Playback = Playback::ONCE.fading_in(0.1);
/// The scale of the glow round a staff's flame, between attacks.
const GLOW_SCALE: f32 = 0.4;

struct Game {
    walker: Walker,
    /// The number of the dungeon's floor, from 1.
    floor: usize,
    health: i32,
    shots: i32,
    seconds_since_shot: f32,
    muzzle_light: LightId,
    monsters: Vec<Monster>,
    last_killed: Option<PropId>,
    fires: Vec<Fire>,
    pickups: Vec<Pickup>,
    sheets: Sheets,
}

struct Monster {
    body: Body,
    prop: PropId,
    /// The glow that is fixed to the flame of its staff.
    glow: PropId,
    health: i32,
    /// The place where the monster last saw or heard the walker.
    goal: Option<Vec3>,
    seconds_to_attack: f32,
    /// Whether it is attacking, and the fireball has yet to leave the staff.
    is_winding_up: bool,
}

/// A fireball, or the spark of a shot.
struct Fire {
    body: Body,
    sprite: SpriteId,
    light: LightId,
    seconds_left: f32,
}

/// A thing on the floor that gives health or shots.
struct Pickup {
    sprite: SpriteId,
    health: i32,
    shots: i32,
}

struct Sheets {
    fire: SheetId,
    potion: SheetId,
    shots: SheetId,
}

struct Gun {
    at_rest: Picture,
    firing: Picture,
}

fn main() -> Fallible<()> {
    let gun = Gun { at_rest: picture!("gun.png"), firing: picture!("gun_firing.png") };
    let (mut game, scene) = Game::new(1)?;
    let mut viewer = Viewer::open("finesine", scene)?;
    viewer.set_game_mode(true);

    let mut input = viewer.input();
    while viewer.next_frame_with(|canvas| game.draw_hud(canvas, &gun, &input))? {
        input = viewer.input();
        let restarts = !game.is_alive() && input.pressed('R');
        if game.is_floor_clear(&viewer.scene) || restarts {
            let floor = if game.is_alive() { game.floor + 1 } else { 1 };
            (game, viewer.scene) = Game::new(floor)?;
            viewer.scene.fade(WHITE, 1.0, 0.0, 1.0);
        } else if !input.awaits_capture() {
            game.update(&mut viewer.scene, &input);
        }
        viewer.set_camera(game.walker.camera());
        viewer.set_title(&format!("finesine shooter: floor {}, {} left", game.floor, game.monsters.len()));
    }
    Ok(())
}

/// The distance between the middles of two neighbouring rooms.
const ROOM_SPACING: f32 = 704.0;
/// The directions from the middle of a room to its four sides.
const SIDES: [Vec2; 4] = [Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y, Vec2::X];

/// The names of a room's textures, and of the model in its middle.
struct Style {
    walls: &'static str,
    floor: &'static str,
    model: &'static str,
}

const STYLES: [Style; 4] = [
    Style { walls: "stone", floor: "flagstones", model: "urn" },
    Style { walls: "brick", floor: "tiles", model: "crystal" },
    Style { walls: "rubble", floor: "grass", model: "cypress" },
    Style { walls: "books", floor: "carpet", model: "armillary" },
];

/// Nine rooms that corridors join. Also returns the free places in them, of which the last is ahead of the start.
fn dungeon(random: &mut Rng) -> Fallible<(Scene, Vec<Vec2>)> {
    let mut blueprint = Blueprint::new();
    blueprint.table("start").set("at", [-200, 0]);

    let mut places = Vec::new();
    for y in 0..3 {
        for x in 0..3 {
            let middle = vec2(x as f32, y as f32) * ROOM_SPACING;
            let style = &STYLES[random.usize(..STYLES.len())];
            add_room(&mut blueprint, middle, style, random);
            if x == 0 && y == 0 {
                // The first room is left clear for the walker.
                continue;
            }
            blueprint.add("prop").set("model", style.model).set("at", middle.to_array());
            places.extend(SIDES.map(|side| middle + side * 170.0));

            // Each later room leads west or south, so all of them can be reached.
            let leads_west = x > 0 && (y == 0 || random.bool());
            let leads_south = y > 0 && (!leads_west || random.bool());
            if leads_west {
                add_corridor(&mut blueprint, middle, Vec2::NEG_X);
            }
            if leads_south {
                add_corridor(&mut blueprint, middle, Vec2::NEG_Y);
            }
        }
    }

    random.shuffle(&mut places);
    places.push(vec2(170.0, 0.0));
    Ok((blueprint.build()?, places))
}

/// A square room with a flickering light, a torch in each corner, and some pillars.
fn add_room(blueprint: &mut Blueprint, middle: Vec2, style: &Style, random: &mut Rng) {
    let room = blueprint.room(&rectangle(middle, Vec2::splat(256.0)));
    room.set("walls", style.walls).set("floor_texture", style.floor).set("ceiling", 160);
    if style.floor == "grass" {
        room.set("ceiling_texture", "sky").set("light", 208);
    } else {
        room.set("ceiling_texture", "planks").set("light", 160);
    }

    let overhead = middle.extend(120.0);
    blueprint.add("light").set("at", overhead.to_array()).set("radius", 300).set("flicker", "fire");

    for side in SIDES {
        let to_corner = side + side.perp();
        let torch = middle + to_corner * 236.0;
        blueprint.add("sprite").set("picture", "torch").set("at", torch.to_array()).set("bright", true);
        if random.bool() {
            let pillar = middle + to_corner * 120.0;
            blueprint.pillar(&rectangle(pillar, Vec2::splat(16.0))).set("walls", "column");
        }
    }
}

/// A corridor from one side of a room to the next room, with a door half way along.
fn add_corridor(blueprint: &mut Blueprint, room_middle: Vec2, side: Vec2) {
    let middle = room_middle + side * ROOM_SPACING / 2.0;
    let along = side.abs();
    let across = side.perp().abs();
    blueprint.room(&rectangle(middle, along * 96.0 + across * 32.0)).set("ceiling", 112).set("light", 144);
    blueprint.room(&rectangle(middle, along * 8.0 + across * 32.0)).set("door", true);
}

fn rectangle(middle: Vec2, half_size: Vec2) -> [[f32; 2]; 4] {
    let low = middle - half_size;
    let high = middle + half_size;
    [[low.x, low.y], [high.x, low.y], [high.x, high.y], [low.x, high.y]]
}

fn add_sheets(scene: &mut Scene) -> Fallible<Sheets> {
    Ok(Sheets {
        fire: scene.add_sheet(&picture!("fire.png"), 4, 1)?,
        potion: scene.add_sheet(&picture!("potion.png"), 1, 1)?,
        shots: scene.add_sheet(&picture!("shot.png"), 1, 1)?,
    })
}

fn add_monster(scene: &mut Scene, warden: ModelId, aura: ModelId, place: Vec2) -> Monster {
    let feet = [place.x, place.y, 0.0];
    let mut prop = Prop::new(warden, feet).turned(180.0);
    prop.solid = true;
    let prop = scene.add_prop(prop);
    // Each starts at another moment, so that they do not all breathe together.
    scene.play_animation(prop, "idle", Playback::LOOP.starting_at(3.0 * fastrand::f32()));

    let mut glow = Prop::new(aura, [0.0; 3]).scaled(GLOW_SCALE);
    glow.additive = true;
    glow.bright = true;
    let glow = scene.add_prop(glow);
    scene.fix_to_bone(glow, prop, "flame");

    let mut body = Body::new(feet, 20.0, 64.0);
    body.prop = Some(prop);
    Monster { body, prop, glow, health: 3, goal: None, seconds_to_attack: 1.5, is_winding_up: false }
}

/// Adds a fire whose middle is at a point.
fn add_fire(scene: &mut Scene, sheet: SheetId, middle: Vec3, velocity: Vec3, seconds_left: f32) -> Fire {
    let foot = (middle - TO_FIRE_MIDDLE).to_array();
    let mut sprite = Sprite::new(sheet, foot);
    sprite.bright = true;
    sprite.additive = true;
    sprite.frames_per_second = 15.0;
    let sprite = scene.add_sprite(sprite);

    let mut body = Body::new(foot, 6.0, 16.0);
    body.sprite = Some(sprite);
    body.gravity = 0.0;
    body.velocity = velocity.into();

    let mut light = Light::new(middle.into(), 130.0);
    light.colour = ORANGE;
    let light = scene.add_light(light);
    Fire { body, sprite, light, seconds_left }
}

impl Game {
    fn new(floor: usize) -> Fallible<(Self, Scene)> {
        let (mut scene, mut places) = dungeon(&mut Rng::new())?;
        let sheets = add_sheets(&mut scene)?;

        let mut pickups = Vec::new();
        for place in places.drain(..5) {
            let sprite = scene.add_sprite(Sprite::new(sheets.potion, [place.x, place.y, 0.0]));
            pickups.push(Pickup { sprite, health: 30, shots: 0 });
        }
        for place in places.drain(..5) {
            let sprite = scene.add_sprite(Sprite::new(sheets.shots, [place.x, place.y, 0.0]));
            pickups.push(Pickup { sprite, health: 0, shots: 10 });
        }

        let warden = scene.add_model(load::built_in_model("warden")?);
        let aura = scene.add_model(load::built_in_model("aura")?);
        let mut monsters = Vec::new();
        for &place in places.iter().rev().take(11 + 4 * floor) {
            monsters.push(add_monster(&mut scene, warden, aura, place));
        }

        let mut muzzle_light = Light::new([0.0; 3], 0.0);
        muzzle_light.colour = ORANGE;

        let game = Self {
            walker: Walker::new(&scene, scene.start()),
            floor,
            health: 100,
            shots: 25,
            seconds_since_shot: 1.0,
            muzzle_light: scene.add_light(muzzle_light),
            monsters,
            last_killed: None,
            fires: Vec::new(),
            pickups,
            sheets,
        };
        Ok((game, scene))
    }

    fn is_alive(&self) -> bool {
        self.health > 0
    }

    /// Whether the last monster is dead, and has finished falling.
    fn is_floor_clear(&self, scene: &Scene) -> bool {
        self.monsters.is_empty() && self.last_killed.is_some_and(|prop| scene.animation_has_ended(prop))
    }

    fn eye(&self) -> Vec3 {
        self.walker.camera().position.into()
    }

    fn update(&mut self, scene: &mut Scene, input: &Input) {
        const SECONDS_TO_RELOAD: f32 = 0.35;
        let seconds = input.seconds();

        let mut controls = input.controls();
        if !self.is_alive() {
            controls = Controls::default();
            controls.crouch = true;
        }
        self.walker.step(scene, &controls, seconds);

        self.seconds_since_shot += seconds;
        let can_shoot = self.is_alive() && self.shots > 0 && self.seconds_since_shot > SECONDS_TO_RELOAD;
        if can_shoot && input.held(Button::Left) {
            self.shoot(scene);
        }
        let muzzle_light = scene.light_mut(self.muzzle_light);
        muzzle_light.position = self.eye().into();
        muzzle_light.radius = (500.0 - 3000.0 * self.seconds_since_shot).max(0.0);

        let eye = self.eye();
        let is_alive = self.is_alive();
        let speed = 60.0 + 10.0 * self.floor as f32;
        for monster in &mut self.monsters {
            let sees_walker = is_alive && monster.has_clear_line(scene, monster.head(), eye);
            if sees_walker {
                monster.goal = Some(eye);
            }
            monster.chase(scene, sees_walker, speed, seconds);
            if let Some(fireball) = monster.wind_up(scene, self.sheets.fire, eye) {
                self.fires.push(fireball);
            }
        }
        self.move_fires(scene, seconds);
        if self.is_alive() {
            self.pick_up(scene);
        }
    }

    /// A hitscan weapon: the shot is a ray, and arrives at once.
    fn shoot(&mut self, scene: &mut Scene) {
        const EARSHOT: f32 = 750.0;
        const SPARK_SECONDS: f32 = 0.15;
        self.seconds_since_shot = 0.0;
        self.shots -= 1;

        // The noise draws the monsters of the next rooms.
        let eye = self.eye();
        for monster in &mut self.monsters {
            if monster.goal.is_none() && eye.distance(monster.body.position().into()) < EARSHOT {
                monster.goal = Some(eye);
            }
        }

        let mut ray = Ray::from_camera(&self.walker.camera());
        ray.through_holes = false;
        let can_hit = |target| match target {
            Target::Prop(id) => scene.prop(id).solid,
            Target::Sprite(_) => false,
            _ => true,
        };
        let Some(hit) = scene.cast_ray(ray, can_hit) else { return };
        if let Some(index) = monster_index(&self.monsters, hit.target) {
            self.wound(scene, index);
        }

        let off_surface = Vec3::from(hit.position) + Vec3::from(hit.normal) * 8.0;
        self.fires.push(add_fire(scene, self.sheets.fire, off_surface, Vec3::ZERO, SPARK_SECONDS));
    }

    /// A wound stops an attack. A monster that dies blocks nobody, and gives two shots.
    fn wound(&mut self, scene: &mut Scene, index: usize) {
        let monster = &mut self.monsters[index];
        monster.health -= 1;
        monster.is_winding_up = false;
        if monster.health > 0 {
            scene.play_animation(monster.prop, "flinch", ONCE);
            return;
        }

        scene.play_animation(monster.prop, "die", ONCE);
        scene.edit_prop(monster.prop, |prop| prop.solid = false);
        scene.set_node_visible(monster.prop, "flame", false);
        scene.remove_prop(monster.glow);
        self.last_killed = Some(monster.prop);
        self.monsters.swap_remove(index);
        self.shots += 2;
    }

    fn move_fires(&mut self, scene: &mut Scene, seconds: f32) {
        for fire in &mut self.fires {
            let hit = fire
                .body
                .step_where(scene, seconds, |target| monster_index(&self.monsters, target).is_none());
            let middle = Vec3::from(fire.body.position()) + TO_FIRE_MIDDLE;
            scene.light_mut(fire.light).position = middle.into();
            fire.seconds_left -= seconds;

            // A spark stands still, and harms nothing that it touches.
            let is_moving = fire.body.velocity != [0.0; 3];
            if is_moving && let Some(hit) = hit {
                fire.seconds_left = 0.0;
                if hit.target == Target::Visitor {
                    self.health = (self.health - 15).max(0);
                    let lasting_red = if self.health > 0 { 0.0 } else { 0.4 };
                    scene.fade(RED, 0.6, lasting_red, 0.5);
                }
            }
            if fire.seconds_left <= 0.0 {
                scene.remove_sprite(fire.sprite);
                scene.remove_light(fire.light);
            }
        }
        self.fires.retain(|fire| fire.seconds_left > 0.0);
    }

    fn pick_up(&mut self, scene: &mut Scene) {
        const REACH: f32 = 36.0;
        let feet = Vec3::from(self.walker.body().position());
        let is_in_reach = |pickup: &Pickup| {
            scene.sprite(pickup.sprite).is_some_and(|sprite| feet.distance(sprite.position.into()) < REACH)
        };
        let Some(index) = self.pickups.iter().position(is_in_reach) else { return };

        let pickup = self.pickups.swap_remove(index);
        self.health += pickup.health;
        self.shots += pickup.shots;
        scene.remove_sprite(pickup.sprite);
        scene.fade(GOLD, 0.3, 0.0, 0.3);
    }

    fn draw_hud(&self, canvas: &mut Canvas, gun: &Gun, input: &Input) {
        // The HUD is laid out for a screen of 200 rows, and enlarged by a whole number.
        let [width, height] = canvas.size();
        let scale = (height / 200).max(1);

        // The gun bobs as the walker moves.
        let eye = self.eye();
        let bob = (((eye.x + eye.y) / 30.0).sin() * 3.0 + 3.0) as i32;
        let picture = if self.seconds_since_shot < 0.1 { &gun.firing } else { &gun.at_rest };
        canvas.picture(picture, [width / 2 - 48 * scale, height - (96 - bob) * scale], scale as u16);

        let crosshair = [width / 2 - scale, height / 2 - scale];
        canvas.fill(crosshair, [2 * scale, 2 * scale], CREAM);

        let bar_height = 14 * scale;
        let bar_top = height - bar_height;
        let status = format!("Health {}  Shots {}  Wardens {}", self.health, self.shots, self.monsters.len());
        canvas.darken([0, bar_top], [width, bar_height]);
        centred_text(canvas, &status, bar_top + 3 * scale, scale);

        if !self.is_alive() {
            centred_text(canvas, "You died. R starts again", height / 3, scale);
        } else if input.awaits_capture() {
            centred_text(canvas, "Click to play", height / 3, scale);
        }
    }
}

impl Monster {
    fn head(&self) -> Vec3 {
        Vec3::from(self.body.position()) + Vec3::Z * 56.0
    }

    /// As `Scene::line_of_sight`, but the monster is not in its own way.
    fn has_clear_line(&self, scene: &Scene, from: Vec3, to: Vec3) -> bool {
        let blocks = |target| match target {
            Target::Prop(id) => id != self.prop && scene.prop(id).solid,
            Target::Sprite(_) | Target::Visitor => false,
            _ => true,
        };
        scene.cast_ray(Ray::between(from.into(), to.into()), blocks).is_none()
    }

    /// A monster walks to its goal, and stops now and then to attack.
    fn chase(&mut self, scene: &mut Scene, sees_walker: bool, speed: f32, seconds: f32) {
        /// The speed that the warden's walk was made for.
        const WALK_SPEED: f32 = 48.0;
        const RADIANS_A_SECOND: f32 = 6.0;

        let to_goal = self.goal.map_or(Vec2::ZERO, |goal| (goal - self.head()).truncate());
        let near_enough = if sees_walker { 110.0 } else { 24.0 };
        let mut facing = Vec2::from_angle(scene.prop(self.prop).yaw.to_radians());
        if self.goal.is_some() {
            facing = facing.rotate_towards(to_goal, RADIANS_A_SECOND * seconds);
            scene.edit_prop(self.prop, |prop| prop.yaw = facing.to_angle().to_degrees());
        }
        if sees_walker {
            self.seconds_to_attack -= seconds;
        }

        let mut velocity = Vec2::ZERO;
        let is_busy = matches!(scene.playing_animation(self.prop), Some("attack" | "flinch"));
        if is_busy && !scene.animation_has_ended(self.prop) {
            // It stands where it is until the animation ends.
        } else if sees_walker && self.seconds_to_attack < 0.0 {
            scene.play_animation(self.prop, "attack", ONCE);
            self.seconds_to_attack = 1.5 + 1.5 * fastrand::f32();
            self.is_winding_up = true;
        } else if to_goal.length() > near_enough {
            scene.play_animation(self.prop, "walk", LOOP.at_speed(speed / WALK_SPEED));
            velocity = facing * speed;
        } else {
            scene.play_animation(self.prop, "idle", LOOP);
            self.goal = None;
        }
        step_and_open_doors(&mut self.body, scene, velocity, seconds);
    }

    /// During an attack the staff's glow swells, until it throws the fireball that this returns.
    fn wind_up(&mut self, scene: &mut Scene, sheet: SheetId, eye: Vec3) -> Option<Fire> {
        const FIREBALL_SPEED: f32 = 380.0;
        const FIREBALL_SECONDS: f32 = 9.0;
        /// The time in the attack at which the staff is furthest out.
        const THROW_TIME: f32 = 0.5;

        let attack_time = if self.is_winding_up { scene.animation_time(self.prop)? } else { 0.0 };
        scene.edit_prop(self.glow, |glow| *glow = glow.scaled(GLOW_SCALE + attack_time));
        if attack_time < THROW_TIME {
            return None;
        }
        self.is_winding_up = false;

        // The staff is long enough to reach into a wall.
        let flame = Vec3::from(scene.prop(self.glow).position);
        if !self.has_clear_line(scene, self.head(), flame) {
            return None;
        }
        let chest = eye - Vec3::Z * 8.0;
        let velocity = (chest - flame).normalize_or_zero() * FIREBALL_SPEED;
        Some(add_fire(scene, sheet, flame, velocity, FIREBALL_SECONDS))
    }
}

fn monster_index(monsters: &[Monster], target: Target) -> Option<usize> {
    monsters.iter().position(|monster| target == Target::Prop(monster.prop))
}

/// Moves a body along the ground. If it runs into a door, the door opens.
fn step_and_open_doors(body: &mut Body, scene: &mut Scene, velocity: Vec2, seconds: f32) {
    body.velocity[0] = velocity.x;
    body.velocity[1] = velocity.y;
    if let Some(hit) = body.step(scene, seconds)
        && let Target::Wall(_, Some(sector_behind)) = hit.target
        && let Some(door) = scene.mover_of(sector_behind)
    {
        scene.set_open(door, true);
    }
}

fn centred_text(canvas: &mut Canvas, text: &str, top: i32, scale: i32) {
    let [width, _] = canvas.size();
    let text_width = text.len() as i32 * Canvas::LETTER * scale;
    canvas.text(text, [(width - text_width) / 2, top], scale as u16, CREAM);
}
