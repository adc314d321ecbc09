/// How a frame's pixels lie in memory. Samples wider than a byte are little-endian.
public struct PixelFormat: Choice {
    /// One plane of red, green, blue and an ignored fourth byte.
    public static let rgba = Self(code: 0)
    /// One plane of blue, green, red and an ignored fourth byte.
    public static let bgra = Self(code: 1)
    /// One plane of red, green and blue.
    public static let rgb = Self(code: 2)
    /// One plane of 8-bit grey, full range.
    public static let gray = Self(code: 3)
    /// One plane of 16-bit grey, where 65,535 is white.
    public static let gray16 = Self(code: 4)
    /// One plane of 32-bit float grey, where 1 is white.
    public static let grayF32 = Self(code: 5)
    /// A luma plane and a half-size plane of U, V pairs.
    public static let nv12 = Self(code: 6)
    /// A luma plane and a half-size plane of V, U pairs.
    public static let nv21 = Self(code: 7)
    /// Y, U and V planes, the last two half size.
    public static let i420 = Self(code: 8)
    /// Like ``nv12``, with 10 bits in the high end of 16.
    public static let p010 = Self(code: 9)

    let code: Int32
    public var rawValue: String {
        ["rgba", "bgra", "rgb", "gray", "gray16", "grayF32", "nv12", "nv21", "i420", "p010"][Int(code)]
    }
}
