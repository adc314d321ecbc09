@file:JvmName("Bitmaps")

package dev.framescore.android

import android.annotation.TargetApi
import android.graphics.Bitmap
import android.graphics.Color
import android.os.Build
import dev.framescore.Frame
import dev.framescore.InvalidFrameException
import dev.framescore.PixelFormat
import dev.framescore.Thumbnail
import dev.framescore.internal.BufferPixels
import dev.framescore.internal.Pixels
import dev.framescore.internal.Staging
import java.nio.ByteBuffer

/**
 * This bitmap, in any configuration, as a frame. `submit` and `score` copy it through the scorer's reused buffer. A
 * hardware bitmap is first copied to a software one, which allocates on every call. Alpha is ignored, except that
 * an `ALPHA_8` bitmap is read as grey.
 */
public fun Bitmap.asFrame(): Frame = Frame(BitmapPixels(this), width, height)

/** A new `ARGB_8888` bitmap of this picture. */
public fun Thumbnail.toBitmap(): Bitmap {
    val pixels = ByteBuffer.wrap(rgba).asIntBuffer()
    val colors = IntArray(width * height) { pixels.get(it).rotateRight(Byte.SIZE_BITS) }
    return Bitmap.createBitmap(width, height, Bitmap.Config.ARGB_8888).apply {
        setPixels(colors, 0, width, 0, 0, width, height)
    }
}

/** How `ARGB_8888` lies in memory: RGBA on a device, but BGRA under Robolectric. */
private val argbLayout by lazy {
    val red = ByteBuffer.allocate(4)
    Bitmap.createBitmap(intArrayOf(Color.RED), 1, 1, Bitmap.Config.ARGB_8888).copyPixelsToBuffer(red)
    if (red.get(0).toInt() == 0) PixelFormat.BGRA else PixelFormat.RGBA
}

private class BitmapPixels(private val bitmap: Bitmap) : Pixels {
    override val needsCopy get() = true

    override fun lend(staging: Staging): Pixels.Memory {
        if (bitmap.isRecycled) {
            throw InvalidFrameException("the Bitmap is recycled; recycle it only after submit or score returns")
        }
        if (Build.VERSION.SDK_INT < 26 || !bitmap.isHardware()) return bitmap.copyTo(staging)
        val software = bitmap.copy(Bitmap.Config.ARGB_8888, false)
            ?: throw InvalidFrameException("the hardware Bitmap cannot be read back; decode it as a software one")
        try {
            return software.copyTo(staging)
        } finally {
            software.recycle()
        }
    }
}

private fun Bitmap.copyTo(staging: Staging): BufferPixels = when {
    config == Bitmap.Config.ARGB_8888 && (Build.VERSION.SDK_INT < 26 || isSrgb()) -> copyAs(argbLayout, staging)
    config == Bitmap.Config.ALPHA_8 -> copyAs(PixelFormat.GRAY, staging)
    else -> convertTo(staging)
}

private fun Bitmap.copyAs(format: PixelFormat, staging: Staging): BufferPixels {
    val buffer = staging.take(rowBytes.toLong() * height)
    copyPixelsToBuffer(buffer)
    buffer.rewind()
    return BufferPixels(format, buffer, rowBytes)
}

/** Has Android convert to sRGB, a strip at a time. Its colour ints are BGRA in memory. */
private fun Bitmap.convertTo(staging: Staging): BufferPixels {
    val buffer = staging.take(4L * width * height)
    val pixels = buffer.asIntBuffer()
    val strip = staging.ints(width * STRIP_ROWS)
    for (top in 0 until height step STRIP_ROWS) {
        val rows = minOf(STRIP_ROWS, height - top)
        getPixels(strip, 0, width, 0, top, width, rows)
        pixels.put(strip, 0, width * rows)
    }
    return BufferPixels(PixelFormat.BGRA, buffer, rowStride = 0)
}

private const val STRIP_ROWS = 32

@TargetApi(26)
private fun Bitmap.isHardware() = config == Bitmap.Config.HARDWARE

@TargetApi(26)
private fun Bitmap.isSrgb() = colorSpace?.isSrgb ?: true
