//! The colours that light, fog, glow and translucency give, against values that are worked out here.

mod blending;
mod fog;
mod lights;
mod studio;
