//! HEIC and AVIF stills, with each decoder alone on the PATH.

use std::path::Path;
use std::process::Command;

use crate::support::*;

/// With a folder of pictures that are [`gradient`] three times as large, stored on their side.
fn desk_with_only(program: &str) -> Desk {
    let desk = Desk::new();
    desk.eye(&gradient());
    for (name, fixture) in [("a.HEIC", "tiled.heic"), ("b.avif", "turned.avif"), ("c.jpg", "tiled.heic")] {
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
        desk.write(format!("photos/{name}"), std::fs::read(fixtures.join(fixture)).unwrap());
    }
    let found = Run::of(Command::new("sh").args(["-c", &format!("command -v {program}")])).exits(0).out;
    std::fs::create_dir(desk.path("bin")).unwrap();
    std::os::unix::fs::symlink(found.trim(), desk.path("bin").join(program)).unwrap();
    desk
}

fn run(desk: &Desk, words: &str) -> Run {
    Run::of(desk.command(words).env("PATH", desk.path("bin")))
}

fn assert_whole_and_upright(desk: &Desk) {
    let rows = run(desk, "score photos --model eye.onnx --format jsonl").exits(0).rows();
    let errors: Vec<_> = rows.iter().map(|row| error(row, &gradient())).collect();
    assert!(errors.len() == 3 && errors.iter().all(|&error| error < 3.0), "{errors:?}");
    assert!(rows.iter().all(|row| row["time_s"].is_null()));
    run(desk, "best photos/a.HEIC -n 1 --out best").exits(0);
    assert_eq!(image::image_dimensions(desk.path("best/best-01.png")).unwrap(), (192, 144));
    let whole = desk.read("photos/a.HEIC");
    desk.write("cut.heic", &whole[..whole.len() - 100]);
    assert_eq!(run(desk, "score cut.heic").exits(1).says(&["cut.heic", "truncated"]).out, "");
}

#[test]
#[ignore = "needs libheif's tools"]
fn libheif_gives_the_whole_picture_upright() {
    assert_whole_and_upright(&desk_with_only("heif-convert"));
}

#[test]
#[ignore = "needs ffmpeg"]
fn ffmpeg_gives_the_whole_picture_upright_or_is_not_used() {
    let desk = desk_with_only("ffmpeg");
    // What tells of a release that joins tiles is that it does.
    let plain = "-v error -i photos/a.HEIC -frames:v 1 plain.png";
    Run::of(Command::new("ffmpeg").args(plain.split(' ')).current_dir(desk.path("")));
    if image::image_dimensions(desk.path("plain.png")).is_ok_and(|size| size == (192, 144)) {
        assert_whole_and_upright(&desk);
    } else {
        assert_eq!(run(&desk, "score photos").exits(1).says(&["a.HEIC", "install", "libheif"]).out, "");
    }
}
