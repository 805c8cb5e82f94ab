//! The X-ray controls: debug views, a frozen camera, frame stepping, pixel history, switches and the split screen.

use glam::IVec2;

use super::events::Key;
use super::input::{Input, zoom_factor};
use super::stepping::Stepper;
use crate::frame::{Canvas, Frame, SizeError};
use crate::render::Renderer;
use crate::scene::Scene;
use crate::view::Camera;
use crate::xray::overlay::WHITE;
use crate::xray::{Recording, Story, Switches, View};

/// The greatest width of a draft, in pixels.
const DRAFT_WIDTH: usize = 320;
/// A draft is redrawn in full once nothing has changed for this many seconds.
const REFINE_DELAY: f32 = 0.4;
/// How far the octree level that is shown can be from the default.
const MIN_LEVEL_OFFSET: i32 = -3;
const MAX_LEVEL_OFFSET: i32 = 9;
/// How far the plan can be zoomed in or out, in wheel notches.
const MAX_ZOOM_NOTCHES: f32 = 20.0;
/// The key of each of [`Switches::ALL`].
const SWITCH_KEYS: &str = "1234567890";

#[derive(Default)]
pub struct Inspector {
    /// The debug view that is chosen.
    pub view: Option<View>,
    /// Whether the left half of the screen is drawn with the default switches, for comparison.
    pub is_split: bool,
    /// The pixel whose history is shown.
    pub explained: Option<ExplainedPixel>,
    /// The camera whose culling is shown.
    frozen: Option<Camera>,
    /// The place in the frame's drawing, while that is stepped through.
    stepper: Option<Stepper>,
    /// The number that is added to a recording's default octree level.
    level_offset: i32,
    /// The plan's zoom, in wheel notches.
    zoom_notches: f32,
    /// The last picture, which is shown again for as long as nothing changes.
    cache: Option<CachedImage>,
}

/// A pixel that was clicked.
pub struct ExplainedPixel {
    /// The pixel's history.
    pub story: Story,
    /// The camera that the history is true for.
    pub camera: Camera,
    /// The click's position, in window pixels.
    pub click: IVec2,
}

/// An X-ray picture, and what it was drawn with.
struct CachedImage {
    camera: Camera,
    switches: Switches,
    image: Frame,
    is_draft: bool,
    /// The seconds since the picture was drawn.
    age: f32,
}

impl Inspector {
    /// Whether an X-ray picture replaces the normal one.
    pub fn is_showing(&self) -> bool {
        self.view.is_some() || self.is_frozen() || self.is_stepping()
    }

    pub fn is_stepping(&self) -> bool {
        self.stepper.is_some()
    }

    pub fn is_frozen(&self) -> bool {
        self.frozen.is_some()
    }

    pub fn set_view(&mut self, view: Option<View>) {
        self.view = view;
        self.stepper = None;
        self.cache = None;
    }

    pub fn invalidate_cache(&mut self) {
        self.cache = None;
    }

    /// Drops all that is valid only for one scene.
    pub fn forget_scene(&mut self) {
        self.frozen = None;
        self.explained = None;
        self.cache = None;
    }

    /// Freezes `camera`. If one is already frozen, unfreezes and returns that one instead.
    pub fn toggle_frozen(&mut self, camera: Camera) -> Option<Camera> {
        let unfrozen = self.frozen.take();
        if unfrozen.is_none() {
            self.frozen = Some(camera);
        }
        unfrozen
    }

    /// Handles the keys that choose and steer an X-ray picture.
    pub fn handle_keys(&mut self, input: &Input) {
        if let Some(cached) = &mut self.cache {
            cached.age += input.seconds();
        }

        let view_taps = input.taps(Key::Char('V'));
        if view_taps > 0 {
            let direction = if input.held(Key::Shift) { -1 } else { 1 };
            self.cycle_view(view_taps * direction);
        }
        if input.pressed('O') {
            self.stepper = if self.is_stepping() { None } else { Some(Stepper::default()) };
        }
        if input.pressed('I') {
            self.is_split = !self.is_split;
        }

        if let Some(stepper) = &mut self.stepper {
            stepper.handle_keys(input);
        } else if self.view == Some(View::Nodes) {
            let offset = self.level_offset + input.net_taps(Key::Char('+'), Key::Char('-')) as i32;
            self.level_offset = offset.clamp(MIN_LEVEL_OFFSET, MAX_LEVEL_OFFSET);
        } else if self.view == Some(View::Plan) {
            let notches = self.zoom_notches + input.zoom();
            self.zoom_notches = notches.clamp(-MAX_ZOOM_NOTCHES, MAX_ZOOM_NOTCHES);
        }
    }

    /// Moves round the ring of the normal picture and all the views, backwards if `places` is negative.
    fn cycle_view(&mut self, places: isize) {
        let mut choices = vec![None];
        choices.extend(View::ALL.iter().copied().map(Some));
        let current = choices.iter().position(|&choice| choice == self.view).unwrap_or(0);
        let next = (current as isize + places).rem_euclid(choices.len() as isize);
        self.set_view(choices[next as usize]);
    }

