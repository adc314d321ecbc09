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
        track: some VideoTrack, maxFPS: Double? = nil, progress: @escaping @Sendable (Double) -> Void,
        onScore: @escaping @Sendable (Score) -> Void
    ) async throws -> Summary {
        defer { track.stop() }
        if let maxFPS, !(maxFPS > 0 && maxFPS.isFinite) {
            throw FrameScoreError.invalidArgument("maxFPS cannot be \(maxFPS); give a rate above 0, or nil")
        }
        return try await queue.offloadCancellable { [self] checkCancellation in
            restart()
            var (scored, failure, reached) = (0, FrameScoreError?.none, 0.0)
            try track.forEachFrame { frame, replaced in
                try checkCancellation()
                if scored > 0, let maxFPS, let shown = frame.timestamp, let replaced,
                    (shown * maxFPS).rounded(.down) == (replaced * maxFPS).rounded(.down)
                {
                    // Only the last frame of each turn is scored, so that one that stays on never goes unscored.
                    try see(frame)
                } else {
                    do {
                        onScore(try score(frame))
                        scored += 1
                    } catch FrameScoreError.inference(let cause) {
                        failure = .inference(cause)
                    }
                }
                reached = max(reached, track.share(at: frame.timestamp))
                progress(reached)
            }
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
    /// Gives each frame with the time of the next, if there is one. A fault comes after the frames before it.
    fileprivate func forEachFrame(_ take: (Frame, _ replaced: TimeInterval?) throws -> Void) throws {
        var held: Frame?
        func step() throws -> Bool {
            let following = Result { try nextFrame() }
            if let held { try take(held, (try? following.get())?.timestamp) }
            held = try following.get()
            return held != nil
        }
        while try withAutoreleasePool(step) {}
    }

    private func nextFrame() throws -> Frame? {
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
