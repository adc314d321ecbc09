package dev.framescore

import com.sun.jna.Pointer
import com.sun.jna.Structure
import dev.framescore.internal.ffi.FfiConverterByRefBytes
import dev.framescore.internal.ffi.InternalException
import dev.framescore.internal.ffi.RustBuffer
import java.io.File
import java.nio.ByteBuffer
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertNotNull

class BridgeTest {
    @Test
    fun `the core knows every choice by its name`() {
        val settings = ModelSettings.IMAGENET.run {
            ModelSettings.Layout.entries.map { copy(layout = it) } +
                ModelSettings.Channels.entries.map { copy(channels = it) } +
                ModelSettings.Fit.entries.map { copy(fit = it) } +
                ModelSettings.Resize.entries.map { copy(resize = it) } +
                ModelSettings.Post.entries.map { copy(post = it) }
        }
        val choices = settings.map { Options(settings = it) } +
            Accelerator.entries.map { Options(accelerator = it) } +
            Admission.entries.map { Options(admission = it) } +
            Content.entries.map { Options(content = it) } +
            Timebase.entries.map { Options(timebase = it) }
        // Names are read first, so a call that gets as far as the absent file has had them all accepted.
        for (options in choices) {
            assertFailsWith<ModelException>("$options") {
                FrameScorer.open(options.copy(model = Model.fromFile(File("absent.onnx"))))
            }
        }
        for (preset in Shutter.Preset.entries) {
            val options = Options(shutter = Shutter(preset = preset))
            assertNotNull(FrameScorer.open(options).use { it.score(screen) }.progress)
        }
        FrameStream.open(mean).use { stream ->
            val states = Thermal.entries.map { stream.apply { setDeviceState(it, false) }.stats.thermal }
            assertEquals(Thermal.entries, states)
        }
    }

    @Test
    fun `structures that cross by value take no native memory of their own`() {
        fun addresses(make: () -> Structure) = List(1000) { make() }.map { Pointer.nativeValue(it.pointer) }.toSet()
        val plane = ByteBuffer.allocateDirect(1)
        assertEquals(32, addresses { RustBuffer.ByValue() }.size)
        assertEquals(4, addresses { FfiConverterByRefBytes.lower(plane) }.size)
    }

    @Test
    fun `a panic that UniFFI reports becomes an InternalErrorException`() {
        val error = assertFailsWith<InternalErrorException> { translating { throw InternalException("out of bounds") } }
        assertContains(error.message!!, "out of bounds")
    }
}
