import Foundation
internal import FrameScoreBridge

/// Something that happened in a recording.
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
    public enum Kind: String, Sendable {
        /// Black, even if system bars show at the edges.
        case black
        /// One flat colour other than black.
        case blank
        /// Nothing moves, or no frames arrive.
        case still
        /// Quality is below ``Thresholds/poorQuality``.
        case poor
    }

    /// What is the matter.
    public var kind: Kind
    /// When it began.
    public var start: TimeInterval
    /// When it ended.
    public var end: TimeInterval
    /// How many stretches it stands for: 1, unless the summary passed 256 intervals and merged some.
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

extension Interval.Kind {
    init(_ native: NativeIntervalKind) {
        switch native {
        case .black: self = .black
        case .blank: self = .blank
        case .still: self = .still
        case .poor: self = .poor
        }
    }
}
