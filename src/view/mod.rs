//! The camera, its projection and its frustum.
//!
//! A [`Camera`] is what a program sets. A [`CameraView`] is that camera worked out
//! for one frame: three axes, two focal lengths and the centre of the picture.
//! All three renderers use the same view and sample the same pixel centres,
//! which is why their pictures fit together.

mod camera;
mod frustum;
mod projection;

pub use camera::Camera;
pub(crate) use camera::{CameraView, Tilt};
pub(crate) use frustum::Frustum;
pub use frustum::is_outside;
pub(crate) use projection::{Projection, ScreenBounds};
