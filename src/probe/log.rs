//! A record of one frame of the plain kernels, for the X-ray.
//!
//! A **source** is something that draws: a part of a wall, a floor, a sprite, a decal, a particle, a triangle or a voxel prop.
//! A **fragment** is the colour and depth that a source makes for one pixel. A **draw call** is one column, span,
//! triangle, face of a slab or voxel prop. A **subview** is the view through a mirror, a portal or the sky.

use std::ops::Range;

use glam::Affine3A;

use super::clock::Stage;

/// Something that makes fragments.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Wall {
        line: usize,
        part: &'static str,
    },
    /// A floor or a ceiling. Its `height` is measured at the position of the eye.
    Flat {
        height: f32,
        is_floor: bool,
        is_sloped: bool,
    },
    Slab {
        slab: usize,
        part: &'static str,
    },
    Sky,
    Sprite {
        thing: usize,
    },
    MaskedWall {
        line: usize,
    },
    Decal {
        decal: usize,
    },
    Particle,
    Triangle {
        prop: usize,
        index: usize,
    },
    Voxels {
        prop: usize,
    },
}

/// A fragment's depth and colour, and the look-ups that gave that colour.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    pub inv_depth: f32,
    /// The texel's column and row, or the voxel's cell.
    pub place: [u16; 3],
    /// The colour number there, in the texture's or the model's own numbering.
    pub texel: u8,
    /// The row of the colormap.
    pub shade: u8,
    /// The palette index that this row gives for the texel.
    pub index: u8,
    pub is_hole: bool,
}

/// What else went into a fragment's colour.
#[derive(Clone, Copy, Debug, Default)]
pub struct Notes {
    /// How many of the point lights that are in range have the fragment in their shadow.
    pub shadows: u8,
    pub mip_level: u8,
}

/// What a fragment in true colour has in place of a palette index.
#[derive(Clone, Copy, Debug)]
pub struct TrueColour {
    /// The colour, as `0xTTRRGGBB`.
    pub pixel: u32,
    /// The shade of a wall's or a flat's sector, or that of the brightest channel of a prop's light.
    pub shade: u8,
    /// The red, green and blue of all the fragment's light, where 255 is full light.
    pub light: [u8; 3],
    /// The least light that the texel has in each channel, because it glows.
    pub glow: u8,
    /// The fog's share of the colour, from 0 to 1.
    pub fog: f32,
}

/// A fragment, with its place on the screen and what became of it.
#[derive(Clone, Copy, Debug)]
pub struct LoggedFragment {
    pub sample: Sample,
    pub notes: Notes,
    /// The colour, if the fragment was drawn in true colour.
    pub true_colour: Option<TrueColour>,
    pub x: u16,
    pub y: u16,
    /// An index into [`Log::sources`].
    pub source: u32,
    /// Whether the fragment was written. Something later may still have covered it.
    pub was_drawn: bool,
    /// The opacity of its surface, if the fragment is translucent.
    pub opacity: Option<f32>,
    /// Whether the fragment adds its light to what is behind it.
    pub is_additive: bool,
    /// An index into [`Log::views`].
    pub view: u16,
}

/// The fragments of one column, span, triangle, face of a slab or voxel prop.
#[derive(Clone, Debug)]
pub struct DrawCall {
    pub stage: Stage,
    /// An index into [`Log::sources`].
    pub source: u32,
    /// A range of [`Log::fragments`].
    pub fragments: Range<usize>,
}

/// Neighbouring columns whose rays cross one wall.
#[derive(Clone, Debug)]
pub struct Crossing {
    pub line: usize,
    /// The sector in front of the wall.
    pub front: usize,
    /// The sector behind the wall, if the rays go on.
    pub back: Option<usize>,
    pub first_column: usize,
    /// An index into [`Log::views`].
    pub view: u16,
    /// If the wall is a mirror or a linked portal that the rays go on through, which of those it is.
    pub link: Option<&'static str>,
    /// In each column, the rows that the wall leaves open, and its 1 / depth.
    pub openings: Vec<(Range<u16>, f32)>,
}

impl Crossing {
    /// Whether `next` starts in the column after this crossing's last, and crosses the same wall in the same view.
    fn is_continued_by(&self, next: &Self) -> bool {
        let is_same_wall = self.line == next.line && self.front == next.front && self.back == next.back;
        let is_adjacent = self.first_column + self.openings.len() == next.first_column;
        is_same_wall && self.view == next.view && is_adjacent
    }
}

/// What happened at one pixel of the screen.
#[derive(Clone, Copy, Debug, Default)]
pub struct LoggedPixel {
    /// The shades by which blob shadows have darkened the pixel.
    pub blob_shades: u8,
    /// The visible fragment that is opaque, as an index into [`Log::fragments`].
    pub winner: Option<u32>,
    /// The fragment that was made for the pixel last, as an index into [`Log::fragments`].
    pub last_fragment: Option<u32>,
    /// How many fragments were made for the pixel, not counting holes.
    pub fragments: u32,
    /// How many cubes or cells the pixel's voxel rays tested.
    pub work: u32,
}

