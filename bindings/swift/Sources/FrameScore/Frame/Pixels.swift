import Foundation

/// Where a frame's pixels are.
enum Pixels {
    case contiguous(any ContiguousBytes, rowStride: Int?)
    case planes([Frame.Plane])
    /// Readable only while locked.
    case buffer(any VideoBuffer, VideoFormat.Access)
    /// Not readable in place: the closure draws tight BGRA rows over the black ones that it is given.
    case drawn((UnsafeMutableRawBufferPointer) throws -> Void)
}

/// Pixels that can be read, until the closure that was given them returns.
enum BorrowedPixels {
    case contiguous(UnsafeRawBufferPointer, rowStride: Int?)
    case planes([Frame.Plane])
}

extension Frame {
    static let limits =
        "each side must be from 1 to 65,535 pixels, and the area at most that of 16,384×16,384"

    /// The core's limits, for what must be checked before a canvas of that size is taken.
    static func fits(width: Double, height: Double) -> Bool {
        (1...65_535).contains(width) && (1...65_535).contains(height) && width * height <= 16_384 * 16_384
    }

    /// A picture that `draw` gives as tight BGRA rows, each time that the frame is read.
    init(
        size: Size, orientation: Orientation, timestamp: TimeInterval?,
        draw: @escaping (UnsafeMutableRawBufferPointer) throws -> Void
    ) {
        self.init(pixels: .drawn(draw), .bgra, size.width, size.height)
        (rotation, mirror, self.timestamp) = (orientation.rotation, orientation.mirror, timestamp)
    }

    /// Lends the pixels to `read`. A video buffer is locked for just that long.
    func borrow<T>(canvas: Canvas, _ read: (BorrowedPixels) throws -> T) throws -> T {
        guard Self.fits(width: Double(width), height: Double(height)) else {
            throw FrameScoreError.invalidFrame(
                "the frame is \(width)×\(height) but \(Self.limits); check the size, or scale the frame down")
        }
        switch pixels {
        case .contiguous(let bytes, let rowStride):
            return try bytes.withUnsafeBytes { try read(.contiguous($0, rowStride: rowStride)) }
        case .planes(let planes):
            return try read(.planes(planes))
        case .buffer(let buffer, let access):
            return try buffer.withLockedPlanes(access) { try read(.planes($0)) }
        case .drawn(let draw):
            return try canvas.withBlackBytes(count: width * height * 4) { bytes in
                try draw(bytes)
                return try read(.contiguous(UnsafeRawBufferPointer(bytes), rowStride: nil))
            }
        }
    }
}
