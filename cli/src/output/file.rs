//! The files that commands write, and how an earlier one of each kind is known.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result};
use framescore_output::{Error, Kind, Outputs};
use png::{BitDepth, ColorType};

use crate::console::{self, STDIN};
use crate::outcome::WrongCall;

/// What a report's title ends with.
pub const TITLE_END: &str = " · framescore";

pub const REPORT: Kind = Kind {
    name: "a report",
    describes: |file| {
        let head = String::from_utf8_lossy(&head(file)).into_owned();
        head.starts_with("<!DOCTYPE html>") && head.contains(&format!("{TITLE_END}</title>"))
    },
};
pub const STATS: Kind = Kind {
    name: "a file of statistics",
    describes: |file| {
        let json: serde_json::Value = serde_json::from_slice(&head(file)).unwrap_or_default();
        ["submitted", "scored", "inferences", "provider"].iter().all(|field| json.get(field).is_some())
    },
};
pub const PACKED_MODEL: Kind = Kind {
    name: "a packed model",
    describes: |mut file| {
        let mut model = Vec::new();
        file.read_to_end(&mut model).is_ok()
            && matches!(framescore::internal::packed_settings(&model), Ok(Some(_)))
    },
};
/// A PNG of one of these kinds says so in its description.
pub const VIEW: Kind = Kind { name: "a model's view of a picture", describes: |file| is_png_of(VIEW, file) };
pub const MAP: Kind = Kind { name: "a map of a model's output", describes: |file| is_png_of(MAP, file) };
pub const FRAME: Kind =
    Kind { name: "a frame that framescore chose", describes: |file| is_png_of(FRAME, file) };

const DESCRIPTION: &str = "Description";

/// Enough for the longest path, escaped, in a report's title.
fn head(file: File) -> Vec<u8> {
    let mut head = Vec::new();
    _ = file.take(1 << 16).read_to_end(&mut head);
    head
}

fn is_png_of(kind: Kind, file: File) -> bool {
    png::Decoder::new(BufReader::new(file)).read_info().is_ok_and(|png| {
        let mut texts = png.info().uncompressed_latin1_text.iter();
        texts.any(|text| text.keyword == DESCRIPTION && text.text == kind.name)
    })
}

/// `pixels` are big-endian, if they are deep.
pub fn png(
    (width, height): (u32, u32),
    (color, depth): (ColorType, BitDepth),
    pixels: &[u8],
    kind: Kind,
) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.set_compression(png::Compression::Fast);
    encoder.add_text_chunk(DESCRIPTION.into(), kind.name.into())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    writer.finish()?;
    Ok(file)
}

pub const RGB: (ColorType, BitDepth) = (ColorType::Rgb, BitDepth::Eight);

/// Writes a command's files, and spares its inputs.
pub struct Files(Outputs);

impl Files {
    pub fn new<'a>(inputs: impl IntoIterator<Item = &'a std::path::PathBuf>, force: bool) -> Self {
        Self(Outputs::new(inputs.into_iter().filter(|input| *input != STDIN), force))
    }

    pub fn is_input(&self, path: &Path) -> bool {
        self.0.is_input(path)
    }

    /// Fails now, rather than after the work.
    pub fn check(&self, path: &Path, kind: Kind) -> Result<()> {
        self.0.check(path, kind).map_err(|cause| cannot_write(path, cause))
    }

    pub fn write(&self, path: &Path, kind: Kind, bytes: &[u8]) -> Result<()> {
        self.0.write(path, kind, bytes).map_err(|cause| cannot_write(path, cause))
    }
}

pub fn cannot_write(path: &Path, cause: Error) -> anyhow::Error {
    let cannot = format!("cannot write {}", console::name(path));
    match cause {
        Error::Io(cause) => anyhow::Error::new(cause).context(cannot),
        Error::Foreign(_) => WrongCall(format!("{cannot}: {cause} (--force)")).into(),
        refusal => WrongCall(format!("{cannot}: {refusal}")).into(),
    }
}

/// Makes sure that files can be written in the folder, and returns the names of those that it has.
pub fn open_folder(path: &Path) -> Result<Vec<String>> {
    let open = || {
        std::fs::create_dir_all(path)?;
        tempfile::tempfile_in(path)?;
        let names = path.read_dir()?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
        names.collect::<std::io::Result<_>>()
    };
    open().with_context(|| format!("cannot write in the folder {}", console::name(path)))
}
