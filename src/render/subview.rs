//! Drawing the views through mirrors and linked portals. `sector/subview.rs` finds them.
//!
//! A subview is drawn off the screen, by all the stages that draw the frame's own view, so it can hold more subviews.
//! It is then copied to those pixels of its link that no prop, sprite or slab has covered.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::cull::InView;
use super::props::PropFrame;
use super::stages::{ViewFrame, Worker};
use crate::frame::{Offscreen, Strip, TILE};
use crate::math::{Rect, overlap};
use crate::palette::Opacity;
use crate::probe::Stage;
use crate::sector::{LinkColumn, SectorFrame, Subview, Subviews};

#[derive(Default)]
pub struct SubviewRenderer {
    pub found: Subviews,
    /// The columns in which the windows have been marked.
    marked: Range<usize>,
    /// It is made when the first subview is drawn.
    inner: Option<Box<Inner>>,
}

/// The working memory for the next level of views.
#[derive(Default)]
struct Inner {
    worker: Worker,
    in_view: InView,
    offscreen: Offscreen,
    windows: Vec<Range<u16>>,
}

impl SubviewRenderer {
    /// Gives the links' pixels a depth just behind their walls, in those columns of the strip that something may be drawn
    /// over. Whatever covers such a pixel will store a nearer depth.
    ///
    /// Returns the rectangle around those pixels.
    pub fn mark_windows(&mut self, strip: &mut Strip, may_be_covered: Rect) -> Rect {
        self.marked = if may_be_covered.is_empty() { 0..0 } else { may_be_covered.columns };
        for column in
            self.found.iter().flat_map(|(_, columns)| columns).filter(|own| self.marked.contains(&own.x))
        {
            strip.column(column.x).1[column.rows.clone()].fill(column.inv_depth.next_down());
        }
        let all =
            self.found.list.iter().fold(Rect::default(), |all, subview| all.merge(subview.rect.clone()));
        Rect { columns: overlap(&all.columns, &self.marked), ..all }
    }

    pub fn draw(&mut self, frame: &ViewFrame, strip: &mut Strip) {
        let Some(map) = &frame.map else { return };
        for (subview, columns) in self.found.iter() {
            let (inner, mark) = (self.inner.get_or_insert_default(), strip.trace.log_mark());
            let outer_view = strip.trace.log.as_mut().map(|log| {
                let sector = map.map.side(subview.exit).map_or(0, |side| side.sector);
                let windows = columns.iter().map(|column| (column.x, column.rows.clone()));
                log.enter_subview((subview.transform.to_affine(), subview.is_mirror, sector), windows)
            });
            inner.draw(frame, map, subview, columns, strip);
            strip.trace.log.iter_mut().zip(outer_view).for_each(|(log, outer)| log.leave_subview(outer));

            strip.trace.begin(Stage::Subviews);
            strip.revise_log(mark, Opacity::OPAQUE, |x, _, _, stored| {
                stored < columns[columns.partition_point(|column| column.x < x)].inv_depth
            });
            inner.copy(frame, subview, columns, &self.marked, strip);
        }
    }
}

impl Inner {
    fn draw(
        &mut self,
        frame: &ViewFrame,
        map: &SectorFrame,
        subview: &Subview,
        columns: &[LinkColumn],
        strip: &mut Strip,
    ) {
        let (PropFrame { scene, copies, overrides, .. }, view) = (frame.props, &subview.view);
        let window =
            Rect { columns: subview.columns(&subview.rect.columns), rows: subview.rect.rows.clone() };
        // Like any strip, this one starts on a whole pair of tiles.
        let own_columns = window.columns.start / (2 * TILE) * (2 * TILE)..window.columns.end;
        self.windows.resize(view.width, 0..0);
        self.windows[own_columns.clone()].fill(0..0);
        for column in columns {
            self.windows[subview.column(column.x)] = column.rows.start as u16..column.rows.end as u16;
        }
        strip.trace.begin(Stage::Cull);
        self.in_view.cull(
            scene,
            copies,
            view,
            overrides,
            window.columns.clone(),
            map.map.link_of(subview.exit),
        );
        let inner = ViewFrame {
            props: PropFrame { view, in_view: &self.in_view, ..frame.props },
            map: Some(SectorFrame {
                view,
                rays: subview.rays,
                lights: self.in_view.lights(),
                windows: &self.windows,
                ..*map
            }),
            nesting: frame.nesting + 1,
            ..*frame
        };
        self.worker.draw_view(&inner, &mut self.offscreen.strip(strip, own_columns), &window);
    }

    fn copy(
        &mut self,
        frame: &ViewFrame,
        subview: &Subview,
        columns: &[LinkColumn],
        marked: &Range<usize>,
        strip: &mut Strip,
    ) {
        frame.props.kernels.vectorise(
            #[inline(always)]
            || {
                for &LinkColumn { x, ref rows, inv_depth: wall, .. } in columns {
                    let ((indices, inv_depths), (pixels, z_buffer)) =
                        (self.offscreen.column(subview.column(x), rows), strip.column(x));
                    if !marked.contains(&x) {
                        pixels[rows.clone()].copy_from_slice(indices);
                        continue;
                    }
                    let z_buffer = &mut z_buffer[rows.clone()];
                    for ((pixel, &stored), &index) in
                        pixels[rows.clone()].iter_mut().zip(&*z_buffer).zip(indices)
                    {
                        *pixel = select_unpredictable(stored < wall, index, *pixel);
                    }
                    if frame.keeps_depth {
                        z_buffer
                            .iter_mut()
                            .zip(inv_depths)
                            .filter(|pair| *pair.0 < wall)
                            .for_each(|(stored, own)| *stored = own.min(wall));
                    }
                }
            },
        );
    }
}
