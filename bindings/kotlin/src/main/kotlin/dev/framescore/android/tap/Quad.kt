package dev.framescore.android.tap

import android.opengl.GLES30
import java.nio.ByteBuffer
import java.nio.ByteOrder

/** Fills the viewport with the bound external texture. It belongs to the context that is current when it is made. */
internal class Quad {
    private val corners = ByteBuffer.allocateDirect(8 * Float.SIZE_BYTES).order(ByteOrder.nativeOrder())
        .asFloatBuffer().apply { put(floatArrayOf(0f, 0f, 1f, 0f, 0f, 1f, 1f, 1f)).rewind() }

    private val program = GLES30.glCreateProgram().also { program ->
        GLES30.glAttachShader(program, compile(GLES30.GL_VERTEX_SHADER, VERTEX))
        GLES30.glAttachShader(program, compile(GLES30.GL_FRAGMENT_SHADER, FRAGMENT))
        GLES30.glLinkProgram(program)
        val linked = glInt { GLES30.glGetProgramiv(program, GLES30.GL_LINK_STATUS, it, 0) }
        check(linked != 0) { "linking the shaders failed: ${GLES30.glGetProgramInfoLog(program)}" }
    }
    private val corner = GLES30.glGetAttribLocation(program, "corner")
    private val transform = GLES30.glGetUniformLocation(program, "transform")
    private val up = GLES30.glGetUniformLocation(program, "up")

    /** OpenGL's first row is the bottom one, so a picture for memory is drawn [flipped]. */
    fun draw(textureTransform: FloatArray, flipped: Boolean) {
        GLES30.glUseProgram(program)
        GLES30.glUniformMatrix4fv(transform, 1, false, textureTransform, 0)
        GLES30.glUniform1f(up, if (flipped) -1f else 1f)
        GLES30.glEnableVertexAttribArray(corner)
        GLES30.glVertexAttribPointer(corner, 2, GLES30.GL_FLOAT, false, 0, corners)
        GLES30.glDrawArrays(GLES30.GL_TRIANGLE_STRIP, 0, 4)
    }

    private fun compile(type: Int, source: String) = GLES30.glCreateShader(type).also { shader ->
        GLES30.glShaderSource(shader, source)
        GLES30.glCompileShader(shader)
        val compiled = glInt { GLES30.glGetShaderiv(shader, GLES30.GL_COMPILE_STATUS, it, 0) }
        check(compiled != 0) { "compiling a shader failed: ${GLES30.glGetShaderInfoLog(shader)}" }
    }

    private companion object {
        val VERTEX = """
            attribute vec2 corner;
            uniform mat4 transform;
            uniform float up;
            varying vec2 place;
            void main() {
                gl_Position = vec4((corner * 2.0 - 1.0) * vec2(1.0, up), 0.0, 1.0);
                place = (transform * vec4(corner, 0.0, 1.0)).xy;
            }
        """.trimIndent()

        // Medium precision cannot address every pixel of a screen, and the error would be scored as blur.
        val FRAGMENT = """
            #extension GL_OES_EGL_image_external : require
            precision highp float;
            uniform samplerExternalOES picture;
            varying vec2 place;
            void main() {
                gl_FragColor = texture2D(picture, place);
            }
        """.trimIndent()
    }
}

/** The result of an OpenGL call that writes one int. */
internal inline fun glInt(call: (IntArray) -> Unit): Int = IntArray(1).also(call)[0]
