package dev.framescore.android.tap

import android.graphics.SurfaceTexture
import android.opengl.GLES11Ext.GL_TEXTURE_EXTERNAL_OES
import android.opengl.GLES30
import android.os.Handler
import android.view.Surface
import dev.framescore.Size

/** A texture that a display draws to, and a window on the encoder. */
internal class GlTee(private val videoSize: Size) : Tee {
    private val egl = EglWindow()
    private val transform = FloatArray(16)
    private lateinit var exact: Quad
    private val averaging by lazy { Quad(taps = 4) }
    private lateinit var texture: SurfaceTexture

    lateinit var surface: Surface
        private set

    override val whole = GlCopier { size -> exact.draw(transform, size, flipped = true) }
    override val reduced = GlCopier { size -> averaging.draw(transform, size, flipped = true) }

    fun open(encoderSurface: Surface, handler: Handler, onFrame: () -> Unit) {
        egl.open(encoderSurface)
        val name = gl("setting up a texture") {
            exact = Quad(taps = 1)
            GLES30.glClearColor(0f, 0f, 0f, 1f)
            // An external texture filters linearly and clamps by default. It stays bound.
            glInt { GLES30.glGenTextures(1, it, 0) }.also { GLES30.glBindTexture(GL_TEXTURE_EXTERNAL_OES, it) }
        }
        texture = SurfaceTexture(name).apply { setOnFrameAvailableListener({ onFrame() }, handler) }
        resize(videoSize)
        surface = Surface(texture)
    }

    override fun resize(size: Size) = texture.setDefaultBufferSize(size.width, size.height)

    override fun latch(): Long {
        texture.updateTexImage()
        texture.getTransformMatrix(transform)
        return texture.timestamp
    }

    override fun drawToEncoder(pictureSize: Size, timestampNanos: Long) {
        val drawn = runCatching { draw(pictureSize) }.recoverCatching { draw(pictureSize) }
        // Even after an error: a driver that complains of every frame may well be drawing them.
        egl.present(timestampNanos)
        drawn.getOrThrow()
    }

    private fun draw(pictureSize: Size) = gl("drawing to the encoder") {
        val size = pictureSize.fitInside(videoSize)
        GLES30.glBindFramebuffer(GLES30.GL_FRAMEBUFFER, 0)
        GLES30.glClear(GLES30.GL_COLOR_BUFFER_BIT)
        val (width, height) = size
        GLES30.glViewport((videoSize.width - width) / 2, (videoSize.height - height) / 2, width, height)
        exact.draw(transform, size, flipped = false)
    }

    /** Safe after a failed [open]. */
    fun release() {
        try {
            if (::surface.isInitialized) surface.release()
            if (::texture.isInitialized) texture.release()
        } finally {
            egl.release()
        }
    }
}
