package dev.framescore.android.tap

import android.opengl.GLES30
import dev.framescore.Size
import java.nio.ByteBuffer
import java.nio.ByteOrder

/**
 * Fills the viewport with the bound external texture, each pixel the mean of [taps] by [taps] samples. It belongs to
 * the context that is current when it is made.
 */
internal class Quad(private val taps: Int) {
    private val corners = ByteBuffer.allocateDirect(8 * Float.SIZE_BYTES).order(ByteOrder.nativeOrder())
        .asFloatBuffer().apply { put(floatArrayOf(0f, 0f, 1f, 0f, 0f, 1f, 1f, 1f)).rewind() }

    private val program = GLES30.glCreateProgram().also { program ->
        GLES30.glAttachShader(program, compile(GLES30.GL_VERTEX_SHADER, VERTEX))
        GLES30.glAttachShader(program, compile(GLES30.GL_FRAGMENT_SHADER, fragment(taps)))
        GLES30.glLinkProgram(program)
        val linked = glInt { GLES30.glGetProgramiv(program, GLES30.GL_LINK_STATUS, it, 0) }
        check(linked != 0) { "linking the shaders failed: ${GLES30.glGetProgramInfoLog(program)}" }
    }
    private val corner = GLES30.glGetAttribLocation(program, "corner")
    private val transform = GLES30.glGetUniformLocation(program, "transform")
    private val up = GLES30.glGetUniformLocation(program, "up")
    private val pixel = GLES30.glGetUniformLocation(program, "pixel")

    /** OpenGL's first row is the bottom one, so a picture for memory is drawn [flipped]. */
    fun draw(textureTransform: FloatArray, viewport: Size, flipped: Boolean) {
        GLES30.glUseProgram(program)
        GLES30.glUniformMatrix4fv(transform, 1, false, textureTransform, 0)
        GLES30.glUniform1f(up, if (flipped) -1f else 1f)
        GLES30.glUniform2f(pixel, 1f / viewport.width, 1f / viewport.height)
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
            uniform vec2 pixel;
            varying vec2 place, across, down;
            void main() {
                gl_Position = vec4((corner * 2.0 - 1.0) * vec2(1.0, up), 0.0, 1.0);
                place = (transform * vec4(corner, 0.0, 1.0)).xy;
                across = transform[0].xy * pixel.x;
                down = transform[1].xy * pixel.y;
            }
        """.trimIndent()

        // Medium precision cannot address every pixel of a screen, and the error would be scored as blur.
        fun fragment(taps: Int) = """
            #extension GL_OES_EGL_image_external : require
            precision highp float;
            uniform samplerExternalOES picture;
            varying vec2 place, across, down;
            void main() {
                vec4 sum = vec4(0.0);
                for (int y = 0; y < $taps; y++) {
                    for (int x = 0; x < $taps; x++) {
                        vec2 offset = (vec2(x, y) + 0.5) / $taps.0 - 0.5;
                        sum += texture2D(picture, place + offset.x * across + offset.y * down);
                    }
                }
                gl_FragColor = sum / ${taps * taps}.0;
            }
        """.trimIndent()
    }
}
