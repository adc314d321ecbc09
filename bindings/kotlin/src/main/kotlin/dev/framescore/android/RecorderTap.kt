package dev.framescore.android

import android.annotation.SuppressLint
import android.media.MediaCodec
import android.media.MediaRecorder
import android.os.Bundle
import android.os.Handler
import android.os.HandlerThread
import android.util.Log
import android.view.Surface
import dev.framescore.Admission
import dev.framescore.Content
import dev.framescore.FrameStream
import dev.framescore.InvalidArgumentException
import dev.framescore.RecorderTapException
import dev.framescore.Size
import dev.framescore.Subscription
import dev.framescore.Timebase
import dev.framescore.android.tap.GlTee
import dev.framescore.android.tap.Scheduler
import dev.framescore.android.tap.StreamFeed
import dev.framescore.android.tap.TapLoop
import dev.framescore.android.tap.VideoClock
import java.util.concurrent.CompletableFuture
import java.util.concurrent.CompletionException
import java.util.concurrent.CopyOnWriteArrayList
import java.util.concurrent.CountDownLatch
import java.util.concurrent.Executor
import java.util.concurrent.Executors
import java.util.concurrent.TimeUnit.MILLISECONDS
import java.util.concurrent.TimeUnit.NANOSECONDS
import java.util.concurrent.atomic.AtomicBoolean
import java.util.concurrent.locks.LockSupport

/**
 * Lets one virtual display feed both an encoder and a [FrameStream]. Give the display [surface] in place of the
 * encoder's own. It needs OpenGL ES 3. The stream's content is [Content.SCREEN], unless its options name another.
 *
 * Each frame is drawn to the encoder and then offered to the stream. Only those that the stream demands are read back,
 * and the last one. They are submitted on another thread, so scoring never holds up the encoder. If scoring or reading
 * back fails, the video goes on and a [Listener] is told.
 *
 * At a pause or a stop the encoder gets the last picture twice more, so that a video which ends on a static screen has
 * the right length. The tap holds two frames in GPU memory. With `Options.motion` it also reads back a copy of every
 * frame, 400 pixels long. If the app closes the stream, the video goes on and no listener is told.
 *
 * When the user shares one app and then hides it, Android sends black frames. Pause the tap and the encoder from
 * `onCapturedContentVisibilityChanged`, or that stretch is recorded and reported as black.
 *
 * The methods may be called from any thread. Each waits for the tap's own, and [pause] and [close] also for the last
 * frame to be read back, though never for the model. If a full encoder holds the tap up, they return after a second,
 * and take effect as of the time of the call once the encoder is drained or stopped.
 */
