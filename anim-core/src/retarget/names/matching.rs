use std::collections::BTreeMap;

use super::words::{Side, is_number, plain, swap_sides, words};
use super::{Humanoid, Role};
use crate::{Curve, Joint, Skeleton};

/// For each joint of `model`, the joint of `motion` with its name. `renamed` are pairs that are settled already.
///
/// Names are compared exactly, then plainly, then without the rig's own prefix. Repeated names go by their parents.
pub(crate) fn match_joints(motion: &Skeleton, model: &Skeleton, renamed: &[(Joint, Joint)]) -> Vec<Option<Joint>> {
    pair_joints(motion, model, renamed, &[exact_names, plain_names, without_prefix])
}

/// How each joint of a skeleton is spelt.
pub(super) type Spelling = fn(&Skeleton) -> Vec<String>;

/// [`match_joints`] by each of `spellings` in turn, of which there is at least one.
pub(super) fn pair_joints(
    motion: &Skeleton,
    model: &Skeleton,
    renamed: &[(Joint, Joint)],
    spellings: &[Spelling],
) -> Vec<Option<Joint>> {
    let mut pairs = Pairs { drivers: vec![None; model.joints().len()], driven: vec![None; motion.joints().len()] };
    renamed.iter().for_each(|&(from, to)| pairs.insert(from, to));
    let [from_names, to_names] = [motion, model].map(|it| Vec::from_iter(spellings.iter().map(|spell| spell(it))));
    for (from_names, to_names) in from_names.iter().zip(&to_names) {
        let from = grouped(motion.joints().filter(|joint| pairs.driven[joint.index()].is_none()), |joint| {
            from_names[joint.index()].as_str()
        });
        let to = grouped(model.joints().filter(|joint| pairs.drivers[joint.index()].is_none()), |joint| {
            to_names[joint.index()].as_str()
        });
        for (name, from) in from.iter().filter(|(name, _)| !name.is_empty()) {
            if let (&[from], Some(&[to])) = (&from[..], to.get(name).map(Vec::as_slice)) {
                pairs.insert(from, to);
            }
        }
    }

    let [from_names, to_names] = [&from_names, &to_names].map(|names| &names[spellings.len() - 1]);
    let from_key = |joint: Joint| (motion.parent(joint), from_names[joint.index()].as_str());
    let from = grouped(motion.joints().filter(|joint| pairs.driven[joint.index()].is_none()), from_key);
    let to_key = |joint: Joint| (model.parent(joint), to_names[joint.index()].as_str());
    let to = grouped(model.joints().filter(|joint| pairs.drivers[joint.index()].is_none()), to_key);
    // The groups are in the order of their parents, so a parent is paired before its children.
    for ((parent, name), from) in from {
        let parent = parent.map_or(Some(None), |parent| pairs.driven[parent.index()].map(Some));
        if let Some(to) = parent.and_then(|parent| to.get(&(parent, name))).filter(|to| to.len() == from.len()) {
            from.iter().zip(to).for_each(|(&from, &to)| pairs.insert(from, to));
        }
    }
    pairs.drivers
}

struct Pairs {
    drivers: Vec<Option<Joint>>,
    driven: Vec<Option<Joint>>,
}

impl Pairs {
    fn insert(&mut self, from: Joint, to: Joint) {
        (self.drivers[to.index()], self.driven[from.index()]) = (Some(from), Some(to));
    }
}

/// For each curve of `model`, the curve of `motion` that has its name once `rename` has changed it.
///
/// Several meshes can have a morph target of one name. They pair up in order, and any left over share the last.
pub(crate) fn match_curves(motion: &Skeleton, model: &Skeleton, rename: impl Fn(&str) -> String) -> Vec<Option<Curve>> {
    let mut drivers = vec![None; model.curves().len()];
    for spelling in [str::to_owned as fn(&str) -> String, plain] {
        let from = grouped(motion.curves(), |curve| spelling(&rename(motion.curve_name(curve))));
        for (name, to) in grouped(model.curves(), |curve| spelling(model.curve_name(curve))) {
            let Some(from) = from.get(&name) else { continue };
            for (place, curve) in to.iter().enumerate() {
                drivers[curve.index()].get_or_insert(from[place.min(from.len() - 1)]);
            }
        }
    }
    drivers
}

/// For each joint, its twin on the other side, or itself if it is on the centre line.
///
/// A joint that hangs from only one side, such as a sword, has none.
pub(crate) fn counterparts(skeleton: &Skeleton) -> Vec<Option<Joint>> {
    let mut twins = vec![None; skeleton.joints().len()];
    let by_name = grouped(skeleton.joints(), |joint| plain(skeleton.joint_name(joint)));
    for joints in by_name.values() {
        let opposite = by_name.get(&plain(&swap_sides(skeleton.joint_name(joints[0]))));
        for (&joint, &twin) in joints.iter().zip(opposite.into_iter().flatten()).filter(|(joint, twin)| joint != twin) {
            twins[joint.index()] = Some(twin);
        }
    }
    let humanoid = Humanoid::recognize(skeleton);
    for role in Role::limb(Side::Left).zip(Role::limb(Side::Right)) {
        for (&left, &right) in humanoid.chain(role.0).iter().zip(humanoid.chain(role.1)) {
            (twins[left.index()], twins[right.index()]) = (Some(right), Some(left));
        }
    }
    for joint in skeleton.joints() {
        if skeleton.parent(joint).is_none_or(|parent| twins[parent.index()] == Some(parent)) {
            twins[joint.index()].get_or_insert(joint);
        }
    }
    twins
}

pub(super) fn exact_names(skeleton: &Skeleton) -> Vec<String> {
    skeleton.names.to_vec()
}

pub(super) fn plain_names(skeleton: &Skeleton) -> Vec<String> {
    skeleton.names.iter().map(|name| plain(name)).collect()
}

/// Plain names without the word that most of them start with, such as `mixamorig`, `DEF` or `Bip01`.
fn without_prefix(skeleton: &Skeleton) -> Vec<String> {
    let names: Vec<_> = skeleton.names.iter().map(|name| words(name)).collect();
    let firsts = grouped(names.iter().filter_map(|words| words.first()), |word| word);
    let is_prefix = |word: &String| {
        word == "mixamorig" || (Side::named(word).is_none() && firsts[word].len() > (names.len() / 2).max(1))
    };
    let strip = |words: &Vec<String>| {
        let rest = words.iter().skip(1).position(|word| !is_number(word)).filter(|_| is_prefix(&words[0]));
        words[rest.map_or(0, |numbers| numbers + 1)..].concat()
    };
    names.iter().map(strip).collect()
}

fn grouped<T: Copy, K: Ord>(items: impl Iterator<Item = T>, key: impl Fn(T) -> K) -> BTreeMap<K, Vec<T>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    items.for_each(|item| groups.entry(key(item)).or_default().push(item));
    groups
}
