//! The bar along the top: files, and what is drawn over the character.

use std::path::{self, Path, PathBuf};
use std::thread::{self, JoinHandle};

use eframe::egui::{Align, Label, Layout, RichText, Ui};

use super::theme;
use super::viewport::Toggles;
use crate::viewer::state::{Action, Viewer};

pub(super) fn draw(
    ui: &mut Ui,
    viewer: &Viewer,
    toggles: &mut Toggles,
    dialog: &mut Dialog,
    actions: &mut Vec<Action>,
) {
    actions.extend(dialog.answer());
    let document = &viewer.show.document;
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        if ui.button("Open…").on_hover_text("A model, a graph file or both. You can drop them here too.").clicked() {
            dialog.ask(viewer, "Open a model or a graph", Action::Open);
        }
        if ui.button("Add clips…").on_hover_text("From other files, bound by joint name").clicked() {
            dialog.ask(viewer, "Add the clips of other files", Action::AddClips);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.checkbox(&mut toggles.follows, "Follow").on_hover_text("The camera goes along with the character");
            ui.separator();
            ui.checkbox(&mut toggles.path, "Root path");
            ui.checkbox(&mut toggles.bounds, "Bounds");
            ui.checkbox(&mut toggles.names, "Joint names");
            ui.checkbox(&mut toggles.skeleton, "Skeleton");
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                if viewer.is_reading() {
                    ui.spinner();
                }
                let warnings = document.model.warnings();
                if !warnings.is_empty() {
                    let label = RichText::new(format!("Warnings: {}", warnings.len())).color(theme::MARKER);
                    ui.label(label).on_hover_text(warnings[..warnings.len().min(20)].join("\n"));
                }
                ui.add(Label::new(document.sources.model_name()).truncate());
            });
        });
    });
    ui.add_space(2.0);
}

/// The system's file dialog. It is waited for on another thread, so that the window goes on drawing.
#[derive(Default)]
pub(super) struct Dialog(Option<JoinHandle<Option<Action>>>);

impl Dialog {
    fn ask(&mut self, viewer: &Viewer, title: &str, action: fn(Vec<PathBuf>) -> Action) {
        let model = viewer.show.document.sources.model.as_deref().unwrap_or(Path::new("model"));
        let folder = path::absolute(model.with_file_name(".")).unwrap_or_default();
        self.0.get_or_insert_with(|| {
            let files = rfd::AsyncFileDialog::new().set_title(title).set_directory(folder).pick_files();
            thread::spawn(move || Some(action(pollster::block_on(files)?.iter().map(PathBuf::from).collect())))
        });
    }

    fn answer(&mut self) -> Option<Action> {
        self.0.take_if(|dialog| dialog.is_finished())?.join().ok()?
    }
}
