import Foundation
internal import FrameScoreBridge

/// How a recording moved, if ``Options/motion`` asked. Times are in seconds.
public struct Motion: Sendable, Hashable {
    /// A freeze or an idle stretch.
    public struct Stretch: Sendable, Hashable {
        /// When it began.
        public var start: TimeInterval
        /// When it ended.
        public var end: TimeInterval
        /// How many stretches it stands for: 1, unless its list passed 256 and merged some. A merged one has
        /// activity inside it, so do not trim it.
        public var parts = 1
        /// The time that those stretches cover, without the gaps between them.
        public var covered: TimeInterval

        /// One unbroken stretch.
        public init(start: TimeInterval, end: TimeInterval) {
            self.start = start
            self.end = end
            covered = end - start
        }
    }

    /// Different pictures a second while the picture moves; `nil` if it never does.
    public var fps: Double?
    /// Where motion stopped and then jumped on.
    public var freezes: [Stretch] = []
    /// Where nothing happened but a caret, a spinner or a clock: what an editor would trim.
    public var idle: [Stretch] = []
    /// The freezes' total.
    public var frozen: TimeInterval = 0
    /// How often a black or broken picture showed for a moment.
    public var flashes = 0
    /// How many spells of flicker in brightness there were.
    public var flickers = 0

    /// A recording in which nothing was found, for a fake to fill in.
    public init() {}
}

extension Motion {
    init(_ native: NativeMotion) {
        fps = native.fps
        freezes = native.freezes.map(Stretch.init(_:))
        idle = native.idle.map(Stretch.init(_:))
        frozen = seconds(native.frozen)
        flashes = Int(native.flashes)
        flickers = Int(native.flickers)
    }
}

extension Motion.Stretch {
    init(_ native: NativeStretch) {
        self.init(start: seconds(native.start), end: seconds(native.end))
        (parts, covered) = (Int(native.parts), seconds(native.covered))
    }
}
