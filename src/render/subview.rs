//! Drawing the views through mirrors and linked portals. `sector/features/subview.rs` finds them.
//!
//! A subview is drawn off the screen, by all the stages that draw the frame's own view, so it can hold more subviews.
//! It is then copied to those pixels of its link that no prop, sprite or slab has covered. So no kernel needs a mirrored
//! form, or a clip finer than a rectangle.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::cull::InView;
use super::shared_frame::SharedFrame;
use super::stages::Worker;
use super::view_frame::ViewFrame;
use crate::frame::{Strip, StripMemory, TILE, expand};
use crate::math::Rect;
use crate::palette::{Opacity, Pixel};
use crate::probe::Stage;
use crate::sector::{LinkColumn, SectorFrame, Subview, Subviews};

#[derive(Default)]
pub struct SubviewRenderer {
    pub found: Subviews,
    /// The memory for the next level of views. It is made when the first subview is drawn.
    inner: Option<Box<InnerView>>,
}

/// The working memory for the next level of views.
#[derive(Default)]
struct InnerView {
    worker: Worker,
    in_view: InView,
    offscreen: StripMemory,
    /// The rows that the subview has in each of its columns.
    windows: Vec<Range<u16>>,
}

impl SubviewRenderer {
    pub fn draw(&mut self, frame: &ViewFrame, strip: &mut Strip) {
        let Some(map) = &frame.map else { return };
        for (subview, columns) in self.found.iter() {
            let inner = self.inner.get_or_insert_with(InnerView::boxed);
            let log_mark = strip.trace.log_mark();
            if let Some(log) = &mut strip.trace.log {
                let sector = map.map.sector_of(subview.exit).unwrap_or(0);
                let windows = columns.iter().map(|column| (column.x, column.rows.clone()));
                log.enter_subview(subview.transform.to_affine(), subview.is_mirror, sector, windows);
            }
            let offscreen = inner.draw(frame, map, subview, columns, strip);
            if let Some(log) = &mut strip.trace.log {
                log.leave_subview();
            }

            strip.trace.begin(Stage::Subviews);
            strip.revise_log(log_mark, Opacity::OPAQUE, |x, _, _, stored| {
                let column = &columns[columns.partition_point(|column| column.x < x)];
                stored < column.inv_depth
            });
            frame.shared.kernels.vectorise(
                #[inline(always)]
                || {
                    for column in columns {
                        let is_marked = self.found.marked.contains(&column.x);
                        copy_column(
                            &offscreen,
                            subview.column(column.x),
                            column,
                            is_marked,
                            frame.shared.keeps_depth,
                            strip,
                        );
                    }
                },
            );
        }
    }
}

impl InnerView {
    /// The struct is built on the stack, and is large. Out of line, it does not enlarge the stack frame of every view.
    #[cold]
    #[inline(never)]
    fn boxed() -> Box<Self> {
        Box::default()
    }

    /// Draws a subview off the screen. If it or the `strip` is then in true colour, so is the other.
    fn draw(
        &mut self,
        outer: &ViewFrame,
        map: &SectorFrame,
        subview: &Subview,
        columns: &[LinkColumn],
        strip: &mut Strip,
    ) -> SubviewPicture<'_> {
        let view = &subview.view;
        let window =
            Rect { columns: subview.columns(&subview.rect.columns), rows: subview.rect.rows.clone() };
        // Like any strip, this one starts on a whole pair of tiles.
        let strip_columns = window.columns.start / (2 * TILE) * (2 * TILE)..window.columns.end;
        self.windows.resize(view.width, 0..0);
        self.windows[strip_columns.clone()].fill(0..0);
        for column in columns {
            self.windows[subview.column(column.x)] = column.rows.start as u16..column.rows.end as u16;
        }

        strip.trace.begin(Stage::Cull);
        self.in_view.cull(outer.shared, view, window.columns.clone(), map.map.link_of(subview.exit));
        let inner = ViewFrame {
            shared: outer.shared,
            view,
            in_view: &self.in_view,
            map: Some(SectorFrame { view, rays: subview.rays, windows: &self.windows, ..*map }),
            nesting: outer.nesting + 1,
        };
        let mut offscreen =
            self.offscreen.strip(strip_columns.clone(), strip.height, strip.overrides, strip.trace);
        self.worker.draw_view(&inner, &mut offscreen, &window);

        let SharedFrame { kernels, colormaps, .. } = *outer.shared;
        if strip.is_true_colour {
            expand(kernels, &mut offscreen, &window, &colormaps.palette);
        } else if offscreen.is_true_colour {
            expand(kernels, strip, &strip.rect(), &colormaps.palette);
        }
        let (pixels, colours, z_buffer) = self.offscreen.planes();
        SubviewPicture { left: strip_columns.start, pixels, colours, z_buffer }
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
    column: &LinkColumn,
    is_marked: bool,
    keeps_depth: bool,
    strip: &mut Strip,
) {
    let rows_from = |top: usize| top + column.rows.start..top + column.rows.end;
    let from = rows_from((x - picture.left) * strip.pitch);
    let to = rows_from(strip.span_of(column.x).start);

    // The link's pixels are those that are still behind its wall.
    let wall = if is_marked { Some(column.inv_depth) } else { None };
    let z_buffer = &mut strip.z_buffer[to.clone()];
    if strip.is_true_colour {
        copy_behind(wall, z_buffer, &picture.colours[from.clone()], &mut strip.colours[to]);
    } else {
        copy_behind(wall, z_buffer, &picture.pixels[from.clone()], &mut strip.pixels[to]);
    }
    if is_marked && keeps_depth {
        for (stored, inv_depth) in z_buffer.iter_mut().zip(&picture.z_buffer[from]) {
            if *stored < column.inv_depth {
                *stored = inv_depth.min(column.inv_depth);
            }
        }
    }
}

/// Copies palette indices or colours, but only to pixels that are behind the `wall` with this 1 / depth, if there is one.
#[inline(always)]
fn copy_behind<T: Copy>(wall: Option<f32>, z_buffer: &[f32], from: &[T], to: &mut [T]) {
    let Some(wall) = wall else { return to.copy_from_slice(from) };
    for ((pixel, &stored), &copied) in to.iter_mut().zip(z_buffer).zip(from) {
        *pixel = select_unpredictable(stored < wall, copied, *pixel);
    }
}
