/// What an app needs of a ``FrameScorer``. Depend on this to use a fake in tests and previews.
public protocol FrameScoring: Sendable {
    /// Scores one frame on the calling thread.
    func score(_ frame: Frame) throws -> Score
    /// Scores one frame without blocking the task's thread.
    func score(_ frame: Frame) async throws -> Score
    /// Frees the model.
    func close()
}

/// What an app needs of a ``FrameStream``. Depend on this to use a fake in tests and previews.
public protocol FrameStreaming: Sendable {
    /// Hands a frame over without waiting.
    @discardableResult
    func submit(_ frame: Frame) throws -> Submitted
    /// Everything that the stream reports, in order.
    func events() -> AsyncStream<Event>
    /// The scores as they are made.
    func scores() -> AsyncStream<Score>
    /// The scores as they are made, of which the newest `limit` are kept for a listener that falls behind.
    func scores(buffering limit: Int) -> AsyncStream<Score>
    /// Starts and ends of intervals, and the shutter.
    func moments() -> AsyncStream<Moment>
    /// Freezes, idle time and the picture rate.
    func motion() -> AsyncStream<MotionEvent>
    /// The newest score.
    var latest: Score? { get }
    /// The counts so far.
    var stats: Stats { get }
    /// The recording so far.
    var summary: Summary { get }
    /// Stops scoring and ends every listener's loop.
    func close()
}

// What a fake may leave out.
extension FrameStreaming {
    /// A fake's scores and moments, as each comes.
    public func events() -> AsyncStream<Event> {
        let (scores, moments) = (scores(), moments())
        return AsyncStream { events in
            let merging = Task {
                await withTaskGroup(of: Void.self) { group in
                    group.addTask { for await score in scores { events.yield(Event(score: score)) } }
                    group.addTask { for await moment in moments { events.yield(Event(moment: moment)) } }
                }
                events.finish()
            }
            events.onTermination = { _ in merging.cancel() }
        }
    }

    /// All of a fake's scores.
    public func scores() -> AsyncStream<Score> {
        scores(buffering: .max)
    }

    /// A sequence that ends at once, for a fake that has nothing to say of motion.
    public func motion() -> AsyncStream<MotionEvent> {
        AsyncStream { $0.finish() }
    }
}
