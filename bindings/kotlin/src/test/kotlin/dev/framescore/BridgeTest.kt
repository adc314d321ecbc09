package dev.framescore

import com.sun.jna.Pointer
import com.sun.jna.Structure
import dev.framescore.internal.ffi.FfiConverterByRefBytes
import dev.framescore.internal.ffi.InternalException
import dev.framescore.internal.ffi.NativeAccelerator
import dev.framescore.internal.ffi.NativeAdmission
import dev.framescore.internal.ffi.NativeChannels
import dev.framescore.internal.ffi.NativeDefect
import dev.framescore.internal.ffi.NativeFit
import dev.framescore.internal.ffi.NativeIntervalKind
import dev.framescore.internal.ffi.NativeLayout
import dev.framescore.internal.ffi.NativePost
import dev.framescore.internal.ffi.NativeResize
import dev.framescore.internal.ffi.NativeThermal
import dev.framescore.internal.ffi.NativeTimebase
import dev.framescore.internal.ffi.RustBuffer
import dev.framescore.internal.translating
import java.nio.ByteBuffer
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith

class BridgeTest {
    @Test
    fun `every enum constant has its namesake on the other side`() {
        listOf(
            Accelerator.entries to NativeAccelerator.entries,
            Admission.entries to NativeAdmission.entries,
            Timebase.entries to NativeTimebase.entries,
            Defect.entries to NativeDefect.entries,
            Thermal.entries to NativeThermal.entries,
            Interval.Kind.entries to NativeIntervalKind.entries,
            ModelSettings.Layout.entries to NativeLayout.entries,
            ModelSettings.Channels.entries to NativeChannels.entries,
            ModelSettings.Fit.entries to NativeFit.entries,
            ModelSettings.Resize.entries to NativeResize.entries,
            ModelSettings.Post.entries to NativePost.entries,
        ).forEach { (public, native) -> assertEquals(native.map { it.name }, public.map { it.name }) }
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
