package dev.framescore.android.tap

import android.opengl.EGL14
import android.opengl.EGLConfig
import android.opengl.EGLExt
import android.view.Surface

/** An OpenGL ES 3 context that draws to an encoder, current on the thread that opens it. */
internal class EglWindow {
    private var display = EGL14.EGL_NO_DISPLAY
    private var context = EGL14.EGL_NO_CONTEXT
    private var window = EGL14.EGL_NO_SURFACE

    fun open(surface: Surface) {
        display = EGL14.eglGetDisplay(EGL14.EGL_DEFAULT_DISPLAY)
        val version = IntArray(2)
        expect(EGL14.eglInitialize(display, version, 0, version, 1), "starting EGL")

        val wanted = attributes(
            EGL14.EGL_RED_SIZE to 8,
            EGL14.EGL_GREEN_SIZE to 8,
            EGL14.EGL_BLUE_SIZE to 8,
            EGL14.EGL_ALPHA_SIZE to 8,
            EGL14.EGL_RENDERABLE_TYPE to EGLExt.EGL_OPENGL_ES3_BIT_KHR,
            EGLExt.EGL_RECORDABLE_ANDROID to 1,
        )
        val configs = arrayOfNulls<EGLConfig>(1)
        val found = IntArray(1)
        val chosen = EGL14.eglChooseConfig(display, wanted, 0, configs, 0, 1, found, 0)
        expect(chosen && found[0] > 0, "finding a recordable OpenGL ES 3 configuration")

        val es3 = attributes(EGL14.EGL_CONTEXT_CLIENT_VERSION to 3)
        context = EGL14.eglCreateContext(display, configs[0], EGL14.EGL_NO_CONTEXT, es3, 0)
        expect(context != EGL14.EGL_NO_CONTEXT, "creating a context")
        window = EGL14.eglCreateWindowSurface(display, configs[0], surface, attributes(), 0)
        expect(window != EGL14.EGL_NO_SURFACE, "attaching the encoder's surface, which nothing else may draw to,")
        expect(EGL14.eglMakeCurrent(display, window, window, context), "making the context current")
    }

    fun present(timestampNanos: Long) {
        expect(EGLExt.eglPresentationTimeANDROID(display, window, timestampNanos), "timing a frame")
        expect(EGL14.eglSwapBuffers(display, window), "sending a frame to the encoder")
    }

    /** Also frees every OpenGL object made in the context. Safe after a failed [open]. */
    fun release() {
        if (display == EGL14.EGL_NO_DISPLAY) return
        EGL14.eglMakeCurrent(display, EGL14.EGL_NO_SURFACE, EGL14.EGL_NO_SURFACE, EGL14.EGL_NO_CONTEXT)
        if (window != EGL14.EGL_NO_SURFACE) EGL14.eglDestroySurface(display, window)
        if (context != EGL14.EGL_NO_CONTEXT) EGL14.eglDestroyContext(display, context)
        EGL14.eglReleaseThread()
        // Android counts initialisations, so this leaves the app's other contexts alone.
        EGL14.eglTerminate(display)
        display = EGL14.EGL_NO_DISPLAY
    }

    private fun attributes(vararg pairs: Pair<Int, Int>) = (pairs.flatMap { it.toList() } + EGL14.EGL_NONE).toIntArray()

    private fun expect(done: Boolean, what: String) =
        check(done) { "$what failed with EGL error 0x${EGL14.eglGetError().toString(16)}" }
}
