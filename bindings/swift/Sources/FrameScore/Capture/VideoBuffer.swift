/// What is asked of a `CVPixelBuffer`. Its conformance only forwards to Core Video, so that every decision
/// is made here, where it is tested without an Apple SDK.
protocol VideoBuffer {
    /// The pixel format's four-character code.
    var formatCode: UInt32 { get }
    var size: Size { get }
    /// The `kCVImageBufferYCbCrMatrixKey` attachment.
    var matrixName: String? { get }
    /// The `kCVImageBufferTransferFunctionKey` attachment.
    var transferName: String? { get }
    /// Zero for a buffer that is not planar.
    var planeCount: Int { get }

    /// Locks for reading, and returns the `CVReturn`.
    func lock() -> Int32
    func unlock()
    /// A plane, or with `nil` the whole of a buffer that is not planar. Valid only while locked.
    func rows(ofPlane plane: Int?) -> VideoRows
    /// Draws the buffer as tight, tone-mapped sRGB BGRA.
    func draw(into bytes: UnsafeMutableRawBufferPointer) throws
}

struct VideoRows {
    var base: UnsafeRawPointer?
    var stride: Int
    var count: Int
}

extension VideoBuffer {
    func withLockedPlanes<T>(_ access: VideoFormat.Access, _ read: ([Frame.Plane]) throws -> T) throws -> T {
        let status = lock()
        guard status == 0 else {
            throw FrameScoreError.invalidFrame(
                "the pixel buffer cannot be locked (CVReturn \(status)); "
                    + "protected content cannot be read, so leave it out")
        }
        defer { unlock() }
        let planes = try (0..<max(planeCount, 1)).map { index in
            let rows = rows(ofPlane: planeCount == 0 ? nil : index)
            guard let base = rows.base else {
                throw FrameScoreError.invalidFrame(
                    "plane \(index) of the pixel buffer has no address; give a buffer that the CPU can read")
            }
            let bytes = UnsafeRawBufferPointer(start: base, count: rows.stride * rows.count)
            // A pair of 10-bit chroma samples takes four bytes.
            return index > 0 && access == .everySecondChroma
                ? Frame.Plane(bytes, rowStride: 2 * rows.stride, pixelStride: 2 * 4)
                : Frame.Plane(bytes, rowStride: rows.stride)
        }
        return try read(planes)
    }
}

extension Frame {
    /// The matrix and transfer of `fallback` are for a buffer that does not name its own.
    init(buffer: some VideoBuffer, orientation: Orientation, fallback: ColorSpace) throws {
        let format = try VideoFormat(code: buffer.formatCode)
        let pixels: Pixels = format.access == .drawn ? .drawn(buffer.draw) : .buffer(buffer, format.access)
        self.init(pixels: pixels, format.pixels, buffer.size.width, buffer.size.height)
        (rotation, mirror) = (orientation.rotation, orientation.mirror)
        colorSpace = ColorSpace(
            matrix: buffer.matrixName.flatMap(ColorSpace.Matrix.init(attachment:)) ?? fallback.matrix,
            range: format.range,
            transfer: buffer.transferName.map(ColorSpace.Transfer.init(attachment:)) ?? fallback.transfer)
    }
}
