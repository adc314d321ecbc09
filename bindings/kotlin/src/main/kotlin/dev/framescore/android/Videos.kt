@file:JvmName("Videos")

package dev.framescore.android

import android.content.Context
import android.net.Uri
import dev.framescore.FrameScorer
import dev.framescore.Score
import dev.framescore.Summary
import dev.framescore.android.video.VideoDecoder
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.ensureActive
import kotlinx.coroutines.withContext
import java.io.IOException

/**
 * Decodes the video at [uri] with `MediaCodec` and scores it as a new recording, off the caller's thread. Times count
 * from its first frame. The best frames' pictures are then in [FrameScorer.thumbnail], and all events but the
 * scores are left for [FrameScorer.takeEvents].
 *
 * Cancelling stops it within a frame. After that or an error, [FrameScorer.summary] has what was scored so far. A frame
 * on which the model fails is counted in [FrameScorer.stats] and passed over.
 *
 * It follows the track's rotation and colour tags. Dolby Vision is scored by the HEVC picture under it. A 10-bit file
 * is read in 10 bits from Android 13 if the decoder offers P010, and otherwise must be decodable in 8. Frames that an
 * edit list hides are left out, except on older versions such as Android 10, which do not say which they are.
 *
 * @param maxFps becomes the scorer's rate, in frames for each second of video. Null scores every frame. Motion is
 *   measured on all of them either way.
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
    setMaxFps(maxFps)
    VideoDecoder(context, uri).use { video ->
        fun passOnScores() = takeScores().forEach { onScore(it, video.progress) }
        restart()
        while (!video.hasEnded) {
            ensureActive()
            video.lendNext { submit(it) }
            passOnScores()
        }
        endAt(video.endNanos)
        passOnScores()
    }
    summary()
}
