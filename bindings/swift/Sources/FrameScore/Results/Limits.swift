import Foundation
internal import FrameScoreBridge

/// What a recording must keep to, for ``Summary/check(_:)``. Times are in seconds, and `nil` sets no limit.
///
/// A limit on a stretch holds whatever the ``Thresholds`` for the shortest interval are.
public struct Limits: Sendable, Hashable {
    /// The lowest mean quality that passes. Of stills, each must reach it.
    public var minQuality: Float?
    /// The longest stretch of black or blank frames, in any mix. With an own model it needs ``Options/motion``.
    public var maxBlank: TimeInterval?
    /// The longest still stretch. Without ``maxBlank``, a black or blank one counts too.
    public var maxStill: TimeInterval?
    /// The longest poor stretch. Without ``maxBlank``, a black or blank one counts too.
    public var maxPoor: TimeInterval?
    /// The fewest different pictures a second while the picture moves. Only a screen may never move. It needs
    /// ``Options/motion``.
    public var minFPS: Double?
    /// The most time that may be frozen, in all. It needs ``Options/motion``.
    public var maxFrozen: TimeInterval?
    /// The lowest height of the cropped, upright picture, at any time.
    public var minHeight: Int?

    /// No limit for whatever is left out.
    public init(
        minQuality: Float? = nil, maxBlank: TimeInterval? = nil, maxStill: TimeInterval? = nil,
        maxPoor: TimeInterval? = nil, minFPS: Double? = nil, maxFrozen: TimeInterval? = nil,
        minHeight: Int? = nil
    ) {
        (self.minQuality, self.maxBlank, self.maxStill) = (minQuality, maxBlank, maxStill)
        (self.maxPoor, self.minFPS, self.maxFrozen, self.minHeight) = (maxPoor, minFPS, maxFrozen, minHeight)
    }
}

/// A limit that a recording broke, or that could not be checked.
public struct Violation: Sendable, Hashable {
    /// Names the property of ``Limits``.
    public struct Limit: Choice {
        public static let minQuality = Self(rawValue: "min_quality")
        public static let maxBlank = Self(rawValue: "max_blank")
        public static let maxStill = Self(rawValue: "max_still")
        public static let maxPoor = Self(rawValue: "max_poor")
        public static let minFPS = Self(rawValue: "min_fps")
        public static let maxFrozen = Self(rawValue: "max_frozen")
        public static let minHeight = Self(rawValue: "min_height")

        public let rawValue: String
    }

    /// `nil` if what is wrong concerns them all, such as a recording without frames.
    public let limit: Limit?
    /// A sentence that says what was found, and where.
    public let message: String
    /// The longest of the stretches in which it was broken, in order of time.
    public let intervals: [Interval]
}

extension Summary {
    /// What the recording breaks of `limits`, and when. It passes if that is nothing.
    ///
    /// What cannot be checked does not pass: a recording with no frames or with some that the model failed on, a
    /// limit on motion without ``Options/motion``, a negative time, or a summary that was made or changed by hand.
    public func check(_ limits: Limits) -> [Violation] {
        do {
            guard let source, Summary(source) == self else {
                throw FrameScoreError.invalidArgument(
                    "the summary was made or changed by hand; check it as a scorer or stream gives it")
            }
            return try bridged { try checkLimits(evidence: source.evidence, given: limits.native()) }.map {
                Violation(
                    limit: $0.limit.map(Violation.Limit.init), message: $0.message,
                    intervals: $0.intervals.map(Interval.init(_:)))
            }
        } catch {
            return [Violation(limit: nil, message: "it cannot be checked: \(error)", intervals: [])]
        }
    }
}

extension Limits {
    fileprivate func native() throws -> NativeLimits {
        try NativeLimits(
            minQuality: minQuality, maxBlank: maxBlank.map { try nanoseconds($0, "`maxBlank`") },
            maxStill: maxStill.map { try nanoseconds($0, "`maxStill`") },
            maxPoor: maxPoor.map { try nanoseconds($0, "`maxPoor`") }, minFps: minFPS,
            maxFrozen: maxFrozen.map { try nanoseconds($0, "`maxFrozen`") },
            minHeight: minHeight.map { try natural($0, "`minHeight`") })
    }
}
