// Copy this file into your app. It has run only against stand-ins for Vision.

import FrameScore
import Vision

func pageFeed() throws -> DetectorFeed {
    try DetectorFeed(.page) { image in
        let request = VNDetectDocumentSegmentationRequest()
        try image.perform([request])
        return request.results?.first { $0.confidence > 0.5 }?.boundingBox
    }
}

func faceFeed() throws -> DetectorFeed {
    try DetectorFeed(.face) { image in
        let request = VNDetectFaceRectanglesRequest()
        try image.perform([request])
        return request.results?.map(\.boundingBox).max { $0.width < $1.width }
    }
}

/// Gives a shutter the box that Vision finds as each frame's subject.
///
/// Call `submit` from `captureOutput`, and follow `stream` as docs/shutter.md shows. Vision runs on the camera's
/// queue, so leave `alwaysDiscardsLateVideoFrames` on.
final class DetectorFeed {
    let stream: FrameStream
    private let find: (VNImageRequestHandler) throws -> CGRect?
    private var subject = Region.empty
    private var misses = 0

    init(_ shutter: Shutter, find: @escaping (VNImageRequestHandler) throws -> CGRect?) throws {
        stream = try FrameStream(Options(admission: .dropNew, maxFPS: 15, shutter: shutter, content: .camera))
        self.find = find
    }

    /// `orientation` is `.right` for a back camera held upright.
    func submit(_ buffer: CMSampleBuffer, orientation: CGImagePropertyOrientation) throws {
        let box = try find(VNImageRequestHandler(cmSampleBuffer: buffer, orientation: orientation))
        // The last box is kept over a few misses, because one frame without a subject starts a new scene.
        misses = box == nil ? misses + 1 : 0
        subject = box.flatMap(Region.init(visionRect:)) ?? (misses < 5 ? subject : .empty)
        var frame = try Frame(buffer, orientation: orientation)
        frame.subject = subject
        try stream.submit(frame)
    }
}
