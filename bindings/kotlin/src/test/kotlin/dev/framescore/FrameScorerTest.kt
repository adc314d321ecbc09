package dev.framescore

import dev.framescore.ModelSettings.Post
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitAll
import java.io.File
import java.nio.ByteBuffer
import kotlin.concurrent.thread
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertIs
import kotlin.test.assertNotNull
import kotlin.test.assertTrue

class FrameScorerTest {
    @Test
    fun `a buffer is read from its position to its limit, which stay as they were`() {
        val bytes = byteArrayOf(-1, -1, 51, 51, 51, 51, -1)
        FrameScorer.open(mean).use { scorer ->
            for (buffer in listOf(bytes.direct(), ByteBuffer.wrap(bytes))) {
                buffer.position(2).limit(6)
                assertEquals(0.2f, scorer.score(Frame.of(PixelFormat.GRAY, 2, 2, buffer)).quality!!, 1e-5f)
                assertEquals(2 to 6, buffer.position() to buffer.limit())
            }
        }
    }

    @Test
    fun `a short array is refused even when an earlier, larger one left bytes in the reused buffer`() {
        FrameScorer.open(mean).use { scorer ->
            scorer.score(Frame.of(PixelFormat.GRAY, 100, 100, ByteArray(10_000)))
            val error = assertFailsWith<InvalidFrameException> {
                scorer.score(Frame.of(PixelFormat.GRAY, 10, 10, ByteArray(99)))
            }
            assertContains(error.message!!, "has 99 bytes")
        }
    }

    @Test
    fun `every malformed frame is an InvalidFrameException, and the scorer goes on`() {
        val buffer = ByteArray(64).direct()
        val malformed = listOf(
            { Frame.of(PixelFormat.RGBA, 8, 8, buffer) },
            { Frame.of(PixelFormat.GRAY, 8, 8, ByteArray(0)) },
            { Frame.of(PixelFormat.GRAY, 0, 8, buffer) },
            { Frame.of(PixelFormat.GRAY, -8, 8, buffer) },
            { Frame.of(PixelFormat.GRAY, Int.MAX_VALUE, Int.MAX_VALUE, buffer) },
            { Frame.of(PixelFormat.GRAY, 8, 8, buffer, rowStride = -8) },
            { Frame.of(PixelFormat.GRAY, 8, 8, buffer, rowStride = Int.MAX_VALUE) },
            { Frame.of(PixelFormat.NV12, 8, 8, listOf(Plane(buffer, 8))) },
            { Frame.of(PixelFormat.GRAY, 8, 8, emptyList()) },
            { Frame.of(PixelFormat.I420, 8, 8, List(4) { Plane(buffer, 8) }) },
            { grey(0).withRotation(45) },
            { grey(0).withCrop(Crop(30, 0, 8, 8)) },
            { grey(0).withCrop(Crop(0, 0, -1, 8)) },
            { grey(0).withRegion(Region(0f, 0f, -1f, 1f)) },
            { grey(0).withRegion(Region(Float.NaN, 0f, 1f, 1f)) },
            { grey(0).withTimestamp(-1) },
        )
        FrameScorer.open(mean).use { scorer ->
            malformed.forEachIndexed { index, frame ->
                assertFailsWith<InvalidFrameException>("case $index") { scorer.score(frame()) }
            }
            assertEquals(1f, scorer.score(grey(255)).quality!!, 1e-5f)
        }
    }

    @Test
    fun `an NV21 array is full-range BT601 with V first`() {
        // JPEG's formulas for Y 100, U 90 and V 200.
        val expected = listOf(100 + 1.402f * 72, 100 + 0.344136f * 38 - 0.714136f * 72, 100 - 1.772f * 38)
        val frame = Frame.nv21(2, 2, byteArrayOf(100, 100, 100, 100, 200.toByte(), 90))
        val found = FrameScorer.open(channelMeans).use { it.score(frame).values }
        for (channel in 0..2) assertEquals(expected[channel], found[channel], 1f)
    }

