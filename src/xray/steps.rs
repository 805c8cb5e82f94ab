//! Frame stepping: the picture as it was after each step of its drawing.
//!
//! The steps are the wall crossings of the portal traversal, then the draw calls of all later stages, then the resolve.
//! At step `n`, the first `n` of these are done.

use glam::Vec2;

use super::Recording;
use super::overlay::{self, BACKDROP, Legend, Viewport, WHITE};
use crate::frame::{Canvas, Frame};
use crate::probe::log::DrawCall;
use crate::probe::{Source, Stage};

/// In pixels at text scale 1. It always fits three lines, so that the picture stays in place between steps.
const CAPTION_HEIGHT: usize = 38;

/// The granularity of stepping through a frame: how much is drawn from one stop to the next.
#[doc(alias = "granularity")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grain {
    /// A whole stage.
    Stage,
    /// The portal traversal, up to the next sector that it visits.
    Sector,
    /// A piece of wall, or a face of a slab.
    Wall,
    /// A column of a wall, the sky or a sprite.
    Column,
    /// A row of a floor or a ceiling.
    Span,
    /// A triangle that covers at least one pixel.
    Triangle,
    /// A voxel prop.
    Voxels,
}

impl Grain {
    /// All the grains.
    pub const ALL: &[Self] =
        &[Self::Stage, Self::Sector, Self::Wall, Self::Column, Self::Span, Self::Triangle, Self::Voxels];

    /// Its name for `--steps --by`.
    pub fn name(self) -> &'static str {
        ["stage", "sector", "wall", "column", "span", "triangle", "voxels"][self as usize]
    }
}

