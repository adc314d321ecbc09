#if canImport(CoreVideo)
import CoreImage
import CoreVideo
import Foundation
import ImageIO

extension Frame {
    /// A frame over a pixel buffer, which is locked only while the frame is scored or submitted.
    ///
    /// These formats are read in place: `BGRA`, `RGBA`, 24-bit RGB, `420f`, `420v`, `f420`, `y420`, `xf20`,
    /// `x420`, `xf44`, `x444`, `L008`, `L016` and `L00f`. A format that is drawn makes the caller wait, and
    /// is tone-mapped in Core Image's own way, so for live HDR ask for `xf44`.
    ///
    /// - Parameters:
    ///   - pixelBuffer: BGRA, RGBA, RGB, grey, uncompressed 4:2:0 of 8 or 10 bits, or 4:4:4 of 10 bits. Also
    ///     `l10r` and `RGhA`, which are drawn like a `CIImage`.
    ///   - orientation: How the buffer lies, as for Vision: `.right` for a back camera held upright.
    ///   - colorSpace: The matrix and transfer for a buffer without those attachments. The range always
    ///     follows the pixel format.
    ///   - timestamp: See ``timestamp``.
    /// - Throws: ``FrameScoreError/invalidFrame(_:)`` for any other pixel format.
    public init(
        _ pixelBuffer: CVPixelBuffer, orientation: CGImagePropertyOrientation = .up,
        colorSpace: ColorSpace = ColorSpace(), timestamp: TimeInterval? = nil
    ) throws {
        try self.init(
            buffer: CoreVideoBuffer(buffer: pixelBuffer), orientation: Orientation(orientation),
            fallback: colorSpace)
        self.timestamp = timestamp
    }
}

extension Orientation {
    init(_ orientation: CGImagePropertyOrientation) {
        self = Self(rawValue: orientation.rawValue) ?? .up
    }
}

struct CoreVideoBuffer: VideoBuffer {
    let buffer: CVPixelBuffer

    var formatCode: UInt32 { CVPixelBufferGetPixelFormatType(buffer) }
    var size: Size { Size(width: CVPixelBufferGetWidth(buffer), height: CVPixelBufferGetHeight(buffer)) }
    var matrixName: String? { CVBufferCopyAttachment(buffer, kCVImageBufferYCbCrMatrixKey, nil) as? String }
    var transferName: String? {
        CVBufferCopyAttachment(buffer, kCVImageBufferTransferFunctionKey, nil) as? String
    }
    var planeCount: Int { CVPixelBufferGetPlaneCount(buffer) }

    func lock() -> Int32 {
        CVPixelBufferLockBaseAddress(buffer, .readOnly)
    }

    func unlock() {
        _ = CVPixelBufferUnlockBaseAddress(buffer, .readOnly)
    }

    func rows(ofPlane plane: Int?) -> VideoRows {
        guard let plane else {
            return VideoRows(
                base: UnsafeRawPointer(CVPixelBufferGetBaseAddress(buffer)),
                stride: CVPixelBufferGetBytesPerRow(buffer), count: CVPixelBufferGetHeight(buffer))
        }
        return VideoRows(
            base: UnsafeRawPointer(CVPixelBufferGetBaseAddressOfPlane(buffer, plane)),
            stride: CVPixelBufferGetBytesPerRowOfPlane(buffer, plane),
            count: CVPixelBufferGetHeightOfPlane(buffer, plane))
    }

    func draw(into bytes: UnsafeMutableRawBufferPointer) {
        CIImage(cvPixelBuffer: buffer, options: [.toneMapHDRtoSDR: true])
            .drawAsBGRA(CGRect(x: 0, y: 0, width: size.width, height: size.height), into: bytes)
    }
}
#endif
