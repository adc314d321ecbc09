package dev.framescore.internal

import dev.framescore.BestFrame
import dev.framescore.Event
import dev.framescore.Failure
import dev.framescore.Moment
import dev.framescore.MotionEvent
import dev.framescore.Score

/** A filter of events, by the core's [name] for it and by the type that passes. */
internal class Topic<T : Event> private constructor(val name: String?, private val type: Class<T>) {
    operator fun contains(event: Event) = type.isInstance(event)

    fun cast(event: Event): T = checkNotNull(type.cast(event))

    /** Moves this topic's events out of [events]. */
    fun takeFrom(events: MutableList<Event>) = synchronized(events) {
        events.filterIsInstance(type).also { events.removeAll(::contains) }
    }

    companion object {
        val ALL = Topic(null, Event::class.java)
        val SCORES = Topic("scores", Score::class.java)
        val FAILURES = Topic("failures", Failure::class.java)
        val MOMENTS = Topic("moments", Moment::class.java)
        val MOTION = Topic("motion", MotionEvent::class.java)
        val PICKS = Topic("picks", BestFrame::class.java)
    }
}
