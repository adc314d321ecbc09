package dev.framescore.internal

import dev.framescore.Content
import dev.framescore.Frame
import dev.framescore.FrameStream
import dev.framescore.Options
import dev.framescore.Score
import dev.framescore.Size
import dev.framescore.Submitted
import dev.framescore.Thermal
import dev.framescore.internal.ffi.copyFrameValues
import dev.framescore.toPublic

internal class RealFrameStream(options: Options) :
    Session(options, isStream = true),
    FrameStream {
    private val flows = StreamEvents(whileOpen { topics() }, info.shape)

    override val events = flows.of(Topic.ALL)
    override val scores = flows.of(Topic.SCORES)
    override val moments = flows.of(Topic.MOMENTS)
    override val failures = flows.of(Topic.FAILURES)
    override val motion = flows.of(Topic.MOTION)
    override val picks = flows.of(Topic.PICKS)
    override val latest get() = read({ it.latest }) { latest()?.toPublic(info.shape) }

    override fun submit(frame: Frame): Submitted {
        if (!frame.pixels.needsCopy) return cross(frame)
        if (!staging.lock.tryLock()) {
            whileOpen { countOverlap() }
            return Submitted.DROPPED_OVERLAP
        }
        try {
            return cross(frame)
        } finally {
            staging.lock.unlock()
        }
    }

    private fun cross(frame: Frame) = when (whileOpen { take(Action.SUBMIT, frame, staging) }) {
        in 0..Long.MAX_VALUE -> Submitted.ACCEPTED
        -2L -> Submitted.DROPPED_RATE_CAP
        -3L -> Submitted.DROPPED_OVERLAP
        -4L -> Submitted.DROPPED_PAUSED
        else -> Submitted.DROPPED_BUSY
    }

    override fun offer(timestampNanos: Long, size: Size) = whileOpen { offer(timestampNanos, size.width, size.height) }

    override fun offer(reduced: Frame, size: Size) = whileOpen { offer(reduced, size) }

    override fun demand() = read({ null }) { demand().takeIf { it >= 0 } }

    override fun readValues(score: Score, values: FloatArray) =
        output.read(values) { buffer -> read({ false }) { copyFrameValues(this, score.sequence, buffer) } }

    override fun assumeContent(content: Content) = ifOpen { assumeContent(content.coreName) }

    override fun setDeviceState(thermal: Thermal, isLowPower: Boolean) =
        ifOpen { setDeviceState(thermal.coreName, isLowPower) }

    override fun pause() = ifOpen { setPaused(true) }

    override fun resume() = ifOpen { setPaused(false) }

    override fun finish() = end(null)

    override fun finishAt(timestampNanos: Long) = end(timestampNanos)

    private fun end(timestampNanos: Long?) {
        ifOpen { finish(timestampNanos) }
        staging.close()
    }
}
