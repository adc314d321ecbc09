import Foundation
import XCTest

@testable import FrameScore

final class DeviceStateTests: XCTestCase {
    private final class Device: Sendable {
        let change = Notification.Name(UUID().uuidString)
        let state = Locked((thermal: 1, isLowPower: false))

        var source: DeviceMonitor.Source {
            DeviceMonitor.Source(changes: [change]) { self.state.withLock { $0 } }
        }

        func become(thermal: Int, isLowPower: Bool) {
            state.withLock { $0 = (thermal, isLowPower) }
            NotificationCenter.default.post(name: change, object: nil)
        }
    }

    func testHeatAndLowPowerLowerTheRateFromTheStart() async throws {
        let device = Device()
        let stream = try FrameStream(
            .model("mean") { ($0.maxFPS, $0.followsDeviceState) = (20, true) }, device: device.source)
        XCTAssertEqual(stream.stats.backOff.effectiveFPS, 15)
        for (thermal, isLowPower, fps) in [(2, false, 8.0), (3, true, 1), (0, true, 10), (4, false, 2)] {
            device.become(thermal: thermal, isLowPower: isLowPower)
            try await eventually { stream.stats.backOff.effectiveFPS == fps }
        }
        XCTAssertEqual(stream.stats.backOff.device, DeviceState(thermal: .critical))
    }

    func testAnAppMayReportTheStateItself() throws {
        let stream = try FrameStream(.model("mean") { $0.maxFPS = 20 }, device: Device().source)
        XCTAssertEqual(stream.stats.backOff.effectiveFPS, 20)
        stream.setDeviceState(DeviceState(isLowPower: true))
        XCTAssertEqual(stream.stats.backOff.effectiveFPS, 10)
    }

    func testClosingRemovesTheObservers() throws {
        var device: Device? = Device()
        weak var observed = device
        let stream = try FrameStream(.model("mean") { $0.followsDeviceState = true }, device: device?.source)
        device = nil
        XCTAssertNotNil(observed)
        stream.close()
        XCTAssertNil(observed)
    }
}
