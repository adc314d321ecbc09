internal import FrameScoreBridge

/// A kind of fault that the default model looks for.
public enum Defect: String, Sendable, CaseIterable {
    /// Out of focus, shaken or upscaled.
    case blur
    /// Sensor grain.
    case noise
    /// Blocks, ringing and smearing from an encoder.
    case compression
    /// Too dark.
    case underexposure
    /// Too bright.
    case overexposure
}

/// A number for each defect: in a ``Score`` from 0 (absent) to 1 (severe), and in a ``Summary`` seconds.
public struct Defects<Value: BinaryFloatingPoint & Sendable>: Sendable, Hashable {
    /// See ``Defect/blur``.
    public var blur: Value
    /// See ``Defect/noise``.
    public var noise: Value
    /// See ``Defect/compression``.
    public var compression: Value
    /// See ``Defect/underexposure``.
    public var underexposure: Value
    /// See ``Defect/overexposure``.
    public var overexposure: Value

    /// Zero for whatever is left out.
    public init(
        blur: Value = 0, noise: Value = 0, compression: Value = 0, underexposure: Value = 0,
        overexposure: Value = 0
    ) {
        self.blur = blur
        self.noise = noise
        self.compression = compression
        self.underexposure = underexposure
        self.overexposure = overexposure
    }

    /// The number for one defect.
    public subscript(defect: Defect) -> Value {
        switch defect {
        case .blur: blur
        case .noise: noise
        case .compression: compression
        case .underexposure: underexposure
        case .overexposure: overexposure
        }
    }
}

extension Defect {
    init(_ native: NativeDefect) {
        switch native {
        case .blur: self = .blur
        case .noise: self = .noise
        case .compression: self = .compression
        case .underexposure: self = .underexposure
        case .overexposure: self = .overexposure
        }
    }
}
