import Foundation
internal import FrameScoreBridge

/// One frame's result. Every number in it is finite.
public struct Score: Sendable, Hashable {
    /// The frame's place among all submitted frames, from 0. Gaps are frames that were not scored.
    public var sequence: Int
    /// The frame's timestamp in seconds; zero for a still.
    public var timestamp: TimeInterval
    /// With the default model, 0 to 1, and higher is better. With an own model, the value that
    /// ``ModelSettings/index`` names or else its only value, never clamped.
    public var quality: Float?
    /// What is wrong with the frame. Default model only.
    public var defects: Defects<Float>?
    /// The worst defect, of the whole picture or of a part, if one is plainly present.
    public var mainDefect: Defect?
    /// 0 to 1, against the frame scored before; `nil` for the first.
    public var change: Float?
    /// There is nothing to see, and ``quality`` is 0. Default model only.
    public var isBlank: Bool
    /// The model's view is byte for byte the one last inferred, so the model was not run again.
    public var isUnchanged: Bool
    /// An own model's output after post-processing, flat. Except in a video's scores, it is empty if there are more
    /// than 256 values: read those with ``FrameScorer/score(_:values:)`` or ``FrameStream/copyValues(of:into:)``.
    public var values: [Float]
    /// The shape of an own model's values.
    public var shape: [Int]
    /// How much of the picture is soft, under glare or broken, not counting black bars and ignored parts.
    /// Default model only.
    public var areas: Areas?
    /// Where those areas lie, if ``Options/tiles`` asked for it.
    public var tiles: Tiles?
    /// With a ``Shutter``: what the user should put right first, if anything. It is steady enough to show as it is.
    public var hint: Hint?
    /// With a ``Shutter``: from 0 to 1 through the hold. It is 0 while there is a hint, and 1 from firing until
    /// a reset.
    public var progress: Float?
    /// The shutter was reset, and still sees what it last took.
    public var awaitsNewScene = false

    /// A score for a fake or a preview. What it does not take are properties to set.
    public init(
        sequence: Int = 0, timestamp: TimeInterval = 0, quality: Float? = nil, defects: Defects<Float>? = nil,
        mainDefect: Defect? = nil, change: Float? = nil, isBlank: Bool = false, isUnchanged: Bool = false,
        values: [Float] = [], shape: [Int] = []
    ) {
        self.sequence = sequence
        self.timestamp = timestamp
        self.quality = quality
        self.defects = defects
        self.mainDefect = mainDefect
        self.change = change
        self.isBlank = isBlank
        self.isUnchanged = isUnchanged
        self.values = values
        self.shape = shape
    }
}

/// A frame that a ``FrameStream`` accepted but could not score. The stream goes on.
public struct Failure: Error, Hashable {
    /// The frame's sequence number.
    public var sequence: Int
    /// The frame's timestamp in seconds.
    public var timestamp: TimeInterval
    /// The cause.
    public var error: FrameScoreError

    /// A failure for a fake.
    public init(sequence: Int, timestamp: TimeInterval, error: FrameScoreError) {
        (self.sequence, self.timestamp, self.error) = (sequence, timestamp, error)
    }
}

extension Score {
    init(_ native: NativeScore, shape: [Int]) {
        let defects = native.defects.map {
            Defects(
                blur: $0.blur, noise: $0.noise, compression: $0.compression, underexposure: $0.underexposure,
                overexposure: $0.overexposure)
        }
        self.init(
            sequence: Int(native.sequence), timestamp: seconds(native.timestamp), quality: native.quality,
            defects: defects, mainDefect: native.mainDefect.map(Defect.init(rawValue:)),
            change: native.change,
            isBlank: native.blank, isUnchanged: native.unchanged, values: native.values, shape: shape)
        areas = native.areas.map(Areas.init(_:))
        tiles = native.tiles.map(Tiles.init(_:))
        hint = native.hint.map(Hint.init(rawValue:))
        (progress, awaitsNewScene) = (native.progress, native.awaitsNewScene)
    }
}
