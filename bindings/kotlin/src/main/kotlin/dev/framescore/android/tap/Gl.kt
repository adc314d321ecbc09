package dev.framescore.android.tap

import android.opengl.GLES30
import android.os.Trace

/**
 * Runs OpenGL calls as a section of a system trace, and throws if one of them failed. It leaves no error behind for
 * other work to be blamed for.
 */
internal inline fun <T> gl(what: String, calls: () -> T): T {
    Trace.beginSection(what)
    val result = runCatching(calls)
    Trace.endSection()
    val error = takeGlErrors()
    check(error == GLES30.GL_NO_ERROR) { "$what failed with OpenGL error 0x${error.toString(16)}" }
    return result.getOrThrow()
}

/** Clears the error flags, of which a driver may keep one for each of the six kinds, and returns the first. */
internal fun takeGlErrors(): Int {
    val first = GLES30.glGetError()
    if (first != GLES30.GL_NO_ERROR) repeat(5) { GLES30.glGetError() }
    return first
}

/** The result of an OpenGL call that writes one int. */
internal inline fun glInt(call: (IntArray) -> Unit): Int = IntArray(1).also(call)[0]
