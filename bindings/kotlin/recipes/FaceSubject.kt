// Copy this file into your app. It is compiled with the manual's examples, and has not been run.

package recipes

import android.graphics.Matrix
import android.graphics.RectF
import android.hardware.camera2.CameraCaptureSession
import android.hardware.camera2.CameraCharacteristics
import android.hardware.camera2.CameraMetadata
import android.hardware.camera2.CaptureRequest
import android.hardware.camera2.CaptureResult
import android.hardware.camera2.TotalCaptureResult
import androidx.camera.camera2.interop.Camera2CameraInfo
import androidx.camera.camera2.interop.Camera2Interop
import androidx.camera.camera2.interop.ExperimentalCamera2Interop
import androidx.camera.core.CameraInfo
import androidx.camera.core.ImageAnalysis
import dev.framescore.Region
import dev.framescore.camerax.FrameAnalyzer
import java.util.concurrent.Executor

/**
 * Makes the largest face that the camera detects the shutter's subject. Open [analyzer]'s stream with `Shutter.FACE`,
 * and bind the result to [camera]. It needs `camera-camera2`, and assumes that the camera is not zoomed.
 *
 * With another detector, such as ML Kit's, set `analyzer.subject` in the same way: to its box in fractions of the
 * upright picture, mirrored if the analyzer is, or to `Region.EMPTY`.
 */
@ExperimentalCamera2Interop
fun analysisOfFaces(camera: CameraInfo, analyzer: FrameAnalyzer, executor: Executor): ImageAnalysis {
    val builder = ImageAnalysis.Builder()
    val mode = Camera2CameraInfo.from(camera)
        .getCameraCharacteristic(CameraCharacteristics.STATISTICS_INFO_AVAILABLE_FACE_DETECT_MODES)
        ?.firstOrNull { it != CameraMetadata.STATISTICS_FACE_DETECT_MODE_OFF }
    if (mode != null) { // without a detector, the shutter looks at the middle of the picture
        analyzer.subject = Region.EMPTY
        Camera2Interop.Extender(builder)
            .setCaptureRequestOption(CaptureRequest.STATISTICS_FACE_DETECT_MODE, mode)
            .setSessionCaptureCallback(FaceFollower(analyzer))
    }
    return builder.build().apply { setAnalyzer(executor, analyzer) }
}

private class FaceFollower(private val analyzer: FrameAnalyzer) : CameraCaptureSession.CaptureCallback() {
    private var misses = 0

    override fun onCaptureCompleted(
        session: CameraCaptureSession,
        request: CaptureRequest,
        result: TotalCaptureResult,
    ) {
        val face = result[CaptureResult.STATISTICS_FACES]?.maxByOrNull { it.bounds.width() }
        // A face is in the sensor's coordinates, so here the view is the sensor itself.
        val box = face?.let { analyzer.mapping(sensorToView = Matrix())?.toPicture(RectF(it.bounds)) }
        misses = if (box == null) misses + 1 else 0
        // One missed frame must not pass for a new person.
        if (box != null || misses > 10) analyzer.subject = box ?: Region.EMPTY
    }
}
