/// The one reused buffer for pictures that cannot be read in place. It is empty until the first of them.
final class Canvas: Sendable {
    /// `nil` once released.
    private let spare = Locked<[UInt8]?>([])

    /// Never waits for another caller: one that overlaps gets a buffer of its own for the call.
    func withBlackBytes<T>(count: Int, _ body: (UnsafeMutableRawBufferPointer) throws -> T) rethrows -> T {
        var bytes = spare.withLock { spare in
            defer { spare = spare.map { _ in [] } }
            return spare ?? []
        }
        defer { spare.withLock { $0 = $0.map { _ in bytes } } }
        bytes.removeAll(keepingCapacity: true)
        bytes.append(contentsOf: repeatElement(0, count: count))
        return try bytes.withUnsafeMutableBytes(body)
    }

    func release() {
        spare.withLock { $0 = nil }
    }
}
