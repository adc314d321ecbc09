package dev.framescore

import dev.framescore.internal.ffi.NativeChannels
import dev.framescore.internal.ffi.NativeFit
import dev.framescore.internal.ffi.NativeLayout
import dev.framescore.internal.ffi.NativePost
import dev.framescore.internal.ffi.NativeResize
import dev.framescore.internal.ffi.NativeSettings
import dev.framescore.internal.namesake

/**
 * How to feed an own model and read it. What is null comes from the model's metadata, then from its shapes or the
 * stated default. Nothing is guessed: a missing setting is a [SettingsException] that names it.
 */
public data class ModelSettings(
    /** Subtracted from red, green and blue, on the 0 to 1 scale: one value or three. Required for a float input. */
    val mean: List<Float>? = null,
    /** What red, green and blue are then divided by. Required for a float input. */
    val std: List<Float>? = null,
    /** Required if the model leaves it open. */
    val inputSize: Size? = null,
    /** Required if the input's shape does not show it. */
    val layout: Layout? = null,
    /** Default: grey for an input with one channel, otherwise RGB. */
    val channels: Channels? = null,
    /** Default: stretch. */
    val fit: Fit? = null,
    /** With [Fit.CROP], the share that is kept: 0.875 for `Resize(256)` and `CenterCrop(224)`. Default: 1. */
    val cropFraction: Float? = null,
    /** With [Fit.LETTERBOX], the grey level of the padding. Default: 0. */
    val pad: Int? = null,
    /** Default: antialias. */
    val resize: Resize? = null,
    /** The output to read. Required if there are several. */
    val output: String? = null,
    /** Default: none. */
    val post: Post? = null,
    /** The output axis that holds the classes. Default: axis 1, or the last for an NHWC model. */
    val classAxis: Int? = null,
    /** Which value is the score's quality. Default: the only value, if there is only one. */
    val index: Int? = null,
) {
    /** The order of the input's axes: [NCHW] is usual for PyTorch and [NHWC] for TensorFlow. */
    public enum class Layout { NCHW, NHWC }

    /** The channels that the model takes. */
    public enum class Channels { RGB, BGR, GRAY }

    /** How a frame of another shape is made to fit the input. */
    public enum class Fit { STRETCH, CROP, LETTERBOX }

    /**
     * [ANTIALIAS] is Pillow's bilinear filter. [BILINEAR] is OpenCV's `INTER_LINEAR`, which reads far less. [BICUBIC]
     * is Pillow's, with which most of timm's models were trained.
     */
    public enum class Resize { ANTIALIAS, BILINEAR, BICUBIC }

    /** What is done to the model's output. Softmax, argmax and expectation run over the class axis. */
    public enum class Post { NONE, SOFTMAX, SIGMOID, MIN_MAX, ARGMAX, EXPECTATION }

    /** For Java, which has no named arguments. Each method sets the property of its name. */
    public class Builder @JvmOverloads constructor(private var built: ModelSettings = ModelSettings()) {
        public fun mean(value: List<Float>?): Builder = apply { built = built.copy(mean = value) }

        public fun std(value: List<Float>?): Builder = apply { built = built.copy(std = value) }

        public fun inputSize(value: Size?): Builder = apply { built = built.copy(inputSize = value) }

        public fun layout(value: Layout?): Builder = apply { built = built.copy(layout = value) }

        public fun channels(value: Channels?): Builder = apply { built = built.copy(channels = value) }

        public fun fit(value: Fit?): Builder = apply { built = built.copy(fit = value) }

        public fun cropFraction(value: Float?): Builder = apply { built = built.copy(cropFraction = value) }

        public fun pad(value: Int?): Builder = apply { built = built.copy(pad = value) }

        public fun resize(value: Resize?): Builder = apply { built = built.copy(resize = value) }

        public fun output(value: String?): Builder = apply { built = built.copy(output = value) }

        public fun post(value: Post?): Builder = apply { built = built.copy(post = value) }

        public fun classAxis(value: Int?): Builder = apply { built = built.copy(classAxis = value) }

        public fun index(value: Int?): Builder = apply { built = built.copy(index = value) }

        public fun build(): ModelSettings = built
    }

    public companion object {
        /** ImageNet's mean and std, which most torchvision and timm models were trained with. */
        @JvmField
        public val IMAGENET: ModelSettings =
            ModelSettings(mean = listOf(0.485f, 0.456f, 0.406f), std = listOf(0.229f, 0.224f, 0.225f))
    }
}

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
