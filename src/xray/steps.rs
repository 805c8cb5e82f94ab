//! Frame stepping: the picture as it was after each step of its drawing.
//!
//! The steps are the wall crossings of the portal traversal, then the draw calls of all later stages, then the resolve.
//! At step `n`, the first `n` of these are done.

use glam::Vec2;

use super::overlay::{self, BACKDROP, Legend, RED, Viewport, WHITE, YELLOW};
use super::recording::Recording;
use crate::frame::{Canvas, Frame};
use crate::probe::log::{DrawCall, LoggedFragment};
use crate::probe::{Crossing, Source, Stage};

/// The height of the caption, in pixels at text scale 1. It always fits three lines, so that the picture stays in place
/// between steps.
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

    /// The grain's name for `--steps --by`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stage => "stage",
            Self::Sector => "sector",
            Self::Wall => "wall",
            Self::Column => "column",
            Self::Span => "span",
            Self::Triangle => "triangle",
            Self::Voxels => "voxels",
        }
    }
}

impl Recording<'_> {
    fn last_step(&self) -> usize {
        self.log.crossings.len() + self.log.draw_calls.len() + 1
    }

    /// The steps to stop at for this grain, in order. The first is 0, and the last is the finished frame.
    pub fn steps(&self, grain: Grain) -> Vec<usize> {
        let crossings = &self.log.crossings;
        let draw_calls = &self.log.draw_calls;
        let mut steps = vec![0];

        if grain == Grain::Sector {
            let mut visited_count = 0;
            for (step, crossing) in crossings.iter().enumerate() {
                let is_new_sector = self.visit_order[crossing.front] == Some(visited_count);
                if is_new_sector {
                    steps.push(step);
                    visited_count += 1;
                }
            }
        }
        if matches!(grain, Grain::Stage | Grain::Sector) {
            steps.push(crossings.len());
        }
        for (index, call) in draw_calls.iter().enumerate() {
            if stops_after(grain, call, draw_calls.get(index + 1)) {
                steps.push(crossings.len() + index + 1);
            }
        }
        steps.push(self.last_step());
        steps.dedup();
        steps
    }

    /// The wall crossings that are finished at a step.
    fn crossings_at(&self, step: usize) -> &[Crossing] {
        &self.log.crossings[..step.min(self.log.crossings.len())]
    }

    /// The draw calls that are finished at a step.
    fn draw_calls_at(&self, step: usize) -> &[DrawCall] {
        let steps_after_walk = step.saturating_sub(self.log.crossings.len());
        &self.log.draw_calls[..steps_after_walk.min(self.log.draw_calls.len())]
    }

    /// The draw call that a step makes, if it makes one.
    fn draw_call_of(&self, step: usize) -> Option<&DrawCall> {
        if step < self.last_step() { self.draw_calls_at(step).last() } else { None }
    }

    /// The stage that a step is part of.
    fn stage_of(&self, step: usize) -> Stage {
        match self.draw_call_of(step) {
            Some(call) => call.stage,
            None if step == 0 => Stage::Cull,
            None if step == self.last_step() => Stage::Resolve,
            None => Stage::Walk,
        }
    }

    /// The picture as it was at a step. Pixels not yet drawn are dark. Once the portal traversal has assigned
    /// one to a sector, it is tinted with that sector's colour.
    pub fn frame_at(&self, step: usize) -> Frame {
        let mut frame = self.frame.clone();
        let (colours, _) = frame.parts();

        // Only the last step has the blob shadows, and the translucent fragments in their right order.
        if step >= self.last_step() {
            return frame;
        }

        let is_walking = step <= self.log.crossings.len();
        let tint_strength = if is_walking { 0.7 } else { 0.2 };
        for (pixel, colour) in colours.iter_mut().enumerate() {
            *colour = match self.sector_tint(pixel, step) {
                Some(tint) => overlay::mix(BACKDROP, tint, tint_strength),
                None => BACKDROP,
            };
        }

        let fragment_count = self.draw_calls_at(step).last().map_or(0, |call| call.fragments.end);
        for fragment in self.log.fragments[..fragment_count].iter().filter(|fragment| fragment.was_drawn) {
            let pixel = self.pixel_of(fragment);
            let colour = self.colour(fragment);
            colours[pixel] = if fragment.is_additive {
                overlay::add(colours[pixel], colour, fragment.share())
            } else {
                overlay::mix(colours[pixel], colour, fragment.share())
            };
        }
        frame
    }

    /// The colour of a pixel's sector. `None` if the portal traversal has not assigned the pixel to one by this step.
    fn sector_tint(&self, pixel: usize, step: usize) -> Option<u32> {
        let crossing = self.crossings_at(step).get(self.closed_by[pixel]? as usize)?;
        self.visit_order[crossing.front].map(overlay::distinct_colour)
    }

    /// A sentence that describes what a step did.
    pub fn caption(&self, step: usize) -> String {
        if step == 0 {
            let prop_count = self.scene.prop_slots.count();
            format!("The frustum keeps {} of {prop_count} bounding spheres.", self.log.kept.len())
        } else if step >= self.last_step() {
            format!("The {} pixels are turned from columns into rows.", self.pixel_count())
        } else if let Some(call) = self.draw_call_of(step) {
            self.caption_of_draw_call(call)
        } else {
            caption_of_crossing(&self.log.crossings[step - 1])
        }
    }

    fn caption_of_draw_call(&self, call: &DrawCall) -> String {
        let name = self.describe(call.source);
        let fragments = &self.log.fragments[call.fragments.clone()];
        let drawn_count = fragments.iter().filter(|fragment| fragment.was_drawn).count();
        let LoggedFragment { x, y, sample, true_colour, .. } = fragments[0];
        match call.stage {
            Stage::Flats => {
                let depth = sample.inv_depth.recip();
                format!("Row {y} of {name}: {} at depth {depth:.0}.", count_pixels(drawn_count))
            }
            Stage::Slabs | Stage::Meshes | Stage::Voxels => {
                format!("Depth test of {name}: {drawn_count} of {} passed.", count_pixels(fragments.len()))
            }
            _ if true_colour.is_some() => format!("Column {x} of {name}: {}.", count_pixels(drawn_count)),
            _ => format!("Column {x} of {name}: {} at shade {}.", count_pixels(drawn_count), sample.shade),
        }
    }

    /// A sentence that describes all that was done since the previous stop at this grain.
    fn caption_at_grain(&self, step: usize, grain: Grain) -> String {
        if grain == Grain::Stage
            && let Some(summary) = self.summary(self.stage_of(step))
        {
            return summary;
        }
        if grain == Grain::Wall
            && let Some(call) = self.draw_call_of(step)
            && call.stage == Stage::Walls
        {
            return format!("All the columns of {}.", self.describe(call.source));
        }
        self.caption(step)
    }

    /// A sentence that sums up a whole stage. `None` if the stage has no more than one step.
    fn summary(&self, stage: Stage) -> Option<String> {
        let count_calls =
            |stage: Stage| self.log.draw_calls.iter().filter(|call| call.stage == stage).count();
        let summary = match stage {
            Stage::Walk => {
                let runs = self.log.crossings.len();
                let sectors = self.visit_order.iter().flatten().count();
                format!("{runs} runs of columns cross walls, and visit {sectors} sectors.")
            }
            Stage::Flats => format!("Floors and ceilings are drawn as {} spans.", count_calls(stage)),
            Stage::Walls | Stage::Sky => format!("{} columns, with no overdraw.", count_calls(stage)),
            Stage::Masked => {
                let is_sprite = |source: &&Source| matches!(source, Source::Sprite { .. });
                let sprites = self.log.sources.iter().filter(is_sprite).count();
                format!("{sprites} sprites and any see-through walls, from far to near.")
            }
            Stage::Meshes | Stage::Voxels => {
                let triangles = count_calls(Stage::Meshes);
                let voxel_props = count_calls(Stage::Voxels);
                format!("{triangles} triangles and {voxel_props} voxel props, from near to far.")
            }
            Stage::Slabs => format!("{} faces of slabs, through the z-buffer.", count_calls(stage)),
            Stage::Cull
            | Stage::Lights
            | Stage::Depth
            | Stage::Blobs
            | Stage::Subviews
            | Stage::Blend
            | Stage::Resolve => return None,
        };
        Some(summary)
    }

    /// The size of a canvas on which [`Recording::draw_step`] shows the picture unscaled, at its top left.
    pub fn step_size(&self) -> [usize; 2] {
        let width = (self.frame.width() * 3).div_ceil(2);
        let text_scale = overlay::text_scale_for_width(width as i32) as usize;
        [width, self.frame.height() + CAPTION_HEIGHT * text_scale]
    }

    /// Draws a step over all of a canvas: the picture, the plan beside it, and the caption below.
    /// What was drawn since the previous stop at this grain is highlighted in both.
    pub fn draw_step(&self, step: usize, grain: Grain, canvas: &mut Canvas) {
        let step = step.min(self.last_step());
        let new_fragments = self.new_fragments(step, grain);

        let [width, height] = canvas.size();
        let picture_width = width * 2 / 3;
        let picture_height = height - CAPTION_HEIGHT as i32 * overlay::text_scale(canvas);
        canvas.fill([0, 0], canvas.size(), BACKDROP);

        let mut frame = self.frame_at(step);
        self.highlight(&mut frame, &new_fragments);
        let viewport = Viewport::new(&frame, [picture_width, picture_height]);
        viewport.paint(canvas, &frame, |pixel| frame.pixels()[pixel]);
        draw_box_around(canvas, viewport, &new_fragments);

        let plan_size = [width - picture_width, picture_height];
        let marks = self.plan_marks(step, &new_fragments);
        self.draw_plan(canvas, picture_width as usize, plan_size, self.crossings_at(step), &marks);

        self.step_legend(step, grain).draw(canvas);
    }

    /// The fragments to highlight at a step, without those that are holes.
    fn new_fragments(&self, step: usize, grain: Grain) -> Vec<&LoggedFragment> {
        let Some(latest) = self.draw_call_of(step) else { return Vec::new() };
        let is_new = |call: &&DrawCall| match grain {
            Grain::Stage | Grain::Sector => false,
            Grain::Wall => call.source == latest.source,
            _ => call.fragments == latest.fragments,
        };
        let new_calls = self.draw_calls_at(step).iter().rev().take_while(is_new);
        let fragments = new_calls.flat_map(|call| &self.log.fragments[call.fragments.clone()]);
        fragments.filter(|fragment| !fragment.sample.is_hole).collect()
    }

    /// Whitens the pixels of the fragments that were drawn, and reddens those of the ones that failed the depth test.
    fn highlight(&self, frame: &mut Frame, fragments: &[&LoggedFragment]) {
        let (colours, _) = frame.parts();
        for fragment in fragments {
            let pixel = self.pixel_of(fragment);
            let highlight = if fragment.was_drawn { WHITE } else { RED };
            colours[pixel] = overlay::mix(colours[pixel], highlight, 0.5);
        }
    }

    /// The world x and y of what a step did: its new fragments, or the points at which its rays crossed a wall.
    fn plan_marks(&self, step: usize, new_fragments: &[&LoggedFragment]) -> Vec<Vec2> {
        let mut marks = Vec::new();
        for fragment in new_fragments {
            let inv_depth = fragment.sample.inv_depth;
            if inv_depth > 0.0 {
                marks.push(self.unproject(fragment.view, [fragment.x.into(), fragment.y.into()], inv_depth));
            }
        }
        if self.stage_of(step) == Stage::Walk
            && let Some(crossing) = self.log.crossings.get(step - 1)
        {
            marks.extend(self.wall_hits(crossing));
        }
        marks
    }

    /// A step's stage, its caption, and how many stops come before it.
    fn step_legend(&self, step: usize, grain: Grain) -> Legend {
        let stops = self.steps(grain);
        let stop_number = stops.partition_point(|&stop| stop < step);
        let progress = format!("{} {stop_number} of {}", grain.name(), stops.len() - 1);

        let stage = self.stage_of(step);
        let mut legend = Legend::new(stage.name(), &self.caption_at_grain(step, grain));
        legend.add_swatch(overlay::stage_colour(stage as usize), progress);
        legend
    }
}

