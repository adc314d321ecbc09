package dev.framescore

import dev.framescore.internal.ffi.NativeInterval

/** A stretch of a recording. */
public class Interval @JvmOverloads constructor(
    public val kind: Kind,
    public val startNanos: Long,
    public val endNanos: Long,
    /**
     * How many stretches this stands for: more than one once a long recording has had them merged. It then has gaps
     * inside it, so do not trim it.
     */
    public val parts: Int = 1,
    /** The length of those stretches together. */
    public val coveredNanos: Long = endNanos - startNanos,
    /** The length of the longest of them. */
    public val longestNanos: Long = endNanos - startNanos,
) : Value() {
    /**
     * A stretch is reported as the first of black, blank and still that applies; poor can go with still. Later versions
     * may add kinds, so a `when` needs an `else`.
     */
    public class Kind internal constructor(name: String) : Named(name.uppercase()) {
        public companion object {
            /** Black, even if system bars show at the edges. */
            @JvmField
            public val BLACK: Kind = Kind("black")

            /** Nothing to see, in a colour other than black. There may be grain, a small label or system bars. */
            @JvmField
            public val BLANK: Kind = Kind("blank")

            /** Nothing moves, or no frames arrive. */
            @JvmField
            public val STILL: Kind = Kind("still")

            /** Quality is below [Thresholds.poorQuality]. */
            @JvmField
            public val POOR: Kind = Kind("poor")

            /** In [Motion.freezes]. */
            @JvmField
            public val FREEZE: Kind = Kind("freeze")

            /** In [Motion.idle]. */
            @JvmField
            public val IDLE: Kind = Kind("idle")

            /** Black and blank by turns. Only in a [Violation]. */
            @JvmField
            public val EMPTY: Kind = Kind("empty")

            /** Under [Limits.minFps]. Only in a [Violation]. */
            @JvmField
            public val SLOW: Kind = Kind("slow")

            /** Under [Limits.minHeight]. Only in a [Violation]. */
            @JvmField
            public val SMALL: Kind = Kind("small")
        }
    }
}

internal fun NativeInterval.toPublic() = Interval(Interval.Kind(kind), start, end, parts, covered, longest)
