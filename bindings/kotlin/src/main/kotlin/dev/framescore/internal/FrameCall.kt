package dev.framescore.internal

import dev.framescore.ColorSpace
import dev.framescore.Crop
import dev.framescore.Frame
import dev.framescore.Plane
import dev.framescore.Region
import dev.framescore.internal.ffi.NativeScore
import dev.framescore.internal.ffi.NativeScorer
import dev.framescore.internal.ffi.NativeStream

// A frame crosses as borrowed buffers and plain numbers, as bindings/ffi/src/frame.rs describes.

private const val ABSENT = -1
private val NO_CROP = Crop(0, 0, ABSENT, 0)
private val NO_REGION = Region(0f, 0f, ABSENT.toFloat(), 0f)
private val NO_PLANE = Plane(Staging.EMPTY, 0)

private val Frame.cut get() = crop ?: NO_CROP
private val Frame.part get() = region ?: NO_REGION
private val Frame.time get() = timestampNanos ?: ABSENT.toLong()
private val Frame.isFullRange get() = colorSpace.range == ColorSpace.Range.FULL

private operator fun PlanarPixels.get(index: Int) = planes.getOrNull(index) ?: NO_PLANE

internal fun NativeStream.submit(frame: Frame, staging: Staging): Long = frame.lending(staging) { memory ->
    when (memory) {
        is BufferPixels -> submitBuffer(
            memory.buffer, memory.rowStride,
            memory.format.code, width, height, colorSpace.matrix.code, isFullRange, colorSpace.transfer.code,
            cut.x, cut.y, cut.width, cut.height, part.x, part.y, part.width, part.height,
            rotationDegrees, isMirrored, time,
        )

        is PlanarPixels -> submitPlanes(
            memory.planes.size,
            memory[0].buffer, memory[0].rowStride, memory[0].pixelStride,
            memory[1].buffer, memory[1].rowStride, memory[1].pixelStride,
            memory[2].buffer, memory[2].rowStride, memory[2].pixelStride,
            memory.format.code, width, height, colorSpace.matrix.code, isFullRange, colorSpace.transfer.code,
            cut.x, cut.y, cut.width, cut.height, part.x, part.y, part.width, part.height,
            rotationDegrees, isMirrored, time,
        )
    }
}

internal fun NativeScorer.score(frame: Frame, staging: Staging): NativeScore = frame.lending(staging) { memory ->
    when (memory) {
        is BufferPixels -> scoreBuffer(
            memory.buffer, memory.rowStride,
            memory.format.code, width, height, colorSpace.matrix.code, isFullRange, colorSpace.transfer.code,
            cut.x, cut.y, cut.width, cut.height, part.x, part.y, part.width, part.height,
            rotationDegrees, isMirrored, time,
        )

        is PlanarPixels -> scorePlanes(
            memory.planes.size,
            memory[0].buffer, memory[0].rowStride, memory[0].pixelStride,
            memory[1].buffer, memory[1].rowStride, memory[1].pixelStride,
            memory[2].buffer, memory[2].rowStride, memory[2].pixelStride,
            memory.format.code, width, height, colorSpace.matrix.code, isFullRange, colorSpace.transfer.code,
            cut.x, cut.y, cut.width, cut.height, part.x, part.y, part.width, part.height,
            rotationDegrees, isMirrored, time,
        )
    }
}

private inline fun <T> Frame.lending(staging: Staging, call: Frame.(Pixels.Memory) -> T): T {
    val memory = pixels.lend(staging)
    try {
        return call(memory)
    } finally {
        // Native code had only addresses, which keep neither the buffers nor their owner alive.
        Reachability.fence(memory)
        Reachability.fence(this)
    }
}

/** Stands in for `Reference.reachabilityFence`, which Android has only from API 28. */
internal object Reachability {
    @Volatile
    private var sink: Any? = null

    fun fence(value: Any) {
        sink = value
        sink = null
    }
}
