package dev.framescore.android

import android.os.Handler
import android.os.HandlerThread
import android.util.Log
import android.view.Surface
import dev.framescore.Admission
import dev.framescore.FrameStream
import dev.framescore.InvalidArgumentException
import dev.framescore.RecorderTapException
import dev.framescore.Size
import dev.framescore.Timebase
import dev.framescore.android.tap.GlTee
import dev.framescore.android.tap.TapLoop
import dev.framescore.android.tap.getUninterruptibly
import java.util.concurrent.ExecutionException
import java.util.concurrent.Executors
import java.util.concurrent.FutureTask
import java.util.concurrent.TimeUnit.NANOSECONDS

/**
 * Lets one virtual display feed both an encoder and a [FrameStream]. Give the display [surface] in place of the
 * encoder's own.
 *
 * Every frame is drawn to the encoder. Frames are read back only at the stream's rate, the last one always included,
 * and are submitted on another thread, so scoring never holds up the encoder. It needs OpenGL ES 3.
 *
 * The methods may be called from any thread. Each waits for the tap's own, and [pause] and [close] also for the last
 * frame to be read back, though never for the model. A failure of OpenGL stops the tap, is logged, and is thrown
 * by the next call as a [RecorderTapException].
 *
 * @param stream opened with [Timebase.RECORDING], and used for this recording alone. The caller finishes and closes
 *   it after the tap.
 * @param encoderSurface from a prepared `MediaRecorder` or a configured `MediaCodec`. The caller releases it.
 * @param size the video's, and at first the display's.
 */
public class RecorderTap(stream: FrameStream, encoderSurface: Surface, size: Size, encoder: Encoder) : AutoCloseable {
    /** Whose surface it is, which decides the timestamps that it gets. */
    public enum class Encoder {
        /** Gets the capture's timestamps, since it cuts out its own pauses. */
        MEDIA_RECORDER,

        /** Gets the recording's timestamps: zero at [start], with pauses cut out. */
        MEDIA_CODEC,
    }

    init {
        if (stream.options.timebase != Timebase.RECORDING || stream.options.admission != Admission.KEEP_LATEST) {
            throw InvalidArgumentException(
                "a tap's stream must report on the recording's timeline and keep its last frame; " +
                    "open it with Timebase.RECORDING and Admission.KEEP_LATEST",
            )
        }
        checkSize(size)
    }

    private val thread = HandlerThread("framescore-tap").apply { start() }
    private val handler = Handler(thread.looper)
    private val submitter = Executors.newSingleThreadExecutor { Thread(it, "framescore-submit") }
    private val tee = GlTee(size)
    private val loop = TapLoop(tee, stream, encoder, submitter, System::nanoTime) { delayNanos, work ->
        handler.postDelayed({ guarded(work) }, NANOSECONDS.toMillis(delayNanos + 999_999))
    }
    private var closed = false

    @Volatile
    private var failure: RuntimeException? = null

    /** For the virtual display. It stays the same through [resize]. */
    public val surface: Surface

    init {
        try {
            call { tee.open(encoderSurface, handler) { guarded(loop::onFrame) } }
        } catch (failed: RecorderTapException) {
            release()
            throw failed
        }
        surface = tee.surface
    }

    /** Starts the recording's timeline, with the picture now on the display. Start the encoder first. */
    public fun start(): Unit = call(loop::start)

    /** Stops feeding the encoder and the stream. Call it just before `MediaRecorder.pause`. */
    public fun pause(): Unit = call(loop::pause)

    /** Goes on, with the picture now on the display. Call it just after `MediaRecorder.resume`. */
    public fun resume(): Unit = call(loop::resume)

    /** Follows `VirtualDisplay.resize`. The video keeps its size, with bars where the shapes differ. */
    public fun resize(size: Size) {
        checkSize(size)
        call { tee.resize(size) }
    }

    /** Ends the recording's timeline and frees the tap. Stop the encoder afterwards. Closing again does nothing. */
    @Synchronized
    override fun close() {
        if (closed) return
        try {
            call(loop::stop)
        } finally {
            release()
        }
    }

    @Synchronized
    private fun call(work: () -> Unit) {
        if (closed) throw RecorderTapException("this tap is closed; make a new one for another recording")
        await { guarded(work) }
        failure?.let {
            throw RecorderTapException("the tap stopped: ${it.message}; record straight to the encoder instead", it)
        }
    }

    private fun guarded(work: () -> Unit) {
        if (failure != null) return
        try {
            work()
        } catch (cause: RuntimeException) {
            Log.e("framescore", "the recorder tap stopped", cause)
            failure = cause
        }
    }

    private fun release() {
        closed = true
        try {
            await {
                loop.abandon()
                tee.release()
            }
        } finally {
            submitter.shutdown()
            thread.quit()
        }
    }

    private fun await(work: () -> Unit) {
        try {
            FutureTask(work).also(handler::post).getUninterruptibly()
        } catch (failed: ExecutionException) {
            throw RecorderTapException("the tap failed: ${failed.cause}", failed.cause)
        }
    }

    private fun checkSize(size: Size) {
        if (size.width in 1..16_384 && size.height in 1..16_384) return
        throw InvalidArgumentException("a tap cannot have $size; give sides from 1 to 16,384")
    }
}
