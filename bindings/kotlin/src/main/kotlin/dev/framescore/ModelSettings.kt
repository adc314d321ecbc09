package dev.framescore

import dev.framescore.internal.choice
import dev.framescore.internal.coreName
import dev.framescore.internal.ffi.NativeSettings

/**
 * How to feed an own model and read it. What is null comes from the model's metadata, then from its shapes or the
 * default in docs/own-models.md. Nothing is guessed: a missing one is an [InvalidArgumentException] that names it.
 */
public class ModelSettings(
    /** Subtracted from red, green and blue, on the 0 to 1 scale: one value or three. Required for a float input. */
    public val mean: List<Float>? = null,
    /** What red, green and blue are then divided by. Required for a float input. */
    public val std: List<Float>? = null,
    /** Required if the model leaves it open. */
    public val inputSize: Size? = null,
    /** Required if the input's shape does not show it. */
    public val layout: Layout? = null,
    /** The channels that the model takes. */
    public val channels: Channels? = null,
    public val fit: Fit? = null,
    /** With [Fit.CROP], the share that is kept: 0.875 for `Resize(256)` and `CenterCrop(224)`. */
    public val cropFraction: Float? = null,
    /** With [Fit.LETTERBOX], the grey level of the padding. */
    public val pad: Int? = null,
    public val resize: Resize? = null,
    /** The output to read. Required if there are several. */
    public val output: String? = null,
    public val post: Post? = null,
    /** The output axis that holds the classes. */
    public val classAxis: Int? = null,
    /** Which value is the score's quality. A model with only one needs no index. */
    public val index: Int? = null,
) : Value() {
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

    /** These settings, with some changed. */
    public fun copy(
        mean: List<Float>? = this.mean,
        std: List<Float>? = this.std,
        inputSize: Size? = this.inputSize,
        layout: Layout? = this.layout,
        channels: Channels? = this.channels,
        fit: Fit? = this.fit,
        cropFraction: Float? = this.cropFraction,
        pad: Int? = this.pad,
        resize: Resize? = this.resize,
        output: String? = this.output,
        post: Post? = this.post,
        classAxis: Int? = this.classAxis,
        index: Int? = this.index,
    ): ModelSettings = ModelSettings(
        mean, std, inputSize, layout, channels, fit, cropFraction, pad, resize, output, post, classAxis, index,
    )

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
    layout = choice<ModelSettings.Layout>(layout),
    channels = choice<ModelSettings.Channels>(channels),
    fit = choice<ModelSettings.Fit>(fit),
    cropFraction = cropFraction,
    pad = pad,
    resize = choice<ModelSettings.Resize>(resize),
    output = output,
    post = choice<ModelSettings.Post>(post),
    classAxis = classAxis,
    index = index,
)

internal fun ModelSettings.toNative() = NativeSettings(
    mean = mean,
    std = std,
    inputSize = inputSize?.toNative(),
    layout = layout?.coreName,
    channels = channels?.coreName,
    fit = fit?.coreName,
    cropFraction = cropFraction,
    pad = pad,
    resize = resize?.coreName,
    output = output,
    post = post?.coreName,
    classAxis = classAxis,
    index = index,
)
