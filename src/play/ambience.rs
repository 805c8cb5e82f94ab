//! What changes with time alone: animated textures and sprites, scrolling textures and flickering lights.

use glam::DVec2;

use super::specials::flip_switch;
use crate::map::FlatStyle;
use crate::math::Fixed;
use crate::scene::animation::{Flame, Pattern};
use crate::scene::script::{Flicker, WallSwitch};
use crate::scene::{Scene, TextureId, TextureOwner, WallId};

pub fn advance(scene: &mut Scene, tics: f64) {
    let before = scene.script.tics as u64;
    scene.script.tics += tics;
    let tic = scene.script.tics as u64;
    for &Flame { light, pattern, brightness } in &scene.script.flames {
        let Some(index) = scene.light_slots.index(light.0) else { continue };
        let dim = if pattern == Pattern::Fire { 0 } else { 40 };
        let flicker = Flicker { sector: 0, seed: index, pattern, bright: 255, dim };
        scene.lights[index].brightness = brightness * f32::from(light_at(&flicker, tic)) / 255.0;
    }
    scroll_textures(scene, tics);
    if tic == before {
        return;
    }

    let things = scene.map_or_empty_mut().things.iter_mut().enumerate();
    for (index, thing) in things.filter(|(_, thing)| thing.tics_per_frame.is_finite()) {
        // Each has its own phase, so that a row of torches is not synchronised.
        let phase = hash(index as u64) % thing.tics_per_frame.ceil() as u64;
        let frames_by = |tic: u64| ((tic + phase) as f64 / thing.tics_per_frame) as usize;
        thing.frame = thing.frame.wrapping_add(frames_by(tic) - frames_by(before));
    }
    show_switches(scene);
    let (Some(map), script) = (&mut scene.map, &mut scene.script) else { return };
    for cycle in &script.texture_cycles {
        for (frame, &texture) in ((tic as f64 / cycle.tics) as u64..).zip(&cycle.frames) {
            map.shown[texture as usize] = cycle.frames[(frame % cycle.frames.len() as u64) as usize];
        }
    }
    for flicker in &script.flickers {
        map.sectors[flicker.sector].light = light_at(flicker, tic);
    }
    while let Some(due) = script.pressed.iter().position(|pressed| pressed.0 <= tic) {
        let (_, line) = script.pressed.swap_remove(due);
        flip_switch(map, script, line);
    }
}

fn scroll_textures(Scene { map, script, .. }: &mut Scene, tics: f64) {
    let Some(map) = map else { return };
    for &(line, speed) in &script.scrollers {
        if let Some(side) = &mut map.lines[line].sides[0] {
            for (offset, speed) in [(&mut side.offset.x, speed.x), (&mut side.offset.y, speed.y)] {
                *offset = offset.wrapping_add(speed.wrapping_mul(Fixed::wrapping_from_num(tics)));
            }
        }
    }
    for FlatStyle { transform, scroll, .. } in &mut map.flat_styles {
        transform.translation -= transform.transform_vector2(*scroll * tics);
    }
    for &(id, speed) in &script.scrolling_textures {
        // Whole repeats are dropped, so that the offset keeps its precision.
        let (texture, density) = (&map.textures[id as usize], f64::from(map.densities[id as usize]));
        let repeat = DVec2::new(texture.width as f64, texture.height as f64) / density;
        map.scrolled[id as usize] = (speed.as_dvec2() * script.seconds() % repeat).as_vec2();
    }
}

/// Gives each switch of a text scene the texture for the state of its first mover.
fn show_switches(scene: &mut Scene) {
    let mut changes = Vec::new();
    for (&wall, WallSwitch { movers, textures, is_on }) in &mut scene.script.wall_switches {
        let is_outbound = scene.script.movers[&movers[0]].state.is_outbound;
        if std::mem::replace(is_on, is_outbound) != is_outbound {
            changes.extend(textures.map(|textures| (wall, textures[usize::from(is_outbound)])));
        }
    }
    for (wall, texture) in changes {
        scene.set_wall_texture(WallId(wall), TextureId(TextureOwner::Map(texture)));
    }
}

fn light_at(&Flicker { seed, pattern, bright, dim, .. }: &Flicker, tic: u64) -> u8 {
    let random = |every: u64| hash(((seed as u64) << 40) + tic / every);
    match pattern {
        Pattern::Faulty => [dim, bright][usize::from(random(4) % 8 != 0)],
        Pattern::Strobe { dark_tics, in_step } => {
            let phase = if in_step { 0 } else { hash(seed as u64) % 8 };
            [dim, bright][usize::from((tic + phase) % (u64::from(dark_tics) + 5) < 5)]
        }
        Pattern::Glow => {
            let range = u64::from(bright - dim);
            dim + (8 * tic % (2 * range).max(1)).abs_diff(range) as u8
        }
        Pattern::Fire => {
            bright.saturating_sub((random(4) % 4) as u8 * 16).max(dim.saturating_add(16).min(bright))
        }
    }
}

/// A hash, used as a repeatable random number.
fn hash(seed: u64) -> u64 {
    let mixed = (seed + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pattern_swings_between_its_two_levels() {
        let levels = |pattern| {
            Vec::from_iter((0..400).map(|tic| light_at(&Flicker::new(3, pattern, 208, Some(144)), tic)))
        };
        let strobe = levels(Pattern::Strobe { dark_tics: 15, in_step: true });
        assert_eq!(strobe[..21], [[208; 5].as_slice(), &[144; 15], &[208]].concat());
        assert_eq!(levels(Pattern::Glow)[..10], [208, 200, 192, 184, 176, 168, 160, 152, 144, 152]);
        for (pattern, least) in [(Pattern::Faulty, 144), (Pattern::Fire, 160)] {
            assert_eq!(
                (levels(pattern).iter().min(), levels(pattern).iter().max()),
                (Some(&least), Some(&208)),
                "{pattern:?}"
            );
        }
    }
}
