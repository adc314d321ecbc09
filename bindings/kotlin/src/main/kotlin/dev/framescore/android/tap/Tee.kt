package dev.framescore.android.tap

import dev.framescore.Frame
import dev.framescore.Size

/**
 * The GPU's share of a tap: one current picture, which goes to the encoder and to memory. It is used on the tap's
 * thread alone. Any call may throw, and a copier's failure leaves the rest working.
 */
internal interface Tee {
    /** Copies the picture as it is. */
    val whole: Copier

    /** Copies it averaged down. */
    val reduced: Copier

    /** Sets the size of the frames that the display draws from now on. */
    fun resize(size: Size)

    /** Makes the display's next frame the current picture, and returns its time on the monotonic clock. */
    fun latch(): Long

    /** Blocks for as long as the encoder is full. */
    fun drawToEncoder(pictureSize: Size, timestampNanos: Long)

    /** Holds one copy at a time, from [start] to [end]. */
    interface Copier {
        /** Begins to copy the current picture, without waiting. */
        fun start(size: Size)

        fun isDone(): Boolean

        /** The copy, waiting for it if need be. Any thread may read it until [end]. */
        fun map(): Frame

        fun end()
    }
}

/** The tap's thread, as its logic sees it. */
internal interface Scheduler {
    /** On the monotonic clock. */
    val now: Long

    /** Runs [work] on the tap's thread. It may be called from any. */
    fun after(delayNanos: Long, work: () -> Unit)
}

/** Runs [work] at the earliest time asked for, however often it is asked. */
internal class Alarm(private val scheduler: Scheduler, private val work: () -> Unit) {
    private var setFor: Long? = null

    fun ringIn(delayNanos: Long) {
        val at = scheduler.now + delayNanos
        if (setFor?.let { it <= at } == true) return
        setFor = at
        scheduler.after(delayNanos) {
            if (setFor == at) {
                setFor = null
                work()
            }
        }
    }
}

/** The largest size of this shape inside [bounds]. */
internal fun Size.fitInside(bounds: Size): Size = if (width * bounds.height > bounds.width * height) {
    Size(bounds.width, maxOf(1, height * bounds.width / width))
} else {
    Size(maxOf(1, width * bounds.height / height), bounds.height)
}
