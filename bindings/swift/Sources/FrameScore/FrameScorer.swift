import Foundation
internal import FrameScoreBridge

/// Scores every frame it is given and loses none: for photos, files and tests.
///
/// ```swift
/// let scorer = try await FrameScorer.open()
/// let score = try await scorer.score(Frame(cgImage))
/// ```
///
/// Calls from several threads take turns, so every member but ``info`` and ``close()`` waits for a frame that
/// is being scored. ``close()``, or the last release, frees everything.
public final class FrameScorer: FrameScoring {
    /// The model, its settings and its memory.
    public let info: ModelInfo

    private let native: NativeScorer
    private let canvas = Canvas()
    /// Held from scoring a frame until its values are copied.
    private let turn = Locked(())
    let queue = DispatchQueue(label: "framescore.scorer")

    /// Loads the model, runs it once and takes all the memory that scoring will need. This blocks; from a
    /// task, use ``open(_:)``.
    public init(_ options: Options = Options()) throws {
        native = try options.open(NativeScorer.init(options:modelBytes:))
        info = ModelInfo(native.info())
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
                try scorerValues(scorer: native, out: &out)
                return score
            }
        }
    }

    private func run(_ frame: Frame) throws -> Score {
        try Score(frame.pass(canvas: canvas, native.scoreBuffer, native.scorePlanes), shape: info.shape)
    }

    /// Takes a timestamped frame into the recording's motion, sizes and black, blank and still stretches without
    /// scoring it, which is far cheaper.
    public func see(_ frame: Frame) throws {
        try turn.withLock { _ in try frame.pass(canvas: canvas, native.seeBuffer, native.seePlanes) }
    }

    /// Starts on another recording or still: forgets the last frame and the summary, and counts sequence
    /// numbers from 0 again. The statistics go on.
    public func restart() {
        native.restart()
    }

    /// Says that the recording ends at `timestamp`, so that the last frame holds until then.
    public func end(at timestamp: TimeInterval) throws {
        try bridged { try native.endAt(timestamp: nanoseconds(timestamp, "the end")) }
    }

    /// The interval and shutter events since the last call, oldest first. The latest 64 are kept.
    public func takeMoments() -> [Moment] {
        native.takeMoments().map(Moment.init)
    }

    /// The motion events since the last call, oldest first. The latest 64 are kept.
    public func takeMotion() -> [MotionEvent] {
        native.takeMotion().map(MotionEvent.init(_:))
    }

    /// The frames that ``Options/bestEvery`` has picked since the last call. The latest 64 are kept.
    public func takePicks() -> [BestFrame] {
        native.takePicks().map(BestFrame.init(_:))
    }

    /// Arms the shutter again after it has fired. One with a preset first waits for a new scene.
    public func resetShutter() {
        native.resetShutter()
    }

    /// Arms the shutter again at once, even for the scene that it last took.
    public func retake() {
        native.retake()
    }

    /// The best frame of the hold on which the shutter last fired. It and its thumbnail stay until the next.
    public var captured: BestFrame? { native.captured().map(BestFrame.init(_:)) }

    /// The recording so far.
    public var summary: Summary { Summary(native.summary()) }

    /// The picture of a best frame, if ``Options/thumbnails`` asked for them and it is still among the best.
    public func thumbnail(of frame: BestFrame) -> Thumbnail? {
        native.thumbnail(sequence: Int64(frame.sequence)).map(Thumbnail.init)
    }

    /// The counts so far.
    public var stats: Stats { Stats(native.stats()) }

    /// Where the model runs.
    public var provider: Provider { Provider(native.provider()) }

    /// Interrupts a running inference, which throws ``FrameScoreError/closed``, and hands memory back. The
    /// summary, thumbnails and statistics stay readable. Closing again does nothing.
    public func close() {
        native.shutDown()
        canvas.release()
    }
}
