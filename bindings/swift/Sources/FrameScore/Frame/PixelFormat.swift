/// How a frame's pixels lie in memory. Samples wider than a byte are little-endian.
public enum PixelFormat: String, Sendable, CaseIterable {
    /// One plane of red, green, blue and an ignored fourth byte.
    case rgba
    /// One plane of blue, green, red and an ignored fourth byte.
    case bgra
    /// One plane of red, green and blue.
    case rgb
    /// One plane of 8-bit grey, full range.
    case gray
    /// One plane of 16-bit grey, where 65,535 is white.
    case gray16
    /// One plane of 32-bit float grey, where 1 is white.
    case grayF32
    /// A luma plane and a half-size plane of U, V pairs.
    case nv12
    /// A luma plane and a half-size plane of V, U pairs.
    case nv21
    /// Y, U and V planes, the last two half size.
    case i420
    /// Like ``nv12``, with 10 bits in the high end of 16.
    case p010
}
