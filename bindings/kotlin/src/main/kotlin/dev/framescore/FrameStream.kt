package dev.framescore

import dev.framescore.internal.RealFrameStream
import dev.framescore.internal.deliver
import kotlinx.coroutines.flow.Flow
import java.util.concurrent.Executor

/**
 * Scores live frames on its own thread. The capture thread never waits: when scoring falls behind, frames are
 * dropped and counted.
 *
 * [events] has all that it reports, and the other flows are filters of it. They behave alike, and share one waiting
 * thread however many collect.
 *
 * Every collector gets each event from when it starts, and events that nobody was collecting wait for the next
 * collector. One that falls behind loses its oldest events, which [stats] counts, and delays nothing. Cancelling one
 * leaves the stream running. The flows complete once the stream has ended and everything is delivered.
 */
public interface FrameStream : Scoring {
    /** Everything, in the order in which it happened. */
    public val events: Flow<Event>

    public val scores: Flow<Score>

    /** Intervals as they start and end, and the shutter. */
    public val moments: Flow<Moment>

    /** Frames on which the model failed. */
    public val failures: Flow<Failure>

    /** Freezes, idle stretches and the rate of new pictures, if [Options.motion] asked for them. */
    public val motion: Flow<MotionEvent>

    /** The sharpest frame of each stretch of [Options.bestEveryMillis], once that is over. */
    public val picks: Flow<BestFrame>

    /** The newest score, whether or not it was collected. */
    public val latest: Score?

    /**
     * Reads what the model needs of [frame] and returns without waiting. The caller may then release the pixels.
     *
     * @throws InvalidFrameException if the frame does not fit its buffers
     * @throws ClosedException once the stream has ended
     */
    public fun submit(frame: Frame): Submitted

    /**
     * For a source that must pay for its pixels, such as a read-back from the GPU: tells of a frame without them. Offer
     * every frame, in order, and ask [demand] which to fetch. One that is never submitted counts as over the rate cap.
     */
    public fun offer(timestampNanos: Long, size: Size)

    /**
     * Like the other `offer`, with a small, timestamped copy of the frame from which [Options.motion] is measured. Its
     * long side should be 320 or more, and it must be tight RGBA in one direct buffer, with no geometry set.
     *
     * @param size the whole frame's
     */
    public fun offer(reduced: Frame, size: Size)

    /**
     * How many nanoseconds until the stream wants the pixels of the newest frame offered, or null if it does not. After
     * a 0, [submit] that frame with the timestamp that it was offered with. The last frame before a pause or the end may
     * be submitted unasked.
     */
    public fun demand(): Long?

    /**
     * Writes the [ModelInfo.valueCount] values behind [score] to the start of [values], which the caller reuses.
     * Returns false if newer frames have overwritten them (see [Options.resultCapacity]) or the stream is closed.
     */
    public fun readValues(score: Score, values: FloatArray): Boolean

    /**
     * For a tap or an adapter that knows its source. It counts only while the content is [Content.AUTO], so
     * [Options.content] and an earlier call come first. It may wait for the scoring thread: call it once, not for every
     * frame.
     */
    public fun assumeContent(content: Content) {}

    /** Lowers the rate while the device is hot or saving power. On Android, `followDeviceState` calls this. */
    public fun setDeviceState(thermal: Thermal, isLowPower: Boolean)

    /** Refuses frames and stops the timeline's clock. A frame that is already waiting is still scored. */
    public fun pause()

    public fun resume()

    /**
     * Blocks while the waiting frame is scored, whatever the cap, then ends the stream and frees the model. The last
     * values stay readable until [close].
     */
    public fun finish()

    /** Like [finish], for a recording known to end at [timestampNanos] rather than now. */
    public fun finishAt(timestampNanos: Long)

    /** Collects [events] for a Java caller: on [executor], in order, one call at a time, until the result is closed. */
    public fun listen(executor: Executor, listener: Listener): Subscription = deliver(events, executor, listener)

    /** See [listen]. */
    public fun interface Listener {
        public fun onScore(score: Score)

        public fun onMoment(moment: Moment) {}

        public fun onFailure(failure: Failure) {}

        public fun onMotion(event: MotionEvent) {}

        public fun onPick(frame: BestFrame) {}

        /** The stream has ended and everything is delivered. */
        public fun onEnd() {}
    }

    public companion object {
        /** Loads the model, runs it once and takes its memory. It blocks meanwhile, so keep it off the main thread. */
        @JvmStatic
        @JvmOverloads
        public fun open(options: Options = Options()): FrameStream = RealFrameStream(options)

        /** Like [open], off the caller's thread. If it is cancelled, nothing is left open. See also [closeWith]. */
        public suspend fun awaitOpen(options: Options = Options()): FrameStream = opening { open(options) }
    }
}

/** What became of a submitted frame. Later versions may add causes, so a `when` needs an `else`. */
public class Submitted private constructor(name: String) : Named(name) {
    public companion object {
        /** It will be scored, unless a newer frame replaces it. */
        @JvmField
        public val ACCEPTED: Submitted = Submitted("ACCEPTED")

        /** Another frame was waiting, under [Admission.DROP_NEW]. */
        @JvmField
        public val DROPPED_BUSY: Submitted = Submitted("DROPPED_BUSY")

        /** It came too soon for the rate cap, under [Admission.DROP_NEW]. */
        @JvmField
        public val DROPPED_RATE_CAP: Submitted = Submitted("DROPPED_RATE_CAP")

        /** Another thread was submitting at that moment. */
        @JvmField
        public val DROPPED_OVERLAP: Submitted = Submitted("DROPPED_OVERLAP")

        /** The stream was paused. */
        @JvmField
        public val DROPPED_PAUSED: Submitted = Submitted("DROPPED_PAUSED")
    }
}

/** Something that goes on until it is closed. Closing again does nothing. */
public fun interface Subscription : AutoCloseable {
    override fun close()
}
