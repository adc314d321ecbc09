package dev.framescore.sample

import android.content.Context
import android.graphics.Canvas
import android.graphics.Color
import android.graphics.Paint
import android.view.View

/** The process's native heap over time, on a scale that starts at zero. */
class MemoryPlot(context: Context) : View(context) {
    private val paint = Paint(Paint.ANTI_ALIAS_FLAG).apply {
        color = Color.rgb(0, 150, 136)
        strokeWidth = dp(2).toFloat()
        textSize = dp(14).toFloat()
    }

    /** In MiB, oldest first. */
    var values = emptyList<Float>()
        set(value) {
            field = value
            invalidate()
        }

    override fun onDraw(canvas: Canvas) {
        val top = 1.25f * (values.maxOrNull() ?: return)
        fun x(index: Int) = index.toFloat() * width / POINTS
        fun y(index: Int) = height * (1 - values[index] / top)
        for (index in 1 until values.size) canvas.drawLine(x(index - 1), y(index - 1), x(index), y(index), paint)
        canvas.drawText("Native heap: %.1f MiB".format(values[values.lastIndex]), 0f, paint.textSize, paint)
    }

    companion object {
        const val POINTS = 600
    }
}
