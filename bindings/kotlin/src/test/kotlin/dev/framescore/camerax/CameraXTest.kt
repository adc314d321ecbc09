package dev.framescore.camerax

import android.graphics.ImageFormat
import android.graphics.Matrix
import android.graphics.Rect
import android.media.Image
import androidx.camera.core.ImageProxy
import androidx.camera.core.ImmutableImageInfo
import androidx.camera.core.SettableImageProxy
import androidx.camera.core.impl.TagBundle
import dev.framescore.Content
import dev.framescore.FrameScorer
import dev.framescore.FrameStream
import dev.framescore.InvalidFrameException
import dev.framescore.Plane
import dev.framescore.Region
import dev.framescore.Score
import dev.framescore.Vector
import dev.framescore.android.FakeImage
import dev.framescore.channelMeans
import dev.framescore.direct
import dev.framescore.testing.FakeFrameStream
import org.junit.runner.RunWith
import org.robolectric.RobolectricTestRunner
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith

@RunWith(RobolectricTestRunner::class)
class CameraXTest {
    private fun greys() =
        FakeImage(ImageFormat.Y8, 3, 2, listOf(Plane(byteArrayOf(0, 10, 20, 30, 40, 50).direct(), 3, 1)))

    @Test
    fun `an analyzer's image scores as in Rust, with its rotation and timestamp, and is closed`() {
        val vector = Vector.named("android-camera")
        val image = FakeImage(ImageFormat.YUV_420_888, vector.width, vector.height, vector.planes { it.direct() })
        FrameStream.open().use { stream ->
            FrameAnalyzer(stream, isMirrored = true).analyze(proxy(image, 90))
            stream.finish()
            vector.assertMatches(stream.latest!!)
            assertEquals(42, stream.latest!!.timestampNanos)
        }
        assertFailsWith<IllegalStateException> { image.width }
    }

    @Test
    fun `the region is a part of the cropped, upright picture`() = FrameStream.open(channelMeans).use { stream ->
        val analyzer = FrameAnalyzer(stream).apply { region = Region(0f, 0f, 0.5f, 0.5f) }
        analyzer.analyze(proxy(greys(), 90).apply { setCropRect(Rect(1, 0, 3, 2)) })
        stream.finish()
        assertEquals(40f, stream.latest!!.values[0], 0.01f)
    }

    @Test
    fun `an analyzer's stream is a camera's, unless its options say otherwise`() {
        fun taken(given: Content?) = FrameStream.open(channelMeans.copy(content = given)).use { stream ->
            FrameAnalyzer(stream)
            stream.summary().content
        }
        assertEquals(Content.SCREEN, FrameStream.open(channelMeans).use { it.summary().content })
        assertEquals(Content.CAMERA, taken(null))
        assertEquals(Content.CAMERA, taken(Content.AUTO))
        assertEquals(Content.SCREEN, taken(Content.SCREEN))
    }

    @Test
    fun `an analyzer says its content once, and works with a fake`() {
        val said = mutableListOf<Content>()
        val fake = FakeFrameStream { Score(1f) }
        val stream = object : FrameStream by fake {
            override fun assumeContent(content: Content) = fake.assumeContent(content.also(said::add))
        }
        FrameAnalyzer(stream).run { repeat(3) { analyze(proxy(greys(), 0)) } }
        assertEquals(listOf(Content.CAMERA) to 3L, said to fake.stats.scored)
    }

    @Test
    fun `an image that comes after the stream has closed is closed too`() {
        val image = greys()
        FrameAnalyzer(FrameStream.open(channelMeans).apply { close() }).analyze(proxy(image, 0))
        assertFailsWith<IllegalStateException> { image.width }
    }

    @Test
    fun `a proxy closed before it is scored is refused rather than read`() {
        val frame = proxy(greys(), 0).use { it.asFrame() }
        FrameScorer.open(channelMeans).use { scorer ->
            assertContains(assertFailsWith<InvalidFrameException> { scorer.score(frame) }.message!!, "is closed")
        }
    }
}

/** Wraps an image in CameraX's own classes, as `ImageAnalysis` does. */
internal fun proxy(image: Image, rotationDegrees: Int, sensorToBuffer: Matrix = Matrix()): ImageProxy {
    val wrap = Class.forName("androidx.camera.core.AndroidImageProxy").getDeclaredConstructor(Image::class.java)
    val info = ImmutableImageInfo.create(TagBundle.emptyBundle(), 42, rotationDegrees, sensorToBuffer)
    return SettableImageProxy(wrap.apply { isAccessible = true }.newInstance(image) as ImageProxy, null, info)
}
