// Written against release 0.1.0, and must go on compiling. A case added to a released enum or sealed type stops the
// build, as it would stop an app's. Only `Resize`, which apps set rather than switch over, has an `else`.

import dev.framescore.Accelerator
import dev.framescore.Admission
import dev.framescore.ClosedException
import dev.framescore.ColorSpace
import dev.framescore.Defect
import dev.framescore.FrameScoreException
import dev.framescore.InferenceException
import dev.framescore.InternalErrorException
import dev.framescore.Interval
import dev.framescore.InvalidArgumentException
import dev.framescore.InvalidFrameException
import dev.framescore.MemoryBudgetException
import dev.framescore.ModelException
import dev.framescore.ModelSettings
import dev.framescore.Moment
import dev.framescore.Options
import dev.framescore.PixelFormat
import dev.framescore.RecorderTapException
import dev.framescore.RuntimeUnavailableException
import dev.framescore.SettingsException
import dev.framescore.Stats
import dev.framescore.Submitted
import dev.framescore.Summary
import dev.framescore.Thermal
import dev.framescore.Timebase
import dev.framescore.android.RecorderTap

fun number(value: Accelerator) = when (value) {
    Accelerator.CORE_ML -> 0
    Accelerator.CPU -> 1
    Accelerator.NNAPI -> 2
    Accelerator.XNNPACK -> 3
}

fun number(value: Admission) = when (value) {
    Admission.DROP_NEW -> 0
    Admission.KEEP_LATEST -> 1
}

fun number(value: ColorSpace.Matrix) = when (value) {
    ColorSpace.Matrix.BT2020 -> 0
    ColorSpace.Matrix.BT601 -> 1
    ColorSpace.Matrix.BT709 -> 2
}

fun number(value: ColorSpace.Range) = when (value) {
    ColorSpace.Range.FULL -> 0
    ColorSpace.Range.LIMITED -> 1
}

fun number(value: ColorSpace.Transfer) = when (value) {
    ColorSpace.Transfer.HLG -> 0
    ColorSpace.Transfer.PQ -> 1
    ColorSpace.Transfer.SDR -> 2
}

fun number(value: Defect) = when (value) {
    Defect.BLUR -> 0
    Defect.COMPRESSION -> 1
    Defect.NOISE -> 2
    Defect.OVEREXPOSURE -> 3
    Defect.UNDEREXPOSURE -> 4
}

fun number(value: Interval.Kind) = when (value) {
    Interval.Kind.BLACK -> 0
    Interval.Kind.BLANK -> 1
    Interval.Kind.POOR -> 2
    Interval.Kind.STILL -> 3
}

fun number(value: ModelSettings.Channels) = when (value) {
    ModelSettings.Channels.BGR -> 0
    ModelSettings.Channels.GRAY -> 1
    ModelSettings.Channels.RGB -> 2
}

fun number(value: ModelSettings.Fit) = when (value) {
    ModelSettings.Fit.CROP -> 0
    ModelSettings.Fit.LETTERBOX -> 1
    ModelSettings.Fit.STRETCH -> 2
}

fun number(value: ModelSettings.Layout) = when (value) {
    ModelSettings.Layout.NCHW -> 0
    ModelSettings.Layout.NHWC -> 1
}

fun number(value: ModelSettings.Post) = when (value) {
    ModelSettings.Post.ARGMAX -> 0
    ModelSettings.Post.EXPECTATION -> 1
    ModelSettings.Post.MIN_MAX -> 2
    ModelSettings.Post.NONE -> 3
    ModelSettings.Post.SIGMOID -> 4
    ModelSettings.Post.SOFTMAX -> 5
}

fun number(value: ModelSettings.Resize) = when (value) {
    ModelSettings.Resize.ANTIALIAS -> 0
    ModelSettings.Resize.BILINEAR -> 1
    else -> 2
}

fun number(value: PixelFormat) = when (value) {
    PixelFormat.BGRA -> 0
    PixelFormat.GRAY -> 1
    PixelFormat.GRAY16 -> 2
    PixelFormat.GRAY_F32 -> 3
    PixelFormat.I420 -> 4
    PixelFormat.NV12 -> 5
    PixelFormat.NV21 -> 6
    PixelFormat.P010 -> 7
    PixelFormat.RGB -> 8
    PixelFormat.RGBA -> 9
}

fun number(value: Submitted) = when (value) {
    Submitted.ACCEPTED -> 0
    Submitted.DROPPED_BUSY -> 1
    Submitted.DROPPED_OVERLAP -> 2
    Submitted.DROPPED_PAUSED -> 3
    Submitted.DROPPED_RATE_CAP -> 4
}

fun number(value: Thermal) = when (value) {
    Thermal.CRITICAL -> 0
    Thermal.FAIR -> 1
    Thermal.NOMINAL -> 2
    Thermal.SERIOUS -> 3
}

fun number(value: Timebase) = when (value) {
    Timebase.CAPTURE -> 0
    Timebase.RECORDING -> 1
}

fun number(value: RecorderTap.Encoder) = when (value) {
    RecorderTap.Encoder.MEDIA_CODEC -> 0
    RecorderTap.Encoder.MEDIA_RECORDER -> 1
}

fun number(value: FrameScoreException) = when (value) {
    is ClosedException -> 0
    is InferenceException -> 1
    is InternalErrorException -> 2
    is InvalidArgumentException -> 3
    is InvalidFrameException -> 4
    is MemoryBudgetException -> 5
    is ModelException -> 6
    is RecorderTapException -> 7
    is RuntimeUnavailableException -> 8
    is SettingsException -> 9
}

fun number(value: Moment) = when (value) {
    is Moment.IntervalStarted -> 0
    is Moment.IntervalEnded -> 1
    is Moment.ShutterFired -> 2
}

/** Data classes that have grown are still made, copied and taken apart as they were. */
fun useDataClasses() {
    val (frames, duration) = Summary(frames = 1).copy(durationNanos = 2)
    check(frames == 1L && duration == 2L && Summary().copy() == Summary())
    check(Options(threads = 2).copy(maxFps = 5.0).run { threads == 2 && maxFps == 5.0 })
    check(Stats(scored = 1).copy(failed = 2).run { scored == 1L && failed == 2L })
}
