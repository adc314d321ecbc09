//! HEIC and AVIF stills, with each decoder alone on the PATH.

use std::path::Path;
use std::process::Command;

use framescore_testkit::Picture;
use image::{ImageBuffer, ImageEncoder, ImageFormat, Rgb};
use moxcms::ColorProfile;

use super::tools::ffmpeg;
use crate::support::*;

/// With a folder of pictures that are [`gradient`] three times as large, stored on their side.
fn desk_with_only(program: &str) -> Desk {
    let desk = Desk::new();
    desk.echo_model(&gradient());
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
    let rows = run(desk, "score photos --model echo.onnx --format jsonl").exits(0).rows();
    let errors: Vec<_> = rows.iter().map(|row| error(row, &gradient())).collect();
    assert!(errors.len() == 3 && errors.iter().all(|&error| error < 3.0), "{errors:?}");
    assert!(rows.iter().all(|row| row["time_s"].is_null()));
    run(desk, "best photos/a.HEIC -n 1 --out best").exits(0);
    assert_eq!(image::image_dimensions(desk.path("best/best-01.png")).unwrap(), (192, 144));
    let whole = desk.read("photos/a.HEIC");
    desk.write("cut.heic", &whole[..whole.len() - 100]);
    assert_eq!(run(desk, "score cut.heic").exits(1).says(&["cut.heic", "truncated"]).out, "");
}

fn heif_enc(desk: &Desk, words: &str) {
    let mut command = Command::new("heif-enc");
    Run::of(command.args(["-q", "95"]).args(words.split(' ')).current_dir(desk.path(""))).exits(0);
}

#[track_caller]
fn assert_shows(desk: &Desk, name: &str, pages: &[Picture]) {
    let rows = run(desk, &format!("score {name} --model echo.onnx --format jsonl")).exits(0).rows();
    let errors: Vec<_> = rows.iter().zip(pages).map(|(row, page)| error(row, page)).collect();
    assert!(rows.len() == pages.len() && errors.iter().all(|&error| error < 2.5), "{name}: {errors:?}");
}

/// [`gradient`]'s light, twice as large and in other primaries, as a 16-bit signal.
fn regraded(from_srgb: [[f64; 3]; 3], signal: impl Fn(f64) -> f64) -> ImageBuffer<Rgb<u16>, Vec<u16>> {
    let picture = gradient();
    ImageBuffer::from_fn(128, 96, |x, y| {
        let light = picture
            .at(x as usize / 2, y as usize / 2)
            .map(|level| ((f64::from(level) / 255.0 + 0.055) / 1.055).powf(2.4));
        Rgb(from_srgb.map(|row| (65_535.0 * signal((0..3).map(|i| row[i] * light[i]).sum())).round() as u16))
    })
}

const TO_P3: [[f64; 3]; 3] = [[0.8225, 0.1775, 0.0], [0.0332, 0.9668, 0.0], [0.0171, 0.0724, 0.9105]];
const TO_BT2020: [[f64; 3]; 3] =
    [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.088, 0.8956]];

/// With white at 400 nits.
fn pq(light: f64) -> f64 {
    let power = (light * 0.04).powf(0.159_301_76);
    ((0.835_937_5 + 18.851_562_5 * power) / (1.0 + 18.6875 * power)).powf(78.843_75)
}

fn hlg(light: f64) -> f64 {
    if light < 1.0 / 6.0 {
        (1.5 * light).sqrt()
    } else {
        0.178_832_77 * (6.0 * light - 0.284_668_92).ln() + 0.559_910_73
    }
}

/// In ten bits, with ffmpeg's names for its primaries and transfer function.
fn encode_av1(desk: &Desk, from: &str, [primaries, transfer]: [&str; 2], to: &str) {
    let tags =
        format!("setparams=colorspace=bt2020nc:color_primaries={primaries}:color_trc={transfer}:range=tv");
    let filters = format!("scale=out_color_matrix=bt2020,format=yuv420p10le,{tags}");
    ffmpeg(desk, &format!("-i {from} -vf {filters} -c:v libaom-av1 -crf 2 {to}"));
}

