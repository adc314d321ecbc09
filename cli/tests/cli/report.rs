//! `report`.

use base64::Engine;
use framescore_testkit::{Picture, models};

use crate::clips::*;
use crate::support::*;

fn page(desk: &Desk) -> String {
    String::from_utf8(desk.read("r.html")).unwrap()
}

fn between<'a>(text: &'a str, start: &'a str, end: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(start).skip(1).map(move |rest| rest.split(end).next().unwrap())
}

#[test]
fn a_report_has_the_intervals_and_a_blurred_worst_frame_and_needs_nothing_else() {
    let (desk, clip) = (Desk::new(), troubled_footage());
    desk.write("clip", clip.bytes());
    desk.run(&format!("report clip {RAW} -o r.html")).exits(0);
    let page = page(&desk);
    let kinds: Vec<_> = between(&page, "class=\"swatch ", "\"").collect();
    assert_eq!(kinds, ["black", "still", "poor", "blank"]);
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
fn markup_in_names_stays_text_and_a_bad_file_does_not_cost_the_report() {
    let (desk, folder) = (Desk::new(), "<img src=x onerror=alert(1)>");
    desk.save(format!("{folder}/\"><script>alert(2)&.png"), &sample("sharp.png"));
    desk.write(format!("{folder}/empty.png"), "");
    Run::of(desk.command("report -o r.html").arg(folder)).exits(1).says(&["empty.png"]);
    let page = page(&desk);
    assert!(!page.contains("<script") && !page.contains("<img src=x"));
    assert!(page.contains("<h1>&lt;img src=x onerror=alert(1)&gt;</h1>"));
    assert!(page.contains("&quot;&gt;&lt;script&gt;alert(2)&amp;.png") && page.contains("was not scored"));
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
