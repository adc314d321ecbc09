package dev.framescore

import dev.framescore.internal.choice
import dev.framescore.internal.ffi.NativeBestFrame
import dev.framescore.internal.ffi.NativeImage
import dev.framescore.internal.ffi.NativeSummary

/** A recording in brief. A score holds from its frame's timestamp until the next frame's. */
public class Summary(
    /** Frames scored. */
    public val frames: Long = 0,
    /** The time that they cover. */
    public val durationNanos: Long = 0,
    /** Null before the first score, and for a model that gives no quality. */
    public val quality: QualitySpread? = null,
    /** The time spent with each of the [Defects]. */
    public val defectNanos: Map<Defect, Long> = emptyMap(),
    /** Black, blank, still and poor ones, in order of their start. One that is still open ends with the summary. */
    public val intervals: List<Interval> = emptyList(),
    /** Best first. There are fewer than asked for if the recording has too few good, distinct frames. */
    public val best: List<BestFrame> = emptyList(),
    /** The version of the model that gave the scores. Those of different versions do not compare. */
    public val modelVersion: String? = null,
    /** The picture's size at the start and at each change. */
    public val sizes: List<SizeChange> = emptyList(),
    /** Null unless [Options.motion] asked for it. */
    public val motion: Motion? = null,
    /** What it was taken for. The core never gives [Content.AUTO]. */
    public val content: Content = Content.SCREEN,
) : Value() {
    @Transient
    @Volatile
    private var checker: (Limits) -> List<Violation> = { listOf(UNCHECKED) }

    /**
     * What the recording breaks of [limits], and when. It passes if that is nothing. This works after `close` too.
     *
     * What cannot be checked does not pass: a recording with no frames or with some that the model failed on, a limit
     * on motion without [Options.motion], or a summary that was made by hand.
     *
     * @throws InvalidArgumentException if a time or a height is negative
     */
    public fun check(limits: Limits): List<Violation> = checker(limits)

    internal fun checkedBy(checker: (Limits) -> List<Violation>) =
        Summary(frames, durationNanos, quality, defectNanos, intervals, best, modelVersion, sizes, motion, content)
            .also { it.checker = checker }
}

private val UNCHECKED = Violation(
    limit = null,
    message = "this summary was made by hand, so it cannot be checked; in a test, set the fake's `violations`",
)

/** The size of the cropped, upright picture from [startNanos] on. */
public class SizeChange(
    public val startNanos: Long,
    public val size: Size,
    /** How many changes this stands for: more than one once a long recording has had them merged. */
    public val parts: Int = 1,
) : Value()

/** How quality was spread over a recording. */
public class QualitySpread(
    public val min: Float,
    public val p10: Float,
    public val p50: Float,
    public val p90: Float,
    public val max: Float,
    public val mean: Float,
) : Value()

/** A sharp, settled frame. [Scoring.thumbnail] has its picture. As an [Event], it is the best of its stretch. */
public class BestFrame(public val sequence: Long, public val timestampNanos: Long, public val quality: Float) :
    Value(),
    Event

/** An upright picture of a best frame, as tight, opaque RGBA. On Android, `toBitmap()` converts it. */
public class Thumbnail(public val width: Int, public val height: Int, public val rgba: ByteArray)

internal fun NativeSummary.toPublic() = Summary(
    frames = frames,
    durationNanos = duration,
    quality = quality?.run { QualitySpread(min, p10, p50, p90, max, mean) },
    defectNanos = mapOf(
        Defect.BLUR to blurTime,
        Defect.NOISE to noiseTime,
        Defect.COMPRESSION to compressionTime,
        Defect.UNDEREXPOSURE to underexposureTime,
        Defect.OVEREXPOSURE to overexposureTime,
    ),
    intervals = intervals.map { it.toPublic() },
    best = best.map { it.toPublic() },
    modelVersion = modelVersion,
    sizes = sizes.map { SizeChange(it.start, Size(it.width, it.height), it.parts) },
    motion = motion?.toPublic(),
    content = checkNotNull(choice<Content>(content)),
).checkedBy(evidenceChecker(evidence))

internal fun NativeBestFrame.toPublic() = BestFrame(sequence, timestamp, quality)

internal fun NativeImage.toPublic() = Thumbnail(width, height, rgba)
