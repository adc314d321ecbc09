import Foundation
import FrameScore

#if canImport(CoreGraphics)
import CoreGraphics
#endif

/// Tells the shutter what the subject of each frame is, and the user what to do.
final class AutoCapture: @unchecked Sendable {
    enum Target: String, CaseIterable {
        case page, face
    }

    /// What to show beside the progress ring.
    struct Cue: Equatable {
        var text = ""
        var progress: Float = 0
    }

    /// The camera misses a face now and then, so one is believed for this many frames.
    private static let patience = 10
    private static let advice: [Hint: String] = [
        .tooDark: "Find more light", .tooBright: "Too bright", .glare: "Tilt to lose the glare",
        .outOfFocus: "Out of focus", .holdStill: "Hold still", .flicker: "The light flickers: try another",
    ]

    let target: Target
    let stream: FrameStream

    private let lock = NSLock()
    private var face: (bounds: CGRect, framesLeft: Int)?
    private var current: Region?

    init(_ target: Target) async throws {
        var options = Options(admission: .dropNew, maxFPS: 15, shutter: target == .page ? .page : .face)
        options.content = .camera
        options.motion = MotionOptions()
        options.tiles = true
        options.thumbnails = Size(width: 480, height: 480)
        self.target = target
        stream = try await FrameStream.open(options)
    }

    /// The guide that the app has set for a page, or where the face is.
    var subject: Region? {
        get { lock.withLock { current } }
        set { lock.withLock { current = newValue } }
    }

    /// The best frame of the hold on which the shutter last fired.
    var photo: Thumbnail? { stream.captured.flatMap(stream.thumbnail) }

    /// Follows the largest face. Each is in fractions of the sensor's picture.
    func see(faces: [CGRect]) {
        guard let largest = faces.max(by: { $0.width * $0.height < $1.width * $1.height }) else { return }
        lock.withLock { face = (largest, Self.patience) }
    }

    /// `level` turns the sensor's picture upright.
    func submit(_ frame: Frame, level: Rotation) throws {
        var frame = frame
        frame.subject = lock.withLock {
            if target == .face {
                face = face.flatMap { $0.framesLeft > 0 ? ($0.bounds, $0.framesLeft - 1) : nil }
                current = face.flatMap { Region(bufferRect: $0.bounds, rotation: level) }
            }
            return current ?? .empty
        }
        try stream.submit(frame)
    }

    func cue(for score: Score) -> Cue {
        let progress = score.progress ?? 0
        if progress == 1 { return Cue(text: "Taken", progress: 1) }
        if score.hint == .noSubject { return Cue(text: "Show a \(target.rawValue)") }
        if score.awaitsNewScene { return Cue(text: "Show the next \(target.rawValue)") }
        return Cue(text: score.hint.map { Self.advice[$0] ?? "Not yet" } ?? "", progress: progress)
    }
}
