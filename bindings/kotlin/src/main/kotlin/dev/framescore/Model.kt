package dev.framescore

import java.io.File

/** An ONNX model. It is read when a scorer opens. */
public class Model internal constructor(
    private val name: String,
    internal val path: String? = null,
    internal val read: (() -> ByteArray)? = null,
) {
    override fun toString(): String = name

    public companion object {
        /** The embedded quality model. */
        @JvmField
        public val DEFAULT: Model = Model("the default model")

        @JvmStatic
        public fun fromFile(file: File): Model = Model(file.path, path = file.path)

        /** The array is not copied until a scorer opens. */
        @JvmStatic
        public fun fromBytes(bytes: ByteArray): Model = Model("a model of ${bytes.size} bytes") { bytes }
    }
}
