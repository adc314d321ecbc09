//! Sends the core's log to logcat, to Apple's unified log, or to standard error on a desktop.

use std::sync::Once;

use log::LevelFilter;

/// Does nothing on a second call.
pub fn start() {
    static STARTED: Once = Once::new();
    STARTED.call_once(install);
}

#[cfg(target_os = "android")]
fn install() {
    let config = android_logger::Config::default().with_tag("framescore");
    android_logger::init_once(config.with_max_level(LevelFilter::Info));
}

#[cfg(target_vendor = "apple")]
fn install() {
    _ = oslog::OsLogger::new("dev.framescore").level_filter(LevelFilter::Info).init();
}

#[cfg(not(any(target_os = "android", target_vendor = "apple")))]
fn install() {
    use std::io::Write;

    struct StandardError;

    impl log::Log for StandardError {
        fn enabled(&self, _: &log::Metadata) -> bool {
            true
        }

        fn log(&self, record: &log::Record) {
            _ = writeln!(std::io::stderr(), "framescore: {}", record.args());
        }

        fn flush(&self) {}
    }

    if log::set_logger(&StandardError).is_ok() {
        log::set_max_level(LevelFilter::Warn);
    }
}
