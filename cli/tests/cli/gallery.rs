//! `report` on a folder or a still.

use base64::prelude::{BASE64_STANDARD, Engine};
use framescore_testkit::{Picture, models};
use sha2::{Digest, Sha256};

use crate::clips::*;
use crate::report::{between, page};
use crate::support::*;

fn photos() -> Desk {
    let desk = Desk::new();
    for name in ["blurred.png", "bright.jpg", "compressed.jpg", "dark.png", "sharp.png"] {
        desk.write(format!("photos/{name}"), std::fs::read(sample_path(name)).unwrap());
    }
    desk
}

fn figures(page: &str) -> Vec<&str> {
    between(page, "<figure", "</figure>").collect()
}

fn figure<'a>(page: &'a str, name: &str) -> &'a str {
    figures(page).into_iter().find(|figure| figure.contains(&format!(">{name}<"))).unwrap()
}

fn rejects(page: &str) -> Vec<&str> {
    between(page, "<textarea", "</textarea>")
        .flat_map(|list| list.split_once('>').unwrap().1.lines())
        .collect()
}

fn thumbnail(figure: &str) -> image::RgbImage {
    let jpeg = BASE64_STANDARD.decode(between(figure, "base64,", "\"").next().unwrap()).unwrap();
    image::load_from_memory(&jpeg).unwrap().into_rgb8()
}

#[test]
fn every_file_is_shown_worst_first_with_its_score_its_fault_and_a_filter_for_that() {
    let desk = photos();
    (0..7).for_each(|copy| desk.save(format!("photos/more/{copy}.png"), &sample("sharp.png").blurred(copy)));
    desk.run("report photos -o r.html").exits(0);
    let (page, mut rows) = (page(&desk), desk.rows("score photos"));
    rows.sort_by(|a, b| number(&a["quality"]).total_cmp(&number(&b["quality"])));
    assert_eq!(figures(&page).len(), 12);
    for (figure, row) in figures(&page).into_iter().zip(&rows) {
        assert!(figure.contains(&format!(">{}<", &row["source"].as_str().unwrap()["photos/".len()..])));
        let shown = between(figure, "<b>", "<").next().unwrap().parse().unwrap();
        assert_near(shown, number(&row["quality"]), 0.0051);
    }
    for (name, fault) in
        [("blurred.png", "blur"), ("dark.png", "underexposure"), ("sharp.png", "no-clear-fault")]
    {
        let mark = format!("data-fault=\"{fault}\"");
        assert!(figure(&page, name).contains(&mark), "{name}");
        let filter = format!("<input id=\"{fault}\"");
        let count = between(between(&page, &filter, "</label>").next().unwrap(), "<span>", "<").next();
        assert_eq!(count.unwrap(), page.matches(&mark).count().to_string());
    }
    assert!(!page.contains("<polyline") && !page.contains("id=\"glare\""));
}

#[test]
fn the_page_fetches_nothing_and_its_policy_allows_only_its_own_script() {
    let desk = photos();
    desk.run("report photos -o r.html").exits(0);
    let page = page(&desk);
    assert!(between(&page, "src=\"", "\"").all(|source| source.starts_with("data:image/jpeg")));
    assert!(["href=", "url(", "http:", "https:"].iter().all(|outside| !page.contains(outside)));
    let hash =
        BASE64_STANDARD.encode(Sha256::digest(between(&page, "<script>", "</script>").next().unwrap()));
    assert!(page.contains(&format!("script-src 'sha256-{hash}'\"")));
}

#[test]
fn rejects_follow_the_poor_threshold_and_only_a_gate_fails_the_command() {
    let desk = photos();
    let rows = desk.rows("score photos --sort quality");
    for (flags, limit, status) in [
        ("", 0.4, 0),
        ("--poor-below 0.25", 0.25, 0),
        ("--min-quality 0.6", 0.6, 3),
        ("--min-quality 0.01", 0.01, 0),
    ] {
        desk.run(&format!("report photos -o r.html {flags}")).exits(status);
        let (page, poor) = (page(&desk), rows.iter().filter(|row| number(&row["quality"]) < limit));
        assert_eq!(rejects(&page), poor.map(|row| row["source"].as_str().unwrap()).collect::<Vec<_>>());
        assert!(page.contains(&format!("quality below {limit} ")), "{flags}");
    }
    desk.save("photos/small.png", &gradient());
    desk.run("report photos -o r.html --poor-below 0 --min-height 100").exits(3).says(&["gate", "small.png"]);
    assert_eq!(rejects(&page(&desk)), ["photos/small.png"]);
}

