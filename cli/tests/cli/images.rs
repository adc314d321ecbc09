//! Images as people save them, and folders.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use framescore_testkit::onnx::Type;
use framescore_testkit::{Picture, models};
use image::codecs::gif::GifEncoder;
use image::codecs::jpeg::JpegEncoder;
use image::{Delay, DynamicImage, Frame, ImageBuffer, ImageEncoder, ImageFormat, Luma, Rgba, RgbaImage};

use crate::support::*;

#[test]
fn every_format_shows_the_model_the_same_picture() {
    let (desk, picture) = (Desk::new(), gradient());
    desk.echo_model(&picture);
    let image = DynamicImage::from(image_of(&picture));
    for (name, file, within) in [
        ("plain.png", encode(image.clone(), ImageFormat::Png), 0.0),
        ("deep.png", encode(image.to_rgb16(), ImageFormat::Png), 0.0),
        ("opaque.png", encode(image.to_rgba8(), ImageFormat::Png), 0.0),
        ("plain.bmp", encode(image.clone(), ImageFormat::Bmp), 0.0),
        ("plain.webp", encode(image.clone(), ImageFormat::WebP), 0.0),
        ("deep.tiff", encode(image.to_rgb16(), ImageFormat::Tiff), 0.0),
        ("UPPER.JPG", encode(image.clone(), ImageFormat::Jpeg), 2.0),
        ("palette.gif", encode(image.to_rgba8(), ImageFormat::Gif), 6.0),
        ("really-a-png.jpg", encode(image.clone(), ImageFormat::Png), 0.0),
        ("really-a-png.mp4", encode(image.clone(), ImageFormat::Png), 0.0),
        ("no-extension", encode(image.clone(), ImageFormat::WebP), 0.0),
        ("motion-photo.jpg", [encode(image.clone(), ImageFormat::Jpeg), vec![7; 999]].concat(), 2.0),
    ] {
        desk.write(name, file);
        let rows = desk.rows(&format!("score {name} --model echo.onnx"));
        assert!(rows.len() == 1 && rows[0]["time_s"].is_null(), "{name}");
        assert!(error(&rows[0], &picture) <= within, "{name}: {}", error(&rows[0], &picture));
    }
}

#[test]
fn a_jpeg_without_its_end_marker_is_scored_if_its_picture_is_whole() {
    let desk = Desk::new();
    desk.echo_model(&gradient());
    let baseline = encode(image_of(&gradient()), ImageFormat::Jpeg);
    let trailers = [
        &b""[..],
        b"\0\0\x01\x0aImage_UTC_Data1700000000000SEFT",
        &[0; 4096],
        b"\xff\xff\xc4\xff\x02",
        &baseline,
    ];
    let (mut whole, mut cut) = (0, 0);
    for file in [&baseline[..], include_bytes!("../fixtures/progressive.jpg")] {
        let last_scan = file.windows(2).rposition(|marker| marker == [0xFF, 0xDA]).unwrap();
        for (index, trailer) in trailers.iter().enumerate() {
            whole += 1;
            desk.write(format!("whole/{whole}.jpg"), [&file[..file.len() - 2], trailer].concat());
            // Enough text would pass for the few bytes that are missing.
            for end in [last_scan, last_scan.midpoint(file.len()) + 7].into_iter().filter(|_| index != 1) {
                cut += 1;
                desk.write(format!("cut/{cut}.jpg"), [&file[..end], trailer].concat());
            }
        }
    }
    let errors: Vec<_> =
        desk.rows("score whole --model echo.onnx").iter().map(|row| error(row, &gradient())).collect();
    assert!(errors.len() == whole && errors.iter().all(|&error| error < 2.0), "{errors:?}");
    let run = desk.run("score cut").exits(1);
    assert_eq!((run.out.as_str(), run.err.matches("truncated").count()), ("", cut));
}

