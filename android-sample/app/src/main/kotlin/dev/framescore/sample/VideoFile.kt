package dev.framescore.sample

import android.content.ContentValues
import android.content.Context
import android.media.MediaCodecList
import android.media.MediaFormat
import android.media.MediaRecorder
import android.net.Uri
import android.provider.MediaStore.Video.Media
import dev.framescore.Size
import java.io.IOException

/** An MP4 in the user's Movies folder, hidden until [finish], and deleted if it is closed without that. */
class VideoFile(context: Context, screen: Size) : AutoCloseable {
    val size = encodable(screen)

    private val resolver = context.contentResolver
    private val details = ContentValues().apply {
        put(Media.DISPLAY_NAME, "framescore-${System.currentTimeMillis()}.mp4")
        put(Media.MIME_TYPE, "video/mp4")
        put(Media.IS_PENDING, 1)
    }
    private val uri = resolver.insert(Media.EXTERNAL_CONTENT_URI, details) ?: throw IOException("cannot add a video")
    private var finished = false

    val recorder = MediaRecorder(context)

    fun prepare() {
        recorder.setVideoSource(MediaRecorder.VideoSource.SURFACE)
        recorder.setOutputFormat(MediaRecorder.OutputFormat.MPEG_4)
        recorder.setVideoEncoder(MediaRecorder.VideoEncoder.H264)
        recorder.setVideoSize(size.width, size.height)
        recorder.setVideoFrameRate(FPS)
        recorder.setVideoEncodingBitRate(8_000_000)
        (resolver.openFileDescriptor(uri, "rw") ?: throw IOException("cannot write $uri")).use { file ->
            recorder.setOutputFile(file.fileDescriptor)
            recorder.prepare()
        }
    }

    fun finish(): Uri {
        recorder.stop()
        resolver.update(uri, ContentValues().apply { put(Media.IS_PENDING, 0) }, null, null)
        finished = true
        return uri
    }

    override fun close() {
        recorder.release()
        if (!finished) resolver.delete(uri, null, null)
    }

    private companion object {
        const val FPS = 30

        /** The screen's size, or the largest of its shape that the H.264 encoder takes. */
        fun encodable(screen: Size): Size {
            val type = MediaFormat.MIMETYPE_VIDEO_AVC
            val encoder = MediaCodecList(MediaCodecList.REGULAR_CODECS).codecInfos
                .first { it.isEncoder && type in it.supportedTypes }
            val video = checkNotNull(encoder.getCapabilitiesForType(type).videoCapabilities)
            fun Int.alignedTo(step: Int) = this / step * step
            return (16 downTo 2).map { sixteenths ->
                Size(
                    (screen.width * sixteenths / 16).alignedTo(video.widthAlignment),
                    (screen.height * sixteenths / 16).alignedTo(video.heightAlignment),
                )
            }.first { video.areSizeAndRateSupported(it.width, it.height, FPS.toDouble()) }
        }
    }
}
