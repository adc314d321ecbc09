//! A program written against release 0.1.0, and a model that it packed. Neither may be changed to make this pass.

use framescore::*;

/// Names every variant. Where the enum is closed, the match has no wildcard, so one more would not compile.
macro_rules! every {
    ($name:ty: $($variant:pat),+) => {
        const _: fn($name) = |value| match value {
            $($variant => {})+
        };
    };
}

every!(Admission: Admission::KeepLatest, Admission::DropNew);
every!(Range: Range::Limited, Range::Full);
every!(Rotation: Rotation::None, Rotation::Clockwise90, Rotation::Clockwise180, Rotation::Clockwise270);
every!(Submitted: Submitted::Accepted { sequence: _sequence }, Submitted::Dropped(_));
every!(Thermal: Thermal::Nominal, Thermal::Fair, Thermal::Serious, Thermal::Critical);
every!(Timebase: Timebase::Capture, Timebase::Recording);

every!(Accelerator: Accelerator::Cpu, Accelerator::Xnnpack, Accelerator::Nnapi, Accelerator::CoreMl, _);
every!(Channels: Channels::Rgb, Channels::Bgr, Channels::Gray, _);
every!(Defect: Defect::Blur, Defect::Noise, Defect::Compression, Defect::Underexposure, Defect::Overexposure, _);
every!(Dropped: Dropped::Replaced, Dropped::Busy, Dropped::RateCap, Dropped::Overlap, Dropped::Paused,
    Dropped::Closed, _);
every!(Element: Element::Float32, Element::Float16, Element::Float64, Element::Uint8, Element::Int8, Element::Uint16,
    Element::Int16, Element::Uint32, Element::Int32, Element::Uint64, Element::Int64, Element::Bool,
    Element::Unsupported, _);
every!(Error: Error::InvalidFrame(_), Error::InvalidArgument(_), Error::Model(_), Error::Settings(_),
    Error::MemoryBudget { needed: _needed, budget: _budget }, Error::Runtime(_), Error::Inference(_), Error::Closed,
    Error::Internal(_), _);
every!(Event: Event::Scored(_), Event::Failed(_), Event::Moment(_), _);
every!(Fit: Fit::Stretch, Fit::Crop, Fit::Letterbox, _);
every!(IntervalKind: IntervalKind::Black, IntervalKind::Blank, IntervalKind::Still, IntervalKind::Poor, _);
every!(Layout: Layout::Nchw, Layout::Nhwc, _);
every!(Matrix: Matrix::Bt601, Matrix::Bt709, Matrix::Bt2020, _);
every!(Moment: Moment::IntervalStarted { kind: _kind, start: _start }, Moment::IntervalEnded(_),
    Moment::Shutter { sequence: _sequence, timestamp: _timestamp }, _);
every!(PixelFormat: PixelFormat::Rgba, PixelFormat::Bgra, PixelFormat::Rgb, PixelFormat::Gray, PixelFormat::Gray16,
    PixelFormat::GrayF32, PixelFormat::Nv12, PixelFormat::Nv21, PixelFormat::I420, PixelFormat::P010, _);
every!(Post: Post::None, Post::Softmax, Post::Sigmoid, Post::MinMax, Post::Argmax, Post::Expectation, _);
every!(Resize: Resize::Antialias, Resize::Bilinear, _);
every!(Transfer: Transfer::Sdr, Transfer::Hlg, Transfer::Pq, _);

/// The model gives the mean of each channel of an 8×4 input. It was packed with a reference picture and
/// `--mean 0.1,0.2,0.3 --std 0.5,0.25,2 --channels bgr --fit letterbox --pad 51 --resize bilinear --post sigmoid
/// --index 2`.
#[test]
fn a_model_packed_by_the_release_opens_whole_and_closed_structs_gain_no_field() {
    let options = Options::default().model(Model::from_bytes(include_bytes!("packed.onnx")));
    let stream = Stream::open(&options).unwrap();
    assert!(stream.info().reference_checked && stream.info().model.version.as_deref() == Some("7"));
    stream.set_device_state(DeviceState { thermal: Thermal::Nominal, low_power: false });

    let white = [255; 3 * 4 * 4];
    let frame = Frame::packed(PixelFormat::Rgb, 4, 4, &white).unwrap();
    let frame = frame.with_crop(Rect { x: 0, y: 0, width: 4, height: 4 }).unwrap();
    let frame = frame.with_region(Region { x: 0.0, y: 0.0, width: 1.0, height: 1.0 }).unwrap();
    let color = ColorSpace { matrix: Matrix::Bt709, range: Range::Full, transfer: Transfer::Sdr };
    stream.submit(&frame.with_color(color)).unwrap();
    let score = stream.next().unwrap().unwrap();

    // Half of the input is white and half is padding of 0.2.
    let expected = [(0.3, 2.0), (0.2, 0.25), (0.1, 0.5)].map(|(mean, std): (f32, f32)| (0.6 - mean) / std);
    for (found, logit) in score.values.iter().zip(expected) {
        assert!((found - 1.0 / (1.0 + (-logit).exp())).abs() < 1e-5, "{:?}", score.values);
    }
    assert_eq!(score.quality, Some(score.values[2]));
    assert!(pack(&options, Some(Reference { frame, expected: Some(&score.values) })).is_ok());
}
