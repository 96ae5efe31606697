//! Bringing the clips of other files onto a model.

mod library;
mod naming;
mod pending;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anim_core::internal::{check_renamable, warnings_mut};
use anim_core::{
    Binder, Coordinates, JointMap, Model, RawModel, RetargetError, Rig, Skeleton, UnboundTrack, find_name,
};
pub use library::ClipLibrary;
use pending::Pending;

use crate::content::Content;
use crate::error::{Result, invalid};
use crate::{LoadCause, LoadError, Loader, files, text};

/// Reads a joint map, as [`JointMap::parse`] describes it, from a text file.
pub fn load_joint_map(path: impl AsRef<Path>, motion: &Arc<Skeleton>, model: &Arc<Skeleton>) -> Result<JointMap> {
    let parse = |bytes: Vec<u8>| JointMap::parse(&text::decode(&bytes), motion, model).map_err(invalid);
    files::read(path.as_ref(), None).and_then(parse).map_err(|error| error.in_file(path.as_ref()))
}

/// A [`Loader`]'s options for clips.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sharing {
    pub(crate) files: Vec<PathBuf>,
    pub(crate) renames: Vec<(String, String)>,
    pub(crate) closes_all_seams: bool,
    pub(crate) seams: Vec<String>,
}

/// The model that clips are brought onto.
#[derive(Clone, Copy)]
struct Host<'a> {
    rig: Rig<'a>,
    skeleton: &'a Arc<Skeleton>,
    coordinates: Coordinates,
}

impl<'a> From<&'a Model> for Host<'a> {
    fn from(model: &'a Model) -> Self {
        Self { rig: model.into(), skeleton: model.skeleton(), coordinates: model.coordinates() }
    }
}

/// One file's clips, bound to a host.
struct Guest {
    path: PathBuf,
    /// The file's own.
    skeleton: Arc<Skeleton>,
    clips: Vec<Pending>,
    warnings: Vec<String>,
}

impl Sharing {
    /// The model with all its clips, baked. `bake` is for a model of tracks.
    pub(crate) fn onto_baked(
        &self,
        loader: &Loader,
        content: Content,
        bake: impl Fn(RawModel) -> Result<Model>,
    ) -> Result<Model> {
        let (mut model, own) = match content {
            Content::Tracks(raw) if !self.changes_clips() => return bake(raw),
            Content::Baked(model) if !self.changes_clips() => return Ok(model),
            Content::Tracks(mut raw) => {
                raw.check().map_err(LoadCause::Bake)?;
                let own = raw.clips.drain(..).map(Pending::Tracks).collect();
                (bake(raw)?, own)
            }
            Content::Baked(model) => {
                let own = model.clips().iter().cloned().map(Pending::Baked).collect();
                (model, own)
            }
        };
        let mut warnings = Vec::new();
        let clips = self.gather(loader, Host::from(&model), own, &mut warnings)?;
        let clips = clips.into_iter().map(|clip| clip.bake(model.tolerance())).collect::<Result<Vec<_>>>()?;
        warnings_mut(&mut model).extend(warnings);
        Ok(model.with_clips(clips).map_err(LoadCause::Bake)?)
    }

    /// The model with all its clips, as tracks.
    pub(crate) fn onto_tracks(&self, loader: &Loader, mut raw: RawModel) -> Result<RawModel> {
        let (own, mut warnings) =
            (raw.clips.drain(..).map(Pending::Tracks).collect(), std::mem::take(&mut raw.warnings));
        let host = Host { rig: Rig::from(&raw), skeleton: &raw.skeleton, coordinates: raw.coordinates };
        let clips = self.gather(loader, host, own, &mut warnings)?.into_iter().map(Pending::into_tracks).collect();
        Ok(RawModel { clips, warnings, ..raw })
    }

    fn changes_clips(&self) -> bool {
        !self.files.is_empty() || self.closes_all_seams || !self.seams.is_empty()
    }

