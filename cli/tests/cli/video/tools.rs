//! Making fixtures.

use std::process::Command;

use framescore_testkit::Picture;

use crate::support::*;

pub fn ffmpeg(desk: &Desk, words: &str) {
    let mut command = Command::new("ffmpeg");
    Run::of(command.args(["-v", "error", "-y"]).args(words.split_whitespace()).current_dir(desk.path("")))
        .exits(0);
}

/// With `a.png` and the model that shows what it is fed.
pub fn desk_with(picture: &Picture) -> Desk {
    let desk = Desk::new();
    desk.save("a.png", picture);
    desk.echo_model(picture);
    desk
}
