//! The panel at the bottom: play controls, and a ruler with markers and weights to scrub along.

use anim_graph::{IntoTicks, Ticks};
use eframe::egui::*;

use super::theme::{self, small_text};
use crate::graphs;
use crate::viewer::state::{Action, Lane, Player, Reel, Sheet, Viewer};

const SPEEDS: [f32; 5] = [0.1, 0.25, 0.5, 1.0, 2.0];
/// The width of the lanes' names and values.
const GUTTER: f32 = 130.0;
const ROW: f32 = 18.0;

pub(super) fn draw(ui: &mut Ui, viewer: &Viewer, actions: &mut Vec<Action>) {
    let player = &viewer.show.player;
    let sheet = player.sheet();
    ui.add_enabled_ui(player.reel != Reel::Still, |ui| ui.horizontal(|ui| controls(ui, viewer, &sheet, actions)));

    let area = ui.available_rect_before_wrap();
    let plot = area.with_min_x(area.left() + GUTTER);
    let scale = Scale { sheet: &sheet, xs: plot.x_range().shrink(8.0) };
    ui.painter().rect_filled(plot, 3.0, theme::WELL);
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut row = || ui.allocate_exact_size(vec2(area.width(), ROW), Sense::hover()).0;
    let (ruler_row, marker_row) = (row(), row());
    let painter = ui.painter_at(area);
    ruler(&painter, &scale, ruler_row.y_range(), area.bottom());
    markers(ui, &scale, marker_row);

    let height = (ui.available_height() / sheet.lanes.len().max(1) as f32).floor().clamp(ROW, 2.0 * ROW);
    let lanes = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
    lanes.show_rows(ui, height, sheet.lanes.len(), |ui, rows| {
        for shown in &sheet.lanes[rows] {
            let (row, _) = ui.allocate_exact_size(vec2(area.width(), height), Sense::hover());
            lane(ui.painter(), &scale, row, shown, player.time());
        }
    });

    let x = scale.x(player.time());
    painter.vline(x, plot.y_range(), (1.5, theme::ACCENT));
    let head = [(-5.0, 0.0), (5.0, 0.0), (0.0, 7.0)].map(|(across, down)| pos2(x + across, plot.top() + down));
    painter.add(Shape::convex_polygon(head.into(), theme::ACCENT, Stroke::NONE));
    let scrub = ui.interact(plot.with_max_x(scale.xs.max), ui.scope_id().with("scrub"), Sense::click_and_drag());
    actions.extend(scrub.interact_pointer_pos().map(|pointer| Action::Seek(scale.time(pointer.x))));
}

fn controls(ui: &mut Ui, viewer: &Viewer, sheet: &Sheet, actions: &mut Vec<Action>) {
    let player = &viewer.show.player;
    let play = if viewer.is_playing { "Pause" } else { "Play" };
    for (label, width, hint, action) in [
        (play, 56.0, "Space", Action::TogglePlaying),
        ("←", 28.0, "A frame back", Action::StepBack),
        ("→", 28.0, "A frame on", Action::StepForward),
    ] {
        actions.extend(ui.add_sized([width, 20.0], Button::new(label)).on_hover_text(hint).clicked().then_some(action));
    }
    ComboBox::from_id_salt("speed").width(60.0).selected_text(format!("{}×", viewer.speed)).show_ui(ui, |ui| {
        let is_chosen = |&speed: &f32| ui.selectable_label(speed == viewer.speed, format!("{speed}×")).clicked();
        actions.extend(SPEEDS.into_iter().filter(is_chosen).map(Action::SetSpeed));
    });
    match player.reel {
        Reel::Still => {}
        Reel::Clip(_) => {
            actions.extend(ui.checkbox(&mut { viewer.is_looping }, "Loop").changed().then_some(Action::ToggleLooping));
        }
        Reel::Timeline(_) | Reel::History => reels(ui, player, actions),
    }
    let end = if player.reel == Reel::History { String::new() } else { format!(" / {:.3}", sheet.span.end.seconds()) };
    let time = format!("{:.3}{end} s", player.time().seconds());
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.monospace(time));
}

/// The choice between a graph's history and its timelines.
fn reels(ui: &mut Ui, player: &Player, actions: &mut Vec<Action>) {
    let graph = &player.actor.graph;
    let name = |reel| match reel {
        Reel::Timeline(handle) => graphs::name(graph, handle),
        _ => "History",
    };
    ComboBox::from_id_salt("reel").selected_text(name(player.reel)).show_ui(ui, |ui| {
        let timelines = graphs::all(graph).map(Reel::Timeline);
        let is_chosen = |&reel: &Reel| ui.selectable_label(reel == player.reel, name(reel)).clicked();
        actions.extend([Reel::History].into_iter().chain(timelines).filter(is_chosen).map(Action::ShowReel));
    });
}

/// Between a sheet's times and places across the window.
struct Scale<'a> {
    sheet: &'a Sheet,
    xs: Rangef,
}

