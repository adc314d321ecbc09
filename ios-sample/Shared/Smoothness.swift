import Foundation
import FrameScore

/// What the screens show about motion.
struct Smoothness: Codable, Sendable {
    var fps: Double?
    var freezes = 0
    var frozen: TimeInterval = 0
    /// The stretches in which nothing happened.
    var trimmable: [Range<TimeInterval>] = []

    init(_ motion: Motion?) {
        guard let motion else { return }
        (fps, frozen) = (motion.fps, motion.frozen)
        freezes = motion.freezes.reduce(0) { $0 + $1.parts }
        // A merged stretch has activity inside it.
        trimmable = motion.idle.filter { $0.parts == 1 && $0.start < $0.end }.map { $0.start..<$0.end }
    }
}
