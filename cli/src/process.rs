//! What Linux says about this process. Other systems give `None`.

fn status(field: &str) -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| line.strip_prefix(field))?.split_whitespace().next()?.parse().ok()
}

pub fn resident_bytes() -> Option<u64> {
    Some(status("VmRSS:")? * 1024)
}

/// Unlike `getrusage`, this does not carry over the peak of the program that started us.
pub fn peak_resident_bytes() -> Option<u64> {
    Some(status("VmHWM:")? * 1024)
}

pub fn threads() -> Option<u64> {
    status("Threads:")
}
