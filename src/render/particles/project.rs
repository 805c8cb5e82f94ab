//! Moving, projecting and lighting the particles of a view. This is done once, and all its strips share the result.

use std::ops::Range;

use glam::{Affine3A, Vec2, Vec2Swizzles, Vec3, Vec4};

use crate::light::{NearLights, Paint, brightness_of, undiminished};
use crate::map::Island;
use crate::math::{Rect, Sphere, round_to_pixels};
use crate::palette::Opacity;
use crate::probe::{Sample, TrueColour};
use crate::render::lights::find_prop_lights;
use crate::render::shared_frame::SharedFrame;
use crate::scene::Burst;
use crate::sector::{NearPlane, SectorLight, column_shade};
use crate::view::{CameraView, Frustum, Projection};

/// A nearer particle would hide much of the picture.
const MIN_DEPTH: f32 = 4.0;
/// The least size on the screen. It is a little over 1, so that two opposite edges never round to the same number.
const MIN_PIXELS: f32 = 1.01;

/// A particle that has been projected: a rectangle of one colour and one depth.
pub struct VisParticle {
    pub columns: Range<u16>,
    pub rows: Range<u16>,
    /// Its depth, its texel and its palette index.
    pub sample: Sample,
}

impl VisParticle {
    #[inline(always)]
    pub fn rect(&self) -> Rect {
        Rect {
            columns: self.columns.start.into()..self.columns.end.into(),
            rows: self.rows.start.into()..self.rows.end.into(),
        }
    }
}

/// A burst that passed frustum culling.
pub struct VisBurst {
    /// Which of the [`ParticlesInView::list`] are this burst's.
    pub particles: Range<usize>,
    /// A rectangle around them.
    pub rect: Rect,
    /// The island that it started on, if any.
    pub island: Option<Island>,
}

#[derive(Default)]
pub struct ParticlesInView {
    pub list: Vec<VisParticle>,
    /// In true colour, the colour of each of those. Otherwise it is empty.
    pub colours: Vec<TrueColour>,
    pub bursts: Vec<VisBurst>,
    /// The point lights on the current burst.
    lights: NearLights,
}

impl ParticlesInView {
    pub fn clear(&mut self) {
        self.list.clear();
        self.colours.clear();
        self.bursts.clear();
    }

    /// Adds the particles that cover a part of the `screen`. A subview gives the `near_plane` that it looks out of.
    pub fn cull(
        &mut self,
        shared: &SharedFrame,
        view: &CameraView,
        frustum: &Frustum,
        screen: &Rect,
        near_plane: Option<NearPlane>,
    ) {
        let scene = shared.scene;
        for burst in &scene.bursts.list {
            let age = (scene.script.seconds() - burst.start) as f32;
            let sphere = burst.sphere_at(age);
            // A particle's square is rounded to whole pixels, so it can reach two pixels farther than its size.
            let pixel_size = (sphere.centre.distance(view.eye) + sphere.radius) / view.focal.min_element();
            let radius = sphere.radius + burst.settings.size + 2.0 * pixel_size;
            if frustum.rejects(Sphere { radius, ..sphere }) {
                continue;
            }

            let first = self.list.len();
            self.project_burst(shared, view, screen, near_plane, &AgedBurst { burst, age, sphere });
            let island = scene.map.island_at(burst.home.truncate().as_dvec2());
            let rect = rect_around(&self.list[first..]);
            self.bursts.push(VisBurst { particles: first..self.list.len(), rect, island });
        }
    }

    fn project_burst(
        &mut self,
        shared: &SharedFrame,
        view: &CameraView,
        screen: &Rect,
        near_plane: Option<NearPlane>,
        &AgedBurst { burst, age, sphere }: &AgedBurst,
    ) {
        let SharedFrame { scene, colormaps, settings, overrides, .. } = *shared;
        let shown = scene.map.shown[burst.texture as usize] as usize;
        let texture = &scene.map.textures[shown];
        let colormap = &colormaps.map_textures[shown];

        let mut sector_light = SectorLight::at_point(&scene.map, burst.home).unwrap_or(SectorLight::FULL);
        self.lights.clear();
        if burst.settings.bright {
            sector_light = sector_light.bright();
        } else {
            find_prop_lights(shared.lights, &scene.map, sphere, &mut self.lights);
        }
        let (base_shade, fog) = sector_light.shade_and_fog(scene.fog(), overrides);
        let tint = sector_light.tint.shares(overrides);
        let paint =
            Paint { colours: texture.colour_table(&colormaps.palette), fog, opacity: Opacity::OPAQUE };

        let projection = Projection::new(view, &Affine3A::from_translation(sphere.centre));
        let size_at_depth_1 = view.focal * burst.settings.size;
        let screen_start = Vec2::new(screen.columns.start as f32, screen.rows.start as f32).xyxy();
        let screen_end = Vec2::new(screen.columns.end as f32, screen.rows.end as f32).xyxy();
        for particle in &burst.particles {
            let share_of_life = age * particle.inv_life;
            let offset: Vec3 = particle.velocity * age;
            let projected = projection.0.transform_point3a(offset.into());
            let is_alive = share_of_life < 1.0;
            if !is_alive || projected.z < MIN_DEPTH {
                continue;
            }
            let position = sphere.centre + offset;
            if near_plane.is_some_and(|plane| plane.distance_beyond(position.as_dvec3()) < 0.0) {
                continue;
            }

            let inv_depth = projected.z.recip();
            let centre = projected.truncate() * inv_depth;
            let half_size = (size_at_depth_1 * inv_depth).max(Vec2::splat(MIN_PIXELS)) / 2.0;
            let edges =
                Vec4::from((centre - half_size, centre + half_size)).max(screen_start).min(screen_end);
            let [left, top, right, bottom] = round_to_pixels(edges);
            let columns = left..right;
            let rows = top..bottom;
            let column = (share_of_life * texture.width as f32) as u16;
            let row = usize::from(particle.row).min(texture.height - 1);
            let texel = texture.texel(usize::from(column).min(texture.width - 1), row);
            if columns.is_empty() || rows.is_empty() || texel.is_hole {
                continue;
            }

            let shade = column_shade(base_shade, inv_depth);
            let index = colormap[shade][usize::from(texel.number)];
            let sample = Sample {
                inv_depth,
                place: texel.place,
                texel: texel.number,
                shade: shade as u8,
                index,
                is_hole: false,
            };
            self.list.push(VisParticle { columns, rows, sample });
            if shared.is_true_colour {
                let shade = if settings.has_diminishing { shade as f32 } else { undiminished(base_shade) };
                let light = tint * brightness_of(shade) + self.lights.on_particle(position);
                self.colours.push(paint.explain(texel.number, shade, light, inv_depth));
            }
        }
    }
}

/// A burst at the present time.
struct AgedBurst<'a> {
    burst: &'a Burst,
    /// The seconds since it started.
    age: f32,
    /// The sphere that holds the centres of its particles.
    sphere: Sphere,
}

/// The smallest rectangle that holds some particles. It is empty if there are none.
fn rect_around(particles: &[VisParticle]) -> Rect {
    let mut left = u16::MAX;
    let mut top = u16::MAX;
    let mut right = 0;
    let mut bottom = 0;
    for VisParticle { columns, rows, .. } in particles {
        left = left.min(columns.start);
        top = top.min(rows.start);
        right = right.max(columns.end);
        bottom = bottom.max(rows.end);
    }
    Rect { columns: left.into()..right.into(), rows: top.into()..bottom.into() }
}
