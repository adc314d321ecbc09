import Foundation
internal import FrameScoreBridge

/// Raises ``Moment/shutter(sequence:timestamp:)`` once the picture has stayed good for a while, and again only
/// after `resetShutter()`. Meanwhile each score has a ``Score/hint`` and a ``Score/progress``.
///
/// A plain one asks only that the whole frame be sharp and still. For a camera in a hand, start from the preset
/// ``page`` or ``face``. Those look at each frame's ``Frame/subject``, wait for a new scene after a reset, and need
/// the default model. A limit that is `nil` keeps its default, which depends on the preset.
public struct Shutter: Sendable, Hashable {
    /// For a document: waits for good light, no glare, focus all over and no more than tremor.
    public static let page = Self(preset: "page")
    /// For a selfie: waits for a sharp, well-lit face. Without a subject it looks at the middle of the picture.
    public static let face = Self(preset: "face")

    /// How long the picture must stay good.
    public var hold: TimeInterval?
    /// The least quality that counts.
    public var minQuality: Float?
    /// The most blur that counts.
    public var maxBlur: Float?
    /// How much the picture may change during the hold, as a mean difference from 0 to 1.
    public var maxMotion: Float?
    /// With a preset: the share of the subject that may be out of focus.
    public var maxSoft: Float?
    /// With a preset: the share of the subject that glare may hide.
    public var maxGlare: Float?
    /// With a preset: from 0 to 1, the level that the brightest tenth of the subject must reach.
    public var minBrightness: Float?
    /// With a preset: how fast the subject may travel, tremor aside, in short sides of the picture a second.
    public var maxDrift: Float?

    private var preset: String?

    /// A plain shutter with the defaults for whatever is left out.
    public init(
        hold: TimeInterval? = nil, minQuality: Float? = nil, maxBlur: Float? = nil, maxMotion: Float? = nil
    ) {
        self.hold = hold
        self.minQuality = minQuality
        self.maxBlur = maxBlur
        self.maxMotion = maxMotion
    }

    private init(preset: String) {
        self.preset = preset
    }
}

extension Shutter {
    func native() throws -> NativeShutter {
        try NativeShutter(
            hold: hold.map { try nanoseconds($0, "the shutter's hold") }, minQuality: minQuality,
            maxBlur: maxBlur, maxMotion: maxMotion, preset: preset, maxSoft: maxSoft,
            maxGlare: maxGlare, minBrightness: minBrightness, maxDrift: maxDrift)
    }
}
