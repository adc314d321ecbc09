package dev.framescore

import dev.framescore.internal.ffi.NativeShutter
import java.util.concurrent.TimeUnit.MILLISECONDS

/**
 * Raises [Moment.ShutterFired] once, when the picture has stayed good for a while, and again only after
 * [Scoring.resetShutter]. Meanwhile each score has a [Score.hint] and a [Score.progress].
 *
 * Without a [preset] it asks only that the whole frame be sharp and still. For a camera in a hand, start from [PAGE] or
 * [FACE], which judge each frame's [Frame.subject]. What is null keeps its default.
 */
public data class Shutter(
    /** How long the picture must stay good. Default: 500. */
    val holdMillis: Long? = null,
    /** The least quality that counts. Default: 0.5; with a preset, 0. */
    val minQuality: Float? = null,
    /** The most blur that counts. Default: 0.4; with a preset, 1. */
    val maxBlur: Float? = null,
    /** How much the picture may change in the hold, as a mean difference up to 1. Default: 0.02; with a preset, 1. */
    val maxMotion: Float? = null,
    /** Turns on the limits below, and makes a reset wait for a new scene. Default model only. */
    val preset: Preset? = null,
    /** The share of the subject that may be out of focus. Default: 0.2. */
    val maxSoft: Float? = null,
    /** The share of the subject that glare may hide. Page: 0.005. Face: 0.08. */
    val maxGlare: Float? = null,
    /** From 0 to 1, the level that the brightest tenth of the subject must reach. Page: 0.28. Face: 0.22. */
    val minBrightness: Float? = null,
    /** How fast the subject may travel, tremor aside, in the picture's short sides a second. Page: 0.03. Face: 0.05. */
    val maxDrift: Float? = null,
) {
    // The constructors and `copy` of release 0.1.0, for programs compiled against it. A new property leaves them alone.

    @JvmOverloads
    public constructor(
        holdMillis: Long? = null,
        minQuality: Float? = null,
        maxBlur: Float? = null,
        maxMotion: Float? = null,
    ) : this(holdMillis, minQuality, maxBlur, maxMotion, preset = null)

    public fun copy(
        holdMillis: Long? = this.holdMillis,
        minQuality: Float? = this.minQuality,
        maxBlur: Float? = this.maxBlur,
        maxMotion: Float? = this.maxMotion,
    ): Shutter = copy(holdMillis, minQuality, maxBlur, maxMotion, preset)

    /** What a shutter expects to see. Later versions may add presets. */
    public class Preset private constructor(public val name: String) {
        override fun toString(): String = name

        public companion object {
            @JvmField
            public val PAGE: Preset = Preset("page")

            @JvmField
            public val FACE: Preset = Preset("face")
        }
    }

    public companion object {
        /** For a document: waits for good light, no glare, focus all over and no more than tremor. */
        @JvmField
        public val PAGE: Shutter = Shutter(preset = Preset.PAGE)

        /** For a selfie: waits for a sharp, well-lit face. Without a subject it looks at the middle of the picture. */
        @JvmField
        public val FACE: Shutter = Shutter(preset = Preset.FACE)
    }
}

/** Why a [Shutter] waits. Later versions may add hints, so a `when` needs an `else`. */
public class Hint internal constructor(public val name: String) {
    override fun equals(other: Any?): Boolean = (other as? Hint)?.name == name

    override fun hashCode(): Int = name.hashCode()

    override fun toString(): String = name

    public companion object {
        /** The app has found no subject, and said so with [Region.EMPTY]. */
        @JvmField
        public val NO_SUBJECT: Hint = Hint("no_subject")

        /** The subject needs more light, or is against it. */
        @JvmField
        public val TOO_DARK: Hint = Hint("too_dark")

        /** The subject is washed out. */
        @JvmField
        public val TOO_BRIGHT: Hint = Hint("too_bright")

        /** The camera or the subject moves. */
        @JvmField
        public val HOLD_STILL: Hint = Hint("hold_still")

        /** A reflection hides a part of the subject. */
        @JvmField
        public val GLARE: Hint = Hint("glare")

        /** The subject is soft, in whole or in part, or there is nothing to focus on. */
        @JvmField
        public val OUT_OF_FOCUS: Hint = Hint("out_of_focus")
    }
}

internal fun Shutter.toNative() = NativeShutter(
    hold = holdMillis?.let(MILLISECONDS::toNanos),
    minQuality = minQuality,
    maxBlur = maxBlur,
    maxMotion = maxMotion,
    preset = preset?.name,
    maxSoft = maxSoft,
    maxGlare = maxGlare,
    minBrightness = minBrightness,
    maxDrift = maxDrift,
)
