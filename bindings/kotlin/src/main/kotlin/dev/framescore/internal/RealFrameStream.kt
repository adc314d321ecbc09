package dev.framescore.internal

import dev.framescore.BestFrame
import dev.framescore.ClosedException
import dev.framescore.DeviceState
import dev.framescore.Failure
import dev.framescore.Frame
import dev.framescore.FrameStream
import dev.framescore.Options
import dev.framescore.Score
import dev.framescore.Stats
import dev.framescore.Submitted
import dev.framescore.internal.ffi.NativeEvent
import dev.framescore.internal.ffi.NativeReader
import dev.framescore.internal.ffi.NativeStream
import dev.framescore.internal.ffi.streamValues
import java.util.concurrent.atomic.AtomicLong
import kotlin.concurrent.thread

internal class RealFrameStream(override val options: Options) : FrameStream {
    private val handle = Handle(openNative(options) { native, model -> NativeStream(native, model) })
    override val info = handle.demand { info().toPublic() }

    private val staging = Staging()
    private val dense = Values(info.valueCount)
    private val topics = Topics(options)

    /** Frames that met another in the staging buffer, and so never reached the core's counts. */
    private val overlaps = AtomicLong()

    @Volatile
    private var latestAtClose: Score? = null

    init {
        startReader(handle.demand { reader() }, topics, info.shape)
    }

    override val scores = topics.scores.flow
    override val moments = topics.moments.flow
    override val failures = topics.failures.flow
    override val latest get() = handle.read({ latestAtClose }) { latest()?.toPublic(info.shape) }
    override val provider get() = handle.read({ it.provider }) { provider().toPublic() }

    override val stats: Stats
        get() = with(handle.read({ it.stats }) { stats().toPublic() }) {
            val overlaps = overlaps.get()
            copy(
                submitted = submitted + overlaps,
                dropped = dropped + overlaps,
                drops = drops.copy(overlap = drops.overlap + overlaps),
                overwritten = overwritten + topics.scores.overwritten,
            )
        }

    override fun submit(frame: Frame): Submitted {
        if (!frame.pixels.needsCopy) return cross(frame)
        if (!staging.lock.tryLock()) {
            if (staging.isClosed) throw ClosedException()
            overlaps.incrementAndGet()
            return Submitted.DROPPED_OVERLAP
        }
        try {
            return cross(frame)
        } finally {
            staging.lock.unlock()
        }
    }

    private fun cross(frame: Frame) = when (handle.demand { submit(frame, staging) }) {
        -1L -> Submitted.DROPPED_BUSY
        -2L -> Submitted.DROPPED_RATE_CAP
        -3L -> Submitted.DROPPED_OVERLAP
        -4L -> Submitted.DROPPED_PAUSED
        else -> Submitted.ACCEPTED
    }

    override fun readValues(score: Score, values: FloatArray) =
        dense.read(values) { buffer -> handle.read({ false }) { streamValues(this, score.sequence, buffer) } }

    override fun setMaxFps(fps: Double?) = handle.tell { setMaxFps(fps) }

    override fun setDeviceState(state: DeviceState) =
        handle.tell { setDeviceState(state.thermal.namesake(), state.isLowPower) }

    override fun pause() = handle.tell { pause() }

    override fun resume() = handle.tell { resume() }

    override fun resetShutter() = handle.tell { resetShutter() }

    override fun summary() = handle.read({ it.summary }) { summary().toPublic() }

    override fun thumbnail(frame: BestFrame) =
        handle.read({ it.thumbnails[frame.sequence] }) { thumbnail(frame.sequence)?.toPublic() }

    override fun finish() = end(null)

    override fun finishAt(timestampNanos: Long) = end(timestampNanos)

    private fun end(timestampNanos: Long?) {
        handle.tell { finish(timestampNanos) }
        staging.close()
    }

    override fun close() = handle.release {
        shutDown()
        staging.close()
        dense.close()
        latestAtClose = latest()?.toPublic(info.shape)
        Remains(provider().toPublic(), stats().toPublic(), summary().toPublic()) { thumbnail(it)?.toPublic() }
    }
}

/** Outside the class, so that the thread cannot hold the stream: a forgotten one is collected, which ends the thread. */
private fun startReader(reader: NativeReader, topics: Topics, shape: List<Int>) {
    thread(name = "framescore-reader", isDaemon = true) {
        try {
            while (true) {
                when (val event = translating { reader.nextEvent() } ?: break) {
                    is NativeEvent.Scored -> topics.scores.publish(event.score.toPublic(shape))

                    is NativeEvent.Happened -> topics.moments.publish(event.moment.toPublic())

                    is NativeEvent.Failed ->
                        topics.failures.publish(Failure(event.sequence, event.timestamp, event.fault.toPublic()))
                }
            }
        } finally {
            reader.destroy()
            topics.end()
        }
    }
}
