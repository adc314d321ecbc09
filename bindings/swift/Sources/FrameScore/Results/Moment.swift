import Foundation
internal import FrameScoreBridge

/// Something that happened in a recording. Later versions may add cases, so give a `switch` a `default`.
public enum Moment: Sendable, Hashable {
    /// A stretch has lasted long enough to count. It began at `start`, which is earlier than this event.
    case intervalStarted(kind: Interval.Kind, start: TimeInterval)
    /// A stretch is over.
    case intervalEnded(Interval)
    /// The picture has stayed sharp and steady for the ``Shutter``'s time, up to this frame.
    case shutter(sequence: Int, timestamp: TimeInterval)
}

/// A stretch of the recording, in seconds.
public struct Interval: Sendable, Hashable {
    /// What is the matter. A stretch is the first of black, blank and still that applies; poor can go with
    /// still.
    public struct Kind: Choice, RawRepresentable {
        /// Black, even if system bars show at the edges.
        public static let black = Self(rawValue: "black")
        /// Nothing to see, in a colour other than black. There may be grain, a small label or system bars.
        public static let blank = Self(rawValue: "blank")
        /// Nothing moves, or no frames arrive.
        public static let still = Self(rawValue: "still")
        /// Quality is below ``Thresholds/poorQuality``.
        public static let poor = Self(rawValue: "poor")
        /// A camera stopped, or a screen's motion stopped and then jumped on. In ``Motion/freezes``.
        public static let freeze = Self(rawValue: "freeze")
        /// Nothing happened but a caret, a spinner or a clock. In ``Motion/idle``.
        public static let idle = Self(rawValue: "idle")
        /// Black and blank by turns. Only in a ``Violation``.
        public static let empty = Self(rawValue: "empty")
        /// Under ``Limits/minFPS``. Only in a ``Violation``.
        public static let slow = Self(rawValue: "slow")
        /// Under ``Limits/minHeight``. Only in a ``Violation``.
        public static let small = Self(rawValue: "small")

        public let rawValue: String
        public init(rawValue: String) { self.rawValue = rawValue }
    }

    /// What is the matter.
    public var kind: Kind
    /// When it began.
    public var start: TimeInterval
    /// When it ended.
    public var end: TimeInterval
    /// How many stretches it stands for: 1, unless its list grew too long and merged some. A merged one has gaps
    /// inside it, so do not trim it.
    public var parts = 1
    /// The time that those stretches cover, without the gaps between them.
    public var covered: TimeInterval
    /// The longest of those stretches.
    public var longest: TimeInterval

    /// One unbroken stretch.
    public init(kind: Kind, start: TimeInterval, end: TimeInterval) {
        self.kind = kind
        self.start = start
        self.end = end
        covered = end - start
        longest = end - start
    }
}

extension Interval {
    init(_ native: NativeInterval) {
        self.init(kind: Kind(rawValue: native.kind), start: seconds(native.start), end: seconds(native.end))
        (parts, covered, longest) = (Int(native.parts), seconds(native.covered), seconds(native.longest))
    }
}
