import Foundation
internal import FrameScoreBridge

/// Scores every frame it is given and loses none: for photos, files and tests.
///
/// ```swift
/// let scorer = try await FrameScorer.open()
/// let score = try await scorer.score(Frame(cgImage))
/// ```
///
/// Calls from several threads take turns, so every member but `info` and `close()` waits for a frame that
/// is being scored. `close()`, or the last release, frees everything.
public final class FrameScorer: FrameSession, FrameScoring, @unchecked Sendable {
    /// Held from scoring a frame until its score and values are copied.
    private let turn = Locked(())
    let queue = DispatchQueue(label: "framescore.scorer")

    /// Loads the model, runs it once and takes all the memory that scoring will need. This blocks; from a
    /// task, use ``open(_:)``.
    public init(_ options: Options = Options()) throws {
        try super.init(options.open(isStream: false))
    }

    /// Opens a scorer without blocking the task's thread.
    public static func open(_ options: Options = Options()) async throws -> FrameScorer {
        try await DispatchQueue(label: "framescore.open").offloadUnlessCancelled { try FrameScorer(options) }
    }

    /// Scores one frame on the calling thread. If the model fails on it, the scorer stays usable.
    public func score(_ frame: Frame) throws -> Score {
        try turn.withLock { _ in try run(frame) }
    }

    /// Scores one frame on the scorer's own queue. Cancelling the task throws `CancellationError` if the
    /// frame's turn has not come; an inference that has begun runs to its end.
    public func score(_ frame: Frame) async throws -> Score {
        try await queue.offloadUnlessCancelled { try self.score(frame) }
    }

    /// Scores one frame on the calling thread, and writes the model's output to the start of `values`, a
    /// buffer of at least ``ModelInfo/valueCount`` that the caller reuses.
    public func score(_ frame: Frame, values: inout [Float]) throws -> Score {
        try lending(&values, count: info.valueCount) { out in
            try turn.withLock { _ in
                let score = try run(frame)
                guard try copyFrameValues(session: native, sequence: Int64(score.sequence), out: &out) else {
                    throw FrameScoreError.closed
                }
                return score
            }
        }
    }

    private func run(_ frame: Frame) throws -> Score {
        try take(frame, to: .score)
        guard let score = native.latest() else { throw FrameScoreError.closed }
        return Score(score, shape: info.shape)
    }

    /// Takes a file's next frame, which the core scores if the rate allows. Its result comes as an event.
    func submit(_ frame: Frame) throws {
        _ = try turn.withLock { _ in try take(frame, to: .submit) }
    }

    /// Takes a timestamped frame into the recording's motion, sizes and black, blank and still stretches without
    /// scoring it, which is far cheaper.
    public func see(_ frame: Frame) throws {
        _ = try turn.withLock { _ in try take(frame, to: .see) }
    }

    /// Starts on another recording or still: forgets the last frame and the summary, and counts sequence
    /// numbers from 0 again. The statistics go on.
    public func restart() {
        // Only a stream is refused.
        turn.withLock { _ in try? native.restart() }
    }

    /// Says that the recording ends at `timestamp`, so that the last frame holds until then.
    public func end(at timestamp: TimeInterval) throws {
        let end = try nanoseconds(timestamp, "the end")
        try turn.withLock { _ in try bridged { try native.endAt(timestamp: end) } }
    }

    /// The events that have not been taken, oldest first. A score that a call has returned or passed on is not
    /// among them.
    ///
    /// Only the newest of each kind are kept, and ``Stats/overwrittenEvents`` counts the others.
    public func takeEvents() -> [Event] {
        takeEvents(of: [])
    }

    /// Like ``takeEvents()``, for intervals and the shutter alone.
    public func takeMoments() -> [Moment] {
        takeEvents(of: [.moments]).compactMap(\.moment)
    }

    /// Like ``takeEvents()``, for ``Options/motion`` alone.
    public func takeMotion() -> [MotionEvent] {
        takeEvents(of: [.motion]).compactMap(\.motion)
    }

    /// Like ``takeEvents()``, for the frames that ``Options/bestEvery`` has picked alone.
    public func takePicks() -> [BestFrame] {
        takeEvents(of: [.picks]).compactMap(\.pick)
    }

    /// No `topics` means all.
    func takeEvents(of topics: [Topic]) -> [Event] {
        // Only a stream or an unknown topic is refused.
        let events = try? native.takeEvents(names: topics.map(\.rawValue))
        return events?.map { Event($0, shape: info.shape) } ?? []
    }
}
