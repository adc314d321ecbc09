package dev.framescore

import dev.framescore.internal.ffi.NativeLimits
import dev.framescore.internal.ffi.checkLimits
import java.util.concurrent.TimeUnit.MILLISECONDS

/** What a recording must keep to, for [Summary.check], whatever its [Thresholds] are. Null sets no limit. */
public class Limits @JvmOverloads constructor(
    /** The lowest mean quality that passes. Of stills, each must reach it. */
    public val minQuality: Float? = null,
    /** The longest stretch of black or blank frames, in any mix. With an own model it needs [Options.motion]. */
    public val maxBlankMillis: Long? = null,
    /** The longest still stretch. Without [maxBlankMillis], a black or blank one counts too. */
    public val maxStillMillis: Long? = null,
    /** The longest poor stretch. Without [maxBlankMillis], a black or blank one counts too. */
    public val maxPoorMillis: Long? = null,
    /** The fewest different pictures a second in motion. Only a screen may never move. It needs [Options.motion]. */
    public val minFps: Double? = null,
    /** The most time that may be frozen, in all. It needs [Options.motion]. */
    public val maxFrozenMillis: Long? = null,
    /** The lowest height of the cropped, upright picture, at any time. */
    public val minHeight: Int? = null,
) : Value()

/** A limit that a recording broke, or that could not be checked. */
public class Violation @JvmOverloads constructor(
    /**
     * Which one, spelled as in every language: `max_blank` for [Limits.maxBlankMillis]. Null if what is missing would
     * be needed for any limit.
     */
    public val limit: String?,
    /** A sentence that says what was found and where. Its times are in seconds. */
    public val message: String,
    /** When it was broken, in order of time. Of many stretches, these are the longest. */
    public val intervals: List<Interval> = emptyList(),
) : Value()

/** [evidence] is a native summary's. */
internal fun evidenceChecker(evidence: String): (Limits) -> List<Violation> = { limits ->
    translating { checkLimits(evidence, limits.toNative()) }.map { found ->
        Violation(found.limit, found.message, found.intervals.map { it.toPublic() })
    }
}

private fun Limits.toNative() = NativeLimits(
    minQuality = minQuality,
    maxBlank = maxBlankMillis?.let(MILLISECONDS::toNanos),
    maxStill = maxStillMillis?.let(MILLISECONDS::toNanos),
    maxPoor = maxPoorMillis?.let(MILLISECONDS::toNanos),
    minFps = minFps,
    maxFrozen = maxFrozenMillis?.let(MILLISECONDS::toNanos),
    minHeight = minHeight,
)
