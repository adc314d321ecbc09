package dev.framescore

import kotlinx.coroutines.flow.toList
import java.util.concurrent.CompletableFuture
import java.util.concurrent.TimeUnit.MINUTES
import kotlin.math.sin
import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertNull
import kotlin.test.assertTrue

class MotionTest {
    private val watching = mean.copy(motion = MotionOptions(), isLive = false, content = Content.SCREEN)

    /** At 25 frames a second: a pan that freezes from 2 s to 3 s and jumps on, then from 5 s to 8 s rests. */
    private val clip = List(200) { index ->
        { pan(if (index in 50..74) 50 else minOf(index, 125)).withTimestamp(index * STEP) }
    }

    private fun assertFreezeAndRest(summary: Summary, events: List<MotionEvent>) = with(summary.motion!!) {
        assertEquals(25.0, fps!!, 1.0)
        assertNear(2 * SECOND to 3 * SECOND, freezes.single())
        assertNear(5 * SECOND to 8 * SECOND, idle.single())
        assertEquals(freezes.single().coveredNanos, frozenNanos)
        val freeze = events.single { it.kind == MotionEvent.Kind.FREEZE }
        assertEquals(freezes.single(), Interval(Interval.Kind.FREEZE, freeze.startNanos, freeze.endNanos))
        assertEquals(25.0, events.first { it.kind == MotionEvent.Kind.RATE }.fps!!, 1.0)
        assertTrue(events.any { it.kind == MotionEvent.Kind.IDLE_STARTED })
    }

    private fun assertNear(expected: Pair<Long, Long>, stretch: Interval) {
        assertEquals(expected.first.toDouble(), stretch.startNanos.toDouble(), 2.0 * STEP)
        assertEquals(expected.second.toDouble(), stretch.endNanos.toDouble(), 2.0 * STEP)
    }

    @Test
    fun `a scorer finds a freeze and a rest in frames that it mostly only sees`() {
        val scorer = FrameScorer.open(watching)
        scorer.use {
            clip.forEachIndexed { index, frame -> if (index % 50 == 0) scorer.score(frame()) else scorer.see(frame()) }
            scorer.endAt(8 * SECOND)
        }
        assertFreezeAndRest(scorer.summary(), scorer.takeMotion())
        assertEquals(4L to emptyList(), scorer.stats.scored to scorer.takeMotion())
    }

    @Test
    fun `a stream capped far below its source finds them too, and tells a Java listener`() {
        val heard = CompletableFuture<List<MotionEvent>>()
        val listener = object : FrameStream.Listener {
            val events = mutableListOf<MotionEvent>()

            override fun onScore(score: Score) {}

            override fun onMotion(event: MotionEvent) = events.plusAssign(event)

            override fun onEnd() {
                heard.complete(events)
            }
        }
        FrameStream.open(watching.copy(maxFps = 0.01)).use { stream ->
            stream.listen(Runnable::run, listener)
            clip.forEach { stream.submit(it()) }
            stream.finishAt(8 * SECOND)
            assertFreezeAndRest(stream.summary(), heard.get(2, MINUTES))
        }
    }

    @Test
    fun `reduced frames are enough, and the sizes reported are the whole frames'`() = blocking {
        FrameStream.open(watching).use { stream ->
            clip.forEachIndexed { index, frame ->
                stream.offer(frame(), if (index < 10) Size(1280, 720) else Size(1920, 1080))
            }
            assertFailsWith<InvalidFrameException> { stream.offer(grey(0).withTimestamp(0), Size(64, 64)) }
            stream.finishAt(8 * SECOND)
            val events = stream.motion.toList()
            assertFreezeAndRest(stream.summary(), events)
            assertEquals(Size(1920, 1080), events.single { it.kind == MotionEvent.Kind.RESIZED }.size)
        }
    }

    @Test
    fun `a picture that stops for good is a frozen camera or a resting screen, as the option says`() {
        fun judged(content: Content) = FrameScorer.open(Options.Builder(watching).content(content).build()).use {
            clip.drop(75).forEach { frame -> it.score(frame()) }
            it.endAt(8 * SECOND)
            it.summary()
        }
        val (camera, screen) = judged(Content.CAMERA) to judged(Content.SCREEN)
        assertEquals(Content.CAMERA to Content.SCREEN, camera.content to screen.content)
        assertNear(5 * SECOND to 8 * SECOND, camera.motion!!.freezes.single())
        assertNear(5 * SECOND to 8 * SECOND, screen.motion!!.idle.single())
        assertEquals(emptyList(), camera.motion.idle + screen.motion.freezes)
    }

    @Test
    fun `a camera's freeze is told of within a second of its start, and again at its end`() {
        FrameScorer.open(watching.copy(content = Content.CAMERA)).use { scorer ->
            fun freezes() = scorer.takeMotion().filter { it.kind.name.startsWith("freeze") }
            clip.subList(75, 150).forEach { scorer.score(it()) }
            val started = freezes().single()
            assertEquals(MotionEvent.Kind.FREEZE_STARTED to 5 * SECOND, started.kind to started.startNanos)
            clip.drop(150).forEach { scorer.score(it()) }
            scorer.endAt(8 * SECOND)
            assertEquals(listOf(MotionEvent(MotionEvent.Kind.FREEZE, 5 * SECOND, 8 * SECOND)), freezes())
        }
    }

    @Test
    fun `motion is off unless asked for, and its options reach the core`() {
        fun motion(options: Options) = FrameScorer.open(options).use { scorer ->
            clip.take(100).forEach { scorer.score(it()) }
            scorer.summary().motion
        }
        assertNull(motion(mean))
        assertEquals(emptyList(), motion(mean.copy(motion = MotionOptions(minFreezeMillis = 1500)))!!.freezes)
        assertNull(motion(watching.copy(ignore = listOf(Region(0f, 0f, 1f, 0.7f))))!!.fps)
        assertFailsWith<InvalidArgumentException> { FrameScorer.open(mean.copy(motion = MotionOptions(2f))) }
    }
}

private const val STEP = 40 * MILLI

private val scene = List(180) { y ->
    ByteArray(4 * 600) { index ->
        val x = index / 4
        (128 + 50 * sin(x / 23.0 + y / 17.0) + 40 * sin(x / 61.0 - y / 29.0) + 20 * sin(x / 7.0)).toInt().toByte()
    }
}

/** The scene slides across the top 60% of the picture. */
private fun pan(position: Int): Frame {
    val rgba = ByteArray(4 * 320 * 180)
    for (y in 0 until 180) {
        val left = if (y < 108) 2 * position else 0
        scene[y].copyInto(rgba, 4 * 320 * y, 4 * left, 4 * (left + 320))
    }
    return Frame.of(PixelFormat.RGBA, 320, 180, rgba.direct())
}
