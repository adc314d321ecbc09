#if canImport(ImageIO)
import CoreGraphics
import Foundation
import ImageIO

extension Frame {
    /// A frame from an image of any depth and colour space, with transparent parts over black.
    ///
    /// An image cannot be read in place. When the frame is scored or submitted it is drawn, as sRGB, into a
    /// buffer of four bytes a pixel that the scorer or stream reuses until it closes.
    public init(
        _ image: CGImage, orientation: CGImagePropertyOrientation = .up, timestamp: TimeInterval? = nil
    ) {
        self.init(pixels: .drawn { try image.drawAsBGRA(into: $0) }, .bgra, image.width, image.height)
        let lie = Orientation(orientation)
        (rotation, mirror) = (lie.rotation, lie.mirror)
        self.timestamp = timestamp
    }
}

extension CGImage {
    fileprivate func drawAsBGRA(into bytes: UnsafeMutableRawBufferPointer) throws {
        guard let space = CGColorSpace(name: CGColorSpace.sRGB),
            let context = CGContext(
                data: bytes.baseAddress, width: width, height: height, bitsPerComponent: 8,
                bytesPerRow: width * 4, space: space,
                bitmapInfo: CGImageAlphaInfo.noneSkipFirst.rawValue | CGBitmapInfo.byteOrder32Little.rawValue)
        else {
            throw FrameScoreError.invalidFrame(
                "Core Graphics cannot draw the \(width)×\(height) image; scale it down")
        }
        context.draw(self, in: CGRect(x: 0, y: 0, width: width, height: height))
    }
}

extension Thumbnail {
    /// The picture as an sRGB image, or `nil` if Core Graphics cannot make one.
    public var cgImage: CGImage? {
        guard let space = CGColorSpace(name: CGColorSpace.sRGB),
            let provider = CGDataProvider(data: rgba as CFData)
        else { return nil }
        return CGImage(
            width: width, height: height, bitsPerComponent: 8, bitsPerPixel: 32, bytesPerRow: width * 4,
            space: space, bitmapInfo: CGBitmapInfo(rawValue: CGImageAlphaInfo.noneSkipLast.rawValue),
            provider: provider, decode: nil, shouldInterpolate: true, intent: .defaultIntent)
    }
}
#endif
