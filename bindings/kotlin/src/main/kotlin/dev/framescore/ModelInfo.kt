package dev.framescore

import dev.framescore.internal.choice
import dev.framescore.internal.ffi.NativeInfo
import dev.framescore.internal.ffi.NativeProvider

/** The model and the settings in use. */
public class ModelInfo(
    /** The version in the model's metadata. */
    public val modelVersion: String? = null,
    /** The version of [Stats.engine]: ONNX Runtime's, or for the built-in engine this library's. */
    public val runtimeVersion: String = "",
    /** An own model's settings, with metadata and defaults filled in. */
    public val settings: ModelSettings? = null,
    /** The shape of an own model's output after post-processing. */
    public val shape: List<Int> = emptyList(),
    /** Whether the model held a reference input, and so was checked against its expected output. */
    public val isReferenceChecked: Boolean = false,
    /** What looks wrong but is allowed, such as a mean and std that seem swapped. These are also logged. */
    public val warnings: List<String> = emptyList(),
    /** The native memory that a scorer holds while it is open, apart from its buffers for copies. */
    public val memoryBytes: Long = 0,
) : Value() {
    /** The size of an array that holds one frame's values. */
    public val valueCount: Int get() = if (settings == null) 0 else shape.fold(1, Int::times)
}

/** Where the model runs, and if that is not where it was asked to, why. */
public class Provider(
    public val requested: Accelerator = Accelerator.CPU,
    public val active: Accelerator = Accelerator.CPU,
    public val fallbackReason: String? = null,
) : Value()

internal fun NativeInfo.toPublic() = ModelInfo(
    modelVersion = modelVersion,
    runtimeVersion = runtimeVersion,
    settings = settings?.toPublic(),
    shape = shape,
    isReferenceChecked = referenceChecked,
    warnings = warnings,
    memoryBytes = modelBytes + workingBytes + bufferBytes,
)

internal fun NativeProvider.toPublic() = Provider(
    requested = choice<Accelerator>(requested) ?: Accelerator.CPU,
    active = choice<Accelerator>(active) ?: Accelerator.CPU,
    fallbackReason = fallback,
)
