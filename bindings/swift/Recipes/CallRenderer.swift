// Copy this file into your app. docs/calls.md shows it in use. It has run only against stand-ins for WebRTC.

import FrameScore
import WebRTC

/// Passes a track's frames to a stream. It reads them in place, on the decoder's thread, and keeps none.
///
/// Each frame has the time of its arrival, because the sender's timestamps would hide a stall in the network.
/// WebRTC's frames name no colour space, so I420 is read as limited-range BT.601.
final class CallRenderer: NSObject, RTCVideoRenderer {
    let stream: FrameStream

    init(_ stream: FrameStream) {
        self.stream = stream
        stream.assumeContent(.camera)
    }

    func setSize(_ size: CGSize) {}

    func renderFrame(_ frame: RTCVideoFrame?) {
        guard let frame else { return }
        let color = ColorSpace(matrix: .bt601)
        if let native = frame.buffer as? RTCCVPixelBuffer,
            var picture = try? Frame(native.pixelBuffer, colorSpace: color)
        {
            picture.crop = Rect(
                x: Int(native.cropX), y: Int(native.cropY), width: Int(native.cropWidth),
                height: Int(native.cropHeight))
            return submit(picture, frame.rotation)
        }
        let yuv = frame.buffer.toI420()  // an I420 buffer gives itself
        func plane(_ data: UnsafePointer<UInt8>, _ stride: Int32, _ width: Int32, _ rows: Int32)
            -> Frame.Plane
        {
            Frame.Plane(.init(start: data, count: Int(stride * (rows - 1) + width)), rowStride: Int(stride))
        }
        let planes = [
            plane(yuv.dataY, yuv.strideY, yuv.width, yuv.height),
            plane(yuv.dataU, yuv.strideU, yuv.chromaWidth, yuv.chromaHeight),
            plane(yuv.dataV, yuv.strideV, yuv.chromaWidth, yuv.chromaHeight),
        ]
        var picture = Frame(planes: planes, format: .i420, width: Int(yuv.width), height: Int(yuv.height))
        picture.colorSpace = color
        withExtendedLifetime(yuv) { submit(picture, frame.rotation) }
    }

    private func submit(_ picture: Frame, _ rotation: RTCVideoRotation) {
        var picture = picture
        picture.rotation = Rotation(degrees: CGFloat(rotation.rawValue))
        do { try stream.submit(picture) } catch FrameScoreError.closed {} catch { print(error) }
    }
}
