package dev.framescore.android.tap

import android.graphics.SurfaceTexture
import android.opengl.GLES11Ext.GL_TEXTURE_EXTERNAL_OES
import android.opengl.GLES30
import android.os.Handler
import android.view.Surface
import dev.framescore.Frame
import dev.framescore.PixelFormat
import dev.framescore.Size
import java.nio.ByteBuffer

/** Reads back through a pixel buffer and a fence, so that the thread that feeds the encoder does not wait for it. */
internal class GlTee(private val videoSize: Size) : Tee {
    private val egl = EglWindow()
    private val transform = FloatArray(16)
    private lateinit var quad: Quad
    private lateinit var texture: SurfaceTexture

    lateinit var surface: Surface
        private set

    /** The size of the display's next frames, of the current picture, and of the read-back's buffers. */
    private var displaySize = videoSize
    private var pictureSize = videoSize
    private var readSize = Size(0, 0)
    private val readBytes get() = 4 * readSize.width * readSize.height

    private var framebuffer = 0
    private var renderbuffer = 0
    private var fence = 0L

    fun open(encoderSurface: Surface, handler: Handler, onFrame: () -> Unit) {
        egl.open(encoderSurface)
        quad = Quad()
        val name = glInt { GLES30.glGenTextures(1, it, 0) }
        // An external texture filters linearly and clamps by default. It and the two buffers stay bound.
        GLES30.glBindTexture(GL_TEXTURE_EXTERNAL_OES, name)
        framebuffer = glInt { GLES30.glGenFramebuffers(1, it, 0) }
        renderbuffer = glInt { GLES30.glGenRenderbuffers(1, it, 0) }
        GLES30.glBindRenderbuffer(GLES30.GL_RENDERBUFFER, renderbuffer)
        GLES30.glBindBuffer(GLES30.GL_PIXEL_PACK_BUFFER, glInt { GLES30.glGenBuffers(1, it, 0) })
        GLES30.glClearColor(0f, 0f, 0f, 1f)
        checkGl("setting up")
        texture = SurfaceTexture(name).apply { setOnFrameAvailableListener({ onFrame() }, handler) }
        resize(videoSize)
        surface = Surface(texture)
    }

    fun resize(size: Size) {
        displaySize = size
        texture.setDefaultBufferSize(size.width, size.height)
    }

    override fun latch(): Long {
        texture.updateTexImage()
        texture.getTransformMatrix(transform)
        pictureSize = displaySize
        return texture.timestamp
    }

    override fun drawToEncoder(timestampNanos: Long) {
        val (width, height) = pictureSize.fitInside(videoSize)
        GLES30.glBindFramebuffer(GLES30.GL_FRAMEBUFFER, 0)
        GLES30.glClear(GLES30.GL_COLOR_BUFFER_BIT)
        GLES30.glViewport((videoSize.width - width) / 2, (videoSize.height - height) / 2, width, height)
        quad.draw(transform, flipped = false)
        egl.present(timestampNanos)
    }

    override fun startRead() {
        val (width, height) = pictureSize
        GLES30.glBindFramebuffer(GLES30.GL_FRAMEBUFFER, framebuffer)
        if (readSize != pictureSize) {
            readSize = pictureSize
            GLES30.glRenderbufferStorage(GLES30.GL_RENDERBUFFER, GLES30.GL_RGBA8, width, height)
            GLES30.glFramebufferRenderbuffer(
                GLES30.GL_FRAMEBUFFER,
                GLES30.GL_COLOR_ATTACHMENT0,
                GLES30.GL_RENDERBUFFER,
                renderbuffer,
            )
            GLES30.glBufferData(GLES30.GL_PIXEL_PACK_BUFFER, readBytes, null, GLES30.GL_STREAM_READ)
        }
        GLES30.glViewport(0, 0, width, height)
        quad.draw(transform, flipped = true)
        GLES30.glReadPixels(0, 0, width, height, GLES30.GL_RGBA, GLES30.GL_UNSIGNED_BYTE, 0)
        fence = GLES30.glFenceSync(GLES30.GL_SYNC_GPU_COMMANDS_COMPLETE, 0)
        GLES30.glFlush()
        checkGl("reading back a frame of $width×$height")
    }

    override fun isReadDone() = GLES30.glClientWaitSync(fence, 0, 0) != GLES30.GL_TIMEOUT_EXPIRED

    override fun mapRead(): Frame {
        GLES30.glDeleteSync(fence)
        val pixels = GLES30.glMapBufferRange(GLES30.GL_PIXEL_PACK_BUFFER, 0, readBytes, GLES30.GL_MAP_READ_BIT)
        checkGl("mapping a frame")
        return Frame.of(PixelFormat.RGBA, readSize.width, readSize.height, pixels as ByteBuffer)
    }

    override fun endRead() {
        GLES30.glUnmapBuffer(GLES30.GL_PIXEL_PACK_BUFFER)
    }

    /** Safe after a failed [open]. */
    fun release() {
        if (::surface.isInitialized) surface.release()
        if (::texture.isInitialized) texture.release()
        egl.release()
    }

    private fun checkGl(what: String) {
        val error = GLES30.glGetError()
        check(error == GLES30.GL_NO_ERROR) { "$what failed with OpenGL error 0x${error.toString(16)}" }
    }
}

/** The largest size of this shape inside [bounds]. */
internal fun Size.fitInside(bounds: Size): Size = if (width * bounds.height > bounds.width * height) {
    Size(bounds.width, height * bounds.width / width)
} else {
    Size(width * bounds.height / height, bounds.height)
}
