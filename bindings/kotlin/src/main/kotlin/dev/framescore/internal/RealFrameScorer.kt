package dev.framescore.internal

import dev.framescore.ClosedException
import dev.framescore.Event
import dev.framescore.Frame
import dev.framescore.FrameScorer
import dev.framescore.Options
import dev.framescore.Score
import dev.framescore.internal.ffi.copyFrameValues
import dev.framescore.toPublic
import kotlin.concurrent.withLock

/** The staging buffer's lock also keeps another thread's frame from coming between a frame and its results. */
internal class RealFrameScorer(options: Options) :
    Session(options, isStream = false),
    FrameScorer {
    private val eventsAtClose = mutableListOf<Event>()

    override fun score(frame: Frame): Score = staging.lock.withLock {
        take(Action.SCORE, frame)
        whileOpen { checkNotNull(latest()) }.toPublic(info.shape)
    }

    override fun score(frame: Frame, values: FloatArray): Score = staging.lock.withLock {
        output.checkRoom(values)
        val score = score(frame)
        val isRead = output.read(values) { buffer -> whileOpen { copyFrameValues(this, score.sequence, buffer) } }
        if (isRead) score else throw ClosedException()
    }

    override fun submit(frame: Frame) = take(Action.SUBMIT, frame)

    override fun see(frame: Frame) {
        take(Action.SEE, frame)
    }

    private fun take(action: Action, frame: Frame) = staging.lock.withLock {
        whileOpen { take(action, frame, staging) }
    }

    override fun takeEvents() = take(Topic.ALL)

    override fun takeScores() = take(Topic.SCORES)

    override fun takeMoments() = take(Topic.MOMENTS)

    override fun takeMotion() = take(Topic.MOTION)

    override fun takePicks() = take(Topic.PICKS)

    private fun <T : Event> take(topic: Topic<T>): List<T> = read({ topic.takeFrom(eventsAtClose) }) {
        takeEvents(listOfNotNull(topic.name)).map { topic.cast(it.toPublic(info.shape)) }
    }

    override fun endAt(timestampNanos: Long) = ifOpen { endAt(timestampNanos) }

    override fun restart() = ifOpen { restart() }

    override fun beforeRelease() {
        eventsAtClose += takeEvents()
    }
}
