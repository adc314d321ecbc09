package dev.framescore.sample

import android.graphics.Bitmap
import android.net.Uri
import dev.framescore.Moment
import dev.framescore.MotionEvent
import dev.framescore.Score
import dev.framescore.Stats
import dev.framescore.Summary

/** What the service has to show. It outlives the activity, which the user leaves in order to record other apps. */
sealed interface Status {
    data class Idle(val message: String = "") : Status

    data class Recording(
        val isPaused: Boolean,
        val score: Score?,
        val stats: Stats?,
        val lastMoment: Moment?,
        val lastMotion: MotionEvent?,
        /** Why there are no scores, or no more. */
        val fault: String?,
        /** Oldest first. */
        val nativeHeapMiB: List<Float>,
    ) : Status

    data class Recorded(val video: Uri, val summary: Summary?, val bestFrame: Bitmap?, val fault: String?) : Status

    companion object {
        @Volatile
        var current: Status = Idle()
    }
}
