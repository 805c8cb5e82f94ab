//! Drawing the views through mirrors and linked portals. `sector/features/subview.rs` finds them.
//!
//! A subview is drawn off the screen, by all the stages that draw the frame's own view, so it can hold more subviews.
//! It is then copied to those pixels of its link that no prop, sprite or slab has covered. So no kernel needs a mirrored
//! form, or a clip finer than a rectangle.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::cull::InView;
use super::stages::Worker;
use super::view_frame::ViewFrame;
use crate::frame::{Offscreen, Strip, TILE};
use crate::math::Rect;
use crate::palette::Opacity;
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
    offscreen: Offscreen,
    /// The rows that the subview has in each of its columns.
    windows: Vec<Range<u16>>,
}

impl SubviewRenderer {
    pub fn draw(&mut self, frame: &ViewFrame, strip: &mut Strip) {
        let Some(map) = &frame.map else { return };
        for (subview, columns) in self.found.iter() {
            let inner = self.inner.get_or_insert_default();
            let log_mark = strip.trace.log_mark();
            if let Some(log) = &mut strip.trace.log {
                let sector = map.map.sector_of(subview.exit).unwrap_or(0);
                let windows = columns.iter().map(|column| (column.x, column.rows.clone()));
                log.enter_subview(subview.transform.to_affine(), subview.is_mirror, sector, windows);
            }
            inner.draw(frame, map, subview, columns, strip);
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
                        inner.copy_column(subview, column, is_marked, frame.shared.keeps_depth, strip);
                    }
                },
            );
        }
    }
}

impl InnerView {
    /// Draws a subview off the screen.
    fn draw(
        &mut self,
        outer: &ViewFrame,
        map: &SectorFrame,
        subview: &Subview,
        columns: &[LinkColumn],
        strip: &mut Strip,
    ) {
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
        let lights = self.in_view.lights.all();
        let inner = ViewFrame {
            shared: outer.shared,
            view,
            in_view: &self.in_view,
            map: Some(SectorFrame { view, rays: subview.rays, lights, windows: &self.windows, ..*map }),
            nesting: outer.nesting + 1,
        };
        self.worker.draw_view(&inner, &mut self.offscreen.strip(strip, strip_columns), &window);
    }

    /// Copies one column of the subview into the strip. If it `is_marked`, something may have covered some of its pixels.
    #[inline(always)]
    fn copy_column(
        &mut self,
        subview: &Subview,
        column: &LinkColumn,
        is_marked: bool,
        keeps_depth: bool,
        strip: &mut Strip,
    ) {
        let (indices, inv_depths) = self.offscreen.column(subview.column(column.x), &column.rows);
        let (pixels, z_buffer) = strip.column(column.x);
        let pixels = &mut pixels[column.rows.clone()];
        if !is_marked {
            pixels.copy_from_slice(indices);
            return;
        }
        let wall = column.inv_depth;
        let z_buffer = &mut z_buffer[column.rows.clone()];
        for ((pixel, &stored), &index) in pixels.iter_mut().zip(&*z_buffer).zip(indices) {
            *pixel = select_unpredictable(stored < wall, index, *pixel);
        }
        if keeps_depth {
            for (stored, inv_depth) in z_buffer.iter_mut().zip(inv_depths) {
                if *stored < wall {
                    *stored = inv_depth.min(wall);
                }
            }
        }
    }
}
