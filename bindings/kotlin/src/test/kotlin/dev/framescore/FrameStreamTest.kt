package dev.framescore

import dev.framescore.internal.Pixels
import dev.framescore.internal.Staging
import kotlinx.coroutines.CoroutineStart.UNDISPATCHED
import kotlinx.coroutines.async
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.flow.single
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.launch
import java.util.concurrent.CompletableFuture
import java.util.concurrent.CountDownLatch
import java.util.concurrent.TimeUnit.MINUTES
import java.util.concurrent.atomic.AtomicLong
import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertFalse
import kotlin.test.assertIs
import kotlin.test.assertNull
import kotlin.test.assertTrue

class FrameStreamTest {
    @Test
    fun `the last frame is scored whatever the cap`() = blocking {
        FrameStream.open(mean.copy(maxFps = 0.001)).use { stream ->
            assertNull(stream.latest)
            for (level in 1..51) stream.submit(grey(level).withTimestamp(level * MILLI))
            stream.finish()
            val last = stream.scores.toList().last()
            assertEquals(50L to 51 * MILLI, last.sequence to last.timestampNanos)
            assertEquals(0.2f, last.quality!!, 1e-5f)
            assertEquals(last, stream.latest)
            assertEquals(51, stream.stats.run { scored + drops.replaced })
        }
    }

    @Test
    fun `every collector gets every score, and cancelling one leaves the stream running`() = blocking {
        FrameStream.open(mean).use { stream ->
            val cancelled = launch(start = UNDISPATCHED) { stream.scores.collect {} }
            val collectors = List(2) { async(start = UNDISPATCHED) { stream.scores.toList() } }
            stream.scoreEach(0..4)
            cancelled.cancelAndJoin()
            stream.scoreEach(5..9)
            stream.finish()
            for (collector in collectors) assertEquals((0L..9L).toList(), collector.await().map { it.sequence })
        }
    }

    @Test
    fun `scores wait for the next collector, and those overwritten are counted`() = blocking {
        FrameStream.open(mean.copy(resultCapacity = 3)).use { stream ->
            stream.scoreEach(0..9)
            stream.finish()
            assertEquals(7, stream.stats.overwritten)
            assertEquals(7, stream.scores.first().sequence)
            assertEquals(listOf(8L, 9L), stream.scores.toList().map { it.sequence })
        }
    }

    @Test
    fun `what nobody collected is still there after close, and a flood of scores pushes out no failure`() = blocking {
        val stream = FrameStream.open(Options(testModel("nan-when-bright"), resultCapacity = 2))
        stream.use { it.scoreEach(listOf(255) + (0..9)) }
        assertEquals(listOf(9L, 10L), stream.scores.toList().map { it.sequence })
        assertEquals(0, stream.failures.single().sequence)
        assertEquals(emptyList(), stream.scores.toList())
    }

    @Test
    fun `a collector that is cancelled while it waits leaves no thread, and the next gets what follows`() = blocking {
        FrameStream.open(mean).use { stream ->
            val before = eventThreads()
            val collector = launch(start = UNDISPATCHED) { stream.scores.collect {} }
            val waiter = (eventThreads() - before.toSet()).single()
            collector.cancelAndJoin()
            waitUntil("its thread has ended") { !waiter.isAlive }
            stream.scoreEach(0..0)
            assertEquals(0, stream.scores.first().sequence)
        }
    }

    @Test
    fun `offered frames are demanded at the rate cap, and the rest count as dropped`() {
        FrameStream.open(mean.copy(maxFps = 0.001)).use { stream ->
            assertNull(stream.demand())
            stream.offer(0, Size(32, 32))
            assertEquals(0, stream.demand())
            stream.submit(grey(1).withTimestamp(0))
            for (time in 1L..3L) stream.offer(time, Size(32, 32))
            assertTrue(stream.demand()!! in 1..1000 * SECOND)
            stream.finish()
            assertEquals(listOf(4L, 1L, 3L), stream.stats.run { listOf(submitted, scored, drops.rateCap) })
        }
    }

    @Test
    fun `submit says why a frame was dropped`() {
        FrameStream.open(mean.copy(admission = Admission.DROP_NEW, maxFps = 0.001)).use { stream ->
            assertEquals(Submitted.ACCEPTED, stream.submit(grey(1)))
            assertEquals(Submitted.DROPPED_RATE_CAP, stream.submit(grey(2)))
            stream.pause()
            assertEquals(Submitted.DROPPED_PAUSED, stream.submit(grey(3)))
            assertEquals(DropCounts(rateCap = 1, paused = 1), stream.stats.drops)
        }
        FrameStream.open(Options(testModel("slow-when-bright"), admission = Admission.DROP_NEW)).use { stream ->
            assertEquals(Submitted.DROPPED_BUSY, List(3) { stream.submit(grey(255)) }.last { it != Submitted.ACCEPTED })
        }
    }

