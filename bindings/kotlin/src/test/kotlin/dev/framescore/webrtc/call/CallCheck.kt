package dev.framescore.webrtc.call

import dev.framescore.Content
import dev.framescore.MILLI
import dev.framescore.Motion
import dev.framescore.Score
import dev.framescore.Size
import dev.framescore.waitUntil
import java.io.File
import java.util.concurrent.CopyOnWriteArrayList
import kotlin.math.abs

const val HEALTHY_BITRATE = 1_000_000
const val STARVED_BITRATE = 30_000

/** No shorter gap is a freeze, to libwebrtc or to us. A busy machine adds longer ones, which either may count. */
private const val DOUBTFUL_NANOS = 150 * MILLI

/**
 * Stalls and starves a real call whose camera is the clip `args[0]`. Its stages last so many frames and scores, and
 * what the streams found is compared with what really happened, so a busy machine only makes it take longer.
 *
 * Each decoded frame goes to two streams: as I420 to one, and as a stand-in for a texture to the other. Both must find
 * the stalls that libwebrtc counts, have about the rate at which frames arrived, score a starved or shrunken picture
 * lower, and list its sizes.
 */
fun main(args: Array<String>) = duringCall { call ->
    val viewer = Viewer()
    val scores = viewer.streams.mapValues { (_, stream) ->
        CopyOnWriteArrayList<Score>().also { heard -> stream.listen(Runnable::run) { heard += it } }
    }
    call.received.addSink(viewer)
    call.limit(HEALTHY_BITRATE)
    val camera = ClipCamera(File(args[0]), call.source)

    fun watch(frames: Int) {
        val enough = viewer.arrivals.size + frames
        waitUntil("frames come") { viewer.arrivals.size >= enough }
    }

    /** Each stream's mean, once the encoder has settled. */
    fun quality(): Map<String, Double> {
        watch(60)
        val from = System.nanoTime()
        fun latest() = scores.mapValues { (_, heard) -> heard.filter { it.timestampNanos > from } }
        waitUntil("frames are scored") { latest().values.all { it.size >= 10 } }
        return latest().mapValues { (_, heard) -> heard.map { it.quality!! }.average() }
    }

    val healthy = quality()
    val stalls = listOf(1500L, 2500L).map { millis -> camera.stall(millis).also { watch(60) } }
    val statistics = call.statistics()
    val motions = viewer.streams.mapValues { it.value.summary().motion!! }
    val soFar = viewer.arrivals.toList() + System.nanoTime().let { Viewer.Arrival(it, it, ClipCamera.SIZE) }
    for ((kind, motion) in motions) checkMotion(kind, motion, soFar, stalls, statistics)

    call.limit(STARVED_BITRATE)
    val starved = quality()
    call.limit(STARVED_BITRATE, shrunkBy = 2.0)
    waitUntil("the picture shrinks") { viewer.arrivals.last().size != ClipCamera.SIZE }
    val shrunk = quality()
    val lastSize = call.statistics().run { Size(getValue("frameWidth").toInt(), getValue("frameHeight").toInt()) }
    call.received.removeSink(viewer)
    waitUntil("no frame is retained") { viewer.unreleased.get() == 0 }

    val shown = viewer.arrivals.map { it.size }.run { filterIndexed { index, size -> size != getOrNull(index - 1) } }
    for ((kind, stream) in viewer.streams) {
        stream.finish()
        val (good, poor, small) = listOf(healthy, starved, shrunk).map { it.getValue(kind) }
        val sizes = stream.summary().sizes.map { it.size }
        println("$kind: quality %.2f, starved %.2f, also shrunk %.2f; $sizes".format(good, poor, small))
        check(poor < good - 0.02 && small < good - 0.1) { "quality did not fall" }
        check(sizes == shown && sizes.last() == lastSize) { "$shown came, and libwebrtc's last is $lastSize" }
        check(stream.summary().content == Content.CAMERA) { "the call was taken for a screen" }
        with(stream.stats) {
            check(submitted == viewer.arrivals.size.toLong() && failed == 0L) { "${viewer.arrivals.size} came: $this" }
        }
    }
}

/** The time between two frames. Where in the sinks' calls it starts and ends is not known. */
private class Gap(last: Viewer.Arrival, next: Viewer.Arrival) {
    val most = last.from..next.until
    val least = last.until..next.from
}

private fun checkMotion(
    kind: String,
    motion: Motion,
    arrivals: List<Viewer.Arrival>,
    stalls: List<LongRange>,
    statistics: Map<String, Double>,
) {
    val (theirCount, theirSeconds) = listOf("freezeCount", "totalFreezesDuration").map(statistics::getValue)
    val gaps = arrivals.zipWithNext(::Gap)
    val stalled = stalls.map { stall ->
        gaps.filter { it.most.last > stall.first && it.most.first < stall.last }.maxBy { it.most.nanos }
    }
    val (doubtful, brief) = (gaps - stalled.toSet()).map { it.most.nanos }.partition { it >= DOUBTFUL_NANOS }
    println(
        "$kind: stalls of ${stalls.map { it.nanos / MILLI }} ms and ${doubtful.size} other long gaps; " +
            "freezes of ${motion.freezes.map { it.coveredNanos / MILLI }} ms, " +
            "and libwebrtc's %.0f of %.2f s in all; %.1f fps".format(theirCount, theirSeconds, motion.fps),
    )

    for ((stall, gap) in stalls.zip(stalled.map { it.least })) {
        check(gap.nanos > stall.nanos / 2) { "the stall $stall did not reach the viewer" }
        check(motion.freezes.any { it.startNanos <= gap.first && it.endNanos >= gap.last }) { "no freeze covers $gap" }
    }
    check(abs(motion.freezes.size - theirCount) <= doubtful.size) { "libwebrtc counts other freezes" }
    val (frozen, leeway) = motion.frozenNanos / 1e9 to doubtful.sum() / 1e9 + 0.4
    val uncertain = stalled.sumOf { it.most.nanos - it.least.nanos } / 1e9
    check(abs(frozen - theirSeconds) <= leeway + uncertain) { "libwebrtc's freezes are of another length" }

    // The rate leaves freezes out. A calm speaker's faintest pictures may pass for repeats.
    val (slowest, fastest) = listOf(brief + doubtful, brief).map { 1e9 / it.average() }
    check(motion.fps!! in 0.8 * slowest..1.1 * fastest) { "frames came at $slowest to $fastest a second" }
}

private val LongRange.nanos get() = last - first
