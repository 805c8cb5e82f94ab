//! Decals: pictures that lie on a wall or a flat, such as bullet holes.
//!
//! A decal's place is stored relative to whatever can move its surface: a floor, a ceiling or a polyobject. So it rides
//! a door with no work in between frames. `sector/features/decals/` draws these.

use glam::{Affine3A, DVec2, Mat3, Vec2, Vec3};

use super::{Map, Plane, Slope, TextureIndex};
use crate::math::to_f32;

/// The floor or the ceiling of one sector. The top of a slab is the ceiling of the slab's own sector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SectorFlat {
    Floor(usize),
    Ceiling(usize),
}

impl SectorFlat {
    pub fn plane(self, map: &Map) -> Plane {
        match self {
            Self::Floor(sector) => map.sectors[sector].floor_plane(),
            Self::Ceiling(sector) => map.sectors[sector].ceiling_plane(),
        }
    }
}

/// What a decal lies on.
#[derive(Clone, Copy, Debug)]
pub enum DecalSurface {
    Wall {
        /// The flat that takes this part of the wall up and down, as a door's ceiling does. A solid wall has none.
        carrier: Option<SectorFlat>,
        /// The height of the decal's centre over that flat, or else in the world.
        height: f32,
    },
    Flat {
        flat: SectorFlat,
        faces_up: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct MapDecal {
    pub texture: TextureIndex,
    pub surface: DecalSurface,
    /// The index of the polyobject that the surface is part of. The next two fields are then for its rest position.
    pub polyobject: Option<usize>,
    /// The decal's centre on the plan.
    pub place: DVec2,
    /// The direction on the plan of the picture's rows, before it is turned.
    pub across: DVec2,
    /// The cosine and the sine of the angle by which it is turned in its surface.
    pub turn: Vec2,
    /// Its width and height, in map units.
    pub size: Vec2,
}

/// Where a decal is at present, in world space. The three directions are unit vectors.
#[derive(Clone, Copy)]
pub struct PlacedDecal {
    pub centre: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    pub normal: Vec3,
}

impl MapDecal {
    pub fn placed(&self, map: &Map) -> PlacedDecal {
        let mut place = self.place;
        let mut across = self.across;
        if let Some(index) = self.polyobject {
            let polyobject = &map.polyobjects[index];
            place = polyobject.place_of(self.place);
            across = polyobject.place_of(self.place + self.across) - place;
        }

        let (height, right, normal) = match self.surface {
            DecalSurface::Wall { carrier, height } => {
                let base = carrier.map_or(0.0, |flat| to_f32(flat.plane(map).height));
                let right = across.as_vec2().extend(0.0).normalize();
                (base + height, right, right.cross(Vec3::Z))
            }
            DecalSurface::Flat { flat, faces_up } => {
                let plane = flat.plane(map);
                let gradient = map.gradient(plane);
                let right = across.extend(across.dot(gradient)).as_vec3().normalize();
                let upwards = Slope::normal(gradient);
                (map.height_at(plane, place) as f32, right, if faces_up { upwards } else { -upwards })
            }
        };
        let turned_right = right * self.turn.x + normal.cross(right) * self.turn.y;
        let centre = place.as_vec2().extend(height);
        PlacedDecal { centre, right: turned_right, up: normal.cross(turned_right), normal }
    }
}

impl PlacedDecal {
    /// The transform from the decal's own space, in which X is to the right and Y is up.
    pub fn to_world(self) -> Affine3A {
        Affine3A::from_mat3_translation(Mat3::from_cols(self.right, self.up, self.normal), self.centre)
    }
}
