//! Drawing the views through mirrors, portals and the sky. `sector/features/subview/` finds them.
//!
//! A subview is drawn off the screen, by all the stages that draw the frame's own view, so it can hold more subviews.
//! It is then copied to those pixels of its window that no prop, sprite or slab has covered. So no kernel needs a mirrored
//! form, or a clip finer than a rectangle.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::cull::InView;
use super::shared_frame::SharedFrame;
use super::stages::Worker;
use super::view_frame::ViewFrame;
use crate::frame::{KernelSet, Strip, StripMemory, TILE, expand};
use crate::map::SkyRoom;
use crate::palette::{Opacity, Pixel};
use crate::probe::{Log, Stage};
use crate::sector::{SectorFrame, ShownSubview, SubviewKind, Subviews, WindowColumn};

#[derive(Default)]
pub struct SubviewRenderer {
    pub found: Subviews,
    /// The memory for the next level of views. It is made when the first subview is drawn.
    inner: Option<Box<InnerView>>,
    offscreen: StripMemory,
}

/// The working memory for the next level of views.
#[derive(Default)]
struct InnerView {
    worker: Worker,
    in_view: InView,
    /// The rows that the subview has in each of its columns.
    windows: Vec<Range<u16>>,
    /// The memory for [`SectorFrame::near_limits`].
    near_limits: Vec<f32>,
    /// The memory for [`SectorFrame::sky_rooms`].
    sky_rooms: Vec<SkyRoom>,
}

impl SubviewRenderer {
    /// A short cut of the tuned kernels. It draws one sky room straight into the strip, before anything else is there.
    ///
    /// What it spills outside its window is then drawn over, and it needs no copying. That works only in true colour,
    /// because palette indices spill from flats too.
    pub fn draw_sky_room_in_place(&mut self, frame: &ViewFrame, strip: &mut Strip) {
        let Some(map) = &frame.map else { return };
        if matches!(map.kernels, KernelSet::Plain) || !map.is_true_colour {
            return;
        }
        let is_sky_room = |shown: &ShownSubview| matches!(shown.subview.kind, SubviewKind::SkyRoom(_));
        let Some((index, shown)) = self.found.iter().enumerate().find(|(_, shown)| is_sky_room(shown)) else {
            return;
        };
        self.inner.get_or_insert_with(InnerView::boxed).draw(frame, map, &shown, strip);
        self.found.remove(index);
    }

    pub fn draw(&mut self, frame: &ViewFrame, strip: &mut Strip) {
        let Some(map) = &frame.map else { return };
        for shown in self.found.iter() {
            let ShownSubview { subview, window, .. } = shown;
            let inner = self.inner.get_or_insert_with(InnerView::boxed);
            let log_mark = strip.trace.log_mark();
            if let Some(log) = &mut strip.trace.log {
                enter_in_log(log, map, &shown);
            }
            let offscreen = inner.draw_offscreen(frame, map, &shown, &mut self.offscreen, strip);
            if let Some(log) = &mut strip.trace.log {
                log.leave_subview();
            }

            strip.trace.begin(Stage::Subviews);
            let marked = &self.found.marked;
            strip.revise_log(log_mark, Opacity::OPAQUE, |x, y, _, stored| {
                let column = &window[window.partition_point(|column| column.x < x)];
                !marked.contains(&x) || stored == column.depth.at(y)
            });
            frame.shared.kernels.vectorise(
                #[inline(always)]
                || {
                    for column in window {
                        let x = subview.column(column.x);
                        let is_marked = marked.contains(&column.x);
                        copy_column(&offscreen, x, column, is_marked, frame.shared.keeps_depth, strip);
                    }
                },
            );
        }
    }
}

/// Tells the X-ray's log that what follows is in a subview.
fn enter_in_log(log: &mut Log, frame: &SectorFrame, shown: &ShownSubview) {
    let subview = shown.subview;
    let windows = shown.window.iter().map(|column| (column.x, column.rows.clone()));
    if let SubviewKind::Link { exit, is_mirror } = subview.kind {
        log.open_link(is_mirror, frame.map.sector_of(exit).unwrap_or(0), windows.clone());
    }
    log.enter_subview(subview.transform.to_affine(), subview.is_mirror(), windows);
}

impl InnerView {
    /// The struct is built on the stack, and is large. Out of line, it does not enlarge the stack frame of every view.
    #[cold]
    #[inline(never)]
    fn boxed() -> Box<Self> {
        Box::default()
    }

