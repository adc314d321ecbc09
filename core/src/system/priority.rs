//! How the system ranks the threads that score.

#![allow(unsafe_code)]

/// Gives the calling thread a scoring thread's priority. On other systems it keeps its parent's.
pub(crate) fn become_scoring_thread() {
    // Otherwise it inherits the opener's, which may be that of the UI, and competes with capture and encoding.
    #[cfg(target_os = "android")]
    move_to_background();
    // A thread without a class is the first that Apple's systems throttle, and someone is waiting for its scores.
    #[cfg(target_vendor = "apple")]
    // SAFETY: it takes no pointer, and concerns the calling thread alone.
    unsafe {
        libc::pthread_set_qos_class_self_np(libc::qos_class_t::QOS_CLASS_USER_INITIATED, 0);
    }
}

#[cfg(any(target_os = "android", all(test, target_os = "linux")))]
fn move_to_background() {
    const THREAD_PRIORITY_BACKGROUND: i32 = 10;
    // SAFETY: it takes no pointer. To Linux, process 0 is the calling thread alone.
    if unsafe { libc::setpriority(libc::PRIO_PROCESS, 0, THREAD_PRIORITY_BACKGROUND) } != 0 {
        log::warn!("the scoring thread keeps its priority: {}", std::io::Error::last_os_error());
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    fn niceness() -> i32 {
        let stat = std::fs::read_to_string("/proc/thread-self/stat").unwrap();
        stat.rsplit_once(')').unwrap().1.split_whitespace().nth(16).unwrap().parse().unwrap()
    }

    #[test]
    fn only_the_calling_thread_moves_to_the_background() {
        let before = niceness();
        let moved = std::thread::spawn(|| {
            super::move_to_background();
            niceness()
        });
        // Tests that are run at a still lower priority may not be allowed to raise it.
        assert!([10, before.max(10)].contains(&moved.join().unwrap()));
        assert_eq!(niceness(), before);
    }
}
