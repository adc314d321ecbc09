//! Writes the test vectors that Kotlin and Swift must reproduce to 1e-5, into the folder given.
//!
//! `vectors.json` is a list of cases. Each is scored by a fresh scorer:
//!
//! - `name`; `model`, a packed file in the folder, or null for the default model
//! - `format` (`Rgba`, `Nv12`, ...), `width`, `height`
//! - `planes`, each with `file`, `row_stride` and `pixel_stride` (0 for side by side)
//! - `matrix` (`Bt601`, `Bt709`, `Bt2020`), `range` (`Limited`, `Full`), `transfer` (`Sdr`, `Hlg`, `Pq`)
//! - `crop` and `region`, each null or `[x, y, width, height]`; `rotation` in degrees; `mirror`
//! - options: `display`, null or `[width, height]`; `ignore`, a list like `region`; `tiles`
//! - `expected`: the score, as the Rust core serialises it
//!
//! `recording.json` is one file, to be scored with motion at `max_fps`:
//!
//! - `file`, with its frames back to back in tight, limited-range BT.709 I420; `width`, `height`
//! - `times_us`, one for each frame; `end_us`
//! - `limits`: `max_blank_s`, `max_still_s` and `min_height`
//! - expected: `scored`, each with `sequence` and `quality`; `summary`; `violations`, each with `limit`, `message` and
//!   `intervals`
//!
//! The models in `main` are written too, for tests of their own. `core/tests` checks the core itself
//! against independent formulas.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use framescore::{
    ColorSpace, Frame, Matrix, Model, Options, PixelFormat, Plane, Post, Range, Rect, Region, Rotation,
    Scorer, Settings, Transfer,
};
use framescore_testkit::{Picture, RawFrame, models, recording};
use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Clone, Copy, Default)]
struct Geometry {
    crop: Option<[u32; 4]>,
    region: Option<[f32; 4]>,
    rotation: i32,
    mirror: bool,
    display: Option<[u32; 2]>,
    ignore: &'static [[f32; 4]],
    tiles: bool,
}

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("give the folder to write to")?);
    fs::create_dir_all(&folder)?;
    let pack = |name: &str, model, adjust: &dyn Fn(&mut Settings)| -> Result<()> {
        Ok(fs::write(
            folder.join(name),
            framescore::internal::pack(&models::options(model, adjust), None)?.0,
        )?)
    };
    pack("mean.onnx", models::mean(16), &|s| s.resize = Some(framescore::Resize::Bilinear))?;
    pack("bicubic.onnx", models::dense(32, [3, 4, 1]), &|s| s.resize = Some(framescore::Resize::Bicubic))?;
    pack("nan-when-bright.onnx", models::nan_when_bright(), &|_| {})?;
    // Minutes for a white frame, and no time for a black one.
    pack("slow-when-bright.onnx", models::slow(16, 5e6), &|_| {})?;
    pack("depth.onnx", models::dense(32, [3, 4, 1]), &|s| s.post = Some(Post::MinMax))?;
    pack("two-class.onnx", models::classifier(32, [3, 8, 2]), &|s| {
        *s = Settings::imagenet();
        (s.post, s.index) = (Some(Post::Softmax), Some(1));
    })?;
    fs::write(folder.join("unpacked-channel-means.onnx"), models::channel_means(16))?;

    write_recording(&folder)?;

    let (picture, plain) = (Picture::screen(486, 650, 1), Geometry::default());
    let mut cases = Vec::new();
    let mut add = |name: &str, model, raw: &RawFrame, chroma_step, geometry| {
        case(&folder, name, model, raw, chroma_step, geometry).map(|case| cases.push(case))
    };
    for &format in PixelFormat::ALL {
        add(
            &format!("{format:?}"),
            None,
            &RawFrame::with(&picture, format, ColorSpace::default(), 12),
            0,
            plain,
        )?;
    }
    let camera = RawFrame::with(&picture, PixelFormat::Nv21, ColorSpace::new(Matrix::Bt601, Range::Full), 26);
    let (luma, (vu, stride)) = (camera.planes[0].clone(), &camera.planes[1]);
    let planes = vec![luma, (vu[1..].to_vec(), *stride), (vu[..vu.len() - 1].to_vec(), *stride)];
    let android = RawFrame { format: PixelFormat::I420, planes, ..camera };
    add("android-camera", None, &android, 2, Geometry { rotation: 90, mirror: true, ..plain })?;
    for transfer in [Transfer::Hlg, Transfer::Pq] {
        let color = ColorSpace::new(Matrix::Bt2020, Range::Limited).with_transfer(transfer);
        add(
            &format!("{transfer:?}"),
            None,
            &RawFrame::with(&picture, PixelFormat::P010, color, 0),
            0,
            plain,
        )?;
    }
    let bgra = RawFrame::new(&picture, PixelFormat::Bgra);
    let cropped = Geometry { crop: Some([31, 101, 301, 417]), rotation: 270, ..plain };
    add("crop", None, &bgra, 0, cropped)?;
    add(
        "region",
        None,
        &bgra,
        0,
        Geometry { region: Some([0.25, 0.125, 0.5, 0.75]), rotation: 180, ..plain },
    )?;
    let soft = picture.blurred(3);
    let uneven =
        Picture::from_fn(486, 650, |x, y| if x > 200 && y > 300 { soft.at(x, y) } else { picture.at(x, y) });
    let (uneven, tiled) = (RawFrame::new(&uneven, PixelFormat::Nv12), Geometry { tiles: true, ..plain });
    add("tiles", None, &uneven, 0, Geometry { rotation: 90, ..tiled })?;
    add("display", None, &uneven, 0, Geometry { display: Some([1920, 1080]), ..plain })?;
    let ignore = &[[0.5, 0.625, 0.5, 0.375], [0.0, 0.0, 0.25, 0.125]];
    add("ignore", None, &uneven, 0, Geometry { ignore, ..tiled })?;
    add("blank", None, &RawFrame::new(&Picture::flat(1, 1, [9, 9, 200]), PixelFormat::Rgba), 0, plain)?;
    add("two-class", Some("two-class.onnx"), &android, 2, cropped)?;
    add("bicubic", Some("bicubic.onnx"), &bgra, 0, plain)?;
    add("depth", Some("depth.onnx"), &bgra, 0, plain)?;
    Ok(fs::write(folder.join("vectors.json"), serde_json::to_string(&cases)?)?)
}

