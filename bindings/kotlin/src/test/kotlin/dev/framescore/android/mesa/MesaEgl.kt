@file:Suppress("UNUSED_PARAMETER") // Android's offsets into arrays, which the tap always gives as 0

package dev.framescore.android.mesa

import android.opengl.EGL14
import android.opengl.EGLConfig
import android.opengl.EGLContext
import android.opengl.EGLDisplay
import android.opengl.EGLExt
import android.opengl.EGLObjectHandle
import android.opengl.EGLSurface
import dev.framescore.android.mesa.Mesa.egl
import org.robolectric.annotation.Implementation
import org.robolectric.annotation.Implements

private val EGLObjectHandle?.id get() = this?.nativeHandle ?: 0

/** Null for 0, as `EGL14`'s constants for no object are here. */
private inline fun <reified T : EGLObjectHandle> handle(id: Long): T? =
    T::class.java.getDeclaredConstructor(Long::class.java).apply { isAccessible = true }.newInstance(id)
        .takeIf { id != 0L }

private fun succeeds(name: String, vararg arguments: Any?) = egl(name, *arguments).toInt() != 0

/** A window is a pbuffer, which a swap hands to a [FakeEncoder]. */
@Implements(EGL14::class)
object MesaEgl14 {
    @JvmStatic @Implementation
    fun eglGetError() = Mesa.direct("eglGetError").toInt()

    @JvmStatic @Implementation
    fun eglGetDisplay(id: Int): EGLDisplay? = handle(egl("eglGetDisplay", id.toLong()))

    @JvmStatic @Implementation
    fun eglInitialize(display: EGLDisplay?, major: IntArray, majorAt: Int, minor: IntArray, minorAt: Int) =
        succeeds("eglInitialize", display.id, null, null)

    @JvmStatic @Implementation
    fun eglChooseConfig(
        display: EGLDisplay,
        wanted: IntArray,
        wantedAt: Int,
        configs: Array<EGLConfig?>,
        configsAt: Int,
        room: Int,
        found: IntArray,
        foundAt: Int,
    ): Boolean {
        val forPbuffer = wanted.asList().chunked(2).flatMap {
            if (it[0] == EGLExt.EGL_RECORDABLE_ANDROID) listOf(EGL14.EGL_SURFACE_TYPE, EGL14.EGL_PBUFFER_BIT) else it
        }
        val config = LongArray(1)
        return succeeds("eglChooseConfig", display.id, forPbuffer.toIntArray(), config, 1, found)
            .also { configs[0] = handle(config[0]) }
    }

    @JvmStatic @Implementation
    fun eglCreateContext(display: EGLDisplay, config: EGLConfig, share: EGLContext?, wanted: IntArray, at: Int) =
        handle<EGLContext>(egl("eglCreateContext", display.id, config.id, share.id, wanted))

    @JvmStatic @Implementation
    fun eglCreateWindowSurface(
        display: EGLDisplay,
        config: EGLConfig,
        window: Any,
        wanted: IntArray,
        at: Int,
    ): EGLSurface? {
        val (width, height) = FakeEncoder.current.size
        val size = intArrayOf(EGL14.EGL_WIDTH, width, EGL14.EGL_HEIGHT, height, EGL14.EGL_NONE)
        return handle(egl("eglCreatePbufferSurface", display.id, config.id, size))
    }

    @JvmStatic @Implementation
    fun eglMakeCurrent(display: EGLDisplay, draw: EGLSurface?, read: EGLSurface?, context: EGLContext?) =
        succeeds("eglMakeCurrent", display.id, draw.id, read.id, context.id)

    @JvmStatic @Implementation
    fun eglSwapBuffers(display: EGLDisplay, surface: EGLSurface) =
        !Mesa.isFailed("eglSwapBuffers") && FakeEncoder.current.take()

    @JvmStatic @Implementation
    fun eglDestroySurface(display: EGLDisplay, surface: EGLSurface) =
        succeeds("eglDestroySurface", display.id, surface.id)

    @JvmStatic @Implementation
    fun eglDestroyContext(display: EGLDisplay, context: EGLContext) =
        succeeds("eglDestroyContext", display.id, context.id)

    @JvmStatic @Implementation
    fun eglReleaseThread() = succeeds("eglReleaseThread")

    /** Android counts initialisations, and Mesa does not. */
    @JvmStatic @Implementation
    fun eglTerminate(display: EGLDisplay) = !Mesa.isFailed("eglTerminate")
}

@Implements(EGLExt::class)
object MesaEglExt {
    @JvmStatic @Implementation
    fun eglPresentationTimeANDROID(display: EGLDisplay, surface: EGLSurface, time: Long): Boolean {
        FakeEncoder.current.nextTimestamp = time
        return !Mesa.isFailed("eglPresentationTimeANDROID")
    }
}
