//! `capture`, on pages and faces that are drawn, and filmed by a hand that trembles.

mod shared;

use framescore_testkit::Picture;
use serde_json::Value;

use crate::support::*;

const FPS: usize = 10;
/// The pixels around a scene's view, within which the camera may move.
const ROOM: usize = 40;
const SIZE: (usize, usize) = (800, 600);
const FACE: &str = "--preset face --subject 0.35,0.25,0.3,0.5";

fn page(seed: u64) -> Picture {
    Picture::page(SIZE.0 + 2 * ROOM, SIZE.1 + 2 * ROOM, seed)
}

fn lit(scene: &Picture, level: u8, share: impl Fn(usize, usize) -> f32) -> Picture {
    scene.mixed(&Picture::flat(scene.width, scene.height, [level; 3]), share)
}

/// A lamp's, which adds light and has a long halo.
fn reflection(scene: &Picture, at: (usize, usize)) -> Picture {
    Picture::from_fn(scene.width, scene.height, |x, y| {
        let distance = (x.abs_diff(at.0) as f32).hypot(y.abs_diff(at.1) as f32) / 50.0;
        let added = 4.0 / (1.0 + distance.powi(2)).powi(2);
        scene
            .at(x, y)
            .map(|level| (255.0 * ((f32::from(level) / 255.0).powf(2.2) + added).powf(1.0 / 2.2)) as u8)
    })
}

/// The view from a camera that is this far off its aim.
fn view(scene: &Picture, (right, down): (isize, isize)) -> Picture {
    let [left, top] = [right, down].map(|off| ROOM.checked_add_signed(off).unwrap());
    scene.crop(left, top, scene.width - 2 * ROOM, scene.height - 2 * ROOM)
}

fn held(scene: &Picture, frames: usize, tremor: isize) -> Vec<Picture> {
    let mut rng = fastrand::Rng::with_seed(frames as u64);
    (0..frames).map(|_| view(scene, (rng.isize(-tremor..=tremor), rng.isize(-tremor..=tremor)))).collect()
}

fn call(desk: &Desk, frames: &[Picture], flags: &str) -> Run {
    desk.write("clip", frames.iter().map(|frame| &frame.rgb[..]).collect::<Vec<_>>().concat());
    let Picture { width, height, .. } = frames[0];
    desk.run(format!("capture clip --raw rgb --size {width}x{height} --fps {FPS} {flags}").trim()).exits(0)
}

fn capture(frames: &[Picture], flags: &str) -> Vec<Value> {
    call(&Desk::new(), frames, &format!("--format jsonl {flags}")).rows()
}

fn firings(rows: &[Value]) -> Vec<usize> {
    (0..rows.len()).filter(|&frame| rows[frame]["fired"] == true).collect()
}

#[track_caller]
fn assert_fires(rows: &[Value]) {
    let hints = column(rows, "hint");
    assert!(matches!(firings(rows)[..], [5..=FPS]) && hints.iter().all(|hint| hint.is_null()), "{hints:?}");
}

/// It never fires, and once it has a hint it keeps to this one.
#[track_caller]
fn assert_waits(rows: &[Value], hint: &str) {
    let hints = column(rows, "hint");
    let mut shown = hints.iter().skip_while(|hint| hint.is_null()).peekable();
    assert!(
        firings(rows).is_empty() && shown.peek().is_some() && shown.all(|shown| *shown == hint),
        "{hints:?}"
    );
}

#[test]
fn tremor_of_eight_pixels_in_1080p_fires_within_a_second() {
    let rows = capture(
        &held(&Picture::page(1920 + 2 * ROOM, 1080 + 2 * ROOM, 1), FPS + 1, 8),
        "--subject 0.2,0.1,0.6,0.8",
    );
    assert_fires(&rows);
    let progress: Vec<_> = rows[..=firings(&rows)[0]].iter().map(|row| number(&row["progress"])).collect();
    assert!(progress.is_sorted() && progress[0] == 0.0 && progress.last() == Some(&1.0), "{progress:?}");
}

#[test]
fn a_page_with_a_fault_waits_and_says_why() {
    let (page, middle) = (page(1), (440, 340));
    for (hint, scene) in [
        ("glare", reflection(&page, middle)),
        ("out_of_focus", page.mixed(&page.blurred(3), |_, y| f32::from(y > middle.1))),
        ("too_dark", lit(&page, 0, |_, _| 0.8)),
        (
            "too_bright",
            Picture { rgb: page.rgb.iter().map(|level| level.saturating_mul(4)).collect(), ..page },
        ),
    ] {
        assert_waits(&capture(&held(&scene, FPS, 3), ""), hint);
    }
}

#[test]
fn a_smear_a_bare_wall_and_a_reflection_short_of_white_are_not_taken() {
    let page = page(1);
    let smeared = Picture::from_fn(page.width, page.height, |x, y| {
        let path = (y..y + 25).map(|y| u32::from(page.at(x, y % page.height)[0]));
        [(path.sum::<u32>() / 25) as u8; 3]
    });
    let unburnt = Picture {
        rgb: reflection(&page, (440, 340)).rgb.iter().map(|&level| level.min(235)).collect(),
        ..page
    };
    for (hint, scene) in [
        ("out_of_focus", smeared),
        ("out_of_focus", Picture::from_fn(page.width, page.height, |x, _| [(130 + x / 16) as u8; 3])),
        ("glare", unburnt),
    ] {
        assert_waits(&capture(&held(&scene, FPS, 3), ""), hint);
    }
}

