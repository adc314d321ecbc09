package dev.framescore.internal

import dev.framescore.Failure
import dev.framescore.FrameStream
import dev.framescore.Moment
import dev.framescore.Options
import dev.framescore.Score
import dev.framescore.Subscription
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.asCoroutineDispatcher
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.launch
import java.util.concurrent.Executor

/** A hot flow that completes, in bounded memory. [FrameStream] states how it behaves. */
internal class Topic<T : Any>(private val capacity: Int) {
    private class Inbox<T> {
        val items = ArrayDeque<T>()
        val changed = Channel<Unit>(Channel.CONFLATED)
    }

    /** Never empty: the last collector to leave passes its inbox on to the next. */
    @Volatile
    private var inboxes = listOf(Inbox<T>())
    private var collectors = 0

    @Volatile
    private var ended = false

    @Volatile
    var overwritten = 0L
        private set

    val flow: Flow<T> = flow {
        val inbox = subscribe()
        try {
            while (true) {
                // Read first: nothing is published after the end, so an inbox found empty then stays empty.
                val last = ended
                val item = synchronized(this@Topic) { inbox.items.removeFirstOrNull() }
                when {
                    item != null -> emit(item)
                    last -> break
                    else -> inbox.changed.receive()
                }
            }
        } finally {
            unsubscribe(inbox)
        }
    }

    /** Never waits for a collector. */
    fun publish(item: T) {
        synchronized(this) {
            var lost = false
            for (inbox in inboxes) {
                if (inbox.items.size >= capacity) lost = inbox.items.removeFirstOrNull() != null
                inbox.items.addLast(item)
            }
            if (lost) overwritten++
        }
        wake()
    }

    fun end() {
        synchronized(this) { ended = true }
        wake()
    }

    /** Outside the lock, because an unconfined collector runs inside this call. */
    private fun wake() = inboxes.forEach { it.changed.trySend(Unit) }

    @Synchronized
    private fun subscribe(): Inbox<T> {
        if (collectors++ > 0) inboxes = inboxes + Inbox()
        return inboxes.last()
    }

    @Synchronized
    private fun unsubscribe(inbox: Inbox<T>) {
        if (--collectors > 0) inboxes = inboxes - inbox
    }
}

/** Apart, so that a flood of scores cannot push out a moment. */
internal class Topics(options: Options) {
    val scores = Topic<Score>(options.resultCapacity ?: KEPT)
    val moments = Topic<Moment>(KEPT)
    val failures = Topic<Failure>(KEPT)

    fun end() {
        scores.end()
        moments.end()
        failures.end()
    }

    private companion object {
        const val KEPT = 64
    }
}

internal fun deliver(stream: FrameStream, executor: Executor, listener: FrameStream.Listener): Subscription {
    val (scores, moments, failures) = Triple(stream.scores, stream.moments, stream.failures)
    val job = CoroutineScope(executor.asCoroutineDispatcher().limitedParallelism(1)).launch {
        coroutineScope {
            launch { scores.collect(listener::onScore) }
            launch { moments.collect(listener::onMoment) }
            launch { failures.collect(listener::onFailure) }
        }
        listener.onEnd()
    }
    return Subscription { job.cancel() }
}
