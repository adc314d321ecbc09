import Foundation
internal import FrameScoreBridge

/// What a ``FrameScorer`` and a ``FrameStream`` have in common: a model, and the recording that it has scored.
public class FrameSession: @unchecked Sendable {
    /// The model, its settings and its memory.
    public final let info: ModelInfo

    final let native: NativeSession
    private let canvas = Canvas()

    init(_ native: NativeSession) {
        self.native = native
        info = ModelInfo(native.info())
    }

    /// Returns the frame's sequence number, or the code of ``Submitted/dropped(_:)``.
    @discardableResult
    final func take(_ frame: Frame, to action: FrameAction) throws -> Int64 {
        try native.take(frame, to: action, canvas: canvas)
    }

    /// Arms the shutter again after it has fired. One with a preset first waits for a new scene.
    public final func resetShutter() {
        native.resetShutter()
    }

    /// Arms the shutter again at once, even for the scene that it last took.
    public final func retake() {
        native.retake()
    }

    /// The best frame of the hold on which the shutter last fired. It and its thumbnail stay until the next.
    public final var captured: BestFrame? { native.captured().map(BestFrame.init(_:)) }

    /// The recording so far. A stream's last score holds until now.
    public final var summary: Summary { Summary(native.summary()) }

    /// The picture of a best frame, if ``Options/thumbnails`` asked for them and it is still among the best.
    public final func thumbnail(of frame: BestFrame) -> Thumbnail? {
        native.thumbnail(sequence: Int64(frame.sequence)).map(Thumbnail.init)
    }

    /// The counts so far.
    public final var stats: Stats { Stats(native.stats()) }

    /// Where the model runs.
    public final var provider: Provider { Provider(native.provider()) }

    /// Interrupts the model and hands memory back, waiting only for the model's current operator. A scorer's
    /// running call throws ``FrameScoreError/closed``. A stream counts unfinished frames as dropped, and ends
    /// every listener's loop.
    ///
    /// Results, the summary, thumbnails and the statistics stay readable. Closing again does nothing.
    public func close() {
        native.shutDown()
        canvas.release()
    }
}