/// The view that is being drawn. Everything is logged at the place where it ends up on the screen.
#[derive(Debug, Default)]
struct CurrentView {
    /// An index into [`Log::views`].
    number: u16,
    /// Whether the view is seen through an odd number of mirrors, so that its columns run from right to left.
    is_flipped: bool,
    /// For each column of the screen, the rows that show the view.
    windows: Vec<Range<u16>>,
}

/// The record of one frame.
#[derive(Debug, Default)]
pub struct Log {
    /// The stage that is running.
    pub stage: Stage,
    /// The notes for the next fragment.
    pub notes: Notes,
    /// The slab that the kernels for walls and floors are drawing, if any.
    pub slab: Option<usize>,
    current: CurrentView,
    /// The views that the current one is seen through.
    outer_views: Vec<CurrentView>,
    /// For the frame's own view and then each subview: the transform from where a point seems to be to where it is.
    pub views: Vec<Affine3A>,
    /// The current source. It is added to `sources` only when it makes a fragment, since most triangles make none.
    pub source: Option<Source>,
    pub sources: Vec<Source>,
    pub draw_calls: Vec<DrawCall>,
    pub fragments: Vec<LoggedFragment>,
    /// The first wall of every column, then the second, and so on. [`Self::finish`] fills this in.
    pub crossings: Vec<Crossing>,
    /// Every pixel of the frame, row by row.
    pub pixels: Vec<LoggedPixel>,
    /// The props that passed frustum culling.
    pub kept: Vec<usize>,
    /// The props that also passed occlusion culling.
    pub drawn: Vec<usize>,
    /// For each column, its crossings from near to far.
    by_column: Vec<Vec<Crossing>>,
}

impl Log {
    /// Past this many fragments, those that are not drawn are only counted.
    const MAX_FRAGMENTS: usize = 16 << 20;

    pub fn new(width: usize, height: usize) -> Self {
        Self {
            pixels: vec![LoggedPixel::default(); width * height],
            current: CurrentView { windows: vec![0..height as u16; width], ..CurrentView::default() },
            views: vec![Affine3A::IDENTITY],
            by_column: vec![Vec::new(); width],
            ..Self::default()
        }
    }

    /// The width of the screen.
    fn width(&self) -> usize {
        self.by_column.len()
    }

    /// Converts a column of the current view to one of the screen, or back.
    fn on_screen(&self, x: usize) -> usize {
        if self.current.is_flipped { self.width() - 1 - x } else { x }
    }

    /// `None` if the screen does not show that pixel of the current view.
    pub fn pixel(&mut self, x: usize, y: usize) -> Option<&mut LoggedPixel> {
        let x = self.on_screen(x);
        if !self.current.windows[x].contains(&(y as u16)) {
            return None;
        }
        let index = y * self.width() + x;
        Some(&mut self.pixels[index])
    }

    pub fn add_work(&mut self, x: usize, y: usize, work: u32) {
        if let Some(pixel) = self.pixel(x, y) {
            pixel.work += work;
        }
    }

    pub fn add_blob_shades(&mut self, x: usize, y: usize, shades: u8) {
        if let Some(pixel) = self.pixel(x, y) {
            pixel.blob_shades = pixel.blob_shades.saturating_add(shades);
        }
    }

    /// Adds a crossing that is one column wide.
    pub fn add_crossing(&mut self, crossing: Crossing) {
        let first_column = self.on_screen(crossing.first_column);
        self.by_column[first_column].push(Crossing { first_column, view: self.current.number, ..crossing });
    }

    /// Notes that the last crossing of some columns is a link, which leaves some rows open and leads into `sector`.
    pub fn open_link(
        &mut self,
        is_mirror: bool,
        sector: usize,
        windows: impl Iterator<Item = (usize, Range<usize>)>,
    ) {
        for (x, rows) in windows {
            let x = self.on_screen(x);
            if let Some(last) = self.by_column[x].last_mut() {
                let (open_rows, _) = &mut last.openings[0];
                *open_rows = rows.start as u16..rows.end as u16;
                last.back = Some(sector);
                last.link = Some(if is_mirror { "mirror" } else { "linked portal" });
            }
        }
    }

    /// Starts a subview, which shows in some rows of some columns of the current view.
    pub fn enter_subview(
        &mut self,
        transform: Affine3A,
        is_mirror: bool,
        windows: impl Iterator<Item = (usize, Range<usize>)>,
    ) {
        let mut inner = CurrentView {
            number: self.views.len().min(u16::MAX.into()) as u16,
            is_flipped: self.current.is_flipped != is_mirror,
            windows: vec![0..0; self.width()],
        };
        self.views.push(transform * self.views[usize::from(self.current.number)]);
        for (x, rows) in windows {
            inner.windows[self.on_screen(x)] = rows.start as u16..rows.end as u16;
        }
        let outer = std::mem::replace(&mut self.current, inner);
        self.outer_views.push(outer);
    }

