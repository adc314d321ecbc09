@file:JvmName("Videos")

package dev.framescore.android

import android.content.Context
import android.net.Uri
import dev.framescore.Frame
import dev.framescore.FrameScorer
import dev.framescore.InferenceException
import dev.framescore.InvalidArgumentException
import dev.framescore.Score
import dev.framescore.Summary
import dev.framescore.android.video.VideoDecoder
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.ensureActive
import kotlinx.coroutines.withContext
import java.io.IOException

/**
 * Decodes the video at [uri] with `MediaCodec` and scores it as a new recording, off the caller's thread. Times count
 * from its first frame. The best frames' pictures are then in [FrameScorer.thumbnail].
 *
 * Cancelling stops it within a frame. After that or an error, [FrameScorer.summary] has what was scored so far. A frame
 * on which the model fails is counted in [FrameScorer.stats] and passed over.
 *
 * @param maxFps scores at most this many frames for each second of video. Motion is judged on all.
 * @param onScore gets each score with the progress, from 0 to 1, on the decoding thread. A file that does not state its
 *   length stays at 0.
 * @throws IOException if the file cannot be read, has no video, or cannot be decoded on this device
 */
public suspend fun FrameScorer.scoreVideo(
    context: Context,
    uri: Uri,
    maxFps: Double? = null,
    onScore: (score: Score, progress: Float) -> Unit = { _, _ -> },
): Summary = withContext(Dispatchers.IO) {
    if (maxFps != null && !(maxFps > 0)) throw InvalidArgumentException("maxFps cannot be $maxFps; give more than 0")
    VideoDecoder(context, uri).use { video ->
        restart()
        var lastTurn = -1L
        while (!video.hasEnded) {
            ensureActive()
            video.lendNext { frame ->
                val time = checkNotNull(frame.timestampNanos)
                // The file's times are rounded to microseconds, which must not put a frame in the turn before its own.
                val turn = if (maxFps == null) lastTurn + 1 else ((time + 1000) * maxFps / 1e9).toLong()
                if (turn > lastTurn) {
                    lastTurn = turn
                    scoreOrNull(frame)?.let { onScore(it, video.progress) }
                } else {
                    see(frame)
                }
            }
        }
        endAt(video.endNanos)
    }
    summary()
}

private fun FrameScorer.scoreOrNull(frame: Frame) = try {
    score(frame)
} catch (_: InferenceException) {
    null
}
