@file:JvmName("CameraX")

// framescore does not bring CameraX with it. Only this package needs it, and only in an app that calls it.

package dev.framescore.camerax

import android.annotation.SuppressLint
import android.graphics.Matrix
import androidx.camera.core.ImageAnalysis
import androidx.camera.core.ImageProxy
import dev.framescore.ClosedException
import dev.framescore.Content
import dev.framescore.Frame
import dev.framescore.FrameStream
import dev.framescore.Plane
import dev.framescore.Region
import dev.framescore.Size
import dev.framescore.android.imageFrame
import dev.framescore.android.whileOpen

/**
 * This image as an upright frame, with CameraX's crop rectangle, rotation and timestamp, read in place. It may be YUV
 * or RGBA. Close it after `submit` or `score` returns, and never during the call.
 */
@SuppressLint("UnsafeOptInUsageError") // the Image is asked only for its colour space, and may be absent
public fun ImageProxy.asFrame(): Frame = whileOpen {
    imageFrame(format, Size(width, height), cropRect, imageInfo.timestamp, image) {
        planes.map { Plane(it.buffer, it.rowStride, it.pixelStride) }
    }.withRotation(imageInfo.rotationDegrees)
}

/**
 * Submits each of a camera's images to [stream] and closes it. Images that arrive after the stream has closed are
 * ignored, so the two may be stopped in either order. The stream's content is [Content.CAMERA], unless its options
 * name another.
 *
 * @param stream best opened with `Admission.DROP_NEW`. The caller closes it.
 * @param isMirrored whether the preview is, as a front camera's is, so that [region] and [subject] are as seen.
 */
public class FrameAnalyzer @JvmOverloads constructor(
    private val stream: FrameStream,
    private val isMirrored: Boolean = false,
) : ImageAnalysis.Analyzer {
    /** Scores only this part of the upright picture. It may be set from any thread. */
    @Volatile
    public var region: Region? = null

    /** What the shutter should look at: a guide box, the last face found, or [Region.EMPTY]. Any thread may set it. */
    @Volatile
    public var subject: Region? = null

    @Volatile
    private var pictureToSensor: Matrix? = null

    init {
        stream.assumeContent(Content.CAMERA)
    }

    /**
     * How the picture last analysed lies in a view, given CameraX's transform from the sensor to that view. It is null
     * before the first image. For a `PreviewView`, see [mappingTo].
     */
    public fun mapping(sensorToView: Matrix): ViewMapping? = pictureToSensor?.let { ViewMapping.of(it, sensorToView) }

    override fun analyze(image: ImageProxy) {
        try {
            pictureToSensor = image.pictureToSensor(isMirrored)
            stream.submit(image.asFrame().withMirror(isMirrored).withRegion(region).withSubject(subject))
        } catch (_: ClosedException) {
            // CameraX may deliver one more image after its analyzer is cleared.
        } finally {
            image.close()
        }
    }
}
