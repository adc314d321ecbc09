import Foundation

/// How a buffer lies, with the names and EXIF numbers of `CGImagePropertyOrientation`.
enum Orientation: UInt32, CaseIterable {
    case up = 1
    case upMirrored, down, downMirrored, leftMirrored, right, rightMirrored, left

    /// From `RPVideoSampleOrientationKey`. ReplayKit names the turn that the picture was given, and EXIF the
    /// turn that undoes it, so left and right change places.
    init?(replayKit value: UInt32) {
        guard let named = Self(rawValue: value) else { return nil }
        self = named == .left ? .right : named == .right ? .left : named
    }

    /// From an image's metadata. An image that has none, or nonsense, is upright.
    init(exif value: Any?) {
        self = (value as? NSNumber).flatMap { Self(rawValue: $0.uint32Value) } ?? .up
    }

    /// From the raw value of `UIImage.Orientation`, which has the same names in another order.
    init(uiKit value: Int) {
        let order: [Self] = [
            .up, .down, .left, .right, .upMirrored, .downMirrored, .leftMirrored, .rightMirrored,
        ]
        self = order.indices.contains(value) ? order[value] : .up
    }

    /// The nearest to a track's `preferredTransform`, which takes (x, y) to (ax + cy, bx + dy) with y down.
    init(a: CGFloat, b: CGFloat, c: CGFloat, d: CGFloat) {
        if abs(b) + abs(c) > abs(a) + abs(d) {
            self = b > 0 ? (c > 0 ? .leftMirrored : .right) : (c > 0 ? .left : .rightMirrored)
        } else {
            self = a < 0 ? (d < 0 ? .down : .upMirrored) : (d < 0 ? .downMirrored : .up)
        }
    }

    var rotation: Rotation {
        switch self {
        case .up, .upMirrored: .none
        case .right, .leftMirrored: .clockwise90
        case .down, .downMirrored: .clockwise180
        case .left, .rightMirrored: .clockwise270
        }
    }

    var mirror: Bool {
        switch self {
        case .up, .right, .down, .left: false
        case .upMirrored, .leftMirrored, .downMirrored, .rightMirrored: true
        }
    }
}