    @Test
    fun `a frame that meets another in the reused buffer is dropped and counted, not kept waiting`() {
        val (copying, proceed) = List(2) { CountDownLatch(1) }
        val gated = object : Pixels {
            override val needsCopy = true

            override fun lend(staging: Staging): Pixels.Memory {
                copying.countDown()
                proceed.await()
                return grey(1).pixels.lend(staging)
            }
        }
        FrameStream.open(mean).use { stream ->
            val first = CompletableFuture.supplyAsync { stream.submit(Frame(gated, 32, 32)) }
            copying.await()
            val second = stream.submit(Frame.nv21(2, 2, ByteArray(6)))
            proceed.countDown()
            assertEquals(Submitted.ACCEPTED to Submitted.DROPPED_OVERLAP, first.get() to second)
            assertEquals(listOf(2L, 1L, 1L), stream.stats.run { listOf(submitted, dropped, drops.overlap) })
        }
    }

    @Test
    fun `heat and battery saver lower the rate`() {
        FrameStream.open(mean).use { stream ->
            stream.setMaxFps(20.0)
            stream.setDeviceState(Thermal.SERIOUS, isLowPower = true)
            assertEquals(20.0 to 4.0, stream.stats.run { maxFps to effectiveFps })
            assertEquals(Thermal.SERIOUS to true, stream.stats.run { thermal to isLowPower })
            assertFailsWith<InvalidArgumentException> { stream.setMaxFps(0.0) }
        }
    }

    @Test
    fun `a failed frame is reported apart, and the stream goes on`() = blocking {
        FrameStream.open(Options(testModel("nan-when-bright"))).use { stream ->
            stream.scoreEach(listOf(255, 0))
            stream.finish()
            assertIs<InferenceException>(stream.failures.single().error)
            assertEquals(1, stream.scores.single().sequence)
        }
    }

    @Test
    fun `dense values are gone once newer frames have overwritten them`() = blocking {
        FrameStream.open(Options(testModel("depth"))).use { stream ->
            stream.scoreEach(0..0)
            val oldest = stream.scores.first()
            val values = FloatArray(stream.info.valueCount)
            assertTrue(stream.readValues(oldest, values))
            stream.scoreEach(1..4)
            assertFalse(stream.readValues(oldest, values))
        }
    }

    @Test
    fun `a listener gets the scores in order and then the end`() {
        val heard = CompletableFuture<List<Long>>()
        val listener = object : FrameStream.Listener {
            val sequences = mutableListOf<Long>()

            override fun onScore(score: Score) {
                sequences += score.sequence
            }

            override fun onEnd() {
                heard.complete(sequences)
            }
        }
        FrameStream.open(mean).use { stream ->
            stream.listen(heard.defaultExecutor(), listener)
            stream.scoreEach(0..2)
        }
        assertEquals(listOf(0L, 1L, 2L), heard.get(2, MINUTES))
    }

    @Test
    fun `a closed stream refuses frames, and keeps its last score and counts`() {
        val stream = FrameStream.open(mean)
        stream.scoreEach(51..51)
        repeat(2) { stream.close() }
        stream.finish()
        assertFailsWith<ClosedException> { stream.submit(grey(0)) }
        assertFailsWith<ClosedException> { stream.submit(Frame.nv21(2, 2, ByteArray(6))) }
        assertEquals(0.2f, stream.latest!!.quality!!, 1e-5f)
        assertFalse(stream.readValues(stream.latest!!, FloatArray(1)))
        assertEquals(1L to 1L, stream.stats.run { submitted to scored })
    }

    @Test
    fun `closing while other threads submit ends each with a ClosedException and loses no count`() {
        val frames =
            listOf(grey(1, side = 512), Frame.nv21(512, 512, ByteArray(512 * 768)), Frame.nv21(2, 2, ByteArray(6)))
        repeat(30) {
            val stream = FrameStream.open(mean)
            val returned = AtomicLong()
            val ends = frames.map { frame ->
                CompletableFuture.supplyAsync({
                    assertFailsWith<ClosedException> {
                        while (true) {
                            stream.submit(frame)
                            returned.incrementAndGet()
                            Thread.yield()
                        }
                    }
                }, { Thread(it).start() })
            }
            waitUntil("frames are flowing") { returned.get() > 20 }
            stream.close()
            ends.forEach { it.get(2, MINUTES) }
            with(stream.stats) {
                assertEquals(returned.get(), submitted)
                assertEquals(submitted to 0L, scored + dropped to inFlight)
            }
        }
    }

    @Test
    fun `a stream that is never closed is collected, which completes its flows`() {
        val ended = CompletableFuture<Unit>()
        fun forget() = FrameStream.open(mean).scores
        val scores = forget()
        Thread { ended.complete(blocking { scores.collect {} }) }.start()
        waitUntil("the flow completes") {
            System.gc()
            ended.isDone
        }
    }
}
