package dev.framescore.sample

import android.os.Debug
import dev.framescore.Accelerator
import dev.framescore.Engine
import dev.framescore.Frame
import dev.framescore.FrameScorer
import dev.framescore.FrameStream
import dev.framescore.Options
import dev.framescore.PixelFormat
import dev.framescore.Plane
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.merge
import kotlinx.coroutines.flow.produceIn
import java.nio.ByteBuffer
import java.util.Locale
import kotlin.random.Random
import kotlin.system.measureNanoTime

/** Measures the default model on this device, with [count] frames for each figure. */
class Benchmark(private val count: Int = 200) {
    /** A kind of frame, in eight different buffers that together outgrow the cache. */
    private class Source(val name: String, bytes: Int, private val wrap: (ByteBuffer) -> Frame) {
        private val buffers = List(8) { ByteBuffer.allocateDirect(bytes).put(bands(it, bytes)).apply { flip() } }
        private val spare = ByteBuffer.allocateDirect(bytes)

        fun frame(index: Int) = wrap(buffers[index % 8])

        /** Copies a buffer other than the one just read. */
        fun copy(index: Int) {
            spare.clear()
            spare.put(buffers[(index + 4) % 8].duplicate())
        }
    }

    /** The lines of a Markdown table, as they are measured. Collecting blocks, and stops soon after a cancellation. */
    val table = flow {
        suspend fun row(what: String, figure: String) = emit("| $what | $figure |")
        row("what", "measured")
        emit("|---|---|")

        val opening = System.nanoTime()
        val (info, engine) = FrameScorer.open().use {
            row("open", millis(System.nanoTime() - opening))
            it.info to it.stats.engine
        }
        row("engine and model", "$engine ${info.runtimeVersion}, model ${info.modelVersion}")

        measure(screen(), "CPU", Options(), ::row)
        val camera = camera()
        measure(camera, "CPU", Options(), ::row)
        if (engine == Engine.BUILTIN) return@flow
        measure(camera, "built-in engine", Options(engine = Engine.BUILTIN), ::row)
        for (accelerator in listOf(Accelerator.XNNPACK, Accelerator.NNAPI)) {
            measure(camera, accelerator.name, Options(accelerator = accelerator), ::row)
        }
    }

    /** Each frame is scored before the next is submitted, so none is dropped. */
    private suspend fun measure(source: Source, way: String, options: Options, row: suspend (String, String) -> Unit) {
        val name = "${source.name}, $way"
        val heapBefore = Debug.getNativeHeapAllocatedSize()
        FrameStream.open(options).use { stream ->
            if (stream.provider.active != stream.provider.requested) return row(name, "not available")
            val (submits, copies) = LongArray(count) to LongArray(count)
            var heapWarm = 0L
            coroutineScope {
                val outcomes = merge(stream.scores, stream.failures).produceIn(this)
                // The first fifth warms up, and is measured again.
                repeat(count / 5 + count) { index ->
                    if (index == count / 5) heapWarm = Debug.getNativeHeapAllocatedSize()
                    submits[index % count] = measureNanoTime { stream.submit(source.frame(index)) }
                    outcomes.receive()
                    copies[index % count] = measureNanoTime { source.copy(index) }
                }
                outcomes.cancel()
            }
            val heap = Debug.getNativeHeapAllocatedSize()
            val stats = stream.stats
            check(stats.inferences == stats.submitted) { "the model did not run on every frame: $stats" }
            val (submit, copy) = listOf(submits, copies).map { it.sorted()[count / 2] }
            row("$name: submit, median", "${millis(submit)}, ${decimal(submit.toDouble() / copy)}× a copy of the frame")
            row("$name: inference, median and 90%", stats.inference.run { "${millis(p50Nanos)}, ${millis(p90Nanos)}" })
            row("$name: native heap", "${mebibytes(heap - heapBefore)}, ${mebibytes(heap - heapWarm)} of it since warm")
        }
    }

    private fun screen() = Source("1080×2400 RGBA", 4 * 1080 * 2400) { Frame.of(PixelFormat.RGBA, 1080, 2400, it) }

    /** As most cameras lay out `YUV_420_888`: three planes, of which two are interleaved. */
    private fun camera(): Source {
        val luma = 1920 * 1080
        return Source("1920×1080 YUV", luma * 3 / 2) { buffer ->
            fun plane(start: Int, step: Int) = Plane(buffer.duplicate().apply { position(start) }, 1920, step)
            Frame.of(PixelFormat.I420, 1920, 1080, listOf(plane(0, 1), plane(luma + 1, 2), plane(luma, 2)))
        }
    }
}

/** Bands of fine detail between black ones. */
private fun bands(seed: Int, size: Int) = ByteArray(size).also { bytes ->
    val (random, band) = Random(seed) to size / 60
    for (start in 0 until size step 2 * band) random.nextBytes(bytes, start, start + band)
}

private fun decimal(value: Double) = "%.2f".format(Locale.ROOT, value)

private fun millis(nanos: Long) = "${decimal(nanos / 1e6)} ms"

private fun mebibytes(bytes: Long) = "${decimal(bytes / 1_048_576.0)} MiB"
