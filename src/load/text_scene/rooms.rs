//! Converting rooms, pillars and fences into sectors and lines.

use toml::Spanned;

use super::Source;
use super::format::{Closed, File, Name, Room};
use super::heights::Heights;
use super::outlines::{self, Corners, Layout, MAX_CORNERS, Polygon, Segment};
use super::textures::Textures;
use crate::load::Error;
use crate::map::{AROUND, FlatTexture, Line, Lintel, Polyobject, Sector, Side, Sky, TextureId};
use crate::math::{BoxTree, Fixed, Point};

const MAX_POLYOBJECTS: usize = 1000;

/// A room with its inherited and default values filled in.
#[derive(Clone)]
struct ResolvedRoom {
    sector: Sector,
    heights: Heights,
    walls: TextureId,
    /// The texture of the upper and lower walls that are seen from neighbouring rooms.
    edges: Option<TextureId>,
    inheritance: Inheritance,
}

/// The indices of the rooms that a room inherits its floor height and its light from. Either may be its own.
#[derive(Clone, Copy)]
pub struct Inheritance {
    pub floor: usize,
    pub light: usize,
}

/// A set of outlines that are laid out together: all the static ones, or those of one polyobject.
#[derive(Default)]
struct Layer {
    /// Indices into [`File::closed`]. In a polyobject, the first is the root, whose keys define the motion.
    closed: Vec<usize>,
    fences: Vec<usize>,
}

struct Builder<'a> {
    source: &'a Source<'a>,
    file: &'a File,
    closed: Vec<Closed<'a>>,
    textures: Textures<'a>,
    rooms: Vec<Option<ResolvedRoom>>,
    /// Lines are split where a `[[wall]]`, a mirror or a portal begins and ends.
    wall_corners: Corners,
}

/// Builds the map data. It is returned inside the [`Textures`], so that sprites can add more textures to it.
pub fn build<'a>(source: &'a Source<'a>, file: &'a File) -> Result<(Textures<'a>, Vec<Inheritance>), Error> {
    let (closed, textures, rooms) = (file.closed(), Textures::new(source, file), vec![None; file.room.len()]);
    let wall_corners = Corners::of(file.stretches());
    let mut builder = Builder { source, file, closed, textures, rooms, wall_corners };
    let (fixed, polyobjects) = builder.layers()?;
    let fixed_layout = builder.add_layer(&fixed, None)?;
    let roots =
        Vec::from_iter(polyobjects.iter().map(|layer| Polygon::of(builder.closed[layer.closed[0]].outline)));
    let (boxes, mut layouts) = (BoxTree::new(roots.iter().map(|shape| shape.bounds)), Vec::<Layout>::new());
    for (layer, shape) in polyobjects.iter().zip(&roots) {
        let (root, first) = (builder.closed[layer.closed[0]], builder.textures.data.lines.len());
        // Find the surrounding room: a larger one in the latest earlier polyobject, or else a static one.
        let (middle, room) = (shape.centroid(), |index: usize| builder.rooms.get(index)?.clone());
        let in_polyobject = |polyobject: usize| {
            let index = polyobjects[polyobject].closed[layouts.get(polyobject)?.outline_at(middle)?];
            room(index).filter(|_| Polygon::of(builder.closed[index].outline).area.abs() > shape.area.abs())
        };
        let around =
            boxes.last(middle, |polyobject| in_polyobject(polyobject).is_some()).and_then(in_polyobject);
        let around = around.or_else(|| room(fixed.closed[fixed_layout.outline_at(middle)?]));
        layouts.push(builder.add_layer(layer, Some(around))?);
        let pivot = root.pivot.as_ref().map_or(middle, |pivot| pivot.get_ref().0.to_dvec2());
        let data = &mut builder.textures.data;
        data.polyobjects.push(Polyobject::new(&data.lines, first..data.lines.len(), pivot));
    }

    let Builder { mut textures, rooms, .. } = builder;
    let inheritance;
    (textures.data.sectors, inheritance) =
        rooms.iter().flatten().map(|room| (room.sector, room.inheritance)).unzip();
    rooms
        .iter()
        .flatten()
        .enumerate()
        .for_each(|(index, room)| room.heights.store_slopes(&mut textures.data, index));
    let shows_sky = |sector: &Sector| [sector.floor_flat, sector.ceiling_flat].contains(&FlatTexture::Sky);
    if file.sky.is_some() || textures.data.sectors.iter().any(shows_sky) {
        let id = textures.named_or(file.sky.as_ref(), "dusk")?;
        textures.data.skies.push(Sky::panorama(id, &textures.data.textures[id as usize]));
    }
    Ok((textures, inheritance))
}

