import Foundation
internal import FrameScoreBridge

/// A recording in brief. Times are in seconds, and each score holds until the next frame.
public struct Summary: Sendable, Hashable {
    /// The size of the cropped, upright picture from some time on.
    public struct SizeChange: Sendable, Hashable {
        /// When the picture took this size.
        public var start: TimeInterval
        /// The size.
        public var size: Size
        /// How many sizes it stands for: 1, unless the list grew too long and merged some into their lowest.
        public var parts: Int

        /// A change for a fake.
        public init(start: TimeInterval, size: Size, parts: Int = 1) {
            (self.start, self.size, self.parts) = (start, size, parts)
        }
    }

    /// The version of the model that gave the scores, if it has one. Scores of two versions do not compare.
    public var modelVersion: String?
    /// Frames scored.
    public var frames = 0
    /// The time that they cover.
    public var duration: TimeInterval = 0
    /// `nil` before the first score, and for a model that gives no quality.
    public var quality: QualitySpread?
    /// The time spent with each defect.
    public var defects = Defects<TimeInterval>()
    /// The black, blank, still and poor ones, in order of their start. One that is still open ends at the time of
    /// the summary.
    public var intervals: [Interval] = []
    /// Best first. There are fewer than asked for if the recording has too few good, distinct frames.
    public var best: [BestFrame] = []
    /// The picture's size at the start, and at each change.
    public var sizes: [SizeChange] = []
    /// Smoothness, freezes and idle time; `nil` without ``Options/motion``.
    public var motion: Motion?
    /// What it was taken for. The core never gives ``ContentKind/auto``.
    public var content = ContentKind.screen

    /// What the core gave, with its evidence for ``check(_:)``; `nil` in a fake.
    private(set) var source: NativeSummary?

    /// An empty recording, for a fake to fill in.
    public init() {}
}

/// Quality over a recording, weighted by how long each frame stayed.
public struct QualitySpread: Sendable, Hashable {
    /// The lowest.
    public var min: Float
    /// A tenth of the time was worse.
    public var p10: Float
    /// The median.
    public var p50: Float
    /// A tenth of the time was better.
    public var p90: Float
    /// The highest.
    public var max: Float
    /// The mean.
    public var mean: Float

    /// A spread for a fake.
    public init(min: Float, p10: Float, p50: Float, p90: Float, max: Float, mean: Float) {
        (self.min, self.p10, self.p50, self.p90, self.max, self.mean) = (min, p10, p50, p90, max, mean)
    }
}

/// One of the best frames: good, settled and unlike the others.
public struct BestFrame: Sendable, Hashable {
    /// Its sequence number.
    public var sequence: Int
    /// Its timestamp.
    public var timestamp: TimeInterval
    /// Its quality.
    public var quality: Float

    /// A best frame for a fake.
    public init(sequence: Int, timestamp: TimeInterval, quality: Float) {
        self.sequence = sequence
        self.timestamp = timestamp
        self.quality = quality
    }
}

/// An upright picture of a best frame. On Apple platforms, `cgImage` makes it an image.
public struct Thumbnail: Sendable, Hashable {
    /// Pixels across.
    public let width: Int
    /// Pixels down.
    public let height: Int
    /// Opaque RGBA pixels, row by row, without padding.
    public let rgba: Data
}

extension Summary {
    init(_ native: NativeSummary) {
        source = native
        modelVersion = native.modelVersion
        sizes = native.sizes.map {
            SizeChange(
                start: seconds($0.start), size: Size(width: Int($0.width), height: Int($0.height)),
                parts: Int($0.parts))
        }
        motion = native.motion.map(Motion.init(_:))
        content = ContentKind(rawValue: native.content)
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
        best = native.best.map(BestFrame.init(_:))
    }
}

extension BestFrame {
    init(_ native: NativeBestFrame) {
        self.init(
            sequence: Int(native.sequence), timestamp: seconds(native.timestamp), quality: native.quality)
    }
}

extension Thumbnail {
    init(_ native: NativeImage) {
        self.init(width: Int(native.width), height: Int(native.height), rgba: native.rgba)
    }
}
