package dev.framescore

import kotlinx.coroutines.flow.single
import java.nio.ByteBuffer
import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertTrue

class VectorsTest {
    @Test
    fun `the vectors cover every pixel format`() {
        val names = Vector.all.map { it.name.uppercase() }
        assertEquals(emptyList(), PixelFormat.entries.filter { it.name.replace("_", "") !in names })
    }

    @Test
    fun `a scorer gives what Rust gives, from direct and from heap buffers`() {
        for (vector in Vector.all) {
            FrameScorer.open(vector.options).use { scorer ->
                for (wrap in listOf<
                    (
                        ByteArray,
                    ) -> ByteBuffer,
                    >({ it.direct() }, { ByteBuffer.wrap(it).asReadOnlyBuffer() })) {
                    scorer.restart()
                    val values = FloatArray(scorer.info.valueCount)
                    vector.assertMatches(scorer.score(vector.frame(wrap), values), values.asList())
                }
            }
        }
    }

    @Test
    fun `a stream gives what Rust gives`() = blocking {
        for (vector in Vector.all) {
            FrameStream.open(vector.options).use { stream ->
                stream.submit(vector.frame { it.direct() })
                stream.finish()
                val score = stream.scores.single()
                val values = FloatArray(stream.info.valueCount)
                assertTrue(stream.readValues(score, values))
                vector.assertMatches(score, values.asList())
            }
        }
    }

    @Test
    fun `one buffer gives what separate planes give, with all geometry`() {
        for (vector in listOf("crop", "region", "Nv12", "Pq").map(Vector::named)) {
            val planar = vector.frame { ByteBuffer.wrap(it) }
            val planes = vector.planes { ByteBuffer.wrap(it) }
            // Short last rows are filled up, since the next plane follows.
            val bytes = planes.map {
                it.buffer.array().copyOf((it.buffer.limit() + it.rowStride - 1) / it.rowStride * it.rowStride)
            }
            val format = mapOf("Nv12" to PixelFormat.NV12, "Pq" to PixelFormat.P010)[vector.name] ?: PixelFormat.BGRA
            val frame = Frame.of(
                format,
                vector.width,
                vector.height,
                bytes.reduce { a, b ->
                    a + b
                },
                planes[0].rowStride,
            )
                .withColorSpace(planar.colorSpace).withCrop(planar.crop).withRegion(planar.region)
                .withRotation(planar.rotationDegrees)
            FrameScorer.open().use { vector.assertMatches(it.score(frame)) }
        }
    }
}
