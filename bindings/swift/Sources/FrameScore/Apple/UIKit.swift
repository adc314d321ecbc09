#if canImport(UIKit)
import UIKit

extension Frame {
    /// A frame from an image's pixels, whatever its `scale`, turned by its `imageOrientation`. It is drawn
    /// like the `CGImage` or `CIImage` that it holds.
    ///
    /// - Throws: ``FrameScoreError/invalidFrame(_:)`` for an image that holds neither.
    public init(_ image: UIImage, timestamp: TimeInterval? = nil) throws {
        let orientation = Orientation(uiKit: image.imageOrientation.rawValue)
        if let bitmap = image.cgImage {
            self.init(bitmap, lying: orientation, timestamp: timestamp)
        } else if let recipe = image.ciImage {
            try self.init(recipe, lying: orientation, timestamp: timestamp)
        } else {
            throw FrameScoreError.invalidFrame(
                "the UIImage has no pixels; draw it with a UIGraphicsImageRenderer first")
        }
    }
}
#endif
