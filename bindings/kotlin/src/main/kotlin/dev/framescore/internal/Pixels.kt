package dev.framescore.internal

import dev.framescore.InvalidFrameException
import dev.framescore.PixelFormat
import dev.framescore.Plane
import java.nio.ByteBuffer

/** Where a frame's pixels come from. */
internal interface Pixels {
    /** Whether [lend] will use its staging buffer, which the caller must then have locked. */
    val needsCopy: Boolean

    /** The pixels in direct buffers, valid for as long as their source and [staging] are left alone. */
    fun lend(staging: Staging): Memory

    /** The two shapes that native code takes. */
    sealed interface Memory : Pixels {
        val format: PixelFormat
    }
}

internal class BufferPixels(override val format: PixelFormat, val buffer: ByteBuffer, val rowStride: Int) :
    Pixels.Memory {
    override val needsCopy get() = !buffer.isDirect

    override fun lend(staging: Staging): Pixels.Memory {
        if (!needsCopy) return this
        val copy = staging.take(buffer.remaining().toLong()).put(buffer.duplicate())
        copy.flip()
        return BufferPixels(format, copy, rowStride)
    }
}

internal class PlanarPixels(override val format: PixelFormat, val planes: List<Plane>) : Pixels.Memory {
    init {
        if (planes.size !in 1..3) throw InvalidFrameException("${planes.size} planes were given; give 1, 2 or 3")
    }

    override val needsCopy get() = planes.any { !it.buffer.isDirect }

    override fun lend(staging: Staging): Pixels.Memory {
        if (!needsCopy) return this
        val room = staging.take(planes.sumOf { if (it.buffer.isDirect) 0L else it.buffer.remaining().toLong() })
        fun copy(plane: Plane): Plane {
            val copy = room.slice().apply { limit(plane.buffer.remaining()) }
            room.put(plane.buffer.duplicate())
            return Plane(copy, plane.rowStride, plane.pixelStride)
        }
        return PlanarPixels(format, planes.map { if (it.buffer.isDirect) it else copy(it) })
    }
}
