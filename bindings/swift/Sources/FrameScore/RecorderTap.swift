/// Scores a screen recording beside its encoder, on the recording's own timeline: zero at the first frame
/// after ``start()``, with pauses cut out.
///
/// Call it where the recorder starts, pauses, resumes and stops, and append every buffer that ReplayKit or
/// ScreenCaptureKit delivers. It never changes or keeps a buffer, and never makes the recorder wait for the
/// model. One tap serves one recording. Every member may be used from any thread.
///
/// Of ScreenCaptureKit's frames, it scores the content rectangle of a complete one, keeps the last picture
/// for an idle or stopped one, and takes a blank one for a black screen. See also ``isSuspended``.
///
/// On iOS, ScreenCaptureKit needs iOS 27 and the device SDK of Xcode 27. Apple's sample for it has the
/// entitlement `com.apple.developer.screen-recording`, which not every team is offered. Before iOS 27, use
/// ReplayKit. This package links neither framework.
public final class RecorderTap: Sendable {
    private enum Phase { case ready, recording, stopped }

    private struct State {
        var phase = Phase.ready
        var isPaused = false
        var isSuspended = false
        /// The upright size of the picture on the screen; `nil` before the first, and while it is blank.
        var shown: Size?
    }

    /// The scores, moments, summary, thumbnails and statistics.
    public let stream: FrameStream

    private let state = Locked(State())

    /// Loads the model, which blocks, so make the tap before the recording starts.
    ///
    /// Whatever `options` say, the timebase is the recording's and the latest frame is kept: a screen that
    /// has become static sends nothing more, so its last frame must be scored. The content is
    /// ``ContentKind/screen``, unless they name another.
    public init(_ options: Options = .broadcastExtension) throws {
        var options = options
        (options.timebase, options.admission) = (.recording, .keepLatest)
        stream = try FrameStream(options)
        stream.assumeContent(.screen)
    }

    /// Begins to take frames. Those that arrived before are no part of the recording.
    public func start() {
        state.withLock { if $0.phase == .ready { $0.phase = .recording } }
    }

    /// Drops frames, and stops the recording's clock.
    public func pause() {
        hold(\.isPaused, true)
    }

    /// Ends a pause.
    public func resume() {
        hold(\.isPaused, false)
    }

    /// Whether ScreenCaptureKit has suspended its updates. Until its next picture that is a pause, so a
    /// recorder that wants its file to match the tap's times leaves the stretch out too.
    public var isSuspended: Bool { state.withLock { $0.isSuspended } }

    private func hold(_ reason: WritableKeyPath<State, Bool>, _ holds: Bool) {
        state.withLock { state in
            state[keyPath: reason] = holds
            if state.isPaused || state.isSuspended { stream.pause() } else { stream.resume() }
        }
    }

    /// Offers a frame from any other source.
    ///
    /// - Returns: `nil` before ``start()`` and after the recording has stopped.
    /// - Throws: ``FrameScoreError/invalidFrame(_:)``. That concerns this frame alone: go on recording.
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
        guard isRecording else { return nil }
        switch sample.screen?.status ?? .picture {
        case .picture where sample.buffer != nil:
            if isSuspended { hold(\.isSuspended, false) }
            let frame = try Frame(sample: sample, orientation: .up, fallback: ColorSpace())
            state.withLock { $0.shown = frame.uprightSize }
            return try append(frame)
        case .blank:
            if isSuspended { hold(\.isSuspended, false) }
            return try appendBlack(at: sample.time.seconds)
        case .suspended:
            hold(\.isSuspended, true)
            return nil
        case .picture, .nothingNew:
            return nil
        }
    }

    /// A display that has gone blank sends no pixels, so one black frame stands for them.
    private func appendBlack(at timestamp: Double?) throws -> Submitted? {
        guard let size = state.withLock({ $0.shown }) else { return nil }
        let black = [UInt8](repeating: 0, count: size.width * size.height)
        let submitted = try append(
            Frame(black, format: .gray, width: size.width, height: size.height, timestamp: timestamp))
        if case .accepted = submitted { state.withLock { $0.shown = nil } }
        return submitted
    }

    private var isRecording: Bool { state.withLock { $0.phase == .recording } }

    /// Scores the last frame, frees the model and sums the recording up. This blocks for up to two inferences.
    @discardableResult
    public func stop() -> Summary {
        state.withLock { $0.phase = .stopped }
        stream.finish()
        return stream.summary
    }

    /// Like the blocking `stop()`, without blocking the task's thread.
    @discardableResult
    public func stop() async -> Summary {
        state.withLock { $0.phase = .stopped }
        await stream.finish()
        return stream.summary
    }
}
