//! This process's memory and threads. The figures come from Linux, and other systems give `None`.

use anyhow::{Result, ensure};

/// Fails unless `bytes_a_pixel` can be had for a picture of this size. Codecs abort the process when an
/// allocation is refused, so the memory is asked for first. It is not touched, and so costs nothing.
pub fn ensure_room((width, height): (u32, u32), bytes_a_pixel: u64) -> Result<()> {
    const FOR_THE_REST: u64 = 16 << 20;
    let bytes = u64::from(width) * u64::from(height) * bytes_a_pixel;
    let mut room = Vec::<u8>::new();
    ensure!(
        usize::try_from(bytes + FOR_THE_REST).is_ok_and(|bytes| room.try_reserve_exact(bytes).is_ok()),
        "{width}×{height} pixels take about {} MB of memory, which cannot be had; \
         scale the picture down, or allow more memory",
        bytes.div_ceil(1_000_000)
    );
    std::hint::black_box(&room);
    Ok(())
}

fn status(field: &str) -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| line.strip_prefix(field))?.split_whitespace().next()?.parse().ok()
}

/// Without the pages of mapped files, such as code, which the system takes and gives back as it likes.
pub fn resident_bytes() -> Option<u64> {
    Some(status("RssAnon:")? * 1024)
}

/// Unlike `getrusage`, this does not carry over the peak of the program that started us.
pub fn peak_resident_bytes() -> Option<u64> {
    Some(status("VmHWM:")? * 1024)
}

pub fn threads() -> Option<u64> {
    status("Threads:")
}
