import Foundation
internal import FrameScoreBridge

/// How ``Motion`` is measured. What is `nil` keeps its default.
public struct MotionOptions: Sendable, Hashable {
    /// From 0 to 1; higher notices fainter changes.
    public var sensitivity: Float?
    /// The shortest freeze.
    public var minFreeze: TimeInterval?
    /// The shortest idle stretch.
    public var minIdle: TimeInterval?

    /// Options with the defaults for whatever is left out.
    public init(sensitivity: Float? = nil, minFreeze: TimeInterval? = nil, minIdle: TimeInterval? = nil) {
        self.sensitivity = sensitivity
        self.minFreeze = minFreeze
        self.minIdle = minIdle
    }
}

extension MotionOptions {
    func native() throws -> NativeMotionOptions {
        try NativeMotionOptions(
            sensitivity: sensitivity, minFreeze: minFreeze.map { try nanoseconds($0, "the shortest freeze") },
            minIdle: minIdle.map { try nanoseconds($0, "the shortest idle stretch") })
    }
}
