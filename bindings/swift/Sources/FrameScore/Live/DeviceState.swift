internal import FrameScoreBridge

/// The device's condition, which lowers a stream's rate. Without a cap, shares are of 30 frames a second.
public struct DeviceState: Sendable, Hashable {
    /// How hot the device is. The raw values are those of `ProcessInfo.ThermalState`.
    public enum Thermal: Int, Sendable {
        /// The full rate.
        case nominal
        /// Three quarters of the rate.
        case fair
        /// Two fifths of the rate.
        case serious
        /// A tenth of the rate.
        case critical
    }

    /// How hot it is.
    public var thermal: Thermal
    /// Low Power Mode, which halves the rate.
    public var isLowPower: Bool

    /// By default, a device that needs no back-off.
    public init(thermal: Thermal = .nominal, isLowPower: Bool = false) {
        self.thermal = thermal
        self.isLowPower = isLowPower
    }
}

extension NativeStream {
    func setDeviceState(_ state: DeviceState) {
        setDeviceState(thermal: state.thermal.native, lowPower: state.isLowPower)
    }
}

extension DeviceState.Thermal {
    init(_ native: NativeThermal) {
        switch native {
        case .nominal: self = .nominal
        case .fair: self = .fair
        case .serious: self = .serious
        case .critical: self = .critical
        }
    }

    var native: NativeThermal {
        switch self {
        case .nominal: .nominal
        case .fair: .fair
        case .serious: .serious
        case .critical: .critical
        }
    }
}
