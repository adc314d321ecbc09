//! The presets on real pages and people, which are kept beside the checkout.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::*;

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data").join(name)
}

/// Photos of handwriting with all but the first few lines rubbed out, each with its bare paper.
fn short_letters() -> impl Iterator<Item = (Picture, Picture)> {
    ["11", "12", "15", "17"].into_iter().map(|name| {
        let photo =
            image::open(data(&format!("pages/{name}.jpg"))).unwrap().thumbnail(1080, 1440).into_rgb8();
        let page =
            Picture { width: photo.width() as usize, height: photo.height() as usize, rgb: photo.into_raw() };
        let brightest = Picture::from_fn(page.width, page.height, |x, y| {
            let near =
                (0..25).map(|i| ((x + i % 5 * 3).saturating_sub(6), (y + i / 5 * 3).saturating_sub(6)));
            let colours = near.map(|(x, y)| page.at(x.min(page.width - 1), y.min(page.height - 1)));
            colours.max_by_key(|colour| colour[1]).unwrap()
        });
        let paper = brightest.blurred(3);
        let letter = page.mixed(&paper, |_, y| (y as f32 - page.height as f32 / 4.0) / 8.0);
        // Rubbing out blurs the sheet's edges and the table, so they are cut off.
        [letter, paper].map(|picture| picture.crop(180, 144, 720, 1152)).into()
    })
}

#[test]
#[ignore = "needs ../shared"]
fn a_short_letter_on_a_mostly_empty_sheet_fires_unless_it_is_blurred() {
    for (letter, _) in short_letters() {
        assert_fires(&capture(&held(&letter, FPS, 3), ""));
        assert_waits(&capture(&held(&letter.blurred(3), FPS, 3), ""), "out_of_focus");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_scan_of_a_sparse_page_is_not_too_bright() {
    for (letter, paper) in short_letters() {
        let scan = Picture::from_fn(letter.width, letter.height, |x, y| {
            [(400.0 * f32::from(letter.at(x, y)[1]) / f32::from(paper.at(x, y)[1]) - 100.0) as u8; 3]
        });
        assert_fires(&capture(&held(&scan, FPS, 0), ""));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn real_reflections_on_print_get_the_hint_and_the_area_together() {
    let rows = Run::of(Desk::new().command("capture --format jsonl").arg(data("glare"))).exits(0).rows();
    let hinted: Vec<_> = rows.iter().map(|row| row["hint"] == "glare").collect();
    let measured: Vec<_> = rows.iter().map(|row| number(&row["areas"]["glare"]) > 0.005).collect();
    assert_eq!(hinted, measured);
    assert!(2 * hinted.iter().filter(|&&hinted| hinted).count() > rows.len(), "{hinted:?}");
}

#[test]
#[ignore = "needs ../shared"]
fn a_pale_card_with_a_white_backed_portrait_on_a_dark_table_fires() {
    let (portrait, print) = (load(&data("photos/gb82__girl-lossless.webp")), Picture::page(420, 440, 1));
    let table = Picture::from_fn(1280, 960, |x, y| match (x, y) {
        (320..560, 330..618) => portrait.at(x - 320 + 260, y - 330 + 10),
        (570..990, 260..700) if print.at(x - 570, y - 260)[0] < 100 => [40, 40, 50],
        (290..990, 260..700) => [222, 228, 232],
        _ => [38, 30, 26],
    });
    for flags in ["", "--subject 0.2,0.25,0.6,0.5"] {
        assert_fires(&capture(&held(&table, FPS, 3), flags));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_soft_face_in_a_sharp_room_waits_and_the_reverse_fires() {
    let (sharp, flags) = (load(&data("photos/kodak__4.webp")), "--preset face --subject 0.17,0.31,0.69,0.51");
    let (soft, face) =
        (sharp.blurred(4), |x, y| 14.0 - 25.0 * (x as f32 / 297.0 - 0.88).hypot(y as f32 / 353.0 - 1.22));
    assert_waits(&capture(&held(&sharp.mixed(&soft, face), FPS, 3), flags), "out_of_focus");
    assert_fires(&capture(&held(&soft.mixed(&sharp, face), FPS, 3), flags));
}

#[test]
#[ignore = "needs ../shared"]
fn a_person_who_talks_gestures_or_tilts_the_head_is_taken_once_and_the_next_is_taken_too() {
    let desk = Desk::new();
    let taken = |clips: &[&str], filter: &str| {
        let mut ffmpeg = Command::new("ffmpeg");
        clips.iter().for_each(|clip| _ = ffmpeg.arg("-i").arg(data(clip)));
        let coding = ["-v", "error", "-y", "-an", "-filter_complex", filter, "-c:v", "ffv1"];
        Run::of(ffmpeg.args(coding).arg(desk.path("clip.mkv"))).exits(0);
        let rows = desk.run("capture clip.mkv --preset face --format jsonl").exits(0).rows();
        firings(&rows).len()
    };
    assert_eq!(taken(&["clips/sample-videos__book.mkv"], "null"), 1);
    for name in ["bbaf2n", "brbk7n", "lbax4n", "lrwp9a", "pwij3p", "swiz3n"] {
        let tilting = "loop=1:75,rotate='0.25*clip(2*sin(2*t),-1,1)'";
        assert_eq!(taken(&[&format!("talking/{name}.mpg")], tilting), 1, "{name}");
    }
    assert_eq!(taken(&["talking/bbaf2n.mpg", "talking/lrwp9a.mpg"], "concat"), 2);
}
