package dev.framescore.android.tap

import android.opengl.GLES30
import dev.framescore.Frame
import dev.framescore.PixelFormat
import dev.framescore.Size
import java.nio.ByteBuffer

/**
 * Reads back what [draw] draws, through a pixel buffer and a fence, so that the thread that feeds the encoder does not
 * wait for it. It touches OpenGL first in [start], so that a device that cannot read back still records.
 */
internal class GlCopier(private val draw: (Size) -> Unit) : Tee.Copier {
    private val framebuffer by lazy { glInt { GLES30.glGenFramebuffers(1, it, 0) } }
    private val renderbuffer by lazy { glInt { GLES30.glGenRenderbuffers(1, it, 0) } }
    private val pixels by lazy { glInt { GLES30.glGenBuffers(1, it, 0) } }
    private var size = Size(0, 0)
    private var fence = 0L
    private val bytes get() = 4 * size.width * size.height

    override fun start(size: Size) {
        bindPixels()
        gl("preparing a read-back") {
            GLES30.glBindFramebuffer(GLES30.GL_FRAMEBUFFER, framebuffer)
            if (size != this.size) allocate(size)
        }
        gl("reading back a frame") {
            GLES30.glViewport(0, 0, size.width, size.height)
            draw(size)
            GLES30.glReadPixels(0, 0, size.width, size.height, GLES30.GL_RGBA, GLES30.GL_UNSIGNED_BYTE, 0)
            fence = GLES30.glFenceSync(GLES30.GL_SYNC_GPU_COMMANDS_COMPLETE, 0)
            GLES30.glFlush()
        }
    }

    override fun isDone() =
        gl("polling a read-back") { GLES30.glClientWaitSync(fence, 0, 0) } != GLES30.GL_TIMEOUT_EXPIRED

    override fun map(): Frame {
        bindPixels()
        val mapped = gl("mapping a frame") {
            GLES30.glDeleteSync(fence)
            GLES30.glMapBufferRange(GLES30.GL_PIXEL_PACK_BUFFER, 0, bytes, GLES30.GL_MAP_READ_BIT)
        }
        return Frame.of(PixelFormat.RGBA, size.width, size.height, mapped as ByteBuffer)
    }

    override fun end() {
        bindPixels()
        gl("unmapping a frame") { GLES30.glUnmapBuffer(GLES30.GL_PIXEL_PACK_BUFFER) }
    }

    /** Checked by itself: after a failure, the next call would hit another copier's buffer while that is being read. */
    private fun bindPixels() = gl("binding a pixel buffer") { GLES30.glBindBuffer(GLES30.GL_PIXEL_PACK_BUFFER, pixels) }

    private fun allocate(size: Size) {
        this.size = size
        GLES30.glBindRenderbuffer(GLES30.GL_RENDERBUFFER, renderbuffer)
        GLES30.glRenderbufferStorage(GLES30.GL_RENDERBUFFER, GLES30.GL_RGBA8, size.width, size.height)
        GLES30.glFramebufferRenderbuffer(
            GLES30.GL_FRAMEBUFFER,
            GLES30.GL_COLOR_ATTACHMENT0,
            GLES30.GL_RENDERBUFFER,
            renderbuffer,
        )
        GLES30.glBufferData(GLES30.GL_PIXEL_PACK_BUFFER, bytes, null, GLES30.GL_STREAM_READ)
    }
}
