package dev.framescore.android

import android.graphics.SurfaceTexture
import android.view.Surface
import dev.framescore.InvalidArgumentException
import dev.framescore.Options
import dev.framescore.RecorderTapException
import dev.framescore.Score
import dev.framescore.Size
import dev.framescore.Timebase
import dev.framescore.testing.FakeFrameStream
import dev.framescore.waitUntil
import org.junit.runner.RunWith
import org.robolectric.RobolectricTestRunner
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertFailsWith
import kotlin.test.assertFalse
import kotlin.test.assertTrue

/** Robolectric's OpenGL accepts every call and draws nothing. `TapLoopTest` has the pacing. */
@RunWith(RobolectricTestRunner::class)
class RecorderTapTest {
    private val recording = FakeFrameStream(Options(timebase = Timebase.RECORDING)) { Score(1f) }

    private fun open(stream: FakeFrameStream, size: Size = Size(64, 64)) =
        RecorderTap(stream, Surface(SurfaceTexture(0)), size, RecorderTap.Encoder.MEDIA_CODEC)

    @Test
    fun `a stream on the wrong timeline and an empty size are refused`() {
        val error = assertFailsWith<InvalidArgumentException> { open(FakeFrameStream { Score(1f) }) }
        assertContains(error.message!!, "Timebase.RECORDING")
        assertFailsWith<InvalidArgumentException> { open(recording, Size(0, 64)) }
    }

    @Test
    fun `a tap pauses and resumes its stream, and once closed refuses calls and leaves no thread behind`() {
        val tap = open(recording)
        fun isPausedAfter(call: RecorderTap.() -> Unit) = tap.call().let { recording.stats.backOff.isPaused }
        assertFalse(isPausedAfter { start() })
        assertTrue(isPausedAfter { pause() })
        assertFalse(isPausedAfter { resume() })
        assertTrue(isPausedAfter { repeat(2) { close() } })
        assertFailsWith<RecorderTapException> { tap.resize(Size(32, 32)) }
        waitUntil("its thread has ended") { Thread.getAllStackTraces().keys.none { it.name == "framescore-tap" } }
    }
}
