import Foundation

/// What can go wrong, sorted by what the caller can do about it. Each message gives the cause and the remedy.
///
/// Later versions may add cases, so give a `switch` a `default`.
public enum FrameScoreError: Error, Sendable, Hashable {
    /// The frame's format, size, strides, buffers or crop do not fit together.
    case invalidFrame(String)
    /// An option or argument is out of range.
    case invalidArgument(String)
    /// The model cannot be read or run, or it fails its reference check.
    case model(String)
    /// A model setting is missing, or contradicts the model or another setting.
    case settings(String)
    /// The model needs more bytes than ``Options/memoryBudget`` allows.
    case memoryBudget(needed: Int, budget: Int)
    /// ONNX Runtime is missing or too old.
    case runtime(String)
    /// The model failed on one frame. The next frame may succeed.
    case inference(String)
    /// The scorer or stream was closed.
    case closed
    /// A fault in framescore itself.
    case internalFault(String)
}

extension FrameScoreError: LocalizedError, CustomStringConvertible {
    /// The cause and the remedy.
    public var description: String {
        switch self {
        case .invalidFrame(let text), .invalidArgument(let text), .model(let text), .settings(let text),
            .runtime(let text), .inference(let text), .internalFault(let text):
            text
        case .memoryBudget(let needed, let budget):
            "the model needs at least \(needed) bytes but the memory budget is \(budget) bytes; "
                + "raise the budget, or use a smaller model or input size"
        case .closed:
            "this scorer is closed; open a new one to score more frames"
        }
    }

    /// The same as ``description``.
    public var errorDescription: String? { description }
}