    /// Help for the extra keys of the current mode.
    pub fn hint(&self) -> &'static str {
        if self.is_stepping() {
            "Left/Right step   Shift by 20   Up/Down grain   O stop"
        } else if self.view == Some(View::Nodes) {
            "+/- level   V next view   Shift+V back"
        } else if self.view == Some(View::Plan) {
            "+/- zoom   V next view   Shift+V back"
        } else if self.is_frozen() {
            "WASD fly   Space/X up/down   Z go back"
        } else if self.view.is_some() {
            "V next view   Shift+V back"
        } else {
            ""
        }
    }

    /// Draws the current X-ray picture over the whole canvas.
    ///
    /// The plain kernels are slow, so the first picture after a change is a low-resolution draft. It is redrawn at
    /// `frame_size` once nothing has changed for a moment.
    pub fn show(
        &mut self,
        renderer: &mut Renderer,
        scene: &Scene,
        camera: &Camera,
        frame_size: [usize; 2],
        canvas: &mut Canvas,
    ) -> Result<(), SizeError> {
        let [width, height] = canvas.size().map(|side| side as usize);
        let switches = renderer.switches();
        let up_to_date = self.cache.take().filter(|cached| {
            let has_same_size = cached.image.width() == width && cached.image.height() == height;
            has_same_size && cached.camera == *camera && cached.switches == switches
        });
        let has_changed = up_to_date.is_none();

        let cached = match up_to_date {
            Some(cached) if !self.is_due_for_refining(&cached) => cached,
            _ => {
                let shrink = if has_changed { frame_size[0].div_ceil(DRAFT_WIDTH) } else { 1 };
                let recording_size = frame_size.map(|side| side.div_ceil(shrink));
                let mut image = Frame::new(width, height)?;
                self.draw(renderer, scene, camera, recording_size, &mut image.canvas())?;
                CachedImage { camera: *camera, switches, image, is_draft: shrink > 1, age: 0.0 }
            }
        };
        canvas.paste(cached.image.pixels(), width, [0, 0]);
        self.cache = Some(cached);
        Ok(())
    }

    /// Stepping always uses the draft, in which a column or a span is wide enough to see.
    fn is_due_for_refining(&self, cached: &CachedImage) -> bool {
        cached.is_draft && cached.age >= REFINE_DELAY && !self.is_stepping()
    }

    /// Records a frame of this width and height, and draws the current X-ray picture of it.
    fn draw(
        &mut self,
        renderer: &mut Renderer,
        scene: &Scene,
        camera: &Camera,
        [width, height]: [usize; 2],
        canvas: &mut Canvas,
    ) -> Result<(), SizeError> {
        // The steps and the plan show a frozen camera's own frame. All else is seen from the camera that moves.
        let recorded_camera = match &self.frozen {
            Some(frozen) if self.is_stepping() || self.view == Some(View::Plan) => frozen,
            _ => camera,
        };
        let mut recording = Recording::new(renderer, scene, recorded_camera, width, height)?;
        recording.level = recording.level.saturating_add_signed(self.level_offset);
        recording.zoom = zoom_factor(self.zoom_notches);

        if let Some(stepper) = &mut self.stepper {
            stepper.draw(&recording, canvas);
        } else if let Some(view) = self.view {
            recording.draw(view, canvas);
        } else if let Some(frozen) = &self.frozen {
            let frozen_recording = Recording::new(renderer, scene, frozen, width, height)?;
            recording.draw_culled(&frozen_recording, canvas);
        }
        Ok(())
    }
}

/// Gives a switch its next value if its digit was pressed, and then returns a message that says so.
pub fn handle_switch_keys(input: &Input, switches: &mut Switches, has_doom_walls: bool) -> Option<String> {
    let (_, switch) = SWITCH_KEYS.chars().zip(Switches::ALL).find(|&(digit, _)| input.pressed(digit))?;
    let current_value = switches.with_default_walls(has_doom_walls).get(switch.name)?;
    let current = switch.values.iter().position(|&value| value == current_value)?;
    let next = (current + 1) % switch.values.len();
    switches.set(switch.name, switch.values[next]).ok()?;
    Some(format!("{}={}: {}", switch.name, switch.values[next], switch.meanings[next]))
}

impl ExplainedPixel {
    /// Draws a crosshair on the pixel, with a swatch of its colour below and to the right.
    pub fn mark(&self, canvas: &mut Canvas) {
        const ARM_LENGTH: i32 = 10;
        const ARM_WIDTH: i32 = 3;
        /// The distance from the pixel to the nearest pixel of each arm.
        const ARM_GAP: i32 = 5;
        const SWATCH_OFFSET: i32 = 10;
        const SWATCH_SIZE: i32 = 30;
        const SWATCH_BORDER: i32 = 2;

        let across = -(ARM_WIDTH / 2);
        let far_end = 1 - ARM_GAP - ARM_LENGTH;
        for along in [far_end, ARM_GAP] {
            draw_white_box(canvas, self.click + IVec2::new(along, across), IVec2::new(ARM_LENGTH, ARM_WIDTH));
            draw_white_box(canvas, self.click + IVec2::new(across, along), IVec2::new(ARM_WIDTH, ARM_LENGTH));
        }

        let corner = self.click + SWATCH_OFFSET;
        let size = IVec2::splat(SWATCH_SIZE);
        let [red, green, blue] = self.story.rgb;
        let colour = u32::from_be_bytes([0, red, green, blue]);
        draw_white_box(canvas, corner, size);
        canvas.fill((corner + SWATCH_BORDER).into(), (size - 2 * SWATCH_BORDER).into(), colour);
    }
}

/// Draws a white rectangle with a black outline, which shows on any background.
fn draw_white_box(canvas: &mut Canvas, corner: IVec2, size: IVec2) {
    const BLACK: u32 = 0;
    canvas.fill((corner - 1).into(), (size + 2).into(), BLACK);
    canvas.fill(corner.into(), size.into(), WHITE);
}
