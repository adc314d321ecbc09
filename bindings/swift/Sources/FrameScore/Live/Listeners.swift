import Dispatch
internal import FrameScoreBridge

/// A stream's listeners, as sequences. However many tasks wait, one thread blocks for them all.
///
/// That thread only wakes them. Each takes its own events from the core, which keeps what is unread, so a
/// cancelled task loses none. Nothing here holds the stream open.
final class Listeners: Sendable {
    private struct State {
        /// How many events there had been when tasks were last woken; negative once the stream has closed.
        var seen: Int64 = 0
        /// By the listener that they read.
        var waiting: [ObjectIdentifier: [CheckedContinuation<Void, Never>]] = [:]
        var isBlocking = false
    }

    private let topics: NativeTopics
    private let state = Locked(State())
    private let queue = DispatchQueue(label: "framescore.listen", qos: .userInitiated)

    init(_ topics: NativeTopics) {
        self.topics = topics
    }

    /// Whether the thread is in use.
    var isBlocking: Bool { state.withLock { $0.isBlocking } }

    /// How many tasks wait.
    var waitingCount: Int { state.withLock { $0.waiting.values.joined().count } }

    /// One topic, or with `nil` all of them. Releasing the sequence releases the core's listener.
    func listen<Element: Sendable>(
        to topic: Topic?, keeping limit: Int?, as pick: @escaping @Sendable (NativeEvent) -> Element?
    ) -> AsyncStream<Element> {
        // Only an unknown topic is refused.
        guard
            let listener = try? topics.listen(topic: topic?.rawValue, keep: limit.map(Int32.init(clamping:)))
        else { return AsyncStream { $0.finish() } }
        let (id, isCancelled) = (ObjectIdentifier(listener), Locked(false))
        return AsyncStream { [self] in
            while !isCancelled.withLock({ $0 }) {
                // Read first, so that an event which comes just after the look ends the wait.
                let seen = state.withLock { $0.seen }
                if let element = listener.takeEvent().flatMap(pick) { return element }
                if seen < 0 { break }
                await wait(past: seen, as: id, unless: isCancelled)
            }
            return nil
        } onCancel: { [self] in
            listener.cancel()
            isCancelled.withLock { $0 = true }
            for task in state.withLock({ $0.waiting.removeValue(forKey: id) }) ?? [] { task.resume() }
        }
    }

    private func wait(past seen: Int64, as id: ObjectIdentifier, unless isCancelled: Locked<Bool>) async {
        await withCheckedContinuation { task in
            let waits = state.withLock { state in
                guard state.seen == seen, !isCancelled.withLock({ $0 }) else { return false }
                state.waiting[id, default: []].append(task)
                if !state.isBlocking { queue.async { self.wakeAll(past: seen) } }
                state.isBlocking = true
                return true
            }
            if !waits { task.resume() }
        }
    }

    /// Blocks until the next event or the stream's end, even if every task is cancelled meanwhile. The thread is
    /// then given back, until a task waits again.
    private func wakeAll(past seen: Int64) {
        let count = topics.waitPast(seen: seen)
        let waiting = state.withLock { state in
            defer { state = State(seen: count) }
            return state.waiting
        }
        for task in waiting.values.joined() { task.resume() }
    }
}
