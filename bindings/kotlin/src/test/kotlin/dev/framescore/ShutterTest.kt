package dev.framescore

import kotlinx.coroutines.CompletableDeferred
import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertNotNull

class ShutterTest {
    /** Lines of glyphs, whose right half lies in deep shadow. */
    private fun page(lightPercent: Int) = ByteArray(448 * 448) {
        val (x, y) = it % 448 to it / 448
        val glyph = (x / 14 * (7 + y / 32) + y / 32 * 13) % 5
        val (across, down) = x % 14 / 2 to y % 32 / 2
        val isInk = across < 5 && down < 8 && (across == glyph || down == 2 * glyph)
        ((if (isInk) 40 else 180) * (300 - x).coerceIn(25, 150) / 150 * lightPercent / 100).toByte()
    }.let { Frame.of(PixelFormat.GRAY, 448, 448, it) }

    private val page = page(100)
    private val lit = page.withSubject(Region(-0.1f, 0f, 0.55f, 1f))

    private fun FrameScorer.show(frame: Frame, quarters: IntRange) =
        quarters.map { score(frame.withTimestamp(it * SECOND / 4)) }

    @Test
    fun `a preset judges the subject, keeps its best frame, and then waits for a new scene or a retake`() {
        val scorer = FrameScorer.open(Options(shutter = Shutter.PAGE, thumbnails = Size(64, 64), bestFrames = 0))
        scorer.use {
            assertEquals(Hint.TOO_DARK, scorer.score(page.withSubject(Region(0.55f, 0f, 0.45f, 1f))).hint)
            assertEquals(listOf(0f, 0.5f, 1f), scorer.show(lit, 0..2).map { it.progress })
            assertEquals(1L, scorer.captured?.sequence)
            scorer.resetShutter()
            assertEquals(List(4) { true }, scorer.show(lit, 3..6).map { it.awaitsNewScene })
            scorer.retake()
            scorer.show(lit, 7..9)
            assertFailsWith<InvalidFrameException> { scorer.score(page.withSubject(Region(1f, 1f, 1f, 1f))) }
        }
        assertEquals(listOf(3L, 10L), scorer.takeMoments().filterIsInstance<Moment.ShutterFired>().map { it.sequence })
        assertEquals(64, scorer.thumbnail(assertNotNull(scorer.captured))?.width)
    }

    @Test
    fun `a preset waits while the app finds no subject`() {
        FrameScorer.open(Options(shutter = Shutter.PAGE)).use { scorer ->
            assertEquals(List(4) { Hint.NO_SUBJECT }, scorer.show(lit.withSubject(Region.EMPTY), 0..3).map { it.hint })
            assertEquals(null, scorer.captured)
        }
    }

    @Test
    fun `a preset says when the light flickers`() {
        val hints = FrameScorer.open(Options(shutter = Shutter.PAGE)).use { scorer ->
            val lights = listOf(100, 80).map { page(it).withSubject(lit.subject) }
            List(12) { scorer.score(lights[it % 2].withTimestamp(it * 40 * MILLI)).hint }
        }
        assertEquals(Hint.FLICKER, hints.last(), "$hints")
    }

    @Test
    fun `a preset's limits reach the core`() {
        val strict = Shutter(preset = Shutter.Preset.PAGE, minBrightness = 0.9f)
        FrameScorer.open(Options(shutter = strict)).use { assertEquals(Hint.TOO_DARK, it.score(lit).hint) }
    }

    @Test
    fun `each stretch has a pick, which a Java listener hears of too`() = blocking {
        val options = mean.copy(bestEveryMillis = 1000, isLive = false)
        val frames = listOf(90, 200, 120, 60).mapIndexed { at, level -> grey(level).withTimestamp(at * SECOND / 2) }
        val scorer = FrameScorer.open(options)
        scorer.use {
            frames.forEach { scorer.score(it) }
            scorer.endAt(2 * SECOND)
        }
        assertEquals(listOf(1L, 2L), scorer.takePicks().map { it.sequence })
        FrameStream.open(options).use { stream ->
            stream.submit(frames[1])
            stream.finish()
            val pick = CompletableDeferred<BestFrame>()
            val listener = object : FrameStream.Listener {
                override fun onScore(score: Score) {}

                override fun onPick(frame: BestFrame) {
                    pick.complete(frame)
                }
            }
            stream.listen(Runnable::run, listener)
            assertEquals(SECOND / 2, pick.await().timestampNanos)
        }
    }
}