impl Builder<'_> {
    /// Returns the static layer and one layer per polyobject. An outline inside a moving room belongs to that room's
    /// polyobject, unless it has a motion of its own.
    fn layers(&self) -> Result<(Layer, Vec<Layer>), Error> {
        let paths = self.file.fence.iter().map(|fence| &fence.path);
        let outlines = self.closed.iter().map(|closed| closed.outline).chain(paths);
        let roots: Vec<usize> =
            (0..self.closed.len()).filter(|&index| self.closed[index].is_polyobject()).collect();
        if let Some(corner) = outlines
            .clone()
            .chain(self.file.stretches())
            .chain(self.file.slab.iter().map(|slab| &slab.outline))
            .flat_map(Spanned::get_ref)
            .nth(MAX_CORNERS)
        {
            let cause = format!("the scene is past the limit of {MAX_CORNERS} corners");
            return self.source.reject(corner, cause);
        } else if let Some(&root) = roots.get(MAX_POLYOBJECTS) {
            let cause = format!("the scene is past the limit of {MAX_POLYOBJECTS} moving rooms and pillars");
            return self.source.reject(self.closed[root].outline, cause);
        }
        let (shapes, mut fixed) = (Vec::from_iter(outlines.map(Polygon::of)), Layer::default());
        let mut polyobjects: Vec<Layer> =
            roots.iter().map(|&root| Layer { closed: vec![root], fences: Vec::new() }).collect();
        let boxes = BoxTree::new(roots.iter().map(|&root| shapes[root].bounds));
        for index in (0..shapes.len()).filter(|index| roots.binary_search(index).is_err()) {
            let (shape, fence) = (&shapes[index], index.checked_sub(self.closed.len()));
            let size = |polyobject: &usize| shapes[roots[*polyobject]].area.abs();
            let carries = |polyobject: &usize| {
                roots[*polyobject] < self.file.room.len()
                    && (fence.is_some() || shape.area.abs() < size(polyobject))
                    && shapes[roots[*polyobject]].encloses(shape)
            };
            let carriers = boxes.touching(shape.bounds).filter(carries);
            let carrier = carriers.min_by(|a, b| size(a).total_cmp(&size(b)).then(a.cmp(b)));
            let layer = carrier.map_or(&mut fixed, |polyobject| &mut polyobjects[polyobject]);
            match fence {
                Some(fence) => layer.fences.push(fence),
                None => layer.closed.push(index),
            }
        }
        Ok((fixed, polyobjects))
    }

    /// `around` is `None` for the static layer. For a polyobject, it holds the room that surrounds it, if any.
    fn add_layer(&mut self, layer: &Layer, around: Option<Option<ResolvedRoom>>) -> Result<Layout, Error> {
        let closed = Vec::from_iter(layer.closed.iter().map(|&index| self.closed[index].outline));
        let open = Vec::from_iter(layer.fences.iter().map(|&index| &self.file.fence[index].path));
        let layout = outlines::lay_out(self.source, &closed, &open, &self.wall_corners)?;
        let polyobject = around.is_some().then_some(self.textures.data.polyobjects.len() as u16);
        let around = around.flatten();
        let is_carried = |room: &ResolvedRoom| matches!(room.sector.floor_flat, FlatTexture::Carried(..));

        for &(shape, outer) in &layout.nesting {
            let Some(room) = self.file.room.get(layer.closed[shape]) else { continue };
            let outer_moves = outer.is_some() || around.as_ref().is_some_and(is_carried);
            let outer = outer.map_or(around.clone(), |outer| self.rooms.get(layer.closed[outer])?.clone());
            let index = layer.closed[shape];
            let mut resolved = resolve_room(self.source, room, index, outer.as_ref(), &mut self.textures)?;
            if let Some(polyobject) = polyobject {
                let sector = &mut resolved.sector;
                // A moving room with no ceiling or light of its own uses those of whichever room it is in.
                if let Some(outer) = outer.map(|outer| outer.sector) {
                    let has_ceiling = room.door || room.ceiling.is_some() || room.ceiling_texture.is_some();
                    let has_light = room.light.is_some() || room.flicker.is_some() || room.tint.is_some();
                    sector.borrows_ceiling = !has_ceiling && (!outer_moves || outer.borrows_ceiling);
                    sector.borrows_light = !has_light && (!outer_moves || outer.borrows_light);
                }
                let own_ceiling = (!sector.borrows_ceiling).then_some(&mut sector.ceiling_flat);
                for flat in own_ceiling.into_iter().chain([&mut sector.floor_flat]) {
                    if let FlatTexture::Flat(texture) | FlatTexture::Carried(texture, _) = *flat {
                        *flat = FlatTexture::Carried(texture, polyobject);
                    }
                }
            }
            resolved.heights.check_motion(
                self.source,
                room,
                polyobject.is_some(),
                resolved.sector.borrows_ceiling,
            )?;
            self.rooms[index] = Some(resolved);
        }

        let outside = match (polyobject, around) {
            (None, _) => None,
            (Some(_), Some(around)) => Some(around),
            (Some(_), None) => {
                Some(resolve_room(self.source, &self.file.room[0], 0, None, &mut self.textures)?)
            }
        };
        for segment in &layout.segments {
            let mut line = self.make_line(segment, layer, outside.as_ref())?;
            if let Some(path) = segment.path.filter(|_| line.is_portal) {
                let fence = &self.file.fence[layer.fences[path]];
                let texture = self.textures.named_or(fence.texture.as_ref(), "railing")?;
                let bottom = self.source.height(&fence.bottom)?;
                (line.is_blocking, line.lower_unpegged) = (!fence.passable, true);
                line.opacity = self.source.opacity(&fence.opacity, 1.0)?;
                for side in line.sides.iter_mut().flatten() {
                    (side.middle, side.offset, side.anchor) = (Some(texture), Point::default(), bottom);
                }
            }
            self.textures.data.lines.extend(line.sides.iter().any(Option::is_some).then_some(line));
        }
        Ok(layout)
    }

    /// Makes the line for a segment. A room's `walls` texture is aligned to world space, so it has no seams between
    /// segments. `edges` and a pillar's `walls` start at the left end of each face instead.
    fn make_line(
        &mut self,
        segment: &Segment,
        layer: &Layer,
        outside: Option<&ResolvedRoom>,
    ) -> Result<Line, Error> {
        let indices = segment.sides.map(|shape| shape.map(|shape| layer.closed[shape]));
        let rooms = indices.map(|index| index.map_or(outside, |index| self.rooms.get(index)?.as_ref()));
        let mut line =
            Line { ends: segment.ends, is_portal: rooms.iter().all(Option::is_some), ..Line::default() };
        for face in 0..2 {
            let Some(front) = rooms[face] else { continue };
            let (left, right) = (segment.ends[face].to_dvec2(), segment.ends[1 - face].to_dvec2());
            let pillar = indices[1 - face]
                .and_then(|index| self.file.pillar.get(index.checked_sub(self.file.room.len())?));
            let own = match (rooms[1 - face], pillar.and_then(|pillar| pillar.walls.as_ref())) {
                (Some(back), _) => back.edges.filter(|_| indices[1 - face].is_some()),
                (None, name) => name.map(|name| self.textures.named(name)).transpose()?,
            };
            let mut side = Side { sector: indices[face].unwrap_or(AROUND), ..Side::default() };
            let texture = own.or(Some(front.walls));
            (side.upper, side.lower, side.middle) =
                if line.is_portal { (texture, texture, None) } else { (None, None, texture) };
            let u_offset = Fixed::wrapping_from_num(left.dot((right - left).normalize()));
            let door =
                rooms[1 - face].filter(|_| indices[1 - face].is_some_and(|room| self.file.room[room].door));
            side.lintel = door.map(|door| Lintel {
                foot: door.sector.ceiling,
                sill: None,
                texture: front.walls,
                u_offset,
                anchor: Fixed::ZERO,
            });
            if own.is_none() {
                (side.offset.x, side.anchor) = (u_offset, Some(Fixed::ZERO));
            } else if !line.is_portal {
                // Anchor a moving pillar's texture to a fixed height, whatever floors it passes over.
                (line.lower_unpegged, side.anchor) =
                    (true, indices[face].is_none().then_some(front.sector.floor));
            }
            line.sides[face] = Some(side);
        }
        Ok(line)
    }
}