#[test]
fn all_eight_exif_orientations_come_out_upright() {
    let (desk, upright) = (Desk::new(), gradient());
    desk.echo_model(&upright);
    // How each is stored, from the EXIF standard's table.
    let stored = [
        upright.clone(),
        upright.mirrored(),
        upright.turned(2),
        upright.turned(2).mirrored(),
        upright.turned(1).mirrored(),
        upright.turned(3),
        upright.turned(3).mirrored(),
        upright.turned(1),
    ];
    for (tag, picture) in (1..).zip(&stored) {
        let exif =
            [&b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"[..], &[tag, 0, 0, 0, 0, 0, 0, 0]].concat();
        let mut file = Vec::new();
        let mut encoder = JpegEncoder::new_with_quality(&mut file, 95);
        encoder.set_exif_metadata(exif).unwrap();
        encoder.encode_image(&image_of(picture)).unwrap();
        desk.write(format!("photos/{tag}.jpg"), file);
    }
    let errors: Vec<_> =
        desk.rows("score photos --model echo.onnx").iter().map(|row| error(row, &upright)).collect();
    assert!(errors.len() == 8 && errors.iter().all(|&error| error < 2.0), "{errors:?}");
}

#[test]
fn what_is_transparent_shows_white() {
    let desk = Desk::new();
    let image = RgbaImage::from_fn(6, 4, |x, _| Rgba([0, 100, 255, [0, 51, 255][x as usize % 3]]));
    let expected = Picture::from_fn(6, 4, |x, _| [[255; 3], [204, 224, 255], [0, 100, 255]][x % 3]);
    desk.write("logo.png", encode(image, ImageFormat::Png));
    desk.echo_model(&expected);
    assert_eq!(error(&desk.rows("score logo.png --model echo.onnx")[0], &expected), 0.0);
}

#[test]
fn sixteen_bit_grey_reaches_an_own_model_in_full() {
    let desk = Desk::new();
    let slice = ImageBuffer::from_fn(4, 4, |x, y| Luma([30_000 + (4 * y + x) as u16]));
    desk.write("slice.png", encode(slice, ImageFormat::Png));
    desk.write("grey.onnx", models::identity(Type::F32, &[1, 1, 4, 4]));
    let values = numbers(&desk.rows("score slice.png --model grey.onnx --mean 0 --std 1")[0]["values"]);
    assert_eq!(values.len(), 16);
    (30_000..).zip(values).for_each(|(level, value)| assert_near(value * 65_535.0, level.into(), 0.1));
}

#[test]
fn a_scrolling_screenshot_is_scored_and_saved_whole() {
    let (desk, screen) = (Desk::new(), Picture::screen(1080, 2000, 1));
    let scroll = Picture { height: 20_000, rgb: screen.rgb.repeat(10), ..screen };
    desk.save("scroll.png", &scroll);
    assert_eq!(desk.rows("best scroll.png -n 1 --out best").len(), 1);
    assert!(desk.load("best/best-01.png").rgb == scroll.rgb);
}

#[test]
fn an_animated_gif_is_a_video_even_without_ffmpeg() {
    let desk = Desk::new();
    let mut file = Vec::new();
    let frames = [(10, 50), (90, 0), (170, 300), (250, 20)].map(|(level, millis)| {
        let image = RgbaImage::from_pixel(8, 8, Rgba([level, level, level, 255]));
        Frame::from_parts(image, 0, 0, Delay::from_numer_denom_ms(millis, 1))
    });
    GifEncoder::new(&mut file).encode_frames(frames).unwrap();
    desk.write("clip.gif", file);
    let rows = Run::of(desk.command("score clip.gif --format jsonl").env("PATH", "")).exits(0).rows();
    assert_eq!(column(&rows, "time_s"), [0.0, 0.05, 0.15, 0.45]);
}

#[test]
fn a_folder_goes_in_natural_order_and_passes_over_what_is_not_media() {
    let (desk, names) = (Desk::new(), ["IMG_1.PNG", "img_2.png", "img_10.png", "more/a b é", "z.png"]);
    names.iter().for_each(|name| desk.save(format!("shots/{name}"), &gradient()));
    for junk in ["notes.txt", "._img_2.png", ".DS_Store", "app.ts", "Thumbs.db"] {
        desk.write(format!("shots/{junk}"), "BMW and other words that are not pixels");
    }
    let rows = desk.rows("score shots");
    assert_eq!(
        column(&rows, "source"),
        names.map(|name| format!("shots/{name}")).each_ref().map(String::as_str)
    );
    // Each still is its own stream, though all five are the same picture.
    assert!(rows.iter().all(|row| row["frame"] == 0 && row["change"].is_null() && row["flags"][0].is_null()));
}

#[test]
fn a_name_that_is_not_unicode_and_standard_input_are_read() {
    let (desk, name) = (Desk::new(), OsStr::from_bytes(b"caf\xe9.png"));
    desk.save(name, &gradient());
    let named = Run::of(desk.command("score --format jsonl").arg(name)).exits(0).rows();
    let piped = desk.pipe("score - --format jsonl", std::fs::read(desk.path(name)).unwrap()).exits(0).rows();
    assert_eq!([&named[0]["source"], &piped[0]["source"]], ["caf\u{fffd}.png", "-"]);
    assert_eq!(number(&named[0]["quality"]), number(&piped[0]["quality"]));
}

#[test]
fn geometry_is_crop_then_rotation_then_mirror() {
    let (desk, picture) = (Desk::new(), Picture::noise(40, 30, 1));
    let expected = picture.crop(3, 5, 21, 12).turned(1).mirrored();
    desk.save("a.png", &picture);
    desk.echo_model(&expected);
    let rows = desk.rows("score a.png --mirror --rotate 90 --crop 3,5,21,12 --model echo.onnx");
    assert_eq!(error(&rows[0], &expected), 0.0);
}

/// Each page with whether it is marked as a preview.
fn tiff_of(pages: &[(&Picture, bool)]) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    let mut tiff = tiff::encoder::TiffEncoder::new(&mut file).unwrap();
    for &(picture, is_preview) in pages {
        let mut page = tiff
            .new_image::<tiff::encoder::colortype::RGB8>(picture.width as u32, picture.height as u32)
            .unwrap();
        page.encoder().write_tag(tiff::tags::Tag::NewSubfileType, u32::from(is_preview)).unwrap();
        page.write_data(&picture.rgb).unwrap();
    }
    file.into_inner()
}

