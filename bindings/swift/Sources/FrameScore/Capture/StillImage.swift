import Foundation

#if canImport(CoreGraphics)
import CoreGraphics
#endif

extension Frame {
    /// The frame that `read` makes of an image file.
    init(file url: URL, read: () -> Frame?) throws {
        guard url.isFileURL else {
            throw FrameScoreError.invalidFrame(
                "\(url) is not a file URL; download the image first, and give its file")
        }
        guard FileManager.default.isReadableFile(atPath: url.path) else {
            throw FrameScoreError.invalidFrame(
                "\(url.path) is missing or may not be read; for a file that the user picked, "
                    + "call startAccessingSecurityScopedResource() first")
        }
        guard let frame = read() else {
            throw FrameScoreError.invalidFrame(
                "\(url.path) is not an image that this system reads; score a video as an AVAsset")
        }
        self = frame
    }
}

extension CGRect {
    /// The whole pixels of a `CIImage`'s extent. Those that it covers in part are partly transparent.
    func wholePixels() throws -> CGRect {
        let (x, y) = (minX.rounded(.up), minY.rounded(.up))
        let (across, down) = (maxX.rounded(.down) - x, maxY.rounded(.down) - y)
        guard !isInfinite, Frame.fits(width: Double(across), height: Double(down)) else {
            throw FrameScoreError.invalidFrame(
                "the image's extent is \(isInfinite ? "infinite" : "\(width)×\(height)") but \(Frame.limits); "
                    + "crop it with cropped(to:), or scale it down")
        }
        return CGRect(x: x, y: y, width: across, height: down)
    }
}
