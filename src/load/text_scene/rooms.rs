//! Converting `[[room]]`, `[[pillar]]` and `[[fence]]` tables into sectors and lines.

use glam::{DAffine2, DVec2};
use toml::Spanned;

use super::format::{ClosedOutline, FenceTable, Name, Number, Outline, OutlineCorner, RoomTable, SceneFile};
use super::heights::Heights;
use super::layers::{OutlineLayer, OutlineLayers};
use super::outlines::{self, Corners, OutlineLayout, Segment};
use super::polygon::OutlinePolygon;
use super::source::SceneText;
use super::textures::Textures;
use super::{fog, warnings};
use crate::light::Tint;
use crate::load::Error;
use crate::load::flat_styles::restyled;
use crate::map::{
    FlatTexture, Line, Lintel, MapSector, Polyobject, SURROUNDING_SECTOR, Side, Sky, TextureIndex,
};
use crate::math::{Fixed, Point};
use crate::scene::animation::{FlickeringLight, LightFlicker};
use crate::scene::{Scene, SectorId};

const DEFAULT_LIGHT_LEVEL: u8 = 192;
/// By default, a flicker goes this far below its room's light level.
const DEFAULT_FLICKER_DEPTH: u8 = 64;

/// A room with its inherited and default values filled in.
#[derive(Clone, Copy)]
struct ResolvedRoom {
    sector: MapSector,
    heights: Heights,
    walls: TextureIndex,
    /// The texture of the upper and lower walls that are seen from neighbouring rooms.
    edges: Option<TextureIndex>,
    inheritance: Inheritance,
}

/// The rooms that a room takes some of its values from. Either may be the room itself.
#[derive(Clone, Copy)]
pub struct Inheritance {
    /// The index of the room that gives it its floor height.
    pub floor: usize,
    /// The index of the room that gives it its light level and its flicker.
    pub light: usize,
}

pub struct BuiltRooms<'a> {
    /// The map's data is inside this, so that later steps can add more textures to it.
    pub textures: Textures<'a>,
    /// The inheritance of each room.
    pub inheritance: Vec<Inheritance>,
    pub warnings: Vec<String>,
}

/// What is known of a polyobject while its layer is built.
#[derive(Clone, Copy)]
struct PolyobjectContext {
    index: u16,
    /// The room that surrounds it where the text has it. `None` in solid rock.
    surrounding: Option<ResolvedRoom>,
}

struct RoomBuilder<'a> {
    source: &'a SceneText<'a>,
    file: &'a SceneFile,
    closed: Vec<ClosedOutline<'a>>,
    textures: Textures<'a>,
    /// Each room, once its layer has been built.
    rooms: Vec<Option<ResolvedRoom>>,
    /// Lines are split where a `[[wall]]`, a mirror, a linked portal or a horizon begins and ends.
    wall_corners: Corners,
}

pub fn build<'a>(source: &'a SceneText<'a>, file: &'a SceneFile) -> Result<BuiltRooms<'a>, Error> {
    let mut builder = RoomBuilder {
        source,
        file,
        closed: file.closed(),
        textures: Textures::new(source, file),
        rooms: vec![None; file.room.len()],
        wall_corners: Corners::of(file.stretches()),
    };
    let layers = OutlineLayers::new(source, file, &builder.closed)?;
    let fixed_layout = builder.add_layer(&layers.fixed, None)?;
    builder.add_polyobjects(&layers, &fixed_layout)?;

    let is_room = |outline: usize| layers.fixed.closed[outline] < file.room.len();
    let warnings = warnings::narrow_gaps(source, &fixed_layout, &is_room);

    let RoomBuilder { mut textures, rooms, .. } = builder;
    let mut inheritance = Vec::new();
    for (index, room) in rooms.iter().flatten().enumerate() {
        textures.data.sectors.push(room.sector);
        room.heights.store_slopes(&mut textures.data, index);
        inheritance.push(room.inheritance);
    }

    let shows_sky = |sector: &MapSector| [sector.floor_flat, sector.ceiling_flat].contains(&FlatTexture::Sky);
    if file.sky.is_some() || textures.data.sectors.iter().any(shows_sky) {
        let id = textures.named_or(file.sky.as_ref(), "dusk")?;
        textures.data.skies.push(Sky::panorama(id, &textures.data.textures[id as usize]));
    }
    Ok(BuiltRooms { textures, inheritance, warnings })
}

