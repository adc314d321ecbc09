//! Sends the core's log to logcat, to Apple's system log, or to standard error on a desktop.

use log::{Level, LevelFilter, Log, Metadata, Record};

struct SystemLog;

/// Does nothing if the process already has a logger, or on a second call.
pub fn start() {
    if log::set_logger(&SystemLog).is_ok() {
        let mobile = cfg!(any(target_os = "android", target_vendor = "apple"));
        log::set_max_level(if mobile { LevelFilter::Info } else { LevelFilter::Warn });
    }
}

impl Log for SystemLog {
    fn enabled(&self, _: &Metadata) -> bool {
        true
    }

    fn log(&self, record: &Record) {
        write(record.level() <= Level::Warn, record.args().to_string());
    }

    fn flush(&self) {}
}

#[cfg(target_os = "android")]
#[allow(unsafe_code)]
fn write(warning: bool, text: String) {
    #[link(name = "log")]
    unsafe extern "C" {
        fn __android_log_write(
            priority: libc::c_int,
            tag: *const libc::c_char,
            text: *const libc::c_char,
        ) -> libc::c_int;
    }
    const INFO: libc::c_int = 4;
    const WARN: libc::c_int = 5;
    let text = std::ffi::CString::new(text).unwrap_or_default();
    // SAFETY: both strings are terminated and outlive the call.
    unsafe { __android_log_write(if warning { WARN } else { INFO }, c"framescore".as_ptr(), text.as_ptr()) };
}

/// On Apple platforms `syslog` writes to the unified log, which has no C function of its own, only macros.
#[cfg(target_vendor = "apple")]
#[allow(unsafe_code)]
fn write(warning: bool, text: String) {
    let text = std::ffi::CString::new(text).unwrap_or_default();
    let priority = if warning { libc::LOG_WARNING } else { libc::LOG_NOTICE };
    // SAFETY: the format takes one terminated string, which outlives the call.
    unsafe { libc::syslog(priority, c"framescore: %s".as_ptr(), text.as_ptr()) };
}

#[cfg(not(any(target_os = "android", target_vendor = "apple")))]
fn write(_warning: bool, text: String) {
    use std::io::Write;
    _ = writeln!(std::io::stderr(), "framescore: {text}");
}
