package dev.framescore.internal

import com.sun.jna.Platform
import dev.framescore.Engine
import dev.framescore.ModelException
import dev.framescore.Options
import dev.framescore.RuntimeUnavailableException
import dev.framescore.internal.ffi.NativeSession
import dev.framescore.toNative
import dev.framescore.translating
import java.io.File
import java.io.IOException
import kotlin.concurrent.withLock

/** The model's bytes are lent for the call, and freed when it returns. */
internal fun openNative(options: Options, isStream: Boolean): NativeSession = try {
    val bytes = try {
        options.model.read?.invoke() ?: ByteArray(0)
    } catch (cause: IOException) {
        throw ModelException("${options.model} cannot be read ($cause); check its name", cause)
    }
    Staging().use { staging ->
        staging.lock.withLock {
            val model = staging.take(bytes.size.toLong()).put(bytes).apply { flip() }
            val runtime = options.runtimePath ?: if (options.engine == Engine.BUILTIN) null else desktopRuntime
            translating { NativeSession(isStream, options.toNative(runtime), model) }
        }
    }
} catch (cause: LinkageError) {
    throw RuntimeUnavailableException(
        "framescore's native library did not load on ${System.getProperty("os.arch")} ($cause); depend on " +
            "framescore-android in an app, and on a framescore-jvm built for this machine in unit tests",
        cause,
    )
}

/**
 * ONNX Runtime from Microsoft's desktop jar, unpacked to a temporary file. Null leaves the search to the core, which
 * on Android finds the app's own copy.
 */
private val desktopRuntime: String? by lazy {
    if (Platform.isAndroid() || !System.getenv("ORT_DYLIB_PATH").isNullOrEmpty()) return@lazy null
    val system = when {
        Platform.isMac() -> "osx"
        Platform.isWindows() -> "win"
        else -> "linux"
    }
    val name = System.mapLibraryName("onnxruntime")
    val resource = "/ai/onnxruntime/native/$system-${if (Platform.isARM()) "aarch64" else "x64"}/$name"
    try {
        Options::class.java.getResourceAsStream(resource)?.use { library ->
            val file = File.createTempFile("framescore-", "-$name").apply { deleteOnExit() }
            file.outputStream().use { library.copyTo(it) }
            file.path
        }
    } catch (cause: IOException) {
        throw RuntimeUnavailableException(
            "ONNX Runtime cannot be unpacked ($cause); make java.io.tmpdir writable, or set ORT_DYLIB_PATH",
            cause,
        )
    }
}
