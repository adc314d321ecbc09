package dev.framescore.testing

import dev.framescore.Event
import dev.framescore.Score
import dev.framescore.internal.Topic
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.flow

/** A fake stream's flows. As in a real one, what no collector has had waits for the next. */
internal class FakeEvents(private val waitingScores: Int?) {
    private val waiting = mutableListOf<Event>()
    private val collectors = mutableMapOf<Channel<Event>, Topic<*>>()
    private var hasEnded = false

    fun <T : Event> of(topic: Topic<T>): Flow<T> = flow {
        val inbox = join(topic)
        try {
            for (event in inbox) emit(topic.cast(event))
        } finally {
            leave(inbox)
        }
    }

    @Synchronized
    fun send(event: Event) {
        val inboxes = collectors.filterValues { event in it }.keys.onEach { it.trySend(event) }
        if (inboxes.isNotEmpty()) return
        waiting += event
        if (waitingScores != null && waiting.count { it is Score } > waitingScores) {
            waiting.removeAt(waiting.indexOfFirst { it is Score })
        }
    }

    @Synchronized
    fun end() {
        hasEnded = true
        collectors.keys.toList().forEach { it.close() }
    }

    @Synchronized
    private fun join(topic: Topic<*>) = Channel<Event>(Channel.UNLIMITED).also { inbox ->
        topic.takeFrom(waiting).forEach { inbox.trySend(it) }
        collectors[inbox] = topic
        if (hasEnded) inbox.close()
    }

    @Synchronized
    private fun leave(inbox: Channel<Event>) {
        collectors.remove(inbox)
        val unread = generateSequence { inbox.tryReceive().getOrNull() }
        waiting.addAll(0, unread.filter { event -> collectors.values.none { event in it } }.toList())
    }
}
