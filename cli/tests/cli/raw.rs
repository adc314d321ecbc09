//! Raw frames from files and pipes.

use framescore::{ColorSpace, Matrix, PixelFormat, Range};
use framescore_testkit::RawFrame;

use crate::support::*;

const COLOUR_FORMATS: [(&str, PixelFormat); 7] = [
    ("rgba", PixelFormat::Rgba),
    ("bgra", PixelFormat::Bgra),
    ("rgb", PixelFormat::Rgb),
    ("nv12", PixelFormat::Nv12),
    ("nv21", PixelFormat::Nv21),
    ("i420", PixelFormat::I420),
    ("p010", PixelFormat::P010),
];

#[test]
fn one_picture_scores_alike_in_every_colour_format() {
    let (desk, picture) = (Desk::new(), sample("sharp.png"));
    desk.save("a.png", &picture);
    let expected = number(&desk.rows("score a.png")[0]["quality"]);
    for (name, format) in COLOUR_FORMATS {
        desk.write(name, RawFrame::new(&picture, format).bytes());
        let rows =
            desk.rows(&format!("score {name} --raw {name} --size {}x{}", picture.width, picture.height));
        assert_near(number(&rows[0]["quality"]), expected, 0.03);
    }
}

#[test]
fn padding_matrix_and_range_are_honoured() {
    let (desk, picture) = (Desk::new(), gradient());
    desk.echo_model(&picture);
    for (name, format) in COLOUR_FORMATS {
        let raw = RawFrame::with(&picture, format, ColorSpace::new(Matrix::Bt601, Range::Full), 0);
        let mut padded = Vec::new();
        for (index, (plane, row)) in raw.planes.iter().enumerate() {
            let padding = if format == PixelFormat::I420 && index > 0 { 8 } else { 16 };
            plane.chunks(*row).for_each(|row| padded.extend(row.iter().chain(&[0xF3; 16][..padding])));
        }
        desk.write(name, padded.repeat(2));
        let stride = raw.planes[0].1 + 16;
        let flags = format!("--raw {name} --size 64x48 --stride {stride} --matrix bt601 --range full");
        let errors: Vec<_> = desk
            .rows(&format!("score {name} {flags} --model echo.onnx"))
            .iter()
            .map(|row| error(row, &picture))
            .collect();
        assert!(errors.len() == 2 && errors.iter().all(|&error| error < 1.5), "{name}: {errors:?}");
    }
}

#[test]
fn a_pipe_gives_a_row_for_each_frame_with_its_time_and_change() {
    let frames = [[51; 64], [51; 64], [102; 64]].concat();
    let desk = Desk::new();
    let rows = desk
        .pipe("score - --raw gray --size 8x8 --fps 8 --format jsonl --stats s.json", frames)
        .exits(0)
        .rows();
    assert_eq!(column(&rows, "frame"), [0, 1, 2]);
    assert_eq!(column(&rows, "time_s"), [0.0, 0.125, 0.25]);
    assert!(rows[0]["change"].is_null());
    assert_near(number(&rows[2]["change"]), 0.2, 1e-4);
    assert_eq!(rows[1]["flags"], serde_json::json!(["blank", "unchanged"]));
    let stats = desk.json("s.json");
    assert_eq!(
        ["submitted", "scored", "dropped", "failed", "inferences"].map(|name| &stats[name]),
        [3, 3, 0, 0, 2]
    );
    assert!(number(&stats["latency_ms"]["p99"]) > 0.0);
    assert!(number(&stats["peak_memory_bytes"]) > number(&stats["memory"]["model"]));
}
