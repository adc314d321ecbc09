package dev.framescore.webrtc.call

import dev.framescore.bench.Table
import dev.framescore.bench.anonymousMiB
import dev.framescore.bench.threadCount
import dev.framescore.bench.with
import java.io.File
import kotlin.math.abs

private const val WARM_UP_MINUTES = 2
private const val MINUTES = 10

/**
 * The anonymous memory of a process with the JVM's fixed heap, both ends of a libwebrtc call, and two streams: one gets
 * each decoded frame as I420, and the other as a stand-in for a texture. Its camera is the clip `args[0]`.
 */
fun main(args: Array<String>) = duringCall { call ->
    val viewer = Viewer()
    for (stream in viewer.streams.values) stream.listen(Runnable::run) {}
    call.received.addSink(viewer)
    val camera = ClipCamera(File(args[0]), call.source)

    /** Healthy, stalled, starved and shrunk in turn. Returns the most memory held, read every second. */
    fun minute(): Double {
        fun watch(seconds: Int) = List(seconds) { Thread.sleep(1000).run { anonymousMiB() } }
        viewer.arrivals.clear()
        call.limit(HEALTHY_BITRATE)
        val healthy = watch(38)
        camera.stall(2000)
        call.limit(STARVED_BITRATE)
        val starved = watch(10)
        call.limit(STARVED_BITRATE, shrunkBy = 2.0)
        val peak = (healthy + starved + watch(10)).max()
        check(viewer.arrivals.isNotEmpty()) { "the call has broken off" }
        return peak.also { System.err.println("a minute's peak: %.1f MiB".format(it)) }
    }

    val warm = List(WARM_UP_MINUTES) { minute() }.max()
    val threads = threadCount()
    val peak = List(MINUTES - WARM_UP_MINUTES) { minute() }.max()

    val table = Table("a call of $MINUTES minutes")
    val stats = viewer.streams.values.map { it.stats }
    table.row("frames scored", "%,d of %,d".with(stats.sumOf { it.scored }, stats.sumOf { it.submitted }))
    table.row("peak in the first $WARM_UP_MINUTES minutes", "%.1f MiB".with(warm))
    table.growth("growth of that peak", peak - warm, abs(threadCount() - threads))
    check(table.passed) { "the call's memory is not flat" }
}
