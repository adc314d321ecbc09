internal import FrameScoreBridge

/// One thing that a stream or a scorer reports. Exactly one property is set.
///
/// Later versions may add properties, so pass over an event in which you find nothing.
public struct Event: Sendable, Hashable {
    /// A frame was scored.
    public var score: Score?
    /// The model failed on a frame.
    public var failure: Failure?
    /// An interval started or ended, or the shutter fired.
    public var moment: Moment?
    /// Something about motion became known, if ``Options/motion`` asked for it.
    public var motion: MotionEvent?
    /// A stretch of ``Options/bestEvery`` is over, and this was its sharpest frame.
    public var pick: BestFrame?

    /// An event for a fake.
    public init(
        score: Score? = nil, failure: Failure? = nil, moment: Moment? = nil, motion: MotionEvent? = nil,
        pick: BestFrame? = nil
    ) {
        (self.score, self.failure, self.moment, self.motion, self.pick) = (
            score, failure, moment, motion, pick
        )
    }
}

/// The core's names for the kinds of event.
enum Topic: String {
    case scores, failures, moments, motion, picks
}

extension Event {
    init(_ native: NativeEvent, shape: [Int]) {
        switch native {
        case .scored(let scored):
            score = Score(scored, shape: shape)
        case .failed(let sequence, let timestamp, let fault):
            failure = Failure(sequence: Int(sequence), timestamp: seconds(timestamp), error: .init(fault))
        case .intervalStarted(let kind, let start):
            moment = .intervalStarted(kind: .init(rawValue: kind), start: seconds(start))
        case .intervalEnded(let interval):
            moment = .intervalEnded(Interval(interval))
        case .shutterFired(let sequence, let timestamp):
            moment = .shutter(sequence: Int(sequence), timestamp: seconds(timestamp))
        case .moved(let moved):
            motion = MotionEvent(moved)
        case .picked(let frame):
            pick = BestFrame(frame)
        }
    }
}
