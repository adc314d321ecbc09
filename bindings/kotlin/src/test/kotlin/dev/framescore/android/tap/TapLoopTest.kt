package dev.framescore.android.tap

import dev.framescore.Frame
import dev.framescore.FrameStream
import dev.framescore.MILLI
import dev.framescore.Options
import dev.framescore.SECOND
import dev.framescore.Score
import dev.framescore.Size
import dev.framescore.Submitted
import dev.framescore.Timebase
import dev.framescore.android.RecorderTap.Encoder
import dev.framescore.blocking
import dev.framescore.grey
import dev.framescore.mean
import dev.framescore.testing.FakeFrameStream
import kotlinx.coroutines.flow.toList
import java.util.PriorityQueue
import java.util.concurrent.Executor
import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertFalse
import kotlin.test.assertTrue

class TapLoopTest {
    /** A GPU on a virtual clock. Picture number n is n pixels wide and n bright, and a read-back takes 5 ms. */
    private class Rig(
        stream: FrameStream,
        encoder: Encoder = Encoder.MEDIA_CODEC,
        submitter: Executor = Executor { it.run() },
    ) : Tee {
        var now = BOOT
        val encoded = mutableListOf<Pair<Int, Long>>()
        var reads = 0

        private val timers = PriorityQueue<Pair<Long, () -> Unit>>(compareBy { it.first })
        private var picture = 0
        private var read: Pair<Int, Long>? = null
        val loop = TapLoop(this, stream, encoder, submitter, { now }) { delay, work -> timers += now + delay to work }

        val isAsleep get() = timers.isEmpty()

        fun pass(nanos: Long) {
            val end = now + nanos
            while (timers.isNotEmpty() && timers.peek().first <= end) {
                val (at, work) = timers.poll()
                now = maxOf(now, at)
                work()
            }
            now = end
        }

        /** At 100 frames a second. */
        fun show(frames: Int) = repeat(frames) {
            pass(10 * MILLI)
            loop.onFrame()
        }

        override fun latch() = now.also { picture++ }

        override fun drawToEncoder(timestampNanos: Long) {
            encoded += picture to timestampNanos
        }

        override fun startRead() {
            check(read == null) { "the last read-back was overwritten while in use" }
            read = picture to now + 5 * MILLI
            reads++
        }

        override fun isReadDone() = now >= read!!.second

        override fun mapRead(): Frame {
            now = maxOf(now, read!!.second)
            return grey(read!!.first, side = read!!.first)
        }

        override fun endRead() {
            read = null
        }
    }

    private val scored = mutableListOf<Pair<Int, Long>>()
    private val stream = FakeFrameStream(Options(maxFps = 10.0)) { frame ->
        scored += frame.width to frame.timestampNanos!!
        Score(1f)
    }

    @Test
    fun `every frame is encoded, but only the scoring rate is read back, and the last frame is`() = with(Rig(stream)) {
        loop.start()
        show(205)
        pass(SECOND)
        assertEquals((1..205).map { it to (it - 1) * 10 * MILLI }, encoded)
        assertEquals(22, reads)
        assertEquals(205 to BOOT + 2050 * MILLI, scored.last())
        assertTrue(isAsleep)
    }

    @Test
    fun `back-off lowers the rate of read-backs`() = with(Rig(stream)) {
        stream.setMaxFps(2.0)
        loop.start()
        show(195)
        assertEquals(4, reads)
    }

    @Test
    fun `a submit that does not return delays no frame, and the last is read once it does`() {
        val stuck = mutableListOf<Runnable>()
        with(Rig(stream, submitter = { stuck += it })) {
            loop.start()
            show(100)
            assertEquals((0..99).map { it * 10 * MILLI }, encoded.map { it.second })
            assertEquals(1, reads)
            repeat(2) {
                stuck[it].run()
                pass(SECOND)
            }
            assertEquals(listOf(1, 100), scored.map { it.first })
        }
    }

    @Test
    fun `a static screen is recorded at the start, after a pause and at the end, with the pause cut out`() =
        with(Rig(stream)) {
            show(1)
            pass(SECOND)
            assertEquals(emptyList(), encoded)
            loop.start()
            pass(2 * SECOND)
            loop.pause()
            show(100)
            loop.resume()
            pass(3 * SECOND)
            loop.stop()
            assertEquals(listOf(1 to 0L, 101 to 2 * SECOND, 101 to 5 * SECOND), encoded)
            assertEquals(listOf(1, 101), scored.map { it.first })
        }

    @Test
    fun `a MediaRecorder gets capture times, since it cuts its own pauses`() =
        with(Rig(stream, Encoder.MEDIA_RECORDER)) {
            loop.start()
            show(1)
            loop.pause()
            pass(SECOND)
            loop.resume()
            assertEquals(listOf(BOOT + 10 * MILLI, now), encoded.map { it.second })
        }

    @Test
    fun `scores keep the video's times through pauses that wait for a read-back`() {
        lateinit var rig: Rig
        val onTimeline = mutableListOf<Pair<Int, Long>>()
        // The core's rule for Timebase.RECORDING, on the virtual clock.
        val timed = object : FrameStream by stream {
            var cut = 0L

            override fun pause() = run { cut -= rig.now }

            override fun resume() = run { cut += rig.now }

            override fun submit(frame: Frame): Submitted {
                onTimeline += frame.width to frame.timestampNanos!! - cut - (BOOT + 10 * MILLI)
                return Submitted.ACCEPTED
            }
        }
        rig = Rig(timed)
        rig.loop.start()
        repeat(5) {
            rig.show(13)
            rig.loop.pause()
            assertEquals(rig.encoded.last(), onTimeline.last())
            rig.pass(SECOND)
            rig.loop.resume()
        }
        assertEquals(emptyList(), onTimeline - rig.encoded.toSet())
    }

    @Test
    fun `a real stream scores the last frame at the encoder's time for it`() = blocking {
        FrameStream.open(mean.copy(maxFps = 0.01, timebase = Timebase.RECORDING)).use { real ->
            with(Rig(real)) {
                loop.start()
                show(51)
                loop.stop()
            }
            real.finish()
            val last = real.scores.toList().last()
            assertEquals(0.2f, last.quality!!, 1e-5f)
            assertEquals(500 * MILLI, last.timestampNanos)
        }
    }

    @Test
    fun `the recording goes on after the stream closes`() = with(Rig(stream)) {
        loop.start()
        stream.close()
        show(50)
        assertEquals(50 to 1, encoded.size to reads)
        assertFalse(scored.any())
    }

    @Test
    fun `a rotated picture keeps its shape inside the video`() {
        assertEquals(Size(1080, 486), Size(2400, 1080).fitInside(Size(1080, 2400)))
        assertEquals(Size(486, 1080), Size(1080, 2400).fitInside(Size(2400, 1080)))
        assertEquals(Size(720, 1600), Size(1080, 2400).fitInside(Size(720, 1600)))
    }

    private companion object {
        const val BOOT = 1000 * SECOND
    }
}
