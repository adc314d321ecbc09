@file:JvmName("Images")

package dev.framescore.android

import android.annotation.TargetApi
import android.graphics.ImageFormat
import android.graphics.Rect
import android.hardware.DataSpace
import android.media.Image
import android.os.Build
import dev.framescore.ColorSpace
import dev.framescore.ColorSpace.Matrix
import dev.framescore.ColorSpace.Range
import dev.framescore.ColorSpace.Transfer
import dev.framescore.Crop
import dev.framescore.Frame
import dev.framescore.InvalidFrameException
import dev.framescore.PixelFormat
import dev.framescore.Plane
import dev.framescore.Size
import dev.framescore.internal.Pixels
import dev.framescore.internal.PlanarPixels
import dev.framescore.internal.Staging
import android.graphics.PixelFormat as AndroidPixelFormat

/**
 * This image as a frame, with its crop rectangle and timestamp, read in place. It may be `RGBA_8888`, `RGBX_8888`,
 * `YUV_420_888`, `YCBCR_P010` or `Y8`. Close it after `submit` or `score` returns, and never during the call.
 *
 * The colour space is the image's data space, from API 33. Where that says nothing, it is [ColorSpace.CAMERA], or
 * [ColorSpace.HLG_VIDEO] for P010. An image carries no rotation: add it with [Frame.withRotation].
 */
public fun Image.asFrame(): Frame = whileOpen {
    imageFrame(format, Size(width, height), cropRect, timestamp, this) {
        planes.map { Plane(it.buffer, it.rowStride, it.pixelStride) }
    }
}

/** A frame over an [Image], or over something that wraps or imitates one. */
internal fun imageFrame(
    imageFormat: Int,
    size: Size,
    crop: Rect,
    timestampNanos: Long,
    image: Image?,
    planes: () -> List<Plane>,
): Frame {
    val format = when (imageFormat) {
        AndroidPixelFormat.RGBA_8888, AndroidPixelFormat.RGBX_8888 -> PixelFormat.RGBA

        ImageFormat.YUV_420_888 -> PixelFormat.I420

        ImageFormat.YCBCR_P010 -> PixelFormat.P010

        ImageFormat.Y8 -> PixelFormat.GRAY

        else -> throw InvalidFrameException(
            "an Image of format 0x${imageFormat.toString(16)} has no pixels that can be read; " +
                "ask its source for RGBA_8888, YUV_420_888 or YCBCR_P010",
        )
    }
    val usual = if (format == PixelFormat.P010) ColorSpace.HLG_VIDEO else ColorSpace.CAMERA
    val colorSpace = if (Build.VERSION.SDK_INT >= 33 && image != null) image.colorSpaceOr(usual) else usual
    val (width, height) = size.withChroma(planes)
    val inside = Rect(crop.left, crop.top, minOf(crop.right, width), minOf(crop.bottom, height))
    val time = timestampNanos.takeIf { it >= 0 }
    return Frame(ImagePixels(format, planes), width, height, colorSpace, timestampNanos = time).withCrop(inside)
}

/** A decoder's image of an odd size has no chroma for its last row and column, which are then left out. */
private fun Size.withChroma(planes: () -> List<Plane>): Size {
    if (width % 2 == 0 && height % 2 == 0) return this
    val isWhole = planes().drop(1).all { chroma ->
        chroma.buffer.limit() > (height - 1) / 2 * chroma.rowStride + (width - 1) / 2 * chroma.pixelStride
    }
    return if (isWhole) this else Size(width - width % 2, height - height % 2)
}

/** Scores only this part of the buffer. */
public fun Frame.withCrop(rect: Rect): Frame = withCrop(Crop(rect.left, rect.top, rect.width(), rect.height()))

/** Asks for the planes only when they are read: those of a closed image point at freed memory, but asking throws. */
private class ImagePixels(private val format: PixelFormat, private val planes: () -> List<Plane>) : Pixels {
    override val needsCopy get() = whileOpen(planes).any { !it.buffer.isDirect }

    override fun lend(staging: Staging) = PlanarPixels(format, whileOpen(planes).map { it.whole() }).lend(staging)

    /** The app may have read from the buffer, which moves its position. */
    private fun Plane.whole() =
        if (buffer.position() == 0) this else Plane(buffer.duplicate().apply { rewind() }, rowStride, pixelStride)
}

internal inline fun <T> whileOpen(read: () -> T): T = try {
    read()
} catch (closed: IllegalStateException) {
    throw InvalidFrameException("the Image is closed; close it only after submit or score returns", closed)
}

@TargetApi(33)
private fun Image.colorSpaceOr(usual: ColorSpace): ColorSpace {
    val matrix = when (DataSpace.getStandard(dataSpace)) {
        DataSpace.STANDARD_BT709 -> Matrix.BT709
        in DataSpace.STANDARD_BT601_625..DataSpace.STANDARD_BT601_525_UNADJUSTED -> Matrix.BT601
        DataSpace.STANDARD_BT2020, DataSpace.STANDARD_BT2020_CONSTANT_LUMINANCE -> Matrix.BT2020
        else -> usual.matrix
    }
    val range = when (DataSpace.getRange(dataSpace)) {
        DataSpace.RANGE_FULL -> Range.FULL
        DataSpace.RANGE_LIMITED -> Range.LIMITED
        else -> usual.range
    }
    val transfer = when (DataSpace.getTransfer(dataSpace)) {
        DataSpace.TRANSFER_HLG -> Transfer.HLG
        DataSpace.TRANSFER_ST2084 -> Transfer.PQ
        DataSpace.TRANSFER_UNSPECIFIED -> usual.transfer
        else -> Transfer.SDR
    }
    return ColorSpace(matrix, range, transfer)
}