/// Registers the rooms' names, and makes their light levels flicker.
pub fn connect(
    source: &SceneText,
    file: &SceneFile,
    inheritance: &[Inheritance],
    scene: &mut Scene,
) -> Result<(), Error> {
    for (index, room) in file.room.iter().enumerate() {
        source.name(&mut scene.names.sectors, &room.name, SectorId(index))?;
        if let (Some(dim), None) = (&room.dim, room.flicker) {
            return source.reject(dim, "this needs a `flicker`, such as flicker = \"fire\"");
        }

        // Rooms that share a light share its seed too, and so flicker together.
        let seed = inheritance[index].light;
        let lit_by = &file.room[seed];
        let Some(flicker) = lit_by.flicker else { continue };
        let bright = scene.map.sectors[index].light;
        let dim = match source.optional(&lit_by.dim, 0.0, bright.into())? {
            Some(dim) => dim as u8,
            None => bright.saturating_sub(DEFAULT_FLICKER_DEPTH),
        };
        let light = FlickeringLight::Sector(index);
        scene.script.flickers.push(LightFlicker { light, pattern: flicker.pattern(), seed, bright, dim });
    }
    Ok(())
}

impl RoomBuilder<'_> {
    /// The closed outline with this index, if it is a room and has been resolved.
    fn room(&self, index: usize) -> Option<ResolvedRoom> {
        *self.rooms.get(index)?
    }

    fn add_polyobjects(&mut self, layers: &OutlineLayers, fixed_layout: &OutlineLayout) -> Result<(), Error> {
        let mut layouts = Vec::new();
        for (index, layer) in layers.polyobjects.iter().enumerate() {
            let root = &layers.roots[index];
            let middle = root.centroid();
            let in_fixed_room = || self.room(layers.fixed.closed[fixed_layout.outline_at(middle)?]);
            let surrounding = self.moving_room_around(root, layers, &layouts).or_else(in_fixed_room);

            let first_line = self.textures.data.lines.len();
            layouts
                .push(self.add_layer(layer, Some(PolyobjectContext { index: index as u16, surrounding }))?);

            let pivot_key = self.closed[layer.closed[0]].pivot;
            let pivot = pivot_key.as_ref().map_or(middle, |pivot| pivot.get_ref().0.to_dvec2());
            let data = &mut self.textures.data;
            data.polyobjects.push(Polyobject::new(&data.lines, first_line..data.lines.len(), pivot));
        }
        Ok(())
    }

    /// A larger room around the middle of a polyobject's `root`, in the latest of the polyobjects that have `layouts`.
    fn moving_room_around(
        &self,
        root: &OutlinePolygon,
        layers: &OutlineLayers,
        layouts: &[OutlineLayout],
    ) -> Option<ResolvedRoom> {
        let middle = root.centroid();
        let room_in = |polyobject: usize| {
            let index = layers.polyobjects[polyobject].closed[layouts.get(polyobject)?.outline_at(middle)?];
            let room = self.room(index)?;
            let is_larger = OutlinePolygon::of(self.closed[index].outline).area() > root.area();
            if is_larger { Some(room) } else { None }
        };
        room_in(layers.root_boxes.last(middle, |polyobject| room_in(polyobject).is_some())?)
    }

    /// Resolves the rooms of a layer, and adds its lines. The fixed layer has no `polyobject`.
    fn add_layer(
        &mut self,
        layer: &OutlineLayer,
        polyobject: Option<PolyobjectContext>,
    ) -> Result<OutlineLayout, Error> {
        let closed: Vec<&Outline> = layer.closed.iter().map(|&index| self.closed[index].outline).collect();
        let open: Vec<&Outline> =
            layer.masked_walls.iter().map(|&index| &self.file.fence[index].path).collect();
        let layout = outlines::lay_out(self.source, &closed, &open, &self.wall_corners)?;

        for nested in layout.nesting() {
            let outer_index = nested.outer.map(|outer| layer.closed[outer]);
            self.add_room(layer.closed[nested.index], outer_index, polyobject)?;
        }

        // The outer sides of a polyobject take their textures from the room around it, or in rock from the first room.
        let outside = match polyobject {
            None => None,
            Some(PolyobjectContext { surrounding: Some(room), .. }) => Some(room),
            Some(_) => Some(self.resolve_room(0, None)?),
        };
        for segment in &layout.segments {
            let mut line = self.make_line(segment, layer, outside)?;
            if line.is_portal
                && let Some(path) = segment.path
            {
                self.add_masked_wall(&mut line, &self.file.fence[layer.masked_walls[path]])?;
            }
            if line.sides.iter().any(Option::is_some) {
                self.textures.data.lines.push(line);
            }
        }
        Ok(layout)
    }

    /// Resolves a closed outline, if it is a room. `outer_index` is the outline of the same layer that it is in.
    fn add_room(
        &mut self,
        index: usize,
        outer_index: Option<usize>,
        polyobject: Option<PolyobjectContext>,
    ) -> Result<(), Error> {
        let Some(table) = self.file.room.get(index) else { return Ok(()) };
        let outer = match outer_index {
            Some(outer_index) => self.room(outer_index),
            None => polyobject.and_then(|polyobject| polyobject.surrounding),
        };
        let mut room = self.resolve_room(index, outer)?;

        if let Some(polyobject) = polyobject {
            if let Some(outer) = outer {
                let outer_moves = outer_index.is_some() || outer.sector.polyobject.is_some();
                inherit_from_surroundings(&mut room.sector, table, &outer.sector, outer_moves);
            }
            room.sector.polyobject = Some(polyobject.index);
            carry_textures(self.source, table, &mut room.sector)?;
        }
        room.heights.check_motion(self.source, table, polyobject.is_some(), room.sector.inherits_ceiling)?;
        self.rooms[index] = Some(room);
        Ok(())
    }

    /// Fills in the keys that a room leaves out, from the `outer` room or else from the defaults.
    fn resolve_room(&mut self, index: usize, outer: Option<ResolvedRoom>) -> Result<ResolvedRoom, Error> {
        let written = &self.file.room[index];
        let table = if outer.is_some() { written } else { &written.with_defaults() };
        let outer_sector = outer.map(|outer| outer.sector);
        let heights = Heights::of_room(self.source, table, outer.map(|outer| outer.heights))?;
        let light = match self.source.optional(&table.light, 0.0, 255.0)? {
            Some(level) => level as u8,
            None => outer_sector.map_or(DEFAULT_LIGHT_LEVEL, |sector| sector.light),
        };
        let outer_tint = outer_sector.map_or(Tint::WHITE, |sector| sector.tint);
        let tint = table.tint.map_or(outer_tint, |tint| Tint::of_hue(tint.0));
        let outer_fog = outer_sector.map(|sector| sector.fog).unwrap_or_default();
        let fog = fog::of_room(self.source, self.file, table, outer_fog)?;

        let outer_floor = outer_sector.map(|sector| sector.floor_flat);
        let outer_ceiling = outer_sector.map(|sector| sector.ceiling_flat);
        let floor_flat = self.resolve_flat(table, &table.floor_texture, outer_floor, "flagstones")?;
        let ceiling_flat = self.resolve_flat(table, &table.ceiling_texture, outer_ceiling, "planks")?;
        let floor_flat = self.place_texture(floor_flat, &table.floor_offset, &table.floor_turn);
        let ceiling_flat = self.place_texture(ceiling_flat, &table.ceiling_offset, &table.ceiling_turn);
        let walls = match (&table.walls, outer) {
            (None, Some(outer)) => outer.walls,
            _ => self.textures.named_or(table.walls.as_ref(), "stone")?,
        };
        let mut edges = None;
        if table.door || table.edges.is_some() {
            edges = Some(self.textures.named_or(table.edges.as_ref(), "door")?);
        }

        let mut inheritance =
            outer.map_or(Inheritance { floor: index, light: index }, |outer| outer.inheritance);
        if table.floor.is_some() || table.lift.is_some() || table.stairs.is_some() {
            inheritance.floor = index;
        }
        if table.light.is_some() || table.flicker.is_some() {
            inheritance.light = index;
        }

        let sector =
            MapSector { tint, fog, ..MapSector::new(heights.at_pivot(), [floor_flat, ceiling_flat], light) };
        Ok(ResolvedRoom { sector, heights, walls, edges, inheritance })
    }

    fn resolve_flat(
        &mut self,
        table: &RoomTable,
        name: &Option<Name>,
        inherited: Option<FlatTexture>,
        default: &str,
    ) -> Result<FlatTexture, Error> {
        match (name, inherited) {
            (Some(name), _) if name.get_ref() == "sky" => Ok(FlatTexture::Sky),
            // A door does not inherit the sky, because it needs a ceiling to lower.
            (None, Some(flat)) if !(table.door && flat == FlatTexture::Sky) => Ok(flat),
            _ => self.textures.named_or(name.as_ref(), default).map(FlatTexture::Flat),
        }
    }

    /// Puts the origin of a flat's texture at an `offset`, and turns the texture about that point.
    fn place_texture(
        &mut self,
        flat: FlatTexture,
        offset: &Option<Spanned<OutlineCorner>>,
        turn: &Option<Spanned<Number>>,
    ) -> FlatTexture {
        let Some(texture) = flat.texture() else { return flat };
        if offset.is_none() && turn.is_none() {
            return flat;
        }
        let origin = offset.as_ref().map_or(DVec2::ZERO, |offset| offset.get_ref().0.to_dvec2());
        let degrees = turn.as_ref().map_or(0.0, |turn| f64::from(turn.get_ref().0) % 360.0);
        let texture_to_plan = DAffine2::from_angle_translation(degrees.to_radians(), origin);
        restyled(&mut self.textures.data, FlatTexture::Flat(texture), |style| {
            style.transform = texture_to_plan.inverse();
        })
    }

    /// Makes the line for a segment. `outside` is the room on a side that is in no outline of the layer.
    fn make_line(
        &mut self,
        segment: &Segment,
        layer: &OutlineLayer,
        outside: Option<ResolvedRoom>,
    ) -> Result<Line, Error> {
        let outlines = segment.sides.map(|side| side.map(|outline| layer.closed[outline]));
        let rooms = outlines.map(|outline| outline.map_or(outside, |index| self.room(index)));
        let is_portal = rooms.iter().all(Option::is_some);
        let mut line = Line { ends: segment.ends, is_portal, ..Line::default() };

        for (front, back) in [(0, 1), (1, 0)] {
            let Some(room) = rooms[front] else { continue };
            let mut side = Side { sector: outlines[front].unwrap_or(SURROUNDING_SECTOR), ..Side::default() };
            let face_texture = self.face_texture(outlines[back])?;
            side.show(face_texture.unwrap_or(room.walls), is_portal);

            // A room's `walls` texture is aligned to world space, so it has no seams between segments. The texture of
            // a face starts at its left end instead.
            let left = segment.ends[front].to_dvec2();
            let right = segment.ends[back].to_dvec2();
            let u_offset = Fixed::wrapping_from_num(left.dot((right - left).normalize()));
            if face_texture.is_none() {
                side.offset.x = u_offset;
                side.anchor = Some(Fixed::ZERO);
            } else if !is_portal {
                line.lower_unpegged = true;
                // A moving pillar's texture is anchored to a fixed height, whatever floors it passes over.
                if outlines[front].is_none() {
                    side.anchor = Some(room.sector.floor);
                }
            }

            let is_door_behind =
                outlines[back].and_then(|index| self.file.room.get(index)).is_some_and(|table| table.door);
            if is_door_behind && let Some(door) = rooms[back] {
                let foot = door.sector.ceiling;
                side.lintel =
                    Some(Lintel { foot, sill: None, texture: room.walls, u_offset, anchor: Fixed::ZERO });
            }
            line.sides[front] = Some(side);
        }
        Ok(line)
    }

    /// The texture that a closed outline shows to its neighbours, if it has one: a room's `edges`, or a pillar's `walls`.
    fn face_texture(&mut self, outline: Option<usize>) -> Result<Option<TextureIndex>, Error> {
        let Some(index) = outline else { return Ok(None) };
        if let Some(room) = self.room(index) {
            return Ok(room.edges);
        }
        let pillar = index.checked_sub(self.file.room.len()).map(|number| &self.file.pillar[number]);
        let name = pillar.and_then(|pillar| pillar.walls.as_ref());
        name.map(|name| self.textures.named(name)).transpose()
    }

    fn add_masked_wall(&mut self, line: &mut Line, table: &FenceTable) -> Result<(), Error> {
        let texture = self.textures.named_or(table.texture.as_ref(), "railing")?;
        let bottom = self.source.height(&table.bottom)?;
        line.is_blocking = !table.passable;
        line.lower_unpegged = true;
        line.opacity = self.source.opacity(&table.opacity, 1.0)?;
        for side in line.sides.iter_mut().flatten() {
            side.middle = Some(texture);
            side.offset = Point::default();
            side.anchor = bottom;
        }
        Ok(())
    }
}

