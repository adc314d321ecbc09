@preconcurrency import AVFoundation
import FrameScore
import os

/// Feeds the back camera to a stream. The session is changed only on `queue`, where frames also arrive.
final class Camera: NSObject, AVCaptureVideoDataOutputSampleBufferDelegate, @unchecked Sendable {
    struct Unavailable: LocalizedError {
        var errorDescription: String? { "No camera. Run on a device, and allow the camera in Settings." }
    }

    let session = AVCaptureSession()
    let stream: FrameStream
    private let queue = DispatchQueue(label: "camera", qos: .userInitiated)

    static func open() async throws -> Camera {
        guard await AVCaptureDevice.requestAccess(for: .video) else { throw Unavailable() }
        var options = Options(admission: .dropNew, maxFPS: 15)
        options.motion = MotionOptions()
        return try await Camera(stream: FrameStream.open(options))
    }

    private init(stream: FrameStream) throws {
        self.stream = stream
        super.init()
        guard let device = AVCaptureDevice.default(for: .video) else { throw Unavailable() }
        let input = try AVCaptureDeviceInput(device: device)
        let output = AVCaptureVideoDataOutput()
        guard session.canAddInput(input), session.canAddOutput(output) else { throw Unavailable() }
        session.addInput(input)
        session.addOutput(output)
        // Left to choose, a newer iPhone may deliver a compressed format that the CPU cannot read.
        output.videoSettings = [
            kCVPixelBufferPixelFormatTypeKey as String: kCVPixelFormatType_420YpCbCr8BiPlanarFullRange
        ]
        output.setSampleBufferDelegate(self, queue: queue)
        queue.async { self.session.startRunning() }
    }

    func close() {
        queue.async {
            self.session.stopRunning()
            self.stream.close()
        }
    }

    func captureOutput(
        _ output: AVCaptureOutput, didOutput sampleBuffer: CMSampleBuffer,
        from connection: AVCaptureConnection
    ) {
        do {
            // The app is always in portrait, where the back camera's buffers lie on their side.
            try stream.submit(sampleBuffer, orientation: .right)
        } catch {
            Logger().error("A frame was refused: \(error.localizedDescription, privacy: .public)")
        }
    }
}
