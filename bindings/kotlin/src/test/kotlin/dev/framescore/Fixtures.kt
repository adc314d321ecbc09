package dev.framescore

import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withTimeout
import java.io.File
import java.nio.ByteBuffer

/** Only so that a hang fails rather than blocks. Nothing is judged by how long it took. */
private const val PATIENCE_MILLIS = 120_000L

const val MILLI = 1_000_000L
const val SECOND = 1_000 * MILLI

val repository = File(System.getProperty("framescore.repository"))

/** A file that `cargo xtask vectors` wrote. */
fun vectorFile(name: String) = File(repository, "target/vectors/$name")

fun testModel(name: String) = Model.fromFile(vectorFile("$name.onnx"))

/** A model whose quality is its input's mean, from 0 to 1. */
val mean get() = Options(testModel("mean"))

/** A model whose values are the mean red, green and blue, from 0 to 255. */
val channelMeans
    get() = Options(testModel("unpacked-channel-means"), ModelSettings(mean = listOf(0f), std = listOf(1 / 255f)))

fun ByteArray.direct(): ByteBuffer = ByteBuffer.allocateDirect(size).put(this).flip()

fun grey(level: Int, side: Int = 32) =
    Frame.of(PixelFormat.GRAY, side, side, ByteArray(side * side) { level.toByte() }.direct())

/** A detailed screen, from the test vectors. */
val screen: Frame get() = Vector.named("Rgba").frame { it.direct() }

fun FrameStream.scoreEach(levels: Iterable<Int>) = levels.forEach { level ->
    submit(grey(level))
    waitUntil("it is scored") { stats.inFlight == 0L }
}

fun eventThreads() = Thread.getAllStackTraces().keys.filter { it.name == "framescore-events" }

fun <T> blocking(block: suspend CoroutineScope.() -> T): T = runBlocking { withTimeout(PATIENCE_MILLIS, block) }

fun waitUntil(what: String, done: () -> Boolean) {
    val deadline = System.nanoTime() + PATIENCE_MILLIS * MILLI
    while (!done()) {
        check(System.nanoTime() < deadline) { "gave up waiting until $what" }
        Thread.sleep(1)
    }
}
