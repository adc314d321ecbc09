import Foundation
internal import FrameScoreBridge

/// Something about motion, as it becomes known. Times are in seconds.
public struct MotionEvent: Sendable, Hashable {
    /// What an event tells of.
    public struct Kind: Choice, RawRepresentable {
        /// The picture has been frozen since `start`. Of a camera this is known within a second, and of a screen
        /// only once it has jumped on.
        public static let freezeStarted = Self(rawValue: "freeze_started")
        /// The freeze ran from `start` to `end`.
        public static let freeze = Self(rawValue: "freeze")
        /// Nothing has happened since `start`; `end` is when that had lasted long enough.
        public static let idleStarted = Self(rawValue: "idle_started")
        /// The idle stretch ran from `start` to `end`. If they are equal it is withdrawn: it turned out to be
        /// a freeze.
        public static let idleEnded = Self(rawValue: "idle_ended")
        /// The picture rate from `start` to `end`, about once a second while the picture moves. One without
        /// `fps` says that it has come to rest.
        public static let rate = Self(rawValue: "rate")
        /// The upright picture has another `size` from `start` on.
        public static let resized = Self(rawValue: "resized")
        /// A black or broken picture showed from `start` to `end`.
        public static let flash = Self(rawValue: "flash")
        /// The brightness flickered from `start` to `end`.
        public static let flicker = Self(rawValue: "flicker")

        public let rawValue: String
        public init(rawValue: String) { self.rawValue = rawValue }
    }

    /// What it tells of.
    public var kind: Kind
    /// When that began.
    public var start: TimeInterval
    /// When that ended.
    public var end: TimeInterval
    /// For ``Kind/rate``: different pictures a second.
    public var fps: Double?
    /// For ``Kind/resized``: the new size.
    public var size: Size?

    /// An event for a fake.
    public init(kind: Kind, start: TimeInterval, end: TimeInterval, fps: Double? = nil, size: Size? = nil) {
        self.kind = kind
        self.start = start
        self.end = end
        self.fps = fps
        self.size = size
    }
}

extension MotionEvent {
    init(_ native: NativeMotionEvent) {
        self.init(
            kind: Kind(rawValue: native.kind), start: seconds(native.start), end: seconds(native.end),
            fps: native.fps)
        if let width = native.width, let height = native.height {
            size = Size(width: Int(width), height: Int(height))
        }
    }
}
