//! The viewer's window. Each panel draws the [`Viewer`], and gives back what the user asked for as [`Action`]s.

mod cost;
mod diagram;
mod inspector;
mod library;
mod overlay;
mod stage;
mod theme;
mod timeline;
mod toolbar;
mod viewport;

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use eframe::egui::{self, CentralPanel, Key, Panel, Ui};
use eframe::egui_wgpu::{WgpuError, WgpuSetupCreateNew};

use super::state::{Action, Subject, Viewer, WATCH_INTERVAL};
use crate::gpu::Gpu;

const KEYS: [(Key, Action); 4] = [
    (Key::Space, Action::TogglePlaying),
    (Key::ArrowLeft, Action::StepBack),
    (Key::ArrowRight, Action::StepForward),
    (Key::R, Action::Reload),
];

/// Opens the window, and returns once it is closed.
pub(crate) fn run(viewer: Viewer) -> Result<()> {
    let viewport =
        egui::ViewportBuilder::default().with_inner_size([1440.0, 880.0]).with_min_inner_size([900.0, 560.0]);
    let mut options = eframe::NativeOptions { viewport: viewport.with_drag_and_drop(true), ..Default::default() };
    let device_descriptor = Arc::new(Gpu::descriptor);
    options.wgpu_options.wgpu_setup =
        WgpuSetupCreateNew { device_descriptor, ..WgpuSetupCreateNew::without_display_handle() }.into();
    let create = |context: &eframe::CreationContext<'_>| Ok(Box::new(Window::new(viewer, context)?) as _);
    eframe::run_native("anim", options, Box::new(create)).map_err(explain)
}

fn explain(error: eframe::Error) -> anyhow::Error {
    let cause = match error {
        eframe::Error::WinitEventLoop(_) => "there is no display to open a window on".into(),
        eframe::Error::Wgpu(WgpuError::RequestAdapterError(_) | WgpuError::CreateSurfaceError(_)) => {
            "no graphics adapter can draw in a window; with no GPU, a software driver such as mesa-vulkan-drivers will do"
                .into()
        }
        other => format!("the window cannot be opened: {other}"),
    };
    anyhow!("{cause}; `anim render` draws a picture or a GIF with no window")
}

struct Window {
    viewer: Viewer,
    viewport: viewport::Viewport,
    diagram: diagram::Placement,
    dialog: toolbar::Dialog,
    title: String,
    last_frame: Instant,
}

impl Window {
    fn new(viewer: Viewer, context: &eframe::CreationContext<'_>) -> Result<Self> {
        theme::install(&context.egui_ctx);
        let viewport = viewport::Viewport::new(context.wgpu_render_state.as_ref().context("there is no device")?);
        let (diagram, dialog) = Default::default();
        Ok(Self { viewer, viewport, diagram, dialog, title: String::new(), last_frame: Instant::now() })
    }

    fn panels(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let Self { viewer, viewport, diagram, dialog, .. } = self;
        Panel::top("toolbar").show(ui, |ui| toolbar::draw(ui, viewer, &mut viewport.toggles, dialog, actions));
        let side = |panel: Panel, width| panel.default_size(width).size_range(190.0..=480.0).frame(theme::panel());
        side(Panel::left("library"), 220.0).show(ui, |ui| library::draw(ui, viewer, &viewport.cost, actions));
        let is_graph = viewer.show.player.subject == Subject::Graph;
        side(Panel::right(("inspector", is_graph)), if is_graph { 270.0 } else { 210.0 })
            .show(ui, |ui| inspector::draw(ui, viewer, actions));

        let room = ui.available_height();
        let bottom = |id, share: f32| {
            let panel = Panel::bottom((id, is_graph)).resizable(true).frame(theme::panel());
            panel.default_size(share * room).size_range(96.0..=0.4 * room)
        };
        bottom("timeline", 0.22).show(ui, |ui| timeline::draw(ui, viewer, actions));
        if is_graph {
            bottom("diagram", 0.3).show(ui, |ui| diagram::draw(ui, &viewer.show, diagram));
        }
        CentralPanel::no_frame().show(ui, |ui| viewport.draw(ui, viewer, actions));
    }

    fn retitle(&mut self, context: &egui::Context) {
        let sources = &self.viewer.show.document.sources;
        let names: Vec<_> = [sources.model_name()].into_iter().chain(sources.graph_name()).collect();
        let title = format!("{} - anim", names.join(" + "));
        if title != self.title {
            context.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.last_frame, now);
        self.viewer.tick(elapsed);
        self.viewport.cost.note_frame(&self.viewer, elapsed);
        self.retitle(ui.ctx());

        let mut actions = requests(ui);
        self.panels(ui, &mut actions);
        if self.viewer.is_moving() || !actions.is_empty() {
            ui.ctx().request_repaint();
        } else {
            ui.ctx().request_repaint_after(WATCH_INTERVAL);
        }
        actions.into_iter().for_each(|action| self.viewer.apply(action));
    }
}

/// What keys and dropped files ask for.
fn requests(ui: &Ui) -> Vec<Action> {
    let dropped: Vec<_> = ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().into()).collect());
    let keyed = KEYS.into_iter().filter(|(key, _)| is_pressed(ui, *key)).map(|(_, action)| action);
    keyed.chain((!dropped.is_empty()).then_some(Action::Open(dropped))).collect()
}

/// Whether `key` was pressed, and not for a control that has the keyboard.
fn is_pressed(ui: &Ui, key: Key) -> bool {
    !ui.ctx().egui_wants_keyboard_input() && ui.input(|input| input.key_pressed(key))
}
