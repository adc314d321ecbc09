//! Which releases of ONNX Runtime will do.

use std::ffi::CStr;

/// The release of ONNX Runtime that framescore is built and tested for.
pub const RUNTIME_VERSION: &str = "1.28.0";
/// Official builds from this minor version on report to their maker unless told not to.
const FIRST_WITH_TELEMETRY: u32 = 29;

/// The library's version, or what is wrong with it.
///
/// # Safety
/// `base` is null, or what `OrtGetApiBase` returned in a library that is still loaded.
pub(super) unsafe fn usable_version(base: *const ort::sys::OrtApiBase) -> Result<String, String> {
    // SAFETY: the table is static, and its version is a static C string.
    let version = unsafe { base.as_ref().map(|base| CStr::from_ptr((base.GetVersionString)())) };
    let version = version.unwrap_or_default().to_string_lossy().into_owned();
    if minor(&version) < ort::MINOR_VERSION {
        return Err(format!("is version {version} but at least 1.{} is needed", ort::MINOR_VERSION));
    }
    Ok(version)
}

pub(super) fn sends_telemetry(version: &str) -> bool {
    minor(version) >= FIRST_WITH_TELEMETRY
}

fn minor(version: &str) -> u32 {
    version.split('.').nth(1).and_then(|minor| minor.parse().ok()).unwrap_or(0)
}