    pub fn leave_subview(&mut self) {
        self.current = self.outer_views.pop().expect("a subview has been entered");
    }

    /// Takes back those fragments since a `mark` for which `passes` is false, and gives them all the opacity of their
    /// surface, if that is translucent.
    pub fn revise(
        &mut self,
        mark: usize,
        opacity: Option<f32>,
        is_additive: bool,
        mut passes: impl FnMut(usize, usize, f32) -> bool,
    ) {
        for index in mark..self.fragments.len() {
            let x = self.on_screen(self.fragments[index].x.into());
            let fragment = &mut self.fragments[index];
            if fragment.was_drawn {
                fragment.was_drawn = passes(x, fragment.y.into(), fragment.sample.inv_depth);
            }
            if fragment.opacity.is_none() {
                fragment.opacity = opacity;
                fragment.is_additive = is_additive;
            }
        }
    }

    /// Records a fragment of the current source, at a pixel of the current view.
    pub fn add_fragment(&mut self, x: usize, y: usize, sample: Sample, was_drawn: bool) {
        let number = self.fragments.len();
        let Some(pixel) = self.pixel(x, y) else { return };
        if !sample.is_hole {
            pixel.fragments += 1;
        }
        if !was_drawn && number >= Self::MAX_FRAGMENTS {
            return;
        }
        pixel.last_fragment = Some(number as u32);

        let source = self.record_source();
        let fragment = LoggedFragment {
            sample,
            notes: self.notes,
            true_colour: None,
            x: self.on_screen(x) as u16,
            y: y as u16,
            source,
            was_drawn,
            opacity: None,
            is_additive: false,
            view: self.current.number,
        };
        if self.continues_draw_call(&fragment)
            && let Some(call) = self.draw_calls.last_mut()
        {
            call.fragments.end += 1;
        } else {
            self.draw_calls.push(DrawCall { stage: self.stage, source, fragments: number..number + 1 });
        }
        self.fragments.push(fragment);
    }

    /// Adds the current source to the list, unless it is the last one there. Returns its index.
    fn record_source(&mut self) -> u32 {
        // The kernels for walls and floors draw slabs too, and do not know that they do.
        if let Some(slab) = self.slab {
            let part = match self.source {
                Some(Source::Flat { is_floor: true, .. }) => Some("top"),
                Some(Source::Flat { is_floor: false, .. }) => Some("underside"),
                Some(Source::Wall { .. }) => Some("side"),
                _ => None,
            };
            if let Some(part) = part {
                self.source = Some(Source::Slab { slab, part });
            }
        }

        if let Some(source) = self.source
            && self.sources.last() != Some(&source)
        {
            self.sources.push(source);
        }
        self.sources.len() as u32 - 1
    }

    /// Whether a fragment belongs to the same draw call as the one before it.
    fn continues_draw_call(&self, fragment: &LoggedFragment) -> bool {
        let Some(last) = self.fragments.last() else { return false };
        if last.source != fragment.source {
            return false;
        }
        match self.stage {
            Stage::Slabs | Stage::Meshes | Stage::Voxels => true,
            // A span runs along a row, in either direction because of mirrors.
            Stage::Flats => last.x.abs_diff(fragment.x) == 1 && last.y == fragment.y,
            // Everything else runs down a column.
            _ => last.x == fragment.x && last.y + 1 == fragment.y,
        }
    }

    /// Completes the record, when the frame has been drawn.
    pub fn finish(&mut self) {
        self.find_winners();
        self.sort_props();
        self.join_crossings();
    }

    /// The winner at a pixel is the last opaque fragment that was drawn there.
    fn find_winners(&mut self) {
        let width = self.width();
        for (number, fragment) in self.fragments.iter().enumerate() {
            if fragment.was_drawn && fragment.opacity.is_none() {
                let index = usize::from(fragment.y) * width + usize::from(fragment.x);
                self.pixels[index].winner = Some(number as u32);
            }
        }
    }

    /// Lists each prop once. A prop can be drawn in several subviews, even if it is outside the frame's own frustum.
    fn sort_props(&mut self) {
        self.kept.extend(&self.drawn);
        for props in [&mut self.kept, &mut self.drawn] {
            props.sort_unstable();
            props.dedup();
        }
    }

    /// Joins the crossings of neighbouring columns that cross the same wall.
    fn join_crossings(&mut self) {
        let most_crossings = self.by_column.iter().map(Vec::len).max().unwrap_or(0);
        for nth in 0..most_crossings {
            for column in &self.by_column {
                let Some(crossing) = column.get(nth) else { continue };
                match self.crossings.last_mut() {
                    Some(last) if last.is_continued_by(crossing) => {
                        last.openings.extend_from_slice(&crossing.openings)
                    }
                    _ => self.crossings.push(crossing.clone()),
                }
            }
        }
    }
}
