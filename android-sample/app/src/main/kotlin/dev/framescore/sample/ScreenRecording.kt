package dev.framescore.sample

import android.content.Context
import android.hardware.display.DisplayManager
import android.hardware.display.VirtualDisplay
import android.media.projection.MediaProjection
import android.util.Log
import dev.framescore.FrameStream
import dev.framescore.Model
import dev.framescore.Options
import dev.framescore.Size
import dev.framescore.Timebase
import dev.framescore.android.RecorderTap
import dev.framescore.android.followDeviceState
import dev.framescore.android.toBitmap

/** One recording: a virtual display feeds an MP4 and a stream through a tap. Every call blocks; use one thread. */
class ScreenRecording(private val context: Context) : AutoCloseable {
    /** Closed last to first, also after a start that failed half way. */
    private val owned = ArrayDeque<AutoCloseable>()
    private val density get() = context.resources.configuration.densityDpi

    private lateinit var video: VideoFile
    private lateinit var tap: RecorderTap
    private lateinit var display: VirtualDisplay

    lateinit var stream: FrameStream
        private set

    /** The projection's callback must be registered already. */
    fun start(projection: MediaProjection, screen: Size, model: Model) {
        val options = Options(model, maxFps = 15.0, timebase = Timebase.RECORDING, thumbnails = Size(480, 480))
        stream = own(FrameStream.open(options))
        own(stream.followDeviceState(context))
        video = own(VideoFile(context, screen)).apply { prepare() }
        tap = own(RecorderTap(stream, video.recorder.surface, video.size, RecorderTap.Encoder.MEDIA_RECORDER))

        // From Android 14 a projection allows this one display, once.
        val (width, height) = video.size
        val mirror = DisplayManager.VIRTUAL_DISPLAY_FLAG_AUTO_MIRROR
        val created = projection.createVirtualDisplay("sample", width, height, density, mirror, tap.surface, null, null)
        display = checkNotNull(created) { "the screen cannot be captured" }
        own(AutoCloseable { display.release() })

        video.recorder.start()
        tap.start()
    }

    /** After a rotation, or when a captured app's window changes. */
    fun resize(size: Size) {
        tap.resize(size)
        display.resize(size.width, size.height, density)
        display.surface = tap.surface
    }

    fun togglePause() {
        if (stream.stats.backOff.isPaused) {
            video.recorder.resume()
            tap.resume()
        } else {
            tap.pause()
            video.recorder.pause()
        }
    }

    fun finish(): Status.Recorded {
        display.surface = null
        tap.close()
        val uri = video.finish()
        stream.finish()
        val summary = stream.summary()
        return Status.Recorded(uri, summary, summary.best.firstOrNull()?.let(stream::thumbnail)?.toBitmap())
    }

    override fun close() {
        while (true) {
            val last = owned.removeLastOrNull() ?: return
            runCatching(last::close).onFailure { Log.w("sample", "closing $last failed", it) }
        }
    }

    private fun <T : AutoCloseable> own(resource: T) = resource.also(owned::addLast)
}
