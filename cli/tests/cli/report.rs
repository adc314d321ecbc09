//! `report` on a video.

use base64::Engine;
use framescore_testkit::{Picture, models};

use crate::clips::*;
use crate::support::*;

pub fn page(desk: &Desk) -> String {
    String::from_utf8(desk.read("r.html")).unwrap()
}

pub fn between<'a>(text: &'a str, start: &'a str, end: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(start).skip(1).map(move |rest| rest.split(end).next().unwrap())
}

#[test]
fn a_report_has_the_intervals_and_a_blurred_worst_frame_and_needs_nothing_else() {
    let (desk, clip) = (Desk::new(), troubled_footage());
    desk.write("clip", clip.bytes());
    desk.run(&format!("report clip {RAW} -o r.html")).exits(0);
    let page = page(&desk);
    let kinds: Vec<_> = between(&page, "class=\"swatch ", "\"").collect();
    let intervals: Vec<_> = kinds.into_iter().filter(|&kind| kind != "frozen").collect();
    assert_eq!(intervals, ["black", "still", "poor", "blank"]);
    let worst = page.split_once("Worst frames").unwrap().1;
    let frame: usize = between(worst, ", frame ", "<").next().unwrap().parse().unwrap();
    assert!((6 * FPS..15 * FPS / 2).contains(&frame), "{frame}");
    let jpeg = between(worst, "base64,", "\"").next().unwrap();
    let shown = image::load_from_memory(&base64::prelude::BASE64_STANDARD.decode(jpeg).unwrap()).unwrap();
    let apart =
        shown.as_bytes().iter().zip(&clip.frames[frame].rgb).map(|(a, b)| usize::from(a.abs_diff(*b)));
    assert!(
        apart.sum::<usize>() < 2 * clip.frames[frame].rgb.len(),
        "the thumbnail is of the frame that it names"
    );
    assert!(between(&page, "src=\"", "\"").all(|source| source.starts_with("data:image/jpeg")));
    assert!(["<script", "href=", "url(", "http:", "https:"].iter().all(|outside| !page.contains(outside)));
}

#[test]
fn a_report_opens_with_its_verdict_and_charts_the_rate_with_freezes_and_idle_time() {
    let (desk, scene, mut clip) = (Desk::new(), sample("sharp.png"), Clip::default());
    clip.add("good", 1.5, |frame| pan(&scene, frame));
    desk.write("smooth", clip.bytes());
    clip.add("still", 0.75, |_| pan(&scene, 29));
    clip.add("good", 1.5, |frame| pan(&scene, frame));
    clip.add("still", 2.5, |_| pan(&scene, 74));
    desk.write("clip", clip.bytes());
    let verdict = |call: &str, status| {
        desk.run(&format!("report {call} {RAW} --score-fps 2 -o r.html")).exits(status);
        between(&page(&desk), "<b>", "</b>").next().unwrap().to_owned()
    };
    assert_eq!(verdict("smooth", 0), "No faults found");
    assert_eq!(verdict("clip", 0), "Faults found");
    assert_eq!(verdict("clip --max-frozen 1", 3), "Failed");
    assert_eq!(verdict("clip --max-frozen 1 --content screen", 0), "Passed");
    assert_eq!(verdict("clip --max-frozen 0.5 --content screen", 3), "Failed");
    let page = page(&desk);
    let (heading, chart) = page.split_once("<svg").unwrap();
    let version = desk.run("inspect --json").exits(0).rows()[0]["version"].as_str().unwrap().to_owned();
    for fact in ["--max-frozen 0.5", "320×240</b> size", "20.0</b> pictures", &format!("{version}</b> model")]
    {
        assert!(heading.contains(fact), "{fact}");
    }
    let titles: Vec<_> = between(chart, "<title>", "<").filter(|title| !title.starts_with("still")).collect();
    assert_eq!(titles, ["frozen from 0:01.450 to 0:02.250", "idle from 0:03.780 to 0:06.250"]);
    assert!(between(chart, "class=\"rate\" points=\"", "\"").next().unwrap().split(' ').count() > 4);
}

#[test]
fn best_frames_avoid_a_freeze_and_a_stutter_and_each_incident_gives_one_worst_frame() {
    let (desk, sharp, mut clip) = (Desk::new(), sample("sharp.png"), Clip::default());
    let (blurred, dark) = (sharp.blurred(3), sharp.faded(&Picture::flat(384, 288, [0; 3]), 0.85));
    clip.add("good", 2.0, |frame| pan(&sharp, frame));
    clip.add("passing", 1.0, |_| pan(&sharp, 39));
    clip.add("good", 2.0, |frame| pan(&sharp, frame));
    clip.add("passing", 3.0, |frame| pan(&sharp, frame / 6 * 6));
    clip.add("poor", 3.5, |frame| pan(&blurred, frame));
    clip.add("good", 1.5, |frame| pan(&sharp, frame));
    clip.add("poor", 1.0, |frame| pan(&dark, frame));
    desk.write("clip", clip.bytes());
    desk.run(&format!("report clip {RAW} -o r.html")).exits(0);
    let page = page(&desk);
    let frames =
        |cards| between(cards, ", frame ", "<").map(|frame| frame.parse().unwrap()).collect::<Vec<usize>>();
    let (best, worst) =
        page.split_once("Worst frames").map(|(best, worst)| (frames(best), frames(worst))).unwrap();
    // The rate is measured by the second, so the stutter's very ends may go with their neighbours.
    assert!(!best.is_empty() && !best.iter().any(|frame| matches!(frame, 39..60 | 108..152)), "{best:?}");
    let within = |frames: std::ops::Range<usize>| worst.iter().filter(|frame| frames.contains(frame)).count();
    assert_eq!([within(160..230), within(260..280)], [1, 1], "{worst:?}");
}

#[test]
fn a_video_that_is_cut_short_has_a_report_that_says_so() {
    let desk = Desk::new();
    desk.write("clip", [99; 3 * 64 + 5]);
    desk.run("report clip --raw gray --size 8x8 -o r.html").exits(1).says(&["clip", "short"]);
    let page = page(&desk);
    let body = page.split_once("<body").unwrap().1;
    assert!(body.contains("<b>Incomplete</b>") && body.contains("short"));
}

#[test]
fn an_hour_that_never_stops_changing_stays_small() {
    let desk = Desk::new();
    desk.write("mean.onnx", models::mean(8));
    let frames: Vec<u8> = (0..36_000)
        .flat_map(|frame| if frame % 20 < 6 { vec![0; 4 * 4 * 3] } else { Picture::noise(4, 4, frame).rgb })
        .collect();
    let call = "report - --raw rgb --size 4x4 --fps 10 --model mean.onnx --mean 0 --std 1 -o r.html";
    desk.pipe(call, frames).exits(0);
    let page = page(&desk);
    assert!(page.contains("1:00:00.000") && page.contains("stretches)"));
    // Eight thumbnails of noise at full size would add under 2 MB.
    assert!(page.len() < 1_000_000, "{}", page.len());
}
