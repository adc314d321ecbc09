package dev.framescore.internal

import com.sun.jna.Memory
import dev.framescore.ClosedException
import dev.framescore.InvalidFrameException
import java.nio.ByteBuffer
import java.nio.ByteOrder
import java.util.concurrent.locks.ReentrantLock
import kotlin.concurrent.withLock

/**
 * One reused native buffer, for what cannot be borrowed. It grows to the largest size asked of it. Unlike a buffer
 * from `allocateDirect`, it is freed at [close] rather than by the garbage collector.
 */
internal class Staging : AutoCloseable {
    /** Held from [take] until the last use of what that returned. */
    val lock = ReentrantLock()

    private var memory: Memory? = null
    private var view: ByteBuffer = EMPTY
    private var ints = IntArray(0)

    @Volatile
    var isClosed = false
        private set

    /** The buffer, from 0 to a limit of [bytes], in the machine's byte order. */
    fun take(bytes: Long): ByteBuffer {
        check(lock.isHeldByCurrentThread)
        if (isClosed) throw ClosedException()
        if (bytes > Int.MAX_VALUE) throw InvalidFrameException("$bytes bytes are too many to copy; use direct buffers")
        if (memory == null || bytes > view.capacity()) {
            free()
            memory = Memory(maxOf(bytes, 1)).also { view = it.getByteBuffer(0, it.size()) }
            view.order(ByteOrder.nativeOrder())
        }
        view.clear().limit(bytes.toInt())
        return view
    }

    /** A reused array of at least [count], for sources that write only to arrays. */
    fun ints(count: Int): IntArray {
        if (ints.size < count) ints = IntArray(count)
        return ints
    }

    override fun close() = lock.withLock {
        isClosed = true
        free()
    }

    private fun free() {
        view = EMPTY
        memory?.close()
        memory = null
    }

    companion object {
        val EMPTY: ByteBuffer = ByteBuffer.allocateDirect(0)
    }
}
