//! No command loses a file.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;

use framescore_testkit::onnx::Type;
use framescore_testkit::{Picture, models};

use crate::clips::*;
use crate::support::*;

const UNIT: &str = "--mean 0 --std 1";
/// Each way to write one file, with `{}` for its name, and the name that it gets in a folder.
const WRITERS: [(&str, &str); 5] = [
    ("score photos --stats {}", "out"),
    ("report photos -o {}", "out"),
    ("pack own.onnx --mean 0 --std 1 --reference photos/a.png -o {}", "out"),
    ("inspect --image photos/a.png --save {}", "out"),
    ("score photos --model own.onnx --mean 0 --std 1 --maps maps", "maps/a.map.png"),
];

fn desk() -> Desk {
    let desk = Desk::new();
    desk.save("photos/a.png", &sample("sharp.png"));
    desk.save("photos/b.png", &gradient());
    desk.write("own.onnx", models::identity(Type::F32, &[1, 3, 8, 8]));
    desk
}

/// Every file, hidden ones too.
fn contents(desk: &Desk) -> BTreeMap<PathBuf, Vec<u8>> {
    let files = walkdir::WalkDir::new(desk.path("")).into_iter().map(Result::unwrap);
    let files = files.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
    files.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[track_caller]
fn assert_refused(desk: &Desk, call: &str, words: &[&str]) {
    let before = contents(desk);
    assert_eq!(desk.shell(call).exits(2).says(words).out, "", "{call}");
    assert!(contents(desk) == before, "{call}");
}

#[test]
fn a_forgotten_output_name_costs_no_photo() {
    let desk = desk();
    for call in ["score --stats photos/*.png", "report -o photos/*.png"] {
        assert_refused(&desk, &format!("framescore {call}"), &["photos/a.png", "--force"]);
    }
}

#[test]
fn only_an_earlier_output_of_the_same_kind_is_replaced_without_force() {
    let earlier = WRITERS.map(|(call, name)| {
        let desk = desk();
        desk.run(&call.replace("{}", name)).exits(0);
        desk.read(name)
    });
    let others = [desk().read("photos/b.png"), b"{\"scored\": 1}".into(), b"<!DOCTYPE html>mine".into()];
    for (writer, (call, name)) in WRITERS.into_iter().enumerate() {
        let (desk, call) = (desk(), call.replace("{}", name));
        for (_, other) in earlier.iter().chain(&others).enumerate().filter(|(kind, _)| *kind != writer) {
            desk.write(name, other);
            assert_refused(&desk, &format!("framescore {call}"), &[name, "--force"]);
        }
        desk.run(&format!("{call} --force")).exits(0);
        assert_eq!(desk.read(name)[..16], earlier[writer][..16], "{call}");
        desk.run(&call).exits(0);
        // As `mktemp` leaves it.
        desk.write(name, "");
        desk.run(&call).exits(0);
    }
}

#[test]
fn an_input_is_never_replaced_however_it_is_named() {
    let desk = desk();
    symlink("photos/a.png", desk.path("soft")).unwrap();
    symlink("photos", desk.path("album")).unwrap();
    fs::hard_link(desk.path("photos/a.png"), desk.path("hard")).unwrap();
    desk.save("picks/best-01.png", &gradient());
    desk.save("picks/capture-001.png", &gradient());
    desk.save("picks/best-01.map.png", &gradient());
    let names = ["photos/a.png", "album/../photos/./a.png", "soft", "hard"];
    let named = WRITERS[..4].iter().flat_map(|(call, _)| names.map(|name| call.replace("{}", name)));
    let own = format!("--model own.onnx {UNIT}");
    let others = [
        "report - -o photos/a.png < photos/a.png".into(),
        "score - --stats hard < photos/a.png".into(),
        format!("score photos {own} --stats own.onnx"),
        format!("score picks {own} --maps picks"),
        format!("inspect own.onnx {UNIT} --image photos/a.png --save own.onnx"),
        "best picks -o picks".into(),
        "capture picks -o picks".into(),
    ];
    for call in named.chain(others) {
        assert_refused(&desk, &format!("framescore {call} --force"), &["is an input"]);
    }
}

#[test]
fn packing_in_place_keeps_the_reference_or_is_refused() {
    let desk = desk();
    let is_checked = || desk.run("inspect own.onnx --json").exits(0).rows()[0]["reference_checked"] == true;
    desk.run(&format!("pack own.onnx -o own.onnx {UNIT} --reference photos/a.png")).exits(0);
    desk.run("pack own.onnx -o own.onnx --index 1").exits(0);
    assert!(is_checked());
    assert_refused(&desk, "framescore pack own.onnx -o own.onnx --mean 0.5", &["--reference", "--force"]);
    desk.run("pack own.onnx -o own.onnx --mean 0.5 --force").exits(0);
    assert!(!is_checked());
}

#[test]
fn a_write_that_fails_leaves_the_old_file_or_none() {
    let desk = desk();
    // Small enough to wait in the temporary folder under the limit, which the page and the view exceed.
    desk.save("small.png", &Picture::noise(32, 32, 1));
    for call in ["report small.png -o out", "inspect --image photos/a.png --save out"] {
        for has_old in [false, true] {
            if has_old {
                desk.run(call).exits(0);
            }
            let before = contents(&desk);
            desk.shell(&format!("ulimit -f 8; framescore {call}"))
                .exits(1)
                .says(&["cannot write out", "large"]);
            assert!(contents(&desk) == before, "{call}");
        }
        fs::remove_file(desk.path("out")).unwrap();
    }
}

#[test]
fn links_permissions_and_standard_streams_are_kept() {
    let desk = desk();
    let mode = |name| desk.path(name).metadata().unwrap().permissions().mode() & 0o777;
    symlink("real.json", desk.path("link")).unwrap();
    desk.shell("umask 027; framescore score photos --stats link").exits(0);
    assert_eq!(mode("real.json"), 0o640);
    fs::set_permissions(desk.path("real.json"), PermissionsExt::from_mode(0o604)).unwrap();
    desk.run("score photos/a.png --stats link").exits(0);
    assert!(
        desk.path("link").is_symlink() && desk.json("real.json")["scored"] == 1 && mode("real.json") == 0o604
    );

    desk.shell("framescore score photos --stats /dev/stdout > both").exits(0);
    let both = String::from_utf8(desk.read("both")).unwrap();
    assert!(both.contains("photos/b.png") && both.contains("\"scored\": 2"), "{both}");
    assert!(desk.run("score photos --stats /dev/stdout").exits(0).out.contains("\"scored\": 2"));
}

fn write_clip(desk: &Desk, name: &str, seeds: &[u64]) {
    let mut clip = Clip::default();
    seeds.iter().for_each(|&seed| clip.add("good", 1.0, |_| Picture::page(320, 240, seed)));
    desk.write(name, clip.bytes());
}

#[test]
fn a_second_run_into_a_folder_keeps_the_first_and_is_told_from_it() {
    for (command, second, stem, number) in [
        ("capture", "", "capture", "001"),
        ("best -n 1", "", "best", "01"),
        ("best --every", "1", "best", "00001"),
    ] {
        let desk = Desk::new();
        write_clip(&desk, "one", &[1, 2]);
        write_clip(&desk, "two", &[3]);
        let save = |value: &str, input: &str| {
            let rows = desk.rows(&format!("{command} {value} {input} {RAW} -o out"));
            rows.iter().filter_map(|row| row["file"].as_str().map(String::from)).collect::<Vec<_>>()
        };
        let first = save(if second.is_empty() { "" } else { "0.2" }, "one");
        assert_eq!(first[0], format!("out/{stem}-{number}.png"));
        let before = contents(&desk);
        for run in [2, 3] {
            let name = format!("out/{stem}-run{run}-{number}.png");
            assert!(save(second, "two") == [name.clone()] && desk.load(&name) == Picture::page(320, 240, 3));
        }
        let after = contents(&desk);
        assert!(before.iter().all(|(path, bytes)| after[path] == *bytes), "{command}");
        desk.save(format!("out/{stem}-2024.png"), &gradient());
        assert_eq!(save(second, "two --force"), first[..1]);
        assert!(desk.load(&format!("out/{stem}-2024.png")) == gradient());
        assert_eq!(fs::read_dir(desk.path("out")).unwrap().count(), 4, "nothing is left of the first");
    }
}

#[test]
fn rows_that_cannot_be_written_cost_no_picture() {
    let desk = desk();
    write_clip(&desk, "clip", &[1, 2]);
    let maps = format!("score --model own.onnx {UNIT} --maps");
    for (call, count) in [("capture -o", 2), ("best --every 1 -o", 2), (&maps, 2 * FPS)] {
        for (is_full, code) in [(false, 0), (true, 1)] {
            let mut command = desk.command(&format!("{call} out clip {RAW}"));
            match is_full {
                true => command.stdout(File::create("/dev/full").unwrap()),
                false => command.stdout(std::io::pipe().unwrap().1),
            };
            Run::of(&mut command).exits(code);
            assert_eq!(fs::read_dir(desk.path("out")).unwrap().count(), count, "{call}");
            fs::remove_dir_all(desk.path("out")).unwrap();
        }
    }
}
