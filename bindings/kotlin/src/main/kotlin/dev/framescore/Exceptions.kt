package dev.framescore

import dev.framescore.internal.ffi.InternalException
import dev.framescore.internal.ffi.NativeException
import dev.framescore.internal.ffi.NativeFault
import dev.framescore.internal.ffi.NativeFaultKind

/** Whatever framescore throws. Every message gives the fact, the numbers and the remedy. */
public abstract class FrameScoreException internal constructor(message: String, cause: Throwable? = null) :
    RuntimeException(message, cause)

/** The frame's size, strides, buffers or crop do not fit together, or its source was already released. */
public class InvalidFrameException @JvmOverloads constructor(message: String, cause: Throwable? = null) :
    FrameScoreException(message, cause)

/** An option or argument is out of range, or a model's setting is missing or contradicts another. */
public class InvalidArgumentException(message: String) : FrameScoreException(message)

/** The model cannot be read or run, or it fails its reference check. */
public class ModelException @JvmOverloads constructor(message: String, cause: Throwable? = null) :
    FrameScoreException(message, cause)

/** The model needs more than [Options.memoryBudgetBytes]. */
public class MemoryBudgetException(message: String, public val neededBytes: Long, public val budgetBytes: Long) :
    FrameScoreException(message)

/** The native library or ONNX Runtime is missing or too old. */
public class RuntimeUnavailableException @JvmOverloads constructor(message: String, cause: Throwable? = null) :
    FrameScoreException(message, cause)

/** The model failed on one frame. The next frame may succeed. */
public class InferenceException(message: String) : FrameScoreException(message)

/** The scorer or stream was closed. */
public class ClosedException : FrameScoreException("this scorer is closed; open a new one to score more frames")

/** The recorder tap's OpenGL work failed. */
public class RecorderTapException @JvmOverloads constructor(message: String, cause: Throwable? = null) :
    FrameScoreException(message, cause)

/** A fault in framescore itself, such as a panic in native code. */
internal class InternalErrorException(message: String, cause: Throwable? = null) : FrameScoreException(message, cause)

internal fun NativeFault.toPublic(): FrameScoreException = when (kind) {
    NativeFaultKind.InvalidFrame -> InvalidFrameException(reason)
    NativeFaultKind.InvalidArgument, NativeFaultKind.Settings -> InvalidArgumentException(reason)
    NativeFaultKind.Model -> ModelException(reason)
    is NativeFaultKind.MemoryBudget -> MemoryBudgetException(reason, kind.needed, kind.budget)
    NativeFaultKind.Runtime -> RuntimeUnavailableException(reason)
    NativeFaultKind.Inference -> InferenceException(reason)
    NativeFaultKind.Closed -> ClosedException()
    NativeFaultKind.Internal -> InternalErrorException(reason)
}

/** Runs a native call, with its errors and panics as public exceptions. */
internal inline fun <T> translating(call: () -> T): T = try {
    call()
} catch (failed: NativeException.Failed) {
    throw failed.fault.toPublic()
} catch (panic: InternalException) {
    throw InternalErrorException("framescore failed internally, please report it: ${panic.message}", panic)
}
