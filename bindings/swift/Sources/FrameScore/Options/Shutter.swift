import Foundation
internal import FrameScoreBridge

/// Raises ``Moment/shutter(sequence:timestamp:)`` once the picture has stayed sharp and steady for a while,
/// and again only after `resetShutter()`. To watch a part of the picture, set ``Frame/region``.
public struct Shutter: Sendable, Hashable {
    /// How long the picture must stay good. By default half a second.
    public var hold: TimeInterval?
    /// The least quality that counts. By default 0.5.
    public var minQuality: Float?
    /// The most blur that counts. By default 0.4.
    public var maxBlur: Float?
    /// How far the picture may drift during the hold, as a mean difference from 0 to 1. By default 0.02.
    public var maxMotion: Float?

    /// A shutter with the defaults for whatever is left out.
    public init(
        hold: TimeInterval? = nil, minQuality: Float? = nil, maxBlur: Float? = nil, maxMotion: Float? = nil
    ) {
        self.hold = hold
        self.minQuality = minQuality
        self.maxBlur = maxBlur
        self.maxMotion = maxMotion
    }
}

extension Shutter {
    func native() throws -> NativeShutter {
        try NativeShutter(
            hold: hold.map { try nanoseconds($0, "the shutter's hold") }, minQuality: minQuality,
            maxBlur: maxBlur, maxMotion: maxMotion)
    }
}
