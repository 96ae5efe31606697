//! Writes a model as a GLB, reads it again, and compares the two where a player would see a difference.

use std::path::{Path, PathBuf};

use anim_core::{Coordinates, Kernels, Model, Part, Pose, RawModel, Ticks, Tolerance};
use anim_io::{Loader, Savable};

/// The model as it comes back, and the warnings of writing it. `.ci/run` shows the files to Khronos's validator.
pub(crate) fn round_trip<'a>(name: &str, model: impl Into<Savable<'a>>) -> (RawModel, Vec<String>) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("exported");
    std::fs::create_dir_all(&folder).unwrap();
    let path = folder.join(format!("{name}.glb"));
    let warnings = anim_io::save(model, &path).unwrap_or_else(|error| panic!("{error}"));
    (Loader::default().read(&path).unwrap_or_else(|error| panic!("{error}")), warnings)
}

/// Every joint and vertex must be within the default tolerance in each clip, and every curve within 0.001.
pub(crate) fn assert_moves_alike(name: &str, old: RawModel, new: RawModel) {
    // Baked finely, so that what is measured is the file.
    let old = old.converted(Coordinates::METRES_Y_UP).unwrap();
    let [old, new] = [old, new].map(|raw| Model::with_tolerance(raw, Tolerance::DEFAULT_FRACTION / 10.0).unwrap());
    let comparison = Comparison::new(&old, &new);
    comparison.check(old.skeleton().rest(), new.skeleton().rest(), &format!("{name} at rest"));
    assert_eq!(old.clips().len(), new.clips().len(), "{name}");
    // A clip can end on a jump, and single precision can move its end a little.
    let samples = if old.clips().len() > 10 { 2 } else { 16 };
    for (old, new) in old.clips().iter().zip(new.clips()) {
        assert_eq!((old.name(), old.kind()), (new.name(), new.kind()), "{name}");
        assert!((old.duration() - new.duration()).seconds().abs() <= 2e-7 * old.duration().seconds(), "{name}");
        let inside = (0..samples).map(|step| old.duration().scaled((step as f32 + 0.371) / samples as f32));
        for time in inside.chain([Ticks::ZERO, old.duration().max(new.duration())]) {
            let [before, after] = [old, new].map(|clip| {
                let mut pose = Pose::default();
                Kernels::detect().sample(clip, time, &mut pose);
                pose
            });
            comparison.check(&before, &after, &format!("{name}, `{}` at {time}", old.name()));
        }
    }
}

/// Two models, and where the new has each joint, part and curve of the old.
struct Comparison<'a> {
    old: &'a Model,
    new: &'a Model,
    joints: Vec<usize>,
    parts: Vec<usize>,
    curves: Vec<(usize, usize)>,
}

impl<'a> Comparison<'a> {
    fn new(old: &'a Model, new: &'a Model) -> Self {
        let (before, after) = (old.skeleton(), new.skeleton());
        let mut sources: Vec<_> = before.joints().map(|joint| before.source(joint)).collect();
        sources.sort_unstable();
        let node = |joint| after.joint_from_source(sources.binary_search(&before.source(joint)).unwrap() as u32);
        let joints: Vec<_> = before.joints().map(|joint| node(joint).unwrap()).collect();
        assert!(before.joints().zip(&joints).all(|(old, &new)| before.joint_name(old) == after.joint_name(new)));

        let mut unmatched: Vec<_> = new.parts().iter().enumerate().collect();
        let mut find = |old: &Part| {
            let is_added = |new: &Part| after.source(new.node) as usize >= joints.len();
            let holder = |new: &Part| if is_added(new) { after.parent(new.node) } else { Some(new.node) };
            let is_same = |(_, new): &(_, &Part)| {
                let (a, b) = (old.mesh.data(), new.mesh.data());
                holder(new) == node(old.node) && a.positions == b.positions && a.triangles == b.triangles
            };
            unmatched.remove(unmatched.iter().position(is_same).expect("a part was lost")).0
        };
        let parts: Vec<_> = old.parts().iter().map(&mut find).collect();
        assert!(unmatched.is_empty());

        let morphs = old.parts().iter().zip(&parts).flat_map(|(old, &at)| old.morphs().zip(new.parts()[at].morphs()));
        let mut curves: Vec<_> = morphs.collect();
        let others: Vec<_> = before.curves().filter(|it| curves.iter().all(|&(old, _)| old != it.index())).collect();
        curves.extend(others.iter().map(|it| it.index()).zip(after.curves().len() - others.len()..));
        let name = |model: &'a Model, index| model.skeleton().curve_name(model.skeleton().curves().nth(index).unwrap());
        assert!(curves.iter().all(|&(before, after)| name(old, before) == name(new, after)));
        Self { old, new, joints: joints.iter().map(|joint| joint.index()).collect(), parts, curves }
    }

    fn check(&self, before: &Pose, after: &Pose, when: &str) {
        let tolerance = 10.0 * self.old.tolerance().distance();
        let (old, new) = (self.old.skeleton().model_matrices(before), self.new.skeleton().model_matrices(after));
        for (old, &joint) in old.iter().zip(&self.joints) {
            let error = old.translation().distance(new[joint].translation());
            assert!(error <= tolerance, "{when}: joint {joint} is off by {error}, past {tolerance}");
        }
        let new: Vec<_> = self.new.posed_parts(after).collect();
        for (old, &part) in self.old.posed_parts(before).zip(&self.parts) {
            let errors = old.iter().zip(&new[part]).map(|(old, new)| old.position.distance(new.position));
            let error = errors.fold(0.0, f32::max);
            assert!(error <= tolerance, "{when}: part {part} is off by {error}, past {tolerance}");
        }
        for &(old, new) in &self.curves {
            let (old, new) = (before.curves()[old], after.curves()[new]);
            assert!((old - new).abs() <= 1e-3, "{when}: a curve is {new}, not {old}");
        }
    }
}

fn models_under(path: PathBuf) -> Vec<PathBuf> {
    if path.is_dir() {
        return std::fs::read_dir(path).unwrap().flat_map(|entry| models_under(entry.unwrap().path())).collect();
    }
    let is_model = |format| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(format));
    FORMATS.iter().any(is_model).then_some(path).into_iter().collect()
}

const FORMATS: &[&str] = &[
    "gltf",
    "glb",
    #[cfg(feature = "bvh")]
    "bvh",
    #[cfg(feature = "collada")]
    "dae",
    #[cfg(feature = "fbx")]
    "fbx",
    #[cfg(feature = "md3")]
    "md3",
];

#[test]
#[ignore = "needs ../shared/corpus"]
fn every_corpus_file_survives_conversion_to_glb() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus");
    let paths = models_under(corpus.clone());
    assert!(!paths.is_empty(), "the corpus is missing");
    for path in paths {
        let name = path.strip_prefix(&corpus).unwrap().to_str().unwrap().replace(['/', '\\'], "-");
        let old = Loader::default().read(&path).unwrap_or_else(|error| panic!("{error}"));
        let (new, _) = round_trip(&name, &old);
        assert_moves_alike(&name, old, new);
    }
}