#[test]
fn each_page_is_held_to_the_gate_and_has_a_map_of_its_own() {
    let (desk, good) = (Desk::new(), sample("sharp.png"));
    let bad = good.blurred(4).crop(0, 0, 200, 100);
    desk.write("scan.tiff", tiff_of(&[(&good, false), (&bad, false), (&good, false)]));
    let run = desk.run("summary scan.tiff --min-quality 0.45 --min-height 101").exits(3);
    let run = run.says(&["page 2", "--min-quality"]).says(&["200×100", "--min-height"]);
    assert!(number(&run.rows()[0]["quality"]["mean"]) > 0.45);
    desk.write("copy.onnx", models::identity(Type::F32, &[1, 3, 8, 8]));
    desk.run("score scan.tiff --model copy.onnx --mean 0 --std 1 --maps maps").exits(0);
    assert_eq!(desk.path("maps").read_dir().unwrap().count(), 3);
}

#[test]
fn a_raw_photo_is_not_scored_by_its_preview() {
    let desk = Desk::new();
    desk.write("photo.dng", tiff_of(&[(&gradient(), true)]));
    assert_eq!(desk.run("score photo.dng").exits(1).says(&["photo.dng", "RAW", "export"]).out, "");
}

#[test]
fn a_piped_photo_with_a_gain_map_of_its_own_size_is_one_still() {
    let jpeg = encode(image_of(&gradient()), ImageFormat::Jpeg);
    let photo = [b"\xFF\xD8\xFF\xE2\0\x06MPF\0", &jpeg[2..], &jpeg].concat();
    let rows = Desk::new().pipe("score - --format jsonl", photo).exits(0).rows();
    assert!(rows.len() == 1 && rows[0]["time_s"].is_null(), "{rows:?}");
}
