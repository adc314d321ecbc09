package dev.framescore

import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith

class EngineTest {
    @Test
    fun `either engine gives the score, and the statistics say which ran`() {
        val (usual, builtin) = listOf(null, Engine.BUILTIN).map { engine ->
            FrameScorer.open(Options(engine = engine)).use { it.score(screen).quality!! to it.stats }
        }
        assertEquals(listOf(Engine.ONNX_RUNTIME, Engine.BUILTIN), listOf(usual.second.engine, builtin.second.engine))
        assertEquals(usual.first, builtin.first, 1e-3f)
    }

    @Test
    fun `the built-in engine refuses an own model`() {
        val error = assertFailsWith<InvalidArgumentException> { FrameScorer.open(mean.copy(engine = Engine.BUILTIN)) }
        assertContains(error.message!!, "only the default model")
    }
}
