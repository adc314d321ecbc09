package dev.framescore

import dev.framescore.internal.ffi.NativeMotion
import dev.framescore.internal.ffi.NativeMotionEvent
import dev.framescore.internal.ffi.NativeMotionOptions
import dev.framescore.internal.ffi.NativeStretch
import java.util.concurrent.TimeUnit.MILLISECONDS

/** How motion is judged. What is null keeps its default. */
public data class MotionOptions @JvmOverloads constructor(
    /** From 0 to 1; higher notices fainter changes. Default: 0.5. */
    val sensitivity: Float? = null,
    /** The shortest freeze. Default: 200. */
    val minFreezeMillis: Long? = null,
    /** The shortest idle stretch. Default: 2,000. */
    val minIdleMillis: Long? = null,
)

/** How smoothly a recording moved. */
public data class Motion(
    /** Different pictures a second while the picture moved. Null if it never did. */
    val fps: Double? = null,
    /** Where motion stopped and then jumped on. */
    val freezes: List<Stretch> = emptyList(),
    /** Where nothing happened but a caret, a spinner or a clock: what an editor would trim. */
    val idle: List<Stretch> = emptyList(),
    /** The freezes' total. */
    val frozenNanos: Long = 0,
    /** Brief flashes of black or of a broken picture. */
    val flashes: Long = 0,
    /** Spells of flicker in brightness. */
    val flickers: Long = 0,
)

/** A part of a recording. */
public data class Stretch(
    val startNanos: Long,
    val endNanos: Long,
    /** More than one once a long recording has had neighbours merged. Such a stretch holds motion too: do not trim it. */
    val parts: Int = 1,
    /** The length of those parts together. */
    val coveredNanos: Long = endNanos - startNanos,
)

/** Something that [Options.motion] found. */
public data class MotionEvent(
    val kind: Kind,
    val startNanos: Long,
    val endNanos: Long,
    /** For [Kind.RATE]. */
    val fps: Double? = null,
    /** For [Kind.RESIZED]. */
    val size: Size? = null,
) {
    /** Later versions may add kinds, so a `when` needs an `else`. */
    public class Kind internal constructor(public val name: String) {
        override fun equals(other: Any?): Boolean = other is Kind && name == other.name

        override fun hashCode(): Int = name.hashCode()

        override fun toString(): String = name

        public companion object {
            /** Motion stopped, and has now jumped on. */
            @JvmField
            public val FREEZE: Kind = Kind("freeze")

            /** Nothing has happened since the start. The end is when that was noticed. */
            @JvmField
            public val IDLE_STARTED: Kind = Kind("idle_started")

            /** An idle stretch is over. One of no length is withdrawn, because it turned out to be a [FREEZE]. */
            @JvmField
            public val IDLE_ENDED: Kind = Kind("idle_ended")

            /** About once a second while the picture moves, and once without [fps] when it comes to rest. */
            @JvmField
            public val RATE: Kind = Kind("rate")

            /** The upright picture has a new [size]. */
            @JvmField
            public val RESIZED: Kind = Kind("resized")

            /** A brief flash of black or of a broken picture. */
            @JvmField
            public val FLASH: Kind = Kind("flash")

            /** Flicker in brightness. */
            @JvmField
            public val FLICKER: Kind = Kind("flicker")
        }
    }
}

internal fun MotionOptions.toNative() = NativeMotionOptions(
    sensitivity = sensitivity,
    minFreeze = minFreezeMillis?.let(MILLISECONDS::toNanos),
    minIdle = minIdleMillis?.let(MILLISECONDS::toNanos),
)

internal fun NativeMotion.toPublic() =
    Motion(fps, freezes.map { it.toPublic() }, idle.map { it.toPublic() }, frozen, flashes, flickers)

private fun NativeStretch.toPublic() = Stretch(start, end, parts, covered)

internal fun NativeMotionEvent.toPublic() = MotionEvent(
    kind = MotionEvent.Kind(kind),
    startNanos = start,
    endNanos = end,
    fps = fps,
    size = if (width != null && height != null) Size(width, height) else null,
)
