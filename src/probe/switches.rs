//! Switches that compare each old trick with its alternatives, or turn on a classic rendering fault.

use std::fmt;

/// Something that the renderer can do in more than one way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Switch {
    /// The name that [`Switches::set`] and `--set` know the switch by.
    pub name: &'static str,
    /// The positions of the switch. The first is the default.
    pub values: &'static [&'static str],
    /// What the switch changes, in a few words.
    pub about: &'static str,
    /// What each of the `values` does.
    pub meanings: &'static [&'static str],
}

/// Defines [`SwitchId`] and [`Switches::ALL`] from one table, so that they are always in the same order.
macro_rules! switches {
    ($($id:ident $name:literal: $about:literal { $($value:literal: $meaning:literal,)+ })+) => {
        /// A switch's index in [`Switches::ALL`].
        #[derive(Clone, Copy)]
        pub enum SwitchId { $($id),+ }

        impl Switches {
            /// Every switch that there is.
            pub const ALL: &[Switch] =
                &[$(Switch { name: $name, values: &[$($value),+], about: $about, meanings: &[$($meaning),+] }),+];
        }
    };
}

switches! {
    Sine "sine": "the fine sine table, or the processor's sin" {
        "table": "sines come from the fine table",
        "exact": "sines are computed in floating point",
    }
    Distance "distance": "point_to_dist, the long side plus half the short one, or a square root" {
        "table": "distances come from point_to_dist",
        "approx": "a distance is the long side plus half the short one",
        "exact": "distances come from a square root",
    }
    InvSqrt "inv_sqrt": "the magic constant and the number of Newton steps, or a square root" {
        "quake-1": "Quake's constant and one Newton step",
        "quake-0": "Quake's constant and no Newton step",
        "quake-2": "Quake's constant and two Newton steps",
        "lomont-0": "Lomont's constant and no Newton step",
        "lomont-1": "Lomont's constant and one Newton step",
        "lomont-2": "Lomont's constant and two Newton steps",
        "exact": "a square root and a division",
    }
    Walls "walls": "walls set up from exact integers, or through Doom's angles" {
        "steady": "walls are set up from exact integers",
        "doom": "walls are set up by point_to_dist and the fine tables",
    }
    Culling "culling": "rejecting bounding spheres that are out of view" {
        "on": "bounding spheres outside the frustum are rejected",
        "off": "no bounding sphere is tested",
    }
    Voxels "voxels": "rays descend the octree, or step through a flat array of cells" {
        "octree": "rays descend the octree",
        "cells": "rays step through a flat array of cells",
    }
    Textures "textures": "dividing by depth at each pixel of a triangle" {
        "perspective": "textures on triangles are perspective-correct",
        "affine": "textures on triangles ignore perspective",
    }
    Subpixel "subpixel": "vertices keep 256ths of a pixel, or snap to whole ones" {
        "on": "vertices keep 256ths of a pixel",
        "off": "vertices snap to whole pixels",
    }
    FillRule "fill_rule": "a pixel on a shared edge goes to one triangle, or to neither" {
        "on": "a pixel on a shared edge goes to one triangle",
        "off": "a pixel on a shared edge is not drawn",
    }
    Dither "dither": "spreading a fraction of a shade over neighbouring pixels" {
        "on": "fractions of a shade are dithered, unless the scene is in true colour",
        "off": "shades are rounded to whole numbers",
    }
    ScreenRects "screen_rects": "drawing a prop only within its rectangle on the screen, and not if that is hidden" {
        "on": "a prop is drawn only within its screen rectangle",
        "off": "a prop is tested at every pixel",
    }
    Colour "colour": "the colours of lamps and the tints of rooms" {
        "on": "light has the colours that the scene gives it",
        "off": "all light is white",
    }
    Shadows "shadows": "the shadows of lamps, and the blobs under props and sprites" {
        "on": "there are shadows where the scene asks for them",
        "off": "there are no shadows",
    }
    Fog "fog": "blending far things into the colour of the fog" {
        "on": "there is fog if the scene has any",
        "off": "there is no fog",
    }
    Mipmaps "mipmaps": "coarser textures and voxels where they are far away" {
        "on": "mipmaps are used if the scene asks for them",
        "off": "textures and voxels always have their full size",
    }
}

