internal import FrameScoreBridge

/// A model as an open scorer or stream runs it.
public struct ModelInfo: Sendable, Hashable {
    /// The model's `framescore.model_version` metadata. The default model always has one.
    public let version: String?
    /// The version of ``Stats/engine``: ONNX Runtime's, or for the built-in engine this library's.
    public let runtimeVersion: String
    /// An own model's settings in force, with defaults filled in.
    public let settings: ModelSettings?
    /// The shape of an own model's values; empty for the default model.
    public let shape: [Int]
    /// Whether a packed reference was run and gave its expected output.
    public let referenceChecked: Bool
    /// Likely slips in the settings, such as a swapped mean and std. They are also logged.
    public let warnings: [String]
    /// What is held until closing.
    public let memory: Memory

    /// How many values each frame gives.
    public var valueCount: Int { shape.isEmpty ? 0 : shape.reduce(1, *) }
}

/// The bytes that an open scorer or stream holds. They do not change until it closes.
///
/// Not covered: ONNX Runtime's own code and tables, the passing peak while a model loads, whatever an
/// accelerator takes, and the buffer that a `CGImage` is drawn into.
public struct Memory: Sendable, Hashable {
    /// The model's weights, taken as the size of its file.
    public let model: Int
    /// What the runtime allocated to prepare and run the model.
    public let working: Int
    /// Slots, filter tables, bound inputs and outputs, results and thumbnails.
    public let buffers: Int

    /// The sum, which is what ``Options/memoryBudget`` is compared with.
    public var total: Int { model + working + buffers }
}

/// Where the model was asked to run, and where it does.
public struct Provider: Sendable, Hashable {
    /// What the options asked for.
    public let requested: Accelerator
    /// What runs the model now.
    public let active: Accelerator
    /// Why the two differ.
    public let fallback: String?
}

extension ModelInfo {
    init(_ native: NativeInfo) {
        self.init(
            version: native.modelVersion, runtimeVersion: native.runtimeVersion,
            settings: native.settings.map(ModelSettings.init(_:)), shape: native.shape.map(Int.init),
            referenceChecked: native.referenceChecked, warnings: native.warnings,
            memory: Memory(
                model: Int(native.modelBytes), working: Int(native.workingBytes),
                buffers: Int(native.bufferBytes)))
    }
}

extension Provider {
    init(_ native: NativeProvider) {
        self.init(
            requested: .init(rawValue: native.requested), active: .init(rawValue: native.active),
            fallback: native.fallback)
    }
}
