package dev.framescore

import dev.framescore.internal.choice
import dev.framescore.internal.ffi.NativePercentiles
import dev.framescore.internal.ffi.NativeStats

/** A snapshot of the counts. Always, `submitted = scored + dropped + failed + inFlight`. */
public class Stats(
    public val submitted: Long = 0,
    public val scored: Long = 0,
    public val dropped: Long = 0,
    /** Frames on which the model failed. */
    public val failed: Long = 0,
    /** Frames being sampled, waiting or being scored. None after `close`. */
    public val inFlight: Long = 0,
    /** Scored frames for which the model really ran, which leaves out unchanged ones. */
    public val inferences: Long = 0,
    /** Scores and failures that were overwritten before anyone took them. */
    public val overwritten: Long = 0,
    /** Other [events][Event] that were. */
    public val overwrittenEvents: Long = 0,
    /** Why frames were dropped. */
    public val drops: DropCounts = DropCounts(),
    /** Time spent sampling on the caller's thread, without any copy made first. */
    public val submit: Percentiles = Percentiles(),
    public val inference: Percentiles = Percentiles(),
    /** Time from handing a frame over to its score. */
    public val latency: Percentiles = Percentiles(),
    /** A stream's rate cap, as the app set it. */
    public val maxFps: Double? = null,
    /** That cap, after [thermal] and [isLowPower] have lowered it. */
    public val effectiveFps: Double? = null,
    public val thermal: Thermal = Thermal.NOMINAL,
    /** Whether battery saver is on. */
    public val isLowPower: Boolean = false,
    public val isPaused: Boolean = false,
    /** What runs the model. */
    public val engine: Engine = Engine.ONNX_RUNTIME,
) : Value()

/** Dropped frames by cause. For those not described here, see [Submitted]. */
public class DropCounts(
    /** A newer frame took its place while it waited. */
    public val replaced: Long = 0,
    public val busy: Long = 0,
    public val rateCap: Long = 0,
    public val overlap: Long = 0,
    public val paused: Long = 0,
    /** The stream closed before the frame was done. */
    public val closed: Long = 0,
) : Value()

/** The approximate spread of a duration. */
public class Percentiles(
    public val p50Nanos: Long = 0,
    public val p90Nanos: Long = 0,
    public val p99Nanos: Long = 0,
    public val maxNanos: Long = 0,
) : Value()

/** How hot the device is. Each step lowers a stream's rate further. */
public enum class Thermal { NOMINAL, FAIR, SERIOUS, CRITICAL }

internal fun NativeStats.toPublic() = Stats(
    submitted = submitted,
    scored = scored,
    dropped = dropped,
    failed = failed,
    inFlight = inFlight,
    inferences = inferences,
    overwritten = overwritten,
    overwrittenEvents = overwrittenEvents,
    drops = DropCounts(droppedReplaced, droppedBusy, droppedRateCap, droppedOverlap, droppedPaused, droppedClosed),
    submit = submit.toPublic(),
    inference = inference.toPublic(),
    latency = latency.toPublic(),
    maxFps = maxFps,
    effectiveFps = effectiveFps,
    thermal = choice<Thermal>(thermal) ?: Thermal.NOMINAL,
    isLowPower = lowPower,
    isPaused = paused,
    engine = Engine(engine),
)

private fun NativePercentiles.toPublic() = Percentiles(p50, p90, p99, max)
