//! Lines and names over the picture: joints, the bounds and the root's path.

use std::sync::Arc;

use anim_graph::glam::{Mat4, Vec3, Vec4};
use anim_graph::{Joint, Motion};
use eframe::egui::*;

use super::theme;
use super::viewport::Toggles;
use crate::render::Camera;
use crate::viewer::state::Show;

const BOUNDS: Color32 = Color32::from_rgb(20, 90, 200);
const PATH: Color32 = Color32::from_rgb(214, 40, 110);
/// How near the pointer must be to a joint, in points, to name it.
const HOVER_REACH: f32 = 12.0;
/// The most names at once, which is more than can be read.
const NAME_LIMIT: usize = 300;

pub(super) struct Overlay<'a> {
    painter: &'a Painter,
    area: Rect,
    to_clip: Mat4,
    show: &'a Show,
}

impl<'a> Overlay<'a> {
    pub(super) fn new(painter: &'a Painter, area: Rect, camera: Camera, show: &'a Show) -> Self {
        Self { painter, area, to_clip: camera.to_clip(area.aspect_ratio()), show }
    }

    pub(super) fn draw(&self, toggles: &Toggles, pointer: Option<Pos2>) {
        if toggles.path {
            self.path();
        }
        if toggles.bounds {
            self.bounds();
        }
        let (joints, to_world) = (self.show.linkage.joints(), self.show.to_world());
        let place = |joint: Joint| self.point(to_world.transform_point(self.show.joints[joint.index()].translation()));
        let joints: Vec<_> = joints.filter_map(|joint| Some((joint, place(joint)?))).collect();
        if toggles.names {
            self.names(&joints);
        }
        if let Some(pointer) = pointer.filter(|_| toggles.skeleton || toggles.names) {
            self.name_nearest(&joints, pointer);
        }
        self.caption();
    }

    /// Where the root goes, and beneath that its track on the ground.
    fn path(&self) {
        let to_world = self.show.stand.to_world(Motion::NONE);
        let points: Vec<_> = self.show.player.path().into_iter().map(|it| to_world.transform_point(it)).collect();
        for pair in points.windows(2) {
            self.line([pair[0].with_y(0.0), pair[1].with_y(0.0)], Stroke::new(1.5, PATH.gamma_multiply(0.4)));
            self.line([pair[0], pair[1]], Stroke::new(2.0, PATH));
        }
    }

    fn bounds(&self) {
        let (bounds, to_world) = (self.show.bounds, self.show.to_world());
        for corner in bounds.corners() {
            for axis in (0..3).filter(|&axis| corner[axis] < bounds.max[axis]) {
                let mut end = corner;
                end[axis] = bounds.max[axis];
                self.line([corner, end].map(|it| to_world.transform_point(it)), Stroke::new(1.2, BOUNDS));
            }
        }
    }

    /// Parents first, on the side away from the middle, and leaving out any that would cover another.
    fn names(&self, joints: &[(Joint, Pos2)]) {
        let middle = joints.iter().map(|(_, at)| at.x).sum::<f32>() / joints.len() as f32;
        let mut taken: Vec<Rect> = Vec::new();
        for &(joint, at) in joints.iter().take(NAME_LIMIT) {
            let text = self.text(self.name(joint));
            let [left, right] = [(Align2::RIGHT_CENTER, -8.0), (Align2::LEFT_CENTER, 8.0)]
                .map(|(anchor, gap)| anchor.anchor_size(at + vec2(gap, 0.0), text.size()));
            let sides = if at.x < middle { [left, right] } else { [right, left] };
            if let Some(rect) = sides.into_iter().find(|side| !taken.iter().any(|it| it.intersects(*side))) {
                taken.push(rect.expand2(vec2(5.0, 0.0)));
                self.tag(rect, text, theme::WELL.gamma_multiply(0.7));
            }
        }
    }

    fn name_nearest(&self, joints: &[(Joint, Pos2)], pointer: Pos2) {
        let nearest = joints.iter().min_by(|a, b| a.1.distance(pointer).total_cmp(&b.1.distance(pointer)));
        if let Some(&(joint, at)) = nearest.filter(|(_, at)| at.distance(pointer) < HOVER_REACH) {
            let text = self.text(self.name(joint));
            self.painter.circle_stroke(at, 6.0, (2.0, Color32::WHITE));
            self.tag(Align2::CENTER_BOTTOM.anchor_size(at - vec2(0.0, 10.0), text.size()), text, BOUNDS);
        }
    }

    /// The size of the ground's squares, and how to move the camera.
    fn caption(&self) {
        let (square, unit) = (self.show.stand.square(), self.show.document.model.coordinates().unit);
        let side =
            unit.map_or(format!("{square} units"), |it| format!("{} m", (f64::from(square) * it.metres()) as f32));
        let hints = format!("Squares of {side} · Drag to orbit, right-drag to pan, F to reset");
        let (text, corner) = (self.text(hints), self.area.left_bottom() + vec2(9.0, -6.0));
        self.tag(Align2::LEFT_BOTTOM.anchor_size(corner, text.size()), text, theme::WELL.gamma_multiply(0.5));
    }

    fn name(&self, joint: Joint) -> String {
        let skeleton = self.show.document.model.skeleton();
        match skeleton.joint_name(joint) {
            "" => format!("node {}", skeleton.source(joint)),
            name => name.into(),
        }
    }

    fn text(&self, text: String) -> Arc<Galley> {
        self.painter.layout_no_wrap(text, FontId::proportional(11.5), Color32::WHITE)
    }

    fn tag(&self, rect: Rect, text: Arc<Galley>, fill: Color32) {
        self.painter.rect_filled(rect.expand2(vec2(3.0, 0.0)), 3.0, fill);
        self.painter.galley(rect.min, text, Color32::WHITE);
    }

    /// The part of a line in the world that is in front of the camera.
    fn line(&self, ends: [Vec3; 2], stroke: Stroke) {
        let [from, to] = ends.map(|end| self.to_clip * end.extend(1.0));
        if from.z >= 0.0 || to.z >= 0.0 {
            let cut = |end: Vec4| if end.z >= 0.0 { end } else { from.lerp(to, from.z / (from.z - to.z)) };
            self.painter.line_segment([from, to].map(|end| self.on_screen(cut(end))), stroke);
        }
    }

    /// Where a point of the world is, if it is in the picture.
    fn point(&self, point: Vec3) -> Option<Pos2> {
        let clip = self.to_clip * point.extend(1.0);
        Some(self.on_screen(clip)).filter(|&at| clip.z >= 0.0 && self.area.contains(at))
    }

    fn on_screen(&self, clip: Vec4) -> Pos2 {
        self.area.center() + 0.5 * self.area.size() * vec2(clip.x, -clip.y) / clip.w
    }
}
