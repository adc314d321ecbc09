package dev.framescore

import dev.framescore.testing.FakeFrameStream
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Job
import kotlinx.coroutines.cancel
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.launch
import java.util.concurrent.CountDownLatch
import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertNotEquals
import kotlin.test.assertTrue

class LifetimesTest {
    @Test
    fun `awaitOpen reads the model on another thread`() = blocking {
        var reader = Thread.currentThread()
        val model = Model("a model") { vectorFile("mean.onnx").readBytes().also { reader = Thread.currentThread() } }
        assertEquals(0.2f, FrameScorer.awaitOpen(Options(model)).use { it.score(grey(51)).quality!! }, 1e-5f)
        assertNotEquals(Thread.currentThread(), reader)
    }

    @Test
    fun `what opens after its caller was cancelled is closed`() = blocking {
        val (started, proceed) = CompletableDeferred<Unit>() to CountDownLatch(1)
        val stream = FakeFrameStream { Score(1f) }
        val caller = launch {
            opening {
                started.complete(Unit)
                proceed.await()
                stream
            }
        }
        started.await()
        caller.cancel()
        proceed.countDown()
        caller.join()
        assertTrue(stream.isClosed)
    }

    @Test
    fun `a stream works until its scope ends, and is closed at once if that has ended`() = blocking {
        val scope = CoroutineScope(Job())
        val stream = FrameStream.awaitOpen(mean).closeWith(scope)
        stream.submit(grey(1))
        waitUntil("it is scored") { stream.latest != null }
        scope.cancel()
        assertEquals(1, stream.scores.toList().size)
        assertEquals(emptyList(), FrameStream.awaitOpen(mean).closeWith(scope).scores.toList())
    }
}
