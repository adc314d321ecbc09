import Foundation
internal import FrameScoreBridge

/// Feeds a stream's results to every `AsyncStream` that listens.
///
/// One thread blocks on the core's reader, and only while someone listens. It holds neither the public
/// object nor the native stream, and it never waits for a listener.
final class Listeners: Sendable {
    enum Event: Sendable {
        case scored(Score)
        case failed(Failure)
        case happened(Moment)
    }

    private struct Listener: Sendable {
        /// Returns whether an unread result had to make room.
        let deliver: @Sendable (Event) -> Bool
        let finish: @Sendable () -> Void
    }

    private struct State {
        var listeners: [Int: Listener] = [:]
        var nextID = 0
        var reader: NativeReader?
        var overwritten = 0
    }

    private let state = Locked(State())
    /// Held by the reading thread, so that one that was just cancelled is done before the next begins.
    private let turn = Locked(())
    private let shape: [Int]

    init(shape: [Int]) {
        self.shape = shape
    }

    var overwritten: Int { state.withLock { $0.overwritten } }
    var isReading: Bool { state.withLock { $0.reader != nil } }

    func listen<Element: Sendable>(
        to stream: NativeStream, buffering limit: Int, for pick: @escaping @Sendable (Event) -> Element?
    ) -> AsyncStream<Element> {
        let (elements, continuation) = AsyncStream<Element>.makeStream(
            bufferingPolicy: .bufferingNewest(max(limit, 1)))
        let listener = Listener(
            deliver: { event in
                guard let element = pick(event), case .dropped = continuation.yield(element) else {
                    return false
                }
                return true
            },
            finish: { continuation.finish() })
        state.withLock { state in
            let id = state.nextID
            state.nextID += 1
            state.listeners[id] = listener
            continuation.onTermination = { [weak self] _ in self?.remove(id) }
            if state.reader == nil { state.reader = startReading(stream.reader()) }
        }
        return elements
    }

    private func remove(_ id: Int) {
        let _: Listener? = state.withLock { state in
            let removed = state.listeners.removeValue(forKey: id)
            if state.listeners.isEmpty {
                state.reader?.cancel()
                state.reader = nil
            }
            // Released outside the lock, because that can run a termination handler.
            return removed
        }
    }

    private func startReading(_ reader: NativeReader) -> NativeReader {
        let thread = Thread { [self] in turn.withLock { _ in read(reader) } }
        thread.name = "framescore-read"
        thread.qualityOfService = .userInitiated
        thread.start()
        return reader
    }

    private func read(_ reader: NativeReader) {
        while let native = withAutoreleasePool(reader.nextEvent) {
            let event = Event(native, shape: shape)
            let listeners = state.withLock { $0.listeners }
            let overwritten = listeners.values.reduce(0) { $0 + ($1.deliver(event) ? 1 : 0) }
            if overwritten > 0 { state.withLock { $0.overwritten += overwritten } }
        }
        let ended: [Int: Listener] = state.withLock { state in
            // A reader that was cancelled leaves any newer listeners to its successor.
            guard state.reader === reader else { return [:] }
            defer { (state.listeners, state.reader) = ([:], nil) }
            return state.listeners
        }
        for listener in ended.values {
            listener.finish()
        }
    }
}

/// A thread's own pool is drained only when the thread ends.
private func withAutoreleasePool<T>(_ body: () -> T) -> T {
    #if canImport(ObjectiveC)
    autoreleasepool(invoking: body)
    #else
    body()
    #endif
}
