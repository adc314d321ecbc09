package dev.framescore.android

import android.media.Image

/** Like an `ImageReader`'s image, it throws once it is closed. */
class FakeImage(
    private val format: Int,
    private val width: Int,
    private val height: Int,
    private val planes: List<dev.framescore.Plane>,
) : Image() {
    init {
        mIsImageValid = true
    }

    override fun getFormat() = whileOpen(format)

    override fun getWidth() = whileOpen(width)

    override fun getHeight() = whileOpen(height)

    override fun getTimestamp() = whileOpen(123_456_789L)

    override fun getTransform() = 0

    override fun getScalingMode() = 0

    override fun getPlanes() = whileOpen(planes).map { plane ->
        object : Plane() {
            override fun getBuffer() = whileOpen(plane.buffer)

            override fun getRowStride() = plane.rowStride

            override fun getPixelStride() = plane.pixelStride
        }
    }.toTypedArray<Plane>()

    override fun close() {
        mIsImageValid = false
    }

    private fun <T> whileOpen(value: T) = value.also { throwISEIfImageIsInvalid() }
}
