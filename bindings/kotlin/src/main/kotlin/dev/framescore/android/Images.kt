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
    val format = when (format) {
        AndroidPixelFormat.RGBA_8888, AndroidPixelFormat.RGBX_8888 -> PixelFormat.RGBA

        ImageFormat.YUV_420_888 -> PixelFormat.I420

        ImageFormat.YCBCR_P010 -> PixelFormat.P010

        ImageFormat.Y8 -> PixelFormat.GRAY

        else -> throw InvalidFrameException(
            "an Image of format 0x${format.toString(16)} has no pixels that can be read; " +
                "ask its source for RGBA_8888, YUV_420_888 or YCBCR_P010",
        )
    }
    val usual = if (format == PixelFormat.P010) ColorSpace.HLG_VIDEO else ColorSpace.CAMERA
    val colorSpace = if (Build.VERSION.SDK_INT >= 33) colorSpaceOr(usual) else usual
    Frame(ImagePixels(this, format), width, height, colorSpace, timestampNanos = timestamp.takeIf { it >= 0 })
        .withCrop(cropRect)
}

/** Scores only this part of the buffer. */
public fun Frame.withCrop(rect: Rect): Frame = withCrop(Crop(rect.left, rect.top, rect.width(), rect.height()))

/** Asks for the planes only when they are read: those of a closed image point at freed memory, but asking throws. */
private class ImagePixels(private val image: Image, private val format: PixelFormat) : Pixels {
    override val needsCopy get() = whileOpen { image.planes.any { !it.buffer.isDirect } }

    override fun lend(staging: Staging): Pixels.Memory {
        val planes = whileOpen {
            image.planes.map { plane ->
                // The app may have read from the buffer, which moves its position.
                val whole = plane.buffer.let { if (it.position() == 0) it else it.duplicate().apply { rewind() } }
                Plane(whole, plane.rowStride, plane.pixelStride)
            }
        }
        return PlanarPixels(format, planes).lend(staging)
    }
}

private inline fun <T> whileOpen(read: () -> T): T = try {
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
