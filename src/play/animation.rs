//! What changes with time alone: paths, props' frames, animated textures and sprites, scrolling textures and flickering lights.

use glam::{DVec2, Vec3};

use super::riding;
use crate::math::{Fixed, Point};
use crate::scene::animation::{
    Animated, AnimatedObject, FlickerPattern, FlickeringLight, LightFlicker, ObjectPlacement,
    ScrolledSurface, Scroller,
};
use crate::scene::{Prop, Scene};

/// Puts each animated prop and light where it is at the scene's present time.
pub fn place_animated(scene: &mut Scene) {
    let mut all = std::mem::take(&mut scene.script.animated);
    all.retain(|animated| is_where_it_was_put(scene, animated));
    for animated in &mut all {
        place(scene, animated);
    }
    scene.script.animated = all;
}

/// Shows each prop that plays frames as it is at the scene's present time.
pub fn play_frames(scene: &mut Scene) {
    let mut next_index = 0;
    while let Some(index) = scene.script.playing.first_from(next_index) {
        next_index = index + 1;
        let Some(mut playing) = scene.script.playing.remove(index) else { continue };
        scene.show_playing(index, &mut playing);
        scene.script.playing.insert(index, playing);
    }
}

/// False if the program has moved the object or removed it.
fn is_where_it_was_put(scene: &Scene, animated: &Animated) -> bool {
    let ObjectPlacement { position, yaw } = animated.last_placed;
    match animated.object {
        AnimatedObject::Prop(id) => {
            let prop = scene.instance(id).map(|instance| &instance.prop);
            prop.is_some_and(|prop| Vec3::from(prop.position) == position && prop.yaw == yaw)
        }
        AnimatedObject::Light(id) => {
            let light = scene.light_slots.index(id.0).map(|index| &scene.lights[index]);
            light.is_some_and(|light| Vec3::from(light.position) == position)
        }
    }
}

fn place(scene: &mut Scene, animated: &mut Animated) {
    let seconds = scene.script.seconds();
    let mut placement = animated.placement_at(seconds);
    if let Some(attachment) = animated.attachment {
        placement = riding::carry_object(scene, attachment, placement);
    }
    if let Some(stance) = animated.stance {
        let place = Point::nearest(placement.position.truncate());
        if let Some(sector) = scene.map.floor_at(place) {
            placement.position.z = stance.foot_at(&scene.map, sector, place);
        }
    }

    if placement == animated.last_placed {
        return;
    }
    animated.last_placed = placement;
    match animated.object {
        AnimatedObject::Light(id) => scene.light_mut(id).position = placement.position.into(),
        AnimatedObject::Prop(id) => {
            let prop = Prop { position: placement.position.into(), yaw: placement.yaw, ..scene.prop(id) };
            scene.set_prop(id, prop);
        }
    }
}

/// Call this when the clock has gone on by `tics`.
pub fn scroll_textures(scene: &mut Scene, tics: f64) {
    let map = &mut scene.map;
    for index in 0..map.skies.len() {
        let rows = map.textures[map.skies[index].texture as usize].height;
        map.skies[index].scroll(tics, rows);
    }
    for &Scroller { surface, velocity } in &scene.script.scrollers {
        match surface {
            ScrolledSurface::Line(line) => {
                let Some(side) = &mut map.lines[line].sides[0] else { continue };
                let distance = |speed: f64| {
                    Fixed::saturating_from_num(speed).wrapping_mul(Fixed::wrapping_from_num(tics))
                };
                // A side's offset moves its texture to the left and upwards.
                side.offset.x = side.offset.x.wrapping_add(distance(-velocity.x));
                side.offset.y = side.offset.y.wrapping_add(distance(velocity.y));
            }
            ScrolledSurface::WallPart(wall, part) => {
                /// The offset wraps round here, so that it keeps its precision.
                const MAX_OFFSET: f32 = 16_384.0;

                let side = map.lines[wall.line()].sides[wall.side()].as_mut();
                let Some(styles) = side.and_then(|side| side.styles.as_mut()) else { continue };
                let left_and_up = DVec2::new(-velocity.x, velocity.y) * tics;
                styles[part].offset = (styles[part].offset + left_and_up.as_vec2()) % MAX_OFFSET;
            }
            ScrolledSurface::FlatStyle(style) => {
                let transform = &mut map.flat_styles[style].transform;
                transform.translation -= transform.transform_vector2(velocity * tics);
            }
            ScrolledSurface::Texture(id) => {
                let texture = &map.textures[id as usize];
                let density = f64::from(map.densities[id as usize]);
                let repeat = DVec2::new(texture.width as f64, texture.height as f64) / density;
                // Whole repeats are dropped, so that the offset keeps its precision.
                map.scrolled[id as usize] = (velocity * scene.script.tics % repeat).as_vec2();
            }
        }
    }
}

