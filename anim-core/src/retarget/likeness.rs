//! Whether two skeletons are one rig, and in what ways their files differ.

use glam::{DMat3, DVec3};

use super::body::Leg;
use super::landmarks;
use super::posture::Posture;
use crate::{Joint, JointMap, Rig, Transform};

/// The cosine of the most that a bone of one rig can differ between two characters.
const SAME_DIRECTION: f64 = 0.95;
/// The share of the bones, by length, that can be exceptions.
const EXCEPTIONS: f64 = 0.1;
const SAME_LENGTH: f64 = 0.01;

/// How a motion's numbers become a model's.
pub(super) struct Likeness {
    /// From the motion's directions to the model's.
    pub(super) turn: DMat3,
    /// From the motion's lengths to the model's.
    pub(super) ratio: f64,
    /// From each joint's own axes in the motion to those in the model.
    pub(super) joint_axes: DMat3,
    /// Whether local rotations mean the same in both, given those.
    pub(super) is_one_rig: bool,
    pub(super) has_same_proportions: bool,
    /// A file of tracks alone can name its joints and not place them.
    pub(super) has_rest: bool,
    /// The model's joint that travels.
    pub(super) hips: Option<Joint>,
}

/// One offset from a parent, in both skeletons.
struct Bone {
    /// In the parent's axes.
    directions: [DVec3; 2],
    /// In model space.
    lengths: [f64; 2],
    /// Where limbs leave a fork differs from one character to the next.
    is_in_limb: bool,
}

impl Likeness {
    pub(super) fn new(motion: Rig<'_>, model: Rig<'_>, map: &JointMap) -> Self {
        let rests = [motion, model].map(|rig| Posture::at_rest(rig.skeleton));
        let humanoid = landmarks::humanoid(map);
        let legs = Leg::all(model, &humanoid, map);
        let hips = landmarks::hips(map, &humanoid, &legs);
        let bones = bones(&rests, map, hips.map(|(_, hips)| hips));

        let declared = motion.turn_to(&model);
        let agreement =
            bones.iter().map(|Bone { directions: [from, to], lengths, .. }| outer(*to, *from) * lengths[1]).sum();
        let joint_axes = nearest_quarter_turns(agreement, declared);
        let fits = |bone: &Bone| {
            (joint_axes * bone.directions[0]).dot(bone.directions[1])
                > if bone.is_in_limb { SAME_DIRECTION } else { 0.5 }
        };
        let is_one_rig = mostly(&bones, fits) && has_same_tree(map);

        let observed =
            hips.map_or(DMat3::IDENTITY, |(from, to)| rests[1][to].axes * joint_axes * rests[0][from].axes.transpose());
        let square = nearest_quarter_turns(observed, None);
        let has_rest = map.pairs().any(|(from, _)| rests[0].locals[from.index()] != Transform::IDENTITY);
        // Files often claim the wrong axis for up. Rest poses that are exact quarter turns apart are believed instead.
        let up = motion.axes.map_or(DVec3::Y, |axes| axes.y_axis);
        let is_refuted =
            |turn: &DMat3| !bones.is_empty() && square.abs_diff_eq(observed, 1e-3) && *turn * up != square * up;
        let turn = declared.filter(|turn| !is_refuted(turn)).unwrap_or(square);

        let (ratio, has_same_proportions) = proportions(&bones, motion.scale_to(&model));
        let leg = legs.first().and_then(|leg| Some(leg.length(&rests[1]) / leg.driver(map)?.length(&rests[0])));
        let ratio = leg.filter(|_| !has_same_proportions).unwrap_or(ratio);
        Self { turn, ratio, joint_axes, is_one_rig, has_same_proportions, has_rest, hips: hips.map(|(_, hips)| hips) }
    }

    pub(super) fn changes_nothing(&self) -> bool {
        self.ratio == 1.0 && self.turn == DMat3::IDENTITY
    }
}

/// Those that have a length in both, apart from the offsets down to the hips, which are a position and not a shape.
fn bones(rests: &[Posture<'_>; 2], map: &JointMap, hips: Option<Joint>) -> Vec<Bone> {
    let trunk = map.model.marked(hips.into_iter().flat_map(|hips| map.model.lineage(hips)));
    let limbs = map.mapped_children();
    let bone = |(from, to): (Joint, Joint)| {
        let parent = map.paired_parent(to).filter(|_| !trunk[to.index()])?;
        let sides = [(&rests[0], from), (&rests[1], to)];
        let directions =
            sides.map(|(rest, joint)| rest.locals[joint.index()].translation.as_dvec3().normalize_or_zero());
        let lengths = sides.map(|(rest, joint)| rest.position(joint).distance(rest.parent(joint).matrix.translation));
        lengths.iter().all(|length| length.is_normal()).then_some(Bone {
            directions,
            lengths,
            is_in_limb: limbs[parent.index()].len() == 1,
        })
    };
    map.pairs().filter_map(bone).collect()
}

fn mostly(bones: &[Bone], holds: impl Fn(&Bone) -> bool) -> bool {
    let exceptions: f64 = bones.iter().filter(|bone| !holds(bone)).map(|bone| bone.lengths[1]).sum();
    exceptions <= EXCEPTIONS * bones.iter().map(|bone| bone.lengths[1]).sum::<f64>()
}

/// Whether the pairs hang from each other in the same way. Either skeleton can have other joints between them.
fn has_same_tree(map: &JointMap) -> bool {
    let driven = map.driven();
    let (from_parents, to_parents) =
        (map.motion.nearest_above(|joint| driven[joint.index()].is_some()), map.mapped_parents());
    map.pairs()
        .all(|(from, to)| to_parents[to.index()].and_then(|parent| map.driver(parent)) == from_parents[from.index()])
}

/// The ratio of lengths, and whether the bones agree with it. Several bones that agree outweigh the `declared` units.
fn proportions(bones: &[Bone], declared: Option<f64>) -> (f64, bool) {
    let ratio = |bone: &Bone| bone.lengths[1] / bone.lengths[0];
    let agree = |with: f64| mostly(bones, |bone| (ratio(bone) / with - 1.0).abs() < SAME_LENGTH);
    let mut ratios: Vec<_> = bones.iter().map(ratio).collect();
    ratios.sort_by(f64::total_cmp);
    let median = ratios
        .get(ratios.len() / 2)
        .copied()
        .filter(|&median| declared.is_none() || (bones.len() > 2 && agree(median)));
    let expected = declared.unwrap_or(1.0);
    let ratio = median.filter(|median| (median / expected - 1.0).abs() > 1e-3).unwrap_or(expected);
    (ratio, agree(ratio))
}

fn outer(left: DVec3, right: DVec3) -> DMat3 {
    DMat3::from_cols(left * right.x, left * right.y, left * right.z)
}

/// The nearest to `matrix` of the 24 rotations that take axes to axes. Close calls go to none, and then to `likely`.
fn nearest_quarter_turns(matrix: DMat3, likely: Option<DMat3>) -> DMat3 {
    let axes = || DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let all =
        axes().flat_map(|x| axes().filter(move |y| y.dot(x) == 0.0).map(move |y| DMat3::from_cols(x, y, x.cross(y))));
    let score = |turn: &DMat3| (0..3).map(|column| turn.col(column).dot(matrix.col(column))).sum::<f64>();
    let best = all.max_by(|a, b| score(a).total_cmp(&score(b))).expect("there are 24");
    let preferred = [Some(DMat3::IDENTITY), likely.filter(|turn| turn.determinant() > 0.0)];
    preferred.into_iter().flatten().find(|turn| score(turn) >= 0.98 * score(&best)).unwrap_or(best)
}
