//! The only module that uses `ort`: one environment for the process, and sessions on it.

#![allow(unsafe_code)]

mod interrupt;
#[cfg(feature = "load-dynamic")]
mod locate;
mod session;

use std::ffi::CStr;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use ort::environment::Environment;
use ort::logging::LogLevel;

pub(crate) use interrupt::Interrupt;
#[cfg(feature = "load-dynamic")]
pub use locate::cached_runtime_path;
pub(super) use session::{Bound, Session};

use crate::error::{guard, lock};
use crate::{Error, Result};

/// The release of ONNX Runtime that framescore is built and tested for.
pub const RUNTIME_VERSION: &str = "1.28.0";
/// Official builds from this minor version on report to their maker unless told not to.
const FIRST_WITH_TELEMETRY: u32 = 29;

struct Runtime {
    environment: Environment,
    version: String,
}

/// Loads ONNX Runtime, as opening the first scorer would, and returns its version.
///
/// A `path`, or else `ORT_DYLIB_PATH`, is taken at its word. Without either, the library is looked for
/// beside the executable, in the user's cache and then on the system.
pub fn load_runtime(path: Option<&Path>) -> Result<&'static str> {
    guard(|| Ok(runtime(path)?.version.as_str()))
}

/// Never released: a process can make only one environment, and releasing it at exit can abort.
fn runtime(path: Option<&Path>) -> Result<&'static Runtime> {
    static RUNTIME: OnceLock<Runtime> = OnceLock::new();
    static STARTING: Mutex<()> = Mutex::new(());
    let _one_at_a_time = lock(&STARTING);
    if let Some(runtime) = RUNTIME.get() {
        return Ok(runtime);
    }
    #[cfg(feature = "load-dynamic")]
    let (builder, version) = locate::load(path)?;
    #[cfg(not(feature = "load-dynamic"))]
    // SAFETY: the app has linked ONNX Runtime, which returns a pointer to a static table.
    let (builder, version) = (
        ort::init(),
        unsafe { usable_version(ort::sys::OrtGetApiBase()) }.map_err(|cause| {
            let _ = path;
            Error::Runtime(format!(
                "the ONNX Runtime linked into this app {cause}; update it to {RUNTIME_VERSION}"
            ))
        })?,
    );
    if minor(&version) >= FIRST_WITH_TELEMETRY && std::env::var_os("ORT_DISABLE_TELEMETRY").is_none() {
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
        .map_err(|cause| Error::Runtime(format!("ONNX Runtime {version} did not start: {cause}")))?;
    environment.set_log_level(LogLevel::Warning);
    Ok(RUNTIME.get_or_init(|| Runtime { environment, version }))
}

/// The library's version, or what is wrong with it.
///
/// # Safety
/// `base` is null, or what `OrtGetApiBase` returned in a library that is still loaded.
unsafe fn usable_version(base: *const ort::sys::OrtApiBase) -> Result<String, String> {
    // SAFETY: the table is static, and its version is a static C string.
    let version = unsafe { base.as_ref().map(|base| CStr::from_ptr((base.GetVersionString)())) };
    let version = version.unwrap_or_default().to_string_lossy().into_owned();
    if minor(&version) < ort::MINOR_VERSION {
        return Err(format!("is version {version} but at least 1.{} is needed", ort::MINOR_VERSION));
    }
    Ok(version)
}

fn minor(version: &str) -> u32 {
    version.split('.').nth(1).and_then(|minor| minor.parse().ok()).unwrap_or(0)
}
