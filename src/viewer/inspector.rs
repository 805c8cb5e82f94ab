//! The X-ray controls: debug views, a frozen camera, frame stepping, pixel history, switches and the split screen.

use super::Key;
use super::input::Input;
use crate::frame::{Canvas, Frame, SizeError};
use crate::render::Renderer;
use crate::scene::Scene;
use crate::view::Camera;
use crate::xray::{Grain, Recording, Story, Switches, View};

#[derive(Default)]
pub struct Inspector {
    pub view: Option<View>,
    /// The camera whose culling is shown.
    frozen: Option<Camera>,
    stepping: Option<Stepping>,
    pub is_split: bool,
    /// The clicked pixel's history, the camera that it is valid for, and the click's position in window pixels.
    pub story: Option<(Story, Camera, [i32; 2])>,
    /// Added to a recording's default octree level.
    level_offset: i32,
    /// The plan's zoom, in wheel notches.
    zoom_notches: f32,
    /// The last picture, which is shown again for as long as nothing changes.
    cache: Option<CachedImage>,
}

struct CachedImage {
    camera: Camera,
    switches: Switches,
    image: Frame,
    is_draft: bool,
    /// Seconds since it was drawn.
    age: f32,
}

#[derive(Default)]
struct Stepping {
    step: usize,
    /// An index into [`Grain::ALL`].
    grain: usize,
    /// Stops to move by, negative for backwards. They are applied at the next draw, when the list of stops is known.
    moves: isize,
}

impl Inspector {
    /// Whether an X-ray picture replaces the normal one.
    pub fn is_showing(&self) -> bool {
        self.view.is_some() || self.frozen.is_some() || self.stepping.is_some()
    }

    pub fn is_stepping(&self) -> bool {
        self.stepping.is_some()
    }

    pub fn set_view(&mut self, view: Option<View>) {
        (self.view, self.stepping, self.cache) = (view, None, None);
    }

    pub fn is_frozen(&self) -> bool {
        self.frozen.is_some()
    }

    pub fn invalidate_cache(&mut self) {
        self.cache = None;
    }

    /// Drops all that is valid only for one scene.
    pub fn forget_scene(&mut self) {
        (self.frozen, self.story, self.cache) = (None, None, None);
    }

    /// Freezes `camera`. If one is already frozen, unfreezes and returns that one instead.
    pub fn toggle_frozen(&mut self, camera: Camera) -> Option<Camera> {
        let before = self.frozen;
        self.frozen = before.xor(Some(camera));
        before
    }

    /// Returns a message if a switch was flipped.
    pub fn handle_keys(
        &mut self,
        input: &Input,
        switches: &mut Switches,
        has_doom_walls: bool,
    ) -> Option<String> {
        self.cache.iter_mut().for_each(|cached| cached.age += input.seconds());
        let net_taps = |more: Key, less: Key| input.taps(more) - input.taps(less);
        if input.taps(Key::Char('V')) > 0 {
            let views = Vec::from_iter([None].into_iter().chain(View::ALL.iter().copied().map(Some)));
            let next = views.iter().position(|&view| view == self.view).unwrap_or(0) as isize
                + input.taps(Key::Char('V')) * if input.held(Key::Shift) { -1 } else { 1 };
            self.set_view(views[next.rem_euclid(views.len() as isize) as usize]);
        }
        if input.pressed('O') {
            self.stepping = self.stepping.take().xor(Some(Stepping::default()));
        }
        self.is_split ^= input.pressed('I');
        match (&mut self.stepping, self.view) {
            (Some(stepping), _) => {
                stepping.moves +=
                    net_taps(Key::Right, Key::Left) * if input.held(Key::Shift) { 20 } else { 1 };
                stepping.grain = (stepping.grain as isize + net_taps(Key::Down, Key::Up))
                    .rem_euclid(Grain::ALL.len() as isize) as usize;
            }
            (None, Some(View::Nodes)) => {
                self.level_offset =
                    (self.level_offset + net_taps(Key::Char('+'), Key::Char('-')) as i32).clamp(-3, 9)
            }
            (None, Some(View::Plan)) => {
                self.zoom_notches = (self.zoom_notches + input.zoom()).clamp(-20.0, 20.0)
            }
            _ => {}
        }
        let (_, switch) = "1234567890".chars().zip(Switches::ALL).find(|&(digit, _)| input.pressed(digit))?;
        let current = switches.for_scene(has_doom_walls, true).get(switch.name);
        let next =
            (switch.values.iter().position(|&value| Some(value) == current)? + 1) % switch.values.len();
        switches.set(switch.name, switch.values[next]).ok()?;
        Some(format!("{}={}: {}", switch.name, switch.values[next], switch.meanings[next]))
    }

