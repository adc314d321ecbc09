// A program written against 0.1.0, which must go on compiling as it is. A new case in a released enum is an
// error here, as it would be in an app. Only `Resize`, which apps set rather than switch over, has a `default`.

import FrameScore

func frames(
    _ format: PixelFormat, _ rotation: Rotation, _ matrix: ColorSpace.Matrix, _ range: ColorSpace.Range,
    _ transfer: ColorSpace.Transfer
) {
    switch format {
    case .rgba, .bgra, .rgb, .gray, .gray16, .grayF32, .nv12, .nv21, .i420, .p010: break
    }
    switch rotation {
    case .none, .clockwise90, .clockwise180, .clockwise270: break
    }
    switch matrix {
    case .bt601, .bt709, .bt2020: break
    }
    switch range {
    case .limited, .full: break
    }
    switch transfer {
    case .sdr, .hlg, .pq: break
    }
}

func options(
    _ model: Model, _ admission: Admission, _ timebase: Timebase, _ accelerator: Accelerator,
    _ thermal: DeviceState.Thermal
) {
    switch model {
    case .embedded, .file, .data: break
    }
    switch admission {
    case .keepLatest, .dropNew: break
    }
    switch timebase {
    case .capture, .recording: break
    }
    switch accelerator {
    case .cpu, .xnnpack, .coreML: break
    }
    switch thermal {
    case .nominal, .fair, .serious, .critical: break
    }
}

func settings(
    _ layout: ModelSettings.Layout, _ channels: ModelSettings.Channels, _ fit: ModelSettings.Fit,
    _ resize: ModelSettings.Resize, _ post: ModelSettings.Post
) {
    switch layout {
    case .nchw, .nhwc: break
    }
    switch channels {
    case .rgb, .bgr, .gray: break
    }
    switch fit {
    case .stretch, .crop, .letterbox: break
    }
    switch resize {
    case .antialias, .bilinear: break
    default: break
    }
    switch post {
    case .raw, .softmax, .sigmoid, .minMax, .argmax, .expectation: break
    }
}

func results(
    _ submitted: Submitted, _ dropped: Dropped, _ defect: Defect, _ moment: Moment, _ kind: Interval.Kind,
    _ error: FrameScoreError
) {
    switch submitted {
    case .accepted(sequence: _), .dropped: break
    }
    switch dropped {
    case .busy, .rateCap, .overlap, .paused: break
    }
    switch defect {
    case .blur, .noise, .compression, .underexposure, .overexposure: break
    }
    switch moment {
    case .intervalStarted(kind: _, start: _), .intervalEnded, .shutter(sequence: _, timestamp: _): break
    }
    switch kind {
    case .black, .blank, .still, .poor: break
    }
    switch error {
    case .invalidFrame, .invalidArgument, .model, .settings, .memoryBudget(needed: _, budget: _): break
    case .runtime, .inference, .closed, .internalFault: break
    }
}

/// A fake with only the members that the protocols had.
struct ReleasedFake: FrameStreaming, FrameScoring {
    let latest: Score? = Score(quality: 0.2, mainDefect: .blur)
    let stats = Stats()
    let summary = Summary()

    func score(_ frame: Frame) -> Score { Score() }
    func submit(_ frame: Frame) -> Submitted { .accepted(sequence: 0) }
    func scores(buffering limit: Int) -> AsyncStream<Score> { AsyncStream { $0.finish() } }
    func moments() -> AsyncStream<Moment> { AsyncStream { $0.finish() } }
    func close() {}
}
