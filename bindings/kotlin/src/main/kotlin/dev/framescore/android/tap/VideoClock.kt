package dev.framescore.android.tap

import dev.framescore.android.RecorderTap.Encoder

/** Which frames the encoder gets, and with what timestamps. It is told times on the capture's clock. */
internal class VideoClock(private val encoder: Encoder, maxFps: Double?) {
    /** The time between frames at the cap, or 0 without one. */
    val interval = maxFps?.let { (1e9 / it).toLong() } ?: 0

    /** When the cap next lets a frame through. */
    var due = 0L
        private set

    /** The time of the first frame, plus all pauses since. */
    private var origin: Long? = null
    private var pausedAt: Long? = null

    /** A frame captured just before a start or resume can arrive after it, and encoders need rising times. */
    private var earliest = 0L

    /** A little early will do, or the jitter of a display at a multiple of the cap would make the video uneven. */
    fun admits(captured: Long) = interval == 0L || captured >= due - interval / 8

    /** Counts a frame as drawn, and returns its timestamp for the encoder. */
    fun stamp(captured: Long): Long {
        val time = maxOf(captured, earliest)
        earliest = time + LEAST_STEP_NANOS
        // Counting from when it was due keeps the rate at the cap, but a gap is not made up for.
        due = (if (time - due in -interval..interval) due else time) + interval
        val origin = origin ?: time.also { origin = it }
        return if (encoder == Encoder.MEDIA_CODEC) time - origin else time
    }

    fun pause(at: Long) {
        pausedAt = at
    }

    /** Starts, or ends a pause. */
    fun run(at: Long) {
        val pause = at - (pausedAt ?: at)
        origin = origin?.plus(pause)
        earliest = maxOf(earliest + pause, at)
        due = 0
    }

    private companion object {
        const val LEAST_STEP_NANOS = 1_000_000L
    }
}
