#if canImport(CoreImage)
import CoreImage
import Foundation
import ImageIO

extension Frame {
    /// A frame from a Core Image recipe, which is rendered, as sRGB over black, when the frame is scored or
    /// submitted. That uses a buffer of four bytes a pixel, which the scorer or stream reuses until it closes.
    ///
    /// - Parameters:
    ///   - image: An image with a finite extent.
    ///   - orientation: How it lies. By default, what its `properties` say; give `.up` for one that you have
    ///     already turned with `oriented(_:)`.
    ///   - timestamp: See ``timestamp``.
    /// - Throws: ``FrameScoreError/invalidFrame(_:)`` for an empty or infinite extent.
    public init(
        _ image: CIImage, orientation: CGImagePropertyOrientation? = nil, timestamp: TimeInterval? = nil
    ) throws {
        let tagged = Orientation(exif: image.properties[kCGImagePropertyOrientation as String])
        try self.init(image, lying: orientation.map { Orientation($0) } ?? tagged, timestamp: timestamp)
    }

    init(_ image: CIImage, lying orientation: Orientation, timestamp: TimeInterval?) throws {
        let bounds = try image.extent.wholePixels()
        self.init(
            size: Size(width: Int(bounds.width), height: Int(bounds.height)), orientation: orientation,
            timestamp: timestamp
        ) { image.drawAsBGRA(bounds, into: $0) }
    }
}

/// A context is dear to make and may be shared between threads, though not every SDK marks it `Sendable`.
private struct Renderer: @unchecked Sendable {
    static let shared = Renderer()
    let context = CIContext(options: [.cacheIntermediates: false])
}

extension CIImage {
    func drawAsBGRA(_ bounds: CGRect, into bytes: UnsafeMutableRawBufferPointer) {
        guard let base = bytes.baseAddress else { return }
        Renderer.shared.context.render(
            self, toBitmap: base, rowBytes: Int(bounds.width) * 4, bounds: bounds, format: .BGRA8,
            colorSpace: CGColorSpace(name: CGColorSpace.sRGB))
    }
}
#endif
