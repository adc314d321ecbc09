package dev.framescore.sample

import android.content.Context
import android.graphics.Canvas
import android.graphics.Color
import android.graphics.Paint
import android.graphics.RectF
import android.view.View
import dev.framescore.Hint
import dev.framescore.Region
import dev.framescore.Score

/** Lies over the preview: a box for the subject, the tiles that have glare, the hint, and a ring that fills. */
class GuideView(context: Context) : View(context) {
    private val line = Paint(Paint.ANTI_ALIAS_FLAG).apply {
        style = Paint.Style.STROKE
        strokeWidth = dp(4).toFloat()
        strokeCap = Paint.Cap.ROUND
    }
    private val fill = Paint(Paint.ANTI_ALIAS_FLAG).apply { textAlign = Paint.Align.CENTER }
    private var glare = emptyList<RectF>()
    private var progress = 0f

    var isFace = false
        set(value) {
            field = value
            showMessage("")
        }

    /** Where the subject belongs, in this view's pixels. */
    val box: RectF
        get() {
            val tall = minOf(0.6f * height, 1.41f * width * if (isFace) 0.6f else 0.84f)
            val wide = if (isFace || height > width) tall / 1.41f else tall * 1.41f
            return RectF(-wide / 2, -tall / 2, wide / 2, tall / 2).apply { offset(width / 2f, 0.5f * height) }
        }

    fun show(score: Score, toView: (Region) -> RectF) {
        showMessage(describe(score))
        progress = score.progress ?: 0f
        val tiles = score.tiles?.takeIf { score.hint == Hint.GLARE } ?: return
        glare = (0 until tiles.rows).flatMap { row ->
            (0 until tiles.columns).filter { tiles[it, row].glare > 0.1f }.map { toView(tiles.region(it, row)) }
        }
    }

    fun showMessage(message: String) {
        if (message != contentDescription) contentDescription = message
        progress = 0f
        glare = emptyList()
        invalidate()
    }

    private fun describe(score: Score) = when (score.hint) {
        Hint.TOO_DARK -> "Find more light"
        Hint.TOO_BRIGHT -> "Too bright"
        Hint.FLICKER -> "The light flickers: try another"
        Hint.GLARE -> "Tilt away from the glare"
        Hint.OUT_OF_FOCUS -> "Out of focus: move back a little"
        Hint.HOLD_STILL -> "Hold still"
        null -> if (score.awaitsNewScene) "Ready for the next one" else ""
        else -> score.hint.toString().replace('_', ' ')
    }

    override fun onDraw(canvas: Canvas) {
        fill.color = Color.argb(110, 255, 110, 0)
        glare.forEach { canvas.drawRect(it, fill) }

        val box = box
        val corner = if (isFace) box.height() else dp(12).toFloat()
        line.color = if (progress > 0) GOOD else Color.WHITE
        canvas.drawRoundRect(box, corner, corner, line)
        drawRing(canvas, width / 2f, (box.bottom + height) / 2, dp(24).toFloat())
        drawLabel(canvas, contentDescription?.toString().orEmpty(), width / 2f, box.top - dp(24))
    }

    private fun drawRing(canvas: Canvas, x: Float, y: Float, radius: Float) {
        fill.color = SHADE
        canvas.drawCircle(x, y, radius + dp(8), fill)
        line.color = Color.LTGRAY
        canvas.drawCircle(x, y, radius, line)
        line.color = GOOD
        canvas.drawArc(x - radius, y - radius, x + radius, y + radius, -90f, 360 * progress, false, line)
    }

    private fun drawLabel(canvas: Canvas, text: String, x: Float, baseline: Float) {
        if (text.isEmpty()) return
        val margin = dp(10).toFloat()
        fill.textSize = dp(20).toFloat()
        fill.textSize *= minOf(1f, (width - 4 * margin) / fill.measureText(text))
        val reach = fill.measureText(text) / 2 + margin
        fill.color = SHADE
        val (top, bottom) = baseline + fill.ascent() - margin / 2 to baseline + fill.descent() + margin / 2
        canvas.drawRoundRect(x - reach, top, x + reach, bottom, margin, margin, fill)
        fill.color = Color.WHITE
        canvas.drawText(text, x, baseline, fill)
    }

    companion object {
        const val GOOD = 0xFF2ECC71.toInt()
        private const val SHADE = 0x99000000.toInt()
    }
}
