package dev.framescore.testing

import dev.framescore.ClosedException
import dev.framescore.InferenceException
import dev.framescore.Moment
import dev.framescore.MotionEvent
import dev.framescore.Options
import dev.framescore.Score
import dev.framescore.Submitted
import dev.framescore.blocking
import dev.framescore.grey
import kotlinx.coroutines.CoroutineStart.UNDISPATCHED
import kotlinx.coroutines.async
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.flow.single
import kotlinx.coroutines.flow.toList
import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith

class FakesTest {
    @Test
    fun `a fake stream scores, fails, drops and ends as a real one does`() = blocking {
        val stream = FakeFrameStream { if (it.width == 1) throw InferenceException("scripted") else Score(0.5f) }
        stream.submit(grey(0, side = 1))
        stream.submit(grey(0).withTimestamp(7))
        stream.emit(Moment.ShutterFired(1, 7))
        stream.pause()
        assertEquals(Submitted.DROPPED_PAUSED, stream.submit(grey(0)))
        stream.finish()

        assertEquals(Score(0.5f, sequence = 1, timestampNanos = 7), stream.scores.single())
        assertEquals("scripted", stream.failures.single().error.message)
        assertEquals(Moment.ShutterFired(1, 7), stream.moments.single())
        assertEquals(listOf(3L, 1L, 1L, 1L), stream.stats.run { listOf(submitted, scored, dropped, failed) })
        assertFailsWith<ClosedException> { stream.submit(grey(0)) }
        Unit
    }

    @Test
    fun `a fake's flows keep the newest for the next collector, and give every collector what follows`() = blocking {
        val stream = FakeFrameStream(Options(resultCapacity = 3)) { Score(1f) }
        repeat(5) { stream.submit(grey(0)) }
        assertEquals(2, stream.scores.first().sequence)
        val collectors = List(2) { async(start = UNDISPATCHED) { stream.scores.toList().map { it.sequence } } }
        stream.submit(grey(0))
        val freeze = MotionEvent(MotionEvent.Kind.FREEZE, 1, 2).also(stream::emit)
        stream.close()
        assertEquals(listOf(listOf(3L, 4L, 5L), listOf(5L)), collectors.map { it.await() })
        assertEquals(emptyList(), stream.scores.toList())
        assertEquals(freeze, stream.motion.single())
    }

    @Test
    fun `a fake scorer numbers its frames and fills the caller's array`() {
        val scorer = FakeFrameScorer { Score(null, values = listOf(1f, 2f)) }
        val values = FloatArray(2)
        assertEquals(listOf(0L, 1L), List(2) { scorer.score(grey(0), values).sequence })
        assertEquals(listOf(1f, 2f), values.asList())
        scorer.close()
        assertFailsWith<ClosedException> { scorer.score(grey(0)) }
    }
}
