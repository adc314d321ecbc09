package dev.framescore.internal

import dev.framescore.Event
import dev.framescore.internal.ffi.NativeTopics
import dev.framescore.toPublic
import dev.framescore.translating
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.ensureActive
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.FlowCollector
import kotlinx.coroutines.withContext
import java.util.concurrent.CopyOnWriteArrayList
import kotlin.concurrent.thread

/**
 * A stream's flows. Each collection is a listener in the core, which decides what is kept for whom. One thread waits
 * for any event and wakes the collectors, which take their own without blocking.
 *
 * This does not hold the stream, so a forgotten one is collected, which completes the flows.
 */
internal class StreamEvents(private val topics: NativeTopics, private val shape: List<Int>) {
    private val collectors = CopyOnWriteArrayList<Channel<Unit>>()

    private var waiter: Thread? = null

    /** Whether [waiter] is running the only collector's code, from which it may not soon return. */
    private var isWaiterLent = false

    /** Set once no more events can come. */
    @Volatile
    private var end: Result<Unit>? = null

    // Not the `flow` builder: its `emit` checks for cancellation, and would drop an event that was already taken.
    fun <T : Event> of(topic: Topic<T>): Flow<T> = object : Flow<T> {
        override suspend fun collect(collector: FlowCollector<T>) = emitAll(topic, collector)
    }

    private suspend fun <T : Event> emitAll(topic: Topic<T>, collector: FlowCollector<T>) {
        val listener = translating { topics.listen(topic.name, null) }
        val wake = Channel<Unit>(Channel.CONFLATED)
        try {
            join(wake)
            while (true) {
                while (!mayRunHere()) withContext(Dispatchers.IO) {}
                currentCoroutineContext().ensureActive()
                val endBefore = end
                val event = translating { listener.takeEvent() }
                when {
                    event != null -> collector.emit(topic.cast(event.toPublic(shape)))
                    endBefore != null -> return endBefore.getOrThrow()
                    else -> wake.receive()
                }
            }
        } finally {
            // In this order: cancelling wakes the waiting thread, which ends if it then finds no collector.
            collectors.remove(wake)
            listener.cancel()
            listener.destroy()
        }
    }

    /** An unconfined collector is woken on the waiting thread. It may stay there only while it holds up no other. */
    @Synchronized
    private fun mayRunHere(): Boolean {
        if (Thread.currentThread() !== waiter) return true
        if (collectors.size > 1) return false
        isWaiterLent = true
        return true
    }

    /** A waiter that is lent out is replaced, and ends when it gets back. */
    @Synchronized
    private fun join(wake: Channel<Unit>) {
        collectors.add(wake)
        if (end != null || (waiter != null && !isWaiterLent)) return
        isWaiterLent = false
        waiter = thread(isDaemon = true, name = "framescore-events") { wakeAll() }
    }

    private fun wakeAll() {
        var seen = 0L
        while (isNeeded()) {
            try {
                seen = translating { topics.waitPast(seen) }
                if (seen < 0) end = Result.success(Unit)
            } catch (cause: Throwable) {
                end = Result.failure(cause)
            }
            for (wake in collectors) wake.trySend(Unit)
        }
    }

    @Synchronized
    private fun isNeeded(): Boolean {
        if (Thread.currentThread() !== waiter) return false
        isWaiterLent = false
        if (collectors.isEmpty() || end != null) waiter = null
        return waiter != null
    }
}
