#if canImport(AVFoundation)
import AVFoundation
import Foundation

extension FrameScorer {
    /// Scores an asset's first video track, upright, as one recording. Memory does not grow
    /// with its length. Afterwards `thumbnail(of:)` gives the pictures of the summary's best frames.
    ///
    /// It begins with ``restart()``, and leaves moments, motion and picks for ``takeEvents()``. A frame on which
    /// the model fails is counted in `stats` and passed over. If the task is cancelled or the file breaks off,
    /// the recording ends at the last frame read, and `summary` has it.
    ///
    /// - Parameters:
    ///   - asset: A file, or a composition that is not changed meanwhile. HDR is tone-mapped.
    ///   - maxFPS: Scores about this many frames of each second, rather than all: the same ones as the command
    ///     line. Motion is measured on all.
    ///   - progress: Called after each frame with a share that rises to 1, on the scorer's own queue.
    ///   - onScore: Called with each score, on the same queue. Under `maxFPS`, one may come a frame late.
    ///   - isolation: Leave it out. It lets a view or an actor give an asset that it goes on using.
    /// - Throws: `CancellationError` within a frame of the task being cancelled, AVFoundation's error for an
    ///   asset that cannot be read, or a ``FrameScoreError`` if no frame could be scored.
    @discardableResult
    public func score(
        _ asset: AVAsset, maxFPS: Double? = nil, progress: @escaping @Sendable (Double) -> Void = { _ in },
        onScore: @escaping @Sendable (Score) -> Void = { _ in },
        isolation: isolated (any Actor)? = #isolation
    ) async throws -> Summary {
        // Only the mutable kinds of asset keep the class from being `Sendable`.
        nonisolated(unsafe) let asset = asset
        return try await score(track: AssetTrack(asset), maxFPS: maxFPS, progress: progress, onScore: onScore)
    }
}

private final class AssetTrack: VideoTrack, @unchecked Sendable {
    let start: TimeInterval?
    let end: TimeInterval?
    let orientation: Orientation
    private let reader: AVAssetReader
    private let output: AVAssetReaderTrackOutput

    init(_ asset: AVAsset) async throws {
        guard let track = try await asset.loadTracks(withMediaType: .video).first else {
            throw FrameScoreError.invalidArgument(
                "the asset has no video track; for a picture, use Frame(contentsOf:)")
        }
        let (range, turn, traits) = try await track.load(
            .timeRange, .preferredTransform, .mediaCharacteristics)
        start = VideoSample.Time(range.start).seconds
        end = VideoSample.Time(range.end).seconds
        orientation = Orientation(a: turn.a, b: turn.b, c: turn.c, d: turn.d)
        let format = VideoFormat.decoded(isHDR: traits.contains(.containsHDRVideo))
        reader = try AVAssetReader(asset: asset)
        output = AVAssetReaderTrackOutput(
            track: track, outputSettings: [kCVPixelBufferPixelFormatTypeKey as String: format])
        output.alwaysCopiesSampleData = false
        // Adding one that it cannot take raises an exception, which Swift cannot catch.
        guard reader.canAdd(output) else {
            throw FrameScoreError.invalidArgument(
                "the asset's video track cannot be read; give a local file that is not protected")
        }
        reader.add(output)
    }

    func next() throws -> VideoSample? {
        let isReading = reader.status != .unknown || reader.startReading()
        if isReading, let sample = output.copyNextSampleBuffer() { return VideoSample(sample) }
        if let error = reader.error { throw error }
        return nil
    }

    func stop() {
        if reader.status == .reading { reader.cancelReading() }
    }
}
#endif
