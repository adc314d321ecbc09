import Foundation
internal import FrameScoreBridge

/// Raises ``Moment/shutter(sequence:timestamp:)`` once the picture has stayed good for a while, and again only
/// after `resetShutter()`. Meanwhile each score has a ``Score/hint`` and a ``Score/progress``.
///
/// Without a ``preset`` it asks only that the whole frame be sharp and still. For a camera in a hand, start from
/// ``page`` or ``face``, which judge each frame's ``Frame/subject``.
public struct Shutter: Sendable, Hashable {
    /// What a shutter expects to see. Later versions may add presets.
    public struct Preset: Sendable, Hashable {
        /// A document, all of whose writing must be legible.
        public static let page = Self(name: "page")
        /// A face, whose surroundings may be soft or bright.
        public static let face = Self(name: "face")

        let name: String
    }

    /// For a document: waits for good light, no glare, focus all over and no more than tremor.
    public static let page = Self(preset: .page)
    /// For a selfie: waits for a sharp, well-lit face. Without a subject it looks at the middle of the picture.
    public static let face = Self(preset: .face)

    /// How long the picture must stay good. By default half a second.
    public var hold: TimeInterval?
    /// The least quality that counts. By default 0.5; with a preset, 0.
    public var minQuality: Float?
    /// The most blur that counts. By default 0.4; with a preset, 1.
    public var maxBlur: Float?
    /// How much the picture may change during the hold, as a mean difference from 0 to 1. By default 0.02; with a
    /// preset, 1.
    public var maxMotion: Float?
    /// Turns on the limits below, and makes a reset wait for a new scene. Default model only.
    public var preset: Preset?
    /// The share of the subject that may be out of focus. By default 0.2.
    public var maxSoft: Float?
    /// The share of the subject that glare may hide. Page: 0.005. Face: 0.08.
    public var maxGlare: Float?
    /// From 0 to 1, the level that the brightest tenth of the subject must reach. Page: 0.28. Face: 0.22.
    public var minBrightness: Float?
    /// How fast the subject may travel, tremor aside, in short sides of the picture a second. Page: 0.03.
    /// Face: 0.05.
    public var maxDrift: Float?

    /// A shutter with the defaults for whatever is left out.
    public init(
        hold: TimeInterval? = nil, minQuality: Float? = nil, maxBlur: Float? = nil, maxMotion: Float? = nil
    ) {
        self.hold = hold
        self.minQuality = minQuality
        self.maxBlur = maxBlur
        self.maxMotion = maxMotion
    }

    /// A preset with its defaults. The limits are properties to set.
    public init(preset: Preset) {
        self.preset = preset
    }
}

extension Shutter {
    func native() throws -> NativeShutter {
        try NativeShutter(
            hold: hold.map { try nanoseconds($0, "the shutter's hold") }, minQuality: minQuality,
            maxBlur: maxBlur, maxMotion: maxMotion, preset: preset?.name, maxSoft: maxSoft,
            maxGlare: maxGlare, minBrightness: minBrightness, maxDrift: maxDrift)
    }
}
