import Foundation
import FrameScore

/// An I420 picture with padded rows, a different stride in each plane, and nothing after its last pixel.
private final class Planes: RTCI420BufferProtocol {
    let (width, height, chromaWidth, chromaHeight): (Int32, Int32, Int32, Int32) = (161, 91, 81, 46)
    let (strideY, strideU, strideV): (Int32, Int32, Int32) = (192, 96, 128)
    let dataY: UnsafePointer<UInt8>
    let dataU: UnsafePointer<UInt8>
    let dataV: UnsafePointer<UInt8>
    /// The same picture with no padding.
    let tight: Frame

    init() {
        var bytes: [UInt8] = []
        func plane(_ width: Int, _ height: Int, stride: Int, seed: Int) -> UnsafePointer<UInt8> {
            let data = UnsafeMutablePointer<UInt8>.allocate(capacity: stride * (height - 1) + width)
            data.initialize(repeating: 255, count: stride * (height - 1) + width)
            for (y, x) in (0..<width * height).map({ $0.quotientAndRemainder(dividingBy: width) }) {
                data[y * stride + x] = UInt8(60 + (x * x / 40 + y * seed) % 130)
                bytes.append(data[y * stride + x])
            }
            return UnsafePointer(data)
        }
        dataY = plane(161, 91, stride: 192, seed: 7)
        dataU = plane(81, 46, stride: 96, seed: 2)
        dataV = plane(81, 46, stride: 128, seed: 5)
        tight = Frame(bytes, format: .i420, width: 161, height: 91)
    }

    deinit {
        for data in [dataY, dataU, dataV] { data.deallocate() }
    }

    func toI420() -> any RTCI420BufferProtocol { self }
}

/// Gives the recipe's renderer each kind of buffer, and compares its scores with those of the plain picture.
func checkCallRenderer() async throws {
    var planes = Planes()
    var whole = planes.tight
    whole.colorSpace = ColorSpace(matrix: .bt601)
    var cropped = whole
    cropped.crop = Rect(x: 20, y: 10, width: 120, height: 70)

    let track = RTCVideoTrack()
    let stream = try watch(track)
    try stream.setMaxFPS(nil)
    var scores = stream.scores().makeAsyncIterator()
    let scorer = try await FrameScorer.open()
    func check(_ buffer: any RTCVideoFrameBuffer, _ turn: RTCVideoRotation, is plain: Frame) async throws {
        // The sender's clock is days ahead.
        track.renderers[0].renderFrame(RTCVideoFrame(buffer: buffer, rotation: turn, timeStampNs: 1 << 50))
        var plain = plain
        plain.rotation = Rotation(rawValue: turn.rawValue) ?? .none
        let (found, expected) = (await scores.next(), try await scorer.score(plain))
        precondition(found?.quality == expected.quality, "\(buffer) at \(turn) scores otherwise")
        precondition(found.map { $0.timestamp < 86_400 } == true, "it has the sender's time")
    }
    track.renderers[0].renderFrame(nil)
    for turn in [RTCVideoRotation.none, .quarter, .half, .threeQuarters] {
        try await check(planes, turn, is: whole)
    }
    try await check(
        RTCCVPixelBuffer(planes.tight, crop: (20, 10, 120, 70), converted: planes), .quarter, is: cropped)
    try await check(RTCCVPixelBuffer(nil, crop: (0, 0, 161, 91), converted: planes), .none, is: whole)
    precondition(isKnownUniquelyReferenced(&planes), "a buffer was retained")

    // A track goes on for a moment after its stream has closed.
    stream.close()
    track.renderers[0].renderFrame(RTCVideoFrame(buffer: planes, rotation: .none, timeStampNs: 0))

    // With no frame, a stream that was told nothing would be a screen's.
    let taken = try [nil, .screen].map {
        try CallRenderer(FrameStream(Options(content: $0))).stream.summary.content
    }
    precondition(taken == [.camera, .screen], "the content was \(taken)")
}
