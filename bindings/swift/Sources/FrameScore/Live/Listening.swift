import Dispatch
internal import FrameScoreBridge

extension NativeStream {
    /// One of the core's listeners as a sequence. The core keeps what is unread, and releasing the sequence
    /// releases the listener. Neither holds the stream open.
    func listen<Element: Sendable>(
        to topic: NativeTopic, keeping limit: Int, as pick: @escaping @Sendable (NativeEvent) -> Element?
    ) -> AsyncStream<Element> {
        let listener = reader().listen(topic: topic, keep: Int32(clamping: limit))
        // It has a thread only while a task waits.
        let queue = DispatchQueue(label: "framescore.listen", qos: .userInitiated)
        let next: @Sendable () async -> Element? = {
            repeat {
                if let element = listener.takeEvent().flatMap(pick) { return element }
            } while await queue.offload({ listener.awaitEvent() })
            return nil
        }
        return AsyncStream(unfolding: next, onCancel: { listener.cancel() })
    }
}
