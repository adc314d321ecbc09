import Foundation
internal import FrameScoreBridge

/// What is asked of an `AVAssetReader` over one video track. One thread uses it at a time.
protocol VideoTrack: Sendable {
    var start: TimeInterval? { get }
    var end: TimeInterval? { get }
    var orientation: Orientation { get }

    /// Blocks until a sample is decoded; `nil` at the end.
    func next() throws -> VideoSample?
    /// Frees the decoder.
    func stop()
}

extension FrameScorer {
    func score(
        track: some VideoTrack, maxFPS: Double? = nil, progress: @escaping @Sendable (Double) -> Void,
        onScore: @escaping @Sendable (Score) -> Void
    ) async throws -> Summary {
        defer { track.stop() }
        return try await queue.offloadCancellable { [self] checkCancellation in
            try bridged { try native.setMaxFps(fps: maxFPS) }
            restart()
            var (failure, last, reached) = (FrameScoreError?.none, TimeInterval?.none, 0.0)
            func passOnResults() {
                for event in takeEvents(of: [.scores, .failures]) {
                    if let score = event.score { onScore(score) }
                    failure = event.failure?.error ?? failure
                }
            }
            func step() throws -> Bool {
                try checkCancellation()
                guard let frame = try track.nextFrame() else { return false }
                try submit(frame)
                passOnResults()
                last = frame.timestamp ?? last
                reached = max(reached, track.share(at: frame.timestamp))
                progress(reached)
                return true
            }
            let reading = Result { while try withAutoreleasePool(step) {} }
            // The last frame's score may wait for the end. What broke off is known only as far as that frame.
            if let last { try end(at: (try? reading.get()) == nil ? last : track.end ?? last) }
            passOnResults()
            try reading.get()
            let summary = summary
            guard summary.frames > 0 else {
                throw failure
                    ?? .invalidArgument("the video track has no frames; give a recording that has some")
            }
            progress(1)
            return summary
        }
    }
}

extension VideoTrack {
    fileprivate func nextFrame() throws -> Frame? {
        // A reader also gives samples that only mark a gap or an end.
        while let sample = try next() {
            if sample.buffer != nil {
                return try Frame(sample: sample, orientation: orientation, fallback: .init())
            }
        }
        return nil
    }

    fileprivate func share(at time: TimeInterval?) -> Double {
        guard let time, let start, let end, end > start else { return 0 }
        return min((time - start) / (end - start), 1)
    }
}
