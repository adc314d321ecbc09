package dev.framescore

import kotlinx.coroutines.flow.first
import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertNotNull

class TimelineTest {
    /** Whatever the model makes of the test picture, it counts as good. */
    private val lenient = Options(thresholds = Thresholds(poorQuality = -1f, minStillMillis = 60_000))

    @Test
    fun `a black stretch is an interval, raised as moments and kept in the summary`() {
        val scorer = FrameScorer.open(lenient)
        scorer.use {
            listOf(screen, grey(0), grey(0), screen).forEachIndexed { index, frame ->
                scorer.score(frame.withTimestamp(index * SECOND))
            }
            scorer.endAt(4 * SECOND)
        }
        val black = Interval(Interval.Kind.BLACK, SECOND, 3 * SECOND)
        assertEquals(
            listOf(Moment.IntervalStarted(black.kind, SECOND), Moment.IntervalEnded(black)),
            scorer.takeMoments(),
        )
        assertEquals(emptyList(), scorer.takeMoments())
        assertEquals(
            Triple(4L, 4 * SECOND, listOf(black)),
            scorer.summary().run {
                Triple(frames, durationNanos, intervals)
            },
        )
    }

    @Test
    fun `one black frame followed by silence raises its event`() = blocking {
        FrameStream.open(Options(timebase = Timebase.RECORDING, thresholds = Thresholds(minDurationMillis = 20))).use {
            it.submit(grey(0).withTimestamp(77 * SECOND))
            assertEquals(Moment.IntervalStarted(Interval.Kind.BLACK, 0), it.moments.first())
        }
    }

    @Test
    fun `the best frame has an upright thumbnail, also after close`() {
        val stream = FrameStream.open(lenient.copy(thumbnails = Size(65, 65)))
        val (best, before) = stream.use {
            stream.submit(screen.withRotation(90).withTimestamp(SECOND))
            stream.finishAt(5 * SECOND)
            val best = stream.summary().best.single()
            best to assertNotNull(stream.thumbnail(best))
        }
        assertEquals(BestFrame(0, SECOND, stream.latest!!.quality!!), best)
        assertEquals(4 * SECOND, stream.summary().durationNanos)
        assertEquals(65, before.width)
        assertEquals(48.6f, before.height.toFloat(), 1f)
        assertEquals(before.rgba.asList(), stream.thumbnail(best)!!.rgba.asList())
    }

    @Test
    fun `the summary names the model's version and each upright size`() = FrameScorer.open().use { scorer ->
        val frames = listOf(grey(9), grey(9), grey(9).withCrop(Crop(0, 0, 8, 16)).withRotation(90))
        frames.forEachIndexed { index, frame -> scorer.score(frame.withTimestamp(index * SECOND)) }
        val summary = scorer.summary()
        assertEquals(assertNotNull(scorer.info.modelVersion), summary.modelVersion)
        assertEquals(listOf(SizeChange(0, Size(32, 32)), SizeChange(2 * SECOND, Size(16, 8))), summary.sizes)
    }

    @Test
    fun `the shutter fires once, and again after a reset`() {
        FrameScorer.open(
            lenient.copy(shutter = Shutter(holdMillis = 1500, minQuality = 0f, maxBlur = 1f)),
        ).use { scorer ->
            val frame = screen
            fun firings(seconds: IntRange) = seconds.flatMap {
                scorer.score(frame.withTimestamp(it * SECOND))
                scorer.takeMoments()
            }
            assertEquals(listOf(Moment.ShutterFired(2, 2 * SECOND)), firings(0..5))
            scorer.resetShutter()
            assertEquals(1, firings(6..11).size)
        }
    }
}
