// Only the SDK of iOS 27 and later has the framework, and only for devices.
#if canImport(ScreenCaptureKit)
import FrameScore
@preconcurrency import ScreenCaptureKit
import SwiftUI

/// Starts and stops scoring the screen in the app itself, with no extension.
@available(iOS 27, *)
struct ScreenCaptureRows: View {
    @State private var problem: String?

    var body: some View {
        Button("Score the screen with ScreenCaptureKit") {
            problem = nil
            ScreenCapture.shared.offer { cause in Task { @MainActor in problem = cause } }
        }
        Button("Stop") { ScreenCapture.shared.stop() }
        if let problem { Text(problem).foregroundColor(.red) }
    }
}

/// Passes ScreenCaptureKit's frames to a `Broadcast`, as `SampleHandler` does ReplayKit's.
///
/// Its properties are touched only on `queue`, where frames also arrive.
@available(iOS 27, *)
final class ScreenCapture: NSObject, SCContentSharingPickerObserver, SCStreamDelegate, SCStreamOutput,
    @unchecked Sendable
{
    static let shared = ScreenCapture()

    private let queue = DispatchQueue(label: "screen capture", qos: .userInitiated)
    private var running: (stream: SCStream, broadcast: Broadcast)?
    private var report: @Sendable (String) -> Void = { _ in }

    override private init() {
        super.init()
        SCContentSharingPicker.shared.add(self)
    }

    /// Shows the system's picker. The capture begins once the user has agreed.
    @MainActor
    func offer(onProblem: @escaping @Sendable (String) -> Void) {
        let picker = SCContentSharingPicker.shared
        guard picker.isAvailable else { return onProblem("This device does not allow screen capture.") }
        queue.async { self.report = onProblem }
        picker.isActive = true
        picker.present()
    }

    func stop() {
        queue.async { self.finish() }
    }

    private func start(_ filter: SCContentFilter) throws {
        finish()
        // Blur and compression are scored at the screen's own size.
        let (configuration, scale) = (SCStreamConfiguration(), CGFloat(filter.pointPixelScale))
        if !filter.contentRect.isEmpty {
            configuration.width = Int(filter.contentRect.width * scale)
            configuration.height = Int(filter.contentRect.height * scale)
        }
        let stream = SCStream(filter: filter, configuration: configuration, delegate: self)
        try stream.addStreamOutput(self, type: .screen, sampleHandlerQueue: queue)
        running = (stream, try Broadcast(statusFile: AppGroup.statusFile()))
        stream.startCapture { error in
            if let error { self.stream(stream, didStopWithError: error) }
        }
    }

    private func finish() {
        running?.stream.stopCapture(completionHandler: nil)
        running?.broadcast.finish()
        running = nil
    }

    func contentSharingPicker(
        _ picker: SCContentSharingPicker, didUpdateWith filter: SCContentFilter, for stream: SCStream?
    ) {
        queue.async {
            do { try self.start(filter) } catch { self.report(error.localizedDescription) }
        }
    }

    func contentSharingPicker(_ picker: SCContentSharingPicker, didCancelFor stream: SCStream?) {}

    func contentSharingPickerStartDidFailWithError(_ error: any Error) {
        queue.async { self.report(error.localizedDescription) }
    }

    func stream(_ stream: SCStream, didOutputSampleBuffer buffer: CMSampleBuffer, of type: SCStreamOutputType)
    {
        if stream === running?.stream { running?.broadcast.append(buffer) }
    }

    func stream(_ stream: SCStream, didStopWithError error: any Error) {
        queue.async {
            guard stream === self.running?.stream else { return }
            self.finish()
            if (error as? SCStreamError)?.code != .userStopped { self.report(error.localizedDescription) }
        }
    }
}
#endif
