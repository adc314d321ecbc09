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
        /// It is the crate `rten`, with only the default model's operators. It computes on threads of its own
        /// while its caller waits. It allocates an inference's memory each time, and the most that it takes
        /// is counted in [`Memory::working`](crate::Memory::working). `close` waits for an inference that has
        /// begun.
        Builtin = "builtin",
    }
}
