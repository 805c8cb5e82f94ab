//! Occlusion culling: leaving out what is hidden by something that has been drawn already.
//!
//! It changes no pixel, so the plain kernels skip it.

use super::kernels::KernelSet;
use super::strip::Strip;
use super::tuned;
use crate::math::Rect;
use crate::math::tuned::dispatch;
use crate::view::ScreenBounds;

impl Strip<'_> {
    /// A part of the bounds that holds all the pixels which show nothing nearer. It is empty if there are none.
    ///
    /// If it `shrinks`, it takes longer to make a small rectangle smaller, which gains 10% on a crowd of 8,000 meshes.
    #[inline]
    pub fn unoccluded(&self, kernels: KernelSet, bounds: &ScreenBounds, shrinks: bool) -> Rect {
        let can_be_tested = !self.z_buffer.is_empty() && !bounds.rect.is_empty();
        match kernels {
            KernelSet::Tuned(level) if can_be_tested => {
                dispatch!(level, simd => tuned::unoccluded_part(simd, self, bounds, shrinks))
            }
            _ => bounds.rect.clone(),
        }
    }
}
