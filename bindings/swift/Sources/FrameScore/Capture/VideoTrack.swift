import Foundation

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
        track: some VideoTrack, progress: @escaping @Sendable (Double) -> Void,
        onScore: @escaping @Sendable (Score) -> Void
    ) async throws -> Summary {
        defer { track.stop() }
        return try await queue.offloadCancellable { [self] checkCancellation in
            restart()
            var (scored, failure, reached) = (0, FrameScoreError?.none, 0.0)
            func take(_ sample: VideoSample) throws {
                do {
                    onScore(
                        try score(Frame(sample: sample, orientation: track.orientation, fallback: .init())))
                    scored += 1
                } catch FrameScoreError.inference(let cause) {
                    failure = .inference(cause)
                }
                reached = max(reached, track.share(at: sample.time.seconds))
                progress(reached)
            }
            func step() throws -> Bool {
                try checkCancellation()
                guard let sample = try track.next() else { return false }
                // A reader also gives samples that only mark a gap or an end.
                if sample.buffer != nil { try take(sample) }
                return true
            }
            while try withAutoreleasePool(step) {}
            guard scored > 0 else {
                throw failure
                    ?? .invalidArgument("the video track has no frames; give a recording that has some")
            }
            if let time = track.end { try end(at: time) }
            progress(1)
            return summary
        }
    }
}

extension VideoTrack {
    fileprivate func share(at time: TimeInterval?) -> Double {
        guard let time, let start, let end, end > start else { return 0 }
        return min((time - start) / (end - start), 1)
    }
}
