use anim_core::internal::Sweep;
use anim_core::{AlphaMode, Axis, Bounds, JointMatrix, Playback, Ticks};
use glam::Vec3;

use crate::builder::{assert_corners, load, md3, pose, with_config};

#[test]
fn a_surface_is_decoded_and_faces_the_right_way() {
    let model = anim_io::load_bytes(&md3(1, &[], "")).unwrap();
    let mesh = model.parts()[0].mesh.data();
    assert_eq!(mesh.positions, [Vec3::ZERO, Vec3::Y, Vec3::X]);
    assert!(mesh.normals.iter().zip([Vec3::Z, Vec3::X, Vec3::Y]).all(|(found, axis)| found.distance(axis) < 1e-6));
    assert_eq!(mesh.computed_normals(), [Vec3::Z; 3]);
    let axes = model.coordinates().axes.unwrap();
    assert_eq!((axes.front(), axes.up(), model.warnings().len()), (Axis::X, Axis::Z, 0));
}

#[test]
fn with_no_config_the_frames_are_one_clip() {
    let model = load(&[("gate.md3", &md3(4, &["tag_lamp"], ""))]).unwrap();
    assert_eq!((model.clips()[0].name(), model.clips()[0].duration()), ("gate", Ticks::frames(3, 15)));
    let between = pose(&model, 0, 1.25 / 15.0);
    assert_corners(&model, &between, &[[1.25, 0.0, 0.0]]);
    let tag = model.skeleton().model_matrices(&between)[model.joint("tag_lamp").unwrap().index()];
    assert!(tag.transform_point(Vec3::X).distance(Vec3::new(0.0, 1.0, 11.25)) < 1e-3);
    assert_corners(&model, &pose(&model, 0, 9.0), &[[3.0, 0.0, 0.0]]);
}

#[test]
fn rows_play_forwards_or_backwards_and_loop_their_tails() {
    let model = with_config("10 5 2 10\n10 -5 2 10\n0 3 0 10\n0 3 3 10\n7 0 0 0\n18 4 0 10").unwrap();
    let rows: [(&[f32], _, _); 6] = [
        (&[10.0, 11.0, 12.0, 13.0, 14.0, 13.0], Playback::Loop, 3),
        (&[14.0, 13.0, 12.0, 11.0, 10.0, 11.0], Playback::Loop, 3),
        (&[0.0, 1.0, 2.0], Playback::Once, 0),
        (&[0.0, 1.0, 2.0, 0.0], Playback::Loop, 0),
        (&[7.0], Playback::Once, 0),
        (&[18.0, 19.0, 19.0, 19.0], Playback::Once, 0),
    ];
    for (index, (frames, playback, loop_start)) in rows.into_iter().enumerate() {
        let clip = &model.clips()[index];
        assert_eq!(clip.duration(), Ticks::frames(frames.len() as i32 - 1, 10));
        assert_eq!((clip.settings().playback, clip.settings().loop_start), (playback, Ticks::frames(loop_start, 10)));
        for (key, &frame) in frames.iter().enumerate() {
            let next = frames.get(key + 1).unwrap_or(&frame);
            for (fraction, x) in [(0.0, frame), (0.25, 0.75 * frame + 0.25 * next)] {
                assert_corners(&model, &pose(&model, index, (key as f64 + fraction) / 10.0), &[[x, 0.0, 0.0]]);
            }
        }
    }
    assert_eq!(model.warnings(), ["clip `row 5` asks for frame 20, but `root` has 0 to 19: the nearest is held"]);
}

#[test]
fn a_config_gives_the_same_clips_however_it_was_saved() {
    let config = "sex m\nheadoffset 1 -2 3\nscale 2\n/* two\nrows */ 1 4 0 20 // RUN (fast)\n2 3 3 12.5 // Slow walk\n";
    let ids = |config: &str| with_config(config).unwrap().clips().iter().map(|clip| clip.id()).collect::<Vec<_>>();
    let model = with_config(config).unwrap();
    assert_eq!([0, 1].map(|index| model.clips()[index].name()), ["RUN", "Slow walk"]);
    assert_eq!(model.clips()[1].duration(), Ticks::frames(6, 25));
    assert_eq!(model.warnings(), ["animation.cfg: these settings are left out: `headoffset`, `scale`, `sex`"]);
    for form in [
        config.replace('\n', "\r\n"),
        config.replace('\n', "\r"),
        config.replace('\n', "\n\n \n"),
        config.replace(' ', "\t").replace("w\tw", "w w"),
        format!("\u{feff}{config}"),
        config.replace("headoffset", "HeadOffset").replace("20 // ", "2e1//"),
        config.trim_end().into(),
    ] {
        assert_eq!(ids(&form), ids(config), "{form:?}");
    }
}

#[test]
fn a_skin_file_overrides_the_shader_and_can_hide_a_surface() {
    let bytes = md3(1, &[], "models/beast/Hide.tga");
    let material = |other: (&str, &[u8])| {
        let model = load(&[("beast.md3", &bytes), ("fur.JPG", b"fur"), other]).unwrap();
        (model.parts()[0].material.clone(), model.warnings().concat())
    };
    let image = |other| material(other).0.base_color_texture.unwrap().image.bytes.clone();
    assert_eq!(image(("hide.png", b"hide")), b"hide");
    assert_eq!(image(("beast_default.skin", b"tag_a,\r\nbody, \"models\\fur.tga\"\r\n")), b"fur");
    assert!(material(("hide.tga", b"")).1.ends_with("has their name: `hide`"));
    let (hidden, _) = material(("beast_default.skin", b"body,gfx/null"));
    assert_eq!((hidden.base_color.w, hidden.alpha_mode), (0.0, AlphaMode::Mask { cutoff: 0.5 }));
}

#[test]
fn memory_grows_in_proportion_to_the_frames() {
    let [few, many] = [2000, 8000].map(|frames| {
        let bytes = md3(frames, &["tag"], "");
        allocation_counter::measure(|| drop(anim_io::load_bytes(&bytes).unwrap())).bytes_total
    });
    assert!(many < 5 * few, "{few} bytes, then {many}");
}

#[test]
fn bounds_hold_every_vertex_and_do_not_grow_with_the_frames() {
    let model = load(&[("beast.md3", &md3(100, &[], "")), ("animation.cfg", b"1 99 99 10\n0 -50 7 10")]).unwrap();
    let skin = model.skin(0).unwrap();
    for (index, clip) in model.clips().iter().enumerate() {
        let mut sweep = Sweep::new(model.skeleton());
        sweep.sample(clip, Ticks::ZERO);
        for step in 0..400 {
            let pose = pose(&model, index, f64::from(step) * 0.027);
            let vertices = Bounds::around(model.posed_parts(&pose).flatten().map(|vertex| vertex.position));
            for bounds in [sweep.skin_bounds(skin), skin.bounds(&[JointMatrix::IDENTITY], pose.curves())] {
                // No vertex goes past 100, and the frames' changes sum to 4950.
                assert!(bounds.union(vertices) == bounds && bounds.max.x < 130.0, "{bounds:?}");
            }
        }
    }
}
