package dev.framescore.testing

import dev.framescore.BestFrame
import dev.framescore.DropCounts
import dev.framescore.Event
import dev.framescore.Failure
import dev.framescore.Frame
import dev.framescore.FrameScorer
import dev.framescore.Moment
import dev.framescore.MotionEvent
import dev.framescore.Options
import dev.framescore.Score
import dev.framescore.Stats
import dev.framescore.internal.Topic

/**
 * A [FrameScorer] for an app's own tests. `verdict` gives each frame's score, or throws, and the fake fills in the
 * sequence number and timestamp. [submit] scores every frame at once, whatever the rate cap.
 */
public class FakeFrameScorer @JvmOverloads constructor(options: Options = Options(), verdict: (Frame) -> Score) :
    FakeScoring(options, verdict),
    FrameScorer {
    private val events = mutableListOf<Event>()

    override val stats: Stats
        @Synchronized get() =
            Stats(scored + dropped + failed, scored, dropped, failed, drops = DropCounts(rateCap = dropped))

    override fun emit(event: Event): Unit = synchronized(events) { events += event }

    @Synchronized
    override fun score(frame: Frame): Score = outcome(frame).let { it as? Score ?: throw (it as Failure).error }

    override fun score(frame: Frame, values: FloatArray): Score = score(frame).also { it.copyValues(values) }

    @Synchronized
    override fun submit(frame: Frame): Long = sequence.also { emit(outcome(frame)) }

    @Synchronized
    override fun see(frame: Frame): Unit = drop()

    override fun takeEvents(): List<Event> = Topic.ALL.takeFrom(events)

    override fun takeScores(): List<Score> = Topic.SCORES.takeFrom(events)

    override fun takeMoments(): List<Moment> = Topic.MOMENTS.takeFrom(events)

    override fun takeMotion(): List<MotionEvent> = Topic.MOTION.takeFrom(events)

    override fun takePicks(): List<BestFrame> = Topic.PICKS.takeFrom(events)

    override fun endAt(timestampNanos: Long) {}

    /** It keeps the events, so that a test can [emit] them before `scoreVideo`. */
    @Synchronized
    override fun restart() {
        sequence = 0
    }
}
