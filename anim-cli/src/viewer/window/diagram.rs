//! The graph as boxes and wires, with what counts now in green.

use anim_graph::{ControllerReport, Graph};
use eframe::egui::emath::TSTransform;
use eframe::egui::epaint::CubicBezierShape;
use eframe::egui::*;

use super::theme;
use crate::viewer::state::{Diagram, Node, Show};

const BOX: Vec2 = vec2(100.0, 35.0);
/// From one column and row to the next.
const PITCH: Vec2 = vec2(140.0, 40.0);
/// Text is left out when the diagram is smaller than this.
const LEGIBLE: f32 = 0.45;

/// Where the user has put the diagram, from the panel's corner. Until then, it fits the panel.
#[derive(Default)]
pub(super) struct Placement(Option<TSTransform>);

pub(super) fn draw(ui: &mut Ui, show: &Show, placement: &mut Placement) {
    let (diagram, graph) = (&show.diagram, &show.player.actor.graph);
    let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
    let to_window = TSTransform::from_translation(area.min.to_vec2()) * placement.steer(ui, &response, diagram);
    let (painter, zoom) = (ui.painter_at(area), to_window.scaling);
    let place = |node: &Node| {
        let cell = vec2((diagram.columns - 1 - node.column) as f32, node.row);
        to_window * Rect::from_min_size((cell * PITCH).to_pos2(), BOX)
    };
    let activity = diagram.activity(graph);
    for wire in &diagram.wires {
        let ends = [place(&diagram.nodes[wire.from]).right_center(), place(&diagram.nodes[wire.to]).left_center()];
        if area.intersects(Rect::from_two_pos(ends[0], ends[1])) {
            draw_wire(&painter, ends, wire.weight(&activity), wire.state.as_deref(), zoom);
        }
    }
    for (node, report) in diagram.nodes.iter().zip(&activity).filter(|(node, _)| area.intersects(place(node))) {
        draw_node(&painter, place(node), node, report.as_ref(), zoom);
        let hover = ui.interact(place(node).intersect(area), ui.scope_id().with(node.handle), Sense::hover());
        hover.on_hover_ui(|ui| _ = ui.label(details(graph, node, report.as_ref())));
    }
}

impl Placement {
    /// Dragging pans, the wheel zooms, and a double click fits it again.
    fn steer(&mut self, ui: &Ui, response: &Response, diagram: &Diagram) -> TSTransform {
        let (size, room) = (vec2(diagram.columns as f32 - 1.0, diagram.rows as f32 - 1.0) * PITCH + BOX, response.rect);
        let scale = (room.size() / size).min_elem().clamp(0.02, 1.15);
        let mut transform = self.0.unwrap_or(TSTransform::new(0.5 * (room.size() - scale * size), scale));
        let zoom = (transform.scaling * theme::wheel_zoom(ui, response)).clamp(0.02, 2.5) / transform.scaling;
        if response.double_clicked() {
            self.0 = None;
        } else if response.dragged() || zoom != 1.0 {
            let pivot = response.hover_pos().unwrap_or(room.center()) - room.min;
            transform = TSTransform::new(response.drag_delta() + pivot * (1.0 - zoom), zoom) * transform;
            self.0 = Some(transform);
        }
        transform
    }
}

fn font(size: f32, zoom: f32) -> FontId {
    FontId::proportional((size * zoom).round())
}

fn draw_wire(painter: &Painter, [from, to]: [Pos2; 2], weight: f32, state: Option<&str>, zoom: f32) {
    let color = if weight > 0.0 { theme::ACTIVE } else { theme::FAINT.gamma_multiply(0.6) };
    let (stroke, bend) = (Stroke::new(1.0 + 2.0 * zoom * weight.min(1.0), color), vec2(0.5 * (to.x - from.x), 0.0));
    let points = [from, from + bend, to - bend, to];
    painter.add(CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, stroke));
    if let Some(state) = state.filter(|_| zoom > LEGIBLE) {
        // On the side that the wire does not bend to.
        let (anchor, down) = if to.y < from.y { (Align2::LEFT_TOP, 2.0) } else { (Align2::LEFT_BOTTOM, -2.0) };
        let color = if weight > 0.0 { theme::ACTIVE } else { theme::FAINT };
        painter.text(from + vec2(4.0, down), anchor, state, font(12.0, zoom), color);
    }
}

fn draw_node(painter: &Painter, rect: Rect, node: &Node, report: Option<&ControllerReport<'_>>, zoom: f32) {
    let weight = report.map_or(0.0, |report| report.weight);
    let (edge, ink) = if weight > 0.0 { (theme::ACTIVE, theme::TEXT) } else { (theme::RAISED, theme::FAINT) };
    let fill = theme::WELL.lerp_to_gamma(theme::ACTIVE, 0.22 * weight.min(1.0));
    painter.rect(rect, 4.0 * zoom, fill, (1.0, edge), StrokeKind::Inside);
    if zoom <= LEGIBLE {
        return;
    }
    let inner = rect.shrink2(zoom * vec2(6.0, 2.0));
    let number = report.map_or(String::new(), |_| format!("{weight:.2}"));
    let number = painter.text(inner.right_top() + vec2(0.0, zoom), Align2::RIGHT_TOP, number, font(12.0, zoom), ink);
    let title = theme::elided(painter, &node.title, font(14.0, zoom), ink, number.left() - inner.left() - 2.0);
    painter.galley(inner.left_top(), title, ink);
    let kind = inner.left_bottom() - vec2(0.0, zoom);
    painter.with_clip_rect(inner).text(kind, Align2::LEFT_BOTTOM, node.kind, font(12.0, zoom), theme::FAINT);

    let clock = report.and_then(|report| report.clocks.last()).and_then(|it| Some((it.time, it.duration?)));
    if let Some((time, duration)) = clock {
        let share = (time.seconds() / duration.seconds().max(1e-9)).clamp(0.0, 1.0) as f32;
        painter.hline(inner.left()..=lerp(inner.x_range(), share), rect.bottom() - 1.5, (2.0, theme::ACCENT));
    }
}

fn details(graph: &Graph, node: &Node, report: Option<&ControllerReport<'_>>) -> String {
    let mut lines = vec![graph.name(node.handle).ok().flatten().unwrap_or(node.kind).to_owned()];
    lines.extend(graph.bindings(node.handle).map(|(name, port)| format!("{port:?} ← {name}")));
    let Some(report) = report else { return lines.join("\n") + "\nNot running" };
    lines.extend(report.settings.iter().map(|(port, value)| format!("{port:?} = {value:.2}")));
    lines.extend(report.clocks.iter().map(ToString::to_string));
    let verdicts = report.machine.iter().flat_map(|machine| &machine.verdicts);
    lines.extend(verdicts.map(|(transition, why)| format!("{transition}: {why}")));
    lines.join("\n")
}
