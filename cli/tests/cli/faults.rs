//! Bad inputs exit with 1 and cost the other inputs nothing; wrong calls exit with 2.

use framescore_testkit::Picture;
use image::ImageFormat;

use crate::support::*;

#[test]
fn each_bad_file_is_named_with_its_cause_and_the_rest_are_scored() {
    let desk = Desk::new();
    let file = |format| encode(image_of(&Picture::noise(64, 64, 1)), format);
    let half = |format| file(format)[..file(format).len() / 2].to_vec();
    let mut huge = file(ImageFormat::Bmp);
    huge[18..26].copy_from_slice(&[20_000_u32.to_le_bytes(); 2].concat());
    let bad = [
        ("empty.png", vec![], "empty"),
        ("text.png", b"not a picture".to_vec(), "not an image"),
        ("notes.txt", b"words ".repeat(999), "not an image"),
        ("half.png", half(ImageFormat::Png), "truncated"),
        ("half.jpg", half(ImageFormat::Jpeg), "truncated"),
        ("half.webp", half(ImageFormat::WebP), "truncated"),
        ("half.bmp", half(ImageFormat::Bmp), "truncated"),
        ("half.tiff", half(ImageFormat::Tiff), "truncated"),
        ("half.gif", half(ImageFormat::Gif), "truncated"),
        ("huge.bmp", huge, "16,384"),
        ("photo.heic", b"\0\0\0\x18ftypheic\0\0\0\0mif1heic".to_vec(), "HEIC"),
        ("layers.psd", b"8BPS\0\x01".to_vec(), "convert"),
    ];
    bad.iter().for_each(|(name, bytes, _)| desk.write(name, bytes));
    desk.save("good.png", &gradient());
    desk.write("nothing/notes.txt", "words");
    let names = bad.each_ref().map(|(name, ..)| *name).join(" ");
    let run =
        desk.run(&format!("score good.png {names} missing.png nothing good.png --format jsonl")).exits(1);
    assert_eq!(column(&run.rows(), "source"), ["good.png"; 2]);
    let run = bad.iter().fold(run, |run, (name, _, cause)| run.says(&[&format!("{name}: "), cause]));
    run.says(&["missing.png", "No such file"]).says(&["nothing", "no images"]);
}

#[test]
fn a_short_last_frame_is_reported_after_the_whole_ones_are_scored() {
    let desk = Desk::new();
    desk.write("cut.raw", [9; 2 * 64 + 10]);
    desk.write("empty.raw", "");
    let run = desk.run("score cut.raw empty.raw --raw gray --size 8x8 --format jsonl").exits(1);
    assert_eq!(column(&run.rows(), "frame"), [0, 1]);
    run.says(&["cut.raw", "10 of 64 bytes"]).says(&["empty.raw", "empty"]);
}

#[test]
fn a_size_that_the_file_does_not_live_up_to_takes_no_memory() {
    let desk = Desk::new();
    desk.write("tiny.raw", [9; 100]);
    desk.run("score tiny.raw --raw rgba --size 16384x16384 --stats s.json")
        .exits(1)
        .says(&["100 of 1073741824"]);
    assert!(number(&desk.json("s.json")["peak_memory_bytes"]) < 200e6);
}

#[test]
fn a_picture_too_large_for_the_memory_allowed_fails_alone() {
    let (desk, small) = (Desk::new(), image_of(&gradient()));
    desk.save("good.png", &gradient());
    // Small files whose headers say 16,000×16,000, which is all that is read before the memory is taken.
    let mut png = Vec::new();
    let mut header = png::Encoder::new(&mut png, 16_000, 16_000);
    header.set_color(png::ColorType::Rgb);
    header.write_header().unwrap().write_chunk(png::chunk::IDAT, &[0x78, 1]).unwrap();
    let [mut jpeg, mut bmp, mut gif] =
        [ImageFormat::Jpeg, ImageFormat::Bmp, ImageFormat::Gif].map(|format| encode(small.clone(), format));
    let frame = jpeg.windows(2).position(|marker| marker == [0xFF, 0xC0]).unwrap();
    jpeg[frame + 5..][..4].copy_from_slice(&[16_000_u16.to_be_bytes(); 2].concat());
    bmp[18..26].copy_from_slice(&[16_000_u32.to_le_bytes(); 2].concat());
    gif[6..10].copy_from_slice(&[16_000_u16.to_le_bytes(); 2].concat());
    let huge = [("huge.png", png), ("huge.jpg", jpeg), ("huge.bmp", bmp), ("huge.gif", gif)];
    huge.iter().for_each(|(name, bytes)| desk.write(name, bytes));
    let mut limited = std::process::Command::new("sh");
    let call = "ulimit -v 700000; exec \"$0\" score good.png huge.* good.png --format jsonl";
    limited.args(["-c", call, env!("CARGO_BIN_EXE_framescore")]).current_dir(desk.path(""));
    let run =
        huge.iter().fold(Run::of(&mut limited).exits(1), |run, (name, _)| run.says(&[name, "MB of memory"]));
    assert_eq!(column(&run.rows(), "source"), ["good.png"; 2]);
}

