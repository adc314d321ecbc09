package dev.framescore.internal

import dev.framescore.ModelSettings
import dev.framescore.Options
import dev.framescore.Size
import dev.framescore.internal.ffi.NativeChannels
import dev.framescore.internal.ffi.NativeFit
import dev.framescore.internal.ffi.NativeLayout
import dev.framescore.internal.ffi.NativeModel
import dev.framescore.internal.ffi.NativeOptions
import dev.framescore.internal.ffi.NativePost
import dev.framescore.internal.ffi.NativeResize
import dev.framescore.internal.ffi.NativeSettings
import dev.framescore.internal.ffi.NativeShutter
import dev.framescore.internal.ffi.NativeSize
import java.util.concurrent.TimeUnit.MILLISECONDS

// Public types to generated ones.

/** The constant of the same name in an enum on the other side. A test checks that every one has its namesake. */
internal inline fun <reified T : Enum<T>> Enum<*>.namesake(): T = enumValueOf(name)

internal fun Options.toNative(runtimePath: String?) = NativeOptions(
    model = when {
        model.path != null -> NativeModel.Path(model.path)
        model.read != null -> NativeModel.Bytes
        else -> NativeModel.Embedded
    },
    settings = settings?.toNative(),
    accelerator = accelerator.namesake(),
    threads = threads,
    runtimePath = runtimePath,
    memoryBudget = memoryBudgetBytes,
    admission = admission.namesake(),
    maxFps = maxFps,
    resultCapacity = resultCapacity,
    timebase = timebase.namesake(),
    poorQuality = thresholds.poorQuality,
    minDuration = thresholds.minDurationMillis?.let(MILLISECONDS::toNanos),
    minStill = thresholds.minStillMillis?.let(MILLISECONDS::toNanos),
    bestFrames = bestFrames,
    thumbnails = thumbnails?.toNative(),
    shutter = shutter?.run { NativeShutter(holdMillis?.let(MILLISECONDS::toNanos), minQuality, maxBlur, maxMotion) },
)

internal fun ModelSettings.toNative() = NativeSettings(
    mean = mean,
    std = std,
    inputSize = inputSize?.toNative(),
    layout = layout?.namesake<NativeLayout>(),
    channels = channels?.namesake<NativeChannels>(),
    fit = fit?.namesake<NativeFit>(),
    cropFraction = cropFraction,
    pad = pad,
    resize = resize?.namesake<NativeResize>(),
    output = output,
    post = post?.namesake<NativePost>(),
    classAxis = classAxis,
    index = index,
)

private fun Size.toNative() = NativeSize(width, height)
