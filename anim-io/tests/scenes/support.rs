//! Loading, posing and comparing.

use anim_core::{ContentId, IntoTicks, Kernels, Model, Pose};
use glam::Vec3;

#[track_caller]
pub(crate) fn load(bytes: impl AsRef<[u8]>) -> Model {
    anim_io::load_bytes(bytes.as_ref()).map_err(|error| error.to_string()).unwrap()
}

#[track_caller]
pub(crate) fn assert_refused(bytes: impl AsRef<[u8]>, words: &[&str]) {
    let error = anim_io::load_bytes(bytes.as_ref()).map(drop).expect_err("the file should be refused").to_string();
    assert!(words.iter().all(|words| error.contains(words)), "{error}");
}

/// A model in one pose.
pub(crate) struct Still<'a>(&'a Model, pub(crate) Pose);

impl<'a> Still<'a> {
    pub(crate) fn at_rest(model: &'a Model) -> Self {
        Self(model, model.skeleton().rest().clone())
    }

    pub(crate) fn of(model: &'a Model, clip: usize, seconds: f64) -> Self {
        let mut still = Self::at_rest(model);
        Kernels::detect().sample(&model.clips()[clip], seconds.into_ticks().unwrap(), &mut still.1);
        still
    }

    pub(crate) fn vertices(&self) -> Vec<Vec3> {
        self.0.posed_parts(&self.1).flatten().map(|vertex| vertex.position).collect()
    }

    #[track_caller]
    pub(crate) fn assert_joint(&self, name: &str, expected: [f32; 3]) {
        let matrices = self.0.skeleton().model_matrices(&self.1);
        assert_close(&[matrices[self.0.joint(name).unwrap().index()].translation()], &[expected]);
    }

    #[track_caller]
    pub(crate) fn assert_vertices(&self, expected: &[[f32; 3]]) {
        assert_close(&self.vertices(), expected);
    }
}

#[track_caller]
pub(crate) fn assert_close(found: &[Vec3], expected: &[[f32; 3]]) {
    let is_close = |(found, &expected): (&Vec3, &[f32; 3])| found.distance(expected.into()) < 2e-3;
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(is_close), "{found:?} is not {expected:?}");
}

/// Equal for models with equal content.
pub(crate) fn ids(model: &Model) -> Vec<ContentId> {
    let mut ids = vec![model.skeleton().id()];
    ids.extend(model.skins().iter().map(|skin| skin.id()));
    ids.extend(model.clips().iter().map(|clip| clip.id()));
    ids
}

/// The area of the triangles that face +Z, and of those that face away.
pub(crate) fn area_towards_z(model: &Model) -> [f32; 2] {
    let areas = model.parts().iter().map(|part| part.mesh.data()).flat_map(|mesh| {
        let corners = mesh.triangles.iter().map(|triangle| triangle.map(|vertex| mesh.positions[vertex as usize]));
        corners.map(|[a, b, c]| (b - a).cross(c - a).z / 2.0)
    });
    areas.fold([0.0; 2], |[towards, away], area| [towards + area.max(0.0), away - area.min(0.0)])
}
