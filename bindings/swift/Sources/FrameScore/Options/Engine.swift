/// What runs the model.
public struct Engine: Choice {
    /// ONNX Runtime, which runs any model and has the accelerators. The lite flavour comes without it.
    public static let onnxRuntime = Engine(rawValue: "onnxruntime")
    /// The lite flavour's own engine. It runs the default model alone, on the CPU.
    public static let builtin = Engine(rawValue: "builtin")

    public let rawValue: String
}
