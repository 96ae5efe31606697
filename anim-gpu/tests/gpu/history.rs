//! Motion vectors: last frame's palette belongs to the rendered frame and to the character.

use anim_gpu::{GpuContext, GpuPart, Palettes, Piece};
use anim_graph::{Crowd, Visibility};

use crate::devices::{self, WITH_HISTORY};
use crate::probe::Probe;
use crate::rigs::{Rig, set_pose};

/// Measures how far the dot at index 0 has moved since the last frame.
pub(crate) struct Motion {
    probe: Probe,
    part: GpuPart,
}

impl Motion {
    pub(crate) fn new(gpu: &GpuContext, rig: &Rig) -> Self {
        let body = "let before = anim_mesh_skin(anim_previous(palette), vertex).position;
                    return AnimVertex(anim_mesh_skin(palette, vertex).position - before, vec3f(), vec4f());";
        Self { probe: Probe::new(gpu, body), part: GpuPart::upload(gpu, &rig.parts, &rig.skins).unwrap().remove(0) }
    }

    /// The tests move the dot as far by its morph target as by its joint.
    pub(crate) fn of(&self, piece: &Piece) -> f32 {
        let motion = self.probe.read(piece, &self.part, &[0])[0].position;
        assert_eq!(motion.x, motion.y, "the joint and the morph weight have different histories");
        motion.x
    }
}

#[test]
#[ignore = "needs a GPU"]
fn p38_motion_is_right_on_a_first_frame_a_skipped_update_a_teleport_and_a_reused_index() {
    let rig = Rig::dot(2);
    let (graph, handle) = rig.graph(&rig.at(5.0, 5.0));
    for gpu in devices::both(WITH_HISTORY) {
        let (motion, mut palettes, mut crowd) = (Motion::new(&gpu, &rig), Palettes::new(&gpu), Crowd::new());
        let [id, _] = [(); 2].map(|()| crowd.spawn(graph.clone()));
        let put = |crowd: &mut Crowd, id, at| set_pose(&mut crowd[id], handle, rig.skeleton(), &rig.at(at, at));
        let mut frame = |crowd: &mut Crowd| {
            crowd.evaluate();
            palettes.upload(crowd).unwrap();
            palettes.amend(crowd).unwrap();
            motion.of(palettes.pieces().next().unwrap().1)
        };
        let mut found = vec![frame(&mut crowd)];
        put(&mut crowd, id, 6.0);
        found.extend([frame(&mut crowd), frame(&mut crowd)]);
        put(&mut crowd, id, 9.0);
        found.push(frame(&mut crowd));
        put(&mut crowd, id, 100.0);
        crowd[id].teleport();
        found.push(frame(&mut crowd));
        crowd.despawn(id).unwrap();
        let id = crowd.spawn(graph.clone());
        found.push(frame(&mut crowd));
        assert_eq!(found, [0.0, 1.0, 0.0, 3.0, 0.0, 0.0]);

        crowd[id].set_visibility(Visibility::Hidden);
        put(&mut crowd, id, 50.0);
        assert_eq!(frame(&mut crowd), 0.0);
        crowd[id].set_visibility(Visibility::Visible);
        assert_eq!(frame(&mut crowd), 0.0, "it was not in the frame before");
        put(&mut crowd, id, 52.0);
        assert_eq!(frame(&mut crowd), 2.0);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn amending_a_frame_keeps_its_past() {
    let rig = Rig::dot(2);
    let (graph, handle) = rig.graph(&rig.at(1.0, 1.0));
    for gpu in devices::both(WITH_HISTORY) {
        let (motion, mut palettes, mut crowd) = (Motion::new(&gpu, &rig), Palettes::new(&gpu), Crowd::new());
        let id = crowd.spawn(graph.clone());
        let (upload, amend): (fn(&mut Palettes, &mut Crowd) -> _, _) =
            (Palettes::upload, Palettes::amend as fn(&mut Palettes, &mut Crowd) -> _);
        for (send, at, expected) in
            [(upload, 1.0, 0.0), (amend, 2.0, 0.0), (upload, 4.0, 2.0), (amend, 7.0, 5.0), (upload, 8.0, 1.0)]
        {
            set_pose(&mut crowd[id], handle, rig.skeleton(), &rig.at(at, at));
            send(&mut palettes, &mut crowd).unwrap();
            assert_eq!(motion.of(palettes.pieces().next().unwrap().1), expected, "at {at}");
        }
    }
}
