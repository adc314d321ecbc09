package dev.framescore.internal

import com.sun.jna.Memory
import com.sun.jna.Structure
import dev.framescore.internal.ffi.RustBuffer

/**
 * The base of the generated `RustBuffer`, which crosses by value; bindings.gradle puts it there.
 *
 * JNA gives every structure native memory of its own, which only a full garbage collection is sure to free. At one
 * or more for each frame, resident memory would climb for as long as the Java heap stays quiet. But a by-value
 * structure needs that memory only during a call: JNA writes the fields to it just before, or reads them from it just
 * after. So these borrow their thread's slots in turn, of which there are many more than any one call takes.
 */
internal abstract class ScratchStructure : Structure() {
    override fun autoAllocate(size: Int): Memory = checkNotNull(slots.get()).next(size)

    // JNA would do these two by reflection, which leaves garbage for every score.

    override fun write() {
        val buffer = this as RustBuffer
        pointer.setLong(0, buffer.capacity)
        pointer.setLong(8, buffer.len)
        pointer.setPointer(16, buffer.data)
    }

    override fun read() {
        val buffer = this as RustBuffer
        buffer.capacity = pointer.getLong(0)
        buffer.len = pointer.getLong(8)
        buffer.data = pointer.getPointer(16)
    }
}

private class Slots {
    private val memory = Memory(COUNT * BYTES)
    private val slots = List(COUNT) { memory.share(it * BYTES, BYTES) as Memory }
    private var turn = 0

    fun next(size: Int): Memory {
        check(size <= BYTES) { "a structure of $size bytes does not fit a slot" }
        turn = (turn + 1) % COUNT
        return slots[turn]
    }

    private companion object {
        const val COUNT = 32
        const val BYTES = 32L
    }
}

// ThreadLocal.withInitial needs API 26.
private val slots = object : ThreadLocal<Slots>() {
    override fun initialValue() = Slots()
}
