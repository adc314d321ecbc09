/// A kind of fault that the default model looks for: five of the whole picture, then three of a part.
public struct Defect: Choice, RawRepresentable {
    /// Out of focus, shaken or upscaled.
    public static let blur = Self(rawValue: "blur")
    /// Sensor grain.
    public static let noise = Self(rawValue: "noise")
    /// Blocks, ringing and smearing from an encoder.
    public static let compression = Self(rawValue: "compression")
    /// Too dark.
    public static let underexposure = Self(rawValue: "underexposure")
    /// Too bright.
    public static let overexposure = Self(rawValue: "overexposure")
    /// Much of the picture is out of focus. See ``Areas/soft``.
    public static let soft = Self(rawValue: "soft")
    /// A part is burnt out by a reflection or a lamp. See ``Areas/glare``.
    public static let glare = Self(rawValue: "glare")
    /// A part is lost to a decoding fault. See ``Areas/broken``.
    public static let broken = Self(rawValue: "broken")

    public let rawValue: String
    public init(rawValue: String) { self.rawValue = rawValue }
}

/// A number for each defect of the whole picture: in a ``Score`` from 0 (absent) to 1 (severe), and in a
/// ``Summary`` seconds.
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

    /// The number for one defect; `nil` for a defect of a part, whose share is in ``Score/areas``.
    public subscript(defect: Defect) -> Value? {
        switch defect {
        case .blur: blur
        case .noise: noise
        case .compression: compression
        case .underexposure: underexposure
        case .overexposure: overexposure
        default: nil
        }
    }
}