#[test]
fn a_file_that_cannot_be_read_is_shown_with_the_cause_and_is_no_reject() {
    let desk = photos();
    desk.write("photos/empty.png", "");
    desk.run("report photos -o r.html").exits(1).says(&["empty.png"]);
    let page = page(&desk);
    assert!(["Could not be read", "0 bytes"].iter().all(|words| figure(&page, "empty.png").contains(words)));
    assert!(page.contains("<b>Incomplete</b>") && !rejects(&page).contains(&"photos/empty.png"));
}

#[test]
fn markup_in_names_stays_text_and_a_line_break_makes_no_second_path() {
    let (desk, folder) = (Desk::new(), "<img src=x onerror=alert(1)>");
    for name in ["\"><script>alert(2)&.png", "</textarea><i>.png", "a\nsharp.png"] {
        desk.save(format!("{folder}/{name}"), &sample("blurred.png"));
    }
    desk.write(format!("{folder}/<i>.png"), "");
    Run::of(desk.command("report -o r.html").arg(folder)).exits(1);
    let page = page(&desk);
    assert!(["<script>alert", "<img src=x", "<i>"].iter().all(|markup| !page.contains(markup)));
    assert!(page.contains("<h1>&lt;img src=x onerror=alert(1)&gt;</h1>"));
    assert!(page.contains("&quot;&gt;&lt;script&gt;alert(2)&amp;.png"));
    assert!(rejects(&page).len() == 3 && page.contains("not exact paths"));
}

#[test]
fn a_video_in_a_folder_has_one_place_with_its_worst_frame_and_its_freezes() {
    let (desk, sharp, mut clip) = (Desk::new(), sample("sharp.png"), Clip::default());
    clip.add("good", 1.5, |frame| pan(&sharp, frame));
    clip.add("still", 0.75, |_| pan(&sharp, 29));
    clip.add("good", 1.5, |frame| pan(&sharp, frame));
    clip.add("poor", 0.05, |_| pan(&sharp.blurred(4), 0));
    desk.write("clips/call", clip.bytes());
    desk.write("clips/frame", &clip.frames[0].rgb);
    desk.run(&format!("report clips {RAW} -o r.html --max-frozen 0.5")).exits(3).says(&["gate", "call"]);
    let page = page(&desk);
    assert_eq!((figures(&page).len(), rejects(&page)), (2, vec!["clips/call"]));
    assert!(["1 freeze", "blur", "at 0:03.750"].iter().all(|words| figure(&page, "call").contains(words)));
    assert!(figure(&page, "frame").contains("no-clear-fault"));

    desk.write("clips/frame", [&clip.frames[0].rgb[..], &[0; 5]].concat());
    desk.run(&format!("report clips {RAW} -o r.html")).exits(1);
    let page = self::page(&desk);
    assert!(
        ["other-fault", "read only in part", "is short"].iter().all(|it| figure(&page, "frame").contains(it))
    );
}

#[test]
fn thumbnails_shrink_in_a_large_folder_and_none_is_left_out() {
    let desk = Desk::new();
    desk.write("mean.onnx", models::mean(8));
    let width_among = |files: usize| {
        let file = encode(image_of(&Picture::flat(600, 8, [90; 3])), image::ImageFormat::Png);
        (0..files).for_each(|index| desk.write(format!("photos/{index}.png"), &file));
        desk.run("report photos --model mean.onnx --mean 0 --std 1 -o r.html").exits(0);
        let page = page(&desk);
        assert_eq!(figures(&page).len(), files);
        thumbnail(figures(&page)[0]).width()
    };
    assert_eq!([width_among(1), width_among(1200)], [480, 240]);
}
