package dev.framescore

import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertNotEquals

/** `VectorsTest` checks the numbers. */
class AreasTest {
    private val tiles = Tiles(4, List(8) { Areas(glare = it / 10f) })

    @Test
    fun `a tile is found by its column and row, and knows its place`() {
        assertEquals(2, tiles.rows)
        assertEquals(Areas(glare = 0.7f), tiles[3, 1])
        assertEquals(Region(0.75f, 0.5f, 0.25f, 0.5f), tiles.region(3, 1))
        assertFailsWith<IndexOutOfBoundsException> { tiles[4, 0] }
        assertFailsWith<IllegalArgumentException> { Tiles(3, tiles.areas) }
    }

    @Test
    fun `results compare and print by their properties`() {
        fun score(soft: Float) = Score(0.5f, areas = Areas(soft), tiles = Tiles(4, tiles.areas))
        assertEquals(setOf(score(0.2f)), setOf(score(0.2f), score(0.2f)))
        assertNotEquals(score(0.2f), score(0.3f))
        assertEquals("Areas(soft=0.2, glare=0.0, broken=0.0)", Areas(0.2f).toString())
    }

    @Test
    fun `an own model refuses a display and tiles`() {
        val own = Options.Builder().model(Model.fromFile(vectorFile("mean.onnx"))).build()
        val refused = mapOf(
            "display" to Options.Builder(own).display(Size(1920, 1080)).build(),
            "tiles" to Options.Builder(own).tiles(true).build(),
        )
        for ((name, options) in refused) {
            val error = assertFailsWith<InvalidArgumentException> { FrameScorer.open(options) }
            assertContains(error.message.orEmpty(), "`$name` belongs to the default model")
        }
    }
}
