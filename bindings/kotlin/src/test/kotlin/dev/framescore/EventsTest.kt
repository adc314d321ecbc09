package dev.framescore

import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.CoroutineStart.UNDISPATCHED
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitAll
import kotlinx.coroutines.flow.onEach
import kotlinx.coroutines.flow.take
import kotlinx.coroutines.flow.toList
import java.util.concurrent.CountDownLatch
import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertTrue

class EventsTest {
    private val everything = Options(
        thresholds = Thresholds(poorQuality = -1f, minStillMillis = 60_000),
        motion = MotionOptions(),
        bestEveryMillis = 1000,
        isLive = false,
    )

    /** Black from 1 s to 3 s, at another size. */
    private val frames =
        listOf(screen, grey(0), grey(0), screen).mapIndexed { at, frame -> frame.withTimestamp(at * SECOND) }

    private fun FrameStream.play() {
        for (frame in frames) {
            submit(frame)
            waitUntil("it is scored") { stats.inFlight == 0L }
        }
        finishAt(4 * SECOND)
    }

    private fun List<Event>.byKind() = listOf(Score::class, Moment::class, MotionEvent::class, BestFrame::class)
        .map { kind -> filter(kind::isInstance) }

    @Test
    fun `events has everything in order, and each other flow is a filter of it`() = blocking {
        FrameStream.open(everything).use { stream ->
            val flows = stream.run { listOf(events, scores, moments, motion, picks) }
            val collectors = flows.map { async(start = UNDISPATCHED) { it.toList() } }
            stream.play()
            val all = collectors.first().await()
            val filtered = collectors.drop(1).awaitAll()
            assertEquals(all.byKind(), filtered)
            assertTrue(filtered.none { it.isEmpty() }, "$filtered")
            assertEquals(all.size, filtered.sumOf { it.size })

            val black = Interval(Interval.Kind.BLACK, SECOND, 3 * SECOND)
            val (started, ended) = listOf(Moment.IntervalStarted(black.kind, SECOND), Moment.IntervalEnded(black))
                .map(all::indexOf)
            val scored = all.indices.filter { all[it] is Score }
            assertEquals(listOf(0L, 1L, 2L, 3L), scored.map { (all[it] as Score).sequence })
            assertTrue(scored[1] < started && started < ended && scored[2] < ended, "$all")
        }
    }

    @Test
    fun `a scorer's take calls are filters that leave the rest, before and after close`() {
        fun played() = FrameScorer.open(everything).apply {
            frames.forEach { submit(it) }
            endAt(4 * SECOND)
        }
        val all = played().use { it.takeEvents() }
        assertTrue(all.byKind().none { it.isEmpty() }, "$all")
        for (closesFirst in listOf(false, true)) {
            played().use { scorer ->
                if (closesFirst) scorer.close()
                assertEquals(all.filter { it is Moment }, scorer.takeMoments())
                assertEquals(all.filter { it is Score }, scorer.takeScores())
                assertEquals(all.filter { it !is Moment && it !is Score }, scorer.takeEvents())
                assertEquals(emptyList(), scorer.takeEvents())
            }
        }
    }

    @Test
    fun `any number of collectors share one waiting thread, which ends with the stream`() = blocking {
        val before = eventThreads().toSet()
        FrameStream.open(mean).use { stream ->
            val flows = stream.run { listOf(events, scores, moments, failures, motion, picks) }
            val collectors = List(60) { async(start = UNDISPATCHED) { flows[it % flows.size].toList() } }
            stream.scoreEach(1..3)
            val waiter = (eventThreads() - before).single()
            stream.finish()
            assertEquals(20, collectors.awaitAll().count { events -> events.count { it is Score } == 3 })
            waitUntil("the thread has ended") { !waiter.isAlive }
        }
    }

    @Test
    fun `a collector that stalls delays no other, and what it loses is counted`() = blocking {
        FrameStream.open(mean.copy(resultCapacity = 3)).use { stream ->
            val (stalled, proceed) = List(2) { CompletableDeferred<Unit>() }
            val stalling = stream.scores.onEach {
                stalled.complete(Unit)
                proceed.await()
            }
            val slow = async(start = UNDISPATCHED) { stalling.toList() }
            for (level in 0..9) {
                val next = async(start = UNDISPATCHED) { stream.scores.take(1).toList() }
                stream.scoreEach(level..level)
                assertEquals(level.toLong(), next.await().single().sequence)
                stalled.await()
            }
            stream.finish()
            proceed.complete(Unit)
            assertEquals(listOf(0L, 7L, 8L, 9L), slow.await().map { it.sequence })
            assertEquals(6, stream.stats.overwritten)
        }
    }

    @Test
    fun `a listener that blocks the thread which calls it starves no collector, earlier or later`() = blocking {
        for (listensFirst in listOf(true, false)) {
            FrameStream.open(mean).use { stream ->
                fun collect() = async(start = UNDISPATCHED) { stream.scores.take(3).toList() }
                val (blocked, proceed) = List(2) { CountDownLatch(1) }
                val earlier = if (listensFirst) null else collect()
                stream.listen(Runnable::run) {
                    blocked.countDown()
                    proceed.await()
                }
                try {
                    stream.scoreEach(0..0)
                    blocked.await()
                    val collector = earlier ?: collect()
                    for (level in 1..3) stream.scoreEach(level..level)
                    val expected = if (listensFirst) 1L..3L else 0L..2L
                    assertEquals(expected.toList(), collector.await().map { it.sequence })
                } finally {
                    proceed.countDown()
                }
            }
        }
    }

    @Test
    fun `events other than scores are counted too when they are overwritten`() = blocking {
        val onlyPicks = mean.copy(thresholds = everything.thresholds, bestEveryMillis = 1000, isLive = false)
        FrameStream.open(onlyPicks).use { stream ->
            repeat(300) {
                stream.submit(grey(50 + it % 2 * 100).withTimestamp(it * SECOND))
                waitUntil("it is scored") { stream.stats.inFlight == 0L }
            }
            stream.finishAt(300 * SECOND)
            val kept = stream.events.toList().filter { it !is Score }
            assertTrue(stream.stats.overwrittenEvents > 0)
            assertEquals(300, kept.size + stream.stats.overwrittenEvents)
            assertEquals(299, (kept.last() as BestFrame).sequence)
        }
    }
}