impl Scale<'_> {
    fn seconds(&self) -> f64 {
        (self.sheet.span.end - self.sheet.span.start).seconds().max(1e-3)
    }

    fn x(&self, time: Ticks) -> f32 {
        lerp(self.xs, ((time - self.sheet.span.start).seconds() / self.seconds()).clamp(0.0, 1.0) as f32)
    }

    fn time(&self, x: f32) -> Ticks {
        let span = &self.sheet.span;
        span.start + (span.end - span.start).scaled(remap_clamp(x, self.xs, 0.0..=1.0))
    }
}

/// Round times, with lines down to `bottom`.
fn ruler(painter: &Painter, scale: &Scale<'_>, ys: Rangef, bottom: f32) {
    let least = scale.seconds() * 64.0 / f64::from(scale.xs.span().max(64.0));
    let power = least.log10().floor() as i32;
    let steps = [1.0, 2.0, 5.0].map(|times| (times * 10f64.powi(power), power));
    let (step, power) =
        steps.into_iter().find(|&(step, _)| step >= least).unwrap_or((10f64.powi(power + 1), power + 1));
    let span = &scale.sheet.span;
    for count in (span.start.seconds() / step).ceil() as i64..=(span.end.seconds() / step).floor() as i64 {
        let (seconds, decimals) = (count as f64 * step, (-power).max(0) as usize);
        let x = scale.x(seconds.into_ticks().unwrap_or(span.end));
        painter.vline(x, ys.min..=bottom, (1.0, theme::PANEL));
        if x + 24.0 < scale.xs.max {
            let label = format!("{seconds:.decimals$}");
            small_text(painter, pos2(x + 5.0, ys.center()), Align2::LEFT_CENTER, &label, theme::FAINT);
        }
    }
}

/// A diamond for each instant and a bar for each range, named where there is room and under the pointer.
fn markers(ui: &Ui, scale: &Scale<'_>, row: Rect) {
    let (painter, y, marks) = (ui.painter_at(row), row.center().y, &scale.sheet.marks);
    let label = if marks.is_empty() { "No markers" } else { "Markers" };
    small_text(&painter, row.left_center(), Align2::LEFT_CENTER, label, theme::FAINT);
    // There can be far more markers than pixels.
    let mut drawn = Rect::NOTHING;
    for (index, mark) in marks.iter().enumerate() {
        let (start, end) = (scale.x(mark.span.start).round(), scale.x(mark.span.end).round());
        let rect = Rect::from_x_y_ranges(start - 4.0..=end + 4.0, y - 5.0..=y + 5.0);
        if rect == drawn {
            continue;
        }
        drawn = rect;
        if mark.span.is_empty() {
            let corners = [rect.center_top(), rect.right_center(), rect.center_bottom(), rect.left_center()];
            painter.add(Shape::convex_polygon(corners.into(), theme::MARKER, Stroke::NONE));
        } else {
            painter.rect_filled(rect.shrink2(vec2(3.0, 0.0)), 2.0, theme::MARKER.gamma_multiply(0.7));
        }
        let name = painter.layout_no_wrap(mark.name.clone(), FontId::proportional(12.0), theme::MARKER);
        let next = marks.get(index + 1).map_or(row.right(), |next| scale.x(next.span.start) - 6.0);
        if end + 7.0 + name.size().x < next {
            painter.galley(pos2(end + 7.0, y - 0.5 * name.size().y), name, theme::MARKER);
        }
        let hint = format!("{} at {:.3} s", mark.name, mark.span.start.seconds());
        ui.interact(rect, ui.scope_id().with(("mark", index)), Sense::hover()).on_hover_text(hint);
    }
}

/// A weight's name, its value at the playhead, and its curve.
fn lane(painter: &Painter, scale: &Scale<'_>, row: Rect, lane: &Lane, now: Ticks) {
    let weight = lane.at(now);
    let color = if weight == 0.0 { theme::FAINT } else { theme::TEXT };
    let end = row.left_center() + vec2(GUTTER - 8.0, 0.0);
    let value = small_text(painter, end, Align2::RIGHT_CENTER, &format!("{weight:.2}"), color);
    let name = theme::elided(painter, &lane.name, FontId::proportional(12.0), color, value.left() - row.left() - 6.0);
    painter.galley(pos2(row.left(), value.top()), name, color);

    let (low, high) = lane.weights.iter().fold((0f32, 1f32), |(low, high), &(_, it)| (low.min(it), high.max(it)));
    let y = |weight| remap(weight, low..=high, row.bottom() - 2.0..=row.top() + 2.0);
    let points: Vec<_> = lane.weights.iter().map(|&(time, weight)| pos2(scale.x(time), y(weight))).collect();
    let (mut fill, shade) = (Mesh::default(), theme::ACTIVE.gamma_multiply(0.3));
    for (index, point) in (0..).zip(&points) {
        [*point, pos2(point.x, y(0.0))].into_iter().for_each(|corner| fill.colored_vertex(corner, shade));
        if index > 0 {
            (2 * index - 2..2 * index).for_each(|first| fill.add_triangle(first, first + 1, first + 2));
        }
    }
    painter.add(fill);
    painter.hline(scale.xs, y(0.0), (1.0, theme::RAISED));
    for sounding in points.chunk_by(|from, to| from.y != y(0.0) || to.y != y(0.0)) {
        painter.line(sounding.into(), (1.0, theme::ACTIVE));
    }
}
