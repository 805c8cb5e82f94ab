//! The point lights of one frame. A light's shadow volumes are found when the first surface needs them, on whichever thread
//! that is. So a light that reaches nothing in view costs next to nothing.

use std::mem::take;
use std::sync::{Mutex, OnceLock, PoisonError};

use super::shadow::ShadowFinder;
use crate::light::{PointLight, ShadowVolumes};
use crate::map::{Map, WallNumber};

/// A light that shines in this frame.
pub struct FrameLight {
    pub light: PointLight,
    pub has_shadows: bool,
    /// If it is the copy of a light that shines through a linked portal, the key of the link that it shines out of.
    pub exit: Option<WallNumber>,
}

#[derive(Default)]
pub struct FrameLights {
    pub list: Vec<FrameLight>,
    /// The shadow volumes of each light, once they have been found.
    volumes: Vec<OnceLock<ShadowVolumes>>,
    memory: Mutex<ShadowMemory>,
}

/// What is kept from frame to frame, so that finding shadows allocates nothing.
#[derive(Default)]
struct ShadowMemory {
    finder: ShadowFinder,
    /// The allocation for each light's volumes.
    lists: Vec<ShadowVolumes>,
}

impl FrameLights {
    /// Forgets the last frame's shadows. Call this once the list is complete.
    pub fn reset_shadows(&mut self) {
        let lists = &mut self.memory.get_mut().unwrap_or_else(PoisonError::into_inner).lists;
        for (volumes, list) in self.volumes.iter_mut().zip(&mut *lists) {
            if let Some(found) = volumes.take() {
                *list = found;
            }
        }
        self.volumes.resize_with(self.list.len(), OnceLock::new);
        lists.resize_with(self.list.len(), ShadowVolumes::default);
    }

    /// The shadow volumes of the light with this number.
    #[inline]
    pub fn volumes(&self, map: &Map, number: usize) -> &ShadowVolumes {
        self.volumes[number].get_or_init(|| {
            let FrameLight { light, has_shadows, exit } = &self.list[number];
            let mut memory = self.memory.lock().unwrap_or_else(PoisonError::into_inner);
            let ShadowMemory { finder, lists } = &mut *memory;
            let mut volumes = take(&mut lists[number]);
            let exit = exit.map(|exit| &map.links[&exit]);
            volumes.replace(if *has_shadows { finder.find(map, light, exit) } else { &[] });
            volumes
        })
    }
}