/// A moving room with no ceiling or light of its own uses those of whichever sector it is passing through. But if the
/// `outer` room moves too and has its own, it keeps what it has from that.
fn inherit_from_surroundings(
    sector: &mut MapSector,
    table: &RoomTable,
    outer: &MapSector,
    outer_moves: bool,
) {
    let has_ceiling_flat = table.ceiling_texture.is_some() || table.ceiling_portal.is_some();
    let has_ceiling = table.door || table.ceiling.is_some() || has_ceiling_flat;
    let has_fog = table.fog.is_some() || table.fog_distance.is_some();
    let has_light = table.light.is_some() || table.flicker.is_some() || table.tint.is_some() || has_fog;
    sector.inherits_ceiling = !has_ceiling && (!outer_moves || outer.inherits_ceiling);
    sector.inherits_light = !has_light && (!outer_moves || outer.inherits_light);
}

/// The textures of a moving room move with it, so they cannot also have a place on the plan.
fn carry_textures(source: &SceneText, table: &RoomTable, sector: &mut MapSector) -> Result<(), Error> {
    let offsets = [&table.floor_offset, &table.ceiling_offset].into_iter().flatten().map(Spanned::span);
    let turns = [&table.floor_turn, &table.ceiling_turn].into_iter().flatten().map(Spanned::span);
    if let Some(span) = offsets.chain(turns).next() {
        return Err(
            source.error(span, "the textures of a room that moves on the plan cannot be moved or turned")
        );
    }
    let without_style = |flat: FlatTexture| flat.texture().map_or(flat, FlatTexture::Flat);
    sector.floor_flat = without_style(sector.floor_flat);
    if !sector.inherits_ceiling {
        sector.ceiling_flat = without_style(sector.ceiling_flat);
    }
    Ok(())
}
