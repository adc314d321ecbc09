package dev.framescore

/** What runs the model. There may be more in a later release, so a `when` needs an `else`. */
public class Engine internal constructor(name: String) : Named(name) {
    public companion object {
        /** ONNX Runtime, which runs any model and has the accelerators. The lite flavour comes without it. */
        @JvmField
        public val ONNX_RUNTIME: Engine = Engine("onnxruntime")

        /** The lite flavour's own engine. It runs the default model alone, on the CPU. */
        @JvmField
        public val BUILTIN: Engine = Engine("builtin")
    }
}
