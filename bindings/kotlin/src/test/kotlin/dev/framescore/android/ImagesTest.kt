package dev.framescore.android

import android.graphics.ImageFormat
import android.graphics.PixelFormat.RGBA_8888
import android.graphics.Rect
import android.hardware.DataSpace
import dev.framescore.ColorSpace
import dev.framescore.FrameScorer
import dev.framescore.InvalidFrameException
import dev.framescore.Plane
import dev.framescore.Vector
import dev.framescore.channelMeans
import dev.framescore.direct
import org.junit.runner.RunWith
import org.robolectric.RobolectricTestRunner
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith

@RunWith(RobolectricTestRunner::class)
class ImagesTest {
    private fun Vector.image(format: Int, planes: List<Plane> = planes { it.direct() }) =
        FakeImage(format, width, height, planes)

    @Test
    fun `a padded RGBA image scores as in Rust, even after the app has read its buffer`() {
        val vector = Vector.named("Rgba")
        val image = vector.image(RGBA_8888)
        image.planes[0].buffer.getInt()
        val score = FrameScorer.open().use { it.score(image.asFrame()) }
        vector.assertMatches(score)
        assertEquals(image.timestamp, score.timestampNanos)
    }

    @Test
    fun `a camera image with interleaved chroma and short last rows scores as in Rust`() {
        val vector = Vector.named("android-camera")
        val frame = vector.image(ImageFormat.YUV_420_888).asFrame().withRotation(90).withMirror(true)
        FrameScorer.open().use { vector.assertMatches(it.score(frame)) }
    }

    @Test
    fun `a P010 image is HLG unless its data space says PQ`() {
        val pq = DataSpace.pack(DataSpace.STANDARD_BT2020, DataSpace.TRANSFER_ST2084, DataSpace.RANGE_LIMITED)
        for ((name, dataSpace) in listOf("Hlg" to DataSpace.DATASPACE_UNKNOWN, "Pq" to pq)) {
            val vector = Vector.named(name)
            val (luma, chroma) = vector.planes { it.direct() }
            val (u, v) = listOf(0, 2).map {
                Plane(chroma.buffer.slice(it, chroma.buffer.limit() - 2), chroma.rowStride, 4)
            }
            val image = vector.image(ImageFormat.YCBCR_P010, listOf(luma, u, v)).also { it.dataSpace = dataSpace }
            FrameScorer.open().use { vector.assertMatches(it.score(image.asFrame())) }
        }
    }

    @Test
    fun `the data space gives the matrix and range`() {
        val image = Vector.named("I420").image(ImageFormat.YUV_420_888)
        mapOf(
            DataSpace.DATASPACE_BT709 to ColorSpace.VIDEO,
            DataSpace.DATASPACE_JFIF to ColorSpace.CAMERA,
            DataSpace.DATASPACE_BT601_525 to ColorSpace(ColorSpace.Matrix.BT601, ColorSpace.Range.LIMITED),
        ).forEach { (dataSpace, expected) ->
            image.dataSpace = dataSpace
            assertEquals(expected, image.asFrame().colorSpace)
        }
    }

    @Test
    fun `only the crop rectangle is scored`() {
        val image = FakeImage(ImageFormat.Y8, 3, 2, listOf(Plane(byteArrayOf(0, 0, 0, 0, 90, 0).direct(), 3, 1)))
        image.cropRect = Rect(1, 1, 2, 2)
        assertEquals(90f, FrameScorer.open(channelMeans).use { it.score(image.asFrame()).values[0] }, 0.01f)
    }

    @Test
    fun `an odd-sized image is scored whole, or without its last row and column if its chroma is rounded down`() {
        val luma = Plane(ByteArray(5 * 3) { if (it % 5 == 4 || it >= 10) 0 else 90 }.direct(), 5, 1)
        fun brightness(chromaWidth: Int, chromaHeight: Int): Float {
            val chroma = Plane(ByteArray(chromaWidth * chromaHeight) { -128 }.direct(), chromaWidth, 1)
            val image = FakeImage(ImageFormat.YUV_420_888, 5, 3, listOf(luma, chroma, chroma))
            return FrameScorer.open(channelMeans).use { it.score(image.asFrame()).values[0] }
        }
        assertEquals(90f, brightness(2, 1), 0.5f)
        assertEquals(90f * 8 / 15, brightness(3, 2), 3f)
    }

    @Test
    fun `an image closed before it is scored is refused rather than read`() {
        val frame = Vector.named("Rgba").image(RGBA_8888).use { it.asFrame() }
        FrameScorer.open(channelMeans).use { scorer ->
            assertContains(assertFailsWith<InvalidFrameException> { scorer.score(frame) }.message!!, "is closed")
        }
    }

    @Test
    fun `a JPEG image is refused with the formats to ask for`() {
        val error = assertFailsWith<InvalidFrameException> { FakeImage(ImageFormat.JPEG, 1, 1, emptyList()).asFrame() }
        assertContains(error.message!!, "YUV_420_888")
    }
}