    /// Help for the extra keys of the current mode.
    pub fn hint(&self) -> &'static str {
        match (self.is_stepping(), self.view, self.is_frozen()) {
            (true, ..) => "Left/Right step   Shift by 20   Up/Down grain   O stop",
            (_, Some(View::Nodes), _) => "+/- level   V next view   Shift+V back",
            (_, Some(View::Plan), _) => "+/- zoom   V next view   Shift+V back",
            (_, _, true) => "WASD fly   Space/X up/down   Z go back",
            (_, Some(_), _) => "V next view   Shift+V back",
            _ => "",
        }
    }

    /// Draws the current X-ray picture over the whole canvas.
    ///
    /// The plain kernels are slow, so the first picture after a change is a low-resolution draft. It is redrawn at
    /// `frame_size` once nothing has changed for `REFINE_DELAY` seconds.
    pub fn show(
        &mut self,
        renderer: &mut Renderer,
        scene: &Scene,
        camera: &Camera,
        frame_size: [usize; 2],
        canvas: &mut Canvas,
    ) -> Result<(), SizeError> {
        const DRAFT_WIDTH: usize = 320;
        const REFINE_DELAY: f32 = 0.4;
        let [width, height] = canvas.size().map(|side| side as usize);
        let switches = renderer.switches();
        let before = self.cache.take().filter(|cached| {
            (cached.camera, cached.switches) == (*camera, switches)
                && (cached.image.width(), cached.image.height()) == (width, height)
        });
        let cached = match before {
            // Stepping always uses the draft, in which a column or a span is wide enough to see.
            Some(cached) if !cached.is_draft || self.is_stepping() || cached.age < REFINE_DELAY => cached,
            _ => {
                let mut image = Frame::new(width, height)?;
                let shrink = if before.is_some() { 1 } else { frame_size[0].div_ceil(DRAFT_WIDTH) };
                let size = frame_size.map(|side| side.div_ceil(shrink));
                let record = |camera: &Camera| Recording::new(renderer, scene, camera, size[0], size[1]);
                self.draw(record, camera, &mut image.canvas())?;
                CachedImage { camera: *camera, switches, image, is_draft: shrink > 1, age: 0.0 }
            }
        };
        canvas.paste(self.cache.insert(cached).image.pixels(), width, [0, 0]);
        Ok(())
    }

    fn draw<'a>(
        &mut self,
        mut record: impl FnMut(&Camera) -> Result<Recording<'a>, SizeError>,
        camera: &Camera,
        canvas: &mut Canvas,
    ) -> Result<(), SizeError> {
        let watched = self.frozen.filter(|_| self.is_stepping() || self.view == Some(View::Plan));
        let mut recording = record(&watched.unwrap_or(*camera))?;
        (recording.level, recording.zoom) =
            (recording.level.saturating_add_signed(self.level_offset), (self.zoom_notches * 0.2).exp());
        match (&mut self.stepping, self.view, self.frozen) {
            (Some(Stepping { step, grain, moves }), ..) => {
                let steps = recording.steps(Grain::ALL[*grain]);
                if *moves != 0 {
                    // If the step is between two stops of this grain, the first move goes to the nearest in its direction.
                    let from =
                        steps.binary_search(step).unwrap_or_else(|next| next - usize::from(*moves > 0));
                    *step = steps[from.saturating_add_signed(std::mem::take(moves)).min(steps.len() - 1)];
                }
                recording.draw_step(*step, Grain::ALL[*grain], canvas);
            }
            (None, Some(view), _) => recording.draw(view, canvas),
            (None, None, Some(frozen)) => recording.draw_culled(&record(&frozen)?, canvas),
            (None, None, None) => {}
        }
        Ok(())
    }

    /// Draws a crosshair on the pixel whose history is shown, with a swatch of its colour.
    pub fn mark(&self, canvas: &mut Canvas) {
        let Some((Story { rgb: [red, green, blue], .. }, _, [x, y])) = self.story else { return };
        let arms = [([-14, -1], [10, 3]), ([5, -1], [10, 3]), ([-1, -14], [3, 10]), ([-1, 5], [3, 10])];
        for (corner, size) in arms.into_iter().chain([([10, 10], [30, 30])]) {
            canvas.fill([x + corner[0] - 1, y + corner[1] - 1], size.map(|side| side + 2), 0);
            canvas.fill([x + corner[0], y + corner[1]], size, 0xff_ff_ff);
        }
        canvas.fill([x + 12, y + 12], [26, 26], u32::from_be_bytes([0, red, green, blue]));
    }
}
