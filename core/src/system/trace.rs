//! Sections of Android's system trace, as Perfetto shows them.

use std::ffi::CStr;

#[cfg(target_os = "android")]
#[allow(unsafe_code)]
pub(crate) fn traced<T>(name: &CStr, work: impl FnOnce() -> T) -> T {
    #[link(name = "android")]
    unsafe extern "C" {
        fn ATrace_beginSection(name: *const std::ffi::c_char);
        safe fn ATrace_endSection();
    }
    /// Ends the section even if the work panics.
    struct Section;
    impl Drop for Section {
        fn drop(&mut self) {
            ATrace_endSection();
        }
    }
    // SAFETY: the name ends in a zero, and is read only during the call.
    unsafe { ATrace_beginSection(name.as_ptr()) };
    let _section = Section;
    work()
}

#[cfg(not(target_os = "android"))]
pub(crate) fn traced<T>(_name: &CStr, work: impl FnOnce() -> T) -> T {
    work()
}
