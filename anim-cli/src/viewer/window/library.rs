//! The panel on the left: what to play, morph sliders, and the crowd.

use std::collections::HashSet;

use eframe::egui::{Button, Grid, Panel, RichText, ScrollArea, Slider, SliderClamping, TextWrapMode, Ui};

use super::cost::Cost;
use super::theme::{self, section};
use crate::viewer::state::{Action, Show, Subject, Viewer};

pub(super) fn draw(ui: &mut Ui, viewer: &Viewer, cost: &Cost, actions: &mut Vec<Action>) {
    let show = &viewer.show;
    let footer = Panel::bottom("crowd").frame(Default::default()).show_separator_line(false);
    footer.show(ui, |ui| {
        ui.separator();
        section(ui, "Crowd", |ui| crowd(ui, viewer, cost, actions));
    });
    if let Some(name) = show.document.sources.graph_name() {
        section(ui, "Graph", |ui| choice(ui, show, Subject::Graph, (&name, ""), actions));
    }
    let has_morphs = show.document.model.skeleton().curves().len() > 0;
    section(ui, "Clips", |ui| clips(ui, show, if has_morphs { 0.55 } else { 0.95 }, actions));
    if has_morphs {
        ui.label(theme::heading("Morphs"));
        morphs(ui, show, actions);
    }
}

/// The rest pose and every clip, in at most this `share` of the height that is left.
fn clips(ui: &mut Ui, show: &Show, share: f32, actions: &mut Vec<Action>) {
    let (clips, row) = (show.document.model.clips(), ui.spacing().interact_size.y);
    let list = ScrollArea::vertical().id_salt("clips").max_height(share * ui.available_height());
    list.show_rows(ui, row, clips.len() + 1, |ui, rows| {
        for index in rows.map(|row| row.checked_sub(1)) {
            let Some(index) = index else {
                choice(ui, show, Subject::Rest, ("Rest pose", ""), actions);
                continue;
            };
            let (name, seconds) = (clips[index].name(), clips[index].duration().seconds());
            let name = if name.is_empty() { format!("Clip {index}") } else { name.into() };
            choice(ui, show, Subject::Clip(index), (&name, &format!("{seconds:.2} s")), actions);
        }
    });
}

fn choice(ui: &mut Ui, show: &Show, subject: Subject, (name, note): (&str, &str), actions: &mut Vec<Action>) {
    let is_chosen = show.player.subject == subject;
    let note = RichText::new(note).color(if is_chosen { theme::TEXT } else { theme::FAINT });
    let button = Button::selectable(is_chosen, name).right_text(note);
    if ui.add(button.truncate().min_size([ui.available_width(), 0.0].into())).clicked() {
        actions.push(Action::Choose(subject));
    }
}

/// Each slider follows the animation until it is moved, and then holds its morph.
fn morphs(ui: &mut Ui, show: &Show, actions: &mut Vec<Action>) {
    let (skeleton, mut seen) = (show.document.model.skeleton(), HashSet::new());
    let curves: Vec<_> = skeleton.curves().filter(|&curve| seen.insert(skeleton.curve_name(curve))).collect();
    let row = 2.0 * ui.spacing().interact_size.y + ui.spacing().item_spacing.y;
    ScrollArea::vertical().id_salt("morphs").auto_shrink(false).show_rows(ui, row, curves.len(), |ui, rows| {
        for &curve in &curves[rows] {
            let (name, mut weight) = (skeleton.curve_name(curve), show.pose.curves()[curve.index()]);
            ui.horizontal(|ui| {
                let mut is_held = show.morphs.contains_key(name);
                ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
                if ui.checkbox(&mut is_held, name).on_hover_text("Held by the slider, whatever plays").changed() {
                    let name = name.into();
                    actions.push(if is_held { Action::HoldMorph(name, weight) } else { Action::ReleaseMorph(name) });
                }
            });
            theme::fit_slider(ui);
            if ui.add(theme::number_slider(&mut weight, 0.0..=1.0)).changed() {
                actions.push(Action::HoldMorph(name.into(), weight));
            }
        }
    });
}

fn crowd(ui: &mut Ui, viewer: &Viewer, cost: &Cost, actions: &mut Vec<Action>) {
    let cast = &viewer.show.cast;
    let mut size = cast.members.len();
    theme::fit_slider(ui);
    let slider = Slider::new(&mut size, 1..=cast.limit).logarithmic(true).clamping(SliderClamping::Edits);
    if ui.add(slider).changed() {
        actions.push(Action::SetCrowd(size));
    }
    let time = |seconds: f64| if viewer.is_moving() { format!("{:.2} ms", 1e3 * seconds) } else { "–".into() };
    let rows = [
        ("Advance", time(cost.advance), "Moving every character's clocks"),
        ("Evaluate", time(cost.evaluate), "Every character's pose and palette, and sending them to the GPU"),
        ("Whole frame", time(cost.frame), "With drawing, and waiting for the display"),
        ("Drawn", format!("{} of {size}", cost.drawn), "All are animated, but only the nearest are drawn"),
    ];
    Grid::new("cost").show(ui, |ui| {
        for (name, value, meaning) in rows {
            ui.weak(name).on_hover_text(meaning);
            ui.label(value);
            ui.end_row();
        }
    });
}
