import Foundation

/// Reports the device's state at once and after each change, until it is released.
///
/// The observers are set only in `init`.
final class DeviceMonitor: @unchecked Sendable {
    struct Source: Sendable {
        var changes: [Notification.Name]
        /// The raw `ProcessInfo.ThermalState`, and whether Low Power Mode is on.
        var read: @Sendable () -> (thermal: Int, isLowPower: Bool)
    }

    private let observers: [any NSObjectProtocol]

    init(source: Source, report: @escaping @Sendable (DeviceState) -> Void) {
        let update: @Sendable () -> Void = {
            let (thermal, isLowPower) = source.read()
            // A level that a later system adds can only be hotter.
            let level: DeviceState.Thermal = [0: .nominal, 1: .fair, 2: .serious][thermal] ?? .critical
            report(DeviceState(thermal: level, isLowPower: isLowPower))
        }
        // Serial, so that reports keep their order, and off the posting thread, which may hold the lock
        // that reading the power state takes.
        let queue = DispatchQueue(label: "framescore.device")
        observers = source.changes.map { name in
            NotificationCenter.default.addObserver(forName: name, object: nil, queue: nil) { _ in
                queue.async(execute: update)
            }
        }
        // After observing, so that no change is missed. Reading also starts the thermal notifications.
        queue.sync(execute: update)
    }

    deinit {
        for observer in observers {
            NotificationCenter.default.removeObserver(observer)
        }
    }
}
