package dev.framescore.sample

import android.app.AlertDialog
import android.content.Context
import android.media.MediaCodec
import android.media.MediaExtractor
import android.media.MediaFormat
import android.media.MediaMuxer
import android.net.Uri
import android.widget.Toast
import dev.framescore.Interval
import java.nio.ByteBuffer
import kotlin.concurrent.thread

/** Lets the user choose among a recording's [idle] stretches, and saves a copy without them. */
fun offerTrimming(context: Context, video: Uri, idle: List<Interval>) {
    val names = idle.map { "${seconds(it.startNanos)} to ${seconds(it.endNanos)}" }.toTypedArray()
    val chosen = BooleanArray(idle.size) { true }
    AlertDialog.Builder(context)
        .setTitle("Trim where nothing happens")
        .setMultiChoiceItems(names, chosen) { _, index, isChecked -> chosen[index] = isChecked }
        .setNegativeButton("Cancel", null)
        .setPositiveButton("Save a copy") { _, _ ->
            val app = context.applicationContext
            thread {
                val message = runCatching { saveTrimmed(app, video, idle.filterIndexed { index, _ -> chosen[index] }) }
                    .fold({ "The trimmed copy is in Movies" }, { "Trimming failed: ${it.message}" })
                app.mainExecutor.execute { Toast.makeText(app, message, Toast.LENGTH_LONG).show() }
            }
        }
        .show()
}

/**
 * Copies a silent recording without encoding it again. Frames can be left out only from one key frame to another, so
 * those at the edges of a cut stay, and pass in a moment.
 */
private fun saveTrimmed(context: Context, video: Uri, cuts: List<Interval>) {
    val resolver = context.contentResolver
    val copy = resolver.addMovie()
    val source = MediaExtractor()
    try {
        source.setDataSource(context, video, null)
        source.selectTrack(0)
        resolver.openMovie(copy).use { file ->
            val muxer = MediaMuxer(file.fileDescriptor, MediaMuxer.OutputFormat.MUXER_OUTPUT_MPEG_4)
            try {
                copySamples(source, muxer, cuts.map { it.startNanos / 1000..it.endNanos / 1000 })
            } finally {
                muxer.release()
            }
        }
        resolver.publish(copy)
    } finally {
        source.release()
    }
}

private fun copySamples(source: MediaExtractor, muxer: MediaMuxer, cutsMicros: List<LongRange>) {
    fun keyFrame(micros: Long, mode: Int) = source.apply { seekTo(micros, mode) }.sampleTime
    val skipped = cutsMicros.map { cut ->
        val first = keyFrame(cut.first, MediaExtractor.SEEK_TO_NEXT_SYNC).takeIf { it in cut } ?: Long.MAX_VALUE
        first until keyFrame(cut.last, MediaExtractor.SEEK_TO_PREVIOUS_SYNC)
    }
    fun trimmed(micros: Long) = micros - cutsMicros.sumOf { cut ->
        val length = cut.last - cut.first
        (micros.coerceIn(cut) - cut.first) * maxOf(0, length - KEPT_MICROS) / length
    }

    val format = source.getTrackFormat(0)
    val track = muxer.addTrack(format)
    val buffer = ByteBuffer.allocate(format.getInteger(MediaFormat.KEY_MAX_INPUT_SIZE))
    val sample = MediaCodec.BufferInfo()
    muxer.start()
    source.seekTo(0, MediaExtractor.SEEK_TO_PREVIOUS_SYNC)
    while (source.sampleTime >= 0) {
        if (skipped.none { source.sampleTime in it }) {
            val isKey = source.sampleFlags and MediaExtractor.SAMPLE_FLAG_SYNC != 0
            val flags = if (isKey) MediaCodec.BUFFER_FLAG_KEY_FRAME else 0
            sample.set(0, source.readSampleData(buffer, 0), trimmed(source.sampleTime), flags)
            muxer.writeSampleData(track, buffer, sample)
        }
        source.advance()
    }
    muxer.stop()
}

private const val KEPT_MICROS = 300_000L
