use std::fs::{self, File};
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use image::buffer::ConvertBuffer;
use image::{RgbImage, RgbaImage};
use tempfile::NamedTempFile;

/// The keyword and text by which a picture that nobody named is known again.
const DEFAULT_MARK: (&str, &str) = ("Comment", "The default picture of `anim crowd`, which its next run replaces");

/// A picture's format.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Png,
    Gif,
}

impl Kind {
    fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Gif => "gif",
        }
    }
}

/// Where a picture will go. It is checked before the work, and written whole or not at all.
pub(crate) struct PictureFile {
    path: PathBuf,
    kind: Kind,
    is_default: bool,
}

impl PictureFile {
    /// A file that the user named, whose extension must be that of one of `kinds`.
    pub(crate) fn named(path: &Path, kinds: &[Kind]) -> Result<Self> {
        let extension = path.extension().unwrap_or_default();
        let Some(&kind) = kinds.iter().find(|kind| extension.eq_ignore_ascii_case(kind.extension())) else {
            let endings: Vec<_> = kinds.iter().map(|kind| format!(".{}", kind.extension())).collect();
            bail!("the picture's name, {}, must end in {}", path.display(), endings.join(" or "));
        };
        Self { path: path.into(), kind, is_default: false }.checked()
    }

    /// A PNG that the user did not name. It replaces only another such picture.
    pub(crate) fn unnamed(name: &str) -> Result<Self> {
        let is_free = fs::symlink_metadata(name).map_or(true, |found| found.is_file() && has_default_mark(name));
        ensure!(is_free, "{name} is already there, and is not an earlier default picture; name one with --picture");
        Self { path: name.into(), kind: Kind::Png, is_default: true }.checked()
    }

    pub(crate) fn kind(&self) -> Kind {
        self.kind
    }

    pub(crate) fn name(&self) -> String {
        self.path.display().to_string()
    }

    pub(crate) fn save_png(&self, picture: &RgbaImage) -> Result<()> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, picture.width(), picture.height());
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        if self.is_default {
            encoder.add_text_chunk(DEFAULT_MARK.0.into(), DEFAULT_MARK.1.into())?;
        }
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&ConvertBuffer::<RgbImage>::convert(picture))?;
        writer.finish()?;
        self.save(&bytes)
    }

    pub(crate) fn save(&self, bytes: &[u8]) -> Result<()> {
        let save = || {
            let (mut draft, target) = self.draft()?;
            draft.write_all(bytes)?;
            draft.as_file().sync_all()?;
            draft.persist(target).map_err(|failure| failure.error)?;
            anyhow::Ok(())
        };
        save().with_context(|| format!("cannot write {}", self.name()))
    }

    /// The trial draft goes at once, so that an interrupted run leaves nothing behind.
    fn checked(self) -> Result<Self> {
        self.draft().with_context(|| format!("cannot write {}", self.name()))?;
        Ok(self)
    }

    /// An empty file beside the one that it is to replace, and the path of that one, past any link.
    fn draft(&self) -> Result<(NamedTempFile, PathBuf)> {
        let target = self.path.canonicalize().or_else(|_| std::path::absolute(&self.path))?;
        let folder = target.parent().filter(|folder| folder.is_dir()).context("its folder does not exist")?;
        // Unlike the usual temporary file, this has the permissions of any new file.
        let draft = tempfile::Builder::new().prefix(".anim-").make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(&target) {
            ensure!(old.is_file(), "it is not a regular file");
            ensure!(!old.permissions().readonly(), "it is read-only");
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok((draft, target))
    }
}

fn has_default_mark(name: &str) -> bool {
    let reader = File::open(name).ok().and_then(|file| png::Decoder::new(BufReader::new(file)).read_info().ok());
    reader.is_some_and(|reader| {
        reader.info().uncompressed_latin1_text.iter().any(|it| (it.keyword.as_str(), it.text.as_str()) == DEFAULT_MARK)
    })
}