/// Fills in the keys that a room leaves out, from the surrounding room or else from the defaults.
fn resolve_room(
    source: &Source,
    room: &Room,
    index: usize,
    outer: Option<&ResolvedRoom>,
    textures: &mut Textures,
) -> Result<ResolvedRoom, Error> {
    let heights = Heights::of_room(source, room, outer.map(|outer| outer.heights))?;
    let inherited = outer.map(|outer| &outer.sector);
    let light = source.optional(&room.light, 0.0, 255.0)?;
    let light = light.map(|light| light as u8).or(inherited.map(|outer| outer.light)).unwrap_or(192);

    let mut surface = |name: &Option<Name>, inherited: Option<FlatTexture>, default| match (name, inherited) {
        (Some(name), _) if name.get_ref() == "sky" => Ok(FlatTexture::Sky),
        // A door does not inherit the sky, because it needs a ceiling to lower.
        (None, Some(surface)) if !(room.door && surface == FlatTexture::Sky) => Ok(surface),
        _ => textures.named_or(name.as_ref(), default).map(FlatTexture::Flat),
    };
    let floor_flat = surface(&room.floor_texture, inherited.map(|outer| outer.floor_flat), "flagstones")?;
    let ceiling_flat = surface(&room.ceiling_texture, inherited.map(|outer| outer.ceiling_flat), "planks")?;
    let walls = match (&room.walls, outer) {
        (None, Some(outer)) => outer.walls,
        _ => textures.named_or(room.walls.as_ref(), "stone")?,
    };
    let has_edges = room.door || room.edges.is_some();
    let edges = has_edges.then(|| textures.named_or(room.edges.as_ref(), "door")).transpose()?;
    let outer = outer.map_or(Inheritance { floor: index, light: index }, |outer| outer.inheritance);
    let inheritance = Inheritance {
        floor: if room.floor.is_none() && room.lift.is_none() { outer.floor } else { index },
        light: if room.light.is_none() && room.flicker.is_none() { outer.light } else { index },
    };
    let tint = room.tint.map(|tint| tint.0).or(inherited.map(|outer| outer.tint)).unwrap_or([255; 3]);
    let sector = Sector { tint, ..Sector::new(heights.at_pivot(), [floor_flat, ceiling_flat], light) };
    Ok(ResolvedRoom { sector, heights, walls, edges, inheritance })
}
