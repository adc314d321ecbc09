internal import FrameScoreBridge

extension Summary {
    init(_ native: NativeSummary) {
        frames = Int(native.frames)
        duration = seconds(native.duration)
        quality = native.quality.map {
            QualitySpread(min: $0.min, p10: $0.p10, p50: $0.p50, p90: $0.p90, max: $0.max, mean: $0.mean)
        }
        defects = Defects(
            blur: seconds(native.blurTime), noise: seconds(native.noiseTime),
            compression: seconds(native.compressionTime), underexposure: seconds(native.underexposureTime),
            overexposure: seconds(native.overexposureTime))
        intervals = native.intervals.map(Interval.init(_:))
        best = native.best.map {
            BestFrame(sequence: Int($0.sequence), timestamp: seconds($0.timestamp), quality: $0.quality)
        }
    }
}

extension Interval {
    init(_ native: NativeInterval) {
        self.init(kind: Kind(native.kind), start: seconds(native.start), end: seconds(native.end))
        (parts, covered, longest) = (Int(native.parts), seconds(native.covered), seconds(native.longest))
    }
}

extension Moment {
    init(_ native: NativeMoment) {
        switch native {
        case .intervalStarted(let kind, let start):
            self = .intervalStarted(kind: .init(kind), start: seconds(start))
        case .intervalEnded(let interval):
            self = .intervalEnded(Interval(interval))
        case .shutter(let sequence, let timestamp):
            self = .shutter(sequence: Int(sequence), timestamp: seconds(timestamp))
        }
    }
}

extension Thumbnail {
    init(_ native: NativeImage) {
        self.init(width: Int(native.width), height: Int(native.height), rgba: native.rgba)
    }
}
