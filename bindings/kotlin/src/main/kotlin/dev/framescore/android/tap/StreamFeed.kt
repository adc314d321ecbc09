package dev.framescore.android.tap

import dev.framescore.ClosedException
import dev.framescore.FrameStream
import dev.framescore.Size
import java.util.concurrent.CountDownLatch
import java.util.concurrent.Executor
import java.util.concurrent.TimeUnit.MILLISECONDS

/**
 * Offers every frame of the video to a stream, and reads back those that the stream demands. It runs on the tap's
 * thread and throws nothing. The first failure goes to [onStopped]; from then on frames are offered but not read.
 */
internal class StreamFeed(
    private val tee: Tee,
    private val stream: FrameStream,
    private val submitter: Executor,
    private val scheduler: Scheduler,
    private val patienceMillis: Long,
    private val onStopped: (Throwable) -> Unit,
) {
    private class Picture(val timestampNanos: Long, val size: Size)

    private class Loan {
        val over = CountDownLatch(1)

        @Volatile
        var failure: Throwable? = null
    }

    private val wantsMotion = stream.options.motion != null
    private val alarm = Alarm(scheduler, ::step)
    private var isReading = true

    // A picture goes through these in turn: being reduced for its offer; offered, and still the tee's current one;
    // being copied; lent to the submitting thread.
    private var reducing: Picture? = null
    private var offered: Picture? = null
    private var copying: Picture? = null
    private var lent: Loan? = null

    /** The tee's current picture has gone into the video. */
    fun offer(timestampNanos: Long, size: Size) {
        val picture = Picture(timestampNanos, size)
        if (wantsMotion) {
            reading {
                offerReduced()
                offered = null
                tee.reduced.start(if (maxOf(size.width, size.height) > REDUCED.width) size.fitInside(REDUCED) else size)
                reducing = picture
            }
        }
        if (reducing !== picture) {
            guarded { stream.offer(timestampNanos, size) }
            offered = picture
        }
        step()
    }

    /** The tee's current picture is about to be replaced, so this is the last chance to read it. */
    fun letPictureGo() {
        reading(::offerReduced)
        step()
        offered = null
    }

    /** Pauses the stream, and gets the last picture to it whatever the rate. */
    fun pause() {
        reading(::offerReduced)
        guarded(stream::pause)
        reading {
            while (true) {
                when {
                    lent != null -> if (!takeBack(patienceMillis)) break
                    copying != null -> lend()
                    offered != null -> copy()
                    else -> break
                }
            }
        }
        offered = null
    }

    fun resume() = guarded(stream::resume)

    /** Returns once no other thread is reading the GPU's memory. */
    fun close() {
        isReading = false
        lent?.over?.await()
    }

    /** Moves the pictures along as far as they go without waiting. */
    private fun step(): Unit = reading {
        if (lent != null) takeBack(0)
        if (copying != null && tee.whole.isDone()) lend()
        if (reducing != null && tee.reduced.isDone()) offerReduced()
        if (offered != null && copying == null && lent == null) {
            stream.demand()?.let { wait -> if (wait > 0) alarm.ringIn(wait) else copy() }
        }
        if (copying != null || reducing != null) alarm.ringIn(POLL_NANOS)
    }

    private fun offerReduced() {
        val picture = reducing ?: return
        stream.offer(tee.reduced.map().withTimestamp(picture.timestampNanos), picture.size)
        reducing = null
        offered = picture
        tee.reduced.end()
    }

    private fun copy() {
        tee.whole.start(checkNotNull(offered).size)
        copying = offered
        offered = null
    }

    private fun lend() {
        val frame = tee.whole.map().withTimestamp(checkNotNull(copying).timestampNanos)
        val loan = Loan()
        copying = null
        submitter.execute {
            loan.failure = runCatching { stream.submit(frame) }.exceptionOrNull()
            loan.over.countDown()
            scheduler.after(0, ::step)
        }
        lent = loan
    }

    private fun takeBack(waitMillis: Long): Boolean {
        val loan = checkNotNull(lent)
        if (!loan.over.await(waitMillis, MILLISECONDS)) return false
        lent = null
        tee.whole.end()
        loan.failure?.let { throw it }
        return true
    }

    private inline fun reading(work: () -> Unit) {
        if (isReading) guarded(work)
    }

    private inline fun guarded(work: () -> Unit) {
        try {
            work()
        } catch (cause: Throwable) {
            // An app may close its stream and go on recording.
            if (isReading && cause !is ClosedException) onStopped(cause)
            isReading = false
        }
    }

    private companion object {
        const val POLL_NANOS = 2_000_000L
        val REDUCED = Size(400, 400)
    }
}
