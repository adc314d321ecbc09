@file:JvmName("DeviceStates")

package dev.framescore.android

import android.annotation.TargetApi
import android.content.BroadcastReceiver
import android.content.Context
import android.content.Intent
import android.content.IntentFilter
import android.os.Build
import android.os.PowerManager
import dev.framescore.FrameStream
import dev.framescore.Subscription
import dev.framescore.Thermal
import java.lang.ref.WeakReference

/**
 * Lowers this stream's rate while battery saver is on and, from API 29, while the device is hot, until the result is
 * closed. It does not keep the stream alive.
 *
 * Android's thermal status none or light is [Thermal.NOMINAL], moderate is [Thermal.FAIR], severe is [Thermal.SERIOUS],
 * and anything worse is [Thermal.CRITICAL].
 */
public fun FrameStream.followDeviceState(context: Context): Subscription =
    DeviceWatcher(context.applicationContext, WeakReference(this))

private class DeviceWatcher(private val context: Context, private val stream: WeakReference<FrameStream>) :
    BroadcastReceiver(),
    Subscription {
    private val power = context.getSystemService(PowerManager::class.java)
    private var thermal = Thermal.NOMINAL
    private var heat: Subscription? = null
    private var closed = false

    init {
        // Only the system may send this broadcast, so the receiver needs no export flag.
        context.registerReceiver(this, IntentFilter(PowerManager.ACTION_POWER_SAVE_MODE_CHANGED))
        if (Build.VERSION.SDK_INT >= 29) heat = HeatWatcher(power) { report(it) }
        report()
    }

    override fun onReceive(context: Context, intent: Intent) = report()

    @Synchronized
    private fun report(changed: Thermal? = null) {
        if (closed) return
        thermal = changed ?: thermal
        stream.get()?.setDeviceState(thermal, power.isPowerSaveMode) ?: close()
    }

    @Synchronized
    override fun close() {
        if (closed) return
        closed = true
        context.unregisterReceiver(this)
        heat?.close()
    }
}

@TargetApi(29)
private class HeatWatcher(private val power: PowerManager, private val report: (Thermal) -> Unit) :
    PowerManager.OnThermalStatusChangedListener,
    Subscription {
    init {
        onThermalStatusChanged(power.currentThermalStatus)
        power.addThermalStatusListener(this)
    }

    override fun onThermalStatusChanged(status: Int) = report(
        when {
            status >= PowerManager.THERMAL_STATUS_CRITICAL -> Thermal.CRITICAL
            status == PowerManager.THERMAL_STATUS_SEVERE -> Thermal.SERIOUS
            status == PowerManager.THERMAL_STATUS_MODERATE -> Thermal.FAIR
            else -> Thermal.NOMINAL
        },
    )

    override fun close() = power.removeThermalStatusListener(this)
}
