#if canImport(ImageIO)
import CoreGraphics
import Foundation
import ImageIO

extension Frame {
    /// A frame from an image of any depth and colour space, with transparent parts over black.
    ///
    /// An image cannot be read in place. When the frame is scored or submitted it is drawn, as sRGB, into a
    /// buffer of four bytes a pixel that the scorer or stream reuses until it closes.
    ///
    /// That happens on the calling thread, even for a frame that a stream then refuses.
    public init(
        _ image: CGImage, orientation: CGImagePropertyOrientation = .up, timestamp: TimeInterval? = nil
    ) {
        self.init(image, lying: Orientation(orientation), timestamp: timestamp)
    }

    /// A frame from an image file in any format that the system reads, such as HEIC, JPEG or PNG, turned as its
    /// metadata says. It is decoded when the frame is scored or submitted, and drawn like a `CGImage`.
    ///
    /// - Throws: ``FrameScoreError/invalidFrame(_:)`` if `url` is not a file with an image in it.
    public init(contentsOf url: URL, timestamp: TimeInterval? = nil) throws {
        try self.init(file: url) {
            guard let source = CGImageSourceCreateWithURL(url as CFURL, nil) else { return nil }
            let index = CGImageSourceGetPrimaryImageIndex(source)
            let properties = CGImageSourceCopyPropertiesAtIndex(source, index, nil) as? [String: Any]
            let orientation = Orientation(exif: properties?[kCGImagePropertyOrientation as String])
            return CGImageSourceCreateImageAtIndex(source, index, nil).map {
                Frame($0, lying: orientation, timestamp: timestamp)
            }
        }
    }

    init(_ image: CGImage, lying orientation: Orientation, timestamp: TimeInterval?) {
        self.init(
            size: Size(width: image.width, height: image.height), orientation: orientation,
            timestamp: timestamp, draw: image.drawAsBGRA)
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