/// Whether stepping at this grain stops between a draw call and the next.
fn stops_after(grain: Grain, call: &DrawCall, next: Option<&DrawCall>) -> bool {
    // Meshes and voxels are interleaved from near to far, so they count as one stage.
    let stage_of = |call: &DrawCall| if call.stage == Stage::Voxels { Stage::Meshes } else { call.stage };
    let ends_stage = next.is_none_or(|next| stage_of(next) != stage_of(call));
    let ends_source = next.is_none_or(|next| next.source != call.source);
    match grain {
        Grain::Stage => ends_stage,
        Grain::Sector => false,
        Grain::Wall => ends_source && matches!(call.stage, Stage::Walls | Stage::Slabs),
        Grain::Column => matches!(call.stage, Stage::Walls | Stage::Sky | Stage::Masked),
        Grain::Span => call.stage == Stage::Flats,
        Grain::Triangle => call.stage == Stage::Meshes,
        Grain::Voxels => call.stage == Stage::Voxels,
    }
}

fn caption_of_crossing(crossing: &Crossing) -> String {
    let Crossing { first_column, front, line, .. } = *crossing;
    let last_column = first_column + crossing.openings.len() - 1;
    let outcome = match crossing.back {
        Some(back) => format!("go on to sector {back} through"),
        None => "end at".into(),
    };
    let wall = match crossing.link {
        Some(link) => format!("the {link} on line {line}"),
        None => format!("line {line}"),
    };
    format!("Columns {first_column} to {last_column} of sector {front} {outcome} {wall}.")
}

/// `1 pixel`, `2 pixels` and so on.
fn count_pixels(count: usize) -> String {
    if count == 1 { "1 pixel".into() } else { format!("{count} pixels") }
}

/// Draws a rectangle around some fragments, if there are any.
fn draw_box_around(canvas: &mut Canvas, viewport: Viewport, fragments: &[&LoggedFragment]) {
    /// The gap between the fragments and the rectangle, in pixels of the frame.
    const GAP: f32 = 2.0;

    let corners = fragments.iter().map(|fragment| Vec2::new(fragment.x.into(), fragment.y.into()));
    let Some(first_pixel) = corners.clone().reduce(Vec2::min) else { return };
    let last_pixel = corners.fold(first_pixel, Vec2::max);

    let low = viewport.to_canvas(first_pixel - GAP);
    let high = viewport.to_canvas(last_pixel + 1.0 + GAP);
    for corner in [low, high] {
        canvas.line(corner.into(), [high.x, low.y], 1, YELLOW);
        canvas.line(corner.into(), [low.x, high.y], 1, YELLOW);
    }
}
