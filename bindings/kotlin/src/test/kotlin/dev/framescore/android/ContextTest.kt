package dev.framescore.android

import android.content.Intent
import android.content.res.AssetManager
import android.os.Looper
import android.os.PowerManager
import dev.framescore.FrameScorer
import dev.framescore.FrameStream
import dev.framescore.ModelException
import dev.framescore.Options
import dev.framescore.grey
import dev.framescore.mean
import dev.framescore.vectorFile
import org.junit.Rule
import org.junit.rules.TemporaryFolder
import org.junit.runner.RunWith
import org.robolectric.RobolectricTestRunner
import org.robolectric.RuntimeEnvironment
import org.robolectric.Shadows.shadowOf
import java.util.zip.ZipEntry
import java.util.zip.ZipOutputStream
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith

@RunWith(RobolectricTestRunner::class)
class ContextTest {
    private val app = RuntimeEnvironment.getApplication()

    @get:Rule
    val folder = TemporaryFolder()

    @Test
    fun `a model loads from a compressed asset`() {
        val apk = folder.newFile("app.apk")
        ZipOutputStream(apk.outputStream()).use { zip ->
            zip.putNextEntry(ZipEntry("assets/mean.onnx"))
            zip.write(vectorFile("mean.onnx").readBytes())
        }
        AssetManager::class.java.getMethod("addAssetPath", String::class.java).invoke(app.assets, apk.path)
        val score = FrameScorer.open(Options(app.assets.model("mean.onnx"))).use { it.score(grey(51)) }
        assertEquals(0.2f, score.quality!!, 1e-5f)
    }

    @Test
    fun `a missing asset is named`() {
        val error = assertFailsWith<ModelException> { FrameScorer.open(Options(app.assets.model("absent.onnx"))) }
        assertContains(error.message!!, "the asset absent.onnx")
    }

    @Test
    fun `thermal status and battery saver set the rate until the subscription is closed`() {
        val power = shadowOf(app.getSystemService(PowerManager::class.java))
        FrameStream.open(mean.copy(maxFps = 20.0)).use { stream ->
            fun rate(status: Int, saver: Boolean): Double? {
                power.setCurrentThermalStatus(status)
                power.setIsPowerSaveMode(saver)
                app.sendBroadcast(Intent(PowerManager.ACTION_POWER_SAVE_MODE_CHANGED))
                shadowOf(Looper.getMainLooper()).idle()
                return stream.stats.effectiveFps
            }
            assertEquals(20.0, rate(PowerManager.THERMAL_STATUS_SEVERE, saver = true))
            val following = stream.followDeviceState(app)
            assertEquals(4.0, stream.stats.effectiveFps)
            assertEquals(15.0, rate(PowerManager.THERMAL_STATUS_MODERATE, saver = false))
            assertEquals(2.0, rate(PowerManager.THERMAL_STATUS_EMERGENCY, saver = false))
            assertEquals(10.0, rate(PowerManager.THERMAL_STATUS_LIGHT, saver = true))
            repeat(2) { following.close() }
            assertEquals(10.0, rate(PowerManager.THERMAL_STATUS_NONE, saver = false))
        }
    }
}