    @Test
    fun `white is 2_249 in red under ImageNet's settings, and swapping mean and std earns a warning`() {
        val model = Model.fromBytes(vectorFile("unpacked-channel-means.onnx").readBytes())
        val right = ModelSettings.IMAGENET.copy(index = 0)
        FrameScorer.open(Options(model, right)).use { scorer ->
            assertEquals(2.249f, scorer.score(grey(255)).quality!!, 1e-3f)
            assertEquals(emptyList(), scorer.info.warnings)
        }
        FrameScorer.open(Options(model, right.copy(mean = right.std, std = right.mean))).use { scorer ->
            assertContains(scorer.info.warnings.single(), "swap")
        }
    }

    @Test
    fun `settings given in code override the file's`() {
        FrameScorer.open(Options(testModel("two-class"), ModelSettings(index = 0))).use { scorer ->
            val score = scorer.score(screen)
            assertEquals(score.values[0], score.quality)
            assertEquals(Post.SOFTMAX, scorer.info.settings!!.post)
        }
    }

    @Test
    fun `each kind of failure to open has its own exception`() {
        fun open(options: Options) = FrameScorer.open(options).close()
        assertFailsWith<ModelException> { open(Options(Model.fromFile(File("absent.onnx")))) }
        assertFailsWith<ModelException> { open(Options(Model.fromBytes(ByteArray(0)))) }
        assertFailsWith<InvalidArgumentException> { open(Options(threads = -1)) }
        assertFailsWith<InvalidArgumentException> { open(Options(maxFps = Double.NaN)) }
        val unset = assertFailsWith<InvalidArgumentException> { open(Options(testModel("unpacked-channel-means"))) }
        assertContains(unset.message!!, "mean")
        val budget = assertFailsWith<MemoryBudgetException> { open(Options(memoryBudgetBytes = 1000)) }
        assertEquals(1000, budget.budgetBytes)
        assertTrue(budget.neededBytes > 1000)
    }

    @Test
    fun `an absent accelerator falls back to the CPU and says why`() {
        val provider = FrameScorer.open(mean.copy(accelerator = Accelerator.NNAPI)).use { it.provider }
        assertEquals(Accelerator.NNAPI to Accelerator.CPU, provider.requested to provider.active)
        assertNotNull(provider.fallbackReason)
    }

    @Test
    fun `a frame on which the model fails leaves the scorer usable`() {
        FrameScorer.open(Options(testModel("nan-when-bright"))).use { scorer ->
            assertFailsWith<InferenceException> { scorer.score(grey(255)) }
            assertEquals(1, scorer.score(grey(0)).sequence)
            assertEquals(1L to 1L, scorer.stats.run { scored to failed })
        }
    }

    @Test
    fun `dense values go only to an array, which must be large enough`() {
        FrameScorer.open(Options(testModel("depth"))).use { scorer ->
            assertEquals(emptyList(), scorer.score(screen).values)
            assertFailsWith<InvalidArgumentException> { scorer.score(screen, FloatArray(scorer.info.valueCount - 1)) }
            assertEquals(1, scorer.stats.submitted)
        }
    }

    @Test
    fun `suspending calls from many threads each get their own frame's values`() = blocking {
        FrameScorer.open(channelMeans).use { scorer ->
            List(200) { level ->
                async {
                    val values = FloatArray(3)
                    scorer.awaitScore(Frame.of(PixelFormat.GRAY, 1, 1, byteArrayOf(level.toByte())), values)
                    assertEquals(level.toFloat(), values[1], 0.01f)
                }
            }.awaitAll()
            assertEquals(200, scorer.stats.scored)
        }
    }

    @Test
    fun `a closed scorer refuses frames and keeps its counts`() {
        val scorer = FrameScorer.open(mean)
        scorer.score(grey(9))
        repeat(2) { scorer.close() }
        assertFailsWith<ClosedException> { scorer.score(grey(9)) }
        assertFailsWith<ClosedException> { scorer.score(Frame.nv21(2, 2, ByteArray(6)), FloatArray(1)) }
        assertEquals(1, scorer.stats.scored)
    }

    @Test
    fun `closing interrupts a model that would run for minutes`() {
        val scorer = FrameScorer.open(Options(testModel("slow-when-bright")))
        var outcome: Result<Score>? = null
        val scoring = thread { outcome = runCatching { scorer.score(grey(255)) } }
        waitUntil("it is in native code") {
            scoring.stackTrace.firstOrNull()?.methodName?.contains("take_frame") == true
        }
        scorer.close()
        scoring.join()
        assertIs<ClosedException>(outcome!!.exceptionOrNull())
    }
}