fn assert_hdr_looks_as_in_a_video(desk: &Desk) {
    for (transfer, signal, heic) in [
        ("smpte2084", pq as fn(f64) -> f64, &include_bytes!("../../fixtures/pq.heic")[..]),
        ("arib-std-b67", hlg, include_bytes!("../../fixtures/hlg.heic")),
    ] {
        desk.write("hdr.heic", heic);
        desk.write("signal.png", encode(regraded(TO_BT2020, signal), ImageFormat::Png));
        desk.write("p3.png", encode(regraded(TO_P3, signal), ImageFormat::Png));
        encode_av1(desk, "signal.png", ["bt2020", transfer], "hdr.mp4");
        encode_av1(desk, "signal.png", ["bt2020", transfer], "hdr.avif");
        encode_av1(desk, "p3.png", ["smpte432", transfer], "p3.avif");
        let seen = numbers(&desk.rows("score hdr.mp4 --model echo.onnx")[0]["values"]);
        let video = [Picture { rgb: seen.iter().map(|&level| level as u8).collect(), ..gradient() }];
        ["hdr.avif", "hdr.heic", "p3.avif"].iter().for_each(|still| assert_shows(desk, still, &video));
        run(desk, &format!("best hdr.avif -n 1 --out {transfer}")).exits(0);
        assert_shows(desk, &format!("{transfer}/best-01.png"), &video);
    }
}

fn assert_wide_gamuts_become_srgb(desk: &Desk) {
    let p3 =
        image::DynamicImage::from(regraded(TO_P3, |light| 1.055 * light.powf(1.0 / 2.4) - 0.055)).into_rgb8();
    let mut profiled = Vec::new();
    let mut encoder = image::codecs::png::PngEncoder::new(&mut profiled);
    // libpng drops a profile whose length is no multiple of four.
    let mut icc = ColorProfile::new_display_p3().encode().unwrap();
    let len = icc.len().next_multiple_of(4);
    icc.resize(len, 0);
    icc[..4].copy_from_slice(&(len as u32).to_be_bytes());
    encoder.set_icc_profile(icc).unwrap();
    p3.write_with_encoder(encoder).unwrap();
    desk.write("profiled.png", profiled);
    desk.write("bare.png", encode(p3, ImageFormat::Png));
    heif_enc(desk, "profiled.png -o icc.heic");
    encode_av1(desk, "bare.png", ["smpte432", "iec61966-2-1"], "nclx.avif");
    heif_enc(desk, "--avif profiled.png -o icc.avif");
    ["icc.heic", "icc.avif", "nclx.avif"].iter().for_each(|still| assert_shows(desk, still, &[gradient()]));

    let mut damaged = desk.read("icc.heic");
    let signature = damaged.windows(4).position(|bytes| bytes == b"acsp").unwrap();
    damaged[signature] = 0;
    desk.write("damaged-profile.heic", damaged);
    let stored = desk.load("bare.png");
    assert_shows(desk, "damaged-profile.heic", &[Picture::from_fn(64, 48, |x, y| stored.at(2 * x, 2 * y))]);
}

fn assert_every_page_is_scored(desk: &Desk) {
    let pages = [gradient(), gradient().mirrored(), gradient().turned(2)];
    desk.write("pages.heic", include_bytes!("../../fixtures/pages.heic"));
    assert_shows(desk, "pages.heic", &pages);
    // These have a thumbnail each, and the smallest is first.
    for (index, page) in pages.iter().enumerate() {
        let zoom = 2 << index;
        desk.save(
            format!("{index}.png"),
            &Picture::from_fn(64 * zoom, 48 * zoom, |x, y| page.at(x / zoom, y / zoom)),
        );
    }
    heif_enc(desk, "-t 64 0.png 1.png 2.png -o burst.heic");
    assert_shows(desk, "burst.heic", &pages);
}

fn assert_as_a_viewer_shows_them(desk: &Desk) {
    assert_whole_and_upright(desk);
    assert_every_page_is_scored(desk);
    assert_wide_gamuts_become_srgb(desk);
    assert_hdr_looks_as_in_a_video(desk);
}

#[test]
#[ignore = "needs libheif's tools"]
fn libheif_gives_every_page_as_a_viewer_shows_it() {
    assert_as_a_viewer_shows_them(&desk_with_only("heif-convert"));
}

#[test]
#[ignore = "needs ffmpeg"]
fn ffmpeg_gives_every_page_as_a_viewer_shows_it_or_is_not_used() {
    let desk = desk_with_only("ffmpeg");
    // What tells of a release that joins tiles is that it does.
    let plain = "-v error -i photos/a.HEIC -frames:v 1 plain.png";
    Run::of(Command::new("ffmpeg").args(plain.split(' ')).current_dir(desk.path("")));
    if image::image_dimensions(desk.path("plain.png")).is_ok_and(|size| size == (192, 144)) {
        assert_as_a_viewer_shows_them(&desk);
    } else {
        assert_eq!(run(&desk, "score photos").exits(1).says(&["a.HEIC", "install", "libheif"]).out, "");
    }
}
