// What a tap stands between.

package dev.framescore.android.mesa

import android.graphics.SurfaceTexture
import android.opengl.GLES11Ext.GL_TEXTURE_EXTERNAL_OES
import android.opengl.GLES30.GL_FRAMEBUFFER
import android.opengl.GLES30.GL_LINEAR
import android.opengl.GLES30.GL_PIXEL_PACK_BUFFER
import android.opengl.GLES30.GL_PIXEL_PACK_BUFFER_BINDING
import android.opengl.GLES30.GL_RGBA
import android.opengl.GLES30.GL_TEXTURE_2D
import android.opengl.GLES30.GL_TEXTURE_MIN_FILTER
import android.opengl.GLES30.GL_UNSIGNED_BYTE
import android.os.Handler
import dev.framescore.Frame
import dev.framescore.PixelFormat
import dev.framescore.Size
import dev.framescore.android.mesa.Mesa.direct
import org.robolectric.annotation.Implementation
import org.robolectric.annotation.Implements
import org.robolectric.annotation.RealObject
import java.util.concurrent.ConcurrentLinkedQueue
import java.util.concurrent.CopyOnWriteArrayList
import java.util.concurrent.CountDownLatch

/** Tight RGBA, top row first. */
class Picture(val size: Size, val rgba: ByteArray) {
    val frame get() = Frame.of(PixelFormat.RGBA, size.width, size.height, rgba)

    operator fun get(x: Int, y: Int) = List(4) { rgba[4 * (y * size.width + x) + it].toUByte().toInt() }

    override fun equals(other: Any?) = other is Picture && size == other.size && rgba.contentEquals(other.rgba)

    override fun hashCode() = rgba.contentHashCode()

    override fun toString() = "$size from ${this[0, 0]}"
}

/** Keeps what is drawn to it. */
class FakeEncoder(val size: Size) {
    val frames = CopyOnWriteArrayList<Pair<Picture, Long>>()
    var nextTimestamp = 0L

    /** While this is shut, a swap blocks, as it does on an encoder that nobody drains. */
    @Volatile
    var drained = CountDownLatch(0)

    @Volatile
    var isStopped = false

    init {
        current = this
    }

    fun take(): Boolean {
        drained.await()
        if (isStopped) return false
        val (width, height) = size
        val bound = IntArray(1).also { direct("glGetIntegerv", GL_PIXEL_PACK_BUFFER_BINDING, it) }
        val pixels = ByteArray(4 * width * height)
        direct("glBindBuffer", GL_PIXEL_PACK_BUFFER, 0)
        direct("glBindFramebuffer", GL_FRAMEBUFFER, 0)
        direct("glReadPixels", 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels)
        direct("glBindBuffer", GL_PIXEL_PACK_BUFFER, bound[0])
        val upright = pixels.asList().chunked(4 * width).asReversed().flatten().toByteArray()
        frames += Picture(size, upright) to nextTimestamp
        return true
    }

    companion object {
        @Volatile
        lateinit var current: FakeEncoder
    }
}

/** Queues pictures as a virtual display does, and latches each as an EGL image behind the external texture. */
@Implements(SurfaceTexture::class)
class FakeDisplay {
    @RealObject
    private lateinit var texture: SurfaceTexture
    private val queue = ConcurrentLinkedQueue<Pair<Picture, Long>>()
    private var announce = {}
    private var timestamp = 0L

    @Volatile
    var bufferSize: Size? = null

    fun show(picture: Picture, captured: Long = System.nanoTime()) {
        queue += picture to captured
        announce()
    }

    val isDrained get() = queue.isEmpty()

    @Implementation
    fun setOnFrameAvailableListener(listener: SurfaceTexture.OnFrameAvailableListener, handler: Handler) {
        announce = { handler.post { listener.onFrameAvailable(texture) } }
        current = this
    }

    @Implementation
    fun setDefaultBufferSize(width: Int, height: Int) {
        bufferSize = Size(width, height)
    }

    @Implementation
    fun updateTexImage() {
        check(!Mesa.isFailed("updateTexImage")) { "Unable to update texture contents" }
        val (picture, captured) = queue.peek() ?: return
        val (width, height) = picture.size
        val source = IntArray(1).also { direct("glGenTextures", 1, it) }
        direct("glBindTexture", GL_TEXTURE_2D, source[0])
        direct("glTexParameteri", GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR)
        direct("glTexImage2D", GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, picture.rgba)
        val (display, context) = direct("eglGetCurrentDisplay") to direct("eglGetCurrentContext")
        val image = direct("eglCreateImage", display, context, EGL_GL_TEXTURE_2D, source[0].toLong(), null)
        direct("glEGLImageTargetTexture2DOES", GL_TEXTURE_EXTERNAL_OES, image)
        direct("eglDestroyImage", display, image)
        timestamp = captured
        queue.remove()
    }

    /** A buffer's first row is its top, and OpenGL's is its bottom. */
    @Implementation
    fun getTransformMatrix(matrix: FloatArray) {
        floatArrayOf(1f, 0f, 0f, 0f, 0f, -1f, 0f, 0f, 0f, 0f, 1f, 0f, 0f, 1f, 0f, 1f).copyInto(matrix)
    }

    @Implementation
    fun getTimestamp() = timestamp

    companion object {
        private const val EGL_GL_TEXTURE_2D = 0x30B1

        /** The one that a tap last listened to. */
        @Volatile
        lateinit var current: FakeDisplay
    }
}
