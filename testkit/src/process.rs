//! What Linux says about this process.

fn status(field: &str) -> u64 {
    let status =
        std::fs::read_to_string("/proc/self/status").expect("memory is measured through Linux's /proc");
    let line = status.lines().find_map(|line| line.strip_prefix(field)).expect("a known field");
    line.split_whitespace().next().and_then(|number| number.parse().ok()).expect("a number")
}

pub fn resident_bytes() -> u64 {
    status("VmRSS:") * 1024
}

/// Resident memory without the pages of mapped files, which the kernel takes and gives back as it likes.
pub fn anonymous_bytes() -> u64 {
    status("RssAnon:") * 1024
}

pub fn peak_resident_bytes() -> u64 {
    status("VmHWM:") * 1024
}

pub fn thread_count() -> u64 {
    status("Threads:")
}
