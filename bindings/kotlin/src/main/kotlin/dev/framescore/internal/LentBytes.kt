package dev.framescore.internal

import com.sun.jna.Native
import dev.framescore.internal.ffi.ForeignBytes

/**
 * The length and address of a borrowed buffer; bindings.gradle makes the generated code take these from [next].
 *
 * JNA builds and writes a structure by reflection. Between two frames the model pushes all that code out of the cache,
 * which makes it slow on every call. So each thread reuses a few, which write themselves.
 */
internal class LentBytes private constructor() : ForeignBytes.ByValue() {
    private val memory = pointer

    override fun write() {
        memory.setInt(0, len)
        memory.setPointer(Native.POINTER_SIZE.toLong(), data)
    }

    private class Ring {
        // One more than the planes of a frame, which is the most that one call takes.
        private val structures = Array(4) { LentBytes() }
        private var turn = 0

        fun next() = structures[turn].also { turn = (turn + 1) % structures.size }
    }

    companion object {
        private val rings = object : ThreadLocal<Ring>() {
            override fun initialValue() = Ring()
        }

        fun next(): ForeignBytes.ByValue = checkNotNull(rings.get()).next()
    }
}
