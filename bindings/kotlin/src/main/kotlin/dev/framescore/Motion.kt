package dev.framescore

import dev.framescore.internal.ffi.NativeMotion
import dev.framescore.internal.ffi.NativeMotionEvent
import dev.framescore.internal.ffi.NativeMotionOptions
import java.util.concurrent.TimeUnit.MILLISECONDS

/** How motion is measured. What is null keeps its default. */
public class MotionOptions @JvmOverloads constructor(
    /** From 0 to 1; higher notices fainter changes. */
    public val sensitivity: Float? = null,
    /** The shortest freeze. */
    public val minFreezeMillis: Long? = null,
    /** The shortest idle stretch. */
    public val minIdleMillis: Long? = null,
) : Value()

/** How smoothly a recording moved. */
public class Motion(
    /** Different pictures a second while the picture moved. Null if it never did. */
    public val fps: Double? = null,
    /** Where a camera stopped, or a screen's motion stopped and then jumped on. */
    public val freezes: List<Interval> = emptyList(),
    /** Where nothing happened but a caret, a spinner or a clock: what an editor would trim. */
    public val idle: List<Interval> = emptyList(),
    /** The freezes' total. */
    public val frozenNanos: Long = 0,
    /** Brief flashes of black or of a broken picture. */
    public val flashes: Long = 0,
    /** Spells of flicker in brightness. */
    public val flickers: Long = 0,
) : Value()

/** Something that [Options.motion] found. */
public class MotionEvent(
    public val kind: Kind,
    public val startNanos: Long,
    public val endNanos: Long,
    /** For [Kind.RATE]. */
    public val fps: Double? = null,
    /** For [Kind.RESIZED]. */
    public val size: Size? = null,
) : Value(),
    Event {
    /** Later versions may add kinds, so a `when` needs an `else`. */
    public class Kind internal constructor(name: String) : Named(name) {
        public companion object {
            /**
             * The picture has been frozen since the start. Of a camera this is known within a second, and of a screen
             * only once it has jumped on.
             */
            @JvmField
            public val FREEZE_STARTED: Kind = Kind("freeze_started")

            /** A freeze is over. */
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

internal fun NativeMotionEvent.toPublic() = MotionEvent(
    kind = MotionEvent.Kind(kind),
    startNanos = start,
    endNanos = end,
    fps = fps,
    size = if (width != null && height != null) Size(width, height) else null,
)
