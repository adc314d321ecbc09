import Foundation
internal import FrameScoreBridge

/// A snapshot of the counts. Always, `submitted == scored + dropped + failed + inFlight`.
public struct Stats: Sendable, Hashable {
    /// Dropped frames by cause.
    public struct Drops: Sendable, Hashable {
        /// A newer frame took its place while it waited.
        public var replaced = 0
        /// See ``Dropped/busy``.
        public var busy = 0
        /// See ``Dropped/rateCap``.
        public var rateCap = 0
        /// See ``Dropped/overlap``.
        public var overlap = 0
        /// See ``Dropped/paused``.
        public var paused = 0
        /// The stream closed before the frame was done.
        public var closed = 0
    }

    /// The spread of a duration in seconds, to within 4%.
    public struct Percentiles: Sendable, Hashable {
        /// The median.
        public var p50: TimeInterval = 0
        /// Nine in ten took at most this.
        public var p90: TimeInterval = 0
        /// 99 in 100 took at most this.
        public var p99: TimeInterval = 0
        /// The longest, exactly.
        public var max: TimeInterval = 0
    }

    /// The rate in force, and why.
    public struct BackOff: Sendable, Hashable {
        /// The app's cap, in frames a second.
        public var maxFPS: Double?
        /// The cap after back-off.
        public var effectiveFPS: Double?
        /// The condition last reported.
        public var device = DeviceState()
        /// Whether the stream is paused.
        public var isPaused = false
    }

    /// Frames handed over.
    public var submitted = 0
    /// Frames that got a score.
    public var scored = 0
    /// Frames let go unscored.
    public var dropped = 0
    /// Frames on which the model failed.
    public var failed = 0
    /// Frames being sampled, waiting or being scored. None after closing.
    public var inFlight = 0
    /// Scored frames for which the model really ran, which leaves out unchanged ones.
    public var inferences = 0
    /// Scores and failures that were overwritten unread: while nobody listened, or before a slow listener came.
    public var overwritten = 0
    /// The same for moments, motion and picks.
    public var overwrittenEvents = 0
    /// Why frames were dropped.
    public var drops = Drops()
    /// Time spent sampling on the caller's thread.
    public var submit = Percentiles()
    /// Time spent on each inference.
    public var inference = Percentiles()
    /// Time from handing a frame over to its score.
    public var latency = Percentiles()
    /// The rate in force, and why.
    public var backOff = BackOff()
    /// What runs the model.
    public var engine = Engine.onnxRuntime

    /// All zeros, for a fake to fill in.
    public init() {}
}

extension Stats {
    init(_ native: NativeStats) {
        submitted = Int(native.submitted)
        scored = Int(native.scored)
        dropped = Int(native.dropped)
        failed = Int(native.failed)
        inFlight = Int(native.inFlight)
        inferences = Int(native.inferences)
        overwritten = Int(native.overwritten)
        overwrittenEvents = Int(native.overwrittenEvents)
        drops = Drops(
            replaced: Int(native.droppedReplaced), busy: Int(native.droppedBusy),
            rateCap: Int(native.droppedRateCap), overlap: Int(native.droppedOverlap),
            paused: Int(native.droppedPaused), closed: Int(native.droppedClosed))
        submit = Self.percentiles(native.submit)
        inference = Self.percentiles(native.inference)
        latency = Self.percentiles(native.latency)
        backOff = BackOff(
            maxFPS: native.maxFps, effectiveFPS: native.effectiveFps,
            device: DeviceState(thermal: .init(rawValue: native.thermal), isLowPower: native.lowPower),
            isPaused: native.paused)
        engine = Engine(rawValue: native.engine)
    }

    private static func percentiles(_ times: NativePercentiles) -> Percentiles {
        Percentiles(
            p50: seconds(times.p50), p90: seconds(times.p90), p99: seconds(times.p99), max: seconds(times.max)
        )
    }
}