fn write_recording(folder: &Path) -> Result<()> {
    let planes = recording::frames().flat_map(|raw| raw.planes);
    fs::write(folder.join("recording.i420"), planes.flat_map(|(bytes, _)| bytes).collect::<Vec<_>>())?;
    let ((scores, summary), limits) = (recording::scored()?, recording::limits());
    let micros = |frame| recording::time(frame).as_micros() as u64;
    let seconds = |limit: Option<std::time::Duration>| limit.map(|time| time.as_secs_f64());
    let scored = scores.iter().map(|score| json!({ "sequence": score.sequence, "quality": score.quality }));
    let violations = summary.check(&limits).into_iter();
    let violations = violations
        .map(|it| json!({ "limit": it.limit, "message": it.to_string(), "intervals": it.intervals }));
    let vector = json!({
        "file": "recording.i420", "width": recording::SIZE.0, "height": recording::SIZE.1, "max_fps": recording::FPS,
        "times_us": (0..recording::FRAMES).map(micros).collect::<Vec<_>>(), "end_us": micros(recording::FRAMES),
        "limits": {
            "max_blank_s": seconds(limits.max_blank), "max_still_s": seconds(limits.max_still),
            "min_height": limits.min_height,
        },
        "scored": scored.collect::<Vec<_>>(), "summary": summary, "violations": violations.collect::<Vec<_>>(),
    });
    Ok(fs::write(folder.join("recording.json"), vector.to_string())?)
}

fn case(
    folder: &Path,
    name: &str,
    model: Option<&str>,
    raw: &RawFrame,
    chroma_step: usize,
    g: Geometry,
) -> Result<Value> {
    let (mut planes, mut listed) = (Vec::new(), Vec::new());
    for (index, (bytes, stride)) in raw.planes.iter().enumerate() {
        let (file, step) = (format!("{name}.{index}.bin"), if index == 0 { 0 } else { chroma_step });
        fs::write(folder.join(&file), bytes)?;
        planes.push(Plane::new(bytes, *stride).with_pixel_stride(step));
        listed.push(json!({ "file": file, "row_stride": stride, "pixel_stride": step }));
    }
    let mut frame = Frame::new(raw.format, raw.size.0, raw.size.1, &planes)?.with_color(raw.color);
    frame = frame.with_rotation(Rotation::from_degrees(g.rotation)?).with_mirror(g.mirror);
    if let Some([x, y, width, height]) = g.crop {
        frame = frame.with_crop(Rect { x, y, width, height })?;
    }
    if let Some([x, y, width, height]) = g.region {
        frame = frame.with_region(Region { x, y, width, height })?;
    }
    let mut options = Options::default()
        .model(model.map(|file| Model::from_path(folder.join(file))).unwrap_or_default())
        .tiles(g.tiles);
    if let Some([width, height]) = g.display {
        options = options.display(width, height);
    }
    for &[x, y, width, height] in g.ignore {
        options = options.ignore(Region { x, y, width, height });
    }
    let ColorSpace { matrix, range, transfer } = raw.color;
    Ok(json!({
        "name": name, "model": model, "planes": listed,
        "format": format!("{:?}", raw.format), "width": raw.size.0, "height": raw.size.1,
        "matrix": format!("{matrix:?}"), "range": format!("{range:?}"), "transfer": format!("{transfer:?}"),
        "crop": g.crop, "region": g.region, "rotation": g.rotation, "mirror": g.mirror,
        "display": g.display, "ignore": g.ignore, "tiles": g.tiles,
        "expected": Scorer::open(&options)?.score(&frame)?,
    }))
}
