//! A scene's sprites: pictures that stand on the floor and always face the screen.

use std::collections::HashMap;

use super::format::{SceneFile, SpriteTable};
use super::source::SceneText;
use super::textures::Textures;
use crate::load::Error;
use crate::map::{Map, TextureIndex, Thing};
use crate::math::{Angle, sort_by_key};
use crate::scene::attachment::Attachment;
use crate::scene::{Scene, ground};

/// A `[[sprite]]` that has been found in the map.
pub struct LocatedSprite<'a> {
    table: &'a SpriteTable,
    /// The polyobject that it stands in.
    polyobject: Option<usize>,
    /// The height of its feet over the floor.
    elevation: f32,
}

/// Adds a thing for each sprite. Returns the sprites in the order of their things.
pub fn add<'a>(
    source: &SceneText,
    file: &'a SceneFile,
    textures: &mut Textures,
) -> Result<Vec<LocatedSprite<'a>>, Error> {
    let mut sprites = Vec::new();
    if file.sprite.is_empty() {
        return Ok(sprites);
    }
    let map = Map::new(std::mem::take(&mut textures.data));
    for table in &file.sprite {
        let position = table.at.get_ref();
        let floor = map.floor_height(source.sector(&map, &table.at)?, position.point());
        let elevation = position.z.map_or(0.0, |z| z - floor);
        sprites.push(LocatedSprite { table, polyobject: map.polyobject_at(position.point()), elevation });
    }
    textures.data = map.data;

    // Static sprites come first, then those of each polyobject.
    sort_by_key(&mut sprites, |sprite| sprite.polyobject);
    let mut sheets = HashMap::new();
    for sprite in &sprites {
        let thing = make_thing(source, sprite, textures, &mut sheets)?;
        textures.data.things.push(thing);
    }
    Ok(sprites)
}

/// `sheets` has the sprite sheets that have been made so far, by their first textures.
fn make_thing(
    source: &SceneText,
    sprite: &LocatedSprite,
    textures: &mut Textures,
    sheets: &mut HashMap<TextureIndex, usize>,
) -> Result<Thing, Error> {
    /// The limit on the collision radius of a solid sprite, which is a third of its width.
    const MAX_RADIUS: f32 = 64.0;

    let table = sprite.table;
    if let Some(rotations) = table.rotations.as_ref().filter(|count| !matches!(count.get_ref(), 1 | 8)) {
        return source.reject(rotations, "a sprite has 1 or 8 rotations");
    }
    let frames = table.frames.as_ref().map_or(1, |count| *count.get_ref());
    let rotations = table.rotations.as_ref().map_or(1, |count| *count.get_ref());
    let grid = if frames == 1 && rotations == 1 { None } else { Some([frames, rotations]) };
    let height = source.optional(&table.height, 1.0, 4096.0)?;
    let tiles: Vec<TextureIndex> =
        textures.load(&table.picture, height, grid)?.take(frames * rotations).collect();

    let data = &mut textures.data;
    let first_tile = tiles[0];
    let sheet = *sheets.entry(first_tile).or_insert_with(|| data.add_sheet(&tiles, rotations));
    let density = data.densities[first_tile as usize];
    let width = data.textures[first_tile as usize].width as f32 / density;
    // As in Doom, a picture is a whole number of its own texels above the floor.
    let texels_over_floor = (sprite.elevation.clamp(-65_536.0, 65_536.0) * density + 0.5).floor();
    Ok(Thing {
        elevation: texels_over_floor / density,
        facing: Angle::from_degrees(table.yaw.0),
        tics_per_frame: source.tics_per_frame(frames, &table.fps)?,
        radius: if table.solid { (width / 3.0).min(MAX_RADIUS) } else { 0.0 },
        opacity: source.opacity(&table.opacity, 1.0)?.with_additive(table.additive),
        is_bright: table.bright,
        ..Thing::new(sheet, table.at.get_ref().point())
    })
}

/// Registers the sprites' names, and puts each on the slab or the polyobject that it stands on.
pub fn connect(source: &SceneText, sprites: &[LocatedSprite], scene: &mut Scene) -> Result<(), Error> {
    for (thing, sprite) in sprites.iter().enumerate() {
        let id = scene.sprite_id(thing);
        source.name(&mut scene.names.sprites, &sprite.table.name, id)?;

        let position = sprite.table.at.get_ref();
        if position.z.is_none() {
            ground::unbury_thing(&mut scene.map, thing);
        }
        if let Some(polyobject) = sprite.polyobject {
            let attachment = Attachment::to_polyobject(&scene.map, polyobject, position.point());
            scene.script.riding_sprites.insert(thing, attachment);
        }
    }
    Ok(())
}