public class RecorderTap internal constructor(
    stream: FrameStream,
    encoderSurface: Surface,
    size: Size,
    encoder: Encoder,
    maxVideoFps: Double?,
    private val patienceMillis: Long,
) : AutoCloseable {
    /**
     * @param stream opened with [Timebase.RECORDING], and used for this recording alone. The caller finishes and closes
     *   it after the tap.
     * @param encoderSurface from a prepared `MediaRecorder` or a configured `MediaCodec`. The caller releases it.
     * @param size the video's, and at first the display's.
     * @param maxVideoFps the most frames a second that the encoder gets. Without it, that is the display's rate.
     *   The last picture before a rest always gets in, and the stream hears only of frames that are in the video.
     * @throws RecorderTapException if OpenGL cannot be set up. The encoder's surface is then free to record to.
     */
    @JvmOverloads
    public constructor(
        stream: FrameStream,
        encoderSurface: Surface,
        size: Size,
        encoder: Encoder,
        maxVideoFps: Double? = null,
    ) : this(stream, encoderSurface, size, encoder, maxVideoFps, patienceMillis = 1_000)

    /** Whose surface it is, which decides the timestamps that it gets. */
    public enum class Encoder {
        /**
         * Gets the capture's timestamps, since it cuts out its own pauses. Pass it to [start], [pause] and [resume].
         *
         * The tap follows the recorder's clock by rules read from Android's source, and not measured on a device. The
         * two can differ by the time that a call takes to reach the media server, by about 10 ms of audio at the start,
         * and by 30 ms for a pause of under a tenth of a second. Where they must match exactly, use [MEDIA_CODEC].
         */
        MEDIA_RECORDER,

        /** Gets the recording's timestamps: zero at [start], with pauses cut out. Pass it to [pause]. */
        MEDIA_CODEC,
    }

    /** Hears of a tap's faults, which are also logged. See [listen]. */
    public fun interface Listener {
        /** No more frames will be scored; they count as dropped. The video goes on. */
        public fun onScoringStopped(error: RecorderTapException)

        /** A frame may not have reached the encoder. The tap tries every later one, and reports a run of them once. */
        public fun onFrameLost(error: RecorderTapException) {}
    }

    init {
        if (stream.options.timebase != Timebase.RECORDING || stream.options.admission == Admission.DROP_NEW) {
            throw InvalidArgumentException(
                "a tap's stream must report on the recording's timeline and keep its last frame; " +
                    "open it with Timebase.RECORDING and Admission.KEEP_LATEST",
            )
        }
        checkSize(size)
        if (maxVideoFps != null && maxVideoFps !in 0.001..1000.0) {
            throw InvalidArgumentException("maxVideoFps cannot be $maxVideoFps; give 0.001 to 1,000, or null")
        }
        stream.assumeContent(Content.SCREEN)
    }

    private val thread = HandlerThread("framescore-tap").apply { start() }
    private val handler = Handler(thread.looper)
    private val submitter = Executors.newSingleThreadExecutor { Thread(it, "framescore-submit") }
    private val listeners = CopyOnWriteArrayList<Pair<Executor, Listener>>()
    private val closed = AtomicBoolean()
    private val released = CountDownLatch(1)

    @Volatile
    private var recorderPausedAt: Long? = null

    private val scheduler = object : Scheduler {
        override val now get() = System.nanoTime()

        override fun after(delayNanos: Long, work: () -> Unit) {
            handler.postDelayed(work, NANOSECONDS.toMillis(delayNanos + 999_999))
        }
    }
    private val tee = GlTee(size)
    private val feed = StreamFeed(tee, stream, submitter, scheduler, patienceMillis) { cause ->
        report("scoring stopped, and the video goes on", cause, Listener::onScoringStopped)
    }
    private val loop = TapLoop(tee, size, VideoClock(encoder, maxVideoFps), feed, scheduler) { cause ->
        report("a frame may be missing from the video", cause, Listener::onFrameLost)
    }

    /** For the virtual display. It stays the same through [resize]. */
    public val surface: Surface = try {
        CompletableFuture.runAsync({ tee.open(encoderSurface, handler, loop::onFrame) }, handler::post).join()
        tee.surface
    } catch (failed: CompletionException) {
        close()
        val cause = failed.cause
        throw RecorderTapException("the tap cannot start: ${cause?.message}; record straight to the encoder", cause)
    }

    /** Tells [listener] of faults from now on, on [executor], until the result is closed. */
    public fun listen(executor: Executor, listener: Listener): Subscription {
        val entry = executor to listener
        listeners += entry
        return Subscription { listeners -= entry }
    }

    /** Starts the recording's timeline, with the picture now on the display. Start the encoder first. */
    public fun start(): Unit = command(loop::start)

    /**
     * Starts [recorder] and then the tap, so that the two timelines begin together. A recorder that [hasAudio] drops
     * its first 100 ms, which this waits out.
     */
    public fun start(recorder: MediaRecorder, hasAudio: Boolean) {
        checkOpen()
        val keepsFrom = scheduler.now + if (hasAudio) RECORDER_SKIPS_NANOS else 0
        recorder.start()
        while (scheduler.now < keepsFrom) LockSupport.parkNanos(keepsFrom - scheduler.now)
        start()
    }

    /** Stops feeding the encoder and the stream. */
    public fun pause(): Unit = command(loop::pause)

    /** Pauses the tap and then [recorder], and notes when, so that both cut out the same stretch. */
    public fun pause(recorder: MediaRecorder) {
        pause()
        recorderPausedAt = recorderPausedAt ?: scheduler.now
        recorder.pause()
    }

    /**
     * Pauses the tap, and keeps [codec] from repeating frames until the tap's next. With
     * `KEY_REPEAT_PREVIOUS_FRAME_AFTER`, up to ten repeats would take the times of the frames that follow the pause,
     * and the codec would drop those.
     */
    @SuppressLint("InlinedApi") // where Android does not know the time's key, the second call only undoes the first
    public fun pause(codec: MediaCodec) {
        pause()
        fun suspension(isOn: Int) = Bundle().apply { putInt(MediaCodec.PARAMETER_KEY_SUSPEND, isOn) }
        codec.setParameters(suspension(1))
        // With a time, this waits for a frame to take effect: see `setSuspend` in `GraphicBufferSource.cpp`.
        codec.setParameters(suspension(0).apply { putLong(MediaCodec.PARAMETER_KEY_SUSPEND_TIME, 0) })
    }

    /** Goes on, with the picture now on the display. */
    public fun resume(): Unit = resumeAfter(scheduler.now)

    /** Resumes [recorder] and then the tap. */
    public fun resume(recorder: MediaRecorder) {
        checkOpen()
        val resumedAt = scheduler.now
        recorder.resume()
        resumeAfter(resumedAt)
    }

    private fun resumeAfter(recorderResumedAt: Long) {
        val recorderPause = recorderPausedAt?.let { recorderResumedAt - it }
        recorderPausedAt = null
        command { at -> loop.resume(at, recorderPause) }
    }

    /** Call it just before `VirtualDisplay.resize`. The video keeps its size, with bars where the shapes differ. */
    public fun resize(size: Size) {
        checkSize(size)
        command { loop.resize(size) }
    }

    /**
     * Ends the recording's timeline and frees the tap. It never throws. Stop the encoder afterwards. Closing again does
     * nothing.
     */
    override fun close() {
        if (closed.compareAndSet(false, true)) {
            post(released) { at ->
                loop.stop(at)
                runCatching(tee::release).onFailure { Log.w(TAG, "releasing the recorder tap failed", it) }
                submitter.shutdown()
                thread.quit()
            }
        }
        await(released)
    }

    private fun command(work: (at: Long) -> Unit) {
        checkOpen()
        await(CountDownLatch(1).also { post(it, work) })
    }

    private fun checkOpen() {
        if (closed.get()) throw RecorderTapException("this tap is closed; make a new one for another recording")
    }

    private fun post(done: CountDownLatch, work: (at: Long) -> Unit) {
        val at = scheduler.now
        handler.post {
            work(at)
            done.countDown()
        }
    }

    /** The wait has a limit because the caller may be the very thread that should be draining the encoder. */
    private fun await(done: CountDownLatch) {
        if (Thread.currentThread() === thread) return
        // An interrupt from before, such as a cancelled task's, must not cost the recording its last frame.
        var interrupted = Thread.interrupted()
        try {
            if (!done.await(patienceMillis, MILLISECONDS)) Log.w(TAG, "the recorder tap is held up; drain the encoder")
        } catch (_: InterruptedException) {
            interrupted = true
        }
        if (interrupted) Thread.currentThread().interrupt()
    }

    private fun report(what: String, cause: Throwable, tell: Listener.(RecorderTapException) -> Unit) {
        val error = RecorderTapException("$what: ${cause.message}", cause)
        Log.e(TAG, what, cause)
        for ((executor, listener) in listeners) {
            runCatching { executor.execute { listener.tell(error) } }.onFailure { Log.w(TAG, "a listener failed", it) }
        }
    }

    private fun checkSize(size: Size) {
        if (size.width in 1..16_384 && size.height in 1..16_384) return
        throw InvalidArgumentException("a tap cannot have $size; give sides from 1 to 16,384")
    }
}

private const val TAG = "framescore"

/** 100 ms by `StagefrightRecorder.cpp` and `MPEG4Writer.cpp` in Android's source, and 10 for the call to get there. */
private const val RECORDER_SKIPS_NANOS = 110_000_000L
