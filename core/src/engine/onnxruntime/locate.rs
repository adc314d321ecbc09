//! Finding the ONNX Runtime library. Nothing here fetches or writes anything.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::error::Error as _;
use std::path::{Path, PathBuf};

use ort::environment::EnvironmentBuilder;

use super::version::{RUNTIME_VERSION, usable_version};
use crate::{Error, Result};

fn file_name() -> String {
    format!("{DLL_PREFIX}onnxruntime{DLL_SUFFIX}")
}

/// Where the library is looked for in the user's cache, which is where the command-line tool puts it.
pub fn cached_runtime_path() -> Option<PathBuf> {
    let folder = dirs::cache_dir()?.join("framescore").join(format!("onnxruntime-{RUNTIME_VERSION}"));
    Some(folder.join(format!("{ARCH}-{OS}")).join(file_name()))
}

pub(super) fn load(option: Option<&Path>) -> Result<(EnvironmentBuilder, String)> {
    let variable = std::env::var_os("ORT_DYLIB_PATH").filter(|path| !path.is_empty()).map(PathBuf::from);
    let places = match (option, variable) {
        (Some(path), _) => vec![("the runtime path option", path.to_owned())],
        (None, Some(path)) => vec![("ORT_DYLIB_PATH", path)],
        (None, None) => {
            let beside = std::env::current_exe().ok().map(|exe| exe.with_file_name(file_name()));
            let places = [("beside the executable", beside), ("the user's cache", cached_runtime_path())];
            let places = places.into_iter().filter_map(|(place, path)| Some((place, path?)));
            places.chain([("the system", file_name().into())]).collect()
        }
    };
    let mut looked = String::new();
    for (place, path) in places {
        match try_load(&path) {
            Ok(loaded) => return Ok(loaded),
            Err(cause) => looked += &format!("\n  {place}: {} {cause}", path.display()),
        }
    }
    let remedy = if cfg!(target_os = "android") {
        format!("depend on com.microsoft.onnxruntime:onnxruntime-android:{RUNTIME_VERSION}")
    } else {
        format!(
            "set ORT_DYLIB_PATH to the library of ONNX Runtime {RUNTIME_VERSION}, or unset it and run the framescore command once to fetch one"
        )
    };
    Err(Error::Runtime(format!("no usable ONNX Runtime was found; {remedy}. Looked in:{looked}")))
}

fn try_load(path: &Path) -> Result<(EnvironmentBuilder, String), String> {
    // A bare name is for the system's loader to find.
    let bare = path.components().count() == 1 && !path.exists();
    if !bare && !path.exists() {
        return Err("does not exist".into());
    }
    let path =
        if bare { path.to_owned() } else { std::path::absolute(path).map_err(|cause| cause.to_string())? };
    // SAFETY: loading runs the library's initialisers, which is what the caller asked for. Any library
    // that exports `OrtGetApiBase` gives it this signature, and `library` outlives the call.
    let (library, version) = unsafe {
        let library = libloading::Library::new(&path)
            .map_err(|cause| format!("did not load ({})", cause.source().unwrap_or(&cause)))?;
        let base = library
            .get::<unsafe extern "C" fn() -> *const ort::sys::OrtApiBase>(b"OrtGetApiBase")
            .map_err(|_| "is not ONNX Runtime")?();
        let version = usable_version(base)?;
        (library, version)
    };
    let builder = ort::init_from(&path).map_err(|cause| cause.to_string())?;
    drop(library);
    log::info!("loaded ONNX Runtime {version} from {}", path.display());
    Ok((builder, version))
}
