package dev.framescore

/** How a frame's pixels lie in memory. Samples wider than a byte are little-endian. */
public enum class PixelFormat(internal val code: Int) {
    /** One plane of red, green, blue and an ignored fourth byte. */
    RGBA(0),

    /** One plane of blue, green, red and an ignored fourth byte. */
    BGRA(1),

    /** One plane of red, green and blue. */
    RGB(2),

    /** One plane of 8-bit grey, full range. */
    GRAY(3),

    /** One plane of 16-bit grey, where 65,535 is white. */
    GRAY16(4),

    /** One plane of 32-bit float grey, where 1 is white. */
    GRAY_F32(5),

    /** A luma plane and a half-size plane of U, V pairs. */
    NV12(6),

    /** A luma plane and a half-size plane of V, U pairs. */
    NV21(7),

    /** Y, U and V planes, the last two half size. With pixel strides this is Android's `YUV_420_888`. */
    I420(8),

    /** Like [NV12], with 10 bits in the high end of 16. Also accepted as Y, U and V planes. */
    P010(9),
}
