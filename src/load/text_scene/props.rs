//! A scene's props and lights, with their paths and the moving floors or polyobjects that carry them.

use std::collections::hash_map::{Entry, HashMap};

use glam::Vec3;
use toml::Spanned;

use super::format::{LightTable, Number, PositionKey, PropTable, SceneFile, ShadingKey};
use super::models::{ModelKeys, hide_nodes, load_model, start_playing, warn_if_too_small};
use super::source::SceneText;
use crate::load::Error;
use crate::map::{EYE_HEIGHT, Map};
use crate::mesh::Shading;
use crate::scene::animation::{
    Animated, AnimatedObject, FlickerPattern, FlickeringLight, LightFlicker, ObjectPlacement, Waypoint,
};
use crate::scene::attachment::Attachment;
use crate::scene::ground::Stance;
use crate::scene::{Light, ModelId, Prop, Scene};

/// A light with no height of its own hangs at eye height.
const LIGHT_STANCE: Stance = Stance { elevation: EYE_HEIGHT, height: 0.0 };
/// The default speed along a path, in world units per second.
const DEFAULT_SPEED: f32 = 64.0;

pub fn add(source: &SceneText, file: &SceneFile, scene: &mut Scene) -> Result<(), Error> {
    let mut models = HashMap::new();
    for table in &file.prop {
        let model = match models.entry(ModelKeys::of(source, table)) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                let model = scene.add_model(load_model(source, table)?);
                warn_if_too_small(source, table, model, scene);
                *entry.insert(model)
            }
        };
        add_prop(source, table, model, scene)?;
    }
    for (index, table) in file.light.iter().enumerate() {
        add_light(source, table, index, scene)?;
    }
    Ok(())
}

fn add_prop(source: &SceneText, table: &PropTable, model: ModelId, scene: &mut Scene) -> Result<(), Error> {
    // The prop is first put at the origin, since where it stands depends on how tall it is.
    let id = scene.add_prop(Prop {
        yaw: table.yaw.0,
        pitch: table.pitch.0,
        roll: table.roll.0,
        scale: [source.optional(&table.scale, 1e-9, 1e9)?.unwrap_or(1.0); 3],
        highlight: source.optional(&table.highlight, 0.0, 1.0)?.unwrap_or(0.0),
        shading: match table.shading {
            ShadingKey::Gouraud => Shading::Gouraud,
            ShadingKey::Flat => Shading::Flat,
            ShadingKey::Wireframe => Shading::Wireframe,
        },
        solid: table.solid.unwrap_or(true),
        bright: table.bright,
        additive: table.additive,
        two_sided: table.two_sided,
        opacity: source.opacity(&table.opacity, 1.0)?.share(),
        ..Prop::new(model, [0.0; 3])
    });
    source.name(&mut scene.names.props, &table.name, id)?;
    if let Some(keys) = &table.game.0 {
        scene.game_data.props.insert(id, keys.clone());
    }
    if table.steer && table.path.is_empty() {
        return source.reject(&table.at, "this prop has `steer`, but no `path` to steer along");
    }

    let stance = Stance { elevation: 0.0, height: scene.prop_height(id) };
    let keys = PathKeys { at: &table.at, path: &table.path, speed: &table.speed };
    let mut animated = keys.animate(source, &scene.map, AnimatedObject::Prop(id), stance)?;
    animated.yaw = table.yaw.0;
    animated.spin = table.spin.0;
    animated.steers = table.steer;

    animated.last_placed = animated.placement_at(0.0);
    scene.edit_prop(id, |prop| {
        prop.position = animated.last_placed.position.into();
        prop.yaw = animated.last_placed.yaw;
    });
    add_if_it_can_change(scene, animated);
    hide_nodes(source, table, id, scene)?;
    start_playing(source, table, id, scene)
}

/// `index` is the light's place among the scene's lights, which keeps its flicker out of step with theirs.
fn add_light(source: &SceneText, table: &LightTable, index: usize, scene: &mut Scene) -> Result<(), Error> {
    /// The lowest level, out of 255, of every flicker but fire, which has a range of its own.
    const DIM_LEVEL: u8 = 40;

    let brightness = source.optional(&table.brightness, 0.0, 1e3)?.unwrap_or(1.0);
    let id = scene.add_light(Light {
        position: source.position(&scene.map, &table.at, LIGHT_STANCE)?,
        radius: source.within(&table.radius, 1e-6, 1e9)?,
        brightness,
        colour: table.colour.map_or([255; 3], |colour| colour.0),
        shadows: table.shadows.unwrap_or(true),
    });
    source.name(&mut scene.names.lights, &table.name, id)?;

    if let Some(flicker) = table.flicker {
        let pattern = flicker.pattern();
        let light = FlickeringLight::Point { id, full_brightness: brightness };
        let dim = if pattern == FlickerPattern::Fire { 0 } else { DIM_LEVEL };
        scene.script.flickers.push(LightFlicker { light, pattern, seed: index, bright: 255, dim });
    }
    let keys = PathKeys { at: &table.at, path: &table.path, speed: &table.speed };
    let animated = keys.animate(source, &scene.map, AnimatedObject::Light(id), LIGHT_STANCE)?;
    add_if_it_can_change(scene, animated);
    Ok(())
}

/// The keys that say where a prop or a light is, and where it goes.
struct PathKeys<'a> {
    at: &'a Spanned<PositionKey>,
    path: &'a [Spanned<PositionKey>],
    speed: &'a Option<Spanned<Number>>,
}

impl PathKeys<'_> {
    /// An animation that takes an object along the path, and with whatever carries it.
    fn animate(
        &self,
        source: &SceneText,
        map: &Map,
        object: AnimatedObject,
        stance: Stance,
    ) -> Result<Animated, Error> {
        let start = Vec3::from(source.position(map, self.at, stance)?);
        let mut animated = Animated::still(object, ObjectPlacement { position: start, yaw: 0.0 });
        if self.path.is_empty() {
            if let Some(speed) = self.speed {
                return source.reject(speed, "this needs a `path`, such as path = [[64, 128]]");
            }
            animated.attachment = Attachment::to_ground(map, start);
            return Ok(animated);
        }

        let round_trip = || self.path.iter().chain([self.at]);
        for key in round_trip() {
            let position = Vec3::from(source.position(map, key, stance)?);
            let previous = animated.path[animated.path.len() - 1];
            let distance = previous.distance + previous.position.distance(position);
            animated.path.push(Waypoint { position, distance });
        }
        animated.speed = source.optional(self.speed, 0.0, 1e6)?.unwrap_or(DEFAULT_SPEED);
        if round_trip().all(|key| key.get_ref().z.is_none()) {
            animated.stance = Some(stance);
        }

        // A polyobject carries a path that is wholly within it.
        let place = self.at.get_ref().point();
        if let Some(polyobject) = map.polyobject_at(place)
            && round_trip().all(|key| map.polyobject_at(key.get_ref().point()) == Some(polyobject))
        {
            animated.attachment = Some(Attachment::to_polyobject(map, polyobject, place));
        }
        Ok(animated)
    }
}

fn add_if_it_can_change(scene: &mut Scene, animated: Animated) {
    let moves = animated.attachment.is_some() || animated.path.len() > 1 || animated.spin != 0.0;
    if moves {
        scene.script.animated.push(animated);
    }
}
