use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use anim_io::OutputFile;
use anyhow::{Result, bail, ensure};
use image::buffer::ConvertBuffer;
use image::{RgbImage, RgbaImage};

use crate::input::has_extension;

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
    file: OutputFile,
    kind: Kind,
    is_default: bool,
}

impl PictureFile {
    /// A file that the user named, whose extension must be that of one of `kinds`.
    pub(crate) fn named(path: &Path, kinds: &[Kind]) -> Result<Self> {
        let Some(&kind) = kinds.iter().find(|kind| has_extension(path, &[kind.extension()])) else {
            let endings: Vec<_> = kinds.iter().map(|kind| format!(".{}", kind.extension())).collect();
            bail!("the picture's name, {}, must end in {}", path.display(), endings.join(" or "));
        };
        Ok(Self { file: OutputFile::new(path)?, kind, is_default: false })
    }

    /// A PNG that the user did not name. It replaces only another such picture.
    pub(crate) fn unnamed(name: &str) -> Result<Self> {
        let is_free = fs::symlink_metadata(name).map_or(true, |found| found.is_file() && has_default_mark(name));
        ensure!(is_free, "{name} is already there, and is not an earlier default picture; name one with --picture");
        Ok(Self { file: OutputFile::new(name)?, kind: Kind::Png, is_default: true })
    }

    pub(crate) fn kind(&self) -> Kind {
        self.kind
    }

    pub(crate) fn name(&self) -> String {
        self.file.path().display().to_string()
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
        Ok(self.file.write(bytes)?)
    }
}

fn has_default_mark(name: &str) -> bool {
    let reader = File::open(name).ok().and_then(|file| png::Decoder::new(BufReader::new(file)).read_info().ok());
    reader.is_some_and(|reader| {
        reader.info().uncompressed_latin1_text.iter().any(|it| (it.keyword.as_str(), it.text.as_str()) == DEFAULT_MARK)
    })
}
