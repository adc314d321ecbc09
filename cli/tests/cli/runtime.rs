//! Finding and fetching ONNX Runtime, with a script in place of pip.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::support::*;

fn fetch(desk: &Desk, python: Option<&str>) -> Command {
    without_runtime(desk, "runtime", python)
}

/// A command with no runtime in its cache, and only this `python3` on the PATH.
pub fn without_runtime(desk: &Desk, words: &str, python: Option<&str>) -> Command {
    if let Some(script) = python {
        desk.write("bin/python3", format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(desk.path("bin/python3"), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let mut command = desk.command(words);
    command
        .env("PATH", desk.path("bin"))
        .env("XDG_CACHE_HOME", desk.path("cache"))
        .env_remove("ORT_DYLIB_PATH");
    command
}

#[test]
fn a_runtime_that_is_there_is_not_fetched_again() {
    let desk = Desk::new();
    desk.run("runtime").exits(0);
    let run = Run::of(desk.command("runtime").env("PATH", "")).exits(0);
    assert_eq!((run.out.trim(), run.err.as_str()), (framescore::internal::RUNTIME_VERSION, ""));
}

#[test]
fn a_download_with_the_wrong_hash_leaves_nothing_behind() {
    let desk = Desk::new();
    // The digest of "abc" is the standard's own example.
    Run::of(&mut fetch(&desk, Some("printf abc > onnxruntime.whl")))
        .exits(1)
        .says(&["Fetching ONNX Runtime"])
        .says(&["SHA-256", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"]);
    assert!(
        walkdir::WalkDir::new(desk.path("cache")).into_iter().all(|entry| entry.unwrap().path().is_dir())
    );
}

#[test]
fn a_failed_fetch_says_why_and_offers_the_other_way() {
    for (python, cause) in [
        (None, "install python3-pip"),
        (Some("echo 'python3: No module named pip' >&2; exit 1"), "install python3-pip"),
        (Some("echo 'ERROR: the mirror is down' >&2; exit 1"), "the mirror is down"),
    ] {
        Run::of(&mut fetch(&Desk::new(), python)).exits(1).says(&[cause]).says(&["ORT_DYLIB_PATH"]);
    }
}

#[test]
fn a_path_that_the_user_chose_is_never_fetched_over() {
    let desk = Desk::new();
    Run::of(fetch(&desk, None).env("ORT_DYLIB_PATH", "no/such.so"))
        .exits(1)
        .says(&["no/such.so", "does not exist"]);
    assert!(!desk.path("cache").exists());
}