    /// Draws a subview off the screen. If it or the `strip` is then in true colour, so is the other.
    fn draw_offscreen<'a>(
        &mut self,
        outer: &ViewFrame,
        map: &SectorFrame,
        shown: &ShownSubview,
        memory: &'a mut StripMemory,
        strip: &mut Strip,
    ) -> SubviewPicture<'a> {
        let window = shown.inner_rect();
        // Like any strip, this one starts on a whole pair of tiles.
        let left = window.columns.start / (2 * TILE) * (2 * TILE);
        let mut offscreen =
            memory.strip(left..window.columns.end, strip.height, strip.overrides, strip.trace);
        self.draw(outer, map, shown, &mut offscreen);

        let SharedFrame { kernels, colormaps, .. } = *outer.shared;
        if strip.is_true_colour {
            expand(kernels, &mut offscreen, &window, &colormaps.palette);
        } else if offscreen.is_true_colour {
            expand(kernels, strip, &strip.rect(), &colormaps.palette);
        }
        let (pixels, colours, z_buffer) = memory.planes();
        SubviewPicture { left, pixels, colours, z_buffer }
    }

    /// Draws a subview into a strip that has all its columns. Pixels outside its window may be changed too.
    fn draw(&mut self, outer: &ViewFrame, map: &SectorFrame, shown: &ShownSubview, strip: &mut Strip) {
        let subview = shown.subview;
        let view = &subview.view;
        let window = shown.inner_rect();
        self.windows.resize(view.width, 0..0);
        self.windows[strip.columns.clone()].fill(0..0);
        for column in shown.window {
            self.windows[subview.column(column.x)] = column.rows.start as u16..column.rows.end as u16;
        }

        let mut zone = map.zone;
        self.near_limits.clear();
        self.sky_rooms.clear();
        self.sky_rooms.extend(map.sky_rooms);
        match subview.kind {
            SubviewKind::Link { .. } => {}
            SubviewKind::SkyRoom(room) => {
                zone = map.map.zone_at(room.eye);
                self.sky_rooms.push(room);
            }
            SubviewKind::FlatPortal => {
                self.near_limits.resize(view.width, f32::INFINITY);
                for column in shown.window {
                    self.near_limits[column.x] = column.nearest_inv_depth();
                }
            }
        }

        strip.trace.begin(Stage::Cull);
        self.in_view.cull(outer.shared, view, window.columns.clone(), subview.near_plane);
        let inner_map = SectorFrame {
            view,
            rays: subview.rays,
            zone,
            windows: &self.windows,
            near_limits: &self.near_limits,
            sky_rooms: &self.sky_rooms,
            ..*map
        };
        let inner = ViewFrame {
            shared: outer.shared,
            view,
            in_view: &self.in_view,
            map: Some(inner_map),
            nesting: outer.nesting + 1,
        };
        self.worker.draw_view(&inner, strip, &window);
    }
}

/// A subview that has been drawn, laid out like a strip.
struct SubviewPicture<'a> {
    /// The first column.
    left: usize,
    pixels: &'a [u8],
    colours: &'a [Pixel],
    z_buffer: &'a [f32],
}

/// Copies column `x` of a subview to a `column` of the strip. If that `is_marked`, something may have covered a part of it.
#[inline(always)]
fn copy_column(
    picture: &SubviewPicture,
    x: usize,
    column: &WindowColumn,
    is_marked: bool,
    keeps_depth: bool,
    strip: &mut Strip,
) {
    let rows_from = |top: usize| top + column.rows.start..top + column.rows.end;
    let from = rows_from((x - picture.left) * strip.pitch);
    let to = rows_from(strip.span_of(column.x).start);

    let z_buffer = &mut strip.z_buffer[to.clone()];
    let marked_column = if is_marked { Some(column) } else { None };
    if strip.is_true_colour {
        copy_uncovered(marked_column, z_buffer, &picture.colours[from.clone()], &mut strip.colours[to]);
    } else {
        copy_uncovered(marked_column, z_buffer, &picture.pixels[from.clone()], &mut strip.pixels[to]);
    }

    // Nothing in a subview is nearer than its window. So a sky room stays infinitely far away.
    if is_marked && keeps_depth {
        for ((y, stored), inv_depth) in column.rows.clone().zip(z_buffer).zip(&picture.z_buffer[from]) {
            if *stored == column.depth.at(y) {
                *stored = inv_depth.min(*stored);
            }
        }
    }
}

/// Copies palette indices or colours. In a marked column, they go only to the pixels that still have the window's depth.
#[inline(always)]
fn copy_uncovered<T: Copy>(marked_column: Option<&WindowColumn>, z_buffer: &[f32], from: &[T], to: &mut [T]) {
    let Some(WindowColumn { rows, depth, .. }) = marked_column else { return to.copy_from_slice(from) };
    for (((y, pixel), &stored), &copied) in rows.clone().zip(to).zip(z_buffer).zip(from) {
        *pixel = select_unpredictable(stored == depth.at(y), copied, *pixel);
    }
}