    /// The host's `own` clips and then those of the files, with what did not bind added to `warnings`.
    fn gather(
        &self,
        loader: &Loader,
        host: Host<'_>,
        own: Vec<Pending>,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Pending>> {
        let guests = self.invite(loader, host, &self.files, own.iter().map(Pending::name))?;
        self.check_renames(&guests)?;
        let mut clips = own.into_iter().map(|clip| self.close_seam(clip, host)).collect::<Result<Vec<_>>>()?;
        for guest in guests {
            clips.extend(guest.clips);
            warnings.extend(guest.warnings);
        }
        for name in &self.seams {
            let error = find_name("clip", name, clips.iter().map(Pending::name)).err();
            if let Some(error @ anim_core::NameError::Unknown { .. }) = error {
                return Err(invalid(format!("cannot close a seam: {error}")));
            }
        }
        Ok(clips)
    }

    /// One list serves all the files, so a rename need mean something in only one.
    fn check_renames(&self, guests: &[Guest]) -> Result<()> {
        for (from, _) in &self.renames {
            let found = guests
                .iter()
                .map(|guest| check_renamable(&guest.skeleton, from))
                .reduce(|a, b| a.or_else(|first| b.map_err(|_| first)));
            if let Some(Err(error)) = found {
                let error = LoadCause::Bind(RetargetError::Rename { from: from.clone(), error });
                return Err(LoadError::from(error).in_file(&guests[0].path));
            }
        }
        Ok(())
    }

    /// The clips of `files`, bound, with names that are not `taken`, and with their seams closed.
    fn invite<'a>(
        &self,
        loader: &Loader,
        host: Host<'_>,
        files: &[PathBuf],
        taken: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<Guest>> {
        let bind = |path: &PathBuf| self.bind(loader, host, path).map_err(|error| error.in_file(path));
        let mut guests = files.iter().map(bind).collect::<Result<Vec<_>>>()?;
        naming::settle(&mut guests, taken)?;
        for Guest { path, clips, .. } in &mut guests {
            let closed = std::mem::take(clips).into_iter().map(|clip| self.close_seam(clip, host));
            *clips = closed.collect::<Result<_>>().map_err(|error| error.in_file(path))?;
        }
        Ok(guests)
    }

    fn bind(&self, loader: &Loader, host: Host<'_>, path: &Path) -> Result<Guest> {
        let content = loader.content(path)?;
        let skeleton = content.skeleton().clone();
        let (clips, warnings) = match content {
            Content::Baked(motion)
                if (motion.skeleton().id(), motion.coordinates()) == (host.skeleton.id(), host.coordinates)
                    && self.renames.is_empty() =>
            {
                (motion.clips().iter().cloned().map(Pending::Baked).collect(), Vec::new())
            }
            content => self.bind_tracks(&content.into_tracks(), host)?,
        };
        if clips.is_empty() {
            return Err(invalid("the file has no clips to bind"));
        }
        let warnings = warnings.iter().map(|warning| format!("{}: {warning}", path.display())).collect();
        Ok(Guest { path: path.into(), skeleton, clips, warnings })
    }

    fn bind_tracks(&self, motion: &RawModel, host: Host<'_>) -> Result<(Vec<Pending>, Vec<String>)> {
        let binder = Binder::renaming(motion, host.rig, &self.renames).map_err(LoadCause::Bind)?;
        let bound = motion
            .clips
            .iter()
            .map(|clip| binder.bind(clip))
            .collect::<Result<Vec<_>, _>>()
            .map_err(LoadCause::Bind)?;
        let tracks = motion.clips.iter().map(|clip| clip.channels.len()).sum::<usize>();
        let unbound: Vec<_> = bound.iter().flat_map(|bound| &bound.unbound).collect();
        if let Some(first) = unbound.first().filter(|_| unbound.len() == tracks) {
            return Err(LoadCause::NothingBinds { example: first.name.clone() }.into());
        }
        let mut warnings = motion.warnings.clone();
        if binder.retargets() {
            warnings.push("its rig is not the model's, so its clips were retargeted".into());
        }
        warnings.extend(describe(&unbound));
        Ok((bound.into_iter().map(|bound| Pending::Tracks(bound.clip)).collect(), warnings))
    }

    fn close_seam(&self, clip: Pending, host: Host<'_>) -> Result<Pending> {
        if !(self.closes_all_seams || self.seams.iter().any(|name| name == clip.name())) {
            return Ok(clip);
        }
        clip.into_tracks()
            .with_closed_seam(host.rig)
            .map(Pending::Tracks)
            .map_err(|error| LoadError::from(LoadCause::Bind(error)))
    }
}

/// A line for each joint or curve, however many of the clips have tracks for it.
fn describe(unbound: &[&UnboundTrack]) -> Vec<String> {
    let mut by_name = BTreeMap::<_, BTreeSet<_>>::new();
    for track in unbound {
        by_name.entry(&track.name).or_default().insert(track.property_name());
    }
    let line = |(name, properties): (_, BTreeSet<_>)| {
        let listed = Vec::from_iter(properties).join(", ");
        format!("nothing in the model matches `{name}`, so these tracks did not bind: {listed}")
    };
    by_name.into_iter().map(line).collect()
}
