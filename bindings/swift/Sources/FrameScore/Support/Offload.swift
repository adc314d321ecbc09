import Dispatch

extension DispatchQueue {
    /// Runs blocking `work` here, so that the awaiting task holds no cooperative thread.
    func offload<T: Sendable>(_ work: @escaping @Sendable () -> T) async -> T {
        await withCheckedContinuation { continuation in
            self.async { continuation.resume(returning: work()) }
        }
    }

    /// Like `offload`, but throws `CancellationError` if the task is cancelled before the work begins.
    func offloadUnlessCancelled<T: Sendable>(_ work: @escaping @Sendable () throws -> T) async throws -> T {
        let cancelled = Locked(false)
        return try await withTaskCancellationHandler {
            try await offload {
                Result<T, any Error> {
                    if cancelled.withLock({ $0 }) { throw CancellationError() }
                    return try work()
                }
            }.get()
        } onCancel: {
            cancelled.withLock { $0 = true }
        }
    }
}
