package dev.framescore.android

import android.graphics.Bitmap
import android.graphics.Bitmap.Config
import android.graphics.Color
import android.graphics.ColorSpace
import dev.framescore.Frame
import dev.framescore.FrameScorer
import dev.framescore.InvalidFrameException
import dev.framescore.Region
import dev.framescore.Thumbnail
import dev.framescore.channelMeans
import org.junit.runner.RunWith
import org.robolectric.RobolectricTestRunner
import org.robolectric.annotation.Implementation
import org.robolectric.annotation.Implements
import org.robolectric.annotation.RealObject
import org.robolectric.shadow.api.Shadow
import org.robolectric.shadows.ShadowNativeBitmap
import kotlin.test.AfterTest
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith

@RunWith(RobolectricTestRunner::class)
class BitmapsTest {
    private val scorer = FrameScorer.open(channelMeans)
    private val orange = Color.rgb(200, 120, 40)
    private val blue = Color.rgb(30, 60, 220)

    /** Orange above blue, in a size that is odd and no multiple of a strip. */
    private val halves = Bitmap.createBitmap(
        IntArray(33 * 70) {
            if (it / 33 <
                35
            ) {
                orange
            } else {
                blue
            }
        },
        33,
        70,
        Config.ARGB_8888,
    )

    @AfterTest
    fun close() = scorer.close()

    private fun assertColor(expected: Int, frame: Frame, tolerance: Float, what: String) {
        val found = scorer.score(frame).values
        listOf(Color.red(expected), Color.green(expected), Color.blue(expected)).forEachIndexed { channel, level ->
            assertEquals(level.toFloat(), found[channel], tolerance, "$what, channel $channel")
        }
    }

    @Test
    fun `other colour configurations show the same picture`() {
        for (config in listOf(Config.ARGB_8888, Config.RGB_565, Config.RGBA_F16)) {
            val bitmap = halves.copy(config, false)
            assertEquals(config, bitmap.config)
            val tolerance = if (config == Config.RGB_565) 8f else 1f
            assertColor(orange, bitmap.asFrame().withRegion(Region(0f, 0f, 1f, 0.4f)), tolerance, "the top of $config")
            assertColor(blue, bitmap.asFrame().withRegion(Region(0f, 0.6f, 1f, 0.4f)), tolerance, "the foot of $config")
        }
    }

    /** Robolectric has no GPU. Android itself refuses to give the pixels of a bitmap whose configuration is this. */
    @Implements(Bitmap::class, callNativeMethodsByDefault = true)
    class AsHardware : ShadowNativeBitmap() {
        @RealObject
        lateinit var bitmap: Bitmap
        var isHardware = false

        @Implementation
        fun getConfig(): Config? =
            if (isHardware) Config.HARDWARE else Shadow.directlyOn(bitmap, Bitmap::class.java, "getConfig")
    }

    @Test
    @org.robolectric.annotation.Config(shadows = [AsHardware::class])
    fun `a hardware bitmap is read through a copy, and left as it was`() {
        Shadow.extract<AsHardware>(halves).isHardware = true
        assertFailsWith<IllegalStateException> { halves.getPixel(0, 0) }
        repeat(2) { assertColor(orange, halves.asFrame().withRegion(Region(0f, 0f, 1f, 0.4f)), 1f, "HARDWARE") }
    }

    @Test
    fun `a wide-gamut bitmap is converted to sRGB`() {
        val bitmap = Bitmap.createBitmap(8, 8, Config.ARGB_8888, true, ColorSpace.get(ColorSpace.Named.DISPLAY_P3))
        bitmap.eraseColor(orange)
        assertColor(orange, bitmap.asFrame(), 2f, "Display P3")
    }

    @Test
    fun `an alpha mask is read as grey`() {
        val bitmap = Bitmap.createBitmap(5, 3, Config.ALPHA_8).apply { eraseColor(Color.argb(77, 0, 0, 0)) }
        assertColor(Color.rgb(77, 77, 77), bitmap.asFrame(), 0.01f, "ALPHA_8")
    }

    @Test
    fun `a recycled bitmap is refused`() {
        val frame = halves.asFrame()
        halves.recycle()
        assertContains(assertFailsWith<InvalidFrameException> { scorer.score(frame) }.message!!, "recycled")
    }

    @Test
    fun `a thumbnail becomes a bitmap of the same colours`() {
        val bitmap = Thumbnail(
            1,
            2,
            listOf(200, 120, 40, 255, 30, 60, 220, 255).map(Int::toByte).toByteArray(),
        ).toBitmap()
        assertEquals(listOf(orange, blue), listOf(bitmap.getPixel(0, 0), bitmap.getPixel(0, 1)))
    }
}