#[test]
fn glare_and_softness_outside_the_subject_do_not_matter() {
    let page = page(1);
    assert_fires(&capture(&held(&reflection(&page, (60, 340)), FPS, 3), "--subject 0.3,0,0.7,1"));
    let half = page.mixed(&page.blurred(3), |_, y| f32::from(y > 340));
    assert_fires(&capture(&held(&half, FPS, 3), "--subject 0.1,0,0.8,0.4"));
}

#[test]
fn a_pan_and_a_shake_wait_for_the_hand() {
    let page = page(1);
    let pan: Vec<_> = (-7..7).map(|frame| view(&page, (5 * frame, 0))).collect();
    assert_waits(&capture(&pan, ""), "hold_still");
    assert_waits(&capture(&held(&page, 14, ROOM as isize), ""), "hold_still");
}

#[test]
fn a_face_is_judged_apart_from_its_room() {
    let room = Picture::screen(SIZE.0 + 2 * ROOM, SIZE.1 + 2 * ROOM, 2);
    let within = |x: usize, y: usize, [across, down, width, height]: [f32; 4]| {
        ((x as f32 - across) / width).hypot((y as f32 - down) / height) < 1.0
    };
    // Eyes, brows, nostrils and a mouth.
    let features = [
        [390.0, 305.0, 20.0, 9.0],
        [490.0, 305.0, 20.0, 9.0],
        [390.0, 275.0, 30.0, 3.0],
        [490.0, 275.0, 30.0, 3.0],
        [440.0, 365.0, 16.0, 4.0],
        [440.0, 410.0, 45.0, 7.0],
    ];
    let face = Picture::from_fn(room.width, room.height, |x, y| {
        if features.iter().any(|&feature| within(x, y, feature)) { [60, 35, 30] } else { [190, 140, 115] }
    });
    let before = |face: &Picture, room: &Picture| {
        held(&room.mixed(face, |x, y| f32::from(within(x, y, [440.0, 340.0, 125.0, 155.0]))), FPS, 3)
    };
    assert_fires(&capture(&before(&face, &room.blurred(5)), FACE));
    assert_waits(
        &capture(&before(&lit(&face, 0, |_, _| 0.55), &lit(&room, 255, |_, _| 0.7)), FACE),
        "too_dark",
    );
}

#[test]
fn a_sharp_scene_is_not_taken_when_there_is_said_to_be_no_face() {
    let frames = held(&page(1), FPS, 3);
    assert_fires(&capture(&frames, "--preset face"));
    assert_waits(&capture(&frames, "--preset face --subject none"), "no_subject");
}

#[test]
fn each_page_is_saved_once_as_the_best_frame_of_its_hold() {
    let (desk, pages) = (Desk::new(), [page(1), page(2)]);
    // One frame of each hold is sharper than the rest. The first page loses focus, and comes back.
    let hold = |page: &Picture| {
        let mut frames = held(&page.mixed(&page.blurred(1), |_, _| 0.6), FPS + 1, 3);
        frames[4] = view(page, (0, 0));
        frames
    };
    let frames =
        [hold(&pages[0]), held(&pages[0].blurred(4), 4, 3), hold(&pages[0]), hold(&pages[1])].concat();
    let rows = call(&desk, &frames, "--out taken --format jsonl").rows();
    let fired = firings(&rows);
    assert!(matches!(fired[..], [5..=10, 31..=36]), "{fired:?}");
    assert!(
        rows[fired[0] + 1..26].iter().all(|row| row["awaits_new_scene"] == true && row["progress"] == 0.0)
    );
    for (frame, page) in fired.into_iter().zip(&pages) {
        assert!(desk.load(rows[frame]["file"].as_str().unwrap()) == view(page, (0, 0)));
    }
    assert_eq!(std::fs::read_dir(desk.path("taken")).unwrap().count(), 2);
}

#[test]
fn every_format_has_the_guidance_and_wrong_calls_say_what_is_wrong() {
    let (desk, frames) = (Desk::new(), held(&page(1), 4, 0));
    let csv = call(&desk, &frames, "--hold 0.2 --out taken --format csv").out;
    let lines: Vec<_> = csv.lines().collect();
    assert!(
        lines[0].ends_with(",hint,progress,fired,awaits_new_scene") && lines[3].ends_with(",,1,true,false")
    );
    assert!(lines.iter().all(|line| line.matches(',').count() == lines[0].matches(',').count()), "{csv}");
    assert!(call(&desk, &frames, "--min-brightness 0.9").says(&["never fired"]).out.contains("too_dark"));
    desk.run("capture clip --subject 100,100,300,300").exits(2).says(&["--subject", "fractions"]);
    desk.run("capture clip --max-soft 7").exits(2).says(&["--max-soft", "from 0 to 1"]);
}
