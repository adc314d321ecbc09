package dev.framescore

import dev.framescore.internal.coreName
import dev.framescore.internal.ffi.NativeShutter
import java.util.concurrent.TimeUnit.MILLISECONDS

/**
 * Raises [Moment.ShutterFired] once, when the picture has stayed good for a while, and again only after
 * [Scoring.resetShutter]. Meanwhile each score has a [Score.hint] and a [Score.progress].
 *
 * Without a [preset] it asks only that the whole frame be sharp and still. For a camera in a hand, use [PAGE] or [FACE],
 * which look at each frame's [Frame.subject]. What is null keeps the default of the core's `Shutter`.
 */
public class Shutter @JvmOverloads constructor(
    /** How long the picture must stay good. */
    public val holdMillis: Long? = null,
    /** The least quality that counts. */
    public val minQuality: Float? = null,
    /** The most blur that counts. */
    public val maxBlur: Float? = null,
    /** How much the picture may change in the hold, as a mean difference up to 1. */
    public val maxMotion: Float? = null,
    /** Turns on the limits below, and makes a reset wait for a new scene. Default model only. */
    public val preset: Preset? = null,
    /** The share of the subject that may be out of focus. */
    public val maxSoft: Float? = null,
    /** The share of the subject that glare may hide. */
    public val maxGlare: Float? = null,
    /** From 0 to 1, the level that the brightest tenth of the subject must reach. */
    public val minBrightness: Float? = null,
    /** How fast the subject may travel, tremor aside, in the picture's short sides a second. */
    public val maxDrift: Float? = null,
) : Value() {
    /** What a shutter expects to see. */
    public enum class Preset { PAGE, FACE }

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
public class Hint internal constructor(name: String) : Named(name) {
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

        /** The light keeps changing, or bands of it roll over the picture. */
        @JvmField
        public val FLICKER: Hint = Hint("flicker")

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
    preset = preset?.coreName,
    maxSoft = maxSoft,
    maxGlare = maxGlare,
    minBrightness = minBrightness,
    maxDrift = maxDrift,
)
