package dev.framescore.testing

import kotlinx.coroutines.channels.BufferOverflow.DROP_OLDEST
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.MutableSharedFlow
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.takeWhile

/** A fake's flow: a shared flow that completes, and that replays only what no collector has had. */
internal class Broadcast<T : Any>(private val capacity: Int) {
    /** Numbered, and with a null at the end. */
    private val items = MutableSharedFlow<IndexedValue<T>?>(replay = capacity + 1, onBufferOverflow = DROP_OLDEST)

    @Volatile
    private var sent = 0

    @Volatile
    private var taken = 0

    val flow: Flow<T> = flow {
        val first = if (items.subscriptionCount.value > 0) sent else maxOf(taken, sent - capacity)
        items.takeWhile { it != null }.collect { item ->
            if (item != null && item.index >= first) {
                taken = maxOf(taken, item.index + 1)
                emit(item.value)
            }
        }
    }

    @Synchronized
    fun send(item: T) {
        items.tryEmit(IndexedValue(sent++, item))
    }

    fun end() {
        items.tryEmit(null)
    }
}
