import Foundation

/// When a stretch counts as an ``Interval``. What is `nil` keeps its default.
public struct Thresholds: Sendable, Hashable {
    /// A poor stretch starts below this quality, and ends 0.05 above it. By default 0.4.
    public var poorQuality: Float?
    /// The shortest black, blank or poor interval. By default 0.4 seconds.
    public var minDuration: TimeInterval?
    /// The shortest still interval. By default 1 second.
    public var minStill: TimeInterval?

    /// Thresholds with the defaults for whatever is left out.
    public init(poorQuality: Float? = nil, minDuration: TimeInterval? = nil, minStill: TimeInterval? = nil) {
        self.poorQuality = poorQuality
        self.minDuration = minDuration
        self.minStill = minStill
    }
}
