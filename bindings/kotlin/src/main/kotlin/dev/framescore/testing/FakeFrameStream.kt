package dev.framescore.testing

import dev.framescore.BestFrame
import dev.framescore.DropCounts
import dev.framescore.Event
import dev.framescore.Failure
import dev.framescore.Frame
import dev.framescore.FrameStream
import dev.framescore.Moment
import dev.framescore.MotionEvent
import dev.framescore.Options
import dev.framescore.Score
import dev.framescore.Size
import dev.framescore.Stats
import dev.framescore.Submitted
import dev.framescore.Thermal
import dev.framescore.internal.Topic
import kotlinx.coroutines.flow.Flow

/**
 * A [FrameStream] for an app's own tests.
 *
 * Unless it is paused, [submit] scores every frame at once with `verdict`, and fills in the sequence number and
 * timestamp. A `FrameScoreException` from `verdict` goes to [failures]. The rate cap and the device's state only show
 * in [stats]. No event is overwritten, but for uncollected scores past an [Options.resultCapacity] that is set.
 */
public class FakeFrameStream @JvmOverloads constructor(options: Options = Options(), verdict: (Frame) -> Score) :
    FakeScoring(options, verdict),
    FrameStream {
    private val flows = FakeEvents(options.resultCapacity)
    private var thermal = Thermal.NOMINAL
    private var isLowPower = false
    private var isPaused = false

    /** A frame that was offered before a pause may still be submitted during it. */
    private var offeredUntil = -1L

    override val events: Flow<Event> = flows.of(Topic.ALL)
    override val scores: Flow<Score> = flows.of(Topic.SCORES)
    override val moments: Flow<Moment> = flows.of(Topic.MOMENTS)
    override val failures: Flow<Failure> = flows.of(Topic.FAILURES)
    override val motion: Flow<MotionEvent> = flows.of(Topic.MOTION)
    override val picks: Flow<BestFrame> = flows.of(Topic.PICKS)

    @Volatile
    override var latest: Score? = null
        private set

    override val stats: Stats
        @Synchronized get() = Stats(
            scored + dropped + failed, scored, dropped, failed, drops = DropCounts(paused = dropped),
            maxFps = maxFps, effectiveFps = maxFps, thermal = thermal, isLowPower = isLowPower, isPaused = isPaused,
        )

    @Synchronized
    override fun emit(event: Event) {
        checkOpen()
        if (event is Score) latest = event
        flows.send(event)
    }

    @Synchronized
    override fun submit(frame: Frame): Submitted {
        val isRefused = isPaused && (frame.timestampNanos ?: 0) > offeredUntil
        if (isRefused) drop() else emit(outcome(frame))
        return if (isRefused) Submitted.DROPPED_PAUSED else Submitted.ACCEPTED
    }

    @Synchronized
    override fun offer(timestampNanos: Long, size: Size) {
        if (!isPaused) offeredUntil = timestampNanos
    }

    override fun offer(reduced: Frame, size: Size): Unit = offer(reduced.timestampNanos ?: 0, size)

    override fun demand(): Long? = 0

    override fun readValues(score: Score, values: FloatArray): Boolean {
        score.copyValues(values)
        return true
    }

    @Synchronized
    override fun setDeviceState(thermal: Thermal, isLowPower: Boolean) {
        this.thermal = thermal
        this.isLowPower = isLowPower
    }

    override fun pause(): Unit = synchronized(this) { isPaused = true }

    override fun resume(): Unit = synchronized(this) { isPaused = false }

    override fun finish(): Unit = close()

    override fun finishAt(timestampNanos: Long): Unit = close()

    @Synchronized
    override fun close() {
        super.close()
        flows.end()
    }
}
