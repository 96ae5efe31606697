//! A clip's settings and markers: in Trial's extension where it has words for them, and otherwise in ours.

use anim_core::{
    Clip, ClipError, ClipSet, ClipSettings, Datum, Marker, Playback, PoseKind, RawClip, RawModel, Tolerance,
};
use serde_json::{Value, json};

use super::{Draft, Nodes};
use crate::gltf::schema::{OURS, TRIAL};

/// A file whose clips lead nowhere would not load. Baking finds that, and needs no keys to do so.
pub(super) fn check_successions(model: &RawModel) -> Result<(), ClipError> {
    if model.clips.iter().all(|clip| clip.settings.next.is_none()) {
        return Ok(());
    }
    let tolerance = Tolerance::for_skeleton(&model.skeleton);
    let keyless = model.clips.iter().map(|clip| {
        let (name, settings) = (clip.name.clone(), clip.settings.clone());
        Clip::bake(&RawClip { name, settings, kind: clip.kind, duration: clip.end(), ..RawClip::default() }, &tolerance)
    });
    ClipSet::new(&model.skeleton, keyless.collect::<Result<Vec<_>, _>>()?).map(drop)
}

/// Adds to `animation` whatever is not the default.
pub(super) fn write(draft: &mut Draft, clip: &RawClip, nodes: &Nodes<'_>, animation: &mut Value) {
    let ClipSettings {
        playback,
        loop_start,
        next,
        is_blocking,
        blend_duration,
        root_motion,
        root_axes,
        ground_velocity,
        velocity_scale,
    } = &clip.settings;
    let (usual, is_additive) = (ClipSettings::DEFAULT, clip.kind == PoseKind::Additive);
    let mut set = |extension, key: &str, value: Option<Value>| {
        value.into_iter().for_each(|value| animation["extensions"][draft.extension(extension)][key] = value);
    };
    set(TRIAL, "type", is_blocking.then(|| json!(if root_motion.is_some() { "PHYSICAL" } else { "BLOCKING" })));
    set(TRIAL, "loop", (*playback == Playback::Once).then_some(json!(false)));
    set(TRIAL, "next", next.as_ref().map(|next| json!(next)));
    set(TRIAL, "blendDuration", (*blend_duration != usual.blend_duration).then(|| json!(blend_duration.seconds())));
    set(TRIAL, "velocityScale", (*velocity_scale != usual.velocity_scale).then(|| json!(velocity_scale)));
    set(TRIAL, "effects", (!clip.markers.is_empty()).then(|| clip.markers.iter().map(effect).collect()));
    set(OURS, "pingPong", (*playback == Playback::PingPong).then_some(json!(true)));
    set(OURS, "loopStart", (*loop_start != usual.loop_start).then(|| json!(loop_start.seconds())));
    set(OURS, "rootMotion", root_motion.map(|joint| json!(nodes.of(joint))));
    let axes =
        || json!({"along": <[bool; 3]>::from(root_axes.along), "yaw": root_axes.yaw.map(|axis| axis.to_string())});
    set(OURS, "rootAxes", (*root_axes != usual.root_axes).then(axes));
    set(OURS, "groundVelocity", (*ground_velocity != usual.ground_velocity).then(|| json!(ground_velocity.to_array())));
    set(OURS, "additive", is_additive.then_some(json!(true)));
    if is_additive {
        draft.warn(format!("clip `{}` is additive, and other programs will play it as whole poses", clip.name));
    }
}

fn effect(marker: &Marker) -> Value {
    let mut effect = json!({"effect": marker.name, "start": marker.start.seconds()});
    if marker.is_range() {
        effect["end"] = marker.end.seconds().into();
    }
    for (key, datum) in &marker.payload {
        effect["extras"][key] = match datum {
            Datum::Flag(flag) => json!(flag),
            Datum::Number(number) => json!(number),
            Datum::Text(text) => json!(text),
        };
    }
    effect
}