impl Recording<'_> {
    fn last_step(&self) -> usize {
        self.log.crossings.len() + self.log.draw_calls.len() + 1
    }

    /// The steps to stop at for this grain, in order. The first is 0, and the last is the finished frame.
    pub fn steps(&self, grain: Grain) -> Vec<usize> {
        let (crossings, draw_calls, mut sectors) = (&self.log.crossings, &self.log.draw_calls, 0);
        let mut steps = vec![0];
        for (done, crossing) in crossings.iter().enumerate() {
            let is_new = self.visit_order[crossing.front] == Some(sectors);
            sectors += u32::from(is_new);
            steps.extend((is_new && grain == Grain::Sector).then_some(done));
        }
        steps.extend(matches!(grain, Grain::Stage | Grain::Sector).then_some(crossings.len()));
        // Meshes and voxels are interleaved from near to far, so they count as one stage.
        let stage = |call: &DrawCall| if call.stage == Stage::Voxels { Stage::Meshes } else { call.stage };
        for (index, call) in draw_calls.iter().enumerate() {
            let next = draw_calls.get(index + 1);
            let ends_here = match grain {
                Grain::Stage => next.is_none_or(|next| stage(next) != stage(call)),
                Grain::Sector => false,
                Grain::Wall => {
                    matches!(call.stage, Stage::Walls | Stage::Slabs)
                        && next.is_none_or(|next| next.source != call.source)
                }
                Grain::Column => matches!(call.stage, Stage::Walls | Stage::Sky | Stage::Masked),
                Grain::Span => call.stage == Stage::Flats,
                Grain::Triangle => call.stage == Stage::Meshes,
                Grain::Voxels => call.stage == Stage::Voxels,
            };
            steps.extend(ends_here.then_some(crossings.len() + index + 1));
        }
        steps.push(self.last_step());
        steps.dedup();
        steps
    }

    /// The draw calls that are finished at a step.
    fn draw_calls_at(&self, step: usize) -> &[DrawCall] {
        &self.log.draw_calls[..step.saturating_sub(self.log.crossings.len()).min(self.log.draw_calls.len())]
    }

    /// The picture as it was at a step. Pixels not yet drawn are dark. Once the portal traversal has assigned
    /// one to a sector, it is tinted with that sector's colour.
    pub fn frame_at(&self, step: usize) -> Frame {
        let mut frame = self.frame.clone();
        let pixels = frame.parts().0;
        let tint = if step <= self.log.crossings.len() { 0.7 } else { 0.2 };
        for (at, pixel) in pixels.iter_mut().enumerate() {
            let closed_by = self.closed_by[at].filter(|&crossing| (crossing as usize) < step);
            *pixel = match closed_by.and_then(|_| self.visit_order[self.sector_of(at)?]) {
                Some(order) => overlay::mix(BACKDROP, overlay::distinct_colour(order), tint),
                None => BACKDROP,
            };
        }
        let done = self.draw_calls_at(step).last().map_or(0, |call| call.fragments.end);
        for fragment in self.log.fragments[..done].iter().filter(|fragment| fragment.was_drawn) {
            let (pixel, colour) = (&mut pixels[self.pixel_of(fragment)], self.colour(fragment.sample.index));
            *pixel = fragment
                .opacity
                .map_or(colour, |sixteenths| overlay::mix(*pixel, colour, f32::from(sixteenths) / 16.0));
        }
        // Only the last step has the fog, the blob shadows, and the translucent fragments in their right order.
        for (pixel, logged) in pixels.iter_mut().zip(&self.log.pixels).filter(|_| step >= self.last_step()) {
            *pixel = self.colour(logged.index);
        }
        frame
    }

    /// A sentence that describes what a step did.
    pub fn caption(&self, step: usize) -> String {
        let (log, props) = (&self.log, self.scene.prop_slots.count());
        if step == 0 {
            return format!("The frustum keeps {} of {props} bounding spheres.", log.kept.len());
        } else if step >= self.last_step() {
            return format!("{} palette indices become colours.", self.pixel_count());
        }
        let Some(call) = self.draw_calls_at(step).last() else {
            let crossing = &log.crossings[step - 1];
            let (first, last) = (crossing.first_column, crossing.first_column + crossing.openings.len() - 1);
            let (front, line) = (crossing.front, crossing.line);
            let then =
                crossing.back.map_or("end at".into(), |back| format!("go on to sector {back} through"));
            let link = crossing.link.map_or(String::new(), |link| format!("the {link} on "));
            return format!("Columns {first} to {last} of sector {front} {then} {link}line {line}.");
        };
        let (fragments, name) = (&log.fragments[call.fragments.clone()], self.describe(call.source));
        let (first, drawn) = (&fragments[0], fragments.iter().filter(|fragment| fragment.was_drawn).count());
        let depth = first.sample.inv_depth.recip();
        let pixels = |count: usize| format!("{count} pixel{}", if count == 1 { "" } else { "s" });
        match call.stage {
            Stage::Flats => format!("Row {} of {name}: {} at depth {depth:.0}.", first.y, pixels(drawn)),
            Stage::Slabs | Stage::Meshes | Stage::Voxels => {
                format!("Depth test of {name}: {drawn} of {} passed.", pixels(fragments.len()))
            }
            _ => format!("Column {} of {name}: {} at shade {}.", first.x, pixels(drawn), first.sample.shade),
        }
    }

    /// The size of a canvas on which [`Recording::draw_step`] shows the picture unscaled, at its top left.
    pub fn step_size(&self) -> [usize; 2] {
        let width = (self.frame.width() * 3).div_ceil(2);
        [width, self.frame.height() + CAPTION_HEIGHT * overlay::text_scale_for_width(width as i32) as usize]
    }

    /// Draws a step over all of a canvas: the picture, the plan beside it, and the caption below.
    /// What was drawn since the previous stop at this grain is highlighted in both.
    pub fn draw_step(&self, step: usize, grain: Grain, canvas: &mut Canvas) {
        let (steps, step) = (self.steps(grain), step.min(self.last_step()));
        let place = steps.partition_point(|&stop| stop < step);
        let latest = self.draw_calls_at(step).last().filter(|_| step < self.last_step());
        let stage = match latest {
            Some(call) => call.stage,
            None if step == 0 => Stage::Cull,
            None if step == self.last_step() => Stage::Resolve,
            None => Stage::Walk,
        };
        let is_new = |call: &&DrawCall| match (grain, latest) {
            (Grain::Wall, Some(latest)) => call.source == latest.source,
            (Grain::Stage | Grain::Sector, _) | (_, None) => false,
            (_, Some(latest)) => call.fragments == latest.fragments,
        };
        let new_calls = self.draw_calls_at(step).iter().rev().take_while(is_new);
        let new_fragments = new_calls.flat_map(|call| &self.log.fragments[call.fragments.clone()]);

        // Highlight the new fragments, find their bounding box, and mark them on the plan.
        let (mut frame, mut marks, mut bounds) = (self.frame_at(step), Vec::new(), [Vec2::MAX, Vec2::MIN]);
        for fragment in new_fragments.filter(|fragment| !fragment.sample.is_hole) {
            let ([x, y], inv_depth) = ([fragment.x, fragment.y].map(usize::from), fragment.sample.inv_depth);
            let pixel = &mut frame.parts().0[self.pixel_of(fragment)];
            *pixel = overlay::mix(*pixel, if fragment.was_drawn { WHITE } else { overlay::RED }, 0.5);
            let at = Vec2::new(x as f32, y as f32);
            bounds = [bounds[0].min(at - 2.0), bounds[1].max(at + 3.0)];
            marks.extend((inv_depth > 0.0).then(|| self.unproject(fragment.view, [x, y], inv_depth)));
        }
        if let Some(crossing) = self.log.crossings.get(step.wrapping_sub(1)) {
            marks.extend(self.wall_hits(crossing));
        }

        let ([width, height], scale) = (canvas.size(), overlay::text_scale(canvas));
        canvas.fill([0, 0], canvas.size(), BACKDROP);
        let area = [width * 2 / 3, height - CAPTION_HEIGHT as i32 * scale];
        let viewport = Viewport::new(&frame, area);
        viewport.paint(canvas, &frame, |pixel| frame.pixels()[pixel]);
        let [low, high] = bounds.map(|corner| viewport.place(corner));
        for end in [low, high].into_iter().filter(|_| low.x < high.x) {
            canvas.line(end.into(), [high.x, low.y], 1, overlay::YELLOW);
            canvas.line(end.into(), [low.x, high.y], 1, overlay::YELLOW);
        }
        let crossings = &self.log.crossings[..step.min(self.log.crossings.len())];
        self.draw_plan(canvas, area[0] as usize, [width - area[0], area[1]], crossings, &marks);
        let count = format!("{} {place} of {}", grain.name(), steps.len() - 1);
        let text = match (grain, latest) {
            (Grain::Stage, _) => self.summary(stage).unwrap_or_else(|| self.caption(step)),
            (Grain::Wall, Some(latest)) if stage == Stage::Walls => {
                format!("All the columns of {}.", self.describe(latest.source))
            }
            _ => self.caption(step),
        };
        Legend::new(stage.name(), text, [(overlay::stage_colour(stage as usize), count)]).draw(canvas);
    }

    /// A sentence that sums up a whole stage. `None` if the stage has no more than one step.
    fn summary(&self, stage: Stage) -> Option<String> {
        let draw_calls = |stage: Stage| self.log.draw_calls.iter().filter(|call| call.stage == stage).count();
        let sprites =
            self.log.sources.iter().filter(|source| matches!(source, Source::Sprite { .. })).count();
        Some(match stage {
            Stage::Walk => format!(
                "{} runs of columns cross walls, and visit {} sectors.",
                self.log.crossings.len(),
                self.visit_order.iter().flatten().count()
            ),
            Stage::Flats => format!("Floors and ceilings are drawn as {} spans.", draw_calls(stage)),
            Stage::Walls | Stage::Sky => format!("{} columns, with no overdraw.", draw_calls(stage)),
            Stage::Masked => format!("{sprites} sprites and any see-through walls, from far to near."),
            Stage::Meshes | Stage::Voxels => format!(
                "{} triangles and {} voxel props, from near to far.",
                draw_calls(Stage::Meshes),
                draw_calls(Stage::Voxels)
            ),
            Stage::Slabs => format!("{} faces of slabs, through the z-buffer.", draw_calls(stage)),
            Stage::Cull
            | Stage::Lights
            | Stage::Depth
            | Stage::Blobs
            | Stage::Fog
            | Stage::Subviews
            | Stage::Blend
            | Stage::Resolve => return None,
        })
    }
}
