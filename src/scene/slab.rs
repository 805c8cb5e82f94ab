//! Slabs, as a program sees them.

use super::{Scene, Sector, SectorId, SlabId};
use crate::map::SlabKind;
use crate::palette::Opacity;

/// A block in the air, such as a bridge, a table or a body of water. A `[[slab]]` table makes one.
///
/// Its numbers are limited as those of a [`Sector`] are.
#[doc(alias = "3D floor", alias = "bridge", alias = "water")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slab {
    /// The height of the slab's underside, at the middle of its bounding box.
    pub bottom: f32,
    /// The height of the slab's top, at the same point.
    pub top: f32,
    /// How much the underside rises for each unit to the east, and to the north.
    pub bottom_slope: [f32; 2],
    /// How much the top rises for each unit to the east, and to the north.
    pub top_slope: [f32; 2],
    /// The slab's share of the colour of its pixels, from 0 to 1.
    #[doc(alias = "alpha")]
    pub opacity: f32,
    /// Whether bodies wade through the slab. Otherwise it is solid, unless it is a 3D floor that its map makes neither.
    pub water: bool,
    /// The red, green and blue that colour the screen while the camera is in the slab's water.
    pub tint: [u8; 3],
}

impl Scene {
    /// The slab that has this `name` in the scene's text.
    pub fn slab_named(&self, name: &str) -> Option<SlabId> {
        self.names.slabs.get(name).copied()
    }

    /// A copy of a slab. `None` for an id of another scene.
    pub fn slab(&self, id: SlabId) -> Option<Slab> {
        let stored = self.map.slabs.get(id.0)?;
        let sector = self.sector(SectorId(stored.sector));
        Some(Slab {
            bottom: sector.floor,
            top: sector.ceiling,
            bottom_slope: sector.floor_slope,
            top_slope: sector.ceiling_slope,
            opacity: stored.opacity.share(),
            water: stored.is_water(),
            tint: stored.tint.unwrap_or_default(),
        })
    }

    /// Raises, tilts or otherwise changes a slab. Returns what `edit` returns, or `None` for an id of another scene.
    ///
    /// ```
    /// # let mut blueprint = finesine::load::Blueprint::new();
    /// let outline = [[0.0, 0.0], [256.0, 0.0], [256.0, 256.0], [0.0, 256.0]];
    /// blueprint.room(&outline);
    /// blueprint.add("slab").set("outline", outline).set("top", 8).set("water", true).set("name", "flood");
    /// let mut scene = blueprint.build()?;
    ///
    /// scene.edit_slab(scene.slab_named("flood").unwrap(), |flood| flood.top += 56.0);
    /// assert!(scene.is_in_water([128.0, 128.0, 41.0]));
    /// # Ok::<(), finesine::load::Error>(())
    /// ```
    #[doc(alias = "set_slab")]
    pub fn edit_slab<T>(&mut self, id: SlabId, edit: impl FnOnce(&mut Slab) -> T) -> Option<T> {
        let old = self.slab(id)?;
        let mut slab = old;
        let result = edit(&mut slab);

        let stored = &mut self.map.slabs[id.0];
        stored.opacity = Opacity::new(slab.opacity).with_additive(stored.opacity.is_additive());
        if slab.water != old.water {
            stored.kind = if slab.water { SlabKind::Water } else { SlabKind::Solid };
        }
        if slab.tint != old.tint {
            stored.tint = Some(slab.tint);
        }

        // A slab's bottom and top are the floor and the ceiling of a sector of its own.
        let sector_id = SectorId(stored.sector);
        let sector = Sector {
            floor: slab.bottom,
            ceiling: slab.top,
            floor_slope: slab.bottom_slope,
            ceiling_slope: slab.top_slope,
            ..self.sector(sector_id)
        };
        self.set_sector(sector_id, sector);
        self.map.update_soft_alpha(id.0);
        Some(result)
    }

    /// Whether a point is in a slab of water.
    pub fn is_in_water(&self, point: [f32; 3]) -> bool {
        self.map.water_at(point.into()).is_some()
    }
}
