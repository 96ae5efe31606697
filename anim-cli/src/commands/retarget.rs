use std::fmt;
use std::path::{Path, PathBuf};

use anim_graph::{JointMap, RawModel, Retargeter};
use anim_io::OutputFile;
use anyhow::{Context, Result, ensure};
use serde::Serialize;

use crate::input::{self, Reading};
use crate::output::{Printing, note, plain, warn};

/// Put a motion on a character with another skeleton
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  anim retarget walk.bvh hero.glb --output hero-walk.glb\n  \
    anim retarget walk.bvh hero.glb --save-map hero.map\n  \
    anim retarget walk.bvh hero.glb --map hero.map --mirror --output hero-walk.anim\n\n\
    --with, --rename and --close-seams apply to the motion.")]
pub(super) struct Retarget {
    /// The file that has the clips
    motion: PathBuf,
    /// The character to put them on; with --mirror, it can be the same file
    model: PathBuf,
    /// Where to save the character with the new clips; its extension chooses the format
    #[arg(long, short, value_name = "OUT", required_unless_present = "save_map")]
    output: Option<PathBuf>,
    /// Pair the joints as this file says [default: guess from their names]
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Save the joint map, to edit and pass to --map
    #[arg(long, value_name = "FILE")]
    save_map: Option<PathBuf>,
    /// Retarget only this clip, by index or name; can be repeated
    #[arg(long = "clip", value_name = "CLIP")]
    clips: Vec<String>,
    /// Exchange left and right
    #[arg(long)]
    mirror: bool,
    #[command(flatten)]
    printing: Printing,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Serialize)]
struct Report<'a> {
    /// Each joint of the motion, with the model's.
    map: Vec<[&'a str; 2]>,
    #[serde(skip)]
    map_text: String,
    #[serde(flatten)]
    written: Option<Written>,
}

#[derive(Serialize)]
struct Written {
    path: String,
    clips: Vec<String>,
    scale: f32,
    feet: usize,
}

impl Retarget {
    pub(super) fn run(self) -> Result<()> {
        let format = self.output.as_ref().map(anim_io::Format::of).transpose()?;
        self.output.as_ref().map(OutputFile::new).transpose()?;
        if let Some(path) = &self.save_map {
            let is_input = [&self.motion, &self.model].iter().any(|input| is_same_file(path, input));
            ensure!(!is_input, "the map would replace {}; give --save-map a file of its own", path.display());
        }
        let map_file = self.save_map.as_ref().map(OutputFile::new).transpose()?;
        let motion = self.reading.read_among_others(&self.motion)?;
        let model = self.reading.alone().read_among_others(&self.model)?;
        let (from, to) = (&motion.skeleton, &model.skeleton);
        let map = match &self.map {
            Some(path) => anim_io::load_joint_map(path, from, to)?,
            None => JointMap::guess(from, to),
        };

        let output = self.output.as_ref().zip(format);
        let written = output.map(|(path, format)| self.write(&motion, &model, &map, path, format)).transpose()?;
        let map_text = map.to_string();
        map_file.map(|file| file.write(map_text.as_bytes())).transpose()?;
        let map = map.pairs().map(|(driver, joint)| [from.joint_name(driver), to.joint_name(joint)]).collect();
        self.printing.print(&Report { map, map_text, written })
    }

    fn write(
        &self,
        motion: &RawModel,
        model: &RawModel,
        map: &JointMap,
        path: &Path,
        format: anim_io::Format,
    ) -> Result<Written> {
        let name = self.motion.display();
        ensure!(!motion.clips.is_empty(), "{name}: the file has no clips to retarget");
        ensure!(
            map.pairs().next().is_some() || self.map.is_some(),
            "no joint of {name} was recognised in {}; write a map with --save-map alone, fill it in, and pass it to --map",
            self.model.display()
        );
        let replaces_clips =
            is_same_file(path, &self.motion) || (is_same_file(path, &self.model) && !model.clips.is_empty());
        ensure!(
            !replaces_clips,
            "writing over {} would lose its own clips; write another file, and add that with `anim convert --with`",
            path.display()
        );
        let new = if self.mirror { Retargeter::mirroring } else { Retargeter::new };
        let retargeter = new(motion, model, map).with_context(|| name.to_string())?;
        if retargeter.feet() == 0 {
            note("warning", "the map has no pair of legs, so no feet are kept planted");
        }
        let some = (!self.clips.is_empty()).then(|| input::chosen_clips(&motion.clips, &self.clips)).transpose()?;
        let clips = some.as_ref().unwrap_or(&motion.clips).iter().map(|clip| retargeter.retarget(clip));
        let clips: Vec<_> = clips.collect::<Result<_, _>>().with_context(|| name.to_string())?;

        let names = clips.iter().map(|clip| clip.name.clone()).collect();
        let result = RawModel { clips, ..model.clone() };
        let warnings = if format.is_baked() {
            anim_io::save(&self.reading.bake(result)?, path)?
        } else {
            anim_io::save(&result, path)?
        };
        warn(&warnings);
        Ok(Written {
            path: path.display().to_string(),
            clips: names,
            scale: retargeter.scale(),
            feet: retargeter.feet(),
        })
    }
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    first.canonicalize().is_ok_and(|first| second.canonicalize().is_ok_and(|second| first == second))
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.map_text)?;
        let Some(Written { path, clips, scale, feet }) = &self.written else { return Ok(()) };
        // As comments, so that all that is printed is a map.
        writeln!(out, "\n# distances scaled by {scale}, {feet} feet kept planted")?;
        writeln!(out, "# wrote {}, with {}", plain(path), plain(&clips.join(", ")))
    }
}
