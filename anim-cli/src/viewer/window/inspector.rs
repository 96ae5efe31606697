//! The panel on the right: a graph's parameters and states, and the log of events.

use anim_graph::{EventKind, FadeController, Graph, MachineReport, Trigger, Value};
use eframe::egui::{Align, Button, ComboBox, Label, Layout, RichText, ScrollArea, Slider, SliderClamping, Ui};

use super::theme::{self, named_row, section};
use crate::graphs;
use crate::viewer::state::{Action, Player, Show, Viewer};

pub(super) fn draw(ui: &mut Ui, viewer: &Viewer, actions: &mut Vec<Action>) {
    let (show, graph) = (&viewer.show, &viewer.show.player.actor.graph);
    ScrollArea::vertical().id_salt("controls").max_height(0.65 * ui.available_height()).show(ui, |ui| {
        if graph.parameters().len() > 0 {
            section(ui, "Parameters", |ui| parameters(ui, show, actions));
        }
        fades(ui, graph, actions);
        for controller in graph.report().controllers {
            let name = controller.name.unwrap_or_default();
            controller.machine.iter().for_each(|report| section(ui, name, |ui| machine(ui, report)));
        }
    });
    ui.horizontal(|ui| {
        ui.label(theme::heading("Events"));
        if ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.small_button("Clear")).inner.clicked() {
            actions.push(Action::ClearJournal);
        }
    });
    events(ui, &show.player);
}

fn parameters(ui: &mut Ui, show: &Show, actions: &mut Vec<Action>) {
    for ((name, before), range) in show.player.actor.graph.parameters().zip(&show.ranges) {
        let mut value = before;
        named_row(ui, name, |ui| match &mut value {
            Value::Float(value) => _ = ui.add(theme::number_slider(value, range.clone())),
            Value::Integer(value) => {
                let range = range.start().floor() as i32..=range.end().ceil() as i32;
                ui.add(Slider::new(value, range).clamping(SliderClamping::Never));
            }
            Value::Bool(value) => _ = ui.checkbox(value, ""),
            Value::Trigger(trigger) => {
                let is_set = *trigger == Trigger::Set;
                let button = Button::new(if is_set { "Waiting" } else { "Fire" }).selected(is_set);
                if ui.add_sized([70.0, ui.spacing().interact_size.y], button).clicked() {
                    *trigger = if is_set { Trigger::Clear } else { Trigger::Set };
                }
            }
        });
        actions.extend((value != before).then(|| Action::SetParameter(name.into(), value)));
    }
}

/// A game asks these for clips, so here the user does.
fn fades(ui: &mut Ui, graph: &Graph, actions: &mut Vec<Action>) {
    for fade in graphs::all::<FadeController>(graph) {
        let current = graph[fade].current().map_or("", |player| player.clip().name());
        section(ui, graphs::name(graph, fade), |ui| {
            ComboBox::from_id_salt(fade).selected_text(current).show_ui(ui, |ui| {
                let names = graph[fade].clips().clips().iter().map(|clip| clip.name());
                let chosen = names.filter(|&name| ui.selectable_label(name == current, name).clicked());
                actions.extend(chosen.map(|name| Action::FadeTo(fade, name.into())));
            });
        });
    }
}

/// Its state, and why it has not left. The height is fixed, so that what is beneath holds still.
fn machine(ui: &mut Ui, machine: &MachineReport<'_>) {
    ui.horizontal(|ui| {
        ui.weak(format!("{:.1} s in", machine.time_in_state.seconds()));
        ui.add(Label::new(RichText::new(machine.state).color(theme::ACTIVE)).truncate());
    });
    let verdicts: Vec<_> = machine.verdicts.iter().map(|(transition, why)| format!("{transition}: {why}")).collect();
    for line in 0..2 {
        let text = RichText::new(verdicts.get(line).map_or(" ", String::as_str)).weak();
        ui.add(Label::new(text).truncate().show_tooltip_when_elided(false)).on_hover_text(verdicts.join("\n"));
    }
}

/// The latest first. Those that do not count, and those after the playhead, are faint.
fn events(ui: &mut Ui, player: &Player) {
    let (entries, row) = (player.journal.entries(), ui.spacing().interact_size.y);
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().id_salt("events").auto_shrink(false).show_rows(ui, row, entries.len(), |ui, rows| {
        for entry in entries.iter().rev().skip(rows.start).take(rows.len()) {
            let color = match entry.kind {
                _ if entry.weight == 0.0 || entry.time > player.actor.clock => theme::FAINT,
                EventKind::Marker(_) | EventKind::RangeBegan(_) | EventKind::RangeEnded(_) => theme::MARKER,
                EventKind::StateEntered(_) => theme::ACTIVE,
                _ => theme::TEXT,
            };
            let line = ui.horizontal(|ui| {
                ui.weak(RichText::new(format!("{:6.2}", entry.time.seconds())).monospace().size(11.0));
                ui.add(Label::new(RichText::new(entry.words()).color(color)).truncate());
                let node = entry.node.rsplit('/').next().unwrap_or_default();
                (ui.available_width() > 24.0).then(|| ui.add(Label::new(RichText::new(node).weak()).truncate()));
            });
            line.response.on_hover_text(format!("{}, at weight {:.2}", entry.node, entry.weight));
        }
    });
}
