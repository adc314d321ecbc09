package dev.framescore

import dev.framescore.internal.BufferPixels
import dev.framescore.internal.Pixels
import dev.framescore.internal.PlanarPixels
import java.nio.ByteBuffer

/**
 * One plane: the bytes from [buffer]'s position to its limit. Strides are in bytes, and a [pixelStride] of 0
 * means side by side. The last row may stop after its last pixel.
 */
public class Plane @JvmOverloads constructor(
    public val buffer: ByteBuffer,
    public val rowStride: Int,
    public val pixelStride: Int = 0,
)

/**
 * A description of the caller's pixels. Making one copies nothing.
 *
 * The pixels are checked and read only during `submit` or `score`. They must stay valid and unchanged for that
 * call, and may be released as soon as it returns. A buffer's position and limit are left as they were.
 *
 * Pixels that cannot be read in place are copied through one native buffer for each scorer, even if the frame is then
 * dropped. That buffer grows to the largest frame, and is freed at `close`.
 *
 * Geometry applies in this order, whichever order it is set in: crop, rotation, mirror, region.
 */
public class Frame internal constructor(
    internal val pixels: Pixels,
    /** The buffer's width, before any geometry. */
    public val width: Int,
    /** The buffer's height, before any geometry. */
    public val height: Int,
    public val colorSpace: ColorSpace = ColorSpace.VIDEO,
    public val crop: Crop? = null,
    public val rotationDegrees: Int = 0,
    public val isMirrored: Boolean = false,
    public val region: Region? = null,
    public val timestampNanos: Long? = null,
    public val subject: Region? = null,
) {
    /** Scores only this part of the buffer. */
    public fun withCrop(crop: Crop?): Frame {
        if (crop != null && crop.width <= 0) throw InvalidFrameException("$crop is empty; give it a positive width")
        return copy(crop = crop)
    }

    /** Turns the cropped buffer clockwise, by a multiple of 90 degrees. */
    public fun withRotation(degrees: Int): Frame = copy(rotationDegrees = degrees)

    /** Mirrors the rotated picture left to right. */
    public fun withMirror(mirror: Boolean): Frame = copy(isMirrored = mirror)

    /** Scores only this part of the upright picture. */
    public fun withRegion(region: Region?): Frame = copy(region = region?.checked())

    /**
     * Says what a [Shutter] with a preset needs sharp, steady and well lit, such as a guide frame or a detected face.
     * The score is still that of the whole. What lies outside the upright picture is cut off.
     *
     * Give [Region.EMPTY] when the app's detector has found nothing. The shutter then waits with [Hint.NO_SUBJECT], and
     * takes the next subject for a new scene. Null leaves the choice of subject to the preset.
     */
    public fun withSubject(subject: Region?): Frame =
        copy(subject = if (subject == Region.EMPTY) subject else subject?.checked())

    private fun Region.checked() =
        if (width <= 0) throw InvalidFrameException("$this is empty; give it a positive width") else this

    /** Says what the YUV samples mean. */
    public fun withColorSpace(colorSpace: ColorSpace): Frame = copy(colorSpace = colorSpace)

    /**
     * Says when the frame was captured, from any origin. Without it a [FrameStream] uses the time since it
     * opened, and a [FrameScorer] takes the frame for a still.
     */
    public fun withTimestamp(nanos: Long): Frame {
        if (nanos < 0) throw InvalidFrameException("the timestamp is $nanos ns; count from an earlier origin")
        return copy(timestampNanos = nanos)
    }

    private fun copy(
        colorSpace: ColorSpace = this.colorSpace,
        crop: Crop? = this.crop,
        rotationDegrees: Int = this.rotationDegrees,
        isMirrored: Boolean = this.isMirrored,
        region: Region? = this.region,
        timestampNanos: Long? = this.timestampNanos,
        subject: Region? = this.subject,
    ) = Frame(pixels, width, height, colorSpace, crop, rotationDegrees, isMirrored, region, timestampNanos, subject)

    public companion object {
        /**
         * A frame whose planes lie back to back, from [buffer]'s position to its limit. A direct buffer is read in
         * place, and a heap buffer is copied.
         *
         * @param rowStride the first plane's, in bytes, or 0 for tight. Chroma rows follow from it: the same for
         *   NV12, NV21 and P010, half for I420.
         */
        @JvmStatic
        @JvmOverloads
        public fun of(format: PixelFormat, width: Int, height: Int, buffer: ByteBuffer, rowStride: Int = 0): Frame =
            Frame(BufferPixels(format, buffer, rowStride), width, height)

        /** Like the [ByteBuffer] form. The array is copied. */
        @JvmStatic
        @JvmOverloads
        public fun of(format: PixelFormat, width: Int, height: Int, bytes: ByteArray, rowStride: Int = 0): Frame =
            of(format, width, height, ByteBuffer.wrap(bytes), rowStride)

        /** A frame over separate planes, in the order that [PixelFormat] gives. Heap buffers are copied. */
        @JvmStatic
        public fun of(format: PixelFormat, width: Int, height: Int, planes: List<Plane>): Frame =
            Frame(PlanarPixels(format, planes.toList()), width, height)

        /** A camera's NV21 preview frame, in [ColorSpace.CAMERA]. The array is copied. */
        @JvmStatic
        public fun nv21(width: Int, height: Int, bytes: ByteArray): Frame =
            of(PixelFormat.NV21, width, height, bytes).withColorSpace(ColorSpace.CAMERA)
    }
}
