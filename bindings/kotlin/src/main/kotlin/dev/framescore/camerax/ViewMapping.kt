@file:JvmName("Previews")

package dev.framescore.camerax

import android.graphics.Matrix
import android.graphics.RectF
import androidx.camera.core.ImageProxy
import androidx.camera.view.PreviewView
import dev.framescore.Region

/**
 * Turns a view's pixels into parts of the analysed picture, and back. It allows for both sides' rotation, crop, scale
 * and mirroring as they were when it was made, so get a new one for each score.
 */
public class ViewMapping private constructor(private val pictureToView: Matrix, private val viewToPicture: Matrix) {
    /** Where a subject or a tile is shown. It may reach past the view's edges. */
    public fun toView(region: Region): RectF =
        with(region) { RectF(x, y, x + width, y + height) }.also { pictureToView.mapRect(it) }

    /** The part of the picture under [box], such as a guide box, or null if there is none. */
    public fun toPicture(box: RectF): Region? {
        val part = RectF(box).also { viewToPicture.mapRect(it) }
        if (!part.intersect(0f, 0f, 1f, 1f) || !(part.width() > 0 && part.height() > 0)) return null
        return Region(part.left, part.top, part.width(), part.height())
    }

    internal companion object {
        fun of(pictureToSensor: Matrix, sensorToView: Matrix): ViewMapping? {
            val pictureToView = Matrix(pictureToSensor).apply { postConcat(sensorToView) }
            return pictureToView.inverse()?.let { ViewMapping(pictureToView, it) }
        }
    }
}

/**
 * How the picture last analysed lies in [preview], or null until both have had an image. Call it on the main thread.
 *
 * It needs `camera-view` 1.4 or later. It goes through the sensor's coordinates, so the preview and the analysis need
 * not share a viewport.
 */
public fun FrameAnalyzer.mappingTo(preview: PreviewView): ViewMapping? = preview.sensorToViewTransform?.let(::mapping)

/**
 * For an analyzer of your own: how [asFrame]'s picture lies in a view, given CameraX's transform from the sensor to
 * that view.
 *
 * @param isMirrored whether the frame is given `withMirror(true)`
 */
@JvmOverloads
public fun ImageProxy.mapping(sensorToView: Matrix, isMirrored: Boolean = false): ViewMapping? =
    pictureToSensor(isMirrored)?.let { ViewMapping.of(it, sensorToView) }

/** Undoes a frame's geometry, last step first, and then CameraX's. */
internal fun ImageProxy.pictureToSensor(isMirrored: Boolean): Matrix? {
    val bufferToSensor = imageInfo.sensorToBufferTransformMatrix.inverse() ?: return null
    val crop = cropRect
    return Matrix().apply {
        if (isMirrored) postScale(-1f, 1f, 0.5f, 0.5f)
        postRotate(-imageInfo.rotationDegrees.toFloat(), 0.5f, 0.5f)
        postScale(crop.width().toFloat(), crop.height().toFloat())
        postTranslate(crop.left.toFloat(), crop.top.toFloat())
        postConcat(bufferToSensor)
    }
}

private fun Matrix.inverse() = Matrix().takeIf(::invert)
