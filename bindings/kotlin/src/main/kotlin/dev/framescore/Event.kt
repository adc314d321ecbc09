package dev.framescore

import dev.framescore.internal.ffi.NativeEvent

/**
 * Something that a stream or a scorer reports: a [Score], a [Failure], a [Moment], a [MotionEvent], or the [BestFrame]
 * of a stretch of [Options.bestEveryMillis]. Later versions may add more, so a `when` needs an `else`.
 */
public interface Event

/** A submitted frame on which the model failed. Later frames are still scored. */
public class Failure(
    public val sequence: Long,
    public val timestampNanos: Long,
    public val error: FrameScoreException,
) : Value(),
    Event

/** Something that happened in a recording. Later versions may add more, so a `when` needs an `else`. */
public interface Moment : Event {
    /** A stretch has lasted long enough to count. It began at [startNanos], which is earlier than this event. */
    public class IntervalStarted(public val kind: Interval.Kind, public val startNanos: Long) :
        Value(),
        Moment

    /** A stretch is over. */
    public class IntervalEnded(public val interval: Interval) :
        Value(),
        Moment

    /** The picture has stayed sharp and steady for the [Shutter]'s time. The fields are the latest frame's. */
    public class ShutterFired(public val sequence: Long, public val timestampNanos: Long) :
        Value(),
        Moment
}

internal fun NativeEvent.toPublic(shape: List<Int>): Event = when (this) {
    is NativeEvent.Scored -> score.toPublic(shape)
    is NativeEvent.Failed -> Failure(sequence, timestamp, fault.toPublic())
    is NativeEvent.IntervalStarted -> Moment.IntervalStarted(Interval.Kind(kind), start)
    is NativeEvent.IntervalEnded -> Moment.IntervalEnded(interval.toPublic())
    is NativeEvent.ShutterFired -> Moment.ShutterFired(sequence, timestamp)
    is NativeEvent.Moved -> motion.toPublic()
    is NativeEvent.Picked -> frame.toPublic()
}
