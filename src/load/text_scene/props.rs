//! A scene's props and lights, with their paths and the moving floors or polyobjects that carry them.

use std::collections::hash_map::{Entry, HashMap};

use glam::Vec3;
use toml::Spanned;

use super::Source;
use super::format::{self, File, Name, Number, Position};
use crate::load::md2::{FRAMES_PER_SECOND, animation_of};
use crate::load::{Error, built_in, read_model};
use crate::map::EYE_HEIGHT;
use crate::mesh::Shading;
use crate::scene::animation::{Flame, Item, Passenger};
use crate::scene::ground::Stance;
use crate::scene::{Light, Model, Prop, Scene};

/// A light with no height of its own hangs at eye height.
const LIGHT_STANCE: Stance = Stance { elevation: EYE_HEIGHT, height: 0.0 };

pub fn add(source: &Source, file: &File, scene: &mut Scene) -> Result<(), Error> {
    let mut models = HashMap::new();
    for prop in &file.prop {
        let has_translucency = prop.translucency.unwrap_or(true);
        let name = (prop.model.get_ref(), has_translucency);
        if let Entry::Vacant(entry) = models.entry(name) {
            entry.insert(scene.add_model(model(source, &prop.model, has_translucency)?));
        }
        let id = scene.add_prop(Prop {
            yaw: prop.yaw.0,
            pitch: prop.pitch.0,
            roll: prop.roll.0,
            scale: [source.optional(&prop.scale, 1e-9, 1e9)?.unwrap_or(1.0); 3],
            highlight: source.optional(&prop.highlight, 0.0, 1.0)?.unwrap_or(0.0),
            shading: match prop.shading {
                format::Shading::Gouraud => Shading::Gouraud,
                format::Shading::Flat => Shading::Flat,
                format::Shading::Wireframe => Shading::Wireframe,
            },
            solid: prop.solid.unwrap_or(true),
            bright: prop.bright,
            two_sided: prop.two_sided,
            opacity: source.opacity(&prop.opacity, 1.0)?.share(),
            ..Prop::new(models[&name], [0.0; 3])
        });
        let stance = Stance { elevation: 0.0, height: scene.prop_height(id) };
        let position = source.position(scene.map.as_ref(), &prop.at, stance)?;
        scene.edit_prop(id, |prop| prop.position = position);
        if prop.steer && prop.path.is_empty() {
            return source.reject(&prop.at, "this prop has `steer`, but no `path` to steer along");
        }
        source.name(&mut scene.names.props, &prop.name, id)?;
        let passenger =
            passenger(source, scene, Item::Prop(id), stance, (&prop.at, &prop.path), &prop.speed)?;
        let (model, animation) = (scene.model(models[&name]), prop.animation.as_ref());
        source.tics_per_frame(model.frames(), &prop.fps)?;
        let frames = animation_of(model, animation.map(|name| name.get_ref().as_str())).or_else(|cause| {
            source.reject(animation.unwrap_or(&prop.model), format!("this model {cause}"))
        })?;
        let usual = if frames.is_some() { FRAMES_PER_SECOND } else { 0.0 };
        let frames_per_second = prop.fps.as_ref().map_or(usual, |fps| fps.get_ref().0);
        if let Some(frames) = &frames {
            scene.edit_prop(id, |prop| prop.frame = frames.start);
        }
        add_if_movable(
            scene,
            Passenger {
                yaw: prop.yaw.0,
                spin: prop.spin.0,
                steers: prop.steer,
                frames: frames.unwrap_or(0..usize::MAX),
                frames_per_second,
                ..passenger
            },
        );
    }
    for light in &file.light {
        let brightness = source.optional(&light.brightness, 0.0, 1e3)?.unwrap_or(1.0);
        let position = source.position(scene.map.as_ref(), &light.at, LIGHT_STANCE)?;
        let radius = source.within(&light.radius, 1e-6, 1e9)?;
        let id = scene.add_light(Light {
            position,
            radius,
            brightness,
            colour: light.colour.map_or([255; 3], |colour| colour.0),
            shadows: light.shadows,
        });
        source.name(&mut scene.names.lights, &light.name, id)?;
        if let Some(flicker) = light.flicker {
            scene.script.flames.push(Flame { light: id, pattern: flicker.into(), brightness });
        }
        add_if_movable(
            scene,
            passenger(source, scene, Item::Light(id), LIGHT_STANCE, (&light.at, &light.path), &light.speed)?,
        );
    }
    scene.seat_passengers();
    Ok(())
}

fn model(source: &Source, name: &Name, has_translucency: bool) -> Result<Model, Error> {
    match built_in::MODELS.path(name.get_ref()) {
        Some(path) => read_model(&*built_in::FILES, path, has_translucency),
        None => read_model(source.files, &source.find(name, built_in::MODELS.names())?, has_translucency),
    }
}

fn passenger(
    source: &Source,
    scene: &Scene,
    item: Item,
    stance: Stance,
    (at, path): (&Spanned<Position>, &[Spanned<Position>]),
    speed: &Option<Spanned<Number>>,
) -> Result<Passenger, Error> {
    let map = scene.map.as_ref();
    let mut waypoints = vec![(0.0, Vec3::from(source.position(map, at, stance)?))];
    for position in path.iter().chain(path.first().map(|_| at)) {
        let position = Vec3::from(source.position(map, position, stance)?);
        let (distance, before) = waypoints[waypoints.len() - 1];
        waypoints.push((distance + before.distance(position), position));
    }
    if let Some(speed) = speed.as_ref().filter(|_| path.is_empty()) {
        return source.reject(speed, "this needs a `path`, such as path = [[64, 128]]");
    }
    let polyobject_at = |position: &Spanned<Position>| map?.polyobject_at(position.get_ref().point());
    let is_grounded =
        !path.is_empty() && path.iter().chain([at]).all(|position| position.get_ref().z.is_none());
    let floor = map.filter(|_| path.is_empty()).and_then(|map| {
        map.sector_at(at.get_ref().point())
            .map(|sector| (sector, map.floor_height(sector, at.get_ref().point())))
    });
    Ok(Passenger {
        path: waypoints,
        speed: source.optional(speed, 0.0, 1e6)?.unwrap_or(64.0),
        polyobject: polyobject_at(at)
            .filter(|&polyobject| path.iter().all(|position| polyobject_at(position) == Some(polyobject))),
        hover: is_grounded.then_some(stance),
        floor,
        ..Passenger::new(item, Vec3::ZERO)
    })
}

/// Registers a prop or a light for animation, unless it can never change.
fn add_if_movable(scene: &mut Scene, passenger: Passenger) {
    let is_carried = passenger.polyobject.is_some() || passenger.floor.is_some();
    if is_carried || passenger.path.len() > 1 || passenger.spin != 0.0 || passenger.frames_per_second > 0.0 {
        scene.script.passengers.push(passenger);
    }
}
