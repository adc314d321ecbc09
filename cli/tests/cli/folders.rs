//! Nothing in a folder is passed over in silence, unless it is no media.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::support::*;

#[test]
fn a_link_to_a_folder_is_followed_once() {
    let desk = Desk::new();
    ["photos/a/1.png", "elsewhere/2.png"].iter().for_each(|name| desk.save(name, &gradient()));
    for (to, name) in
        [("a", "b"), ("../elsewhere", "c"), ("../elsewhere", "d"), ("..", "a/up"), ("gone", "notes")]
    {
        symlink(to, desk.path("photos").join(name)).unwrap();
    }
    assert_eq!(column(&desk.rows("score photos"), "source"), ["photos/a/1.png", "photos/c/2.png"]);
    symlink("gone", desk.path("photos/lost.png")).unwrap();
    desk.run("score photos").exits(1).says(&["lost.png", "No such file"]);
}

#[test]
fn a_folder_that_cannot_be_read_is_named_with_the_cause() {
    let desk = Desk::new();
    ["photos/a.png", "photos/locked/b.png"].iter().for_each(|name| desk.save(name, &gradient()));
    let allow = |name, mode| fs::set_permissions(desk.path(name), PermissionsExt::from_mode(mode)).unwrap();
    // Root can read anything, so another user runs a copy that is within reach.
    Run::of(Command::new("cp").arg(env!("CARGO_BIN_EXE_framescore")).arg(desk.path("tool"))).exits(0);
    let owner = desk.path("").metadata().unwrap().uid();
    allow("", 0o755);
    allow("photos/locked", 0);
    let runs = ["photos", "photos/locked"].map(|input| {
        let mut command = Command::new("./tool");
        command.args(["score", input, "--engine=builtin", "--format=jsonl"]).current_dir(desk.path(""));
        Run::of(command.uid(if owner == 0 { 65534 } else { owner }))
    });
    allow("photos/locked", 0o755);
    for (run, rows) in runs.into_iter().zip([1, 0]) {
        let run = run.exits(1).says(&["photos/locked", "Permission denied"]);
        assert_eq!((run.rows().len(), run.err.lines().count()), (rows, 1), "{}", run.err);
    }
}

#[test]
fn typescript_is_passed_over_and_an_empty_recording_is_not() {
    let desk = Desk::new();
    desk.save("build/a.png", &gradient());
    desk.write("build/index.ts", "export const é = 1;\r\n");
    desk.run("score build").exits(0);
    desk.write("build/call.ts", "");
    desk.run("score build").exits(1).says(&["call.ts", "empty"]);
}