#[test]
fn a_crop_fails_only_the_pictures_that_it_leaves() {
    let desk = Desk::new();
    desk.save("small.png", &gradient());
    desk.save("large.png", &Picture::noise(100, 100, 1));
    let run = desk.run("score small.png large.png --crop 10,10,60,60 --format jsonl").exits(1);
    assert_eq!(column(&run.rows(), "source"), ["large.png"]);
    run.says(&["small.png", "10,10,60,60", "64×48"]);
}

#[test]
fn without_its_decoder_a_file_says_what_to_install() {
    let desk = Desk::new();
    desk.write("clip.mp4", b"\0\0\0\x18ftypisom\0\0\0\0isomavc1");
    desk.save("good.png", &gradient());
    desk.write("photos/a.heic", include_bytes!("../fixtures/tiled.heic"));
    let run = Run::of(desk.command("score clip.mp4 photos good.png --format jsonl").env("PATH", "")).exits(1);
    let run = run.says(&["a.heic", "install libheif"]);
    assert_eq!(run.says(&["clip.mp4", "install ffmpeg"]).rows().len(), 1);
}

#[test]
fn a_wrong_call_exits_with_2_and_names_what_is_wrong() {
    let desk = Desk::new();
    desk.save("a.png", &gradient());
    for (call, named) in [
        ("score", "INPUT"),
        ("score a.png --format xml", "xml"),
        ("score a.png --raw nv12", "--size"),
        ("score a.png --raw nv12 --size 0x8", "65535"),
        ("score a.png --raw nv12 --size 70000x8", "65535"),
        ("score a.png --raw rgba --size 8x8 --stride 8", "32 bytes"),
        ("score a.png --raw rgba --size 8x8 --fps 0", "--fps"),
        ("score a.png --rotate 45", "270"),
        ("score a.png --crop 1,2,3", "X,Y,WIDTH,HEIGHT"),
        ("score a.png --max-fps 5", "--live"),
        ("score a.png --post softmax", "own model"),
        ("score a.png --model m.onnx --mean 1,2", "three numbers"),
        ("score a.png --stats a.png", "is an input"),
        ("report a.png -o a.png", "is an input"),
        ("report . -o r.html --max-blank 1", "is a still"),
        ("summary a.png --ignore 0,0,1", "fractions"),
        ("summary a.png --ignore 10,10,200,50", "--ignore"),
        ("summary a.png --sensitivity 5", "--sensitivity"),
        ("score a.png --live --score-fps 5", "--live"),
        ("best a.png -n 0 --out best", "--count"),
        ("bench --runs 0", "--runs"),
        ("pack m.onnx -o n.onnx --expect 1", "--reference"),
    ] {
        assert_eq!(desk.run(call).exits(2).says(&[named]).out, "", "{call}");
    }
    assert!(desk.load("a.png") == gradient());
}

#[test]
fn an_output_that_cannot_be_written_stops_the_command_before_the_work() {
    let desk = Desk::new();
    desk.save("a.png", &gradient());
    assert_eq!(
        desk.run("score a.png --stats no/such.json").exits(1).says(&["cannot write no/such.json"]).out,
        ""
    );
    let full = std::fs::File::create("/dev/full").unwrap();
    Run::of(desk.command("score a.png").stdout(full)).exits(1).says(&["standard output", "No space"]);
}
