import Foundation
internal import FrameScoreBridge

/// How a recording moved, if ``Options/motion`` asked. Times are in seconds.
public struct Motion: Sendable, Hashable {
    /// Different pictures a second while the picture moves; `nil` if it never does.
    public var fps: Double?
    /// Where a camera stopped, or a screen's motion stopped and then jumped on.
    public var freezes: [Interval] = []
    /// Where nothing happened but a caret, a spinner or a clock: what an editor would trim.
    public var idle: [Interval] = []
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
        freezes = native.freezes.map(Interval.init(_:))
        idle = native.idle.map(Interval.init(_:))
        frozen = seconds(native.frozen)
        flashes = Int(native.flashes)
        flickers = Int(native.flickers)
    }
}
