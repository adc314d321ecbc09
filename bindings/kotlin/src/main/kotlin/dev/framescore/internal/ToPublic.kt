package dev.framescore.internal

import dev.framescore.BackOff
import dev.framescore.BestFrame
import dev.framescore.ClosedException
import dev.framescore.Defect
import dev.framescore.Defects
import dev.framescore.DeviceState
import dev.framescore.DropCounts
import dev.framescore.FrameScoreException
import dev.framescore.InferenceException
import dev.framescore.InternalErrorException
import dev.framescore.Interval
import dev.framescore.InvalidArgumentException
import dev.framescore.InvalidFrameException
import dev.framescore.Memory
import dev.framescore.MemoryBudgetException
import dev.framescore.ModelException
import dev.framescore.ModelInfo
import dev.framescore.ModelSettings
import dev.framescore.Moment
import dev.framescore.Percentiles
import dev.framescore.Provider
import dev.framescore.QualitySpread
import dev.framescore.RuntimeUnavailableException
import dev.framescore.Score
import dev.framescore.SettingsException
import dev.framescore.Size
import dev.framescore.Stats
import dev.framescore.Summary
import dev.framescore.Thumbnail
import dev.framescore.internal.ffi.NativeFault
import dev.framescore.internal.ffi.NativeFaultKind
import dev.framescore.internal.ffi.NativeImage
import dev.framescore.internal.ffi.NativeInfo
import dev.framescore.internal.ffi.NativeInterval
import dev.framescore.internal.ffi.NativeMoment
import dev.framescore.internal.ffi.NativePercentiles
import dev.framescore.internal.ffi.NativeProvider
import dev.framescore.internal.ffi.NativeScore
import dev.framescore.internal.ffi.NativeSettings
import dev.framescore.internal.ffi.NativeStats
import dev.framescore.internal.ffi.NativeSummary

// Generated types to public ones.

internal fun NativeScore.toPublic(shape: List<Int>) = Score(
    quality = quality,
    defects = defects?.run { Defects(blur, noise, compression, underexposure, overexposure) },
    mainDefect = mainDefect?.namesake<Defect>(),
    change = change,
    isBlank = blank,
    isUnchanged = unchanged,
    values = values,
    shape = shape,
    sequence = sequence,
    timestampNanos = timestamp,
)

internal fun NativeFault.toPublic(): FrameScoreException = when (kind) {
    NativeFaultKind.InvalidFrame -> InvalidFrameException(reason)
    NativeFaultKind.InvalidArgument -> InvalidArgumentException(reason)
    NativeFaultKind.Model -> ModelException(reason)
    NativeFaultKind.Settings -> SettingsException(reason)
    is NativeFaultKind.MemoryBudget -> MemoryBudgetException(reason, kind.needed, kind.budget)
    NativeFaultKind.Runtime -> RuntimeUnavailableException(reason)
    NativeFaultKind.Inference -> InferenceException(reason)
    NativeFaultKind.Closed -> ClosedException()
    NativeFaultKind.Internal -> InternalErrorException(reason)
}

internal fun NativeStats.toPublic() = Stats(
    submitted = submitted,
    scored = scored,
    dropped = dropped,
    failed = failed,
    inFlight = inFlight,
    inferences = inferences,
    overwritten = overwritten,
    drops = DropCounts(droppedReplaced, droppedBusy, droppedRateCap, droppedOverlap, droppedPaused, droppedClosed),
    submit = submit.toPublic(),
    inference = inference.toPublic(),
    latency = latency.toPublic(),
    backOff = BackOff(maxFps, effectiveFps, DeviceState(thermal.namesake(), lowPower), paused),
)

private fun NativePercentiles.toPublic() = Percentiles(p50, p90, p99, max)

internal fun NativeInfo.toPublic() = ModelInfo(
    modelVersion = modelVersion,
    runtimeVersion = runtimeVersion,
    settings = settings?.toPublic(),
    shape = shape,
    isReferenceChecked = referenceChecked,
    warnings = warnings,
    memory = Memory(modelBytes, workingBytes, bufferBytes),
)

internal fun NativeSettings.toPublic() = ModelSettings(
    mean = mean,
    std = std,
    inputSize = inputSize?.run { Size(width, height) },
    layout = layout?.namesake<ModelSettings.Layout>(),
    channels = channels?.namesake<ModelSettings.Channels>(),
    fit = fit?.namesake<ModelSettings.Fit>(),
    cropFraction = cropFraction,
    pad = pad,
    resize = resize?.namesake<ModelSettings.Resize>(),
    output = output,
    post = post?.namesake<ModelSettings.Post>(),
    classAxis = classAxis,
    index = index,
)

internal fun NativeProvider.toPublic() = Provider(requested.namesake(), active.namesake(), fallback)

internal fun NativeSummary.toPublic() = Summary(
    frames = frames,
    durationNanos = duration,
    quality = quality?.run { QualitySpread(min, p10, p50, p90, max, mean) },
    defectNanos = mapOf(
        Defect.BLUR to blurTime,
        Defect.NOISE to noiseTime,
        Defect.COMPRESSION to compressionTime,
        Defect.UNDEREXPOSURE to underexposureTime,
        Defect.OVEREXPOSURE to overexposureTime,
    ),
    intervals = intervals.map { it.toPublic() },
    best = best.map { BestFrame(it.sequence, it.timestamp, it.quality) },
)

private fun NativeInterval.toPublic() = Interval(kind.namesake(), start, end, parts, covered, longest)

internal fun NativeMoment.toPublic(): Moment = when (this) {
    is NativeMoment.IntervalStarted -> Moment.IntervalStarted(kind.namesake(), start)
    is NativeMoment.IntervalEnded -> Moment.IntervalEnded(interval.toPublic())
    is NativeMoment.Shutter -> Moment.ShutterFired(sequence, timestamp)
}

internal fun NativeImage.toPublic() = Thumbnail(width, height, rgba)
