package dev.framescore.internal

import dev.framescore.ColorSpace
import dev.framescore.Crop
import dev.framescore.Frame
import dev.framescore.InvalidFrameException
import dev.framescore.PixelFormat
import dev.framescore.Plane
import dev.framescore.Region
import dev.framescore.Size
import dev.framescore.internal.ffi.NativeSession

// A frame crosses as borrowed buffers and plain numbers, as bindings/ffi/src/frame.rs describes.

private const val ABSENT = -1
private val NO_CROP = Crop(0, 0, ABSENT, 0)
private val NO_REGION = Region(0f, 0f, ABSENT.toFloat(), 0f)
private val NO_PLANE = Plane(Staging.EMPTY, 0)

private fun Pixels.Memory.plane(index: Int) = (this as? PlanarPixels)?.planes?.getOrNull(index) ?: NO_PLANE

/** What a scorer does with a frame. A stream can only submit. */
internal enum class Action(val code: Int) { SUBMIT(0), SCORE(1), SEE(2) }

/** Returns the frame's sequence number, or a negative code for why it will not be scored. */
internal fun NativeSession.take(action: Action, frame: Frame, staging: Staging): Long {
    val memory = frame.pixels.lend(staging)
    val whole = memory as? BufferPixels
    val first = memory.plane(0)
    val second = memory.plane(1)
    val third = memory.plane(2)
    val color = frame.colorSpace
    val crop = frame.crop ?: NO_CROP
    val region = frame.region ?: NO_REGION
    val subject = frame.subject ?: NO_REGION
    try {
        return takeFrame(
            action.code, (memory as? PlanarPixels)?.planes?.size ?: 0,
            whole?.buffer ?: first.buffer, whole?.rowStride ?: first.rowStride, first.pixelStride,
            second.buffer, second.rowStride, second.pixelStride,
            third.buffer, third.rowStride, third.pixelStride,
            memory.format.code, frame.width, frame.height,
            color.matrix.code, color.range == ColorSpace.Range.FULL, color.transfer.code,
            crop.x, crop.y, crop.width, crop.height,
            region.x, region.y, region.width, region.height,
            subject.x, subject.y, subject.width, subject.height,
            frame.rotationDegrees, frame.isMirrored, frame.timestampNanos ?: ABSENT.toLong(),
        )
    } finally {
        // Native code had only addresses, which keep neither the buffers nor their owner alive.
        Reachability.fence(memory)
        Reachability.fence(frame)
    }
}

internal fun NativeSession.offer(reduced: Frame, size: Size) = with(reduced) {
    val rgba = (pixels as? BufferPixels)?.takeIf {
        it.format == PixelFormat.RGBA && !it.needsCopy && (it.rowStride == 0 || it.rowStride == 4 * width)
    }
    val isPlain = crop == null && region == null && rotationDegrees == 0 && !isMirrored
    if (rgba == null || !isPlain || timestampNanos == null) {
        throw InvalidFrameException(
            "this reduced frame cannot be offered; give tight RGBA in one direct buffer, a timestamp and no geometry",
        )
    }
    try {
        offerPicture(rgba.buffer, width, height, timestampNanos, size.width, size.height)
    } finally {
        Reachability.fence(reduced)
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
