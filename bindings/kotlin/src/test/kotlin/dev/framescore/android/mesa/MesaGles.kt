@file:Suppress("UNUSED_PARAMETER") // Android's offsets into arrays, which the tap always gives as 0

package dev.framescore.android.mesa

import android.opengl.GLES20
import android.opengl.GLES30
import com.sun.jna.Pointer
import dev.framescore.android.mesa.Mesa.gl
import org.robolectric.annotation.Implementation
import org.robolectric.annotation.Implements
import java.nio.Buffer

@Implements(GLES20::class)
object MesaGles20 {
    @JvmStatic @Implementation
    fun glGetError() = Mesa.direct("glGetError").toInt()

    @JvmStatic @Implementation
    fun glCreateProgram() = gl("glCreateProgram").toInt()

    @JvmStatic @Implementation
    fun glCreateShader(type: Int) = gl("glCreateShader", type).toInt()

    @JvmStatic @Implementation
    fun glShaderSource(shader: Int, source: String) {
        gl("glShaderSource", shader, 1, arrayOf(source), null)
    }

    @JvmStatic @Implementation
    fun glCompileShader(shader: Int) {
        gl("glCompileShader", shader)
    }

    @JvmStatic @Implementation
    fun glAttachShader(program: Int, shader: Int) {
        gl("glAttachShader", program, shader)
    }

    @JvmStatic @Implementation
    fun glLinkProgram(program: Int) {
        gl("glLinkProgram", program)
    }

    @JvmStatic @Implementation
    fun glUseProgram(program: Int) {
        gl("glUseProgram", program)
    }

    @JvmStatic @Implementation
    fun glGetShaderiv(id: Int, what: Int, value: IntArray, offset: Int) {
        gl("glGetShaderiv", id, what, value)
    }

    @JvmStatic @Implementation
    fun glGetProgramiv(id: Int, what: Int, value: IntArray, offset: Int) {
        gl("glGetProgramiv", id, what, value)
    }

    @JvmStatic @Implementation
    fun glGetShaderInfoLog(id: Int) = Mesa.text("glGetShaderInfoLog", id)

    @JvmStatic @Implementation
    fun glGetProgramInfoLog(id: Int) = Mesa.text("glGetProgramInfoLog", id)

    @JvmStatic @Implementation
    fun glGetAttribLocation(program: Int, name: String) = gl("glGetAttribLocation", program, name).toInt()

    @JvmStatic @Implementation
    fun glGetUniformLocation(program: Int, name: String) = gl("glGetUniformLocation", program, name).toInt()

    @JvmStatic @Implementation
    fun glUniform1f(location: Int, x: Float) {
        gl("glUniform1f", location, x)
    }

    @JvmStatic @Implementation
    fun glUniform2f(location: Int, x: Float, y: Float) {
        gl("glUniform2f", location, x, y)
    }

    @JvmStatic @Implementation
    fun glUniformMatrix4fv(location: Int, count: Int, transpose: Boolean, value: FloatArray, offset: Int) {
        gl("glUniformMatrix4fv", location, count, transpose, value)
    }

    @JvmStatic @Implementation
    fun glEnableVertexAttribArray(index: Int) {
        gl("glEnableVertexAttribArray", index)
    }

    @JvmStatic @Implementation
    fun glVertexAttribPointer(index: Int, size: Int, type: Int, normalized: Boolean, stride: Int, data: Buffer) {
        gl("glVertexAttribPointer", index, size, type, normalized, stride, data)
    }

    @JvmStatic @Implementation
    fun glDrawArrays(mode: Int, first: Int, count: Int) {
        gl("glDrawArrays", mode, first, count)
    }

    @JvmStatic @Implementation
    fun glViewport(x: Int, y: Int, width: Int, height: Int) {
        gl("glViewport", x, y, width, height)
    }

    @JvmStatic @Implementation
    fun glClearColor(red: Float, green: Float, blue: Float, alpha: Float) {
        gl("glClearColor", red, green, blue, alpha)
    }

    @JvmStatic @Implementation
    fun glClear(mask: Int) {
        gl("glClear", mask)
    }

    @JvmStatic @Implementation
    fun glFlush() {
        gl("glFlush")
    }

    @JvmStatic @Implementation
    fun glGenTextures(count: Int, names: IntArray, offset: Int) {
        gl("glGenTextures", count, names)
    }

    @JvmStatic @Implementation
    fun glGenFramebuffers(count: Int, names: IntArray, offset: Int) {
        gl("glGenFramebuffers", count, names)
    }

    @JvmStatic @Implementation
    fun glGenRenderbuffers(count: Int, names: IntArray, offset: Int) {
        gl("glGenRenderbuffers", count, names)
    }

    @JvmStatic @Implementation
    fun glGenBuffers(count: Int, names: IntArray, offset: Int) {
        gl("glGenBuffers", count, names)
    }

    @JvmStatic @Implementation
    fun glBindTexture(target: Int, name: Int) {
        gl("glBindTexture", target, name)
    }

    @JvmStatic @Implementation
    fun glBindFramebuffer(target: Int, name: Int) {
        gl("glBindFramebuffer", target, name)
    }

    @JvmStatic @Implementation
    fun glBindRenderbuffer(target: Int, name: Int) {
        gl("glBindRenderbuffer", target, name)
    }

    @JvmStatic @Implementation
    fun glBindBuffer(target: Int, name: Int) {
        gl("glBindBuffer", target, name)
    }

    @JvmStatic @Implementation
    fun glRenderbufferStorage(target: Int, format: Int, width: Int, height: Int) {
        gl("glRenderbufferStorage", target, format, width, height)
    }

    @JvmStatic @Implementation
    fun glFramebufferRenderbuffer(target: Int, attachment: Int, kind: Int, name: Int) {
        gl("glFramebufferRenderbuffer", target, attachment, kind, name)
    }

    @JvmStatic @Implementation
    fun glBufferData(target: Int, size: Int, data: Buffer?, usage: Int) {
        gl("glBufferData", target, size.toLong(), data, usage)
    }
}

@Implements(GLES30::class)
object MesaGles30 {
    @JvmStatic @Implementation
    fun glReadPixels(x: Int, y: Int, width: Int, height: Int, format: Int, type: Int, offset: Int) {
        gl("glReadPixels", x, y, width, height, format, type, offset.toLong())
    }

    @JvmStatic @Implementation
    fun glFenceSync(condition: Int, flags: Int) = gl("glFenceSync", condition, flags)

    @JvmStatic @Implementation
    fun glClientWaitSync(sync: Long, flags: Int, timeout: Long) = gl("glClientWaitSync", sync, flags, timeout).toInt()

    @JvmStatic @Implementation
    fun glDeleteSync(sync: Long) {
        gl("glDeleteSync", sync)
    }

    @JvmStatic @Implementation
    fun glUnmapBuffer(target: Int) = gl("glUnmapBuffer", target).toByte() > 0

    @JvmStatic @Implementation
    fun glMapBufferRange(target: Int, offset: Int, length: Int, access: Int): Buffer? {
        val address = gl("glMapBufferRange", target, offset.toLong(), length.toLong(), access)
        return if (address == 0L) null else Pointer(address).getByteBuffer(0, length.toLong())
    }
}
