package dev.framescore

import dev.framescore.testing.FakeFrameScorer
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith

class LimitsTest {
    /** Black from 1 s to 3 s, and 32 pixels high meanwhile. It is read after `close`. */
    private fun recording(options: Options = Options()) = FrameScorer.open(options).apply {
        use {
            listOf(screen, grey(0), grey(0), screen).forEachIndexed { at, it -> submit(it.withTimestamp(at * SECOND)) }
            endAt(4 * SECOND)
        }
    }.summary()

    @Test
    fun `a recording passes up to a limit, and past it the violation says when`() {
        val summary = recording()
        assertEquals(emptyList(), summary.check(Limits(maxBlankMillis = 2000, minHeight = 32)))
        val violation = summary.check(Limits(maxBlankMillis = 1990)).single()
        assertEquals("max_blank", violation.limit)
        assertEquals(listOf(Interval(Interval.Kind.BLACK, SECOND, 3 * SECOND)), violation.intervals)
        assertFailsWith<InvalidArgumentException> { summary.check(Limits(maxBlankMillis = -1)) }
    }

    @Test
    fun `each limit reaches the core, and one that cannot be checked does not pass`() {
        val summary = recording()
        val broken = mapOf(
            "min_quality" to Limits(minQuality = 0.99f),
            "max_still" to Limits(maxStillMillis = 1500),
            "max_poor" to Limits(maxPoorMillis = 1500),
            "min_height" to Limits(minHeight = 33),
            "min_fps" to Limits(minFps = 1.0),
            "max_frozen" to Limits(maxFrozenMillis = 60_000),
        )
        for ((name, limits) in broken) assertEquals(listOf(name), summary.check(limits).map { it.limit }.distinct())
        assertEquals(emptyList(), recording(Options(motion = MotionOptions())).check(broken.getValue("max_frozen")))
    }

    @Test
    fun `a recording without frames does not pass`() {
        assertEquals(1, FrameScorer.open().use { it.summary() }.check(Limits(maxBlankMillis = 2000)).size)
    }

    @Test
    fun `a summary that was made by hand never passes, unless a fake is told to`() {
        val copied = recording().run { Summary(frames, durationNanos, quality, defectNanos, intervals, best) }
        assertContains(copied.check(Limits()).single().message, "made by hand")

        val fake = FakeFrameScorer { Score(1f) }.apply { summary = copied }
        assertEquals(1, fake.summary().check(Limits()).size)
        fake.violations = emptyList()
        assertEquals(emptyList(), fake.summary().check(Limits()))
        assertEquals(1, copied.check(Limits()).size)
    }
}
