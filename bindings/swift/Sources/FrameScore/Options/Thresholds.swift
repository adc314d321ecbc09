import Foundation

/// When a stretch counts as an ``Interval``. What is `nil` keeps its default.
public struct Thresholds: Sendable, Hashable {
    /// A poor stretch starts below this quality, and ends a little above it.
    public var poorQuality: Float?
    /// The shortest black, blank or poor interval.
    public var minDuration: TimeInterval?
    /// The shortest still interval.
    public var minStill: TimeInterval?

    /// Thresholds with the defaults for whatever is left out.
    public init(poorQuality: Float? = nil, minDuration: TimeInterval? = nil, minStill: TimeInterval? = nil) {
        self.poorQuality = poorQuality
        self.minDuration = minDuration
        self.minStill = minStill
    }
}
