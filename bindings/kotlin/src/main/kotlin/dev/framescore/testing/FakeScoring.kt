package dev.framescore.testing

import dev.framescore.BestFrame
import dev.framescore.ClosedException
import dev.framescore.Event
import dev.framescore.Failure
import dev.framescore.Frame
import dev.framescore.FrameScoreException
import dev.framescore.ModelInfo
import dev.framescore.Options
import dev.framescore.Provider
import dev.framescore.Score
import dev.framescore.Scoring
import dev.framescore.Summary
import dev.framescore.Thumbnail
import dev.framescore.Violation
import dev.framescore.internal.ModelOutput

/** What a test can set and read on either fake. They need no native library, start no thread and read no pixels. */
public abstract class FakeScoring internal constructor(
    final override val options: Options,
    private val verdict: (Frame) -> Score,
) : Scoring {
    override var info: ModelInfo = ModelInfo()
    override var provider: Provider = Provider()
    override var captured: BestFrame? = null

    /** What `summary()` returns. */
    public var summary: Summary = Summary()

    /**
     * What that summary's [check][Summary.check] returns, whatever the limits: an empty list is a pass. While this is
     * null, a summary that was made by hand fails its check.
     */
    public var violations: List<Violation>? = null

    /** What [thumbnail] returns. */
    public var thumbnails: Map<BestFrame, Thumbnail> = emptyMap()

    /** Whether it was closed or finished. */
    @Volatile
    public var isClosed: Boolean = false
        private set

    /** How often [resetShutter] or [retake] was called. */
    @Volatile
    public var shutterResets: Int = 0
        private set

    // Guarded by this object's lock.
    internal var sequence = 0L
    internal var scored = 0L
    internal var failed = 0L
    internal var dropped = 0L
    internal var maxFps = options.maxFps

    /** Reports [event], as though the core had found it. */
    public abstract fun emit(event: Event)

    @Synchronized
    override fun setMaxFps(fps: Double?) {
        maxFps = fps
    }

    override fun summary(): Summary = violations?.let { found -> summary.checkedBy { found } } ?: summary

    override fun thumbnail(frame: BestFrame): Thumbnail? = thumbnails[frame]

    @Synchronized
    override fun resetShutter() {
        shutterResets++
    }

    override fun retake(): Unit = resetShutter()

    override fun close() {
        isClosed = true
    }

    internal fun checkOpen() {
        if (isClosed) throw ClosedException()
    }

    /** The frame's [Score] or [Failure]. */
    internal fun outcome(frame: Frame): Event {
        checkOpen()
        val (sequence, timestamp) = sequence++ to (frame.timestampNanos ?: 0)
        return try {
            verdict(frame).placed(sequence, timestamp).also { scored++ }
        } catch (error: FrameScoreException) {
            Failure(sequence, timestamp, error).also { failed++ }
        }
    }

    internal fun drop() {
        checkOpen()
        sequence++
        dropped++
    }
}

internal fun Score.copyValues(into: FloatArray) {
    ModelOutput(values.size).checkRoom(into)
    values.toFloatArray().copyInto(into)
}
