package dev.framescore.bench

import dev.framescore.Frame
import dev.framescore.FrameStream
import dev.framescore.Options
import dev.framescore.PixelFormat
import dev.framescore.Size
import dev.framescore.eventThreads
import dev.framescore.mean
import dev.framescore.waitUntil
import java.io.File
import java.lang.ProcessBuilder.Redirect.INHERIT
import java.nio.ByteBuffer
import java.util.concurrent.Semaphore
import java.util.concurrent.TimeUnit.MINUTES
import kotlin.math.abs
import kotlin.random.Random
import kotlin.system.exitProcess
import kotlin.system.measureNanoTime

private const val WIDTH = 1080
private const val HEIGHT = 2400
private const val FRAME_BYTES = 4 * WIDTH * HEIGHT

/**
 * - `all PEER` measures everything, on eight different 1080×2400 RGBA frames. PEER is bench/src/bin/submit.rs, built.
 * - `quick` is a short run without timings.
 *
 * The heap is fixed and pre-touched, and no collection is ever forced.
 */
fun main(args: Array<String>) {
    if (!File("/proc/self/status").exists()) return println("skipped: the memory figures need Linux's /proc")

    val table = Table("from Kotlin")
    val isQuick = args[0] == "quick"
    val buffers = List(if (isQuick) 2 else 8) { ByteBuffer.allocateDirect(FRAME_BYTES).put(picture(it)).flip() }
    if (isQuick) {
        soak(table, buffers, frames = 20_000)
        cycles(table, count = 30)
    } else {
        soak(table, buffers, frames = 100_000)
        costs(table, buffers, peer = args[1])
        cycles(table, count = 200)
    }
    exitProcess(if (table.passed) 0 else 1)
}

/** Bands of flat colour between bands of fine detail, as on a screen. */
private fun picture(seed: Int): ByteArray {
    val random = Random(seed)
    val bytes = ByteArray(FRAME_BYTES)
    val band = FRAME_BYTES / 60
    for (start in bytes.indices step band) {
        if (random.nextBoolean()) {
            random.nextBytes(bytes, start, start + band)
        } else {
            bytes.fill(
                random.nextInt().toByte(),
                start,
                start + band,
            )
        }
    }
    return bytes
}

/** Submits frames in turn and waits for each score. */
private class Feeder(options: Options, private val buffers: List<ByteBuffer>) : AutoCloseable {
    private val stream = FrameStream.open(options)
    private val scored = Semaphore(0)
    private var sent = 0L

    init {
        stream.listen(Runnable::run) { scored.release() }
    }

    /** Returns the microseconds that making and submitting the frame took. */
    fun feed(): Double {
        val buffer = buffers[(sent++ % buffers.size).toInt()]
        val took = measureNanoTime { stream.submit(Frame.of(PixelFormat.RGBA, WIDTH, HEIGHT, buffer)) }
        check(scored.tryAcquire(2, MINUTES)) { "frame $sent was not scored" }
        return took / 1e3
    }

    override fun close() {
        stream.close()
        check(stream.stats.inferences == sent) { "$sent frames led to ${stream.stats.inferences} inferences" }
    }
}

/** With a tiny model, so that every frame is inferred in a bearable time. What crosses to Kotlin is the same. */
private fun soak(table: Table, buffers: List<ByteBuffer>, frames: Int) = Feeder(mean, buffers).use { feeder ->
    fun gauges() = Triple(residentMiB(), threadCount(), allocatedBytes())
    gauges() // they load classes of their own
    repeat(20_000) { feeder.feed() }
    val (resident, threads, allocated) = gauges()
    var (peak, threadChange) = resident to 0L
    repeat(10) {
        repeat(frames / 10) { feeder.feed() }
        peak = maxOf(peak, residentMiB())
        threadChange = maxOf(threadChange, abs(threadCount() - threads))
    }
    val garbage = (allocatedBytes() - allocated) / frames
    table.growth("%,d frames, tiny model".with(frames), peak - resident, threadChange)
    table.garbage("garbage per frame, tiny model", garbage)
}

private fun costs(table: Table, buffers: List<ByteBuffer>, peer: String) = Feeder(Options(), buffers).use { feeder ->
    repeat(200) { feeder.feed() }
    val allocated = allocatedBytes()
    repeat(1000) { feeder.feed() }
    table.garbage("garbage per frame, default model", (allocatedBytes() - allocated) / 1000)
    val (own, rust) = besideRust(feeder, buffers.size, peer)
    val measured = "%.2f× (%.0f and %.0f µs)".with(own / rust, own, rust)
    table.row("`submit` against Rust's", measured, "50 µs more", own - rust <= 50)
    val call = callCost(feeder, buffers[0])
    table.row("`submit` while paused", "%.1f µs".with(call), "50 µs", call <= 50)
}

/**
 * The median `submit` from Kotlin, and from Rust in the [peer]. They take turns frame by frame, on the same pictures,
 * so that a slow spell of the machine falls on both.
 */
private fun besideRust(feeder: Feeder, pictures: Int, peer: String): Pair<Double, Double> {
    val rust = ProcessBuilder(peer).redirectError(INHERIT).start()
    val replies = rust.inputStream.bufferedReader()
    val times = rust.outputStream.use { turns ->
        repeat(pictures) { turns.write(picture(it)) }
        List(2200) {
            turns.write(0)
            turns.flush()
            val reply = checkNotNull(replies.readLine()) { "the Rust peer has stopped" }
            feeder.feed() to reply.toDouble() / 1e3
        }
    }
    check(rust.waitFor() == 0) { "the Rust peer failed" }
    return times.drop(200).unzip().run { first.median() to second.median() }
}

/** Each call follows an inference, as a real one does, so that its code has left the cache. */
private fun callCost(feeder: Feeder, buffer: ByteBuffer) = FrameStream.open(mean).use { paused ->
    paused.pause()
    List(1000) {
        feeder.feed()
        measureNanoTime { paused.submit(Frame.of(PixelFormat.RGBA, WIDTH, HEIGHT, buffer)) } / 1e3
    }.median()
}

private fun List<Double>.median() = sorted()[size / 2]

/** Each cycle uses the default model, thumbnails and a heap array, so that every native buffer comes and goes. */
private fun cycles(table: Table, count: Int) {
    val bytes = picture(0)
    fun cycle() {
        val stream = FrameStream.open(Options(thumbnails = Size(160, 160)))
        stream.use {
            stream.submit(Frame.of(PixelFormat.RGBA, WIDTH, HEIGHT, bytes))
            stream.finish()
        }
        check(stream.stats.inferences == 1L) { "the frame was not inferred" }
        waitUntil("the waiting thread has gone") { eventThreads().isEmpty() }
    }

    // A thread leaves the system's count a moment after it leaves Java's.
    fun settledThreads() = List(20) { threadCount().also { Thread.sleep(5) } }.min()

    repeat(10) { cycle() }
    val (resident, threads) = residentMiB() to settledThreads()
    val peak = List(count) { cycle().let { residentMiB() } }.max()
    table.growth("$count opens and closes", peak - resident, abs(settledThreads() - threads))
}
