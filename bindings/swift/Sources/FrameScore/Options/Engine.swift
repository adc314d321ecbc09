/// What runs the model.
///
/// On Apple's platforms, ONNX Runtime is used only if the app links the `FrameScore` product. It is not
/// looked for in a Mac's cache or at `ORT_DYLIB_PATH`.
public struct Engine: Choice {
    /// ONNX Runtime, which runs any model and has the accelerators. The lite flavour comes without it.
    public static let onnxRuntime = Engine(rawValue: "onnxruntime")
    /// The lite flavour's own engine. It runs the default model alone, on the CPU.
    public static let builtin = Engine(rawValue: "builtin")

    public let rawValue: String
}
