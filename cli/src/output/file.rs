//! Files that a command writes.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

use crate::console;
use crate::outcome::WrongCall;

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", console::name(path))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Fails now, rather than after the work, if `path` cannot be written or would replace an input.
pub fn check(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    ensure!(!path.is_dir(), WrongCall(format!("{}: it is a folder; name a file", cannot_write(path))));
    let Ok(real) = path.canonicalize() else {
        return tempfile::tempfile_in(folder_of(path)).map(drop).with_context(|| cannot_write(path));
    };
    let is_input = real.is_file() && inputs.iter().any(|input| input.canonicalize().is_ok_and(|i| i == real));
    ensure!(!is_input, WrongCall(format!("{}: it is an input; name another file", cannot_write(path))));
    Ok(())
}

pub fn create_folder(path: &Path) -> Result<()> {
    let created = std::fs::create_dir_all(path).and_then(|()| tempfile::tempfile_in(path));
    created.map(drop).with_context(|| format!("cannot write in the folder {}", console::name(path)))
}

/// A file that is already there is replaced whole or not at all, since `pack` may write over its input.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = || match path.symlink_metadata() {
        Ok(old) if old.is_file() => {
            let mut new = tempfile::NamedTempFile::new_in(folder_of(path))?;
            new.write_all(bytes)?;
            new.as_file().set_permissions(old.permissions())?;
            new.persist(path).map(drop).map_err(|failed| failed.error)
        }
        _ => std::fs::write(path, bytes),
    };
    written().with_context(|| cannot_write(path))
}

pub fn write_png(path: &Path, size: (u32, u32), color: ExtendedColorType, pixels: &[u8]) -> Result<()> {
    let mut png = Vec::new();
    PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Adaptive)
        .write_image(pixels, size.0, size.1, color)?;
    write(path, &png)
}

pub fn write_image(path: &Path, image: &framescore::Image) -> Result<()> {
    write_png(path, (image.width, image.height), ExtendedColorType::Rgb8, &image.rgb)
}
