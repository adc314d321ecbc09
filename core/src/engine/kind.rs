//! The engines by name.

use crate::system::choices;

choices! {
    /// What runs a model. The two give the default model's scores within 0.001 of each other.
    #[derive(Default)]
    Engine {
        /// ONNX Runtime, a library apart from this one. It runs any model, and has the accelerators.
        #[default]
        OnnxRuntime = "onnxruntime",
        /// Part of this library, with the `builtin` feature. It runs the default model alone, on the CPU.
        ///
        /// It computes on the scoring thread alone, whatever [`threads`](crate::Options::threads) says, and allocates
        /// nothing for a frame. `close` waits for an inference that has begun.
        Builtin = "builtin",
    }
}