/// The position of every [`Switch`].
///
/// ```
/// let mut renderer = finesine::Renderer::new();
/// renderer.switches_mut().set("textures", "affine")?;
/// assert_eq!(renderer.switches().to_string(), "textures=affine");
/// # Ok::<(), finesine::xray::SwitchError>(())
/// ```
///
/// The tuned kernels have `walls`, `culling`, `screen_rects`, `colour`, `shadows`, `fog` and `mipmaps`. Changing any other
/// switch makes the renderer use the plain kernels, which are far slower. Until `walls` is set, a scene's own `wall_setup` applies.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub struct Switches {
    /// For each switch, an index into its values.
    positions: [u8; Self::ALL.len()],
    /// Whether `walls` has been set, so that it overrules a scene's `wall_setup`.
    is_walls_set: bool,
}

impl PartialEq for Switches {
    fn eq(&self, other: &Self) -> bool {
        self.positions == other.positions
    }
}

impl Switches {
    /// Puts a switch in one of its positions.
    ///
    /// # Errors
    /// If there is no such switch or value. The message lists the valid ones.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), SwitchError> {
        let Some(index) = Self::ALL.iter().position(|switch| switch.name == name) else {
            let names: Vec<&str> = Self::ALL.iter().map(|switch| switch.name).collect();
            let names = names.join(", ");
            return Err(SwitchError(format!("there is no switch `{name}`; the switches are {names}")));
        };
        let values = Self::ALL[index].values;
        let Some(position) = values.iter().position(|&known| known == value) else {
            return Err(SwitchError(format!("`{name}` can be {}, but not `{value}`", values.join(", "))));
        };

        self.positions[index] = position as u8;
        if index == SwitchId::Walls as usize {
            self.is_walls_set = true;
        }
        Ok(())
    }

    /// The value of a switch, if there is one of that name.
    pub fn get(&self, name: &str) -> Option<&'static str> {
        let (switch, position) = self.each().find(|(switch, _)| switch.name == name)?;
        Some(switch.values[position])
    }

    /// Every switch, with its position.
    fn each(&self) -> impl Iterator<Item = (&'static Switch, usize)> {
        Self::ALL.iter().zip(self.positions.map(usize::from))
    }

    /// The index of a switch's current value.
    #[inline]
    pub(crate) fn position(&self, switch: SwitchId) -> u8 {
        self.positions[switch as usize]
    }

    /// Whether every switch that the tuned kernels lack is at its default.
    pub(crate) fn suit_tuned_kernels(mut self) -> bool {
        use SwitchId::{Colour, Culling, Fog, Mipmaps, ScreenRects, Shadows, Walls};
        for switch in [Walls, Culling, ScreenRects, Colour, Shadows, Fog, Mipmaps] {
            self.positions[switch as usize] = 0;
        }
        self == Self::default()
    }

    /// Whether a switch is away from its default.
    #[inline]
    pub(crate) fn is_flipped(&self, switch: SwitchId) -> bool {
        self.position(switch) != 0
    }

    /// These switches, with `walls` as a scene has it unless it has been set.
    pub(crate) fn with_default_walls(mut self, has_doom_walls: bool) -> Self {
        if has_doom_walls && !self.is_walls_set {
            self.positions[SwitchId::Walls as usize] = 1;
        }
        self
    }
}

/// Lists the switches that are not at their defaults, as `name=value`.
impl fmt::Display for Switches {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut settings = Vec::new();
        for (switch, position) in self.each() {
            if position > 0 {
                settings.push(format!("{}={}", switch.name, switch.values[position]));
            }
        }
        out.write_str(&settings.join(" "))
    }
}

/// A switch or a value that does not exist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SwitchError(String);

impl fmt::Display for SwitchError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for SwitchError {}
