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
        try await offloadCancellable { _ in try work() }
    }

    /// Like `offloadUnlessCancelled`, for long work. It is given a check to call, which throws once the task
    /// is cancelled.
    func offloadCancellable<T: Sendable>(
        _ work: @escaping @Sendable (_ checkCancellation: () throws -> Void) throws -> T
    ) async throws -> T {
        let cancelled = Locked(false)
        let check: @Sendable () throws -> Void = {
            if cancelled.withLock({ $0 }) { throw CancellationError() }
        }
        return try await withTaskCancellationHandler {
            try await offload {
                Result<T, any Error> {
                    try check()
                    return try work(check)
                }
            }.get()
        } onCancel: {
            cancelled.withLock { $0 = true }
        }
    }
}
