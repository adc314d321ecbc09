internal import FrameScoreBridge

/// Runs a native call, so that no generated error type reaches the app.
func bridged<T>(_ call: () throws -> T) throws -> T {
    do {
        return try call()
    } catch NativeError.Failed(let fault) {
        throw FrameScoreError(fault)
    } catch {
        throw error as? FrameScoreError
            ?? .internalFault("framescore failed internally, please report it: \(error)")
    }
}

extension FrameScoreError {
    init(_ fault: NativeFault) {
        switch fault.kind {
        case .invalidFrame: self = .invalidFrame(fault.reason)
        case .invalidArgument: self = .invalidArgument(fault.reason)
        case .model: self = .model(fault.reason)
        case .settings: self = .settings(fault.reason)
        case .memoryBudget(let needed, let budget):
            self = .memoryBudget(needed: Int(needed), budget: Int(budget))
        case .runtime: self = .runtime(fault.reason)
        case .inference: self = .inference(fault.reason)
        case .closed: self = .closed
        case .internal: self = .internalFault(fault.reason)
        }
    }
}
