//! A record of one frame of the plain kernels, for the X-ray.
//!
//! A **source** is something that draws: a part of a wall, a floor, a sprite, a triangle or a voxel prop.
//! A **fragment** is the colour and depth that a source makes for one pixel. A **draw call** is one column, span,
//! triangle, face of a slab or voxel prop. A **subview** is the view through a mirror or a linked portal.

use std::ops::Range;

use glam::Affine3A;

use super::clock::Stage;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Wall {
        line: usize,
        part: &'static str,
    },
    /// `height` is that under the eye.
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
    /// The red, green and blue of its light, unless that is white.
    pub hue: Option<[u8; 3]>,
    /// How many of the point lights that are in range have it in their shadow.
    pub shadows: u8,
    pub mip_level: u8,
}

#[derive(Clone, Copy, Debug)]
pub struct LoggedFragment {
    pub sample: Sample,
    pub notes: Notes,
    pub x: u16,
    pub y: u16,
    /// An index into [`Log::sources`].
    pub source: u32,
    /// Whether it was written. Something later may still have covered it.
    pub was_drawn: bool,
    /// Its opacity in sixteenths, if it is translucent.
    pub opacity: Option<u8>,
    /// An index into [`Log::views`].
    pub view: u16,
}

#[derive(Clone, Debug)]
pub struct DrawCall {
    pub stage: Stage,
    pub source: u32,
    pub fragments: Range<usize>,
}

/// Neighbouring columns whose rays cross one wall.
#[derive(Clone, Debug)]
pub struct Crossing {
    pub line: usize,
    /// The sectors in front of the wall and behind it.
    pub front: usize,
    pub back: Option<usize>,
    pub first_column: usize,
    /// An index into [`Log::views`].
    pub view: u16,
    /// If the wall is a mirror or a linked portal that the rays go on through, which of those it is.
    pub link: Option<&'static str>,
    /// In each column, the rows that the wall leaves open, and its 1 / depth.
    pub openings: Vec<(Range<u16>, f32)>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Pixel {
    /// Its final palette index.
    pub index: u8,
    /// The shades by which blob shadows have darkened it.
    pub blob_shades: u8,
    /// The visible fragment that is opaque, as an index into [`Log::fragments`].
    pub winner: Option<u32>,
    /// The fragment that was made for it last, as an index into [`Log::fragments`].
    pub last_fragment: Option<u32>,
    /// How many fragments were made for it, not counting holes.
    pub fragments: u32,
    /// How many cubes or cells its voxel rays tested.
    pub work: u32,
}

/// The view that is being drawn. Everything is logged at the place where it ends up on the screen.
#[derive(Debug, Default)]
struct CurrentView {
    number: u16,
    /// Whether it is seen through an odd number of mirrors, so that its columns run from right to left.
    is_flipped: bool,
    /// For each column of the screen, the rows that show it.
    windows: Vec<Range<u16>>,
}

#[derive(Debug, Default)]
pub struct Log {
    pub stage: Stage,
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
    pub pixels: Vec<Pixel>,
    /// The props that passed frustum culling, and those of them that also passed occlusion culling.
    pub kept: Vec<usize>,
    pub drawn: Vec<usize>,
    /// For each column, its crossings from near to far.
    by_column: Vec<Vec<Crossing>>,
}

impl Log {
    /// Past this many fragments, those that are not drawn are only counted.
    const MAX_FRAGMENTS: usize = 16 << 20;

    pub fn new(width: usize, height: usize) -> Self {
        let pixels = vec![Pixel::default(); width * height];
        let current = CurrentView { windows: vec![0..height as u16; width], ..CurrentView::default() };
        let (views, by_column) = (vec![Affine3A::IDENTITY], vec![Vec::new(); width]);
        Self { pixels, current, views, by_column, ..Self::default() }
    }

    /// Converts a column of the current view to one of the screen, or back.
    fn on_screen(&self, x: usize) -> usize {
        if self.current.is_flipped { self.by_column.len() - 1 - x } else { x }
    }

    /// `None` if the screen does not show that pixel of the current view.
    pub fn pixel(&mut self, x: usize, y: usize) -> Option<&mut Pixel> {
        let x = self.on_screen(x);
        self.current.windows[x].contains(&(y as u16)).then(|| &mut self.pixels[y * self.by_column.len() + x])
    }

