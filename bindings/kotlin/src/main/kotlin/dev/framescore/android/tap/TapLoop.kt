package dev.framescore.android.tap

import dev.framescore.ClosedException
import dev.framescore.FrameStream
import dev.framescore.android.RecorderTap.Encoder
import java.util.concurrent.ExecutionException
import java.util.concurrent.Executor
import java.util.concurrent.Future
import java.util.concurrent.FutureTask
import java.util.logging.Level
import java.util.logging.Logger

/**
 * When a tap draws and when it reads back. It knows nothing of Android, and runs on one thread, to which [schedule]
 * posts from any other.
 */
internal class TapLoop(
    private val tee: Tee,
    private val stream: FrameStream,
    private val encoder: Encoder,
    private val submitter: Executor,
    private val clock: () -> Long,
    private val schedule: (delayNanos: Long, work: () -> Unit) -> Unit,
) {
    private enum class Phase { READY, RECORDING, PAUSED, STOPPED }

    private var phase = Phase.READY
    private var hasPicture = false

    /** The capture time of the first frame drawn, plus all pauses since. */
    private var origin: Long? = null
    private var pausedAt = 0L
    private var lastDrawn = Long.MIN_VALUE

    /**
     * The stream pauses a little after the tap does, once it has the last frame, so it cuts out too little. Its
     * timestamps are moved back by this to match.
     */
    private var uncut = 0L

    // A picture goes through these three in turn: drawn, being copied by the GPU, lent to the submitting thread.
    private var unread: Long? = null
    private var copying: Long? = null
    private var lent: Future<Double?>? = null

    private var lastRead: Long? = null
    private var fps = stream.stats.backOff.effectiveFps
    private var scoring = true
    private var wakeAt: Long? = null

    fun onFrame() {
        if (phase == Phase.STOPPED) return
        val captured = tee.latch()
        hasPicture = true
        if (phase == Phase.RECORDING) record(captured)
    }

    fun start() {
        if (phase == Phase.READY) go(clock())
    }

    fun pause() {
        if (phase != Phase.RECORDING) return
        phase = Phase.PAUSED
        pausedAt = clock()
        flush()
        // Before the first frame there is no timeline to cut a pause from.
        if (origin != null) uncut += clock() - pausedAt
        stream.pause()
    }

    fun resume() {
        if (phase != Phase.PAUSED) return
        val now = clock()
        stream.resume()
        origin = origin?.plus(now - pausedAt)
        go(now)
    }

    fun stop() {
        // A static screen sent its last frame long ago. Without another, the video would end there.
        if (phase == Phase.RECORDING && hasPicture) draw(clock())
        pause()
        phase = Phase.STOPPED
    }

    /** Stops without touching the GPU, and returns once no other thread is reading its memory. */
    fun abandon() {
        phase = Phase.STOPPED
        try {
            lent?.getUninterruptibly()
        } catch (_: ExecutionException) {
            // Whatever led here has been reported already.
        }
    }

    /** A static screen sends no frame after a start or resume, so the current picture stands in for one. */
    private fun go(now: Long) {
        phase = Phase.RECORDING
        if (hasPicture) record(now)
    }

    private fun record(captured: Long) {
        val drawn = draw(captured)
        if (scoring) unread = drawn - uncut
        step()
    }

    private fun draw(captured: Long): Long {
        // A frame captured just before a start or resume can arrive after it, and encoders need rising times.
        val time = maxOf(captured, lastDrawn + LEAST_STEP_NANOS)
        val origin = origin ?: time.also { origin = it }
        tee.drawToEncoder(if (encoder == Encoder.MEDIA_CODEC) time - origin else time)
        lastDrawn = time
        return time
    }

    /** Moves the read-back along as far as it goes without waiting. */
    private fun step() {
        if (phase != Phase.RECORDING) return
        if (lent?.isDone == true) takeBack()
        if (copying != null && tee.isReadDone()) lend()
        val now = clock()
        if (unread != null && copying == null && lent == null) {
            val interval = fps?.let { (1e9 / it).toLong() } ?: 0
            val due = lastRead?.plus(interval) ?: now
            if (now < due) return wake(due, now)
            // Counting from when it was due keeps timer delays from lowering the rate.
            lastRead = maxOf(due, now - interval / 4)
            startRead()
        }
        if (copying != null) wake(now + POLL_NANOS, now)
    }

    private fun wake(at: Long, now: Long) {
        if (wakeAt?.let { it <= at } == true) return
        wakeAt = at
        schedule(at - now) {
            if (wakeAt == at) wakeAt = null
            step()
        }
    }

    /** Gets the last picture drawn to the stream, whatever the rate. */
    private fun flush() {
        while (true) {
            when {
                lent != null -> takeBack()
                copying != null -> lend()
                unread != null -> startRead()
                else -> return
            }
        }
    }

    private fun startRead() {
        tee.startRead()
        copying = unread
        unread = null
    }

    private fun lend() {
        val frame = tee.mapRead().withTimestamp(checkNotNull(copying))
        copying = null
        val submit = FutureTask {
            stream.submit(frame)
            stream.stats.backOff.effectiveFps
        }
        lent = submit
        submitter.execute {
            submit.run()
            schedule(0, ::step)
        }
    }

    private fun takeBack() {
        try {
            fps = checkNotNull(lent).getUninterruptibly()
        } catch (failed: ExecutionException) {
            // The recording goes on without scores.
            scoring = false
            unread = null
            if (failed.cause !is ClosedException) logger.log(Level.WARNING, "scoring stopped", failed.cause)
        }
        lent = null
        tee.endRead()
    }

    private companion object {
        val logger: Logger = Logger.getLogger("framescore") // reaches logcat
        const val POLL_NANOS = 2_000_000L
        const val LEAST_STEP_NANOS = 1_000_000L
    }
}

/** For waits that guard native memory, which an interrupt must not cut short. */
internal fun <T> Future<T>.getUninterruptibly(): T {
    var interrupted = false
    try {
        while (true) {
            try {
                return get()
            } catch (_: InterruptedException) {
                interrupted = true
            }
        }
    } finally {
        if (interrupted) Thread.currentThread().interrupt()
    }
}