/// Counts up the frames of the animated sprites, from one tic to a later one.
pub fn advance_sprites(scene: &mut Scene, last_tic: u64, tic: u64) {
    for (index, thing) in scene.map.things.iter_mut().enumerate() {
        if !thing.tics_per_frame.is_finite() {
            continue;
        }
        // Each sprite has its own phase, so that a row of torches is not synchronised.
        let phase = hash(index as u64) % thing.tics_per_frame.ceil() as u64;
        let frames_by = |tic: u64| ((tic + phase) as f64 / thing.tics_per_frame) as usize;
        thing.frame = thing.frame.wrapping_add(frames_by(tic) - frames_by(last_tic));
    }
}

/// Shows each animated texture's frame for a tic.
pub fn cycle_textures(scene: &mut Scene, tic: u64) {
    for cycle in &scene.script.texture_cycles {
        cycle.show(tic, &mut scene.map.shown);
    }
}

pub fn flicker_lights(scene: &mut Scene, tic: u64) {
    for flicker in &scene.script.flickers {
        let level = level_at(flicker, tic);
        match flicker.light {
            FlickeringLight::Sector(sector) => scene.map.sectors[sector].light = level,
            FlickeringLight::Point { id, full_brightness } => {
                if let Some(index) = scene.light_slots.index(id.0) {
                    scene.lights[index].brightness = full_brightness * f32::from(level) / 255.0;
                }
            }
        }
    }
}

/// The light level of a flicker at a tic.
fn level_at(flicker: &LightFlicker, tic: u64) -> u8 {
    /// A random pattern draws a new number after this many tics.
    const RANDOM_TICS: u64 = 4;
    const STROBE_BRIGHT_TICS: u64 = 5;
    /// The change in a glow's level in each tic.
    const GLOW_SPEED: u64 = 8;
    /// The difference between two light levels that look different.
    const LEVEL_STEP: u8 = 16;

    let LightFlicker { seed, bright, dim, .. } = *flicker;
    let random = hash(((seed as u64) << 40) + tic / RANDOM_TICS);
    match flicker.pattern {
        FlickerPattern::Faulty => {
            let has_failed = random.is_multiple_of(8);
            if has_failed { dim } else { bright }
        }
        FlickerPattern::Strobe { dark_tics, in_step } => {
            let phase = if in_step { 0 } else { hash(seed as u64) % 8 };
            let period = u64::from(dark_tics) + STROBE_BRIGHT_TICS;
            if (tic + phase) % period < STROBE_BRIGHT_TICS { bright } else { dim }
        }
        FlickerPattern::Glow => {
            let range = u64::from(bright - dim);
            let way_round = GLOW_SPEED * tic % (2 * range).max(1);
            dim + way_round.abs_diff(range) as u8
        }
        FlickerPattern::Phased { phase } => flicker.phased_level(tic + u64::from(phase)),
        FlickerPattern::Fire => {
            let dip = (random % 4) as u8 * LEVEL_STEP;
            let lowest = dim.saturating_add(LEVEL_STEP).min(bright);
            bright.saturating_sub(dip).max(lowest)
        }
    }
}

/// A hash, used as a repeatable random number.
fn hash(seed: u64) -> u64 {
    /// 2⁶⁴ over the golden ratio. Multiplying by it spreads neighbouring numbers far apart.
    const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = (seed + 1).wrapping_mul(MULTIPLIER);
    (mixed ^ (mixed >> 29)).wrapping_mul(MULTIPLIER) >> 32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn levels(pattern: FlickerPattern) -> Vec<u8> {
        let flicker = LightFlicker::of_sector(3, pattern, 208, Some(144));
        (0..400).map(|tic| level_at(&flicker, tic)).collect()
    }

    #[test]
    fn each_pattern_swings_between_its_two_levels() {
        let strobe = levels(FlickerPattern::Strobe { dark_tics: 15, in_step: true });
        assert_eq!(strobe[..21], [[208; 5].as_slice(), &[144; 15], &[208]].concat());
        assert_eq!(levels(FlickerPattern::Glow)[..10], [208, 200, 192, 184, 176, 168, 160, 152, 144, 152]);
        for (pattern, lowest) in [(FlickerPattern::Faulty, 144), (FlickerPattern::Fire, 160)] {
            assert_eq!(levels(pattern).iter().min(), Some(&lowest), "{pattern:?}");
            assert_eq!(levels(pattern).iter().max(), Some(&208), "{pattern:?}");
        }
    }
}
