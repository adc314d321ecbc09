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
