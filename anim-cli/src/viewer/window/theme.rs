//! Colours, type, and the few widgets that panels share.

use std::ops::RangeInclusive;
use std::sync::Arc;

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{self, Align2, Color32, FontFamily, FontId, Frame, Galley, Painter, Pos2, RichText, Ui};

pub(super) const PANEL: Color32 = Color32::from_rgb(33, 36, 42);
/// Behind plots and diagrams.
pub(super) const WELL: Color32 = Color32::from_rgb(23, 25, 30);
pub(super) const RAISED: Color32 = Color32::from_rgb(52, 57, 66);
pub(super) const TEXT: Color32 = Color32::from_rgb(228, 231, 236);
pub(super) const FAINT: Color32 = Color32::from_rgb(150, 157, 169);
/// What counts towards the pose now.
pub(super) const ACTIVE: Color32 = Color32::from_rgb(92, 205, 140);
pub(super) const MARKER: Color32 = Color32::from_rgb(245, 184, 72);
pub(super) const ACCENT: Color32 = Color32::from_rgb(104, 172, 255);
pub(super) const ERROR: Color32 = Color32::from_rgb(122, 30, 36);

pub(super) fn install(context: &egui::Context) {
    let mut fonts = egui::FontDefinitions::default();
    // Only the monospaced font has arrows.
    let monospace = fonts.families[&FontFamily::Monospace].clone();
    fonts.families.entry(FontFamily::Proportional).or_default().extend(monospace);
    context.set_fonts(fonts);
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        let (spacing, visuals) = (&mut style.spacing, &mut style.visuals);
        (spacing.item_spacing, spacing.button_padding) = (egui::vec2(8.0, 5.0), egui::vec2(7.0, 2.0));
        (visuals.panel_fill, visuals.extreme_bg_color, visuals.weak_text_color) = (PANEL, WELL, Some(FAINT));
        (visuals.selection.bg_fill, visuals.selection.stroke.color) = (Color32::from_rgb(46, 98, 166), TEXT);
        spacing.scroll = egui::style::ScrollStyle::solid();
        visuals.slider_trailing_fill = true;
        visuals.widgets.noninteractive.fg_stroke.color = TEXT;
        let idle = &mut visuals.widgets.inactive;
        (idle.fg_stroke.color, idle.bg_fill, idle.weak_bg_fill) = (TEXT, RAISED, RAISED);
        style.interaction.selectable_labels = false;
    });
}

pub(super) fn panel() -> Frame {
    Frame::new().fill(PANEL).inner_margin(8)
}

pub(super) fn heading(text: &str) -> RichText {
    RichText::new(text.to_uppercase()).size(11.0).extra_letter_spacing(1.0).color(FAINT)
}

/// A heading, and then `body` with a gap beneath it.
pub(super) fn section(ui: &mut Ui, title: &str, body: impl FnOnce(&mut Ui)) {
    ui.label(heading(title));
    body(ui);
    ui.add_space(10.0);
}

/// A row with a name in a column of its own, and a slider's room beside it.
pub(super) fn named_row(ui: &mut Ui, name: &str, control: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        let size = egui::vec2(0.3 * ui.available_width(), ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.set_min_size(size);
            ui.add(egui::Label::new(name).truncate());
        });
        fit_slider(ui);
        control(ui);
    });
}

/// Has a slider and its number fill the rest of the row.
pub(super) fn fit_slider(ui: &mut Ui) {
    ui.spacing_mut().slider_width = (ui.available_width() - 64.0).max(20.0);
}

pub(super) fn small_text(painter: &Painter, at: Pos2, anchor: Align2, text: &str, color: Color32) -> egui::Rect {
    painter.text(at, anchor, text, FontId::proportional(12.0), color)
}

/// One line of text, cut short with an ellipsis at `width`.
pub(super) fn elided(painter: &Painter, text: &str, font: FontId, color: Color32, width: f32) -> Arc<Galley> {
    let job = LayoutJob::simple_singleline(text.into(), font, color);
    painter.layout_job(LayoutJob { wrap: TextWrapping::truncate_at_width(width), ..job })
}

/// A slider for which a number past its ends can be typed.
pub(super) fn number_slider(value: &mut f32, range: RangeInclusive<f32>) -> egui::Slider<'_> {
    // Unlike fixed decimals, a formatter leaves the value as it is.
    egui::Slider::new(value, range).clamping(egui::SliderClamping::Never).custom_formatter(|it, _| format!("{it:.2}"))
}

/// How many times nearer the wheel or a pinch asks to be, over this widget.
pub(super) fn wheel_zoom(ui: &Ui, response: &egui::Response) -> f32 {
    let asked = ui.input(|input| input.zoom_delta() * (0.003 * input.smooth_scroll_delta.y).exp());
    if response.contains_pointer() { asked } else { 1.0 }
}
