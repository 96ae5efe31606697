//! The middle of the window: the character, and the mouse that moves the camera round it.

use std::path::PathBuf;

use anim_graph::glam::{self, Vec3};
use eframe::egui::*;
use eframe::egui_wgpu::RenderState;

use super::cost::Cost;
use super::overlay::Overlay;
use super::stage::{Stage, Viewpoint};
use super::{is_pressed, theme};
use crate::render::Size;
use crate::viewer::state::{Action, Orbit, Show, Viewer};

/// The longest side of the picture, in pixels. A larger viewport stretches it.
const LONGEST_SIDE: f32 = 4096.0;

/// The toolbar's choices.
pub(super) struct Toggles {
    pub(super) skeleton: bool,
    pub(super) names: bool,
    pub(super) bounds: bool,
    pub(super) path: bool,
    pub(super) follows: bool,
}

pub(super) struct Viewport {
    pub(super) toggles: Toggles,
    pub(super) cost: Cost,
    stage: Stage,
    orbit: Orbit,
    /// What the camera goes round, and the room that it takes in there.
    framed: Option<(Vec3, Vec3)>,
    /// The file that the camera was set up for.
    model: Option<PathBuf>,
}

impl Viewport {
    pub(super) fn new(window: &RenderState) -> Self {
        let toggles = Toggles { skeleton: false, names: false, bounds: false, path: false, follows: true };
        Self {
            toggles,
            cost: Cost::default(),
            stage: Stage::new(window),
            orbit: Orbit::default(),
            framed: None,
            model: None,
        }
    }

    pub(super) fn draw(&mut self, ui: &mut Ui, viewer: &mut Viewer, actions: &mut Vec<Action>) {
        let (area, response) =
            ui.allocate_exact_size(ui.available_size().max(Vec2::splat(16.0)), Sense::click_and_drag());
        let (focus, room) = self.steer(ui, &response, &viewer.show);
        let pixels = area.size() * ui.pixels_per_point().min(LONGEST_SIDE / area.size().max_elem());
        let viewpoint = Viewpoint {
            camera: self.orbit.camera(focus, room),
            reach: self.orbit.reach(room),
            size: Size { width: pixels.x.round() as u32, height: pixels.y.round() as u32 },
            has_skeleton: self.toggles.skeleton || self.toggles.names,
        };
        let (painter, whole) = (ui.painter_at(area), Rect::from_min_size(Pos2::ZERO, Vec2::ONE));
        let drawn = self.stage.draw(&mut viewer.show, &viewpoint, &mut self.cost);
        viewer.report(drawn.map(|picture| _ = painter.image(picture, area, whole, Color32::WHITE)));
        Overlay::new(&painter, area, viewpoint.camera, &viewer.show).draw(&self.toggles, response.hover_pos());

        if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            painter.rect_filled(area, 0.0, theme::WELL.gamma_multiply(0.7));
            painter.text(area.center(), Align2::CENTER_CENTER, "Drop to open", FontId::proportional(24.0), theme::TEXT);
        }
        viewer.error.iter().for_each(|error| banner(ui, area, error, actions));
    }

    /// Moves the camera as the user asks, and gives what it is to take in.
    fn steer(&mut self, ui: &Ui, response: &Response, show: &Show) -> (Vec3, Vec3) {
        let model = &show.document.sources.model;
        if *model != self.model || response.double_clicked() || is_pressed(ui, Key::F) {
            (self.orbit, self.framed, self.model) = (Orbit::default(), None, model.clone());
        }
        let wanted = (show.stand.focus(show.player.actor.travel), show.stand.room);
        let (focus, room) = self.framed.filter(|_| !self.toggles.follows).unwrap_or(wanted);
        self.framed = Some((focus, room));

        let drag = glam::Vec2::from(<[f32; 2]>::from(response.drag_delta() / response.rect.height()));
        if response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift) {
            self.orbit.turn(drag);
        } else {
            self.orbit.pan(drag, room);
        }
        self.orbit.zoom(theme::wheel_zoom(ui, response));
        (focus, room)
    }
}

/// An error across the top of `area`.
fn banner(ui: &mut Ui, area: Rect, error: &str, actions: &mut Vec<Action>) {
    let mut ui = ui.new_child(UiBuilder::new().max_rect(area.shrink(10.0)));
    Frame::new().fill(theme::ERROR).corner_radius(4).inner_margin(10).show(&mut ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            actions.extend(ui.button("Dismiss").clicked().then_some(Action::Dismiss));
            ui.vertical(|ui| ui.label(RichText::new(error).size(14.0).color(Color32::WHITE)));
        });
    });
}
