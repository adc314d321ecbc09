/// Scores a screen recording beside its encoder, on the recording's own timeline: zero at the first frame
/// after ``start()``, with pauses cut out.
///
/// Call it where the recorder starts, pauses, resumes and stops, and append every buffer that ReplayKit or
/// ScreenCaptureKit delivers. It never changes or keeps a buffer, and never makes the recorder wait for the
/// model. One tap serves one recording. Every member may be used from any thread.
public final class RecorderTap: Sendable {
    private enum Phase { case ready, recording, stopped }

    /// The scores, moments, summary, thumbnails and statistics.
    public let stream: FrameStream

    private let phase = Locked(Phase.ready)

    /// Loads the model, which blocks, so make the tap before the recording starts.
    ///
    /// Whatever `options` say, the timebase is the recording's and the latest frame is kept: a screen that
    /// has become static sends nothing more, so its last frame must be scored.
    public init(_ options: Options = .broadcastExtension) throws {
        var options = options
        (options.timebase, options.admission) = (.recording, .keepLatest)
        stream = try FrameStream(options)
    }

    /// Begins to take frames. Those that arrived before are no part of the recording.
    public func start() {
        phase.withLock { if $0 == .ready { $0 = .recording } }
    }

    /// Drops frames, and stops the recording's clock.
    public func pause() {
        stream.pause()
    }

    /// Ends a pause.
    public func resume() {
        stream.resume()
    }

    /// Offers a frame from any other source.
    ///
    /// - Returns: `nil` before ``start()`` and after the recording has stopped.
    @discardableResult
    public func append(_ frame: Frame) throws -> Submitted? {
        guard isRecording else { return nil }
        do {
            return try stream.submit(frame)
        } catch FrameScoreError.closed {
            // Capture goes on for a moment after a recorder stops.
            return nil
        }
    }

    func append(sample: VideoSample) throws -> Submitted? {
        guard isRecording, sample.hasNewPicture else { return nil }
        return try append(Frame(sample: sample, orientation: .up, fallback: ColorSpace()))
    }

    private var isRecording: Bool { phase.withLock { $0 == .recording } }

    /// Scores the last frame, frees the model and sums the recording up. This blocks for up to two inferences.
    @discardableResult
    public func stop() -> Summary {
        phase.withLock { $0 = .stopped }
        stream.finish()
        return stream.summary
    }

    /// Like the blocking `stop()`, without blocking the task's thread.
    @discardableResult
    public func stop() async -> Summary {
        phase.withLock { $0 = .stopped }
        await stream.finish()
        return stream.summary
    }
}
