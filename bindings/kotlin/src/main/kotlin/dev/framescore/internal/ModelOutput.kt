package dev.framescore.internal

import dev.framescore.InvalidArgumentException
import java.nio.ByteBuffer
import kotlin.concurrent.withLock

/** Carries a model's [count] values from native code to the caller's array, through one reused buffer. */
internal class ModelOutput(val count: Int) : AutoCloseable {
    private val staging = Staging()

    fun checkRoom(values: FloatArray) {
        if (values.size >= count) return
        throw InvalidArgumentException("the array holds ${values.size} values but the model gives $count; enlarge it")
    }

    /** False, with [values] untouched, if [fill] says so or this is closed. */
    fun read(values: FloatArray, fill: (ByteBuffer) -> Boolean): Boolean = staging.lock.withLock {
        checkRoom(values)
        if (staging.isClosed) return false
        val buffer = staging.take(count.toLong() * Float.SIZE_BYTES)
        fill(buffer).also { filled -> if (filled) buffer.asFloatBuffer().get(values, 0, count) }
    }

    override fun close() = staging.close()
}