    pub fn add_work(&mut self, x: usize, y: usize, work: u32) {
        self.pixel(x, y).into_iter().for_each(|pixel| pixel.work += work);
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

    /// Starts a subview, which shows in some rows of some columns of the current view, and begins in `sector`.
    pub fn enter_subview(
        &mut self,
        transform: Affine3A,
        is_mirror: bool,
        sector: usize,
        windows: impl Iterator<Item = (usize, Range<usize>)>,
    ) {
        let mut inner = CurrentView {
            number: self.views.len().min(u16::MAX.into()) as u16,
            is_flipped: self.current.is_flipped != is_mirror,
            windows: vec![0..0; self.by_column.len()],
        };
        self.views.push(transform * self.views[usize::from(self.current.number)]);
        for (x, rows) in windows {
            let (x, rows) = (self.on_screen(x), rows.start as u16..rows.end as u16);
            if let Some(last) = self.by_column[x].last_mut() {
                (last.back, last.openings[0].0) = (Some(sector), rows.clone());
                last.link = Some(if is_mirror { "mirror" } else { "linked portal" });
            }
            inner.windows[x] = rows;
        }
        let outer = std::mem::replace(&mut self.current, inner);
        self.outer_views.push(outer);
    }

    pub fn leave_subview(&mut self) {
        self.current = self.outer_views.pop().expect("a subview has been entered");
    }

    /// Takes back those fragments since a `mark` for which `passes` is false, and gives them all an opacity in sixteenths.
    pub fn revise(&mut self, mark: usize, opacity: u8, mut passes: impl FnMut(usize, usize, f32) -> bool) {
        for index in mark..self.fragments.len() {
            let (x, fragment) = (self.on_screen(self.fragments[index].x.into()), &mut self.fragments[index]);
            fragment.was_drawn =
                fragment.was_drawn && passes(x, fragment.y.into(), fragment.sample.inv_depth);
            fragment.opacity = fragment.opacity.or((opacity < 16).then_some(opacity));
        }
    }

    pub fn add_fragment(&mut self, x: usize, y: usize, sample: Sample, was_drawn: bool) {
        let number = self.fragments.len();
        let Some(pixel) = self.pixel(x, y) else { return };
        pixel.fragments += u32::from(!sample.is_hole);
        if !was_drawn && number >= Self::MAX_FRAGMENTS {
            return;
        }
        pixel.last_fragment = Some(number as u32);
        if let (Some(slab), Some(source @ (Source::Wall { .. } | Source::Flat { .. }))) =
            (self.slab, self.source)
        {
            let part = match source {
                Source::Flat { is_floor: true, .. } => "top",
                Source::Flat { .. } => "underside",
                _ => "side",
            };
            self.source = Some(Source::Slab { slab, part });
        }
        self.sources.extend(self.source.filter(|source| self.sources.last() != Some(source)));
        let (source, x, y) = (self.sources.len() as u32 - 1, self.on_screen(x) as u16, y as u16);
        let continues = |last: &LoggedFragment| match self.stage {
            _ if last.source != source => false,
            Stage::Slabs | Stage::Meshes | Stage::Voxels => true,
            Stage::Flats => last.x.abs_diff(x) == 1 && last.y == y,
            _ => [last.x, last.y + 1] == [x, y],
        };
        match self.draw_calls.last_mut().filter(|_| self.fragments.last().is_some_and(continues)) {
            Some(call) => call.fragments.end += 1,
            None => {
                self.draw_calls.push(DrawCall { stage: self.stage, source, fragments: number..number + 1 })
            }
        }
        let (opacity, view) = (None, self.current.number);
        self.fragments.push(LoggedFragment {
            sample,
            notes: self.notes,
            x,
            y,
            source,
            was_drawn,
            opacity,
            view,
        });
    }

    /// Finds each pixel's winner, and joins the crossings of neighbouring columns that cross the same wall.
    pub fn finish(&mut self) {
        for (number, fragment) in
            (0..).zip(&self.fragments).filter(|(_, own)| own.was_drawn && own.opacity.is_none())
        {
            self.pixels[usize::from(fragment.y) * self.by_column.len() + usize::from(fragment.x)].winner =
                Some(number);
        }
        // A prop can be drawn in several subviews, even if it is outside the frame's own frustum.
        self.kept.extend(&self.drawn);
        for props in [&mut self.kept, &mut self.drawn] {
            props.sort_unstable();
            props.dedup();
        }
        for nth in 0..self.by_column.iter().map(Vec::len).max().unwrap_or(0) {
            for own in self.by_column.iter().filter_map(|column| column.get(nth)) {
                let is_adjacent = |last: &&mut Crossing| {
                    (last.line, last.front, last.back, last.view) == (own.line, own.front, own.back, own.view)
                        && last.first_column + last.openings.len() == own.first_column
                };
                match self.crossings.last_mut().filter(is_adjacent) {
                    Some(last) => last.openings.extend_from_slice(&own.openings),
                    None => self.crossings.push(own.clone()),
                }
            }
        }
    }
}
