import Foundation

/// A recording in brief. Times are in seconds, and each score holds until the next frame.
public struct Summary: Sendable, Hashable {
    /// Frames scored.
    public var frames = 0
    /// The time that they cover.
    public var duration: TimeInterval = 0
    /// `nil` before the first score, and for a model that gives no quality.
    public var quality: QualitySpread?
    /// The time spent with each defect.
    public var defects = Defects<TimeInterval>()
    /// In order of their start. One that is still open ends at the time of the summary.
    public var intervals: [Interval] = []
    /// Best first. There are fewer than asked for if the recording has too few good, distinct frames.
    public var best: [BestFrame] = []

    /// An empty recording, for a fake to fill in.
    public init() {}
}

/// Quality over a recording, weighted by how long each frame stayed. Percentiles are to within 0.005.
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
