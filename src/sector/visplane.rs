//! Where a texture lies on a floor or a ceiling.

use glam::DVec2;

use super::frame::SectorFrame;
use super::lights::SurfaceLights;
use super::mipmap::PlaneSteps;
use super::slope::Horizon;
use crate::light::{PointLights, base_shade};
use crate::math::Point;
use crate::palette::{Colormap, Texture};
use crate::portal::{Placement, Visplane};
use crate::probe::Source;
use crate::view::View;

/// A visplane as the camera sees it.
///
/// Its points and vectors are in texture space, in which the texture is 2³² wide and 2³² high.
pub struct PlaneProjection<'a> {
    pub texture: &'a Texture,
    pub colormap: &'a Colormap,
    /// Its shade when it is far away.
    pub base_shade: i32,
    /// `None` if there are no mipmaps.
    pub steps: Option<PlaneSteps>,
    pub lights: SurfaceLights<'a>,
    /// Its height under the eye, in map units.
    pub height: f32,
    /// If it slopes, its own horizon.
    pub tilt: Option<Horizon>,
    /// Its distance below the eye in map units, times the focal length in pixels.
    pub depth_scale: f64,
    /// The screen row that is level with the eye.
    pub horizon: f64,
    /// The point of the plane that is straight above or below the eye.
    pub eye: DVec2,
    /// The ray of column 0 as far as depth 1, and what each further column adds to it.
    pub first_ray: DVec2,
    pub ray_step: DVec2,
}

/// How one screen row runs through a texture, in texture space.
#[derive(Clone, Copy, Default)]
pub struct Span {
    /// `[u, v]` at the first pixel, and what each further pixel adds.
    pub position: [u32; 2],
    pub step: [u32; 2],
    /// The row of the colormap, before point lights.
    pub shade: u16,
    /// The mip level.
    pub level: u16,
}

impl<'a> PlaneProjection<'a> {
    pub fn new(frame: &SectorFrame<'a>, plane: Visplane, lights: PointLights<'a>) -> Self {
        let (view, height) =
            (frame.view, frame.map.height_at(plane.plane, frame.view.eye.truncate().as_dvec2()) as f32);
        let (texture, colormap) = frame.texture(plane.texture);
        let ray_step = view.right.truncate().as_dvec2() / f64::from(view.focal.x);
        let first_ray = view.forward.truncate().as_dvec2() + ray_step * (0.5 - f64::from(view.centre.x));
        let (mut eye, mut rays) = (frame.rays.eye.as_dvec2() / Point::LATTICE as f64, [first_ray, ray_step]);
        // To move, turn or scale the texture, transform the eye and the rays the opposite way.
        let mut scale = 1.0;
        match plane.placement {
            Placement::Grid => {}
            Placement::Polyobject(index) => {
                let polyobject = &frame.map.polyobjects[usize::from(index)];
                let at_rest = |point| polyobject.to_rest_position(point, polyobject.pose);
                (eye, rays) = (at_rest(eye), rays.map(|ray| at_rest(eye + ray) - at_rest(eye)));
            }
            Placement::Style(index) => {
                let transform = frame.map.flat_styles[usize::from(index)].transform;
                (eye, rays) =
                    (transform.transform_point2(eye), rays.map(|ray| transform.transform_vector2(ray)));
                scale = transform.matrix2.determinant().abs().sqrt() as f32;
            }
        }
        // A texture's rows run from north to south, so that it is upright on a map.
        let size = DVec2::new(texture.width as f64, -(texture.height as f64));
        let (density, depth_scale) =
            (frame.map.densities[plane.texture as usize], (view.eye.z - height) * view.focal.y);
        let to_texture_space = 2f64.powi(32) * f64::from(density) / size;
        Self {
            texture,
            colormap,
            base_shade: base_shade(plane.light, 0),
            lights: SurfaceLights::on_plane(
                view,
                lights,
                height,
                frame.map.gradient(plane.plane),
                frame.tint(plane.tint),
            ),
            height,
            tilt: (!plane.plane.is_level()).then(|| Horizon::new(frame, plane.plane)),
            depth_scale: depth_scale.into(),
            steps: frame.overrides.has_mipmaps().then(|| {
                PlaneSteps(
                    [density / view.focal.x, density / depth_scale.abs() / 2.0].map(|step| step * scale),
                )
            }),
            horizon: f64::from(view.centre.y),
            eye: (eye - frame.map.scrolled[plane.texture as usize].as_dvec2()) * to_texture_space,
            first_ray: rays[0] * to_texture_space,
            ray_step: rays[1] * to_texture_space,
        }
    }

    #[inline(always)]
    pub fn level_at(&self, depth: f32) -> u16 {
        self.steps.map_or(0, |steps| steps.level_at(depth))
    }

    /// What the X-ray's log calls it.
    pub fn source(&self) -> Source {
        Source::Flat { height: self.height, is_floor: self.depth_scale > 0.0, is_sloped: self.tilt.is_some() }
    }
}

/// A function that gives the z-buffer's 1 / depth for any screen row of a plane at `height`.
#[inline(always)]
pub fn inv_depth_by_row(view: &View, height: f32) -> impl Fn(usize) -> f32 + use<> {
    let (per_row, row_0) = (((view.eye.z - height) * view.focal.y).recip(), 0.5 - view.centre.y);
    move |y| ((y as i32 as f32 + row_0) * per_row).abs()
}
