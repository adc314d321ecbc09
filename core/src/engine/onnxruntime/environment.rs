//! The process's one ONNX Runtime environment.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use ort::environment::{Environment, EnvironmentBuilder};
use ort::logging::LogLevel;

use super::version::sends_telemetry;
use crate::error::{guard, lock};
use crate::{Error, Result};

pub(super) struct Runtime {
    pub environment: Environment,
    pub version: String,
}

/// Never released: a process can make only one environment, and releasing it at exit can abort.
static RUNTIME: OnceLock<Runtime> = OnceLock::new();

/// Loads ONNX Runtime, as opening the first scorer would, and returns its version.
///
/// A `path`, or else `ORT_DYLIB_PATH`, is taken at its word. Without either, the library is looked for
/// beside the executable, in the user's cache and then on the system.
///
/// A runtime from 1.29 on sends telemetry unless `ORT_DISABLE_TELEMETRY` is set. For such a runtime alone, and
/// only if the variable is unset, this sets it, which races with a C `getenv` on any other thread. Set it
/// yourself, or call this before starting threads.
pub fn load_runtime(path: Option<&Path>) -> Result<&'static str> {
    guard(|| Ok(runtime(path)?.version.as_str()))
}

/// The environment that framescore runs on, for a program's own `ort` sessions. It loads the runtime if need
/// be. `ort` allows one environment in a process, so use this in place of `ort::init`.
pub fn ort_environment() -> Result<Environment> {
    guard(|| Ok(runtime(None)?.environment.clone()))
}

/// Has framescore run on an environment that the program built itself, with its own logging and telemetry.
/// Call it before the first scorer opens. Once framescore has an environment, this does nothing.
pub fn use_ort_environment(environment: &Environment) {
    // `ort` has checked the version, but does not keep it.
    let version = format!("1.{} or later", ort::MINOR_VERSION);
    RUNTIME.get_or_init(|| Runtime { environment: environment.clone(), version });
}

pub(super) fn runtime(path: Option<&Path>) -> Result<&'static Runtime> {
    static STARTING: Mutex<()> = Mutex::new(());
    let _one_at_a_time = lock(&STARTING);
    if let Some(runtime) = RUNTIME.get() {
        return Ok(runtime);
    }
    let (builder, version) = library(path)?;
    if sends_telemetry(&version) && std::env::var_os("ORT_DISABLE_TELEMETRY").is_none() {
        // SAFETY: this races with a C `getenv` on another thread, so it is done once, and only for an app
        // that brought a newer runtime without setting the variable. Nothing else silences that runtime.
        unsafe { std::env::set_var("ORT_DISABLE_TELEMETRY", "1") };
    }
    let environment = builder
        .with_name("framescore")
        .with_telemetry(false)
        // Whatever matters comes back as an error, so the runtime's own words are for debugging.
        .with_logger(Arc::new(|_, _, _, _, message| log::debug!("ONNX Runtime: {message}")))
        .build()
        .map_err(|cause| {
            Error::Runtime(format!(
                "ONNX Runtime {version} did not start: {cause}; if this program started `ort` itself, \
                 pass its environment to `use_ort_environment` first"
            ))
        })?;
    environment.set_log_level(LogLevel::Warning);
    Ok(RUNTIME.get_or_init(|| Runtime { environment, version }))
}

#[cfg(feature = "load-dynamic")]
fn library(path: Option<&Path>) -> Result<(EnvironmentBuilder, String)> {
    super::locate::load(path)
}

#[cfg(not(feature = "load-dynamic"))]
fn library(_: Option<&Path>) -> Result<(EnvironmentBuilder, String)> {
    use super::version::{RUNTIME_VERSION, usable_version};
    // SAFETY: the app has linked ONNX Runtime, which returns a pointer to a static table.
    let version = unsafe { usable_version(ort::sys::OrtGetApiBase()) }.map_err(|cause| {
        Error::Runtime(format!(
            "the ONNX Runtime linked into this app {cause}; update it to {RUNTIME_VERSION}"
        ))
    })?;
    Ok((ort::init(), version))
}
