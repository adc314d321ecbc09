internal import FrameScoreBridge

/// The device's condition, which lowers a stream's rate.
public struct DeviceState: Sendable, Hashable {
    /// How hot the device is, by the names of `ProcessInfo.ThermalState`. Each level lowers the rate further.
    public struct Thermal: Choice {
        public static let nominal = Self(rawValue: "nominal")
        public static let fair = Self(rawValue: "fair")
        public static let serious = Self(rawValue: "serious")
        public static let critical = Self(rawValue: "critical")

        public let rawValue: String
    }

    /// How hot it is.
    public var thermal: Thermal
    /// Whether Low Power Mode is on.
    public var isLowPower: Bool

    /// By default, a device that needs no back-off.
    public init(thermal: Thermal = .nominal, isLowPower: Bool = false) {
        self.thermal = thermal
        self.isLowPower = isLowPower
    }
}

extension NativeSession {
    func setDeviceState(_ state: DeviceState) {
        // Only a scorer or an unknown level is refused.
        try? setDeviceState(thermal: state.thermal.rawValue, lowPower: state.isLowPower)
    }
}
