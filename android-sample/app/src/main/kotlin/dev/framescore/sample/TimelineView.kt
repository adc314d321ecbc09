package dev.framescore.sample

import android.content.Context
import android.graphics.Canvas
import android.graphics.Color
import android.graphics.Paint
import android.view.View
import dev.framescore.Interval
import dev.framescore.Summary

private val KINDS = listOf(Interval.Kind.BLACK, Interval.Kind.BLANK, Interval.Kind.STILL, Interval.Kind.POOR)

/** A row for each kind of interval, for freezes, for idle stretches and for the best frames. */
class TimelineView(context: Context) : View(context) {
    private val paint = Paint(Paint.ANTI_ALIAS_FLAG).apply { textSize = dp(14).toFloat() }

    var summary = Summary()
        set(value) {
            field = value
            invalidate()
        }

    override fun onDraw(canvas: Canvas) {
        val rowHeight = height / (KINDS.size + 3f)
        val left = dp(56).toFloat()
        val thinnest = dp(3)
        fun x(nanos: Long) = left + (width - left - thinnest) * nanos / summary.durationNanos.coerceAtLeast(1)

        fun row(index: Int, label: String, color: Int, spans: List<Pair<Long, Long>>) {
            val top = index * rowHeight
            val bottom = top + rowHeight - dp(4)
            paint.color = Color.GRAY
            canvas.drawText(label, 0f, bottom - dp(4), paint)
            paint.alpha = 48
            canvas.drawRect(left, top, width.toFloat(), bottom, paint)
            paint.color = color
            for ((start, end) in spans) {
                canvas.drawRect(
                    x(start),
                    top,
                    maxOf(x(end), x(start) + thinnest),
                    bottom,
                    paint,
                )
            }
        }

        for ((index, kind) in KINDS.withIndex()) {
            val spans = summary.intervals.filter { it.kind == kind }.map { it.startNanos to it.endNanos }
            row(index, kind.name.lowercase(), Color.rgb(230, 120, 40), spans)
        }
        val freezes = summary.motion?.freezes.orEmpty().map { it.startNanos to it.endNanos }
        row(KINDS.size, "freeze", Color.RED, freezes)
        val idle = summary.motion?.idle.orEmpty().map { it.startNanos to it.endNanos }
        row(KINDS.size + 1, "idle", Color.GRAY, idle)
        val best = summary.best.map { it.timestampNanos to it.timestampNanos }
        row(KINDS.size + 2, "best", Color.rgb(0, 150, 136), best)
    }
}
