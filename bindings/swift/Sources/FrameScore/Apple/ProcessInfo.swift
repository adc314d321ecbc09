import Foundation

extension DeviceMonitor.Source {
    /// `nil` where the system reports nothing.
    static var system: Self? {
        #if canImport(Darwin)
        Self(changes: [ProcessInfo.thermalStateDidChangeNotification, .NSProcessInfoPowerStateDidChange]) {
            (ProcessInfo.processInfo.thermalState.rawValue, ProcessInfo.processInfo.isLowPowerModeEnabled)
        }
        #else
        nil
        #endif
    }
}
